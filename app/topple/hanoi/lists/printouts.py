"""Finds printouts of the pegs' contents, on one line or on three, and the moves that lead from each to the next."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from topple.common.errors import ToppleError
from topple.hanoi.lists.entries import Line, ListedMove

# One peg with its label, as in "A: [3, 2]" and as in "A: 3 2".
_STYLES = (
    re.compile(r"""(?:\b(\w+)['"]? ?[:=]? *)?[\[({]([\d ,;]*)[\])}]"""),
    re.compile(r"\b(\w+) *(?:[:|=]|->)((?:[ ,\t]*\d+\b(?! ?[:=]))*)"),
)
_BARS = re.compile(r"(.*: *)?\|??([\d ,.-]*)\|([\d ,.-]*)\|([\d ,.-]*)\|?")  # All three, as in "4 3 | 1 | 2".
_LINES_TRIED, _LONGEST_LINE = 200, 600

Pegs = tuple[tuple[int, ...], ...]


class Printout(NamedTuple):
    """The disks on each of the three pegs, as printed from `line` on."""

    line: int
    labels: tuple[str, ...]
    pegs: Pegs


def find_printouts(lines: list[Line]) -> tuple[list[Printout], list[Line]]:
    """Return the printouts in a text, and its lines without them. Three lists are one if they hold each disk once."""
    for style, has_bars in (*((each, False) for each in _STYLES), (_STYLES[0], True)):
        sample, _ = _scan(_with_brackets(lines[:_LINES_TRIED]) if has_bars else lines[:_LINES_TRIED], style)
        sound = [each.pegs for each in sample if _holds_each_disk_once(each.pegs)]
        is_several = any(sum(map(len, pegs)) > 1 for pegs in sound) or len(set(sound)) == len(sample) == 2
        if 2 * len(sound) > len(sample) and is_several and not all(map(all, sound)):
            return _scan(_with_brackets(lines) if has_bars else lines, style)
    return [], lines


def _with_brackets(lines: list[Line]) -> list[Line]:
    """Return the lines, with pegs that stand between bars put in brackets."""
    found = (len(text) <= _LONGEST_LINE and _BARS.fullmatch(text) for _, text in lines)
    return [
        Line(line.number, pegs.expand(r"\1; [\2] [\3] [\4]").replace("-", "").replace(".", "")) if pegs else line
        for line, pegs in zip(lines, found, strict=True)
    ]


def count_disks(printouts: list[Printout]) -> int:
    """Return how many disks the first printout shows."""
    return sum(map(len, printouts[0].pegs))


def moves_between(printouts: list[Printout], start: str) -> list[ListedMove]:
    """Return the moves from each printout to the next. Raises ToppleError where no single move can explain a change."""
    first = printouts[0]
    sizes = [len(peg) for peg in first.pegs]
    home = "ABC".index(start[0])
    if len(set(start)) == 1 and sizes[home] == sum(sizes) - 1 > 0:  # It prints only after each move.
        tower = tuple(disk for peg in first.pegs for disk in peg)
        printouts = [first._replace(pegs=tuple(tower if i == home else () for i in range(3))), *printouts]
    entries = []
    for before, after in pairwise(printouts):
        changes = [_change(a, b) for a, b in zip(before.pegs, after.pegs, strict=True)]
        left = [(disk, peg) for peg, (gone, _) in zip("abc", changes, strict=True) for disk in gone]
        came = [(disk, peg) for peg, (_, new) in zip("abc", changes, strict=True) for disk in new]
        if len(left) == len(came) == 1 and left[0][0] == came[0][0]:
            entries.append(ListedMove(after.line, left[0][0], left[0][1], came[0][1]))
        elif sum(map(bool, after.pegs)) == sum(map(bool, before.pegs)) == 1 and after.pegs[home]:
            continue  # Another run begins.
        elif left or came:
            raise ToppleError(
                f"No single move leads from the pegs on line {before.line:,} to those on line {after.line:,}; "
                "print all three after every move, always in the same order."
            )
    return entries


@lru_cache(4096)
def _change(before: tuple[int, ...], after: tuple[int, ...]) -> tuple[list[int], list[int]]:
    """Return the disks that have left a peg, and those that have come to it."""
    old, new = Counter(before), Counter(after)
    return list((old - new).elements()), list((new - old).elements())


def _holds_each_disk_once(pegs: Pegs) -> bool:
    disks = sorted(disk for peg in pegs for disk in peg)
    return bool(disks) and disks[0] <= 1 and disks == list(range(disks[0], disks[0] + len(disks)))


def _scan(lines: list[Line], style: re.Pattern[str]) -> tuple[list[Printout], list[Line]]:
    """Return every three pegs that are printed together in one style, and the lines without them."""
    printouts, rest = [], []
    run: list[tuple[Line, re.Match[str]]] = []  # Lines in a row that each hold one peg.
    for line in [*lines, Line(0, "")]:
        found = list(style.finditer(line.text))[-3:] if len(line.text) <= _LONGEST_LINE else []
        if 0 < len(found) < 3 and re.fullmatch(r"\W*(?:empty\W*)?", line.text[found[-1].end() :], re.IGNORECASE):
            run.append((line, found[-1]))
            continue
        while run:
            size = _count_headings(run)
            rest += [each for each, _ in run[:size]]
            if not size:
                printouts.append(_printout(run[0][0].number, [peg for _, peg in run[:3]]))
            del run[: size or 3]
        if len(found) == 3:
            printouts.append(_printout(line.number, found))
            cut = found[0].start() if all(peg[1] for peg in found) else found[0].start(2) - 1
            line = Line(line.number, (line.text[:cut] + line.text[found[2].end() :]).strip())
        if re.search(r"\w", line.text):
            rest.append(line)
    return _without_padding(printouts), rest


def _count_headings(run: list[tuple[Line, re.Match[str]]]) -> int:
    """Return 0 if a run begins with three pegs, whose lines are alike but for their labels, and otherwise 1."""
    starts = [re.findall(r"\w+", line.text[: peg.start(2)]) for line, peg in run[:4]]
    is_heading = len(starts) > 3 and not run[0][1][2].strip() and len(starts[0]) and len(starts[0][-1]) > 1
    if is_heading and all(len(words[-1]) == 1 for words in starts[1:] if words):
        return 1
    return int(len(starts) < 3 or len({len(words) for words in starts[:3]}) > 1)


def _printout(line: int, pegs: list[re.Match[str]]) -> Printout:
    labels = [(peg[1] or "").lower() for peg in pegs]
    order = [0, 1, 2]
    if len(set(labels)) == 3 and all(len(label) == 1 for label in labels) and max(labels) <= "c":
        order.sort(key=labels.__getitem__)
    return Printout(line, tuple(labels[i] for i in order), tuple(_disks(pegs[i][2]) for i in order))


@lru_cache(4096)
def _disks(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)))


def _without_padding(printouts: list[Printout]) -> list[Printout]:
    """Return the printouts without their zeros, if these stand for empty places and not for a disk."""
    if not printouts or sum(peg.count(0) for peg in printouts[0].pegs) < 2:
        return printouts
    return [each._replace(pegs=tuple(tuple(filter(None, peg)) for peg in each.pegs)) for each in printouts]
