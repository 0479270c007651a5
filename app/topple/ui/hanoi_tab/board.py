"""Draws the pegs and disks. A frame is drawn from a position, the move that led to it, and the time."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.rules import PEGS, Move, is_tower, top_disk
from topple.ui.theme import font, theme, tint
from topple.ui.widgets.drawing import LEFT, RIGHT, arrow_head, draw_text, fill_rounded_rect, pen

_THINNEST_NUMBERED = 12  # Pixels. Thinner disks get their numbers beside them, on alternate sides.
DISK_TEXT_COLOUR = "#16202e"
_RAMP = ((244, 140, 106), (246, 193, 92), (150, 205, 125), (88, 194, 184), (106, 164, 235), (160, 142, 228))


@dataclass(frozen=True)
class BoardState:
    """What the board shows: a position, the goal, and a move to mark with an arrow."""

    position: str
    goal: str
    pegs: int = 3
    arrow: Move | None = None
    held: str | None = None  # The peg whose top disk is in the player's hand.


class _Layout(NamedTuple):
    """The board's measurements in pixels. `thickness` is a disk's, and `floor` and `peg_top` are y coordinates."""

    column_width: float
    thickness: float
    floor: float
    peg_top: float

    @property
    def lifted_y(self) -> float:
        """The y coordinate of the middle of a disk that has just left its peg."""
        return self.peg_top - self.thickness / 2


@lru_cache(1)
def _layout_for(width: int, height: int, pegs: int, disks: int) -> _Layout:
    """Return the measurements that fit the pegs and disks into a widget of this size."""
    column_width = min((width - 32) / pegs, 400)
    thickness = min((height - 78) / (disks + 1.6), column_width / 7.5)
    floor = height - 36 - 0.4 * (height - 78 - thickness * (disks + 1.6))
    return _Layout(column_width, thickness, floor, floor - thickness * (disks + 0.6))


@cache
def disk_colour(disk: int, disks: int) -> QColor:
    """Return a disk's colour, from coral for the smallest to violet. In tall towers, neighbours alternate in shade."""
    index, share = divmod((disk - 1) / max(disks - 1, 3) * (len(_RAMP) - 1.001), 1)
    low, high = _RAMP[int(index)], _RAMP[int(index) + 1]
    colour = QColor(*(round(a + (b - a) * share) for a, b in zip(low, high, strict=True)))
    return colour if disk % 2 or disks < 13 else colour.darker(112)


