"""Plans the way from any position to a tower, under each set of rules."""

from functools import cache
from typing import NamedTuple

from topple.hanoi.rules import PEGS, Move, is_allowed, third_peg
from topple.hanoi.towers import Call, Item, disks_to_park, move_count


class _Plan(NamedTuple):
    moves: int
    items: tuple[Item, ...]


def gather_on_three_pegs(position: str, peg: str, rules: str = "classic") -> list[Item]:
    """Return the moves and calls of the shortest way to a tower on `peg`.

    The largest disk that is out of place goes straight there, or by the third peg if the rules forbid that. Before its
    first move the smaller disks must be gathered out of its way, and from then on they are a tower.
    """
    backwards: list[Item] = []
    for disk, own in zip(range(len(position), 0, -1), position, strict=True):
        if own == peg:
            continue
        spare = third_peg(own, peg)
        if is_allowed(own, peg, rules):
            backwards += [Call(disk - 1, spare, peg, own), Move(disk, own, peg)]
            peg = spare
        else:
            backwards += [Call(disk - 1, own, peg, spare), Move(disk, spare, peg)]
            backwards += [Call(disk - 1, peg, own, spare), Move(disk, own, spare)]
    return backwards[::-1]


def gather_by_parking(position: str, peg: str, pegs: int) -> list[Item]:
    """Return the moves and calls of a way to a tower on `peg` with four or more pegs. It need not be the shortest.

    As Frame and Stewart do with a tower, it parks some small disks on one peg, gathers the rest without that peg, and
    brings the parked ones back. Of a few choices of the peg and of how many to park, it takes the best.
    """
    smallest_first = position[::-1]

    @cache
    def gather(low: int, high: int, target: str, usable: str) -> _Plan:
        """Return the plan that brings disks `low` + 1 to `high` to `target`, using only the pegs `usable`."""
        high = low + len(smallest_first[low:high].rstrip(target))
        if high == low:
            return _Plan(0, ())
        own = smallest_first[high - 1]
        if high == low + 1:
            return _Plan(1, (Move(high, own, target),))
        usual, choices = low + disks_to_park(high - low, len(usable)), []
        for parking in usable.replace(target, "").replace(own, ""):
            others = usable.replace(parking, "")
            there = smallest_first.rfind(parking, low, high) + 1  # The largest disk on that peg must be parked.
            for split in sorted({max(there, usual), there if there and len(usable) > 3 else max(there, usual)}):
                back = Call(split, parking, target, others.replace(target, ""), low)
                park, rest = gather(low, split, parking, usable), gather(split, high, target, others)
                choices.append((park.moves + rest.moves + move_count(back, "classic"), park, rest, back))
        moves, park, rest, back = min(choices, key=lambda choice: choice[0])
        return _Plan(moves, (*park.items, *rest.items, back))

    return list(gather(0, len(position), peg, PEGS[:pegs]).items)
