"""Noticing that a file has been saved again."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from topple.common.saving import Stamp, file_stamp

_INTERVAL_MS = 400


class FileWatch(QObject):
    """Signals once a file has changed and then kept still, so that it is not half written."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._path = Path()
        self._known: Stamp = None
        self._seen: Stamp = None
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._look)

    def start(self, path: Path, known: Stamp) -> None:
        """Watch a file in place of the last one. `known` is its stamp from just before it was read."""
        self._path, self._known, self._seen = path, known, known
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _look(self) -> None:
        before, self._seen = self._seen, file_stamp(self._path)
        if before == self._seen and before not in (None, self._known):
            self._known = before
            self.changed.emit()
