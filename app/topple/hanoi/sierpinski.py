"""Maps the positions on three pegs to the points of a Sierpinski triangle, in whole numbers.

A grid point (u, v) counts edges from the top corner, down the left side and down the right. The largest disk picks one
of three half-size triangles. In that one the other two pegs swap corners, so that a move is always an edge.
"""

from collections.abc import Iterator
from typing import NamedTuple

GridPoint = tuple[int, int]
CORNERS: tuple[GridPoint, ...] = ((0, 0), (1, 0), (0, 1))  # Top, left, right; for the largest disk, A, B and C.
_SWAPS = ((0, 2, 1), (2, 1, 0), (1, 0, 2))


class GridBounds(NamedTuple):
    """The part of the grid that is in view, with the limits included."""

    u_low: int
    u_high: int
    v_low: int
    v_high: int


def grid_point_of(position: str) -> GridPoint:
    """Return the grid point of a position."""
    u, v, pegs = 0, 0, "ABC"
    for peg in position:
        corner = pegs.index(peg)
        u, v = 2 * u + CORNERS[corner][0], 2 * v + CORNERS[corner][1]
        pegs = "".join(pegs[index] for index in _SWAPS[corner])
    return u, v


def position_near(point: GridPoint, disks: int) -> str:
    """Return the position at a grid point, or a nearby one if the point is in a hole or outside."""
    (u, v), pegs, letters = point, "ABC", []
    for level in range(disks - 1, -1, -1):
        shares = ((2 << level) - 1 - u - v, u, v)
        corner = shares.index(max(shares))
        letters.append(pegs[corner])
        u, v = u - (CORNERS[corner][0] << level), v - (CORNERS[corner][1] << level)
        pegs = "".join(pegs[index] for index in _SWAPS[corner])
    return "".join(letters)


def triangles_in(bounds: GridBounds, disks: int, smallest: int) -> Iterator[tuple[GridPoint, int]]:
    """Yield the top corner and the number of disks of each triangle in view, down to those of `smallest` disks."""
    u_low, u_high, v_low, v_high = bounds
    stack = [(0, 0, disks)]
    while stack:
        u, v, level = stack.pop()
        side = 1 << level
        if u <= u_high and v <= v_high and max(u, u_low) + max(v, v_low) <= u + v + side:
            yield (u, v), level
            if level > smallest:
                stack += [(u + du * side // 2, v + dv * side // 2, level - 1) for du, dv in CORNERS]


def bridges(top: GridPoint, level: int) -> list[tuple[GridPoint, GridPoint]]:
    """Return the three edges that join a triangle's sub-triangles, which are the moves of its largest disk."""
    (u, v), half = top, 1 << (level - 1)
    return [
        ((u + half - 1, v), (u + half, v)),
        ((u, v + half - 1), (u, v + half)),
        ((u + half, v + half - 1), (u + half - 1, v + half)),
    ]


def clip_segment(one: GridPoint, other: GridPoint, bounds: GridBounds) -> tuple[GridPoint, GridPoint] | None:
    """Return the ends of the part of a straight run of edges that is in view, or None if none is.

    It works in whole numbers, because floats are far too coarse at 64 disks.
    """
    steps = max(abs(other[0] - one[0]), abs(other[1] - one[1]))
    directions = [(b - a) // (steps or 1) for a, b in zip(one, other, strict=True)]
    first, last = 0, steps
    limits = (bounds.u_low, bounds.u_high), (bounds.v_low, bounds.v_high)
    for start, direction, (low, high) in zip(one, directions, limits, strict=True):
        if direction:
            enters, leaves = sorted(((low - start) * direction, (high - start) * direction))
            first, last = max(first, enters), min(last, leaves)
        elif not low <= start <= high:
            return None
    (u, v), (du, dv) = one, directions
    return ((u + du * first, v + dv * first), (u + du * last, v + dv * last)) if first < last else None
