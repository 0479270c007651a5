"""Reads the lists of moves that people and their programs write, and says how it read them.

Each choice between readings rests on how the list is written, or else is named as a doubt.
"""

import re
from collections import Counter

from topple.common.errors import ToppleError
from topple.hanoi.lists.entries import MAX_CHARACTERS, MAX_MOVES, Line, ListedMove, MoveList, too_long
from topple.hanoi.lists.induction import find_moves
from topple.hanoi.lists.lines import separate_moves, split_lines, without_terminal_codes
from topple.hanoi.lists.peg_names import rename_pegs
from topple.hanoi.lists.pictures import without_pictures
from topple.hanoi.lists.printouts import Printout, count_disks, find_printouts, moves_between
from topple.hanoi.lists.remarks import find_crash, remark_on_other_lines
from topple.hanoi.lists.runs import choose_run, play_run
from topple.hanoi.lists.traces import split_off_trace
from topple.hanoi.lists.vocabulary import DISK
from topple.hanoi.rules import is_tower

__all__ = [
    "MAX_CHARACTERS",
    "MAX_MOVES",
    "ListedMove",
    "MoveList",
    "guess_disks_in",
    "read_moves",
    "without_terminal_codes",
]

_LINES_A_MOVE = 6  # The move, a heading, three pegs and a blank line.


def read_moves(text: str, start: str = "A") -> MoveList:
    """Return the moves in a text. Raises ToppleError if there are none, or too many.

    `start` is the position that the moves begin from. It decides whether pegs are numbered from 0 or from 1, and which
    peg an unknown name stands for. Of several runs, the one of its size is returned; with just a peg, the largest.
    """
    return _read(text, start)[0]


def guess_disks_in(text: str) -> int | None:
    """Return how many disks a list seems to be for, or None if it does not show that or cannot be read."""
    try:
        listing, printouts = _read(text, "A")
    except ToppleError:
        return None
    if (run := play_run(listing.entries, "A")).end:
        return run.disks
    if printouts:
        return count_disks(printouts)
    count = len(listing.entries)
    named = max(entry.disk or 0 for entry in listing.entries)
    if all(entry.disk for entry in listing.entries):
        return named
    return max(named, count.bit_length() if count & (count + 1) == 0 else 0) or None


def _read(text: str, start: str) -> tuple[MoveList, list[Printout]]:
    if len(text) > MAX_CHARACTERS or text.count("\n") > _LINES_A_MOVE * MAX_MOVES:
        raise too_long()
    printouts, lines = find_printouts(split_lines(text))
    written = _find_written_moves(without_pictures(lines), printouts, start)
    renamed = rename_pegs(written.entries, start, printouts[0].labels if printouts else ())
    numbered = _without_constant_disk(renamed.entries, lines) or _renumber_disks(renamed.entries, start, printouts)
    run = MoveList(numbered.entries, [])
    if is_tower(start):
        run = choose_run(numbered.entries, lines, start[0], len(start) if start[1:] else None)
    others = remark_on_other_lines(lines, written.entries, run.entries)
    remarks = run.remarks + renamed.remarks + written.remarks + others + numbered.remarks
    doubts = written.doubts + renamed.doubts + numbered.doubts + run.doubts
    return MoveList(run.entries, remarks, doubts, renamed.peg_doubt, next(iter(find_crash(lines)), "")), printouts


def _find_written_moves(lines: list[Line], printouts: list[Printout], start: str) -> MoveList:
    """Return the moves as the text names them, or else as its printouts of the pegs or its calls imply them."""
    traced, rest = split_off_trace(lines)
    found = find_moves(separate_moves(rest))
    if len(printouts) > 2 * len(found.entries) and len(printouts) > 1:
        remark = "The moves are read from the printed pegs, which are taken as A, B and C."
        found = MoveList(moves_between(printouts, start), [remark])
    found = found if found.entries else traced
    if len(found.entries) > MAX_MOVES:
        raise too_long()
    if not found.entries:
        advice = "There are no moves in it; write one a line, like A->C, 0-2 or 1 A C."
        raise ToppleError(" ".join([*crash, "There are no moves in it."]) if (crash := find_crash(lines)) else advice)
    return found


def _without_constant_disk(entries: list[ListedMove], lines: list[Line]) -> MoveList | None:
    """Return the moves without their disk, if it is a number that never changes.

    A bare 1 counts the disks that move. Any other may be a misprinted disk, so it stays, with a doubt if the pegs alone
    rebuild a tower.
    """
    first = entries[0]
    if len(entries) < 3 or first.disk is None or any(entry.disk != first.disk for entry in entries):
        return None
    bare = [entry._replace(disk=None) for entry in entries]
    text = next((line.text for line in lines if line.number == entries[-1].line), "")
    if first.disk == 1 and not any(map(DISK.fullmatch, re.findall(r"[^\W\d]+", text[:300]))):
        return MoveList(bare, ["Every move has the number 1, so it is not taken to name a disk."])
    run = play_run(bare, first.source)
    doubt = f"Every move has the number {first.disk}, which may be no disk; the pegs alone rebuild a tower."
    return MoveList(entries, [], [doubt]) if run.end and run.disks > 1 else None


def _renumber_disks(entries: list[ListedMove], start: str, printouts: list[Printout]) -> MoveList:
    """Return the moves with 1 as the smallest disk.

    The numbers run the other way if the highest is the first to leave a tower, and moves more often than the lowest.
    """
    counts = Counter(entry.disk for entry in entries if entry.disk is not None)
    if not counts:
        return MoveList(entries, [])
    low, high = min(counts), max(counts)
    is_downward = len(set(start)) == 1 and entries[0].disk == high and counts[high] > counts[low]
    if is_downward and (low <= 1 or high == (count_disks(printouts) if printouts else len(start))):
        numbers = {disk: high + 1 - disk for disk in counts}
        remark = f"Disk {high} is the smallest in the list; here the disks are numbered from the smallest, as 1."
    elif low == 0:
        numbers = {disk: disk + 1 for disk in counts}
        remark = "The disks are numbered from 0 in the list, and from 1 here."
    else:
        return MoveList(entries, [])
    renumbered = [ListedMove(line, None if disk is None else numbers[disk], a, b) for line, disk, a, b in entries]
    return MoveList(renumbered, [remark])
