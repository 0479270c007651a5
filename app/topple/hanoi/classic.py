"""The classic puzzle, a whole tower from one of three pegs to another: binary restore, and the recursion.

Moving n disks takes 2^n - 1 moves, and the largest disk makes the middle one. So the top bit of a step says
whether that disk has moved, and the other bits are a step of the same puzzle with one disk fewer.
"""

from collections.abc import Iterator

from topple.common.errors import ToppleError
from topple.hanoi.rules import Move, check_disks, check_step, third_peg


def position_at(disks: int, step: int, source: str = "A", target: str = "B") -> str:
    """The position after `step` moves, in time proportional to `disks`."""
    _check(disks, step, source, target)
    spare = third_peg(source, target)
    pegs = []
    for bit in f"{step:0{disks}b}":
        if bit == "1":
            pegs.append(target)
            source, spare = spare, source
        else:
            pegs.append(source)
            target, spare = spare, target
    return "".join(pegs)


def move_at(disks: int, step: int, source: str = "A", target: str = "B") -> Move | None:
    """The move that comes after `step` moves, or None at the end."""
    before = position_at(disks, step, source, target)
    disk = (step ^ (step + 1)).bit_length()
    if disk > disks:
        return None
    return Move(disk, before[-disk], position_at(disks, step + 1, source, target)[-disk])


def moves(disks: int, source: str = "A", target: str = "B") -> Iterator[Move]:
    """Every move in turn, by the recursion. Its stack is a list, as 1,000 disks would overflow Python's."""
    _check(disks, 0, source, target)
    waiting: list[tuple[int, str, str, str]] = []
    spare = third_peg(source, target)
    while disks or waiting:
        while disks:  # Clear the way.
            waiting.append((disks, source, target, spare))
            disks, target, spare = disks - 1, spare, target
        disks, source, target, spare = waiting.pop()
        yield Move(disks, source, target)
        disks, source, spare = disks - 1, spare, source  # Rebuild.


def _check(disks: int, step: int, source: str, target: str) -> None:
    check_disks(disks)
    check_step(step, 2**disks - 1)
    if source == target or not {source, target} <= {"A", "B", "C"}:
        raise ToppleError(f"Give two different pegs of A, B and C, not {source!r} and {target!r}.")
