"""Explains the binary restore algorithm, in which each bit of the step places one disk."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.solution import is_classic_puzzle
from topple.ui.hanoi_tab.board import DISK_TEXT_COLOUR, disk_colour
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.rows import RowList
from topple.ui.theme import code_font, font, theme
from topple.ui.widgets.drawing import CENTRE, LEFT, RIGHT, draw_text, fill_rounded_rect
from topple.ui.widgets.layout import column, described, label

_PER_LINE, _LINE_HEIGHT, _NAME_WIDTH = 32, 19, 46
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class BinaryPanel(Explanation):
    """Shows the step's bits above a table of what each one means. Clicking either flips a bit."""

    def __init__(self) -> None:
        super().__init__()
        self.bits, self.table, self._remark = _BitDisplay(), _DiskTable(), label(role="muted", wrap=True)
        described(self.table, "Restore algorithm", "A row for each disk. Click it, or press Enter, to flip its bit.")
        self.setLayout(column(self.bits, self.table, self._remark, spacing=3, grow=self.table))
        self.bits.flipped.connect(self._flip)
        self.table.pressed.connect(lambda index: self._flip(self.bits.disks - index))
        self.table.hovered.connect(self._hover)

    def applies_to(self, moment: Moment) -> bool:
        return moment.follows_solution and is_classic_puzzle(moment.solution)

    def show_moment(self, moment: Moment) -> None:
        """Show the bits of a step, and which disk moves next."""
        solution, step = moment.solution, moment.step
        disks, moving = len(solution.start), _moving_disk(step)
        self.bits.show_bits(step, disks)
        self.table.step, self.table.position = step, solution.position_at(step)
        self.table.show_rows(disks, 0)
        self._remark.setText(
            f"The lowest 0 is bit {moving}, so disk {moving} moves next. In Gray code only that bit changes."
            if moving <= disks
            else "Every bit is 1: each disk is past its pivot."
        )

    def _flip(self, disk: int) -> None:
        self.jumped.emit(self.bits.step ^ (1 << (disk - 1)))

    def _hover(self, index: int) -> None:
        """Highlight the disk of the table's row `index`, or no disk if it is -1."""
        disk = self.bits.disks - index
        self.highlighted.emit(range(disk, disk + 1) if index >= 0 else None)


def _moving_disk(step: int) -> int:
    """Return the disk that moves after `step` moves, which is the place of the step's lowest 0 bit."""
    return (step ^ (step + 1)).bit_length()


class _Cell(NamedTuple):
    """Where a cell of the table is, and how its text is aligned."""

    box: QRectF
    align: Qt.AlignmentFlag


def _columns(box: QRectF) -> list[_Cell]:
    """Return the cells of the row in `box`: disk, pivot, side of the pivot, remainder and peg."""
    edges = [0, 36, 82, 152, 326, 356]
    aligns = [CENTRE, RIGHT, CENTRE, RIGHT, CENTRE]
    return [
        _Cell(QRectF(a, box.y(), b - a, box.height()), align)
        for a, b, align in zip(edges, edges[1:], aligns, strict=False)
    ]


class _BitDisplay(QWidget):
    """Shows the step in binary and in Gray code, and under them the headings of the table."""

    flipped = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        described(self, "The step in binary and in Gray code", "Click a binary digit to flip it.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.step, self.disks = 0, 1

    def show_bits(self, step: int, disks: int) -> None:
        self.step, self.disks = step, disks
        self.setFixedHeight(2 * (self._lines * _LINE_HEIGHT + 4) + 26)
        self.setAccessibleDescription(f"Binary {step:0{disks}b}, Gray code {step ^ (step >> 1):0{disks}b}")
        self.update()

    @property
    def _lines(self) -> int:
        return -(-self.disks // _PER_LINE)

    def bit_box(self, disk: int) -> QRectF:
        """Return the rectangle of a disk's binary digit."""
        across = min(self.disks, _PER_LINE)
        width, (line, place) = min(22, (self.width() - _NAME_WIDTH) / across), divmod(disk - 1, _PER_LINE)
        return QRectF(
            _NAME_WIDTH + (across - 1 - place) * width, (self._lines - 1 - line) * _LINE_HEIGHT, width, _LINE_HEIGHT
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for disk in range(1, self.disks + 1):
            if self.bit_box(disk).contains(event.position()):
                self.flipped.emit(disk)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, moving = theme(), _moving_disk(self.step)
        boxes = [self.bit_box(disk) for disk in range(1, self.disks + 1)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, value in (("Binary", self.step), ("Gray", self.step ^ (self.step >> 1))):
                painter.setFont(font(12))
                draw_text(painter, QRectF(0, 0, _NAME_WIDTH, _LINE_HEIGHT), name, colours.muted, LEFT)
                painter.setFont(code_font(14 if self.disks < 24 else 12))
                for disk, box in enumerate(boxes, 1):
                    if disk == moving:
                        fill_rounded_rect(painter, box, 4, colours.accent)
                    bit = value >> (disk - 1) & 1
                    draw_text(
                        painter,
                        box,
                        str(bit),
                        colours.on_accent if disk == moving else colours.text if bit else colours.muted,
                    )
                painter.translate(0, self._lines * _LINE_HEIGHT + 4)
            painter.setFont(font(11, bold=True))
            names = ("disk", "pivot", "step is", "remains", "peg")
            for name, (box, align) in zip(names, _columns(QRectF(0, 6, 0, 20)), strict=True):
                draw_text(painter, box, name, colours.muted, align)


class _DiskTable(RowList):
    """Lists each disk, largest first, with how its bit of the step decides its peg."""

    def __init__(self) -> None:
        super().__init__()
        self.step, self.position = 0, "A"

    def cells(self, index: int) -> list[str]:
        """Return the texts of a row's five cells."""
        disk = len(self.position) - index
        pivot = 1 << (disk - 1)
        return [
            str(disk),
            f"{pivot:,}" if pivot < 10_000 else f"2{str(disk - 1).translate(_SUPERSCRIPTS)}",
            "after: 1" if self.step & pivot else "before: 0",
            f"{self.step % pivot:,}",
            self.position[index],
        ]

    def describe_row(self, index: int) -> str:
        return "Disk {}: pivot {}; the step is {}; {} remains; peg {}".format(*self.cells(index))

    def paint_row(self, painter: QPainter, index: int, box: QRectF) -> None:
        colours, disks, columns = theme(), len(self.position), _columns(box)
        if disks - index == _moving_disk(self.step):
            fill_rounded_rect(painter, box, 5, colours.selected)
        fill_rounded_rect(painter, columns[0].box.adjusted(4, 4, -4, -4), 6, disk_colour(disks - index, disks))
        inks = (DISK_TEXT_COLOUR, colours.muted, colours.text, colours.muted, colours.text)
        for number, (text, ink, (cell, align)) in enumerate(zip(self.cells(index), inks, columns, strict=True)):
            painter.setFont(font(12, bold=number in (0, 4)))
            draw_text(painter, cell, text, ink, align)
