"""The tilt that the model survives in each direction, seen from above. A click chooses a direction."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from topple.analysis.verdict.check import Check
from topple.balance.tilt import AZIMUTHS_DEG
from topple.ui.theme import font, theme, tint
from topple.ui.widgets.drawing import LEFT, draw_dot, draw_text, pen
from topple.ui.widgets.layout import described

_RADIUS = 76


class PolarPlot(QWidget):
    chosen = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        described(self, "Tilt by direction", "The tilt that it survives each way. Click to aim the tilt table.")
        self.setFixedHeight(2 * _RADIUS + 34)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.angles: list[float] = []
        self._weakest, self._minimum, self._outer, self._aim = (0.0, 0.0), 0.0, 10, 0.0

    def show_check(self, check: Check, aim_deg: float) -> None:
        assert check.stability.feet
        self.angles = check.stability.feet.tilts_deg(AZIMUTHS_DEG).tolist()
        self._weakest = check.stability.azimuth_deg, check.result.tip_angle_deg or 0
        self._minimum, self._aim = check.result.min_angle_deg, aim_deg
        self._outer = 10 * math.ceil(max(*self.angles, self._minimum, 1) / 10)
        self.update()

    def point_at(self, azimuth_deg: float, degrees: float) -> QPointF:
        turn = math.radians(azimuth_deg)
        return self._middle + QPointF(math.cos(turn), -math.sin(turn)) * (degrees / self._outer * _RADIUS)

    @property
    def _middle(self) -> QPointF:
        return QPointF(_RADIUS + 30, self.height() / 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        offset = event.position() - self._middle
        self.chosen.emit(math.degrees(math.atan2(-offset.y(), offset.x())) % 360)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, middle = theme(), self._middle
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font(10))
            for share in (0.5, 1):
                painter.setPen(pen(colours.line))
                painter.drawEllipse(middle, _RADIUS * share, _RADIUS * share)
                at = self.point_at(60, self._outer * share)
                draw_text(
                    painter, QRectF(at.x() + 1, at.y() - 12, 30, 12), f"{self._outer * share:g}°", colours.muted, LEFT
                )
            for azimuth, name, gap in ((0, "right", 16), (90, "back", 9), (180, "left", 14), (270, "front", 9)):
                at = self.point_at(azimuth, self._outer * (1 + gap / _RADIUS))
                draw_text(painter, QRectF(at.x() - 20, at.y() - 7, 40, 14), name, colours.muted)
            painter.setPen(pen(colours.text, 1, dashed=True))
            painter.drawEllipse(middle, *[self._minimum / self._outer * _RADIUS] * 2)
            painter.drawLine(QPointF(222, 74), QPointF(236, 74))
            painter.setPen(pen(colours.text))
            painter.drawLine(middle, self.point_at(self._aim, self._outer))
            painter.drawLine(QPointF(222, 118), QPointF(236, 118))
            painter.setPen(pen(colours.accent, 1.5))
            painter.setBrush(tint(colours.accent, 0.18))
            painter.drawPolygon(QPolygonF(list(map(self.point_at, AZIMUTHS_DEG.tolist(), self.angles))))
            painter.drawRect(QRectF(223, 47, 12, 10))
            for at in (self.point_at(*self._weakest), QPointF(229, 96)):
                draw_dot(painter, at, 4.5, colours.tips, colours.panel)
            painter.setFont(font(11))
            keys = (
                "tilt it survives",
                f"minimum, {self._minimum:g}°",
                f"weakest, {self._weakest[1]:.1f}°",
                "tilt table",
            )
            for index, text in enumerate(keys):
                draw_text(painter, QRectF(243, 44 + 22 * index, 100, 16), text, colours.muted, LEFT)
