"""Heavy things that can be bought, each as the round space that it needs. Lengths are in millimetres."""

import math
from typing import NamedTuple

from topple.common.choices import DENSITIES
from topple.common.number_format import format_count

CLEARANCE_MM = 0.4  # On a diameter: printed holes come out a little small.
_MAGNET_DENSITY = 7.5  # Sintered neodymium.
_STEEL = DENSITIES["steel"] / 1000


class Item(NamedTuple):
    kind: str
    name: str
    diameter: float
    height: float
    grams: float

    def counted(self, count: int) -> str:
        """Return so many of it in words: "3 M6 nuts"."""
        return format_count(count, self.name) if count > 1 else f"one {self.name}"


def _disc_volume(diameter: float, height: float) -> float:
    return math.pi / 4 * diameter**2 * height


def _magnet(diameter: int, height: int) -> tuple[str, Item]:
    grams = _disc_volume(diameter, height) * _MAGNET_DENSITY / 1000
    return f"magnet-{diameter}x{height}", Item("magnet", f"{diameter} × {height} mm magnet", diameter, height, grams)


def _washer(thread: int, hole: float, diameter: int, height: float) -> tuple[str, Item]:
    grams = (_disc_volume(diameter, height) - _disc_volume(hole, height)) * _STEEL
    return f"washer-{diameter}", Item("washer", f"M{thread} × {diameter} mm washer", diameter, height, grams)


def _nut(thread: int, flats: float, height: float, room: float) -> tuple[str, Item]:
    """Return a nut with the mass of the thinner standard, DIN 934, and the room for the thicker, ISO 4032."""
    volume = 0.97 * (math.sqrt(3) / 2 * flats**2 * height - _disc_volume(0.9 * thread, height))  # Less the chamfers.
    return f"nut-m{thread}", Item("nuts", f"M{thread} nut", flats * 2 / math.sqrt(3), room, volume * _STEEL)


def _ball(diameter: int) -> tuple[str, Item]:
    grams = math.pi / 6 * diameter**3 * _STEEL
    return f"ball-{diameter}", Item("ball", f"{diameter} mm steel ball", diameter, diameter, grams)


# The keys are in saved studies, and never change. Washers follow ISO 7089 and 7093, and coins their mints.
STOCK = dict(
    [
        *(_magnet(*size) for size in ((5, 2), (6, 2), (8, 2), (10, 2), (10, 3))),
        *(_washer(*size) for size in ((6, 6.4, 12, 1.6), (6, 6.4, 18, 1.6), (8, 8.4, 24, 2), (10, 10.5, 30, 2.5))),
        _washer(12, 13, 37, 3),
        ("euro-1-cent", Item("coins", "1-euro-cent coin", 16.25, 1.67, 2.3)),
        ("euro-5-cent", Item("coins", "5-euro-cent coin", 21.25, 1.67, 3.92)),
        ("us-penny", Item("coins", "US cent", 19.05, 1.52, 2.5)),
        ("us-quarter", Item("coins", "US quarter", 24.26, 1.75, 5.67)),
        *(_nut(*size) for size in ((3, 5.5, 2.4, 2.4), (4, 7, 3.2, 3.2), (5, 8, 4, 4.7), (6, 10, 5, 5.2))),
        *(_nut(*size) for size in ((8, 13, 6.5, 6.8), (10, 17, 8, 8.4), (12, 19, 10, 10.8))),
        *map(_ball, (4, 5, 6, 8, 10, 12, 16, 20, 25, 30)),
    ]
)
FOR_RECESS = {key: item for key, item in STOCK.items() if item.kind in ("magnet", "washer", "coins")}
