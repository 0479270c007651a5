"""Noticing that a file has been saved again, or deleted."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from topple.common.saving import Stamp, file_stamp

_INTERVAL_MS = 400


class FileWatch(QObject):
    """Signals once a file has changed and then kept still, so that it is not half written."""

    changed = Signal()
    vanished = Signal(Path)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._paths: tuple[Path, ...] = ()
        self._known: tuple[Stamp, ...] = ()
        self._seen: tuple[Stamp, ...] = ()
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._look)

    def start(self, paths: tuple[Path, ...], known: tuple[Stamp, ...]) -> None:
        """Watch files in place of the last ones. `known` has their stamps from just before they were read."""
        self._paths, self._known, self._seen = paths, known, known
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _look(self) -> None:
        before, self._seen = self._seen, tuple(map(file_stamp, self._paths))
        if before == self._seen and before != self._known:
            self._known = before
            if None in before:
                self.vanished.emit(self._paths[before.index(None)])
            else:
                self.changed.emit()
