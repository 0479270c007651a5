"""Draws the pegs and disks. A frame is drawn from a position, the move that led to it, and the time."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QLinearGradient, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from topple.hanoi.call_view import CallView, Transfer, transfer_between
from topple.hanoi.rules import PEGS, Move, is_tower, top_disk
from topple.ui.hanoi_tab.call_marks import paint_outline, paint_tag, tag_box
from topple.ui.hanoi_tab.disk_colours import DISK_TEXT_COLOUR as DISK_TEXT_COLOUR
from topple.ui.hanoi_tab.disk_colours import disk_colour as disk_colour
from topple.ui.hanoi_tab.goal_picture import GoalPicture, arrange_goal, paint_goal
from topple.ui.hanoi_tab.sprites import Sprites
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import font, theme
from topple.ui.widgets.drawing import LEFT, RIGHT, arrow_head, draw_text, fill_rounded_rect, pen

_SUBPIXELS, _SMALLEST_NUMBER = 3, 6
_THINNEST_NUMBERED = 12  # Pixels. Thinner disks get their numbers beside them, on alternate sides.
_BLOCK_MILLISECONDS = 600
_NAME_WIDTH = 92  # Pixels that a peg's letter and role need at a scale of 1.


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
    ceiling: float  # Below the picture of the goal, if there is one.
    scale: float

    @property
    def numbers_fit(self) -> bool:
        """Whether the disks are thick enough to carry their numbers."""
        return self.thickness >= _THINNEST_NUMBERED * math.sqrt(self.scale)

    @property
    def lifted_y(self) -> float:
        """The y coordinate of the middle of a disk that has just left its peg."""
        return self.peg_top - self.thickness / 2

    def disk_width(self, disk: int, disks: int) -> float:
        widest = self.column_width - min((16 if self.numbers_fit else 44) * self.scale, self.column_width / 2)
        narrowest = min(max(22 * self.scale, self.thickness * 1.7), widest / 2)
        return narrowest + (widest - narrowest) * (disk - 1) / max(disks - 1, 2)


class _Look(NamedTuple):
    """How one of `disks` disks is drawn. `top` is a fraction of a pixel, and `on_left` is said of its number."""

    disk: int
    disks: int
    width: float
    top: float
    on_left: bool
    moves_next: bool
    is_outlined: bool  # The outline takes the place of a number beside the disk.


@lru_cache(1)
def _layout_for(width: int, height: int, pegs: int, disks: int, ceiling: float, scale: float) -> _Layout:
    """Return the measurements that fit the pegs and disks into a widget of this size, below `ceiling`."""
    column_width = min((width - 32) / pegs, 1.1 * height)
    room = max(height - ceiling - 70 * scale, 30)  # Less the names below and the arrow above.
    thickness = min(room / (disks + 1.6), column_width / 4.5)
    peg_height = max(thickness * (disks + 0.6), min(0.75 * (room - thickness), 1.2 * column_width))
    floor = height - 36 * scale - 0.4 * (room - peg_height - thickness)
    return _Layout(column_width, thickness, floor, floor - peg_height, ceiling, scale)


class Board(QWidget):
    """Paints the pegs and disks, animates single moves, and reports which peg the user clicks or drags to."""

    peg_selected = Signal(str)  # A peg was pressed, or a disk was dragged to it.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Pegs and disks")
        self._highlighted: range | None = None
        self.call: CallView | None = None
        self.moving_block: Transfer | None = None
        self._position_before = ""  # Until the scene's call is known, which decides whether a block has moved.
        self._placed: int | None = None
        self._pressed: QPointF | None = None
        self._dragged: QPointF | None = None
        self._was_lifted = False
        self.setMinimumSize(360, 150)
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
        self._position_before, self.moving_block = self.scene.position, None
        self.scene, self._animated_move = scene, None if self._dragged else animated_move
        if self._animated_move:
            self.animation.setDuration(round(1000 * seconds))
            self.animation.start()
        self.setAccessibleDescription(f"Position {scene.position}, largest disk first.")
        self.update()

    def highlight(self, chosen: range | CallView | None) -> None:
        """Dim all disks but a range of them or those of a call, or none for None.

        A call also names the pegs and takes over the arrow. If a sub-tower has just changed pegs, it moves as a block.
        """
        before, self._position_before = self._position_before, ""
        self.call, self._highlighted = (chosen, chosen.disks) if isinstance(chosen, CallView) else (None, chosen)
        if self.call and not self._animated_move and (block := transfer_between(before, self.scene.position)):
            self.moving_block = block
            self.animation.setDuration(_BLOCK_MILLISECONDS)
            self.animation.start()
        self.update()

    @property
    def arrow(self) -> Transfer | None:
        """What the arrow stands for: the chosen call's line, or else the scene's move. None while disks are moving."""
        if self._animated_move or self.moving_block or self._placed is not None:
            return None
        if self.call:
            return self.call.transfer
        move = self.scene.arrow
        return Transfer(range(move.disk, move.disk + 1), move.source, move.target) if move else None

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
        self._animated_move = self.moving_block = None
        self.update()

    @property
    def _layout(self) -> _Layout:
        scene, goal = self.scene, self.goal_picture
        ceiling = goal.card.bottom() if goal else 0
        return _layout_for(self.width(), self.height(), scene.pegs, len(scene.position), ceiling, text_scale(self))

    @property
    def goal_picture(self) -> GoalPicture | None:
        """The picture of the goal, or None if the goal is a tower, which its peg's name is enough for."""
        goal = self.scene.goal
        return None if is_tower(goal) else arrange_goal(goal, self.width(), self.height(), text_scale(self))

    def peg_x(self, peg: str) -> float:
        """Return the x coordinate of a peg's centre line."""
        return self.width() / 2 + (PEGS.index(peg) - (self.scene.pegs - 1) / 2) * self._layout.column_width

    def disk_box(self, disk: int, peg: str | None = None) -> QRectF:
        """Return the rectangle where a disk lies, or would lie on another peg."""
        position, layout = self.scene.position, self._layout
        peg, width = peg or position[-disk], layout.disk_width(disk, len(position))
        top = layout.floor - (position[:-disk].count(peg) + 1) * layout.thickness
        return QRectF(self.peg_x(peg) - width / 2, top, width, layout.thickness)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if goal := self.goal_picture:
                name = f"goal {self.scene.goal} {self.width()} {self.height()} {goal.scale}"
                Sprites(painter).paint(name, QPointF(), goal.card, partial(paint_goal, goal))
            self._paint_pegs(painter)
            if self.call and not self.moving_block and not self._animated_move:
                self._paint_block(painter, self.call)
            if arrow := self.arrow:
                self._paint_arrow(painter, arrow)
            self._paint_disks(painter)

    def _paint_pegs(self, painter: QPainter) -> None:
        scene, colours, (column_width, thickness, floor, peg_top, _, scale) = self.scene, theme(), self._layout
        span, rod, base = column_width * scene.pegs, min(12 * scale, max(5 * scale, thickness / 3)), 9 * scale
        fill_rounded_rect(painter, QRectF((self.width() - span) / 2, floor, span, base), base / 2, colours.peg)
        for peg in PEGS[: scene.pegs]:
            x = self.peg_x(peg)
            fill_rounded_rect(painter, QRectF(x - rod / 2, peg_top, rod, floor - peg_top + base), rod / 2, colours.peg)
            self._paint_name(painter, peg, QPointF(x, floor + 23 * scale))

    def _paint_name(self, painter: QPainter, peg: str, centre: QPointF) -> None:
        """Paint a peg's letter, and beside it the peg's role in the chosen call, or else whether it is the goal."""
        colours, scale = theme(), min(self._layout.scale, self._layout.column_width / _NAME_WIDTH)
        name, colour = peg, colours.muted
        if self.call and (role := self.call.roles.get(peg)):
            tag = tag_box(role, centre + QPointF(10 * scale, 0), scale)
            paint_tag(painter, role, tag, scale, is_strong=role in ("src", "dst"))
            centre, colour = QPointF(tag.left() - 12 * scale, centre.y()), colours.text
        elif set(self.scene.goal) == {peg}:
            name, colour = f"{peg} · goal", colours.accent
        painter.setFont(font(15 * scale, bold=True))
        draw_text(painter, QRectF(centre.x() - 60, centre.y() - 11 * scale, 120, 22 * scale), name, colour)

    def block_ends(self, disks: range, peg: str) -> tuple[QRectF, QRectF]:
        """Return the rectangles of the top and bottom disk of a sub-tower, as it lies or would lie on a peg."""
        bottom, layout = self.disk_box(disks[-1], peg), self._layout
        inset = (bottom.width() - layout.disk_width(disks[0], len(self.scene.position))) / 2
        return bottom.adjusted(inset, 0, -inset, 0).translated(0, -layout.thickness * (len(disks) - 1)), bottom

    def _paint_block(self, painter: QPainter, call: CallView) -> None:
        """Outline a call's sub-tower if it is in one piece, and the place that its line takes it to."""
        scale = self._layout.scale
        if call.transfer and call.moves_block:
            paint_outline(painter, *self.block_ends(call.block, call.transfer.target), scale, is_empty=True)
        if disks := self._outlined:
            paint_outline(painter, *self.block_ends(disks, self.scene.position[-disks[0]]), scale)

    @property
    def _outlined(self) -> range:
        """The disks that are drawn as one block now."""
        if self.moving_block:
            return self.moving_block.disks
        block = self.call.block if self.call and not self._animated_move else range(0)
        return block if len({self.scene.position[-disk] for disk in block}) == 1 else range(0)

    def _paint_arrow(self, painter: QPainter, move: Transfer) -> None:
        source, target, layout = self.peg_x(move.source), self.peg_x(move.target), self._layout
        scale = layout.scale
        y, inset = layout.peg_top - 7 * scale, (4 if target > source else -4) * scale
        rise = min(y - layout.ceiling - 4 * scale, 62 * scale) * 4 / 3
        bend, tip = QPointF(target - 6 * inset, y - rise), QPointF(target - inset, y - 3 * scale)
        path = QPainterPath(QPointF(source + inset, y))
        path.cubicTo(QPointF(source + 6 * inset, y - rise), bend, tip)
        painter.strokePath(path, pen(theme().accent, 2.5 * scale))
        arrow_head(painter, bend, tip, 12 * scale, theme().accent)
        if self.call:
            summit = QPointF((source + target) / 2, max(y - 0.75 * rise, layout.ceiling + 12 * scale))
            paint_tag(painter, self.call.label, tag_box(self.call.label, summit, scale), scale)

    def _paint_disks(self, painter: QPainter) -> None:
        animated_move, position, held, layout = self._animated_move, self.scene.position, self.scene.held, self._layout
        lifted = animated_move.disk if animated_move else top_disk(position, held) if held else None
        arrow, block, outlined = self.arrow, self.moving_block, self._outlined
        next_disk = arrow.disks[0] if arrow and not (self.call and self.call.moves_block) else None
        sprites, columns = Sprites(painter), {peg: self.peg_x(peg) for peg in PEGS}

        def paint(disk: int, x: float, top: float) -> None:
            # Thin disks must keep their fractions of a pixel, or the gaps between them would be uneven.
            whole, part = divmod(round(top * _SUBPIXELS), _SUBPIXELS)
            on_left = not layout.numbers_fit and position[:-disk].count(position[-disk]) % 2 == 1
            width, moves_next = layout.disk_width(disk, len(position)), disk == next_disk
            look = disk, len(position), width, part / _SUBPIXELS, on_left, moves_next, disk in outlined
            across, above = width / 2 + 24 * layout.scale, 8 * layout.scale
            extent = QRectF(-across, -above, 2 * across, layout.thickness + 2 * above)
            sprites.paint(f"disk {look} {size}", QPointF(x, whole), extent, partial(_draw_disk, layout, _Look(*look)))

        size, heights = f"{layout.thickness} {layout.scale}", dict.fromkeys(PEGS, layout.floor)
        for disk, peg in zip(range(len(position), 0, -1)[: self._placed], position, strict=False):
            heights[peg] -= layout.thickness
            if disk != lifted and not (block and disk in block.disks):
                painter.setOpacity(1 if self._highlighted is None or disk in self._highlighted else 0.22)
                paint(disk, columns[peg], heights[peg])
        painter.setOpacity(1)
        if block:
            top, bottom = self._animated_ends(block)
            paint_outline(painter, top, bottom, layout.scale)
            for index, disk in enumerate(block.disks):
                paint(disk, top.center().x(), top.top() + index * layout.thickness)
        if lifted:
            box = self._animated_box(animated_move) if animated_move else self.disk_box(lifted)
            if not animated_move:
                box.moveCenter(self._dragged or QPointF(box.center().x(), layout.lifted_y))
            paint(lifted, box.center().x(), box.top())

    def _animated_ends(self, block: Transfer) -> tuple[QRectF, QRectF]:
        """Return the rectangles of the moving block's top and bottom disk now. It hops as high as there is room."""
        layout, share = self._layout, self.animation.currentValue()
        start, (top, bottom) = self.block_ends(block.disks, block.source)[0], self.block_ends(block.disks, block.target)
        hop = min(min(start.top(), top.top()) - layout.ceiling - 8 * layout.scale, bottom.bottom() - layout.peg_top)
        shift = (start.center() - top.center()) * (1 - share) - QPointF(0, hop * 2 * math.sqrt(share * (1 - share)))
        return top.translated(shift), bottom.translated(shift)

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


