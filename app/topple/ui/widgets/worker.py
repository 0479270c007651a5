"""One background thread, where the latest request wins."""

import threading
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
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._latest: _Job | None = None
        self._thread: threading.Thread | None = None
        self._ticker = QTimer(self, interval=_QUIET_MS)
        self._ticker.timeout.connect(self._report)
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
        self._latest = None
        self._ticker.stop()
        self.progressed.emit("")

    def shut_down(self) -> None:
        self.cancel()
        if self._thread:
            self._thread.join(_PATIENCE_SECONDS)

    def _start_if_idle(self) -> None:
        if self._latest and not self._thread:
            self._thread = threading.Thread(target=self._run, args=[self._latest], daemon=True)
            self._thread.start()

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
        if self._thread:
            self._thread.join()
        self._thread = None
        if job is self._latest and outcome:
            self.cancel()
            outcome()
        self._start_if_idle()

    def _report(self) -> None:
        if self._latest:
            self.progressed.emit(self._latest.stage)


def _fail_and_raise(job: _Job, error: Exception) -> None:
    job.failed("Topple could not finish that.")
    raise error
