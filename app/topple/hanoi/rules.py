"""Pegs, positions and moves, and what makes a move legal."""

from typing import NamedTuple

from topple.errors import ToppleError

PEGS = "ABCDEF"
MAX_DISKS = 1000


class Move(NamedTuple):
    """Disk `disk` goes from peg `source` to peg `target`."""

    disk: int
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.disk} {self.source} {self.target}"

    def in_words(self) -> str:
        return f"Move disk {self.disk} from {self.source} to {self.target}"


def third_peg(one: str, other: str) -> str:
    """Of A, B and C, the one that is neither."""
    return "ABC"[3 - "ABC".index(one) - "ABC".index(other)]


def top_disk(position: str, peg: str) -> int | None:
    index = position.rfind(peg)
    return None if index < 0 else len(position) - index


def after(position: str, move: Move) -> str:
    index = len(position) - move.disk
    return position[:index] + move.target + position[index + 1 :]


def check_disks(disks: int) -> None:
    if not isinstance(disks, int) or not 1 <= disks <= MAX_DISKS:
        raise ToppleError(f"The number of disks must be a whole number from 1 to {MAX_DISKS:,}, not {disks}.")


def check_step(step: int, total: int) -> None:
    if not isinstance(step, int) or not 0 <= step <= total:
        raise ToppleError(f"There is no such step; give a whole number from 0 to {total}.")
