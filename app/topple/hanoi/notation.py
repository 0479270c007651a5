"""Parses lists of moves in the many notations that people and their programs write."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from topple.common.errors import ToppleError
from topple.common.number_format import format_count

MAX_MOVES, MAX_CHARACTERS = 300_000, 30_000_000
# Names for the left, middle and right peg. The first that fits is used.
_PEG_NAMINGS = [
    ("a", "b", "c"),
    ("1", "2", "3"),
    ("0", "1", "2"),
    ("l", "m", "r"),
    ("l", "c", "r"),
    ("x", "y", "z"),
    ("s", "a", "d"),
    ("s", "a", "t"),
]
_PEG_WORDS = {"left": "a", "middle": "b", "right": "c", "center": "b", "centre": "b", "source": "a", "start": "a"}
_PEG_WORDS |= {"auxiliary": "b", "aux": "b", "spare": "b", "helper": "b", "temp": "b"}
_PEG_WORDS |= {"destination": "c", "dest": "c", "dst": "c", "target": "c", "end": "c", "goal": "c"}
_PEG_WORDS |= {"src": "a", "beg": "a", "mid": "b", "via": "b", "tmp": "b"}
_PEG = rf"\b({'|'.join(_PEG_WORDS)}|[a-z]|\d)\b"
_FILLER = re.compile(r"""\b(?:the|peg|rod|pole|tower|stack|needle|post|pin|[tp](?=\d\b))(?:\b|(?=[_\d]))_?|["'`*#]""")
_ROLE = re.compile(rf"\b(?:{'|'.join(_PEG_WORDS)}) (?=[a-z\d]\b)")  # As in "from source A to destination C".
_HEADING = re.compile(r"\b(?:dis[kc]s|moves|steps|rings|total|enter|number|solving|solution|hanoi)\b")
_COUNTER = re.compile(r"^\s*(?:step|move)?\s*\d+\s*[.:)]\s*(?=\S)")
_ARROW = re.compile(
    rf"(?:\b(\d{{1,4}})\b(?:[\s:,]+| - )(?:from )?)?{_PEG} ?(?:[-–—]+>?|=*>|→|⇒|\b(?:on|in)?to\b) ?{_PEG}"
)
_BARE = re.compile(rf"(?:\d+ (?=\d+ \w \w))?(?:(?:move )?(?:dis[kc] )?(\d{{1,4}}) )?{_PEG} {_PEG}")


class ListedMove(NamedTuple):
    """A move as a list gives it, with its line number. `disk` is None if the list does not name it."""

    line: int
    disk: int | None
    source: str
    target: str


@dataclass(frozen=True)
class MoveList:
    """The moves that were found in a text, with their pegs renamed to A, B and C."""

    entries: list[ListedMove]
    remarks: list[str]  # Sentences that tell the user how it was read.


def read_moves(text: str, start: str = "A") -> MoveList:
    """Return the moves in a text. Raises ToppleError if there are none, or too many.

    `start` is the position that the moves begin from; it decides whether pegs are numbered from 0 or from 1.
    """
    if len(text) > MAX_CHARACTERS:
        raise _too_long()
    if re.fullmatch(r"\s*(?:[0-3]{2}\s+)*+(?:[0-3]{2})?", text):  # Only when all of it is so; 10 may be a count.
        text = re.sub(r"(\d)(\d)", r"\1-\2", text)
    found: list[ListedMove] = []
    skipped = []
    for number, line in enumerate(text.lower().splitlines(), 1):
        moves = [(disk, a, b) for disk, a, b in _parse_line(line) if a.isdigit() == b.isdigit()]
        found += [ListedMove(number, int(disk) if disk else None, source, target) for disk, source, target in moves]
        if not moves and line.strip():
            skipped.append(number)
        if len(found) > MAX_MOVES:
            raise _too_long()
    if not found:
        raise ToppleError("There are no moves in it; write one a line, like A->C, 0-2 or 1 A C.")
    entries, remarks = _resolve_peg_names(found, start)
    if skipped:
        remarks.append(f"Passed over {format_count(len(skipped), 'line')} with no move, from line {skipped[0]:,}.")
    disks = [entry.disk for entry in entries]
    if len(disks) > 2 and disks in (list(range(len(disks))), list(range(1, len(disks) + 1))):  # A count of moves.
        entries = [entry._replace(disk=None) for entry in entries]
    elif 0 in disks:
        entries = [entry if entry.disk is None else entry._replace(disk=entry.disk + 1) for entry in entries]
        remarks.append("The disks are numbered from 0 in the list, and from 1 here.")
    return MoveList(entries, remarks)


