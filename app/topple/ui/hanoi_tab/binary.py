"""Explains the binary restore algorithm, in which each bit of the step places one disk."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.restore import (
    explain_counting,
    explain_next_move,
    explain_row,
    explain_start,
    moving_disk,
    restore_rows,
)
from topple.hanoi.solution import Solution
from topple.ui.hanoi_tab.bit_display import BitDisplay
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.page_scroll import PageScroll
from topple.ui.hanoi_tab.restore_table import RestoreHeadings, RestoreTable
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import code_font, font, theme
from topple.ui.widgets.drawing import LEFT, RIGHT, draw_text, fill_rounded_rect
from topple.ui.widgets.layout import button, column, described, frame, label, row
from topple.ui.widgets.section import Section

_CODE = (
    ("for disk = n down to 1:", "sub-puzzle: src → dst"),
    ("  if its bit is 0:", "first half: not moved yet"),
    ("    put it on src; swap dst, via", ""),
    ("  else:", "second half: has moved"),
    ("    put it on dst; swap src, via", ""),
)
_LINE_HEIGHT, _REMARK_LINES = 16, 4


class BinaryPanel(Explanation):
    """Shows the step's bits, the algorithm and a row for each disk, and lets the user place the disks one by one."""

    def __init__(self) -> None:
        super().__init__()
        self._moment = Moment(Solution("A", "B"))
        self._placed: int | None = None
        self.bits, self.code, self.table, self.remark = BitDisplay(), _Pseudocode(), RestoreTable(), label(wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.back = button("Back", partial(self.place_more, -1), "Take the last disk off again ([)")
        self.forward = button("", partial(self.place_more, 1), "Fill the board one disk at a time (])")
        self.show_all = button("Show all", partial(self._place, None), "Put every disk back on the board")
        self._buttons = frame(row(self.back, self.forward, self.show_all, grow=self.forward))
        self.more, self.counting = Section("Gray code, and counting from 1", "subfold"), label(wrap=True)
        self.counting.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.more.fill(self.counting)
        self.more.toggled.connect(lambda: self._place(self._placed))
        table = column(RestoreHeadings(self.table), self.table, spacing=0, grow=self.table)
        self._scroll = PageScroll("Binary")
        self._scroll.hold(frame(column(self.bits, self.code, table, self.remark, self.more, spacing=5, grow=table)))
        self.setLayout(column(self._scroll, self._buttons, spacing=5, grow=self._scroll))
        self.bits.flipped.connect(self._flip)
        self.table.pressed.connect(self._press_row)
        self.table.hovered.connect(self._hover)

    def show_moment(self, moment: Moment) -> None:
        """Show how a step is restored. A new step or puzzle puts every disk back on the board."""
        is_new = (moment.solution, moment.step) != (self._moment.solution, self._moment.step)
        self._moment = moment
        self._place(None if is_new else self._placed)

    def controls(self) -> Sequence[QWidget]:
        return (self._buttons, self.more.header)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous() and self._placed is not None:
            self._place(None)

    def place_more(self, count: int) -> None:
        """Place another disk, or for -1 take one off. Going forwards starts from empty pegs, and ends past disk 1."""
        disks = len(self.table.rows)
        if self._placed is None:
            self._place(0 if count > 0 else disks - 1)
        else:
            self._place(max(self._placed + count, 0) if self._placed + count <= disks else None)
        self._scroll.ensureWidgetVisible(self.remark, 0, 0)

    def _place(self, placed: int | None) -> None:
        """Show the restore with the largest `placed` disks on the board, or finished if that is None."""
        if placed != self._placed:
            self._placed = placed
            self.placed.emit(placed)
        solution, step = self._moment.solution, self._moment.step
        disks = len(solution.start)
        rows = restore_rows(disks, step, solution.start[0], solution.goal[0])
        if placed:
            latest = rows[placed - 1]
            lit, remark = latest.disk, explain_row(latest)
        elif placed == 0:
            lit, remark = 0, explain_start(rows[0])
        else:
            lit, remark = moving_disk(step), explain_next_move(disks, step)
        self.bits.shows_gray = self.more.is_open
        if self.more.is_open:
            self.counting.setMinimumHeight(_REMARK_LINES * self.counting.fontMetrics().lineSpacing())
            self.counting.setText(explain_counting(disks, step))
        self.bits.show_bits(step, disks, lit, lights_gray=placed is None)
        self.table.show_restore(rows, placed)
        self._light_code(self.table.current)
        self.remark.setMinimumHeight(_REMARK_LINES * self.remark.fontMetrics().lineSpacing())
        self.remark.setText(remark)
        self.forward.setText(
            "Place disks one by one" if placed is None else f"Place disk {disks - placed}" if placed < disks else "Done"
        )
        self.back.setEnabled(placed != 0)
        self.show_all.setVisible(placed is not None and placed < disks)

    def _press_row(self, index: int, flips: bool) -> None:
        if flips:
            self._flip(self.table.rows[index].disk)
        else:
            self._place(None if self._placed == index + 1 else index + 1)

    def _flip(self, disk: int) -> None:
        self.jumped.emit(self._moment.step ^ (1 << (disk - 1)))

    def _hover(self, index: int) -> None:
        """Light the disks of the sub-puzzle in row `index`, unless it is -1 or the disks are being placed."""
        is_lit = index >= 0 and self._placed is None
        self.highlighted.emit(range(1, self.table.rows[index].disk + 1) if is_lit else None)
        self._light_code(index)

    def _light_code(self, pointed_at: int) -> None:
        """Light the lines that placed the latest disk, or if all are on show, those of the row pointed at."""
        index = pointed_at if self._placed is None else self._placed - 1
        if index >= 0:
            self.code.show_lines(range(3, 5) if self.table.rows[index].bit else range(1, 3))
        else:
            self.code.show_lines(range(self._placed == 0))


class _Pseudocode(QWidget):
    """Paints the algorithm, with the lines `lit` marked."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "The algorithm", "The disks go from peg src to peg dst, and via is the spare peg.")
        self.lit = range(0)
        self._fit()

    def show_lines(self, lit: range) -> None:
        if lit != self.lit:
            self.lit = lit
            self.update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scale = theme(), text_scale(self)
        line = QRectF(8 * scale, 4 * scale, self.width() - 16 * scale, _LINE_HEIGHT * scale)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            fill_rounded_rect(painter, QRectF(self.rect()), 8 * scale, colours.window)
            if self.lit:
                lit = line.adjusted(-4 * scale, self.lit[0] * line.height(), 4 * scale, self.lit[-1] * line.height())
                fill_rounded_rect(painter, lit, 4 * scale, colours.selected)
            for index, (code, comment) in enumerate(_CODE):
                box = line.translated(0, index * line.height())
                painter.setFont(code_font(round(12 * scale)))
                draw_text(painter, box, code, colours.text, LEFT)
                painter.setFont(font(12 * scale))
                draw_text(painter, box, comment, colours.text if index in self.lit else colours.muted, RIGHT)

    def _fit(self) -> None:
        self.setFixedHeight(round((len(_CODE) * _LINE_HEIGHT + 8) * text_scale(self)))
