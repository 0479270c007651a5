"""A solution as a tree of calls. Any step is reached by one descent, so no move is ever stored or replayed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from topple.common.errors import ToppleError
from topple.hanoi import classic
from topple.hanoi.rules import PEGS, Move, after, check_disks, check_step, is_tower, parse_position
from topple.hanoi.shortest import shortest_plan
from topple.hanoi.towers import RULES, Call, Item, length, plan, tower_call


class Frame(NamedTuple):
    """A call on the stack: the steps at which it begins and ends, and which of its items is under way."""

    call: Call
    first: int
    last: int
    phase: int
    phases: int


@dataclass(frozen=True)
class Solution:
    """Make one with `solve`."""

    start: str
    goal: str
    pegs: int = 3
    rules: str = "classic"

    @cached_property
    def total_moves(self) -> int:
        return sum(length(item, self.rules) for item in self._items)

    @property
    def is_proved_shortest(self) -> bool:
        """For five or more pegs, nobody knows a shorter solution, and nobody has proved that there is none."""
        return self.pegs <= 4

    def position_at(self, step: int) -> str:
        check_step(step, self.total_moves)
        if is_binary(self):
            return classic.position_at(len(self.start), step, self.start[0], self.goal[0])
        position = self.start
        for passed, _ in _descent(self, step):
            for item in passed:
                position = _after(position, item)
        return position

    def move_at(self, step: int) -> Move | None:
        """The move that comes after `step` moves, or None at the end."""
        check_step(step, self.total_moves)
        if is_binary(self):
            return classic.move_at(len(self.start), step, self.start[0], self.goal[0])
        *_, (_, last) = _descent(self, step)
        return last if isinstance(last, Move) else None

    def moves(self) -> Iterator[Move]:
        """Every move in turn, in memory proportional to the number of disks."""
        if is_binary(self):
            yield from classic.moves(len(self.start), self.start[0], self.goal[0])
            return
        waiting = list(reversed(self._items))
        while waiting:
            if isinstance(item := waiting.pop(), Move):
                yield item
            elif item.high > item.low:
                waiting += reversed(plan(item, self.rules))

    def find(self, position: str) -> int | None:
        """The step at which a position comes up, or None if the solution does not pass through it."""
        position = parse_position(position, len(self.start), self.pegs)
        waiting: list[tuple[Sequence[Item], str, int]] = [(self._items, self.start, 0)]
        while waiting:
            items, current, step = waiting.pop()
            for item in items:
                if current == position:
                    break
                following = _after(current, item)
                if isinstance(item, Call) and item.high > item.low and following == _after(position, item):
                    waiting.append((plan(item, self.rules), current, step))
                current, step = following, step + length(item, self.rules)
            if current == position:
                return step
        return None

    @cached_property
    def _items(self) -> Sequence[Item]:
        if is_tower(self.start) and is_tower(self.goal) and self.start != self.goal:
            return [tower_call(len(self.start), self.start[0], self.goal[0], self.pegs)]
        return shortest_plan(self.start, self.goal)


def solve(disks: int, start: str = "A", goal: str = "B", *, pegs: int = 3, rules: str = "classic") -> Solution:
    """`start` and `goal` are pegs, or with three pegs and the classic rules, any positions."""
    check_disks(disks)
    if pegs not in range(3, len(PEGS) + 1):
        raise ToppleError(f"The number of pegs must be from 3 to {len(PEGS)}, not {pegs}.")
    if rules not in RULES:
        raise ToppleError(f"The rules must be one of {', '.join(RULES)}, not {rules!r}.")
    if pegs > 3 and rules != "classic":
        raise ToppleError(f"The {rules} rules are for three pegs; change one or the other.")
    solution = Solution(parse_position(start, disks, pegs), parse_position(goal, disks, pegs), pegs, rules)
    if not (is_plain(solution) or (is_tower(solution.start) and is_tower(solution.goal))):
        raise ToppleError("With other rules or more pegs, the start and the goal must be whole towers; give pegs.")
    return solution


def is_plain(solution: Solution) -> bool:
    return (solution.pegs, solution.rules) == (3, "classic")


def is_binary(solution: Solution) -> bool:
    """Whether each bit of a step places one disk."""
    return is_plain(solution) and len(solution._items) == 1 and isinstance(solution._items[0], Call)


def stack_at(solution: Solution, step: int) -> list[Frame]:
    """The calls under way at the move that follows `step`, outermost first."""
    frames: list[Frame] = []
    first, caller = 0, None
    for passed, item in _descent(solution, step):
        if caller:
            phases = len(plan(caller, solution.rules))
            frames.append(Frame(caller, first, first + length(caller, solution.rules), len(passed), phases))
        first += sum(length(each, solution.rules) for each in passed)
        caller = item if isinstance(item, Call) else None
    return frames


def waypoints(solution: Solution) -> list[str]:
    """The positions between which only one disk, or one whole tower, moves."""
    positions = [solution.start]
    for item in solution._items:
        positions.append(_after(positions[-1], item))
    return positions


def large_moves(solution: Solution, first: int, last: int, shortest: int) -> list[tuple[int, int]]:
    """The step and disk of the moves between two steps, leaving out those inside calls shorter than `shortest`."""
    found, waiting = [], [(solution._items, 0)]
    while waiting:
        items, step = waiting.pop()
        for item in items:
            moves = length(item, solution.rules)
            if step < last and step + moves > first:
                if isinstance(item, Move):
                    found.append((step, item.disk))
                elif moves >= max(shortest, 1):
                    waiting.append((plan(item, solution.rules), step))
            step += moves
    return found


def _descent(solution: Solution, step: int) -> Iterator[tuple[Sequence[Item], Item | None]]:
    """At each level, the items that are done and the one under way; None if all are done."""
    items = solution._items
    while True:
        for index, item in enumerate(items):
            if step < (moves := length(item, solution.rules)):
                yield items[:index], item
                break
            step -= moves
        else:
            yield items, None
            return
        if isinstance(item, Move):
            return
        items = plan(item, solution.rules)


def _after(position: str, item: Item) -> str:
    if isinstance(item, Move):
        return after(position, item)
    disks = len(position)
    return position[: disks - item.high] + item.target * (item.high - item.low) + position[disks - item.low :]
