"""Draws a step in binary and in Gray code."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.restore import gray_code
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import code_font, font, theme
from topple.ui.widgets.drawing import LEFT, draw_text, fill_rounded_rect
from topple.ui.widgets.layout import described

_PER_LINE, _NAME_WIDTH = 32, 46


class BitDisplay(QWidget):
    """Shows each disk's bit over a stroke of its colour, and maybe the Gray code below. A click flips a bit."""

    flipped = Signal(int)  # A disk.

    def __init__(self) -> None:
        super().__init__()
        described(self, "The step in binary and in Gray code", "Click a binary digit to flip it.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.step, self.disks, self.lit, self._lights_gray = 0, 1, 0, False
        self.shows_gray = False

    def show_bits(self, step: int, disks: int, lit: int, lights_gray: bool) -> None:
        """Show a step, and light the bit of disk `lit`, or none for 0."""
        self.step, self.disks, self.lit, self._lights_gray = step, disks, lit, lights_gray
        self._fit()
        self.setAccessibleDescription(f"Binary {step:0{disks}b}, Gray code {gray_code(step):0{disks}b}")
        self.update()

    def bit_box(self, disk: int) -> QRectF:
        """Return the rectangle of a disk's binary digit."""
        return self._boxes()[disk - 1]

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for disk, box in enumerate(self._boxes(), 1):
            if box.contains(event.position()):
                self.flipped.emit(disk)
                return

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scale, boxes = theme(), text_scale(self), self._boxes()
        with QPainter(self) as painter:
            for disk, box in enumerate(boxes, 1):
                stroke = box.adjusted(scale, box.height() - 2.5 * scale, -scale, 0)
                painter.fillRect(stroke, disk_colour(disk, self.disks))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for name, value, ink, lit in (
                ("Binary", self.step, colours.text, self.lit),
                ("Gray", gray_code(self.step), colours.muted, self.lit if self._lights_gray else 0),
            )[: 1 + self.shows_gray]:
                painter.setFont(font(12 * scale))
                draw_text(painter, QRectF(0, 0, 1, self._line_height - 3 * scale), name, colours.muted, LEFT)
                self._paint_digits(painter, f"{value:0{self.disks}b}", boxes, ink, lit)
                painter.translate(0, self.height() / 2 + scale)

    def _paint_digits(self, painter: QPainter, digits: str, boxes: list[QRectF], ink: str, lit: int) -> None:
        """Paint each line of digits as one text, which is several times as quick as a text for each digit."""
        scale, (digit_font, characters) = text_scale(self), self._fit_font()
        painter.setFont(digit_font)
        for low in range(0, self.disks, _PER_LINE):
            high = min(low + _PER_LINE, self.disks)
            text = (" " * (characters - 1)).join(digits[self.disks - high : self.disks - low])
            draw_text(painter, boxes[low].united(boxes[high - 1]).adjusted(0, 0, 0, -3 * scale), text, ink)
        if 0 < lit <= self.disks:
            box = boxes[lit - 1].adjusted(0, 0, 0, -3 * scale)
            fill_rounded_rect(painter, box, 3 * scale, theme().accent)
            draw_text(painter, box, digits[-lit], theme().on_accent)

    @property
    def _lines(self) -> int:
        return -(-self.disks // _PER_LINE)

    @property
    def _line_height(self) -> float:
        return (21 if self._lines == 1 else 18) * text_scale(self)

    def _fit(self) -> None:
        self.setFixedHeight(round((1 + self.shows_gray) * self._lines * self._line_height))

    def _fit_font(self) -> tuple[QFont, int]:
        """Return the largest font in which the digits fit, and the width of a digit's box in characters."""
        scale = text_scale(self)
        room = (self.width() - _NAME_WIDTH * scale) / min(self.disks, _PER_LINE)
        pixels = round(15 * scale)
        while pixels > 1 and _advance(code_font(pixels)) > room:
            pixels -= 1
        return code_font(pixels), min(max(int(room / _advance(code_font(pixels))), 1), 3)

    def _boxes(self) -> list[QRectF]:
        """Return the rectangles of the binary digits, from that of disk 1."""
        across, height, lines = min(self.disks, _PER_LINE), self._line_height, self._lines
        digit_font, characters = self._fit_font()
        left, width = _NAME_WIDTH * text_scale(self), characters * _advance(digit_font)
        return [
            QRectF(left + (across - 1 - index % across) * width, (lines - 1 - index // across) * height, width, height)
            for index in range(self.disks)
        ]


def _advance(fixed_font: QFont) -> float:
    return QFontMetricsF(fixed_font).horizontalAdvance("0" * _PER_LINE) / _PER_LINE
