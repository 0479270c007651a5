"""Draws the grades of a player's latest moves as a row of coloured badges."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from topple.hanoi.game import Grade
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import theme
from topple.ui.widgets.drawing import fill_rounded_rect, pen
from topple.ui.widgets.layout import described

_SIDE, _GAP = 26, 4  # Pixels, at a scale of 1.
_SIGNS: dict[Grade, str] = {"best": "✓", "neutral": "=", "back": "✗", "unknown": "·"}
_STROKES: dict[Grade, list[list[tuple[float, float]]]] = {  # In a unit square. Not every font has the signs.
    "best": [[(0.26, 0.53), (0.43, 0.7), (0.74, 0.32)]],
    "neutral": [[(0.29, 0.39), (0.71, 0.39)], [(0.29, 0.61), (0.71, 0.61)]],
    "back": [[(0.31, 0.31), (0.69, 0.69)], [(0.69, 0.31), (0.31, 0.69)]],
    "unknown": [[(0.47, 0.5), (0.53, 0.5)]],
}
_MOST_SHOWN = 100


class MoveMarks(QWidget):
    """Paints a badge for each move, and drops the oldest when they do not all fit."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Your moves", "✓ is a best move, = a neutral one, ✗ a step back, and · is not graded.")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._grades: Sequence[Grade] = ()

    def show_grades(self, grades: Sequence[Grade]) -> None:
        """Show the grades of the moves so far, oldest first."""
        self._grades = grades[-_MOST_SHOWN:]
        self.setAccessibleName(f"Your moves: {self.text()}")
        self.update()

    def text(self) -> str:
        """Return the latest marks as signs."""
        return " ".join(_SIGNS[grade] for grade in self._grades)

    def sizeHint(self) -> QSize:
        return QSize(1, 1) * round(_SIDE * text_scale(self))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, side, gap = theme(), self.sizeHint().height(), round(_GAP * text_scale(self))
        fills = {"best": colours.stands, "neutral": colours.precarious, "back": colours.tips, "unknown": colours.faint}
        fitting = max((self.width() + gap) // (side + gap), 1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for grade in self._grades[-fitting:]:
                fill_rounded_rect(painter, QRectF(0, 0, side, side), side / 4, fills[grade])
                painter.setPen(pen(colours.panel, side / 9))
                for stroke in _STROKES[grade]:
                    painter.drawPolyline(QPolygonF([QPointF(x * side, y * side) for x, y in stroke]))
                painter.translate(side + gap, 0)
