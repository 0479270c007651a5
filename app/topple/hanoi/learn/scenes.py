"""Describes what a step of Learn puts on the pegs and the slider."""

from itertools import pairwise
from typing import NamedTuple

from topple.hanoi.game import move_between
from topple.hanoi.rules import Move
from topple.hanoi.solution import Solution


class Scene(NamedTuple):
    """A position with its arrow and its words. `tone` is "good", "bad" or "", and `lit` are the disks to light."""

    position: str
    arrow: Move | None
    caption: str
    tone: str = ""
    remark: str = ""
    lit: range | None = None
    held: str | None = None


class Script(NamedTuple):
    """A scene for each step of the slider, and the step to begin at. With only one scene, the slider is put away."""

    puzzle: Solution
    scenes: tuple[Scene, ...]
    step: int = 0

    def large_moves(self, first: int, last: int, shortest: int) -> list[tuple[int, int]]:
        """Return the step and disk of the moves between two steps. A script is so short that none is left out."""
        moves = (move_between(one.position, other.position) for one, other in pairwise(self.scenes))
        return [(step, move.disk) for step, move in enumerate(moves) if move and first <= step < last]
