"""Paints the lines of the map, in as much detail as the zoom can show."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from topple.hanoi.map_lines import Leg, Segment, largest_moves, outline, split_legs
from topple.hanoi.rules import Move
from topple.hanoi.sierpinski import GridBounds, GridPoint, Triangle, clip_segment, triangles_in
from topple.ui.hanoi_tab.sprites import Sprites
from topple.ui.theme import theme
from topple.ui.widgets.drawing import Colour, pen

TRIANGLE_HEIGHT = math.sqrt(3) / 2
_SMALLEST_PIXELS = 6  # The side of the smallest triangle that is drawn. These sizes are at a text scale of 1.
_SHORTEST_ARROWED_EDGE, _SMALLEST_ARROWED_TRIANGLE, _ARROW_PIXELS = 14, 100, 3.2
_LARGEST_TILE = 280  # The side of the triangles that are drawn once and then copied.


class Detail(NamedTuple):
    """All that the look of a tile depends on. `edge` is in pixels, and `smallest` in disks."""

    rules: str
    edge: float
    scale: float
    smallest: int


class MapPainter:
    """Paints one frame. `pixel_of` places a grid point, and `bounds` is the part of the grid in view."""

    def __init__(
        self,
        painter: QPainter,
        pixel_of: Callable[[GridPoint], QPointF],
        bounds: GridBounds,
        disks: int,
        detail: Detail,
    ) -> None:
        self._painter, self._pixel_of, self._bounds, self._detail = painter, pixel_of, bounds, detail
        self._sprites = Sprites(painter)
        self._tile = min(max(int(math.log2(_LARGEST_TILE * detail.scale / detail.edge)), detail.smallest), disks)
        self._triangles = list(triangles_in(Triangle(disks), bounds, self._tile))

    def paint_graph(self) -> None:
        """Paint the edges that the rules allow."""
        self._painter.setPen(pen(theme().faint) if self._detail.edge < 16 else _flat_pen(theme().faint, self._scale))
        for triangle in self._triangles:
            if triangle.disks == self._tile:
                self._paint_tile(triangle, "graph", partial(_graph_lines, triangle.at_origin))
            elif self._detail.edge > 0.5:
                self._paint_segments(self._edges_in_view(triangle))

    def paint_arrows(self) -> None:
        """Paint an arrow on the one-way edges, or on those of the larger disks if the edges are small."""
        self._painter.setPen(_flat_pen(theme().muted, 1.4 * self._scale))
        for triangle in self._triangles:
            if triangle.disks == self._tile:
                self._paint_tile(triangle, "arrows", partial(_arrow_lines, triangle.at_origin))
                continue
            for edge in self._edges_in_view(triangle):
                self._painter.drawLines(_arrow(edge, self._pixel_of(edge[0]), self._detail))

    def paint_route(self, legs: Sequence[Leg], step: int, done: Colour, ahead: Colour | None) -> None:
        """Paint a solution in one colour up to a step, and from there on in another or not at all."""
        rules, smallest = self._detail.rules, self._detail.smallest
        is_fine = rules != "classic" and self._detail.edge * 2**smallest < 4 * _SMALLEST_PIXELS * self._scale
        width = (1.5 if is_fine else 3) * self._scale
        pens = _flat_pen(ahead or "transparent", width), _flat_pen(done, width)
        for leg in split_legs(legs, rules, self._bounds, self._tile, step):
            if ((is_done := leg.first < step) or ahead) and self._detail.edge * 2**leg.triangle.disks > 2:
                self._painter.setPen(pens[is_done])
                self._paint_leg(leg)

    def paint_trail(self, points: Sequence[GridPoint], colour: Colour) -> None:
        """Paint the edges that a player has walked."""
        if self._detail.edge > 0.05:
            self._painter.setPen(pen(colour, 3 * self._scale))
            self._paint_segments(pairwise(points))

    @property
    def _scale(self) -> float:
        return self._detail.scale

    def _edges_in_view(self, triangle: Triangle) -> list[Segment]:
        if not triangle.has_bridge_in(self._bounds):
            return []
        return [edge for edge in largest_moves(triangle, self._detail.rules) if self._bounds.holds(edge[0])]

    def _paint_leg(self, leg: Leg) -> None:
        triangle, item, _ = leg
        if isinstance(item, Move) and self._detail.edge < 0.5:
            return
        if isinstance(item, Move) or item.high <= _straight_line_disks(self._detail) or self._detail.rules == "classic":
            self._paint_segments([leg.ends])
        else:
            self._paint_tile(triangle, item.source + item.target, partial(_route_lines, Leg(triangle.at_origin, item)))

    def _paint_tile(self, triangle: Triangle, kind: str, lines: Callable[[Detail], list[QLineF]]) -> None:
        """Paint one kind of line within a triangle, with the current pen."""
        stroke, side, margin = self._painter.pen(), self._detail.edge * 2**triangle.disks, 8 * self._scale

        def draw(painter: QPainter) -> None:
            painter.setPen(stroke)
            painter.drawLines(lines(self._detail))

        name = f"{kind} {triangle.disks} {triangle.pegs} {self._detail} {stroke.color().rgba()}"
        extent = QRectF(-side / 2 - margin, -margin, side + 2 * margin, side * TRIANGLE_HEIGHT + 2 * margin)
        self._sprites.paint(name, self._pixel_of((triangle.u, triangle.v)), extent, draw)

    def _paint_segments(self, segments: Iterable[Segment]) -> None:
        for segment in segments:
            if ends := clip_segment(*segment, self._bounds):
                self._painter.drawLine(*map(self._pixel_of, ends))


def detail_for(rules: str, disks: int, edge: float, scale: float) -> Detail:
    """Return the detail in which to draw a map whose edges are `edge` pixels long."""
    return Detail(rules, edge, scale, min(max(math.ceil(math.log2(_SMALLEST_PIXELS * scale / edge)), 1), disks))


def pixel_offset(du: float, dv: float, edge: float) -> QPointF:
    """Return the offset on the screen of a step (du, dv) on the grid, when an edge is `edge` pixels long."""
    return QPointF((dv - du) / 2 * edge, (du + dv) * TRIANGLE_HEIGHT * edge)


def _flat_pen(colour: Colour, width: float) -> QPen:
    """Return a pen with flat caps, which Qt draws several times as fast as round ones."""
    return QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)


def _straight_line_disks(detail: Detail) -> int:
    """Return the number of disks up to which a call is drawn as one straight line."""
    return detail.smallest if detail.smallest > 1 else 0


def _lines(segments: Iterable[Segment], edge: float) -> list[QLineF]:
    return [QLineF(pixel_offset(*one, edge), pixel_offset(*other, edge)) for one, other in segments]


def _graph_lines(tile: Triangle, detail: Detail) -> list[QLineF]:
    segments: list[Segment] = []
    for triangle in triangles_in(tile, tile.bounds, detail.smallest):
        if triangle.disks == detail.smallest:
            segments += outline(triangle, detail.rules)
        elif detail.edge > 0.5:
            segments += largest_moves(triangle, detail.rules)
    return _lines(segments, detail.edge)


def _route_lines(tile: Leg, detail: Detail) -> list[QLineF]:
    legs = split_legs([tile], detail.rules, tile.triangle.bounds, _straight_line_disks(detail))
    return _lines((leg.ends for leg in legs if detail.edge > 0.5 or not isinstance(leg.item, Move)), detail.edge)


def _arrow_lines(tile: Triangle, detail: Detail) -> list[QLineF]:
    edge = detail.edge / detail.scale
    return [
        line
        for triangle in triangles_in(tile, tile.bounds, detail.smallest)
        if edge >= _SHORTEST_ARROWED_EDGE or edge * 2**triangle.disks >= _SMALLEST_ARROWED_TRIANGLE
        for move in largest_moves(triangle, detail.rules)
        for line in _arrow(move, pixel_offset(*move[0], detail.edge), detail)
    ]


def _arrow(edge: Segment, start: QPointF, detail: Detail) -> list[QLineF]:
    """Return the two strokes of an arrowhead at the middle of an edge that begins at the pixel `start`."""
    (u, v), (to_u, to_v) = edge
    along = pixel_offset(to_u - u, to_v - v, _ARROW_PIXELS * detail.scale)
    tip, across = start + pixel_offset(to_u - u, to_v - v, detail.edge / 2) + along, QPointF(-along.y(), along.x())
    return [QLineF(tip - along * 1.7 + across * side, tip) for side in (-1, 1)]
