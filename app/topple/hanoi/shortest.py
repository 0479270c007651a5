"""Finds the shortest way between any two positions on three pegs, in time proportional to the number of disks.

Disks that agree at the large end never move. The largest that differs moves once, with all smaller ones
gathered on the third peg, or twice, by way of the third peg. Either can be the shorter.
"""

from topple.hanoi.gathering import gather_on_three_pegs
from topple.hanoi.rules import Move, third_peg
from topple.hanoi.towers import Item, move_count, tower_call


def shortest_plan(start: str, goal: str) -> list[Item]:
    """Return the single moves and whole-tower calls that make up a shortest solution."""
    index = next((i for i, (a, b) in enumerate(zip(start, goal, strict=True)) if a != b), None)
    if index is None:
        return []
    disk, source, target = len(start) - index, start[index], goal[index]
    spare, before, wanted = third_peg(source, target), start[index + 1 :], goal[index + 1 :]
    once = [*gather_on_three_pegs(before, spare), Move(disk, source, target), *_scatter(spare, wanted)]
    stopover = Move(disk, source, spare), tower_call(disk - 1, target, source), Move(disk, spare, target)
    return min(once, [*gather_on_three_pegs(before, target), *stopover, *_scatter(source, wanted)], key=_total_moves)


def distance(start: str, goal: str) -> int:
    """Return the fewest moves from one position to another."""
    return _total_moves(shortest_plan(start, goal))


def _total_moves(items: list[Item]) -> int:
    return sum(move_count(item, "classic") for item in items)


def _scatter(peg: str, position: str) -> list[Item]:
    """Return the moves and calls that take a tower on `peg` apart into a position."""
    backwards = reversed(gather_on_three_pegs(position, peg))
    return [item._replace(source=item.target, target=item.source) for item in backwards]
