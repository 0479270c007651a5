"""Shows what was found in a student's list of moves."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal

from topple.common.errors import ToppleError
from topple.hanoi.assignment import Assignment
from topple.hanoi.notation import read_moves
from topple.hanoi.review import Review, guess_disks, read_text, review
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.setup import MAX_WINDOW_DISKS
from topple.ui.widgets.dialogs import FileDialogs
from topple.ui.widgets.layout import button, column, label, row


class MarkingPanel(Explanation):
    """Owns the lists that are open, and tells the tab which one to put on the slider."""

    chosen = Signal(object)  # The Review to show, or None if the list that is selected cannot be read.
    closed = Signal()

    def __init__(self, dialogs: FileDialogs) -> None:
        super().__init__()
        self._dialogs = dialogs
        self._read: Callable[[], str] | None = None
        self._review: Review | None = None
        self.findings = label(wrap=True)
        self.to_wasted = button("First wasted move", lambda: self._go_to_mistake(wasted=True))
        self.to_illegal = button("Illegal move", lambda: self._go_to_mistake(wasted=False))
        close = button("Close the list", self.closed.emit)
        self.setLayout(column(self.findings, row(self.to_wasted, self.to_illegal, None), None, row(close, None)))

    @property
    def is_open(self) -> bool:
        return self._read is not None

    def open_paths(self, paths: Sequence[Path], assignment: Assignment) -> None:
        """Mark the lists in some files or folders."""
        self._read = partial(read_text, paths[0])
        self.mark(assignment)

    def open_text(self, text: str, assignment: Assignment) -> None:
        """Mark a list that was pasted."""
        self._read = lambda: text
        self.mark(assignment)

    def mark(self, assignment: Assignment) -> None:
        """Mark what is open again, against another assignment."""
        assert self._read
        start = assignment.start
        try:
            listing = read_moves(self._read(), start)
        except ToppleError as error:
            self._review = None
            self.findings.setText(str(error))
        else:
            if not assignment.fixes_disks and (disks := guess_disks(listing)) and disks <= MAX_WINDOW_DISKS:
                start = start[0] * disks
            self._review = review(listing, start, assignment.goal_for(len(start)))
            self.findings.setText(" ".join(self._review.in_words()))
        self.to_wasted.setVisible(self._review is not None and self._review.wasted_step is not None)
        self.to_illegal.setVisible(self._review is not None and self._review.illegal is not None)
        self.chosen.emit(self._review)

    def forget(self) -> None:
        """Close the lists, without emitting anything."""
        self._read = self._review = None

    def applies_to(self, moment: Moment) -> bool:
        return self.is_open and not moment.is_playing

    def show_moment(self, moment: Moment) -> None:
        """Do nothing, as the findings are about the whole list."""

    def _go_to_mistake(self, wasted: bool) -> None:
        """Jump to the list's first wasted move, or else to its illegal move."""
        if self._review:
            self.jumped.emit((self._review.wasted_step or 0) if wasted else self._review.total_moves)
