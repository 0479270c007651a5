"""Provides the QPainter helpers that several painted widgets share."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

Colour = QColor | str
CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def pen(colour: Colour, width: float = 1, dashed: bool = False) -> QPen:
    """Return a pen with round caps and joins."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def fill_rounded_rect(painter: QPainter, box: QRectF, radius: float, colour: Colour) -> None:
    """Fill a rectangle with rounded corners."""
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, radius, radius)


def draw_dot(painter: QPainter, at: QPointF, radius: float, colour: Colour, rim: Colour | None = None) -> None:
    """Fill a circle, and outline it if `rim` gives a colour."""
    painter.setPen(Qt.PenStyle.NoPen if rim is None else pen(rim, 1.5))
    painter.setBrush(QColor(colour))
    painter.drawEllipse(at, radius, radius)


def draw_text(painter: QPainter, box: QRectF, text: str, colour: Colour, align: Qt.AlignmentFlag = CENTRE) -> None:
    """Draw text aligned in `box`, without clipping it to the box."""
    painter.setPen(QColor(colour))
    painter.drawText(box, align.value | Qt.TextFlag.TextDontClip.value, text)


def arrow_head(painter: QPainter, tail: QPointF, tip: QPointF, size: float, colour: Colour) -> None:
    """Draw the head, `size` pixels long, of an arrow from `tail` to `tip`."""
    along = tip - tail
    along *= size / (math.hypot(along.x(), along.y()) or 1)
    across = QPointF(-along.y(), along.x()) * 0.5
    painter.setPen(pen(colour))
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([tip + along * 0.3, tip - along * 0.7 + across, tip - along * 0.7 - across]))
