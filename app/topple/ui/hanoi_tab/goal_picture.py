"""Draws a small numbered picture of a goal that is not one tower."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from topple.ui.hanoi_tab.disk_colours import DISK_TEXT_COLOUR, disk_colour
from topple.ui.theme import font, theme
from topple.ui.widgets.drawing import LEFT, draw_text, fill_rounded_rect

_THINNEST, _THICKEST, _CHIP_WIDTH, _PADDING, _TITLE_WIDTH = 12, 19, 19, 8, 40  # Pixels, at a text scale of 1.
_HEIGHT_SHARE = 0.3  # Of the board, at most, for stacks of disks.


class GoalPicture(NamedTuple):
    """Where the picture's card, the base of each peg and each disk go, in the board's pixels."""

    card: QRectF
    bases: dict[str, QRectF]
    disks: dict[int, QRectF]
    scale: float


@lru_cache(1)
def arrange_goal(goal: str, width: int, height: int, scale: float) -> GoalPicture:
    """Return the picture for the top of a board. Stacks that are too tall become rows of numbers, largest lowest."""
    tallest, padding, title = max(map(goal.count, "ABC")), _PADDING * scale, _TITLE_WIDTH * scale
    thickness = min((_HEIGHT_SHARE * height - 30 * scale) / tallest, _THICKEST * scale)
    is_stacked = thickness >= _THINNEST * scale or tallest <= 3
    column = min((width - 2 * padding - title - 8) / 3, (130 if is_stacked else 220) * scale)
    across = 1 if is_stacked else max(int((column - padding) / (_CHIP_WIDTH * scale)), 1)
    thickness = max(thickness, _THINNEST * scale) if is_stacked else 15 * scale
    floor = 4 + padding + thickness * -(-tallest // across)
    span = 3 * column + title + 2 * padding
    card, bases, disks = QRectF((width - span) / 2, 4, span, floor + 18 * scale), {}, {}
    for index, peg in enumerate("ABC"):
        base = QRectF(card.left() + padding + title + index * column + padding / 2, floor, column - padding, 3 * scale)
        stack = [len(goal) - place for place, each in enumerate(goal) if each == peg]
        for place, disk in enumerate(stack):
            row, cell = divmod(place, across)
            wide = base.width() * (0.25 + 0.75 * (disk - 1) / max(len(goal) - 1, 2) if is_stacked else 1 / across)
            left = base.center().x() - wide / 2 if is_stacked else base.left() + cell * wide
            disks[disk] = QRectF(left + 0.5, floor - (row + 1) * thickness, wide - 1, thickness - 1)
        bases[peg] = base
    return GoalPicture(card, bases, disks, scale)


def paint_goal(picture: GoalPicture, painter: QPainter) -> None:
    """Paint the picture on its card."""
    colours, (card, bases, disks, scale) = theme(), picture
    fill_rounded_rect(painter, card, 8 * scale, colours.panel)
    painter.setFont(font(13 * scale, bold=True))
    draw_text(painter, card.adjusted(_PADDING * scale, 0, 0, 0), "Goal", colours.accent, LEFT)
    for peg, base in bases.items():
        fill_rounded_rect(painter, base, base.height() / 2, colours.peg)
        draw_text(painter, QRectF(base.left(), base.bottom(), base.width(), 18 * scale), peg, colours.muted)
    painter.setFont(font(round(min(disks[1].height() - 2 * scale, 13 * scale) - (len(disks) > 9)), bold=True))
    for disk, box in disks.items():
        fill_rounded_rect(painter, box, box.height() * 0.3, disk_colour(disk, len(disks)))
        draw_text(painter, box, str(disk), DISK_TEXT_COLOUR)
