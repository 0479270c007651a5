"""Shows the marks of a class, and what was found in one student's list of moves."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QBoxLayout, QMessageBox, QWidget

from topple.common.choices import ZIP_SUFFIX
from topple.common.errors import ToppleError
from topple.hanoi.assignment import Assignment
from topple.hanoi.mark_table import save_marks
from topple.hanoi.marking import ClassMarks, Mark, mark_class
from topple.hanoi.submissions import Submission, Submissions, find_submissions
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.marking_lists import LineList, StudentList, verdict_style
from topple.ui.hanoi_tab.setup import MAX_WINDOW_DISKS
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.hanoi_tab.verdict_card import VerdictCard
from topple.ui.widgets.dialogs import FileDialogs, ask_whether_to_save
from topple.ui.widgets.layout import button, column, frame, label, plain_tip, row, with_role
from topple.ui.widgets.worker import Worker

_QUICK_BYTES = 10_000  # One list of this size is marked at once, which spares the page a flicker.
_TWO_COLUMNS = 680  # From this width, at a scale of 1, the students stand beside the rest.
_STUDENTS_SHARE = 0.24  # Of the page's height, at most.


class MarkingPanel(Explanation):
    """Owns the lists that are open, and tells the tab which one to put on the slider."""

    chosen = Signal(object)  # The Review to show, or None if there is none yet or the list cannot be read.
    closed = Signal()

    def __init__(self, dialogs: FileDialogs) -> None:
        super().__init__()
        self._dialogs, self.worker = dialogs, Worker(self)
        self._find: Callable[[], Submissions] | None = None
        self._is_quick: Callable[[], bool] = lambda: False
        self.marked: ClassMarks | None = None
        self.selected: Mark | None = None
        self._found: Sequence[Mark] = ()  # The marks before the teacher settled any.
        self._rulings: dict[tuple[str, ...], bool] = {}
        self._saved_rulings: dict[tuple[str, ...], bool] = {}
        self.accept = button("Count as right", partial(self._settle, True), "Settle this verdict: the list is right")
        self.reject = button("Count as wrong", partial(self._settle, False), "Settle this verdict: the list is wrong")
        self._settling = frame(row(self.accept, self.reject, None))
        self.tally, self.notes = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.students, self.card, self.lines = StudentList(), VerdictCard(self._offer_ruling), LineList()
        self.findings = self.card.findings
        self.file_name = label(role="strong")
        self.file_name.setMinimumWidth(1)
        self.to_wasted = button("Go to wasted", partial(self._go_to_mistake, True), "Go to the first wasted move")
        self.to_illegal = button("Go to illegal", partial(self._go_to_mistake, False), "Go to the illegal move")
        self.save = button("Save CSV…", self._save, "A row for each list, with its verdict and diagnosis")
        self.close_button = button("Close", self.closed.emit, "Close the lists, and go back to the puzzle")
        heading = row(self.tally, self.save, self.close_button, grow=self.tally)
        file = row(self.file_name, self.to_wasted, self.to_illegal, grow=self.file_name)
        self._body = column(self.students, column(self.card, self._settling, file, self.lines, spacing=6))
        self.setLayout(column(heading, self.notes, self._body, spacing=6, grow=self._body))
        self.students.pressed.connect(lambda index, _: self._select(index))
        self.lines.pressed.connect(lambda index, _: self.jumped.emit(self.lines.step_at(index)))
        self.worker.progressed.connect(self._show_progress)

    @property
    def is_open(self) -> bool:
        return self._find is not None

    def open_paths(self, paths: Sequence[Path], assignment: Assignment) -> None:
        """Mark the lists in some files or folders."""
        self.forget()
        self._find, self._is_quick = partial(find_submissions, paths), partial(_is_one_small_file, paths)
        self.mark(assignment)

    def open_text(self, text: str, assignment: Assignment) -> None:
        """Mark a list that was pasted."""
        self.forget()
        self._find = partial(Submissions, [Submission("Pasted list", "Pasted list", lambda: text)])
        self._is_quick = lambda: len(text) <= _QUICK_BYTES
        self.mark(assignment)

    def mark(self, assignment: Assignment) -> None:
        """Read and mark what is open again, against another assignment. The same student stays selected."""
        find = self._find
        assert find

        def work() -> ClassMarks:
            return mark_class(find(), assignment, MAX_WINDOW_DISKS)

        self.worker.cancel()
        if assignment.pegs == 3 and self._is_quick():
            self._show_class(work())
        else:
            self.worker.request(work, self._show_class, self._show_failure)
            self.card.show_message("Marking…", "")
            self._show_nothing()

    def may_forget(self) -> bool:
        """Return whether the lists may be closed, asking first if a class has unsaved verdicts of the teacher's."""
        if self._rulings == self._saved_rulings or not self.marked or len(self.marked.marks) == 1:
            return True
        answer = ask_whether_to_save(self, "Save the marks, with the verdicts that you gave yourself?")
        if answer == QMessageBox.StandardButton.Save:
            self._save()
        return answer == QMessageBox.StandardButton.Discard or self._rulings == self._saved_rulings

    def forget(self) -> None:
        """Close the lists, without emitting anything."""
        self.worker.cancel()
        self._find = self.marked = self.selected = None
        self._rulings, self._saved_rulings = {}, {}
        self.students.show_marks((), 0)
        self.lines.show_mark(None)

    def show_moment(self, moment: Moment) -> None:
        """Light the line of the move that comes next."""
        self.lines.show_step(moment.step)

    def controls(self) -> Sequence[QWidget]:
        ruling = self.card.overrule, self.accept, self.reject
        return self.save, self.close_button, *ruling, self.to_wasted, self.to_illegal

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fit_lists()
        return super().event(event)

    def _fit_lists(self) -> None:
        """Give the students a height that stays the same from one to the next, so that no row moves under a click."""
        students = self.students
        if self.width() >= _TWO_COLUMNS * text_scale(self):
            self._body.setDirection(QBoxLayout.Direction.LeftToRight)
            students.setMinimumSize(round(0.45 * self.width()), 0)
            students.setMaximumSize(students.minimumWidth(), self.maximumHeight())
        else:
            rows = min(students.count, max(2, int(_STUDENTS_SHARE * self.height() / students.row_height)))
            self._body.setDirection(QBoxLayout.Direction.TopToBottom)
            students.setMinimumSize(0, rows * students.row_height)
            students.setMaximumSize(self.maximumWidth(), students.minimumHeight())

    def _show_class(self, marked: ClassMarks) -> None:
        files = [mark.submission.file for mark in marked.marks]
        previous = self.selected.submission.file if self.selected else ""
        self._found = marked.marks
        marks = [
            each.settled(self._rulings[key]) if (key := _ruling_key(each)) in self._rulings else each
            for each in self._found
        ]
        marked = self.marked = replace(marked, marks=marks)
        self.tally.setText(marked.heading() if len(files) > 1 else marked.marks[0].submission.student)
        self.tally.setToolTip(plain_tip(marked.tally()))
        self._show_note(" ".join(marked.notes))
        self.save.setEnabled(True)
        self._select(files.index(previous) if previous in files else 0)

    def _offer_ruling(self, is_offered: bool = True) -> None:
        """Show the buttons that settle a verdict, or else the small one that brings them out."""
        self._settling.setVisible(is_offered)
        if is_offered and self.card.overrule.hasFocus():
            self.accept.setFocus()
        self.card.overrule.setVisible(not is_offered)

    def _settle(self, is_right: bool) -> None:
        """Take the teacher's word on the selected list. It holds for this puzzle until the lists are closed."""
        if self.marked and self.selected:
            self._rulings[_ruling_key(self.selected)] = is_right
            self._show_class(replace(self.marked, marks=self._found))

    def _select(self, index: int) -> None:
        """Put a student's list on the slider, at its first mistake."""
        assert self.marked
        mark = self.selected = self.marked.marks[index]
        self._show_lists(self.marked.marks, index)
        self.card.show_mark(mark)
        self.chosen.emit(mark.review)
        if mark.diagnosis:
            self.jumped.emit(
                mark.review.total_moves if mark.review and mark.verdict == "wrong_peg" else mark.diagnosis.step
            )
        if mark.doubted_line:
            self.lines.show_doubt(mark.doubted_line)

    def select_next(self, offset: int) -> None:
        self._select((self.students.selected + offset) % self.students.count)

    def _show_lists(self, marks: Sequence[Mark], index: int) -> None:
        """Show the students, if there are several, and the lines of the selected one's file."""
        mark = marks[index] if marks else None
        reviewed, file = (mark.review, mark.submission.file) if mark else (None, "")
        self.students.setVisible(len(marks) > 1)
        self.students.show_marks(marks, index)
        self._fit_lists()
        self.lines.show_mark(mark)
        self._offer_ruling(bool(mark and (mark.doubts or mark.ruling)))
        self.file_name.setText(Path(file).name if mark and mark.submission.path else "")
        self.file_name.setToolTip(plain_tip(file))
        self.to_wasted.setVisible(
            bool(reviewed and reviewed.wasted_step is not None and not reviewed.ends_on_wrong_peg)
        )
        self.to_illegal.setVisible(bool(reviewed and reviewed.illegal))

    def _show_nothing(self) -> None:
        """Take the last marks off the page and the slider."""
        self.marked = None
        self.tally.clear()
        self._show_note("")
        self.save.setEnabled(False)
        self._show_lists((), 0)
        self.chosen.emit(None)

    def _show_progress(self, stage: str) -> None:
        if stage:
            self.card.show_message("Marking…", stage)

    def _show_failure(self, message: str) -> None:
        self.card.show_message("Nothing was marked", message, verdict_style("unread"))

    def _show_note(self, text: str, role: str = "muted") -> None:
        with_role(self.notes, role).setText(text)
        self.notes.setVisible(bool(text))

    def _go_to_mistake(self, wasted: bool) -> None:
        """Jump to the list's first wasted move, or else to its illegal move."""
        if self.selected and (reviewed := self.selected.review):
            self.jumped.emit((reviewed.wasted_step or 0) if wasted else reviewed.total_moves)

    def _save(self) -> None:
        if (marked := self.marked) and (path := self._dialogs.save("Save the marks", "marks", {".csv": "CSV table"})):
            try:
                save_marks(path, marked)
            except ToppleError as error:
                self._show_note(str(error), "bad")
            else:
                self._saved_rulings = dict(self._rulings)
                self._show_note(" ".join([*marked.notes, f"Saved {path.name}."]))


def _ruling_key(mark: Mark) -> tuple[str, ...]:
    """Return what a ruling is about: the list, and the puzzle that it was marked against."""
    reviewed = mark.review
    puzzle = (reviewed.start, reviewed.goal, reviewed.rules) if reviewed else ()
    return mark.submission.file, mark.text, *puzzle


def _is_one_small_file(paths: Sequence[Path]) -> bool:
    try:
        is_plain = len(paths) == 1 and paths[0].suffix.lower() not in (ZIP_SUFFIX, ".docx")  # These may unpack to more.
        return is_plain and paths[0].is_file() and paths[0].stat().st_size <= _QUICK_BYTES
    except OSError:
        return False