def guess_disks_in(text: str) -> int | None:
    """Return how many disks a list seems to be for, or None if it does not show that or cannot be read."""
    try:
        entries = read_moves(text).entries
    except ToppleError:
        return None
    count = len(entries)
    return max(entry.disk or 0 for entry in entries) or (count.bit_length() if count & (count + 1) == 0 else None)


def _parse_line(line: str) -> list[tuple[str, str, str]]:
    """Return the disk, source and target of each move on a line, as written. An unnamed disk is empty or None."""
    line = re.sub(r"[\[(](\w+)[\])]", r"\1", " ".join(_FILLER.sub(" ", line).split()))
    line = re.sub(r"\b(dis[kc]|from|to) ?= ?", r"\1 ", line)
    line = _ROLE.sub("", _COUNTER.sub("", re.sub(r"\b(from|to) ?: ?", r"\1 ", line)))
    if _HEADING.search(line) and not re.search(r"\bdis[kc] \d", line) and len(_ARROW.findall(line)) < 2:
        return []
    line = re.sub(r" ?, to ", " to ", line)
    if moves := _ARROW.findall(line):
        return moves
    if re.fullmatch(r"[abc]{2}(?:[ ,;]+[abc]{2})*[ ,;]*", line):
        return [("", source, target) for source, target in re.findall(r"([abc])([abc])", line)]
    groups = [
        re.sub(r"[ ,:]+", " ", group).strip()
        for group in re.split(r"[()\[\]{}]" if re.search(r"[(\[{]", line) else r"\0", line.replace(";", ","))
    ]
    matches = [_BARE.fullmatch(group) for group in groups if group and group != "move"]
    return [(match[1], match[2], match[3]) for match in matches if match] if all(matches) else []


def _resolve_peg_names(entries: list[ListedMove], start: str) -> tuple[list[ListedMove], list[str]]:
    """Return the moves with their pegs renamed to A, B and C, and any remark on how the names were read."""
    names = {name for entry in entries for name in (entry.source, entry.target)}
    short = {_PEG_WORDS.get(name, name) for name in names}
    naming = max(_PEG_NAMINGS, key=lambda pegs: (len(short & set(pegs)), _can_begin(pegs, entries[0], start)))
    peg = {name: "ABC"[naming.index(own)] for name in names if (own := _PEG_WORDS.get(name, name)) in naming}
    for entry in entries:
        if unknown := [name for name in (entry.source, entry.target) if name not in peg]:
            raise ToppleError(
                f"Line {entry.line:,} names peg {unknown[0].upper()}, but the others are "
                f"{', '.join(naming).upper()}; use three pegs, named in one way."
            )
    read_as = ", ".join(
        f"{name.upper() if len(name) == 1 else name} as {peg[name]}" for name in sorted(peg, key=peg.__getitem__)
    )
    remarks = [] if names <= set("abc") else [f"Pegs are read so: {read_as}."]
    return [entry._replace(source=peg[entry.source], target=peg[entry.target]) for entry in entries], remarks


def _can_begin(pegs: tuple[str, str, str], first: ListedMove, start: str) -> bool:
    """Return whether, with this naming of the pegs, the first move starts from a peg that has a disk."""
    return first.source in pegs and "ABC"[pegs.index(first.source)] in start


def _too_long() -> ToppleError:
    return ToppleError(f"The list is past the limit of {MAX_MOVES:,} moves; try it with fewer disks.")
