"""Draws the round of the smallest disk."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.ui.hanoi_tab.board import DISK_TEXT_COLOUR, disk_colour
from topple.ui.theme import font, theme
from topple.ui.widgets.drawing import arrow_head, draw_dot, draw_text, pen
from topple.ui.widgets.layout import described

_SIDE = 84  # Of the square in which it is drawn, before scaling to the widget.
_CORNERS = {"A": QPointF(13, 66), "B": QPointF(42, 16), "C": QPointF(71, 66)}


class DiskRound(QWidget):
    """Shows the pegs as a triangle, with arrows for the moves of disk 1, and its colour on the peg that it is on."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "The round of disk 1", "The coloured peg is the one that disk 1 is on.")
        self.arrows: tuple[str, ...] = ()
        self.peg = ""

    def show_round(self, arrows: tuple[str, ...], peg: str) -> None:
        """Show moves, such as "AB", and the peg that disk 1 is on."""
        if (arrows, peg) != (self.arrows, self.peg):
            self.arrows, self.peg = arrows, peg
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.width() / _SIDE, self.width() / _SIDE)
            for arrow in self.arrows:
                source, target = _CORNERS[arrow[0]], _CORNERS[arrow[1]]
                inset = (target - source) * 0.29
                tail, tip = source + inset, target - inset
                painter.setPen(pen(colours.muted, 1.5))
                painter.drawLine(tail, tip)
                arrow_head(painter, tail, tip, 6, colours.muted)
            painter.setFont(font(12, bold=True))
            for peg, at in _CORNERS.items():
                draw_dot(painter, at, 12, disk_colour(1, 1) if peg == self.peg else colours.hover)
                draw_text(painter, QRectF(at, at), peg, DISK_TEXT_COLOUR if peg == self.peg else colours.text)
