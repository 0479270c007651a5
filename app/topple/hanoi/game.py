"""A game on three pegs. A move makes a new game, and undoing moves an index."""

import random
from dataclasses import dataclass, replace
from typing import Literal

from topple.common.errors import ToppleError
from topple.hanoi.rules import Move, after, top_disk, why_illegal
from topple.hanoi.shortest import distance
from topple.hanoi.solution import Solution

Grade = Literal["best", "neutral", "back"]
_GRADES: dict[int, Grade] = {-1: "best", 0: "neutral", 1: "back"}


@dataclass(frozen=True)
class Game:
    goal: str
    positions: tuple[str, ...]  # From the start, and on past `made` if moves were undone.
    grades: tuple[Grade, ...] = ()
    made: int = 0

    @property
    def position(self) -> str:
        return self.positions[self.made]

    @property
    def minimum(self) -> int:
        return distance(self.positions[0], self.goal)

    @property
    def left(self) -> int:
        return distance(self.position, self.goal)

    @property
    def hint(self) -> Move | None:
        return Solution(self.position, self.goal).move_at(0)

    def moved(self, source: str, target: str) -> "Game":
        if reason := why_illegal(self.position, source, target):
            raise ToppleError(reason)
        following = after(self.position, Move(top_disk(self.position, source) or 0, source, target))
        grade = _GRADES[distance(following, self.goal) - self.left]
        positions, grades = self.positions[: self.made + 1], self.grades[: self.made]
        return Game(self.goal, (*positions, following), (*grades, grade), self.made + 1)

    def rewound(self, moves: int) -> "Game":
        """Undo so many moves; redo, if it is negative."""
        return replace(self, made=min(max(self.made - moves, 0), len(self.grades)))


def random_puzzle(disks: int, chance: random.Random) -> Solution:
    """The largest disk must move, so that the puzzle is as large as it looks."""
    start, goal = (peg + "".join(chance.choices("ABC", k=disks - 1)) for peg in chance.sample("ABC", 2))
    return Solution(start, goal)


def move_between(before: str, following: str) -> Move | None:
    """The move of the one disk in which two positions differ."""
    changes = [Move(len(before) - i, a, b) for i, (a, b) in enumerate(zip(before, following, strict=False)) if a != b]
    return changes[0] if len(changes) == 1 and len(before) == len(following) else None
