"""Defines the puzzle that lists of moves are marked against."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Assignment:
    """What the teacher has set. Whatever is left open is taken from the lists themselves."""

    start: str
    goal: str | None = None  # A position, or a peg for a whole tower. None leaves it open.
    fixes_disks: bool = True  # If not, `start` is a tower, and only its peg counts.
    rules: str = "classic"
    pegs: int = 3  # Lists are marked on three only.

    def goal_for(self, disks: int) -> str | None:
        """Return the goal as a position of so many disks, or None if it is open."""
        return self.goal * disks if self.goal and len(self.goal) == 1 else self.goal
