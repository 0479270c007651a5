"""Holds the state of a game on three pegs. A move makes a new game, and undoing moves an index."""

import random
from dataclasses import dataclass, replace
from typing import Literal

from topple.common.errors import ToppleError
from topple.hanoi.rules import Move, apply_move, top_disk, why_illegal
from topple.hanoi.shortest import distance
from topple.hanoi.solution import Solution

Grade = Literal["best", "neutral", "back"]
_GRADES: dict[int, Grade] = {-1: "best", 0: "neutral", 1: "back"}


@dataclass(frozen=True)
class Game:
    """A player's positions so far, with a grade for each move by whether it brought the goal nearer."""

    goal: str
    positions: tuple[str, ...]  # From the start, and on past `moves_made` if moves were undone.
    grades: tuple[Grade, ...] = ()
    moves_made: int = 0

    @property
    def position(self) -> str:
        return self.positions[self.moves_made]

    @property
    def minimum_moves(self) -> int:
        """The fewest moves from the start to the goal."""
        return distance(self.positions[0], self.goal)

    @property
    def moves_left(self) -> int:
        """The fewest moves from the current position to the goal."""
        return distance(self.position, self.goal)

    @property
    def hint(self) -> Move | None:
        """The first move of a shortest way to the goal, or None at the goal."""
        return Solution(self.position, self.goal).move_at(0)

    def with_move(self, source: str, target: str) -> "Game":
        """Return the game after a move, which discards any undone moves. Raises ToppleError if it is illegal."""
        if reason := why_illegal(self.position, source, target):
            raise ToppleError(reason)
        following = apply_move(self.position, Move(top_disk(self.position, source) or 0, source, target))
        grade = _GRADES[distance(following, self.goal) - self.moves_left]
        positions, grades = self.positions[: self.moves_made + 1], self.grades[: self.moves_made]
        return Game(self.goal, (*positions, following), (*grades, grade), self.moves_made + 1)

    def rewound(self, moves: int) -> "Game":
        """Return the game with up to `moves` moves undone, or redone if `moves` is negative."""
        return replace(self, moves_made=min(max(self.moves_made - moves, 0), len(self.grades)))


def random_puzzle(disks: int, rng: random.Random) -> Solution:
    """Return the solution of a random puzzle in which the largest disk must move."""
    start, goal = (peg + "".join(rng.choices("ABC", k=disks - 1)) for peg in rng.sample("ABC", 2))
    return Solution(start, goal)


def move_between(before: str, following: str) -> Move | None:
    """Return the move from one position to the other, or None unless they differ in exactly one disk."""
    changes = [Move(len(before) - i, a, b) for i, (a, b) in enumerate(zip(before, following, strict=False)) if a != b]
    return changes[0] if len(changes) == 1 and len(before) == len(following) else None