class Board(QWidget):
    """Paints the pegs and disks, animates single moves, and reports which peg the user clicks or drags to."""

    peg_selected = Signal(str)  # A peg was pressed, or a disk was dragged to it.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pegs and disks")
        self._highlighted: range | None = None
        self._placed: int | None = None
        self._pressed: QPointF | None = None
        self._dragged: QPointF | None = None
        self._was_lifted = False
        self.setMinimumSize(360, 220)
        self.scene = BoardState("A", "B")
        self._animated_move: Move | None = None
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.animation.valueChanged.connect(lambda: self.update())
        self.animation.finished.connect(self._end_animation)

    def show_scene(self, scene: BoardState, animated_move: Move | None = None, seconds: float = 0.25) -> None:
        """Show a state at once, ending any animation. With `animated_move`, that disk takes `seconds` to arrive."""
        self.animation.stop()
        self._was_lifted = self.scene.held is not None
        self.scene, self._animated_move = scene, None if self._dragged else animated_move
        if self._animated_move:
            self.animation.setDuration(round(1000 * seconds))
            self.animation.start()
        self.setAccessibleDescription(f"Position {scene.position}, largest disk first.")
        self.update()

    def highlight(self, disks: range | None) -> None:
        """Dim all disks but these, or none if `disks` is None."""
        self._highlighted = disks
        self.update()

    def show_placed(self, count: int | None) -> None:
        """Draw only the `count` largest disks, and no arrow, or the whole position if `count` is None."""
        self._placed = count
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, layout = None, self._layout
        if event.button() == Qt.MouseButton.LeftButton and event.position().y() > layout.peg_top - 2 * layout.thickness:
            self._pressed = event.position()
            self.peg_selected.emit(self._peg_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.scene.held and self._pressed and (event.position() - self._pressed).manhattanLength() > 6:
            self._dragged = event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged and self.scene.held:
            self.peg_selected.emit(self._peg_at(event.position()))
        self._dragged = None

    def _peg_at(self, point: QPointF) -> str:
        return min(PEGS[: self.scene.pegs], key=lambda peg: abs(self.peg_x(peg) - point.x()))

    def _end_animation(self) -> None:
        self._animated_move = None
        self.update()

    @property
    def _layout(self) -> _Layout:
        return _layout_for(self.width(), self.height(), self.scene.pegs, len(self.scene.position))

    def peg_x(self, peg: str) -> float:
        """Return the x coordinate of a peg's centre line."""
        return self.width() / 2 + (PEGS.index(peg) - (self.scene.pegs - 1) / 2) * self._layout.column_width

    def disk_box(self, disk: int, peg: str | None = None, position: str | None = None) -> QRectF:
        """Return the rectangle where a disk lies, or would lie on another peg or in another position."""
        position = position or self.scene.position
        peg = peg or position[-disk]
        column_width, thickness, floor, _ = self._layout
        widest = column_width - (16 if thickness >= _THINNEST_NUMBERED else 44)
        narrowest = min(max(22, thickness * 1.7), widest / 2)
        width = narrowest + (widest - narrowest) * (disk - 1) / max(len(position) - 1, 2)
        top = floor - (position[:-disk].count(peg) + 1) * thickness
        return QRectF(self.peg_x(peg) - width / 2, top, width, thickness)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_pegs(painter)
            if self.scene.arrow and not self._animated_move and self._placed is None:
                self._paint_arrow(painter, self.scene.arrow)
            self._paint_disks(painter)
            if not is_tower(self.scene.goal):
                self._paint_goal(painter)

    def _paint_goal(self, painter: QPainter) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(tint(theme().text, 0.55), 1, dashed=True))
        for disk in range(1, len(self.scene.goal) + 1):
            box = self.disk_box(disk, position=self.scene.goal)
            painter.drawRoundedRect(box, box.height() * 0.42, box.height() * 0.42)

    def _paint_pegs(self, painter: QPainter) -> None:
        scene, colours, (column_width, thickness, floor, peg_top) = self.scene, theme(), self._layout
        span, rod = column_width * scene.pegs, min(10, max(5, thickness / 3))
        fill_rounded_rect(painter, QRectF((self.width() - span) / 2, floor, span, 9), 4.5, colours.peg)
        painter.setFont(font(14, bold=True))
        for peg in PEGS[: scene.pegs]:
            x = self.peg_x(peg)
            fill_rounded_rect(painter, QRectF(x - rod / 2, peg_top, rod, floor - peg_top + 6), rod / 2, colours.peg)
            is_goal = set(scene.goal) == {peg}
            name, colour = (f"{peg} · goal", colours.accent) if is_goal else (peg, colours.muted)
            draw_text(painter, QRectF(x - 60, floor + 12, 120, 22), name, colour)

    def _paint_arrow(self, painter: QPainter, move: Move) -> None:
        source, target = self.peg_x(move.source), self.peg_x(move.target)
        y, inset = self._layout.peg_top - 7, 4 if target > source else -4
        rise = min(y - 4, 62) * 4 / 3
        bend, tip = QPointF(target - 6 * inset, y - rise), QPointF(target - inset, y - 3)
        path = QPainterPath(QPointF(source + inset, y))
        path.cubicTo(QPointF(source + 6 * inset, y - rise), bend, tip)
        painter.strokePath(path, pen(theme().accent, 2.5))
        arrow_head(painter, bend, tip, 12, theme().accent)

    def _paint_disks(self, painter: QPainter) -> None:
        animated_move, held, text = self._animated_move, self.scene.held, theme().text
        lifted = animated_move.disk if animated_move else top_disk(self.scene.position, held) if held else None
        for disk in range(len(self.scene.position), 0, -1)[: self._placed]:
            if disk != lifted:
                painter.setOpacity(1 if self._highlighted is None or disk in self._highlighted else 0.22)
                self._paint_disk(painter, disk, self.disk_box(disk), text)
        painter.setOpacity(1)
        if lifted:
            box = self._animated_box(animated_move) if animated_move else self.disk_box(lifted)
            if not animated_move:
                box.moveCenter(self._dragged or QPointF(box.center().x(), self._layout.lifted_y))
            self._paint_disk(painter, lifted, box, text)

    def _animated_box(self, move: Move) -> QRectF:
        """Return the moving disk's rectangle now, on its rounded path up, across and down."""
        box = self.disk_box(move.disk)
        start, end = self.disk_box(move.disk, move.source).center(), box.center()
        clear = self._layout.lifted_y
        top, bend = clear - 14, 24 if end.x() > start.x() else -24
        path = QPainterPath(QPointF(start.x(), clear) if self._was_lifted else start)
        path.lineTo(start.x(), clear)
        path.quadTo(start.x(), top, start.x() + bend, top)
        path.lineTo(end.x() - bend, top)
        path.quadTo(end.x(), top, end.x(), clear)
        path.lineTo(end)
        box.moveCenter(path.pointAtPercent(path.percentAtLength(path.length() * self.animation.currentValue())))
        return box

    def _paint_disk(self, painter: QPainter, disk: int, box: QRectF, text_colour: str) -> None:
        """Paint a disk in `box`, with its number on it, or beside it if the disk is too thin."""
        thickness = box.height()
        colour = disk_colour(disk, len(self.scene.position))
        arrow = None if self._animated_move or self._placed is not None else self.scene.arrow
        moves_next = arrow is not None and arrow.disk == disk
        if thickness >= _THINNEST_NUMBERED:
            shading = QLinearGradient(box.topLeft(), box.bottomLeft())
            shading.setStops([(0, colour.lighter(112)), (0.55, colour), (1, colour.darker(116))])
            painter.setBrush(shading)
        else:
            painter.setBrush(colour)
        painter.setPen(pen(text_colour, min(2, thickness / 5)) if moves_next else Qt.PenStyle.NoPen)
        gap = min(1, thickness / 16)
        painter.drawRoundedRect(box.adjusted(0, gap, 0, -gap), thickness * 0.42, thickness * 0.42)
        if thickness >= _THINNEST_NUMBERED:
            painter.setFont(font(min(18, 5 + thickness * 0.42), bold=True))
            draw_text(painter, box, str(disk), DISK_TEXT_COLOUR)
            return
        painter.setFont(font(min(11, 2 * thickness), bold=moves_next))
        on_left = self.scene.position[:-disk].count(self.scene.position[-disk]) % 2
        beside = QRectF(box.left() - 23 if on_left else box.right() + 3, box.center().y() - 8, 20, 16)
        draw_text(
            painter,
            beside,
            str(disk),
            tint(text_colour, 1 if moves_next else 0.8),
            RIGHT if on_left else LEFT,
        )
