"""Gives each disk the colour that it has in every view."""

from functools import cache

from PySide6.QtGui import QColor

DISK_TEXT_COLOUR = "#16202e"
_RAMP = ((244, 140, 106), (246, 193, 92), (150, 205, 125), (88, 194, 184), (106, 164, 235), (160, 142, 228))


@cache
def disk_colour(disk: int, disks: int) -> QColor:
    """Return a disk's colour, from coral for the smallest to violet. In tall towers, neighbours alternate in shade."""
    index, share = divmod((disk - 1) / max(disks - 1, 3) * (len(_RAMP) - 1.001), 1)
    low, high = _RAMP[int(index)], _RAMP[int(index) + 1]
    colour = QColor(*(round(a + (b - a) * share) for a, b in zip(low, high, strict=True)))
    return colour if disk % 2 or disks < 13 else colour.darker(112)
