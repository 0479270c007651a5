"""Work in the background, where the latest request wins."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from topple.common.errors import ToppleError
from topple.common.progress import Cancelled, listening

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
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._latest: _Job | None = None
        self._threads: dict[_Job, threading.Thread] = {}  # Also of cancelled jobs that have not ended yet.
        self._ticker = QTimer(self, interval=_QUIET_MS)
        self._ticker.timeout.connect(self._tick)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._latest is not None

    def request(self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]) -> None:
        self._latest = _Job(work, done, failed)
        if not self._ticker.isActive():
            self._ticker.start()
        self._start_if_idle()

    def cancel(self) -> None:
        was_busy = self.busy
        self.drop()
        if was_busy:
            self.cancelled.emit()

    def drop(self) -> None:
        """Forget the latest request, without a word."""
        self._latest = None
        self._ticker.stop()
        self.progressed.emit("")

    def shut_down(self) -> None:
        self.drop()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        for thread in self._threads.values():
            thread.join(max(deadline - time.monotonic(), 0))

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
        self._finished.emit(job, outcome)

    def _deliver(self, job: _Job, outcome: Callable[[], object] | None) -> None:
        self._threads.pop(job).join()
        if job is self._latest and outcome:
            self.drop()
            outcome()
        self._start_if_idle()

    def _tick(self) -> None:
        """Report progress, and stop waiting for a cancelled job that is stuck between checkpoints."""
        self._start()
        if self._latest:
            self.progressed.emit(self._latest.stage)


def _fail_and_raise(job: _Job, error: Exception) -> None:
    job.failed("Topple could not finish that.")
    raise error
