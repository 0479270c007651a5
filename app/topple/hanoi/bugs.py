"""Names the bug in a student's recursion, by running each usual faulty program and comparing what it prints.

A bug is named only if its program prints the whole list, move for move, with any disk numbers that the list gives.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import permutations, product, zip_longest
from typing import NamedTuple

from topple.common.number_format import format_count
from topple.common.progress import checkpoint
from topple.hanoi.notation import ListedMove
from topple.hanoi.program import FIRST, MOVE, SECOND, Program, Roles
from topple.hanoi.rules import Move, third_peg

_ROLES = ("source", "target", "spare")
_MOST_ALTERNATIVES = 3  # A list so short that more bugs print it is evidence for none.


class Bug(NamedTuple):
    """A bug's short name, and a sentence that says what the program does."""

    name: str
    description: str


def find_bugs(entries: Sequence[ListedMove], disks: int, source: str, target: str) -> list[Bug]:
    """Return the bugs of which each alone would print a list, when a tower should go from `source` to `target`."""
    spare, right = third_peg(source, target), Program()
    pegs = (source, target, spare)
    size = len(entries).bit_length()
    is_whole = len(entries) == 2**size - 1  # Otherwise the right recursion cannot have printed it.
    if is_whole and size == disks and _prints(right.moves(disks, pegs), entries, compares_disks=False):
        misnumbered = Bug("Wrong disk numbers", "Every move has the right pegs, but the disks are numbered wrongly.")
        return [] if _prints(right.moves(disks, pegs), entries) else [misnumbered]
    bugs = [bug for bug, program in _single_bugs() if _prints(program.moves(disks, pegs), entries)]
    if is_whole and size == disks:
        starts = permutations(range(3))
        bugs += [_wrong_start(each) for each in starts if _prints(right.moves(size, [pegs[i] for i in each]), entries)]
    elif is_whole and _prints(right.moves(size, pegs), entries):
        bugs.append(_wrong_size(size, disks))
    bugs = bugs or [bug for bug, program in _double_bugs() if _prints(program.moves(disks, pegs), entries)]
    bugs = list(dict.fromkeys(bugs))
    return bugs if len(bugs) <= _MOST_ALTERNATIVES else []


def _prints(moves: Iterator[Move], entries: Sequence[ListedMove], compares_disks: bool = True) -> bool:
    """Return whether the moves are exactly those of a list. It stops at the first that differs."""
    checkpoint()
    return all(
        move is not None
        and entry is not None
        and (move.source, move.target) == (entry.source, entry.target)
        and (not compares_disks or entry.disk in (None, move.disk))
        for move, entry in zip_longest(moves, entries)
    )


def _way(roles: Roles) -> str:
    return f"from {_ROLES[roles[0]]} to {_ROLES[roles[1]]}"


@cache
def _single_bugs() -> list[tuple[Bug, Program]]:
    """Return each bug with its program, both with n = 0 as the base case and with n = 1."""
    bugs = [*_faulty_calls(), *_faulty_moves()]
    return [*bugs, *((bug, replace(program, base=[MOVE])) for bug, program in bugs), *_faulty_base_cases()]


def _faulty_calls() -> Iterator[tuple[Bug, Program]]:
    for roles in permutations(range(3)):
        for which, right, program in (
            ("first", FIRST, Program(first=roles)),
            ("second", SECOND, Program(second=roles)),
        ):
            if roles != right:
                says = f"The {which} call goes {_way(roles)}, not {_way(right)}."
                yield Bug(f"Pegs swapped in the {which} call", says), program
    says = "The smaller disks are not moved out of the way before the largest moves."
    yield Bug("First call missing", says), Program(body=("move", "second"))
    says = "The smaller disks are not brought back onto the largest after it has moved."
    yield Bug("Second call missing", says), Program(body=("first", "move"))
    says = "The call that rebuilds the tower comes before the one that clears the way."
    yield Bug("Calls in the wrong order", says), Program(body=("second", "move", "first"))


def _faulty_moves() -> Iterator[tuple[Bug, Program]]:
    for where, body in (("before", ("move", "first", "second")), ("after", ("first", "second", "move"))):
        says = f"The move is printed {where} both recursive calls, not between them."
        yield Bug(f"Move printed {where} the calls", says), Program(body=body)
    for roles in permutations(range(3), 2):
        if roles != MOVE:
            name = "Source and target reversed" if roles == MOVE[::-1] else "Move printed with the wrong pegs"
            yield Bug(name, f"The move is printed {_way(roles)}, not {_way(MOVE)}."), Program(move=roles)


def _faulty_base_cases() -> Iterator[tuple[Bug, Program]]:
    yield Bug("Base case moves nothing", "At n = 1 it returns without moving the disk."), Program(base=[])
    says = "At n = 1 it moves the disk, carries on, and moves it again."
    yield Bug("Base case does not return", says), Program(base=[MOVE, MOVE])
    says = "Only the base case prints a move; there is none between the two calls."
    yield Bug("Move missing", says), Program(body=("first", "second"), base=[MOVE])
    for roles in permutations(range(3), 2):
        if roles != MOVE:
            says = f"At n = 1 it moves the disk {_way(roles)}, not {_way(MOVE)}."
            yield Bug("Wrong pegs in the base case", says), Program(base=[roles])


def _double_bugs() -> Iterator[tuple[Bug, Program]]:
    for first, second in product(permutations(range(3)), repeat=2):
        if first != FIRST and second != SECOND:
            says = (
                f"The recursive calls go {_way(first)} and {_way(second)}, "
                f"where they should go {_way(FIRST)} and {_way(SECOND)}."
            )
            yield Bug("Pegs swapped in both calls", says), Program(first=first, second=second)


def _wrong_start(roles: Roles) -> Bug:
    names: dict[Roles, str] = {(1, 0, 2): "Source and target reversed", (0, 2, 1): "Target and spare swapped"}
    says = f"The recursion is right, but it is asked to move the tower {_way(roles)}."
    return Bug(names.get(roles, "Started with the wrong pegs"), says)


def _wrong_size(size: int, disks: int) -> Bug:
    says = f"It is the right solution for {format_count(size, 'disk')}, not {disks}"
    if size == disks + 1:
        return Bug("One disk too many", f"{says}, as when the base case n = 0 also moves a disk.")
    return Bug("One disk too few" if size == disks - 1 else "Wrong number of disks", f"{says}.")
