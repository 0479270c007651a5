"""Paints the two lists of the marking page: the students, and the lines of one student's file."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from topple.hanoi.marking import Mark
from topple.hanoi.notation import without_terminal_codes
from topple.ui.hanoi_tab.rows import RowList
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import code_font, font, icon, theme
from topple.ui.widgets.drawing import LEFT, RIGHT, draw_text, fill_rounded_rect
from topple.ui.widgets.layout import described

_LONGEST_LINE = 300  # Characters that are measured; a whole list may be on one line.
_STUDENT_HEIGHT, _LINE_HEIGHT = 22, 20  # At a scale of 1.
_WIDE_ROW = 330  # With less room than this, a bug's name stands in for the verdict.
_FEWEST_LINES = 3
_CONTEXT = 2  # Lines kept in view on each side of the current one.


class Look(NamedTuple):
    """How a verdict is shown. `role` names its colours in the theme and the style sheet."""

    picture: str
    role: str

    @property
    def colour(self) -> str:
        return str(getattr(theme(), self.role))

    @property
    def wash(self) -> str:
        return str(getattr(theme(), f"{self.role}_wash"))


_GOOD, _DOUBTFUL, _BAD = Look("stands", "stands"), Look("precarious", "precarious"), Look("tips", "tips")


def verdict_style(verdict: str, unsure: bool = False) -> Look:
    """Return the icon and colours of a verdict."""
    if unsure:
        return _DOUBTFUL
    return {"correct": _GOOD, "wasteful": _DOUBTFUL, "wrong_peg": _DOUBTFUL, "unread": _DOUBTFUL}.get(verdict, _BAD)


def _draw_elided(painter: QPainter, box: QRectF, text: str, colour: str) -> None:
    """Draw one line of text from the left of a box, cut short if it does not fit."""
    text = text[:_LONGEST_LINE].expandtabs(4)
    if not text.isprintable():
        text = "".join(c if c.isprintable() else " " for c in text)
    draw_text(painter, box, _elided(QFont(painter.font()), text, int(box.width())), colour, LEFT)


@lru_cache(maxsize=1024)  # A list repeats few lines, and measuring one costs as much as drawing it.
def _elided(face: QFont, text: str, width: int) -> str:
    return QFontMetrics(face).elidedText(text, Qt.TextElideMode.ElideRight, width)


@lru_cache(maxsize=64)
def _gutter_width(pixels: int, lines: int) -> int:
    return QFontMetrics(code_font(pixels)).horizontalAdvance(f"{lines:02}")


class StudentList(RowList):
    """Lists each student with a verdict and a few words on it. `selected` is the one whose list is on show."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Students", "Click a student, or press Ctrl+Up and Ctrl+Down.")
        self.marks: Sequence[Mark] = ()
        self.selected = 0
        self._longest_name = ""

    @property
    def row_height(self) -> int:
        return round(_STUDENT_HEIGHT * text_scale(self))

    def show_marks(self, marks: Sequence[Mark], selected: int) -> None:
        """Show the marks of a class, and scroll to the selected one."""
        self.marks, self.selected = marks, selected
        self._longest_name = max((mark.submission.student for mark in marks), key=len, default="")
        self.show_rows(len(marks), selected)
        self.reveal(selected)

    def paint_current(self, painter: QPainter, box: QRectF) -> None:
        """Outline the row, as only the student on show is shaded."""
        painter.setPen(QColor(theme().accent if self.hasFocus() else theme().line))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

    def describe_row(self, index: int) -> str:
        mark = self.marks[index]
        return f"{mark.submission.student}: {mark.headline}. {mark.summary}"

    def paint_row(self, painter: QPainter, index: int, box: QRectF) -> None:
        colours, scale, mark = theme(), text_scale(self), self.marks[index]
        look, headline = verdict_style(mark.verdict, mark.unsure), mark.headline
        if index == self.selected:
            fill_rounded_rect(painter, box, 5, colours.selected)
        badge = QRectF(5 * scale, box.center().y() - 8 * scale, 16 * scale, 16 * scale)
        icon(look.picture, look.colour).paint(painter, badge.toRect())
        painter.setFont(font(13 * scale, bold=True))
        widest, headline_width = map(painter.fontMetrics().horizontalAdvance, (self._longest_name, headline))
        name = QRectF(27 * scale, box.top(), min(widest + 6 * scale, 0.34 * box.width()), box.height())
        rest = box.adjusted(name.right() + 8 * scale, 0, -4 * scale, 0)
        names_bug = mark.diagnosis and mark.diagnosis.bugs and not mark.doubts
        if has_headline := not names_bug or rest.width() > _WIDE_ROW * scale:
            _draw_elided(painter, rest, headline, look.colour)
        painter.setFont(font(13 * scale))
        _draw_elided(painter, name, mark.submission.student, colours.text)
        if has_headline:
            _draw_elided(painter, rest.adjusted(headline_width + 8 * scale, 0, 0, 0), mark.summary, colours.muted)
        else:
            _draw_elided(painter, rest, mark.summary.capitalize(), look.colour)


