"""Lists the lines of the map, for the graph of moves under each set of rules and for a solution's route through it.

Both repeat themselves in every triangle of one size, so they are given as tiles: a few shapes, each in many places.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from topple.hanoi.rules import Move, is_allowed
from topple.hanoi.sierpinski import GridBounds, GridPoint, Triangle, triangle_of
from topple.hanoi.solution import Solution, top_level, waypoints
from topple.hanoi.towers import Item, expand_call, move_count

Segment = tuple[GridPoint, GridPoint]


class Leg(NamedTuple):
    """A part of a route that starts at step `first`: a call on all of a triangle's disks, or a move of the largest."""

    triangle: Triangle
    item: Item
    first: int = 0

    @property
    def ends(self) -> Segment:
        triangle, source, target = self.triangle, self.item.source, self.item.target
        if isinstance(self.item, Move):
            return triangle.bridge(source, target)
        return triangle.corner(source), triangle.corner(target)


def largest_moves(triangle: Triangle, rules: str) -> list[Segment]:
    """Return the edges on which a triangle's largest disk moves. One-way edges run from the first end to the second."""
    return [triangle.bridge(a, b) for a, b in ("AB", "BC", "CA") if is_allowed(a, b, rules)]


def outline(triangle: Triangle, rules: str) -> list[Segment]:
    """Return the lines that stand for a triangle whose inside is too small to see."""
    if triangle.disks == 1:
        return largest_moves(triangle, rules)
    sides = ("AC",) if rules == "adjacent" else ("AB", "BC", "CA")  # The adjacent graph is one line from A to C.
    return [(triangle.corner(side[0]), triangle.corner(side[1])) for side in sides]


def legs_of(solution: Solution) -> list[Leg]:
    """Return the legs between a solution's waypoints."""
    legs, step = [], 0
    for item, position in zip(top_level(solution), waypoints(solution), strict=False):
        if disks := item.disk if isinstance(item, Move) else item.high:
            legs.append(Leg(triangle_of(position, disks), item, step))
        step += move_count(item, solution.rules)
    return legs


def split_legs(legs: Sequence[Leg], rules: str, bounds: GridBounds, disks: int, at: int = -1) -> Iterator[Leg]:
    """Yield the legs that are in view, with each call on more than `disks` disks split into its parts.

    A call that is under way at step `at` is split too, so that each leg comes wholly before that step or after it.
    """
    stack = [leg for leg in legs if leg.triangle.meets(bounds)]
    while stack:
        triangle, item, step = leg = stack.pop()
        if isinstance(item, Move) or (item.high <= disks and not step < at < step + move_count(item, rules)):
            yield leg
            continue
        peg, has_bridge = item.source, triangle.has_bridge_in(bounds)  # The peg is the largest disk's.
        for part in expand_call(item, rules):
            if isinstance(part, Move):
                if has_bridge:
                    yield Leg(triangle, part, step)
                peg = part.target
            elif part.high and (inner := triangle.part(peg)).meets(bounds):
                stack.append(Leg(inner, part, step))
            step += move_count(part, rules)
