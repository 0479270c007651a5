"""The pegs and disks. A frame is drawn from a position, the move that led to it, and the time."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.rules import PEGS, Move, is_tower, top_disk
from topple.ui.theme import font, theme, tint
from topple.ui.widgets.drawing import LEFT, RIGHT, arrow_head, pen, rounded, write

_THINNEST_NUMBERED = 12  # Pixels. Thinner disks get their numbers beside them, on alternate sides.
DISK_INK = "#16202e"
_RAMP = ((244, 140, 106), (246, 193, 92), (150, 205, 125), (88, 194, 184), (106, 164, 235), (160, 142, 228))


@dataclass(frozen=True)
class Scene:
    position: str
    goal: str
    pegs: int = 3
    arrow: Move | None = None
    held: str | None = None  # The peg whose top disk is in the player's hand.


class _Sizes(NamedTuple):
    column: float
    thickness: float
    floor: float
    peg_top: float

    @property
    def aloft(self) -> float:
        """The middle of a disk that has just left its peg."""
        return self.peg_top - self.thickness / 2


@lru_cache(1)
def _sizes_for(width: int, height: int, pegs: int, disks: int) -> _Sizes:
    column = min((width - 32) / pegs, 400)
    thickness = min((height - 78) / (disks + 1.6), column / 7.5)
    floor = height - 36 - 0.4 * (height - 78 - thickness * (disks + 1.6))
    return _Sizes(column, thickness, floor, floor - thickness * (disks + 0.6))


@cache
def disk_colour(disk: int, disks: int) -> QColor:
    """From coral for the smallest, through green, to violet. Neighbours alternate in shade."""
    index, share = divmod((disk - 1) / max(disks - 1, 3) * (len(_RAMP) - 1.001), 1)
    low, high = _RAMP[int(index)], _RAMP[int(index) + 1]
    colour = QColor(*(round(a + (b - a) * share) for a, b in zip(low, high, strict=True)))
    return colour if disk % 2 or disks < 13 else colour.darker(112)


class Board(QWidget):
    touched = Signal(str)  # A peg was pressed, or a disk was dragged to it.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pegs and disks")
        self._lit: range | None = None
        self._pressed: QPointF | None = None
        self._dragged: QPointF | None = None
        self._was_lifted = False
        self.setMinimumSize(360, 220)
        self.scene = Scene("A", "B")
        self._flown: Move | None = None
        self.flight = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.flight.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.flight.valueChanged.connect(lambda: self.update())
        self.flight.finished.connect(self._land)

    def show_scene(self, scene: Scene, flown: Move | None = None, seconds: float = 0.25) -> None:
        """Show a scene at once, cutting short any flight; with `flown`, that disk is seen to arrive."""
        self.flight.stop()
        self._was_lifted = self.scene.held is not None
        self.scene, self._flown = scene, None if self._dragged else flown
        if self._flown:
            self.flight.setDuration(round(1000 * seconds))
            self.flight.start()
        self.setAccessibleDescription(f"Position {scene.position}, largest disk first.")
        self.update()

    def highlight(self, disks: range | None) -> None:
        self._lit = disks
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, sizes = None, self._sizes
        if event.button() == Qt.MouseButton.LeftButton and event.position().y() > sizes.peg_top - 2 * sizes.thickness:
            self._pressed = event.position()
            self.touched.emit(self._peg_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.scene.held and self._pressed and (event.position() - self._pressed).manhattanLength() > 6:
            self._dragged = event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._dragged and self.scene.held:
            self.touched.emit(self._peg_at(event.position()))
        self._dragged = None

    def _peg_at(self, point: QPointF) -> str:
        return min(PEGS[: self.scene.pegs], key=lambda peg: abs(self.peg_x(peg) - point.x()))

    def _land(self) -> None:
        self._flown = None
        self.update()

    @property
    def _sizes(self) -> _Sizes:
        return _sizes_for(self.width(), self.height(), self.scene.pegs, len(self.scene.position))

    def peg_x(self, peg: str) -> float:
        return self.width() / 2 + (PEGS.index(peg) - (self.scene.pegs - 1) / 2) * self._sizes.column

    def disk_box(self, disk: int, peg: str | None = None, position: str | None = None) -> QRectF:
        """Where a disk lies, or would lie on another peg or in another position."""
        position = position or self.scene.position
        peg = peg or position[-disk]
        column, thickness, floor, _ = self._sizes
        widest = column - (16 if thickness >= _THINNEST_NUMBERED else 44)
        narrowest = min(max(22, thickness * 1.7), widest / 2)
        width = narrowest + (widest - narrowest) * (disk - 1) / max(len(position) - 1, 2)
        top = floor - (position[:-disk].count(peg) + 1) * thickness
        return QRectF(self.peg_x(peg) - width / 2, top, width, thickness)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_pegs(painter)
            if self.scene.arrow and not self._flown:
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
        scene, colours, (column, thickness, floor, peg_top) = self.scene, theme(), self._sizes
        span, rod = column * scene.pegs, min(10, max(5, thickness / 3))
        rounded(painter, QRectF((self.width() - span) / 2, floor, span, 9), 4.5, colours.peg)
        painter.setFont(font(14, bold=True))
        for peg in PEGS[: scene.pegs]:
            x = self.peg_x(peg)
            rounded(painter, QRectF(x - rod / 2, peg_top, rod, floor - peg_top + 6), rod / 2, colours.peg)
            is_goal = set(scene.goal) == {peg}
            name, colour = (f"{peg} · goal", colours.accent) if is_goal else (peg, colours.muted)
            write(painter, QRectF(x - 60, floor + 12, 120, 22), name, colour)

    def _paint_arrow(self, painter: QPainter, move: Move) -> None:
        source, target = self.peg_x(move.source), self.peg_x(move.target)
        y, inset = self._sizes.peg_top - 7, 4 if target > source else -4
        rise = min(y - 4, 62) * 4 / 3
        bend, tip = QPointF(target - 6 * inset, y - rise), QPointF(target - inset, y - 3)
        path = QPainterPath(QPointF(source + inset, y))
        path.cubicTo(QPointF(source + 6 * inset, y - rise), bend, tip)
        painter.strokePath(path, pen(theme().accent, 2.5))
        arrow_head(painter, bend, tip, 12, theme().accent)

    def _paint_disks(self, painter: QPainter) -> None:
        flown, held, text = self._flown, self.scene.held, theme().text
        aloft = flown.disk if flown else top_disk(self.scene.position, held) if held else None
        for disk in range(len(self.scene.position), 0, -1):
            if disk != aloft:
                painter.setOpacity(1 if self._lit is None or disk in self._lit else 0.22)
                self._paint_disk(painter, disk, self.disk_box(disk), text)
        painter.setOpacity(1)
        if aloft:
            box = self._flying_box(flown) if flown else self.disk_box(aloft)
            if not flown:
                box.moveCenter(self._dragged or QPointF(box.center().x(), self._sizes.aloft))
            self._paint_disk(painter, aloft, box, text)

    def _flying_box(self, move: Move) -> QRectF:
        """Lift, travel and drop, along one path with rounded corners."""
        box = self.disk_box(move.disk)
        start, end = self.disk_box(move.disk, move.source).center(), box.center()
        clear = self._sizes.aloft
        top, bend = clear - 14, 24 if end.x() > start.x() else -24
        path = QPainterPath(QPointF(start.x(), clear) if self._was_lifted else start)
        path.lineTo(start.x(), clear)
        path.quadTo(start.x(), top, start.x() + bend, top)
        path.lineTo(end.x() - bend, top)
        path.quadTo(end.x(), top, end.x(), clear)
        path.lineTo(end)
        box.moveCenter(path.pointAtPercent(path.percentAtLength(path.length() * self.flight.currentValue())))
        return box

    def _paint_disk(self, painter: QPainter, disk: int, box: QRectF, text_colour: str) -> None:
        thickness = box.height()
        colour = disk_colour(disk, len(self.scene.position))
        moves_next = self.scene.arrow is not None and self.scene.arrow.disk == disk and not self._flown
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
            write(painter, box, str(disk), DISK_INK)
            return
        painter.setFont(font(min(11, 2 * thickness), bold=moves_next))
        on_left = self.scene.position[:-disk].count(self.scene.position[-disk]) % 2
        beside = QRectF(box.left() - 23 if on_left else box.right() + 3, box.center().y() - 8, 20, 16)
        write(
            painter,
            beside,
            str(disk),
            tint(text_colour, 1 if moves_next else 0.8),
            RIGHT if on_left else LEFT,
        )
