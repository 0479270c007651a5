"""Draws every position as a point of the Sierpinski triangle. The view is kept in exact fractions of an edge."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.sierpinski import (
    CORNERS,
    GridBounds,
    GridPoint,
    bridges,
    clip_segment,
    grid_point_of,
    position_near,
    triangles_in,
)
from topple.hanoi.solution import Solution, has_classic_rules, waypoints
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.theme import code_font, font, theme
from topple.ui.widgets.drawing import Colour, draw_dot, draw_text, fill_rounded_rect, pen
from topple.ui.widgets.keys import ARROW_KEYS, ZOOM_KEYS
from topple.ui.widgets.layout import button, column, described, frame, label, row

_TRIANGLE_HEIGHT = math.sqrt(3) / 2
_SMALLEST_PIXELS, _LONGEST_EDGE_PIXELS = 5, 64
_TILE_LEVELS = 4  # The smallest triangles are drawn 3^4 at a time.


class MapPanel(Explanation):
    """Shows the graph of all positions above its zoom buttons."""

    def __init__(self) -> None:
        super().__init__()
        self.chart = StateGraph()
        remark = label("Each point is a position, and each edge a move. Click a point to start from it.", "muted", True)
        buttons = row(
            button("Whole map", self.chart.show_all),
            button("Close-up", lambda: self.chart.zoom(200)),
            None,
            described(button("−", lambda: self.chart.zoom(-2)), "Zoom out"),
            described(button("+", lambda: self.chart.zoom(2)), "Zoom in"),
        )
        self._controls = frame(column(buttons, remark))
        self.setLayout(column(self.chart, self._controls, grow=self.chart))
        self._solution: Solution | None = None
        self._path: Sequence[str] = ()

    def applies_to(self, moment: Moment) -> bool:
        return has_classic_rules(moment.solution)

    def show_moment(self, moment: Moment) -> None:
        solution, trail = moment.solution, moment.trail
        if solution != self._solution:
            self._solution, self._path = solution, waypoints(solution)
        position = trail[-1] if trail else solution.position_at(moment.step)
        self.chart.show_position(position, solution.goal, self._path, trail)

    def controls(self) -> Sequence[QWidget]:
        return [self._controls]


class StateGraph(QWidget):
    """Paints the graph of positions and moves, pans and zooms it, and emits `chosen` with a clicked position."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        described(
            self, "Map of all positions", "Drag or arrow keys pan; the wheel, + and - zoom; Enter picks the middle."
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._position, self._goal = "A", "B"
        self._path: Sequence[str] = ()
        self._path_points: list[GridPoint] = []
        self._trail: list[GridPoint] = []
        self._pressed = self._last = QPointF()
        self.show_all()

    def show_position(self, position: str, goal: str, path: Sequence[str], trail: Sequence[str] = ()) -> None:
        """Mark a position and the goal, and draw the solution's `path` and a player's `trail`.

        Both are lists of positions that straight runs of edges join.
        """
        before, self._position, self._goal = self._position, position, goal
        if path is not self._path:
            self._path, self._path_points = path, list(map(grid_point_of, path))
        self._trail = list(map(grid_point_of, trail))
        if len(before) != len(position):
            self.show_all()
        elif before != position and not QRectF(self.rect()).contains(self.pixel_of(grid_point_of(position))):
            self._centre = Fraction(grid_point_of(position)[0]), Fraction(grid_point_of(position)[1])
        self.update()

    def show_all(self) -> None:
        """Zoom out until the whole triangle is in view."""
        self._zoom, self._centre = 1.0, (Fraction(self._side_edges, 4), Fraction(self._side_edges, 4))
        self.update()

    def zoom(self, notches: float, at: QPointF | None = None) -> None:
        """Zoom in by wheel notches, or out if they are negative, about the pixel `at` or else the current position."""
        here = grid_point_of(self._position)
        most = max(1, self._zoom * _LONGEST_EDGE_PIXELS / self._edge_pixels)
        zoom = min(self._zoom * 2 ** (notches / 2), most)
        if zoom <= 1:
            self.show_all()
            return
        on_marker = at is None or (at - self.pixel_of(here)).manhattanLength() < 16  # A pixel may hide billions.
        fixed = (Fraction(here[0]), Fraction(here[1])) if on_marker or at is None else self._grid_point_at(at)
        keep = Fraction(0) if at is None else Fraction(self._zoom / zoom)
        u, v = (Fraction(round((f + (c - f) * keep) * 256), 256) for f, c in zip(fixed, self._centre, strict=True))
        self._zoom, self._centre = zoom, (u, v)
        self.update()

    def pixel_of(self, point: GridPoint) -> QPointF:
        """Return where a grid point is in the widget."""
        (u, v), (cu, cv) = point, self._centre
        du, dv = (
            (u * cu.denominator - cu.numerator) / cu.denominator,
            (v * cv.denominator - cv.numerator) / cv.denominator,
        )
        return QPointF(self.width() / 2, self.height() / 2) + _pixel_offset(du, dv, self._edge_pixels)

    @property
    def _side_edges(self) -> int:
        """The number of edges along one side of the whole triangle."""
        return (1 << len(self._position)) - 1

    @property
    def _edge_pixels(self) -> float:
        """The length of one edge on the screen."""
        return max(min(self.width() - 50, (self.height() - 60) / _TRIANGLE_HEIGHT), 40) * self._zoom / self._side_edges

    def _grid_point_at(self, pixel: QPointF) -> tuple[Fraction, Fraction]:
        """Return the fractional grid coordinates of a pixel."""
        across, down = (
            (pixel.x() - self.width() / 2) / self._edge_pixels,
            (pixel.y() - self.height() / 2) / self._edge_pixels / _TRIANGLE_HEIGHT,
        )
        u, v = (Fraction(round((down / 2 + sign * across) * 256), 256) for sign in (-1, 1))
        return self._centre[0] + u, self._centre[1] + v

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan(event.position() - self._last)
        self._last = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (event.position() - self._pressed).manhattanLength() < 4:
            self._choose(event.position(), 20)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(event.angleDelta().y() / 120, event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROW_KEYS:
            self._pan(QPointF(*ARROW_KEYS[event.key()]) * -20)
        elif event.key() in ZOOM_KEYS:
            self.zoom(2 * ZOOM_KEYS[event.key()], QRectF(self.rect()).center())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(QRectF(self.rect()).center(), math.inf)
        else:
            event.ignore()

    def _pan(self, pixels: QPointF) -> None:
        u, v = (
            min(max(c, Fraction(0)), Fraction(self._side_edges))
            for c in self._grid_point_at(QRectF(self.rect()).center() - pixels)
        )
        self._centre = u, v
        self.update()

    def _choose(self, pixel: QPointF, within: float) -> None:
        """Emit the position nearest to a pixel, if it is no more than `within` pixels away."""
        u, v = self._grid_point_at(pixel)
        near = [
            position_near((math.floor(u) + i, math.floor(v) + j), len(self._position)) for i in (0, 1) for j in (0, 1)
        ]
        gap, position = min((QLineF(pixel, self.pixel_of(grid_point_of(each))).length(), each) for each in near)
        if gap <= within:
            self.chosen.emit(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme()
        us, vs = zip(
            *(self._grid_point_at(QPointF(x, y)) for x in (0, self.width()) for y in (0, self.height())), strict=True
        )
        bounds = GridBounds(
            math.floor(min(us)) - 1, math.ceil(max(us)) + 1, math.floor(min(vs)) - 1, math.ceil(max(vs)) + 1
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_graph(painter, bounds)
            self._paint_route(painter, bounds, self._path_points, colours.accent)
            self._paint_route(painter, bounds, self._trail, colours.precarious)
            if self._edge_pixels > 34:
                self._paint_labels(painter, bounds)
            painter.setFont(font(12, bold=True))
            for peg, (u, v) in zip("ABC", CORNERS, strict=True):
                at = self.pixel_of((u * self._side_edges, v * self._side_edges)) + QPointF(0, 22 if u + v else -20)
                if QRectF(self.rect()).contains(at):
                    draw_text(painter, QRectF(at.x() - 30, at.y() - 9, 60, 18), f"all {peg}", colours.muted)
            for position, radius, fill, rim in (
                (self._goal, 6, colours.panel, colours.accent),
                (self._position, 7, colours.text, colours.panel),
            ):
                if QRectF(self.rect()).contains(at := self.pixel_of(grid_point_of(position))):
                    draw_dot(painter, at, radius, fill, rim)
            if self.hasFocus():
                draw_dot(painter, QRectF(self.rect()).center(), 9, "transparent", colours.accent)

    def _paint_graph(self, painter: QPainter, bounds: GridBounds) -> None:
        """Paint the edges in view, leaving out triangles that are too small to see."""
        disks, edge = len(self._position), self._edge_pixels
        smallest = min(max(math.ceil(math.log2(_SMALLEST_PIXELS / edge)), 1), disks)
        tile = min(smallest + _TILE_LEVELS - 1, disks)
        painter.setPen(pen(theme().faint))
        for top, level in triangles_in(bounds, disks, tile):
            if level == tile:
                painter.translate(self.pixel_of(top))
                painter.drawLines(_tile_lines(tile, smallest, edge))
                painter.translate(-self.pixel_of(top))
            elif edge > 0.5:
                for bridge in bridges(top, level):
                    if ends := clip_segment(*bridge, bounds):
                        painter.drawLine(*map(self.pixel_of, ends))

    def _paint_route(self, painter: QPainter, bounds: GridBounds, points: list[GridPoint], colour: Colour) -> None:
        """Paint the line through grid points, leaving out stretches shorter than half a pixel."""
        painter.setPen(pen(colour, 3))
        shortest, start = 0.5 / self._edge_pixels, points[0] if points else None
        for one, other in pairwise(points):
            if start and abs(other[0] - start[0]) + abs(other[1] - start[1]) >= shortest:
                if ends := clip_segment(one, other, bounds):
                    painter.drawLine(*map(self.pixel_of, ends))
                start = other

    def _paint_labels(self, painter: QPainter, bounds: GridBounds) -> None:
        """Label each point in view with its position."""
        disks, colours = len(self._position), theme()
        painter.setFont(code_font(9))
        tops = [top for top, level in triangles_in(bounds, disks, 1) if level == 1]
        for point in ((u + du, v + dv) for u, v in tops for du, dv in CORNERS):
            if QRectF(self.rect()).contains(at := self.pixel_of(point)):
                name = position_near(point, disks)
                text = name if disks < 6 else f"…{name[-4:]}"
                draw_dot(painter, at, 3, colours.muted)
                fill_rounded_rect(
                    painter, QRectF(at.x() - 3 * len(text) - 1, at.y() + 5, 6 * len(text) + 2, 10), 3, colours.panel
                )
                draw_text(
                    painter,
                    QRectF(at.x() - 20, at.y() + 4, 40, 12),
                    text,
                    colours.text,
                )


def _pixel_offset(du: float, dv: float, edge: float) -> QPointF:
    """Return the offset on the screen of a step (du, dv) on the grid, when an edge is `edge` pixels long."""
    return QPointF((dv - du) / 2 * edge, (du + dv) * _TRIANGLE_HEIGHT * edge)


@lru_cache(maxsize=2)
def _tile_lines(levels: int, smallest: int, edge: float) -> list[QLineF]:
    """Return the lines of a triangle of `levels` disks whose top is at the origin."""
    lines: list[tuple[GridPoint, GridPoint]] = []
    for (u, v), level in triangles_in(GridBounds(0, 1 << levels, 0, 1 << levels), levels, smallest):
        if level == smallest:
            corners = [(u + du * ((1 << level) - 1), v + dv * ((1 << level) - 1)) for du, dv in CORNERS]
            lines += pairwise([*corners, corners[0]])
        elif edge > 0.5:
            lines += bridges((u, v), level)
    return [QLineF(_pixel_offset(*one, edge), _pixel_offset(*other, edge)) for one, other in lines]
