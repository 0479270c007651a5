"""Draws how the number of moves grows with the number of disks."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.rules import MAX_DISKS
from topple.hanoi.story import TowerPuzzle, worked_count
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import font, theme
from topple.ui.widgets.drawing import LEFT, RIGHT, draw_text, pen
from topple.ui.widgets.layout import described

_FEWEST_BARS, _MOST_LINEAR_BARS = 5, 11  # With more, the first bars would be too low to see.
_YEAR = 31_557_600
_LANDMARKS = {3600: "an hour", _YEAR: "a year", 138 * 10**8 * _YEAR: "the universe's age"}


class GrowthChart(QWidget):
    """Shows a bar of moves for each number of disks, with the current one marked. Tall towers get a log scale."""

    def __init__(self) -> None:
        super().__init__()
        described(self, "Moves for each number of disks")
        self.disks, self.counts, self.title = 1, [1], ""

    def show_puzzle(self, puzzle: TowerPuzzle) -> None:
        """Chart the puzzle's rules from one disk to just past its own size."""
        last = min(max(puzzle.disks + 1, _FEWEST_BARS), MAX_DISKS)
        self.disks, self.counts = puzzle.disks, [puzzle.moves_for(disks) for disks in range(1, last + 1)]
        self.title = worked_count(puzzle)
        self.setAccessibleDescription(self.title)
        self.update()

    def bar_box(self, disks: int) -> QRectF:
        """Return the rectangle of the bar for a number of disks."""
        width, top = self.width() / len(self.counts), self._y_of(self.counts[disks - 1])
        top = min(top, self._floor - 1.5 * text_scale(self))
        return QRectF((disks - 0.88) * width, top, 0.76 * width, self._floor - top)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scale = theme(), text_scale(self)
        line = QRectF(0, 0, self.width(), 15 * scale)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(12 * scale, bold=True))
            title = painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, self.width())
            draw_text(painter, line, title, colours.accent, LEFT)
            has_room = painter.fontMetrics().horizontalAdvance(title) < self.width() - 56 * scale
            painter.setFont(font(11 * scale))
            if self._is_logarithmic and has_room:
                draw_text(painter, line, "log scale", colours.muted, RIGHT)
            for disks in range(1, len(self.counts) + 1):
                self._paint_bar(painter, disks)
            if self._is_logarithmic:
                self._paint_landmarks(painter, line)

    def _paint_landmarks(self, painter: QPainter, line: QRectF) -> None:
        """Paint a dashed line at each span of time that the bars reach. `line` is the box of a line of text."""
        colours, scale = theme(), text_scale(self)
        reached = [seconds for seconds in _LANDMARKS if seconds <= self.counts[-1]]
        painter.setFont(font(11 * scale))
        for seconds in reached:
            y = self._y_of(seconds)
            painter.setPen(pen(colours.faint, scale / 2, dashed=True))
            painter.drawLine(QPointF(0, y), QPointF(self.width(), y))
            name = _LANDMARKS[seconds] + (", at one move a second" if seconds == reached[-1] else "")
            top = y - line.height() * 0.9 if y > 2 * line.height() else y
            draw_text(painter, line.translated(0, top), name, colours.muted, LEFT)

    def _paint_bar(self, painter: QPainter, disks: int) -> None:
        colours, scale, box, is_current = theme(), text_scale(self), self.bar_box(disks), disks == self.disks
        ink = colours.accent if is_current else colours.muted
        painter.fillRect(box, QColor(colours.accent if is_current else colours.peg))
        painter.setFont(font(11 * scale, bold=is_current))
        below = QRectF(box.x(), self._floor, box.width(), 16 * scale)
        if not self._is_logarithmic:
            draw_text(painter, below, f"n = {disks}" if is_current else str(disks), ink)
            count = f"{self.counts[disks - 1]:,}"
            if is_current or painter.fontMetrics().horizontalAdvance(count) < 1.25 * box.width():
                draw_text(painter, below.translated(0, -box.height() - below.height()), count, ink)
        elif is_current:
            draw_text(painter, below, f"n = {disks}", ink, RIGHT)
        elif (
            disks % (5 if self.disks < 30 else 10) == 0 and self.bar_box(self.disks).right() - box.right() > 44 * scale
        ):
            draw_text(painter, below, str(disks), ink)

    @property
    def _is_logarithmic(self) -> bool:
        return len(self.counts) > _MOST_LINEAR_BARS

    @property
    def _floor(self) -> float:
        return self.height() - 16 * text_scale(self)

    def _y_of(self, moves: int) -> float:
        most = self.counts[-1]
        share = math.log(moves) / math.log(most) if self._is_logarithmic else moves / most
        return self._floor - share * (self._floor - 16 * text_scale(self))
