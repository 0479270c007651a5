"""Defines what every explanation beside the pegs is given, and what it may ask of the tab."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from topple.hanoi.solution import Solution

if TYPE_CHECKING:
    from topple.hanoi.review import Review


@dataclass(frozen=True)
class Moment:
    """What the tab is showing. In a game, `solution` is the shortest way on from the player's position."""

    solution: Solution
    step: int = 0
    trail: Sequence[str] = ()  # The latest positions that a player or a list has passed through.
    review: "Review | None" = None  # The list of moves that `step` counts in, if there is one.
    is_playing: bool = False
    is_learning: bool = False  # Learn has the panel to itself, as the other pages would give its answers away.

    @property
    def follows_solution(self) -> bool:
        """Whether `step` is a step of the solution, and not of a game or a list."""
        return not self.trail


class Explanation(QWidget):
    """A page of the side panel. Its text grows with the font that it is given; see `text_size.text_scale`."""

    jumped = Signal(object)  # The slider should go to this step.
    highlighted = Signal(object)  # A range of disks to light on the board, a `CallView` to show there, or None.
    placed = Signal(object)  # How many of the largest disks the board should show, or None for all.

    def show_moment(self, moment: Moment) -> None:
        """Explain a moment. This is called for each frame of a drag, so it must be quick."""
        raise NotImplementedError

    def figure(self) -> QWidget | None:
        """Return a new, hidden widget with the page's diagram alone, to be saved as a picture; or None."""
        return None

    def controls(self) -> Sequence[QWidget]:
        """Return the buttons and hints that a saved picture leaves out."""
        return ()
