"""Treats a solution as a tree of calls. One descent reaches any step, so no move is ever stored or replayed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from topple.common.errors import ToppleError
from topple.hanoi import classic
from topple.hanoi.gathering import gather_by_parking, gather_on_three_pegs
from topple.hanoi.rules import PEGS, Move, apply_move, check_disks, check_step, is_tower, parse_position
from topple.hanoi.search import is_searchable, search_moves
from topple.hanoi.shortest import shortest_plan
from topple.hanoi.towers import RULES, Call, Item, expand_call, move_count, tower_call


class Frame(NamedTuple):
    """A call on the stack, with its first and last step. Item number `phase` of its `phases` items is under way."""

    call: Call
    first: int
    last: int
    phase: int
    phases: int


@dataclass(frozen=True)
class Solution:
    """The moves from `start` to `goal`, any of which can be looked up directly. Make one with `solve`."""

    start: str
    goal: str
    pegs: int = 3
    rules: str = "classic"

    @cached_property
    def total_moves(self) -> int:
        return sum(move_count(item, self.rules) for item in self._items)

    @property
    def is_proved_shortest(self) -> bool:
        """Whether no shorter solution can exist.

        For a tower on five or more pegs, that is believed but not proved. From other positions on four or more pegs,
        it is known only where there are few enough disks to search.
        """
        if self.pegs == 3 or is_tower(self.start):
            return self.pegs <= 4
        is_rest_a_tower = self.pegs == 4 and is_tower(self.start.lstrip(self.goal[0]))
        return is_rest_a_tower or is_searchable(self.start, self.goal[0], self.pegs)

    def position_at(self, step: int) -> str:
        """Return the position after `step` moves."""
        check_step(step, self.total_moves)
        if is_classic_puzzle(self):
            return classic.position_at(len(self.start), step, self.start[0], self.goal[0])
        position = self.start
        for passed, _ in _descend_to(self, step):
            for item in passed:
                position = _apply_item(position, item)
        return position

    def move_at(self, step: int) -> Move | None:
        """Return the move that comes after `step` moves, or None at the end."""
        check_step(step, self.total_moves)
        if is_classic_puzzle(self):
            return classic.move_at(len(self.start), step, self.start[0], self.goal[0])
        *_, (_, last) = _descend_to(self, step)
        return last if isinstance(last, Move) else None

    def moves(self) -> Iterator[Move]:
        """Yield every move in turn, using memory proportional to the number of disks."""
        if is_classic_puzzle(self):
            yield from classic.moves(len(self.start), self.start[0], self.goal[0])
            return
        stack = list(reversed(self._items))
        while stack:
            if isinstance(item := stack.pop(), Move):
                yield item
            elif item.high > item.low:
                stack += reversed(expand_call(item, self.rules))

    def find(self, position: str) -> int | None:
        """Return the step at which a position comes up, or None if the solution does not pass through it."""
        position = parse_position(position, len(self.start), self.pegs)
        stack: list[tuple[Sequence[Item], str, int]] = [(self._items, self.start, 0)]
        while stack:
            items, current, step = stack.pop()
            for item in items:
                if current == position:
                    break
                following = _apply_item(current, item)
                if isinstance(item, Call) and item.high > item.low and following == _apply_item(position, item):
                    stack.append((expand_call(item, self.rules), current, step))
                current, step = following, step + move_count(item, self.rules)
            if current == position:
                return step
        return None

    @cached_property
    def _items(self) -> Sequence[Item]:
        """The top level of the tree: one call for a whole tower, or else the shortest plan known."""
        if is_tower(self.start) and is_tower(self.goal) and self.start != self.goal:
            return [tower_call(len(self.start), self.start[0], self.goal[0], self.pegs)]
        if has_classic_rules(self):
            return shortest_plan(self.start, self.goal)
        if not is_tower(self.goal):
            raise ToppleError("With other rules or more pegs, the goal must be a whole tower; give a peg.")
        if self.pegs == 3:
            return gather_on_three_pegs(self.start, self.goal[0], self.rules)
        if is_searchable(self.start, self.goal[0], self.pegs):
            return search_moves(self.start, self.goal[0], self.pegs)
        return gather_by_parking(self.start, self.goal[0], self.pegs)


def solve(disks: int, start: str = "A", goal: str = "B", *, pegs: int = 3, rules: str = "classic") -> Solution:
    """Return the shortest known solution of a puzzle. Raises ToppleError if the puzzle is not valid.

    `start` and `goal` are pegs, or with three pegs and the classic rules, any positions.
    """
    check_disks(disks)
    if pegs not in range(3, len(PEGS) + 1):
        raise ToppleError(f"The number of pegs must be from 3 to {len(PEGS)}, not {pegs}.")
    if rules not in RULES:
        raise ToppleError(f"The rules must be one of {', '.join(RULES)}, not {rules!r}.")
    if pegs > 3 and rules != "classic":
        raise ToppleError(f"The {rules} rules are for three pegs; change one or the other.")
    solution = Solution(parse_position(start, disks, pegs), parse_position(goal, disks, pegs), pegs, rules)
    if not (has_classic_rules(solution) or (is_tower(solution.start) and is_tower(solution.goal))):
        raise ToppleError("With other rules or more pegs, the start and the goal must be whole towers; give pegs.")
    return solution


def has_classic_rules(solution: Solution) -> bool:
    """Return whether the puzzle has three pegs and the classic rules, whatever its start and goal."""
    return (solution.pegs, solution.rules) == (3, "classic")


def is_classic_puzzle(solution: Solution) -> bool:
    """Return whether it moves a whole tower on three pegs by the classic rules.

    Each bit of a step then places one disk.
    """
    return has_classic_rules(solution) and len(solution._items) == 1 and isinstance(solution._items[0], Call)


def stack_at(solution: Solution, step: int) -> list[Frame]:
    """Return the calls that are under way at the move after `step` moves, outermost first."""
    frames: list[Frame] = []
    first, caller = 0, None
    for passed, item in _descend_to(solution, step):
        if caller:
            phases = len(expand_call(caller, solution.rules))
            frames.append(Frame(caller, first, first + move_count(caller, solution.rules), len(passed), phases))
        first += sum(move_count(each, solution.rules) for each in passed)
        caller = item if isinstance(item, Call) else None
    return frames


def top_level(solution: Solution) -> Sequence[Item]:
    """Return the moves and calls that lead from each of the solution's waypoints to the next."""
    return solution._items


