"""Defines pegs, positions and moves, and what makes a move legal."""

from typing import NamedTuple

from topple.common.errors import ToppleError

PEGS = "ABCDEF"
MAX_DISKS = 1000
RESTRICTIONS = {
    "cyclic": "Disks may only go from A to B, from B to C, and from C to A.",
    "adjacent": "Disks may only go to the next peg.",
}
_FORBIDDEN = {"classic": (), "cyclic": ("BA", "CB", "AC"), "adjacent": ("AC", "CA")}


class Move(NamedTuple):
    """Disk `disk` goes from peg `source` to peg `target`."""

    disk: int
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.disk} {self.source} {self.target}"

    def in_words(self) -> str:
        return f"Move disk {self.disk} from {self.source} to {self.target}"


def move_fields(move: Move | None) -> dict[str, object] | None:
    """Return a move as JSON gives it."""
    return None if move is None else {"disk": move.disk, "from": move.source, "to": move.target}


def third_peg(one: str, other: str) -> str:
    """Return whichever of A, B and C is neither of the two given pegs."""
    return "ABC"[3 - "ABC".index(one) - "ABC".index(other)]


def top_disk(position: str, peg: str) -> int | None:
    """Return the smallest disk on a peg, or None if the peg is empty."""
    index = position.rfind(peg)
    return None if index < 0 else len(position) - index


def apply_move(position: str, move: Move) -> str:
    """Return the position after a move, without checking that the move is legal."""
    index = len(position) - move.disk
    return position[:index] + move.target + position[index + 1 :]


def check_disks(disks: int) -> None:
    """Raise ToppleError unless `disks` is a whole number from 1 to MAX_DISKS."""
    if not isinstance(disks, int) or not 1 <= disks <= MAX_DISKS:
        raise ToppleError(f"The number of disks must be a whole number from 1 to {MAX_DISKS:,}, not {disks}.")


def check_step(step: int, total: int) -> None:
    """Raise ToppleError unless `step` is a whole number from 0 to `total`."""
    if not isinstance(step, int) or not 0 <= step <= total:
        raise ToppleError(f"There is no such step; give a whole number from 0 to {total}.")


def is_allowed(source: str, target: str, rules: str) -> bool:
    """Return whether the rules let a disk go straight from one peg to another."""
    return source + target not in _FORBIDDEN[rules]


def why_illegal(position: str, source: str, target: str, rules: str = "classic") -> str:
    """Return why the rules forbid moving the top disk of `source` to `target`, or "" if they allow it."""
    disk, below = top_disk(position, source), top_disk(position, target)
    if disk is None:
        return f"Peg {source} is empty."
    if source == target:
        return f"Disk {disk} is on {source} already."
    if not is_allowed(source, target, rules):
        return f"From {source}, a disk may only go to {third_peg(source, target)}."
    if below is not None and below < disk:
        return f"Disk {disk} cannot go on disk {below}, which is smaller."
    return ""


def parse_position(text: str, disks: int | None = None, pegs: int = 3) -> str:
    """Return the position that a user typed, or raise ToppleError.

    With `disks` given, one letter stands for a whole tower.
    """
    position = "".join(str(text).split()).upper()
    if not position or not set(position) <= set(PEGS[:pegs]):
        raise ToppleError(
            f"Write a position as one letter from A to {PEGS[pegs - 1]} for each disk, largest first, "
            f"not {str(text)[:40]!r}."
        )
    if disks and len(position) not in (1, disks):
        raise ToppleError(f"That position has {len(position)} letters; give one for each of the {disks} disks.")
    return position * disks if disks and len(position) == 1 else position


def is_tower(position: str) -> bool:
    """Return whether all the disks are on one peg."""
    return len(set(position)) == 1
