"""Draws the rows of the binary restore: for each disk, its sub-puzzle and the half of it that the step is in."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from topple.hanoi.restore import RestoreRow, state_row
from topple.ui.hanoi_tab.board import DISK_TEXT_COLOUR, disk_colour
from topple.ui.hanoi_tab.rows import RowList
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import font, theme, tint
from topple.ui.widgets.drawing import LEFT, draw_text, fill_rounded_rect
from topple.ui.widgets.layout import described

_LOWEST_ROW, _HIGHEST_ROW, _FEWEST_ROWS = 23, 76, 3
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Cells(NamedTuple):
    """The rectangles of a row's cells."""

    disk: QRectF
    puzzle: QRectF
    halves: QRectF
    test: QRectF
    bit: QRectF
    peg: QRectF


def _cells(box: QRectF, scale: float) -> _Cells:
    """Return the cells of the row in `box`. The bar of the two halves takes the spare width."""
    edges = [x * scale for x in (0, 34, 116)] + [box.width() - x * scale for x in (126, 54, 30, 0)]
    return _Cells(*(QRectF(edges[n], box.y(), edges[n + 1] - edges[n], box.height()) for n in range(6)))


def _comparison(row: RestoreRow) -> str:
    """Return the step beside the middle move, such as `49 ≥ 32`, or for long numbers only the power of two."""
    sign = "≥" if row.bit else "<"
    if row.pivot < 1000:
        return f"{row.step} {sign} {row.pivot}"
    return f"{sign} 2{str(row.disk - 1).translate(_SUPERSCRIPTS)}"


class RestoreTable(RowList):
    """Lists the disks, largest first. Only the first `placed` rows are worked out, or all if it is None.

    `pressed` says True for a press on a row's bit, or with Shift.
    """

    def __init__(self) -> None:
        super().__init__()
        described(self, "Binary restore", "Click a disk's row to place the disks down to it, or its bit to flip that.")
        self.rows: list[RestoreRow] = []
        self.placed: int | None = None

    @property
    def row_height(self) -> int:
        """The height of a row, which grows to fill the room when there are few disks."""
        scale, share = text_scale(self), self.viewport().height() // max(self.count, 1)
        return min(max(round(_LOWEST_ROW * scale), share), round(_HIGHEST_ROW * scale))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, _FEWEST_ROWS * round(_LOWEST_ROW * text_scale(self)))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def show_restore(self, rows: list[RestoreRow], placed: int | None) -> None:
        """Show the rows. When `placed` changes, scroll to the row that was placed last."""
        has_stepped, self.rows, self.placed = placed != self.placed, rows, placed
        top = self.verticalScrollBar().value() // self.row_height
        self.show_rows(len(rows), min(placed, len(rows) - 1) if placed else 0 if has_stepped else top)
        if placed and has_stepped:
            self._reveal(placed - 1)

    def cells(self, index: int) -> _Cells:
        """Return the rectangles of a row's cells in the viewport."""
        return _cells(self.row_box(index), text_scale(self))

    def describe_row(self, index: int) -> str:
        row = self.rows[index]
        return f"From {row.source} to {row.target}, via {row.spare}. {state_row(row)}"

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._press(self.cells(self.current).bit.contains(event.position()), event.modifiers())

    def paint_row(self, painter: QPainter, index: int, box: QRectF) -> None:
        colours, scale, row = theme(), text_scale(self), self.rows[index]
        cells, colour = _cells(box, scale), disk_colour(row.disk, len(self.rows))
        placed = len(self.rows) if self.placed is None else self.placed
        if self.placed == index + 1:
            fill_rounded_rect(painter, box, 5 * scale, colours.selected)
        painter.setOpacity(1 if index < placed else 0.45)
        fill_rounded_rect(painter, self._band(cells.disk).adjusted(3 * scale, 0, -4 * scale, 0), 7 * scale, colour)
        painter.setFont(font(12 * scale, bold=True))
        draw_text(painter, cells.disk.adjusted(0, 0, -scale, 0), str(row.disk), DISK_TEXT_COLOUR)
        draw_text(painter, cells.bit, str(row.bit), colours.accent)
        painter.setOpacity(1)
        if index > placed:
            return
        draw_text(
            painter, cells.puzzle.adjusted(2 * scale, 0, 0, 0), f"{row.source} → {row.target}", colours.text, LEFT
        )
        draw_text(painter, cells.peg, row.peg if index < placed else "?", colours.text)
        self._paint_halves(painter, index, self._band(cells.halves), index < placed)
        painter.setFont(font(12 * scale))
        draw_text(painter, cells.puzzle.adjusted(45 * scale, 0, 0, 0), f"via {row.spare}", colours.muted, LEFT)
        if index < placed:
            draw_text(painter, cells.test, _comparison(row), colours.text)

    def _band(self, cell: QRectF) -> QRectF:
        """Return the middle of a cell's height, in which its disk or its bar is drawn."""
        height = 10 * text_scale(self) + cell.height() / 4
        return QRectF(cell.x(), cell.center().y() - height / 2, cell.width(), height)

    def _paint_halves(self, painter: QPainter, index: int, bar: QRectF, is_placed: bool) -> None:
        """Paint a sub-puzzle as a time line, with the disk's peg in each half, and a mark at the step.

        The half that holds the step is the whole of the next row, so a funnel leads from the one to the other.
        """
        colours, scale, row, half = theme(), text_scale(self), self.rows[index], bar.width() / 2
        if index:
            above, disks = self.rows[index - 1], len(self.rows)
            x, y = bar.x() + above.bit * half, bar.bottom() - self.row_height
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(disk_colour(above.disk, disks), 0.3))
            painter.drawPolygon(QPolygonF([QPointF(x, y), QPointF(x + half, y), bar.topRight(), bar.topLeft()]))
        mark = bar.x() + bar.width() * ((2 * row.step + 1) / (4 * row.pivot))
        for bit, peg in enumerate((row.source, row.target)):
            box, is_lit = QRectF(bar.x() + bit * half, bar.y(), half, bar.height()), is_placed and bit == row.bit
            fill = disk_colour(row.disk, len(self.rows)) if is_lit else colours.line
            painter.fillRect(box.adjusted(0.5, 0, -0.5, 0).toRect(), fill)
            if abs(mark - box.center().x()) < 8 * scale:  # The letter stands aside for the mark.
                box.moveCenter(QPointF(mark + (8 if mark < box.center().x() else -8) * scale, box.center().y()))
            draw_text(painter, box, peg, DISK_TEXT_COLOUR if is_lit else colours.muted)
        needle = QRectF(mark - scale, bar.y() - 2 * scale, 2 * scale, bar.height() + 4 * scale)
        painter.fillRect(needle.toRect(), colours.text)


class RestoreHeadings(QWidget):
    """Names the columns of the table below it."""

    def __init__(self, table: RestoreTable) -> None:
        super().__init__()
        self._table = table
        table.verticalScrollBar().rangeChanged.connect(lambda: self.update())
        self.setFixedHeight(16)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.setFixedHeight(round(16 * text_scale(self)))

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = text_scale(self)
        cells = _cells(QRectF(0, 0, self._table.viewport().width(), self.height()), scale)
        halves = "1st half | 2nd half" if cells.halves.width() > 105 * scale else "halves"
        with QPainter(self) as painter:
            painter.setFont(font(11 * scale))
            for name, cell in zip(("disk", "sub-puzzle", halves, "its step", "bit", "peg"), cells, strict=True):
                draw_text(painter, cell, name, theme().muted)
