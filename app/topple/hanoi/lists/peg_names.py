"""Decides which of a list's names is peg A, B and C, from the names and the first move, never from where it ends."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile

from topple.common.errors import ToppleError
from topple.hanoi.lists.entries import ListedMove, MoveList
from topple.hanoi.lists.shorthand import PEG_WORDS
from topple.hanoi.lists.vocabulary import ROLES

# Names for the left, middle and right peg, or for source, spare and target. The first that fits is used.
_NAMINGS = [
    *map(tuple, ["abc", "123", "012", "lmr", "lcr", "xyz", "sad", "sat", "std", "shd", "sid", "smd", "sht", "sme"]),
    *map(tuple, ["sae", "ste", "oad", "otd", "fat", "fvt", "fut", "qhz", "shz", "甲乙丙", "一二三", "أبج", "가나다"]),
    ("i", "ii", "iii"),
    ("one", "two", "three"),
]


def match_inflections(sources: Collection[str], targets: Collection[str]) -> dict[str, str]:
    """Return the stem of each name that has one form as a source and another as a target, as in many languages."""
    is_shared = bool(set(sources) & set(targets))
    if is_shared and len({*sources, *targets}) <= 3:
        return {}
    shortest = 3 if is_shared else 1
    stems: dict[str, str] = {}
    pairs = [(_stem(a, b), a, b) for a in sources if a not in targets for b in targets if b not in sources]
    for stem, a, b in sorted(pairs, key=lambda pair: (-len(pair[0]), pair)):
        if len(stem) >= shortest and a not in stems and b not in stems and stem not in stems.values():
            stems[a] = stems[b] = stem
    return stems


def _shared_start(names: list[str]) -> str:
    """Return the letters with which all the names begin."""
    return "".join(each[0] for each in takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False)))


def _stem(a: str, b: str) -> str:
    """Return the start or else the end that two forms share, or nothing if it is too little to make them one name."""
    start, end = _shared_start([a, b]), _shared_start([a[::-1], b[::-1]])[::-1]
    shorter = min(len(a), len(b))
    if len(start) >= min(3, shorter / 2) or re.match(r"\w\W", start):
        return re.sub(r"(?<=\w) ?['\u2019-].*", "", start).strip()
    return end.strip() if len(end) >= shorter - 1 else ""


def rename_pegs(entries: list[ListedMove], start: str, printed: tuple[str, ...] = ()) -> MoveList:
    """Return the moves with their pegs renamed to A, B and C. Raises ToppleError if they name a fourth peg.

    `printed` holds the pegs' labels in the order of a printout of their contents, if the list has one.
    """
    counts = Counter(name for entry in entries for name in (entry.source, entry.target))
    short = {name: PEG_WORDS.get(name, name) for name in counts}
    names, first = set(short.values()), short[entries[0].source]
    doubt: list[str] = []
    naming = max(_NAMINGS, key=lambda pegs: (len(names & set(pegs)), _can_begin(pegs, first, start)))
    if not names <= set(naming) and not (len(names) > 3 and names >= set(naming)):
        short = {name: name for name in counts}
        commonest = [name for name, _ in counts.most_common(3)]
        if set(commonest) <= set(printed):
            naming = printed
        else:
            naming, doubt = _order_unknown_names(commonest, entries[0].source, start)
    peg = {name: "ABC"[naming.index(own)] for name, own in short.items() if own in naming}
    for entry in entries if len(peg) < len(counts) else ():
        if unknown := [name for name in (entry.source, entry.target) if name not in peg]:
            raise ToppleError(
                f"Line {entry.line:,} names peg {show_name(unknown[0])}, but the others are "
                f"{', '.join(map(show_name, naming))}; use three pegs, named in one way."
            )
    read_as = ", ".join(f"{show_name(name)} as {peg[name]}" for name in sorted(peg, key=lambda name: (peg[name], name)))
    remarks = [] if set(counts) <= set("abc") else [f"Pegs are read so: {read_as}."]
    moved = [name for name in sorted(peg) if name.upper() in {"A", "B", "C"} - {peg[name]} and naming not in _NAMINGS]
    doubts = [f"Its peg {name.upper()} is taken as {peg[name]}, so it may be for other pegs." for name in moved[:1]]
    return MoveList(
        [ListedMove(line, disk, peg[a], peg[b]) for line, disk, a, b in entries], remarks, doubts, "".join(doubt)
    )


def _order_unknown_names(names: list[str], first: str, start: str) -> tuple[tuple[str, ...], list[str]]:
    """Return up to three names as left, middle and right, with a remark if nothing in them settles that order."""
    ordered = sorted(names, key=lambda name: (len(name) if name.isdecimal() else 0, name))
    if len(names) == 3 and _is_series(ordered):
        return tuple(ordered), []
    places = [""] * 3
    for place, role in enumerate(ROLES):
        fitting = [name for name in ordered if name not in places and any(map(role.fullmatch, _forms(name)))]
        if len(fitting) == 1:
            places[place] = fitting[0]
    home = "ABC".index(start[-1])
    if not places[home] and first in names and first not in places:
        places[home] = first
    rest = [name for name in ordered if name not in places]
    open_pegs = [peg for peg, name in zip("ABC", places, strict=True) if not name]
    doubt = f"Nothing says which is {' and which is '.join(open_pegs)}, so they are in alphabetical order."
    remarks = [doubt] if rest and len(open_pegs) > 1 else []
    return tuple(name or (rest.pop(0) if rest else "") for name in places), remarks


def _forms(name: str) -> list[str]:
    return [name, *name.split()]


def _is_series(names: list[str]) -> bool:
    """Return whether sorted names are numbers, or differ only in a letter that runs through its alphabet."""
    ends = [name.removeprefix(_shared_start(names)) for name in names]
    if all(name.isdecimal() for name in names):
        return True
    return all(len(end) == 1 for end in ends) and (ord(ends[2]) - ord(ends[0]) == 2 or ends == ["а", "в", "с"])  # noqa: RUF001


def _can_begin(pegs: tuple[str, ...], source: str, start: str) -> bool:
    """Return whether, with this naming of the pegs, the first move starts from a peg that has a disk."""
    return source in pegs and "ABC"[pegs.index(source)] in start


def show_name(name: str) -> str:
    """Return a name as a message gives it, which is in upper case if it is one letter."""
    return name.upper() if len(name) == 1 else name