def waypoints(solution: Solution) -> list[str]:
    """Return the positions, from start to goal, between which only one disk or one whole tower moves."""
    positions = [solution.start]
    for item in solution._items:
        positions.append(_apply_item(positions[-1], item))
    return positions


def large_moves(solution: Solution, first: int, last: int, shortest: int) -> list[tuple[int, int]]:
    """Return the step and disk of the moves between two steps, except those in calls shorter than `shortest`."""
    found, stack = [], [(solution._items, 0)]
    while stack:
        items, step = stack.pop()
        for item in items:
            moves = move_count(item, solution.rules)
            if step < last and step + moves > first:
                if isinstance(item, Move):
                    found.append((step, item.disk))
                elif moves >= max(shortest, 1):
                    stack.append((expand_call(item, solution.rules), step))
            step += moves
    return found


@lru_cache(maxsize=2)  # Each view of a step asks again.
def _descend_to(solution: Solution, step: int) -> Sequence[tuple[Sequence[Item], Item | None]]:
    """Return, for each level of the tree, the items done before `step` and the one under way (None at the end)."""
    items = solution._items
    levels: list[tuple[Sequence[Item], Item | None]] = []
    while True:
        for index, item in enumerate(items):
            if step < (moves := move_count(item, solution.rules)):
                levels.append((items[:index], item))
                break
            step -= moves
        else:
            return [*levels, (items, None)]
        if isinstance(item, Move):
            return levels
        items = expand_call(item, solution.rules)


def _apply_item(position: str, item: Item) -> str:
    """Return the position after a move or a whole call."""
    if isinstance(item, Move):
        return apply_move(position, item)
    disks = len(position)
    return position[: disks - item.high] + item.target * (item.high - item.low) + position[disks - item.low :]
