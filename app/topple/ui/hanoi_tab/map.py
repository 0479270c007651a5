"""Draws every position as a point of the Sierpinski triangle. The view is kept in exact fractions of an edge."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.map_lines import Leg, legs_of
from topple.hanoi.sierpinski import CORNERS, GridBounds, GridPoint, Triangle, grid_point_of, position_near, triangles_in
from topple.hanoi.solution import Solution
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.map_painter import TRIANGLE_HEIGHT, MapPainter, detail_for, pixel_offset
from topple.ui.hanoi_tab.sprites import Sprites
from topple.ui.hanoi_tab.ternary import TernaryCounter
from topple.ui.hanoi_tab.text_size import set_text_scale, text_scale
from topple.ui.theme import code_font, font, theme, tint
from topple.ui.widgets.drawing import draw_dot, draw_text, fill_rounded_rect
from topple.ui.widgets.keys import ARROW_KEYS, ZOOM_KEYS
from topple.ui.widgets.layout import button, column, described, frame, label, row

_LONGEST_EDGE_PIXELS, _SHORTEST_LABELLED_EDGE = 64, 38  # At a text scale of 1.
_LOWEST_WITH_REMARKS = 360  # In a lower panel, the map needs their room.
_WHOLE_PICTURE = QSize(600, 545)  # At a text scale of 1, the triangle and its names just fill this.
_REMARKS = {
    "classic": "Each point is a position, and each edge a move.",
    "cyclic": "Each point is a position, and each edge a one-way move.",
    "adjacent": "One line visits every position.",
}
_CLICKING = " Click a point to start there."
_COUNTING = "Moves from all A, in base 3. The highest digit that changes is the disk that moves."


class MapPanel(Explanation):
    """Shows the graph of all positions above its zoom buttons."""

    def __init__(self) -> None:
        super().__init__()
        self.chart = StateGraph()
        self.counter, self._remark = TernaryCounter(), label(_REMARKS["classic"] + _CLICKING, "muted", True)
        self._counting_remark = label(_COUNTING, "muted", True)
        self._with_progress = frame(column(self.counter, self._counting_remark, spacing=4))
        self._with_progress.hide()
        buttons = row(
            button("Whole map", self.chart.show_all),
            button("Close-up", lambda: self.chart.zoom(200)),
            None,
            described(button("−", lambda: self.chart.zoom(-2)), "Zoom out"),
            described(button("+", lambda: self.chart.zoom(2)), "Zoom in"),
        )
        self._controls = frame(column(buttons, self._remark))
        self.setLayout(column(self.chart, self._with_progress, self._controls, grow=self.chart))

    def show_moment(self, moment: Moment) -> None:
        solution = moment.solution
        position = moment.trail[-1] if moment.trail else solution.position_at(moment.step)
        self.chart.show_moment(moment, position)
        self._remark.setText(_REMARKS[solution.rules] + ("" if moment.is_playing else _CLICKING))
        self._with_progress.setVisible(solution.rules == "adjacent")
        if solution.rules == "adjacent":
            move = solution.move_at(moment.step) if _shows_way_ahead(moment) else None
            self.counter.show_position(position, move.disk if move else None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for remark in (self._remark, self._counting_remark):
            remark.setVisible(self.height() >= _LOWEST_WITH_REMARKS * text_scale(self))

    def controls(self) -> Sequence[QWidget]:
        return [self._controls]

    def figure(self) -> QWidget:
        return self.chart.enlarged()


class StateGraph(QWidget):
    """Paints the graph of positions and moves, pans and zooms it, and emits `chosen` with a clicked position."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        described(
            self, "Map of all positions", "Drag or arrow keys pan; the wheel, + and - zoom; Enter picks the middle."
        )
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._position, self._moment = "A", Moment(Solution("A", "B"))
        self._legs: list[Leg] = legs_of(self._moment.solution)
        self._trail: list[GridPoint] = []
        self._pressed = self._last = QPointF()
        self.show_all()

    def show_moment(self, moment: Moment, position: str) -> None:
        """Mark a position and the goal, and draw the moment's trail and as much of its solution as may be seen."""
        if moment.solution != self._moment.solution:
            self._legs = legs_of(moment.solution)
        before, self._position, self._moment = self._position, position, moment
        self._trail = list(map(grid_point_of, moment.trail))
        if len(before) != len(position):
            self.show_all()
        elif before != position and not QRectF(self.rect()).contains(self.pixel_of(grid_point_of(position))):
            self._centre = Fraction(grid_point_of(position)[0]), Fraction(grid_point_of(position)[1])
        self.update()

    def enlarged(self) -> "StateGraph":
        """Return a copy of twice the size that shows the same part of the map."""
        copy, is_whole = StateGraph(), self._zoom == 1
        copy.show_moment(self._moment, self._position)
        copy._zoom, copy._centre = self._zoom, self._centre
        set_text_scale(copy, 2 if is_whole else 2 * text_scale(self))
        copy.setFixedSize((_WHOLE_PICTURE if is_whole else self.size()) * 2)
        return copy

    def show_all(self) -> None:
        """Zoom out until the whole triangle is in view."""
        self._zoom, self._centre = 1.0, (Fraction(self._side_edges, 4), Fraction(self._side_edges, 4))
        self.update()

    def zoom(self, notches: float, at: QPointF | None = None) -> None:
        """Zoom in by wheel notches, or out if they are negative, about the pixel `at` or else the current position."""
        here = grid_point_of(self._position)
        most = max(1, self._zoom * _LONGEST_EDGE_PIXELS * text_scale(self) / self._edge_pixels)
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
        return self._pixel_mapper()(point)

    def _pixel_mapper(self) -> Callable[[GridPoint], QPointF]:
        """Return a fast function from grid points to pixels, valid until the view changes."""
        (u_top, u_bottom), (v_top, v_bottom) = (each.as_integer_ratio() for each in self._centre)
        middle, edge = QRectF(self.rect()).center(), self._edge_pixels

        def place(point: GridPoint) -> QPointF:
            du, dv = (point[0] * u_bottom - u_top) / u_bottom, (point[1] * v_bottom - v_top) / v_bottom
            return middle + pixel_offset(du, dv, edge)

        return place

    @property
    def _side_edges(self) -> int:
        """The number of edges along one side of the whole triangle."""
        return (1 << len(self._position)) - 1

    @property
    def _edge_pixels(self) -> float:
        """The length of one edge on the screen."""
        scale = text_scale(self)
        side = min(self.width() - 50 * scale, (self.height() - 68 * scale) / TRIANGLE_HEIGHT)
        return max(side, 40) * self._zoom / self._side_edges

    def _grid_point_at(self, pixel: QPointF) -> tuple[Fraction, Fraction]:
        """Return the fractional grid coordinates of a pixel."""
        across, down = (
            (pixel.x() - self.width() / 2) / self._edge_pixels,
            (pixel.y() - self.height() / 2) / self._edge_pixels / TRIANGLE_HEIGHT,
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
            self._choose(event.position(), 20 * text_scale(self))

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
        us, vs = zip(
            *(self._grid_point_at(QPointF(x, y)) for x in (0, self.width()) for y in (0, self.height())), strict=True
        )
        bounds = GridBounds(
            math.floor(min(us)) - 1, math.ceil(max(us)) + 1, math.floor(min(vs)) - 1, math.ceil(max(vs)) + 1
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_lines(painter, bounds)
            if self._edge_pixels > _SHORTEST_LABELLED_EDGE * text_scale(self):
                self._paint_labels(painter, bounds)
            self._paint_markers(painter)

    def _paint_lines(self, painter: QPainter, bounds: GridBounds) -> None:
        colours, moment, disks, rules = theme(), self._moment, len(self._position), self._moment.solution.rules
        detail = detail_for(rules, disks, self._edge_pixels, text_scale(self))
        lines = MapPainter(painter, self._pixel_mapper(), bounds, disks, detail)
        lines.paint_graph()
        if not moment.is_playing:
            ahead = tint(colours.accent, 0.45) if _shows_way_ahead(moment) else None
            lines.paint_route(self._legs, moment.step if moment.follows_solution else 0, colours.accent, ahead)
        lines.paint_trail(self._trail, colours.precarious)
        if rules == "cyclic":
            lines.paint_arrows()

    def _paint_markers(self, painter: QPainter) -> None:
        """Paint the names of the corners, the goal, the position, and the point that Enter picks."""
        colours, scale, view = theme(), text_scale(self), QRectF(self.rect())
        painter.setFont(font(12 * scale, bold=True))
        for peg, (u, v) in zip("ABC", CORNERS, strict=True):
            at = self.pixel_of((u * self._side_edges, v * self._side_edges)) + QPointF(0, 26 if u + v else -18) * scale
            if view.contains(at):
                draw_text(painter, QRectF(at.x() - 30, at.y() - 9, 60, 18), f"all {peg}", colours.muted)
        for position, radius, fill, rim in (
            (self._moment.solution.goal, 4.5, colours.panel, colours.accent),
            (self._position, 6, colours.text, colours.panel),
        ):
            if view.contains(at := self.pixel_of(grid_point_of(position))):
                draw_dot(painter, at, 7.5 * scale, rim)
                draw_dot(painter, at, radius * scale, fill)
        if self.hasFocus():
            draw_dot(painter, view.center(), 9 * scale, "transparent", colours.accent)

    def _paint_labels(self, painter: QPainter, bounds: GridBounds) -> None:
        """Label each point in view with its position, or with that of its four smallest disks."""
        disks, scale, view, sprites = len(self._position), text_scale(self), QRectF(self.rect()), Sprites(painter)
        size, place = round(min(self._edge_pixels / 4.5, 11 * scale)), self._pixel_mapper()
        extent = QRectF(-20 * scale, -4 * scale, 40 * scale, 26 * scale)
        for triangle in triangles_in(Triangle(disks), bounds, 1):
            for peg in "ABC" if triangle.disks == 1 else "":
                if view.contains(at := place(triangle.corner(peg))):
                    text = (triangle.larger if disks < 6 else f"…{triangle.larger[-3:]}") + peg
                    sprites.paint(f"point {text} {size} {scale}", at, extent, partial(_draw_label, text, size, scale))


def _draw_label(text: str, size: int, scale: float, painter: QPainter) -> None:
    """Draw a point at the origin, with its name below in letters of `size` pixels."""
    colours, box = theme(), QRectF(0, 0, 0.62 * size * len(text) + 3, size + 1)
    box.moveCenter(QPointF(0, 6 * scale + size / 2))
    draw_dot(painter, QPointF(), 3 * scale, colours.muted)
    fill_rounded_rect(painter, box, 3, colours.panel)
    painter.setFont(code_font(size))
    draw_text(painter, box, text, colours.text)


def _shows_way_ahead(moment: Moment) -> bool:
    return not moment.is_playing
