"""Holds the state of a game under any rules. A move makes a new game, and undoing moves an index."""

import random
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from topple.common.errors import ToppleError
from topple.hanoi.rules import Move, apply_move, is_tower, top_disk, why_illegal
from topple.hanoi.search import is_searchable, search_moves
from topple.hanoi.solution import Solution

Grade = Literal["best", "neutral", "back", "unknown"]


class Way(NamedTuple):
    """The best known way on from a position, which is the rest of `solution` after `step` moves."""

    position: str
    solution: Solution
    step: int
    is_shortest: bool  # Whether that is proved.

    @property
    def moves(self) -> int:
        return self.solution.total_moves - self.step


@dataclass(frozen=True)
class Game:
    """A player's positions so far, each with its way to the goal. Make one with `new_game`."""

    ways: tuple[Way, ...]  # From the start, and on past `moves_made` if moves were undone.
    grades: tuple[Grade, ...] = ()  # Whether each move brought the goal nearer, where that can be proved.
    moves_made: int = 0

    @property
    def puzzle(self) -> Solution:
        """The solution from the game's start."""
        return self.ways[0].solution

    @property
    def goal(self) -> str:
        return self.puzzle.goal

    @property
    def positions(self) -> tuple[str, ...]:
        return tuple(way.position for way in self.ways)

    @property
    def way(self) -> Way:
        """The best known solution from the current position."""
        return self.ways[self.moves_made]

    @property
    def position(self) -> str:
        return self.way.position

    @property
    def moves_left(self) -> int:
        """The fewest moves known from the current position to the goal."""
        return self.way.moves

    @property
    def hint(self) -> Move | None:
        """The first move of the best known way to the goal, or None at the goal."""
        return self.way.solution.move_at(self.way.step)

    @property
    def is_on_wrong_peg(self) -> bool:
        """Whether the player has rebuilt the whole tower on a peg that is neither the goal nor on the way to it."""
        is_rebuilt = is_tower(self.position) and self.position not in (self.puzzle.start, self.goal)
        return is_rebuilt and is_tower(self.goal) and self.grades[self.moves_made - 1] != "best"

    def with_move(self, source: str, target: str) -> "Game":
        """Return the game after a move, which discards any undone moves. Raises ToppleError if it is illegal."""
        if reason := why_illegal(self.position, source, target, self.puzzle.rules):
            raise ToppleError(reason)
        before, move = self.way, Move(top_disk(self.position, source) or 0, source, target)
        after = _way_from(replace(self.puzzle, start=apply_move(self.position, move)))
        if move == self.hint and after.moves >= before.moves:  # A new plan must not lead the hints in a circle.
            after = Way(after.position, before.solution, before.step + 1, False)
        if before.is_shortest and after.moves < before.moves:  # One move cannot save more than one.
            after = after._replace(is_shortest=True)
        ways, grades = self.ways[: self.moves_made + 1], self.grades[: self.moves_made]
        return Game((*ways, after), (*grades, _grade(before, after)), self.moves_made + 1)

    def rewound(self, moves: int) -> "Game":
        """Return the game with up to `moves` moves undone, or redone if `moves` is negative."""
        return replace(self, moves_made=min(max(self.moves_made - moves, 0), len(self.grades)))


def new_game(puzzle: Solution) -> Game:
    """Return a game with a puzzle's start, goal and rules."""
    return Game((_way_from(puzzle),))


def record_key(puzzle: Solution) -> str | None:
    """Return the name under which a puzzle's record is kept, or None unless it goes from tower to tower."""
    if not (is_tower(puzzle.start) and is_tower(puzzle.goal)):
        return None
    key = f"best with {len(puzzle.goal)} disks"
    if puzzle.rules != "classic":  # Some pegs are farther apart than others.
        return f"{key}, {puzzle.rules}, {puzzle.start[0]} to {puzzle.goal[0]}"
    return key if puzzle.pegs == 3 else f"{key}, {puzzle.pegs} pegs"


def _way_from(solution: Solution) -> Way:
    """Return the whole of a solution as a way. The search may prove what Frame and Stewart's method does not."""
    puzzle = solution.start, solution.goal[0], solution.pegs
    is_shortest = solution.is_proved_shortest or (
        is_searchable(*puzzle) and len(search_moves(*puzzle)) == solution.total_moves
    )
    return Way(solution.start, solution, 0, is_shortest)


def _grade(before: Way, after: Way) -> Grade:
    if not (before.is_shortest and after.is_shortest):
        return "unknown"
    return "best" if after.moves < before.moves else "neutral" if after.moves == before.moves else "back"


def random_puzzle(disks: int, rng: random.Random) -> Solution:
    """Return the solution of a random puzzle in which the largest disk must move."""
    start, goal = (peg + "".join(rng.choices("ABC", k=disks - 1)) for peg in rng.sample("ABC", 2))
    return Solution(start, goal)


def move_between(before: str, following: str) -> Move | None:
    """Return the move from one position to the other, or None unless they differ in exactly one disk."""
    changes = [Move(len(before) - i, a, b) for i, (a, b) in enumerate(zip(before, following, strict=False)) if a != b]
    return changes[0] if len(changes) == 1 and len(before) == len(following) else None
