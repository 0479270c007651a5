"""All positions on three pegs as the points of a Sierpinski triangle, in whole numbers.

A place (u, v) counts edges from the top corner, down the left side and down the right. The largest disk picks
one of three half-size triangles. In that one the other two pegs swap corners, so that a move is always an edge.
"""

from collections.abc import Iterator

Place = tuple[int, int]
Window = tuple[int, int, int, int]  # The least and greatest u, and the least and greatest v.
CORNERS: tuple[Place, ...] = ((0, 0), (1, 0), (0, 1))  # Top, left, right; for the largest disk, A, B and C.
_SWAPS = ((0, 2, 1), (2, 1, 0), (1, 0, 2))


def place_of(position: str) -> Place:
    u, v, pegs = 0, 0, "ABC"
    for peg in position:
        corner = pegs.index(peg)
        u, v = 2 * u + CORNERS[corner][0], 2 * v + CORNERS[corner][1]
        pegs = "".join(pegs[index] for index in _SWAPS[corner])
    return u, v


def position_near(place: Place, disks: int) -> str:
    """The position at a place, or near it if the place is in a hole or outside."""
    (u, v), pegs, letters = place, "ABC", []
    for level in range(disks - 1, -1, -1):
        shares = ((2 << level) - 1 - u - v, u, v)
        corner = shares.index(max(shares))
        letters.append(pegs[corner])
        u, v = u - (CORNERS[corner][0] << level), v - (CORNERS[corner][1] << level)
        pegs = "".join(pegs[index] for index in _SWAPS[corner])
    return "".join(letters)


def triangles_in(window: Window, disks: int, smallest: int) -> Iterator[tuple[Place, int]]:
    """The top corner and the number of disks of each triangle in view, down to those of `smallest` disks."""
    u_low, u_high, v_low, v_high = window
    waiting = [(0, 0, disks)]
    while waiting:
        u, v, level = waiting.pop()
        side = 1 << level
        if u <= u_high and v <= v_high and max(u, u_low) + max(v, v_low) <= u + v + side:
            yield (u, v), level
            if level > smallest:
                waiting += [(u + du * side // 2, v + dv * side // 2, level - 1) for du, dv in CORNERS]


def bridges(top: Place, level: int) -> list[tuple[Place, Place]]:
    """The three moves of the largest disk of a triangle."""
    (u, v), half = top, 1 << (level - 1)
    return [
        ((u + half - 1, v), (u + half, v)),
        ((u, v + half - 1), (u, v + half)),
        ((u + half, v + half - 1), (u + half - 1, v + half)),
    ]


def clipped(one: Place, other: Place, window: Window) -> tuple[Place, Place] | None:
    """The part in view of a straight run of edges. Floats would miss it by miles at 64 disks."""
    steps = max(abs(other[0] - one[0]), abs(other[1] - one[1]))
    directions = [(b - a) // (steps or 1) for a, b in zip(one, other, strict=True)]
    first, last = 0, steps
    for start, direction, low, high in zip(one, directions, window[::2], window[1::2], strict=True):
        if direction:
            enters, leaves = sorted(((low - start) * direction, (high - start) * direction))
            first, last = max(first, enters), min(last, leaves)
        elif not low <= start <= high:
            return None
    (u, v), (du, dv) = one, directions
    return ((u + du * first, v + dv * first), (u + du * last, v + dv * last)) if first < last else None
