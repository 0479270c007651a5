"""Draws the call tree: the calls under way in full colour, those to come pale, and the finished ones grey."""

import math
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QPen

from topple.hanoi.call_tree import Node, has_returned, is_under_way
from topple.hanoi.debugger import Path, disks_text
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.theme import LIGHT, font, theme
from topple.ui.widgets.drawing import draw_text, fill_rounded_rect, pen

# In pixels at a scale of 1.
_NARROWEST_CALL, _LOWEST_ROW, _HIGHEST_ROW, _LABEL_HEIGHT, _LETTER_WIDTH, _MARGIN, _STUB = 8, 19, 84, 16, 7, 14, 10
_PALE = 0.45  # How much of its disk's colour a call has before it begins.


class Shape(NamedTuple):
    """Where a node is drawn, with as much of its name as fits, and its lines: up to its caller, and down if cut."""

    node: Node
    box: QRectF
    text: str
    lines: list[QLineF]


def grid_for(size: QSize, scale: float) -> tuple[int, int]:
    """Return how many calls fit side by side in a picture, and how many rows of them."""
    rows = (size.height() / scale - 2 * _MARGIN) // _LOWEST_ROW + 1
    return max(4, int(size.width() / scale / _NARROWEST_CALL)), max(2, int(rows))


def height_for(nodes: list[Node], scale: float) -> int:
    """Return the greatest height in pixels that the nodes would fill."""
    return math.ceil((2 * _MARGIN + max(nodes[-1].row, 1) * _HIGHEST_ROW) * scale)


def shapes_for(nodes: list[Node], size: QSize, scale: float) -> list[Shape]:
    """Return the shapes of the nodes in a picture of some size. Boxes lie on whole pixels."""
    width = size.width() - 8 * scale
    pitch = min((size.height() - 2 * _MARGIN * scale) / max(nodes[-1].row, 1), _HIGHEST_ROW * scale)
    shapes: list[Shape] = []
    for node in nodes:
        room = node.room * width / scale
        text = _name(node, int((room - 16) // _LETTER_WIDTH))
        high = round(scale * (_LABEL_HEIGHT if text else min(max(room - 3, 3), 8)))
        wide = max(high, round(scale * (len(text) * _LETTER_WIDTH + 7))) if text else high
        x, y = 4 * scale + node.centre * width, _MARGIN * scale + node.row * pitch
        box = QRectF(round(x - wide / 2), round(y - high / 2), wide, high)
        lines = [QLineF(shapes[node.parent].box.center(), box.center())] if shapes else []
        if node.is_cut:
            lines.append(QLineF(x, y, x, y + high / 4 + _STUB * scale))
        shapes.append(Shape(node, box, text, lines))
    return shapes


def paint_tree(painter: QPainter, shapes: list[Shape], path: Path, disks: int, scale: float) -> None:
    """Paint the tree's shapes as they are at a stop, whose path is relative to their root."""
    colours = theme()
    lit: list[Shape] = []
    finished: list[Shape] = []
    coming: list[Shape] = []
    for each in shapes:
        group = finished if has_returned(each.node, path) else lit if is_under_way(each.node, path) else coming
        group.append(each)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for group, colour in ((finished, colours.line), (coming, colours.faint)):
        painter.setPen(QPen(QColor(colour), 1))
        painter.drawLines([line for each in group for line in each.lines])
    painter.setPen(pen(colours.accent, 2 * scale))
    painter.drawLines([each.lines[0] for each in lit if each.node.row])
    if lit and len(lit[-1].node.path) + 1 < len(path):  # The stack goes on below the picture.
        painter.setPen(pen(colours.accent, 1.5 * scale, dashed=True))
        painter.drawLine(top := lit[-1].box.center(), top + QPointF(0, 2 * _STUB * scale))
    ratio = painter.device().devicePixelRatioF() if painter.paintEngine().type() == QPaintEngine.Type.Raster else 0
    for group in (finished, coming):
        for node, box, text, _ in group:
            if group is finished:
                fill, ink = colours.hover if text else colours.line, colours.muted
            else:
                fill, ink = _faded_colour(node.disk, disks, colours.panel, colours.line), colours.text
            if ratio:
                painter.drawImage(box.topLeft(), _label_image(box.width(), box.height(), text, fill, ink, scale, ratio))
            else:
                _paint_label(painter, box, text, fill, ink, scale)
    for node, box, text, _ in lit:
        rim = box.adjusted(-2 * scale, -2 * scale, 2 * scale, 2 * scale)
        fill_rounded_rect(painter, rim, rim.height() / 2, colours.accent)
        fill, ink = (
            (disk_colour(node.disk, disks).name(), LIGHT.text) if node.disk else (colours.selected, colours.text)
        )
        _paint_label(painter, box, text, fill, ink, scale)


def _name(node: Node, letters: int) -> str:
    """Return the longest label for a node that fits the number of letters, or "" if none does."""
    if letters < 1:
        return ""
    if node.call is None:
        return "solve"
    disks = disks_text(node.call)
    if node.disk and len(disks) + 4 <= letters:
        return f"{disks} {node.call.source}→{node.call.target}"
    return disks if len(disks) <= letters + 1 else ""


@lru_cache(256)
def _faded_colour(disk: int, disks: int, background: str, plain: str) -> str:
    """Return a disk's colour, faded into a background, or `plain` for disk 0."""
    if not disk:
        return plain
    own = disk_colour(disk, disks)
    base = QColor(background)
    pairs = ((own.red(), base.red()), (own.green(), base.green()), (own.blue(), base.blue()))
    return QColor(*(round(b + (a - b) * _PALE) for a, b in pairs)).name()


def _paint_label(painter: QPainter, box: QRectF, text: str, fill: str, ink: str, scale: float) -> None:
    fill_rounded_rect(painter, box, box.height() / 2, fill)
    if text:
        painter.setFont(font(11 * scale))
        draw_text(painter, box, text, ink)


@lru_cache(2048)
def _label_image(width: float, height: float, text: str, fill: str, ink: str, scale: float, ratio: float) -> QImage:
    """Return a label as an image with `ratio` device pixels to a pixel, which is quicker to copy than to paint."""
    image = QImage(math.ceil(width * ratio), math.ceil(height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_label(painter, QRectF(0, 0, width, height), text, fill, ink, scale)
    return image
