"""Solves the classic puzzle, a whole tower from one of three pegs to another, by binary restore and by recursion.

Moving n disks takes 2^n - 1 moves, and the largest disk makes the middle one. So the top bit of a step says
whether that disk has moved, and the other bits are a step of the same puzzle with one disk fewer.
"""

from collections.abc import Iterator

from topple.common.errors import ToppleError
from topple.hanoi.rules import Move, check_disks, check_step, third_peg


def position_at(disks: int, step: int, source: str = "A", target: str = "B") -> str:
    """Return the position after `step` moves, in time proportional to `disks`."""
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
    """Return the move that comes after `step` moves, or None at the end."""
    before = position_at(disks, step, source, target)
    disk = (step ^ (step + 1)).bit_length()
    if disk > disks:
        return None
    return Move(disk, before[-disk], position_at(disks, step + 1, source, target)[-disk])


def moves(disks: int, source: str = "A", target: str = "B") -> Iterator[Move]:
    """Yield every move in turn. The recursion keeps its own stack, as 1,000 disks would overflow Python's."""
    _check(disks, 0, source, target)
    stack: list[tuple[int, str, str, str]] = []
    spare = third_peg(source, target)
    while disks or stack:
        while disks:  # Clear the way.
            stack.append((disks, source, target, spare))
            disks, target, spare = disks - 1, spare, target
        disks, source, target, spare = stack.pop()
        yield Move(disks, source, target)
        disks, source, spare = disks - 1, spare, source  # Rebuild.


def _check(disks: int, step: int, source: str, target: str) -> None:
    """Raise ToppleError unless the disks, the step and the two pegs are valid."""
    check_disks(disks)
    check_step(step, 2**disks - 1)
    if source == target or not {source, target} <= {"A", "B", "C"}:
        raise ToppleError(f"Give two different pegs of A, B and C, not {source!r} and {target!r}.")
