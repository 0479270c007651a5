"""Keeps pictures of shapes that are painted many times, so that a frame of a drag only has to copy them."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPixmap, QPixmapCache

from topple.ui.theme import theme

_CACHE_KILOBYTES = 64 * 1024


class Sprites:
    """Paints shapes at whole pixels of the screen, from a cache. A drawing, such as SVG, gets the shapes themselves."""

    def __init__(self, painter: QPainter) -> None:
        self._painter, self._ratio = painter, painter.deviceTransform().m11()
        self._is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        self._prefix = f"{self._ratio} {theme().panel} "
        QPixmapCache.setCacheLimit(max(QPixmapCache.cacheLimit(), _CACHE_KILOBYTES))

    def paint(self, name: str, at: QPointF, extent: QRectF, draw: Callable[[QPainter], object]) -> None:
        """Paint at `at` what `draw` paints within `extent` of its origin. Shapes of one name must look the same."""
        painter, ratio = self._painter, self._ratio
        if not self._is_raster:
            painter.save()
            painter.translate(at)
            draw(painter)
            painter.restore()
            return
        left, top = math.floor(extent.left() * ratio), math.floor(extent.top() * ratio)
        pixmap = QPixmap()
        if not QPixmapCache.find(self._prefix + name, pixmap):
            pixmap = QPixmap(math.ceil(extent.width() * ratio) + 1, math.ceil(extent.height() * ratio) + 1)
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                own.translate(-left / ratio, -top / ratio)
                draw(own)
            QPixmapCache.insert(self._prefix + name, pixmap)
        x, y = round(at.x() * ratio) + left, round(at.y() * ratio) + top
        painter.drawPixmap(QPointF(x / ratio, y / ratio), pixmap)
