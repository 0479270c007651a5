"""Tells what the numbers on the lines of one template are: pegs, the disk, a running number, or something else."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from topple.hanoi.lists.templates import NUMBER, Match, Shape, count_peg_pairs, is_word
from topple.hanoi.lists.vocabulary import DEPTH, DISK, FROM, FROM_AFTER, ONE_PIECE, STEP, TO, VIA

_MOST_NUMBERS = 12  # On a line that may be a move.
_ROWS_COMPARED = 500
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]")


class Column(NamedTuple):
    """A slot for a number: the index of its token, and its value on each line."""

    place: int
    values: Sequence[str]


def columns_of(shape: Shape, rows: Sequence[Sequence[str]]) -> list[Column]:
    """Return the slots for numbers of a shape, given the numbers on each of its lines."""
    places = [i for i, token in enumerate(shape) if token == NUMBER]
    return [Column(place, values) for place, values in zip(places, zip(*rows, strict=True), strict=True)]


def find_numbered_pegs(shape: Shape, columns: list[Column]) -> tuple[Column, Column] | None:
    """Return the two columns that hold the pegs, in the order in which they are written, or None if none do."""
    if len(columns) > _MOST_NUMBERS:
        return None
    ranks = {}
    free = [each for each in columns if not (_is_running(each.values) or _is_stamp(shape, each.place))]
    for a, b in combinations([each for each in free if not _is_disk(shape, each.place, strictly=True)], 2):
        pairs = Counter(zip(a.values[:_ROWS_COMPARED], b.values, strict=False))
        is_marked = _leads_on(shape[a.place + 1 : b.place])
        is_few = len(a.values) > 1 and len({name for pair in pairs for name in pair}) <= 3
        if (count := count_peg_pairs(pairs)) or (is_marked and is_few):
            before = [_words_before(shape, each.place) for each in (a, b)]
            ranks[a.place, b.place] = (
                is_marked,
                not any(map(VIA.fullmatch, before[0] + before[1])),
                count - sum(times for (x, y), times in pairs.items() if x == y),
                a.place,
            )
    best = max(ranks, key=ranks.__getitem__, default=())
    chosen = [each for each in columns if each.place in best]
    return (chosen[0], chosen[1]) if chosen else None


def find_disks(shape: Shape, columns: list[Column]) -> Column | None:
    """Return the column that names the disk, among those that hold no peg, or None if there is none."""
    others = []
    for column in columns:
        place, values = column
        after = shape[place + 1] if place + 1 < len(shape) else ""
        before = _words_before(shape, place)[-1:]
        if _is_disk(shape, place, strictly=True):
            return column
        is_label = not place and (after in (".", ")", ".)") or (after == ":" and len(values) < 3))
        is_step = any(map(STEP.fullmatch, before)) and after[:1] in (":", ".", ")")
        is_constant = len(set(values)) == 1
        is_amount = is_constant and values[0] == "1" and ONE_PIECE.fullmatch(after)
        is_total = (
            is_constant
            and len(values) > 2
            and (len(columns) > 1 or (not place and values[0] in ("0", "1") and after == ":"))
        )
        if is_label or is_step or is_amount or _is_running(values) or _is_stamp(shape, place):
            continue
        if _is_disk(shape, place, strictly=False) or not (is_total or any(map(DEPTH.fullmatch, before))):
            others.append(column)
    return max(others, key=lambda each: (_is_disk(shape, each.place, strictly=False), each.place), default=None)


def is_target_first(shape: Shape, match: Match) -> bool:
    """Return whether an arrow or a word on the line marks its second peg as the source."""
    (start, gap), (after_gap, end) = match
    between = shape[gap:after_gap]
    if any(re.match(r"<[-=]|[←⇐⟵]", token) and ">" not in token for token in between):
        return not _RIGHT_TO_LEFT.search("".join(shape))  # There, an arrow to the left points onward.
    if any(re.search("[>→⇒]", token) for token in between):
        return False
    if any(map(FROM_AFTER.fullmatch, shape[end : end + 2])) and not any(map(FROM_AFTER.fullmatch, between)):
        return True
    marks = [[word for word in part if FROM.fullmatch(word) or TO.fullmatch(word)] for part in (shape[:start], between)]
    if not marks[1] or any(map(TO.fullmatch, marks[1])):
        return False
    return any(map(TO.fullmatch, marks[0][-1:])) or marks[1][0].lower() in ("from", "von", "desde", "из")


def _leads_on(between: Shape) -> bool:
    """Return whether the tokens between two numbers lead from one peg to another."""
    is_marked = any(
        re.search("[>→⇒←]|<-", each) or TO.fullmatch(each) or FROM_AFTER.fullmatch(each) for each in between
    )
    return is_marked and NUMBER not in between


def _words_before(shape: Shape, place: int) -> list[str]:
    """Return the last two words before a token, back to the previous number."""
    start = max((i + 1 for i in range(place) if shape[i] == NUMBER), default=0)
    return [token for token in shape[start:place] if is_word(token)][-2:]


def _is_disk(shape: Shape, place: int, *, strictly: bool) -> bool:
    """Return whether a word for a disk comes just before a number or, unless `strictly`, just after it."""
    words = [word for word in _words_before(shape, place) if word.lower() not in ("no", "nr", "number", "n")][-1:]
    if strictly:
        is_label = ":" not in shape[place - 1] or shape[place + 1 : place + 2] not in (("->",), ("-->",), ("to",))
        return is_label and any(DISK.fullmatch(word) and len(word) > 1 for word in words)
    return any(map(DISK.fullmatch, [*words, *shape[place + 1 : place + 2]]))


def _is_running(values: Sequence[str]) -> bool:
    """Return whether a column counts up or down by one on most lines, or rises on all of them."""
    steps = [int(b[-9:]) - int(a[-9:]) for a, b in pairwise(values[:_ROWS_COMPARED])]
    is_steady = 3 * max(steps.count(1), steps.count(-1)) > 2 * len(steps) > 4
    return is_steady or (len(steps) > 1 and min(steps) > 0)


def _is_stamp(shape: Shape, place: int) -> bool:
    """Return whether a number is part of a time, a date, a decimal or a fraction such as 3/7."""
    around = "".join(token[0] for token in shape[max(place - 4, 0) : place + 5])
    is_joined = any(shape[i : i + 3] in (("0", "/", "0"), ("0", ".", "0")) for i in (place, max(place - 2, 0)))
    is_numbered_line = shape[:3] == ("0", ".", "0") and place <= 2
    is_timed = bool(re.search("0:0:0|0-0-0", around)) and shape.count(NUMBER) > 3
    return (is_joined and not is_numbered_line) or (is_timed and shape[place - 1 : place + 2].count(":") > 0)
