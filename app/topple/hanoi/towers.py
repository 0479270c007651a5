"""Moves a whole tower under each set of rules, by a recursion whose move counts are known beforehand."""

from functools import cache
from itertools import permutations
from typing import NamedTuple

from topple.hanoi.rules import MAX_DISKS, PEGS, Move, is_allowed

RULES = ("classic", "cyclic", "adjacent")


class Call(NamedTuple):
    """A recursive call that moves disks `low` + 1 to `high` from `source` to `target`, by way of the pegs `spares`."""

    high: int
    source: str
    target: str
    spares: str
    low: int = 0


Item = Call | Move


class _FrameStewart(NamedTuple):
    """The least number of moves, and how many disks to park for it, both indexed by the number of disks."""

    moves: list[int]
    parked: list[int]


def tower_call(disks: int, source: str, target: str, pegs: int = 3) -> Call:
    """Return the call that moves a whole tower, with all the other pegs as spares."""
    return Call(disks, source, target, "".join(peg for peg in PEGS[:pegs] if peg not in (source, target)))


def expand_call(call: Call, rules: str) -> tuple[Item, ...]:
    """Return the moves and smaller calls that a call of one or more disks consists of."""
    high, source, target, spares, low = call
    spare, others = spares[0], spares[1:]
    if others and high - low > 1:  # Frame and Stewart: park some, move the rest with one peg fewer.
        split = low + disks_to_park(high - low, len(spares) + 2)
        return (
            Call(split, source, spare, target + others, low),
            Call(high, source, target, others, split),
            Call(split, spare, target, source + others, low),
        )
    if not is_allowed(source, target, rules):  # The largest disk must stop over on the third peg.
        across, back = Call(high - 1, source, target, spare, low), Call(high - 1, target, source, spare, low)
        return across, Move(high, source, spare), back, Move(high, spare, target), across
    return (
        Call(high - 1, source, spare, target, low),
        Move(high, source, target),
        Call(high - 1, spare, target, source, low),
    )


def disks_to_park(disks: int, pegs: int) -> int:
    """Return how many of a tower's disks are best set aside on one peg while the rest move."""
    return disks - 1 if pegs == 3 else _frame_stewart(pegs - 2).parked[disks]


def move_count(item: Item, rules: str) -> int:
    """Return how many moves an item takes, without expanding it."""
    if isinstance(item, Move):
        return 1
    if len(item.spares) > 1:
        return _frame_stewart(len(item.spares)).moves[item.high - item.low]
    if rules == "classic":
        return (1 << (item.high - item.low)) - 1
    return _restricted_counts(rules)[item.high][item.source + item.target]


@cache
def _frame_stewart(spares: int) -> _FrameStewart:
    """Return the Frame-Stewart tables for a number of spare pegs.

    Both terms of 2 moves[parked] + fewer[rest] are convex, so each further disk joins whichever costs less.
    """
    fewer = _frame_stewart(spares - 1).moves if spares > 2 else [2**n - 1 for n in range(MAX_DISKS + 1)]
    moves, parked = [0, 1], [0, 0]
    for disks in range(2, MAX_DISKS + 1):
        cost, best = min((2 * moves[k] + fewer[disks - k], k) for k in (max(parked[-1], 1), parked[-1] + 1))
        moves.append(cost)
        parked.append(best)
    return _FrameStewart(moves, parked)


@cache
def _restricted_counts(rules: str) -> list[dict[str, int]]:
    """Return the move counts under the cyclic or adjacent rules, by number of disks and then by pegs, such as "AC"."""
    table = [{a + b: 0 for a, b in permutations("ABC", 2)}]
    for _ in range(MAX_DISKS):
        less = table[-1]
        table.append(
            {
                a + b: 2 * less[a + b] + less[b + a] + 2
                if not is_allowed(a, b, rules)
                else less[a + c] + 1 + less[c + b]
                for a, b, c in permutations("ABC")
            }
        )
    return table
