"""Maps the positions on three pegs to the points of a Sierpinski triangle, in whole numbers.

A grid point (u, v) counts edges from the top corner, down the left side and down the right. The largest disk picks one
of three half-size triangles. In that one the other two pegs swap corners, so that a move is always an edge.
"""

from collections.abc import Iterator
from functools import lru_cache, reduce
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

    def holds(self, point: GridPoint) -> bool:
        return self.u_low <= point[0] <= self.u_high and self.v_low <= point[1] <= self.v_high


class Triangle(NamedTuple):
    """The positions that differ only in their `disks` smallest disks, with the top corner at (u, v).

    `pegs` says where those disks all are at the top, left and right corners, and `larger` where the others are.
    """

    disks: int
    u: int = 0
    v: int = 0
    pegs: str = "ABC"
    larger: str = ""

    def part(self, peg: str) -> "Triangle":
        """Return the half-size triangle in which the largest of the disks is on `peg`."""
        disks, u, v, pegs, larger = self
        corner = pegs.index(peg)
        (du, dv), (a, b, c) = CORNERS[corner], _SWAPS[corner]
        disks -= 1
        return Triangle(disks, u + (du << disks), v + (dv << disks), pegs[a] + pegs[b] + pegs[c], larger + peg)

    def corner(self, peg: str) -> GridPoint:
        """Return the point at which all of the disks are on `peg`."""
        (du, dv), side = CORNERS[self.pegs.index(peg)], (1 << self.disks) - 1
        return self.u + du * side, self.v + dv * side

    def bridge(self, source: str, target: str) -> tuple[GridPoint, GridPoint]:
        """Return the ends of the edge on which the largest of the disks goes from `source` to `target`."""
        (su, sv), (tu, tv) = CORNERS[self.pegs.index(source)], CORNERS[self.pegs.index(target)]
        half = 1 << self.disks - 1
        u, v = self.u + (su + tu) * half, self.v + (sv + tv) * half
        return (u - tu, v - tv), (u - su, v - sv)

    def meets(self, bounds: GridBounds) -> bool:
        """Return whether any of the triangle is in view."""
        (disks, u, v, _, _), (u_low, u_high, v_low, v_high) = self, bounds
        return u <= u_high and v <= v_high and max(u, u_low) + max(v, v_low) <= u + v + (1 << disks)

    def has_bridge_in(self, bounds: GridBounds) -> bool:
        """Return whether the middle of any side is in view, or within one edge of it."""
        (disks, u, v, _, _), (u_low, u_high, v_low, v_high) = self, bounds
        half = 1 << disks - 1
        left, right = u_low <= u + half <= u_high + 1, v_low <= v + half <= v_high + 1
        return (left and (right or v_low <= v <= v_high)) or (right and u_low <= u <= u_high)

    @property
    def at_origin(self) -> "Triangle":
        return Triangle(self.disks, 0, 0, self.pegs)

    @property
    def bounds(self) -> GridBounds:
        return GridBounds(self.u, self.u + (1 << self.disks), self.v, self.v + (1 << self.disks))


def triangle_of(position: str, disks: int) -> Triangle:
    """Return the triangle of `disks` disks that holds a position."""
    return reduce(Triangle.part, position[: len(position) - disks], Triangle(len(position)))


@lru_cache(maxsize=512)  # A player's trail changes by one position at a time.
def grid_point_of(position: str) -> GridPoint:
    """Return the grid point of a position."""
    point = triangle_of(position, 0)
    return point.u, point.v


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


def triangles_in(whole: Triangle, bounds: GridBounds, smallest: int) -> Iterator[Triangle]:
    """Yield a triangle and those inside it that are in view, down to those of `smallest` disks."""
    u_low, u_high, v_low, v_high = bounds
    stack = [whole]
    while stack:
        yield (triangle := stack.pop())
        disks, u, v, pegs, _ = triangle
        if disks > smallest:
            half = 1 << disks - 1
            for peg, a, b in ((pegs[0], u, v), (pegs[1], u + half, v), (pegs[2], u, v + half)):
                if a <= u_high and b <= v_high and max(a, u_low) + max(b, v_low) <= a + b + half:
                    stack.append(triangle.part(peg))


def ternary_digits(position: str) -> str:
    """Return in base 3 how many adjacent-only moves lead from a tower on A to a position, a digit for each disk.

    The smaller disks walk from A to C, back while the larger disk is on B, and forth again.
    """
    digits, pegs = [], "ABC"
    for peg in position:
        digits.append(str(pegs.index(peg)))
        if peg == "B":
            pegs = pegs[::-1]
    return "".join(digits)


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