class LineList(RowList):
    """Shows a file's lines, with the one that moves next lit and the wrong ones marked."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Lines of the file", "Click a line to go to its move.")
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # Nothing behind it is drawn again.
        self.lines: list[str] = []
        self.lit = -1  # The row of the move that comes next.
        self.faults: dict[int, tuple[str, Look]] = {}  # By row.
        self._move_rows: list[int] = []
        self._legal_moves = 0

    @property
    def row_height(self) -> int:
        return round(_LINE_HEIGHT * text_scale(self))

    def sizeHint(self) -> QSize:
        """Return a small size, so that the verdict gets its room first and the lines take the rest."""
        return QSize(1, _FEWEST_LINES * self.row_height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_mark(self, mark: Mark | None) -> None:
        """Show the text of a list, or nothing."""
        reviewed = mark.review if mark else None
        self.lines = without_terminal_codes(mark.text).splitlines() if mark else []
        self._move_rows = [entry.line - 1 for entry in reviewed.listing.entries] if reviewed else []
        self._legal_moves = reviewed.total_moves if reviewed else 0
        self.faults, self.lit = {}, -1
        if reviewed and reviewed.wasted_step is not None and not reviewed.ends_on_wrong_peg:
            self.faults[self._move_rows[reviewed.wasted_step]] = "wasted", _DOUBTFUL
        if reviewed and reviewed.illegal:
            self.faults[reviewed.illegal.line - 1] = "illegal", _BAD
        self.show_rows(len(self.lines), 0)

    def show_doubt(self, line: int) -> None:
        """Mark the line, counted from 1, on which an unsure verdict rests, and scroll to it."""
        self.faults.setdefault(line - 1, ("unsure", _DOUBTFUL))
        self.show_rows(self.count, line - 1)
        self.reveal(line - 1)

    def show_step(self, step: int) -> None:
        """Light the line of the move after `step` moves."""
        rows = self._move_rows
        if rows:
            self.lit = rows[step] if step < len(rows) else -1
            row = rows[min(step, len(rows) - 1)]
            for wanted in (row + _CONTEXT, row - _CONTEXT, row):
                self.show_rows(self.count, min(max(wanted, 0), self.count - 1))

    def step_at(self, index: int) -> int:
        """Return the step just before the first move on or after a row, or else the last reachable step."""
        return min(bisect_left(self._move_rows, index), self._legal_moves)

    def describe_row(self, index: int) -> str:
        fault = f" ({self.faults[index][0]})" if index in self.faults else ""
        return f"Line {index + 1}: {self.lines[index][:_LONGEST_LINE]}{fault}"

    def paint_row(self, painter: QPainter, index: int, box: QRectF) -> None:
        colours, scale = theme(), text_scale(self)
        fault = self.faults.get(index)
        if fault or index == self.lit:
            fill_rounded_rect(painter, box, 4, fault[1].wash if fault else colours.selected)
        if index == self.lit:
            fill_rounded_rect(painter, QRectF(0, box.top(), 4 * scale, box.height()), 2, colours.accent)
        text = box.adjusted(0, 0, -6 * scale, 0)
        if fault:
            word, look = fault
            painter.setFont(font(13 * scale, bold=True))
            draw_text(painter, text, word, look.colour, RIGHT)
            text.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(word) - 22 * scale, 0)
            badge = QRectF(text.right() + 2 * scale, box.center().y() - 8 * scale, 16 * scale, 16 * scale)
            icon(look.picture, look.colour).paint(painter, badge.toRect())
        painter.setFont(code_font(round(13 * scale)))
        gutter = _gutter_width(round(13 * scale), self.count) + 10 * scale
        draw_text(painter, QRectF(0, box.top(), gutter, box.height()), str(index + 1), colours.muted, RIGHT)
        colour = colours.text if fault or self._is_played(index) else colours.muted
        _draw_elided(painter, text.adjusted(gutter + 12 * scale, 0, 0, 0), self.lines[index], colour)

    def _is_played(self, index: int) -> bool:
        """Return whether a row holds a move that the slider can reach."""
        step = bisect_left(self._move_rows, index)
        return step < self._legal_moves and self._move_rows[step] == index