def _draw_disk(layout: _Layout, look: _Look, painter: QPainter) -> None:
    """Draw a disk below the origin, with its number on it, or beside it if the disk is too thin."""
    thickness, scale, colour, text = layout.thickness, layout.scale, disk_colour(look.disk, look.disks), theme().text
    box = QRectF(-look.width / 2, look.top, look.width, thickness)
    shading = QLinearGradient(box.topLeft(), box.bottomLeft())
    shading.setStops([(0, colour.lighter(112)), (0.55, colour), (1, colour.darker(116))])
    painter.setBrush(shading if layout.numbers_fit else colour)
    painter.setPen(pen(text, min(2 * scale, thickness / 5)) if look.moves_next else Qt.PenStyle.NoPen)
    gap, radius = min(1, thickness / 16), min(thickness * 0.42, 20 * scale)
    painter.drawRoundedRect(box.adjusted(0, gap, 0, -gap), radius, radius)
    if layout.numbers_fit:
        painter.setFont(font(round(min(thickness * 0.85, 5 * scale + thickness * 0.38)), bold=True))
        draw_text(painter, box, str(look.disk), DISK_TEXT_COLOUR)
    elif look.moves_next or (2 * thickness >= _SMALLEST_NUMBER and not look.is_outlined):
        painter.setFont(font(round(11 * scale if look.moves_next else min(11 * scale, 2 * thickness)), look.moves_next))
        beside = QRectF(box.left() - 23 if look.on_left else box.right() + 3, box.center().y() - 8, 20, 16)
        draw_text(painter, beside, str(look.disk), text, RIGHT if look.on_left else LEFT)
