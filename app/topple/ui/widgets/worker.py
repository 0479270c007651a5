"""Work in the background, where the latest request wins."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from topple.common.errors import ToppleError
from topple.common.progress import Cancelled, checkpoint, listening

T = TypeVar("T")
_QUIET_MS = 150  # Work that ends sooner shows no progress.
_PATIENCE_SECONDS = 2  # At exit; a library call that cannot be interrupted is left behind after this.


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[str], object]
    stage: str = "Working"


class Worker(QObject):
    """Callbacks run in the window's thread, and only for the latest request."""

    progressed = Signal(str)  # The stage of slow work, or nothing when it has ended.
    cancelled = Signal()  # Work that was under way has been given up.
    _posted = Signal(object)  # A function to call in the window's thread.

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._latest: _Job | None = None
        self._next: _Job | None = None  # Waits for the latest to finish.
        self._threads: dict[_Job, threading.Thread] = {}  # Also of cancelled jobs that have not ended yet.
        self._ticker = QTimer(self, interval=_QUIET_MS)
        self._ticker.timeout.connect(self._tick)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._latest is not None

    def request(self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]) -> None:
        """Give up any earlier work, and pass the result of `work` to `done`, or an error's message to `failed`."""
        self._begin(_Job(work, done, failed))

    def request_next(self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]) -> None:
        """Request work, but let what is under way finish first, so that a drag shows results as it goes."""
        if self.busy:
            self._next = _Job(work, done, failed)
        else:
            self.request(work, done, failed)

    def request_each(
        self,
        items: Generator[T, None, None],
        arrived: Callable[[T], object],
        failed: Callable[[str], object],
        done: Callable[[], object] = lambda: None,
    ) -> None:
        """Request that a generator is run to its end, and pass each of its items to `arrived` as it comes."""

        def work() -> None:
            with closing(items):
                for item in items:
                    checkpoint()
                    self._post(lambda item=item: job is self._latest and arrived(item))

        job = _Job(work, lambda _: done(), failed)
        self._begin(job)

    def cancel(self) -> None:
        """Give up the latest request, and emit `cancelled` if there was one."""
        was_busy = self.busy
        self.drop()
        if was_busy:
            self.cancelled.emit()

    def drop(self) -> None:
        """Give up the latest request, without emitting `cancelled`."""
        self._latest = self._next = None
        self._ticker.stop()
        self.progressed.emit("")

    def _begin(self, job: _Job) -> None:
        self._latest, self._next = job, None
        if not self._ticker.isActive():
            self._ticker.start()
        self._start_if_idle()

    def _start_if_idle(self) -> None:
        if not self._threads:
            self._start()

    def _start(self) -> None:
        if (job := self._latest) and job not in self._threads:
            self._threads[job] = threading.Thread(target=self._run, args=[job], daemon=True)
            self._threads[job].start()

    def _run(self, job: _Job) -> None:
        def listen(stage: str) -> None:
            if job is not self._latest:
                raise Cancelled
            job.stage = stage or job.stage

        outcome: Callable[[], object] | None = None
        try:
            with listening(listen):
                outcome = partial(job.done, job.work())
        except Cancelled:
            pass
        except ToppleError as error:
            outcome = partial(job.failed, str(error))
        except Exception as error:  # noqa: BLE001 - A bug: raised again where the window shows and logs it.
            outcome = partial(_fail_and_raise, job, error)
        self._post(partial(self._deliver, job, outcome))

    def _post(self, function: Callable[..., object]) -> None:
        with suppress(RuntimeError):  # The window may be gone, if this thread was left behind at exit.
            self._posted.emit(function)

    def _call(self, function: Callable[[], object]) -> None:
        function()

    def _deliver(self, job: _Job, outcome: Callable[[], object] | None) -> None:
        self._threads.pop(job).join()
        if job is self._latest and outcome:
            following = self._next
            self.drop()
            if following:
                self._begin(following)
            outcome()
        self._start_if_idle()

    def _tick(self) -> None:
        """Report progress, and stop waiting for a cancelled job that is stuck between checkpoints."""
        self._start()
        if self._latest:
            self.progressed.emit(self._latest.stage)


def shut_down_workers(owner: QObject) -> None:
    """Give up the work of every worker under `owner`, and wait a little for their threads to end."""
    workers, deadline = list(owner.findChildren(Worker)), time.monotonic() + _PATIENCE_SECONDS
    for worker in workers:
        worker.drop()
    for thread in [each for worker in workers for each in worker._threads.values()]:
        thread.join(max(deadline - time.monotonic(), 0))


def _fail_and_raise(job: _Job, error: Exception) -> None:
    job.failed("Topple could not finish that.")
    raise error
