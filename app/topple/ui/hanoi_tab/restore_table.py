"""Draws the rows of the binary restore: for each disk, its sub-puzzle and the half of it that the step is in."""

from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QStaticText
from PySide6.QtWidgets import QWidget

from topple.hanoi.restore import RestoreRow, state_row
from topple.ui.hanoi_tab.board import DISK_TEXT_COLOUR, disk_colour
from topple.ui.hanoi_tab.rows import RowList
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import font, theme, tint
from topple.ui.widgets.drawing import draw_text, fill_rounded_rect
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


def _band(cell: QRectF, scale: float) -> QRectF:
    """Return the middle of a cell's height, in which its disk or its bar is drawn."""
    inset = 3 * cell.height() / 8 - 5 * scale
    return cell.adjusted(0, inset, 0, -inset)


@cache
def _colour(name: str) -> QColor:
    return QColor(name)


@lru_cache(512)
def _prepared_text(text: str, pixels: int, bold: bool) -> tuple[QStaticText, QPointF]:
    """Return a text that is ready to draw, and the offset from its top left corner to its centre."""
    made = QStaticText(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.prepare(font=font(pixels, bold))
    return made, QPointF(made.size().width(), made.size().height()) / 2


class _Writer:
    """Draws centred texts in one font. The same few recur in every frame of a drag, so each is laid out only once."""

    def __init__(self, painter: QPainter, pixels: int, bold: bool) -> None:
        self._painter, self._pixels, self._bold = painter, pixels, bold
        painter.setFont(font(pixels, bold))

    def __call__(self, box: QRectF, text: str, colour: str) -> None:
        laid_out, to_centre = _prepared_text(text, self._pixels, self._bold)
        self._painter.setPen(_colour(colour))
        self._painter.drawStaticText(box.center() - to_centre, laid_out)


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
            self.reveal(placed - 1)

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
        cells, pixels = _cells(box, scale), round(12 * scale)
        placed = len(self.rows) if self.placed is None else self.placed
        if self.placed == index + 1:
            fill_rounded_rect(painter, box, 5 * scale, colours.selected)
        painter.setOpacity(1 if index < placed else 0.45)
        disk = _band(cells.disk, scale).adjusted(3 * scale, 0, -4 * scale, 0)
        fill_rounded_rect(painter, disk, 7 * scale, disk_colour(row.disk, len(self.rows)))
        write = _Writer(painter, pixels, bold=True)
        write(disk, str(row.disk), DISK_TEXT_COLOUR)
        write(cells.bit, str(row.bit), colours.accent)
        painter.setOpacity(1)
        if index > placed:
            return
        write(cells.puzzle.adjusted(0, 0, -42 * scale, 0), f"{row.source} → {row.target}", colours.text)
        write(cells.peg, row.peg if index < placed else "?", colours.text)
        bar = _band(cells.halves, scale)
        if index:
            self._paint_funnel(painter, self.rows[index - 1], bar, box.height())
        self._paint_halves(painter, write, row, bar, index < placed)
        write = _Writer(painter, pixels, bold=False)
        write(cells.puzzle.adjusted(38 * scale, 0, 0, 0), f"via {row.spare}", colours.muted)
        if index < placed:
            write(cells.test, _comparison(row), colours.text)

    def _paint_funnel(self, painter: QPainter, above: RestoreRow, bar: QRectF, row_height: float) -> None:
        """Paint a funnel from the previous row's half that holds the step to this row's whole `bar`."""
        half = bar.width() / 2
        x, y = bar.x() + above.bit * half, bar.bottom() - row_height
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(disk_colour(above.disk, len(self.rows)), 0.3))
        painter.drawConvexPolygon([QPointF(x, y), QPointF(x + half, y), bar.topRight(), bar.topLeft()])

    def _paint_halves(self, painter: QPainter, write: _Writer, row: RestoreRow, bar: QRectF, is_placed: bool) -> None:
        """Paint a sub-puzzle as a time line, with the disk's peg in each half, and a mark at the step."""
        colours, scale, half = theme(), text_scale(self), bar.width() / 2
        mark = bar.x() + bar.width() * ((2 * row.step + 1) / (4 * row.pivot))
        for bit, peg in enumerate((row.source, row.target)):
            box, is_lit = QRectF(bar.x() + bit * half, bar.y(), half - 1, bar.height()), is_placed and bit == row.bit
            painter.fillRect(box.toRect(), disk_colour(row.disk, len(self.rows)) if is_lit else _colour(colours.line))
            if abs(offset := mark - box.center().x()) < 8 * scale:  # The letter stands aside for the mark.
                box.translate(offset + (8 if offset < 0 else -8) * scale, 0)
            write(box, peg, DISK_TEXT_COLOUR if is_lit else colours.muted)
        needle = QRectF(mark - scale, bar.y() - 2 * scale, 2 * scale, bar.height() + 4 * scale)
        painter.fillRect(needle.toRect(), _colour(colours.text))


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
