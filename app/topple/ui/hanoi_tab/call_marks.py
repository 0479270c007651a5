"""Draws what a chosen call adds to the board: the outline of a sub-tower, and the tags on pegs and on the arrow."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QPolygonF

from topple.ui.theme import code_font, theme, tint
from topple.ui.widgets.drawing import draw_text, fill_rounded_rect, pen

_TAG_TEXT, _TAG_HEIGHT, _TAG_PADDING = 15, 22, 9  # Pixels at a scale of 1.


def paint_outline(painter: QPainter, top: QRectF, bottom: QRectF, scale: float, is_empty: bool = False) -> None:
    """Outline the tower between the rectangles of two disks. The place of a tower that is not there is dashed."""
    margin, accent = min(6 * scale, top.height() / 4), theme().accent
    top, bottom = top.adjusted(-margin, -margin, margin, 0), bottom.adjusted(-margin, -margin, margin, 0)
    corners = [top.topLeft(), top.topRight(), bottom.topRight(), bottom.bottomRight(), bottom.bottomLeft()]
    painter.setPen(pen(accent, (1.5 if is_empty else 3) * scale, dashed=is_empty))
    painter.setBrush(tint(accent, 0.06 if is_empty else 0.22))
    painter.drawConvexPolygon(QPolygonF([*corners, bottom.topLeft()]))


def tag_box(text: str, centre: QPointF, scale: float) -> QRectF:
    """Return the rectangle of a tag around a point."""
    width = QFontMetricsF(code_font(round(_TAG_TEXT * scale))).horizontalAdvance(text) + 2 * _TAG_PADDING * scale
    box = QRectF(0, 0, width, _TAG_HEIGHT * scale)
    box.moveCenter(centre)
    return box


def paint_tag(painter: QPainter, text: str, box: QRectF, scale: float, is_strong: bool = True) -> None:
    """Paint a word of the pseudocode in a rounded box, which is pale unless it `is_strong`."""
    colours = theme()
    fill_rounded_rect(painter, box, box.height() / 2, colours.accent if is_strong else colours.selected)
    painter.setFont(code_font(round(_TAG_TEXT * scale)))
    draw_text(painter, box, text, colours.on_accent if is_strong else colours.text)
