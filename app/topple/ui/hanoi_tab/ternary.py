"""Shows the counter in base 3 that numbers the positions along the adjacent-only line."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from topple.hanoi.sierpinski import ternary_digits
from topple.ui.hanoi_tab.disk_colours import DISK_TEXT_COLOUR, disk_colour
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import font, theme
from topple.ui.widgets.drawing import draw_text
from topple.ui.widgets.layout import described

_DIGITS_IN_A_ROW, _WIDEST_CELL = 32, 26


class TernaryCounter(QWidget):
    """Paints a digit for each disk in the disk's colour, and inverts the digit of the disk that moves next."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Ternary counter", "The moves from a tower on A, in base 3, with a digit for each disk.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.digits = "0"
        self.moving: int | None = None

    def show_position(self, position: str, moving: int | None) -> None:
        """Show a position's number, and mark the disk `moving` if one is given."""
        before, self.digits, self.moving = self.digits, ternary_digits(position), moving
        if len(before) != len(self.digits):
            self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(1, round((30 if len(self.digits) <= _DIGITS_IN_A_ROW else 44) * text_scale(self)))

    def paintEvent(self, event: QPaintEvent) -> None:
        disks = len(self.digits)
        rows = -(-disks // _DIGITS_IN_A_ROW)
        columns = -(-disks // rows)
        width, height = min((self.width() - 2) / columns, _WIDEST_CELL * text_scale(self)), (self.height() - 2) / rows
        left, gap = (self.width() - width * columns) / 2, width / 20
        with QPainter(self) as painter:
            painter.setFont(font(round(min(width * 1.1, height * 0.62)), bold=True))
            for index, digit in enumerate(self.digits):
                row, column = divmod(index, columns)
                box = QRectF(left + column * width + gap, 2 + row * height, width - 2 * gap, height - 2)
                is_moving = disks - index == self.moving
                painter.fillRect(box, theme().text if is_moving else disk_colour(disks - index, disks))
                draw_text(painter, box, digit, theme().panel if is_moving else DISK_TEXT_COLOUR)
