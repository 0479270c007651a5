"""Keeps a copy of unsaved work, and offers back the copies that a crash or a kill has left.

Each window has a name of its own in the folder: NAME.topple is the copy, NAME.json says what it is a copy of, and
NAME.lock is held for as long as the window runs. A copy whose lock can be taken has been left behind.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QTimer
from PySide6.QtWidgets import QFrame

from topple.common.choices import STUDY_SUFFIX
from topple.common.saving import file_stamp, save
from topple.ui.widgets.layout import button, close_button, label, row, with_role
from topple.ui.widgets.worker import Worker

if TYPE_CHECKING:
    from topple.studies.document import Document
    from topple.studies.study import Study

_DELAY_MS = 1000  # A drag makes many edits, and each copy reads the whole model for its hash.


@dataclass(frozen=True)
class WorkCopy:
    """The place of one window's copy, for as long as its lock is held."""

    path: Path
    lock: QLockFile

    @staticmethod
    def claim(path: Path) -> "WorkCopy | None":
        """Return the copy at `path`, or None if a running window has it or its folder cannot be written."""
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # Only the end of its process frees it, never its age.
        return WorkCopy(path, lock) if lock.tryLock(0) else None

    def origin(self) -> tuple[str, Path | None]:
        """Return the name of the work, and the study that it was last saved as, if any."""
        try:
            stored = json.loads(self.path.with_suffix(".json").read_bytes())
            return str(stored["name"]), Path(stored["file"]) if stored["file"] else None
        except (OSError, ValueError, LookupError, TypeError):
            return "a model", None

    def write(self, study: "Study", name: str, file: Path | None) -> None:
        from topple.studies.study_file import save_study

        origin = {"name": name, "file": file and str(file.absolute())}
        save(self.path.with_suffix(".json"), json.dumps(origin).encode())
        save_study(study, self.path)

    def remove(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
            self.path.with_suffix(".json").unlink(missing_ok=True)


class Recovery(QFrame):
    """A strip that is seen only while it offers work back. `restore` opens a copy, and then calls its last argument."""

    def __init__(self, folder: Path, restore: Callable[[Path, Path | None, Callable[[], None]], object]) -> None:
        super().__init__()
        self._folder, self._restore = folder, restore
        self._own: WorkCopy | None = None
        self._offered: WorkCopy | None = None
        self._document: Document | None = None
        self._copied: tuple[Study, str, Path | None] | None = None
        self._writer = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._update_copy)
        self.message = label(wrap=True)
        self.restore, self.discard = button("Restore it", self._take), button("Discard it", self._discard)
        later = close_button("Ask again at the next start", self.hide)
        self.setLayout(row(self.message, self.restore, self.discard, later, margin=8, grow=self.message))
        with_role(self, "notice").hide()

    def offer(self) -> None:
        """Offer the newest work that was left behind, if there is any."""
        paths = {each.with_suffix(STUDY_SUFFIX) for each in self._folder.glob("[!.]*")}
        claimed = map(WorkCopy.claim, sorted(paths, key=lambda path: file_stamp(path) or (), reverse=True))
        self._offered = next((copy for copy in claimed if copy and copy.path.exists()), None)  # Clears lone locks.
        if self._offered:
            self.message.setText(f"Topple stopped before your work on {self._offered.origin()[0]} was saved.")
        self.setVisible(self._offered is not None)

    def follow(self, document: "Document") -> None:
        """Bring the copy up to date with the document in a moment."""
        self._document = document
        if not self._timer.isActive():
            self._timer.start()

    def shut_down(self) -> None:
        """Remove this window's copy, once its workers have stopped. Work that is still on offer is kept."""
        self._timer.stop()
        if self._own:
            self._own.remove()
        for copy in filter(None, (self._own, self._offered)):
            copy.lock.unlock()
        self._own = self._offered = None

    def _update_copy(self) -> None:
        if self._writer.busy:
            self._timer.start()
            return
        document = self._document
        work = (document.study, document.name, document.file) if document and document.has_unsaved_work else None
        if work != self._copied and (own := self._own or self._claim_own()):
            self._copied = work
            # A full or read-only home is no reason to interrupt the user. The next edit tries again.
            self._writer.request(partial(own.write, *work) if work else own.remove, lambda _: None, lambda _: None)

    def _claim_own(self) -> WorkCopy | None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._own = WorkCopy.claim(self._folder / f"{os.urandom(8).hex()}{STUDY_SUFFIX}")
        return self._own

    def _take(self) -> None:
        if copy := self._offered:
            self._restore(copy.path, copy.origin()[1], partial(self._adopt, copy))

    def _adopt(self, copy: WorkCopy) -> None:
        """Make the restored copy this window's own, so that the work is on the disk at every moment."""
        if copy is not self._offered:  # It was discarded while it was being opened.
            return
        earlier, self._own, self._copied = self._own, copy, None
        if earlier:
            self._writer.request_next(earlier.remove, lambda _: earlier.lock.unlock(), lambda _: None)
        if document := self._document:
            self._copied = (document.study, document.name, document.file)
        self.offer()

    def _discard(self) -> None:
        if copy := self._offered:
            copy.remove()
            copy.lock.unlock()
        self.offer()
