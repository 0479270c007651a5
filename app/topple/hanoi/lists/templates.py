"""Induces the template of a list: the line that repeats, and the slots in it that vary.

Every number is a slot, so lines are compared with their numbers masked, and a long list has only a few such shapes.
Slots for words are found by trying the places where the commonest shapes differ, and keeping those that the same
three names fill on the most lines.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import NamedTuple

from topple.hanoi.lists.peg_names import match_inflections
from topple.hanoi.lists.vocabulary import VIA

NUMBER = "0"  # The token that stands for any number.
DIGITS = re.compile(r"\d+")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # Each character is a token.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0dff"  # Vowel signs, which \w leaves out.
_TOKEN = re.compile(
    rf"0|[{_UNSPACED}]|[A-Z]?[a-z]+(?=[A-Z])|[A-Za-z]+(?![^\W\d_{_UNSPACED}\u0370-\u06ff\uac00-\ud7af]|[{_MARKS}])"
    rf"|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])+|[^\w\s{_UNSPACED}{_MARKS}]+"
)
_IS_WORD = re.compile(rf"[^\W\d_]|[{_UNSPACED}{_MARKS}]").match
_LONGEST_LINE, _LONGEST_NAME = 240, 7  # In characters, and in tokens.
_SHAPES_COMPARED, _SEEDS = 60, 12

Shape = tuple[str, ...]
Span = tuple[int, int]


class Match(NamedTuple):
    """Where a shape has its two pegs, in the order in which they are written."""

    first: Span
    second: Span


@dataclass(frozen=True)
class Template:
    """A shape with slots for words at `slots`, of which those with the indices `pegs` hold the pegs of a move."""

    seed: Shape
    slots: tuple[Span, ...]
    pegs: tuple[int, int] = (0, 1)

    def match(self, shape: Shape) -> Match | None:
        """Return where a shape has its pegs, or None if it is not this template filled in."""
        spans = self.fill(shape)
        return Match(spans[self.pegs[0]], spans[self.pegs[1]]) if spans else None

    def fill(self, shape: Shape) -> list[Span] | None:
        """Return what a shape has in each slot, or None if it differs elsewhere. Only two slots may stretch."""
        seed = self.seed
        if len(self.slots) > 2:
            varying = {start for start, _ in self.slots}
            fits = len(shape) == len(seed) and all(
                is_word(a) if i in varying else a == seed[i] for i, a in enumerate(shape)
            )
            return list(self.slots) if fits else None
        (start, gap), (after_gap, end) = self.slots
        stop, between = len(shape) - (len(seed) - end), seed[gap:after_gap]
        if shape[:start] != seed[:start] or shape[stop:] != seed[end:]:
            return None
        for i in range(start + 1, min(start + _LONGEST_NAME + 1, stop - len(between))):
            j = i + len(between)
            if shape[i:j] == between and _can_be_name(shape[start:i]) and _can_be_name(shape[j:stop]):
                return [(start, i), (j, stop)]
        return None


def is_word(token: str) -> bool:
    """Return whether a token is neither a number nor punctuation."""
    return bool(_IS_WORD(token))


def shape_of(masked: str) -> Shape:
    """Return the tokens of a line whose numbers are masked, without the indent or full stop around them."""
    tokens = _TOKEN.findall(masked) if len(masked) <= _LONGEST_LINE else []
    inner = [i for i, token in enumerate(tokens) if token == NUMBER or is_word(token)]
    return tuple(tokens[inner[0] : inner[-1] + 1]) if inner else ()


def name_at(shape: Shape, span: Span) -> str:
    """Return the name that some tokens spell, in lower case."""
    return re.sub(rf" (?=[{_UNSPACED}])| ?(['\u2019-]) ?", r"\1", " ".join(shape[span[0] : span[1]])).lower()


def induce_templates(counts: Mapping[Shape, int]) -> list[tuple[int, Template]]:
    """Return the templates whose pegs are words, each with the number of lines that it explains."""
    shapes = dict(Counter(counts).most_common(_SHAPES_COMPARED))
    found: list[tuple[int, Template]] = []
    for seed in list(shapes)[:_SEEDS]:
        if not any(template.match(seed) for _, template in found):
            scored = [_score(Template(seed, slots), shapes) for slots in sorted(set(_candidate_slots(seed, shapes)))]
            if valid := [each for each in scored if each[0]]:
                found.append(max(valid, key=lambda each: (each[0], -sum(b - a for a, b in each[1].slots))))
    return found


def _can_be_name(tokens: Shape) -> bool:
    is_joined = all(is_word(token) or token in "'\u2019-" for token in tokens)
    return 0 < len(tokens) <= _LONGEST_NAME and is_joined and is_word(tokens[0]) and is_word(tokens[-1])


def _candidate_slots(seed: Shape, shapes: Mapping[Shape, int]) -> Iterator[tuple[Span, ...]]:
    """Yield the ways in which a shape may be a template: by the columns in which others differ, or by two stretches."""
    words = {i for i, token in enumerate(seed) if is_word(token)}
    columns = [{i for i, a in enumerate(shape) if a != seed[i]} for shape in shapes if len(shape) == len(seed)]
    columns.append({i for i in words if seed[i] in ("A", "B", "C")})  # A faulty program may never vary one of them.
    few = [each for each in columns if each <= words and len(each) <= 4][:20]
    for a, b in combinations(few, 2):
        if 2 <= len(a | b) <= 4:
            yield tuple((i, i + 1) for i in sorted(a | b))
    starts = {_shared_length(seed, shape) for shape in shapes} & words
    ends = {len(seed) - _shared_length(seed[::-1], shape[::-1]) for shape in shapes}
    for start in starts:
        for end in ends:
            for gap in range(start + 1, min(start + _LONGEST_NAME + 1, end)):
                for after_gap in range(max(gap + 1, end - _LONGEST_NAME), end):
                    if _can_be_name(seed[start:gap]) and _can_be_name(seed[after_gap:end]):
                        yield (start, gap), (after_gap, end)


def _shared_length(a: Shape, b: Shape) -> int:
    return next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _score(template: Template, shapes: Mapping[Shape, int]) -> tuple[int, Template]:
    """Return on how many lines the best two slots of a template hold pegs, and the template with those as its pegs."""
    rows = [
        ([name_at(shape, span) for span in spans], count)
        for shape, count in shapes.items()
        if (spans := template.fill(shape))
    ]
    seed, slots = template.seed, template.slots
    edges = [0, *(end for _, end in slots)]
    is_spare = [any(map(VIA.fullmatch, seed[max(a, b - 3) : b - 1])) for a, b in pairwise(edges)]
    scores = {}
    for i, j in combinations(range(len(slots)), 2):
        pairs: Counter[tuple[str, str]] = Counter()
        for names, count in rows:
            pairs[names[i], names[j]] += count
        scores[i, j] = count_peg_pairs(pairs)
    best = max(scores, key=lambda pair: (scores[pair], not (is_spare[pair[0]] or is_spare[pair[1]])))
    is_two_moves = len(slots) == 4 and all(scores.values())
    return 0 if is_two_moves else scores[best], Template(seed, slots, best)


def commonest_names(pairs: Mapping[tuple[str, str], int]) -> dict[str, str]:
    """Return the three commonest names in two slots: each form in which one is written, with its stem."""
    slots: list[Counter[str]] = [Counter(), Counter()]
    for pair, count in pairs.items():
        for slot, name in zip(slots, pair, strict=True):
            slot[name] += count
    stems = match_inflections(*([name for name, _ in slot.most_common(3)] for slot in slots))
    totals: Counter[str] = Counter()
    for name, count in (slots[0] + slots[1]).items():
        totals[stems.get(name, name)] += count
    kept = {name for name, _ in totals.most_common(3)}
    return {name: stem for slot in slots for name in slot if (stem := stems.get(name, name)) in kept}


def count_peg_pairs(pairs: Mapping[tuple[str, str], int]) -> int:
    """Return how many of the pairs in two slots are pairs of pegs, or 0 if the slots do not behave like pegs."""
    names = commonest_names(pairs)
    kept = [(names[a], names[b], count) for (a, b), count in pairs.items() if a in names and b in names]
    moving = [(a, b) for a, b, _ in kept if a != b]
    is_shared = {a for a, _ in moving} & {b for _, b in moving} or set(names) <= set("abc")
    total = sum(count for _, _, count in kept)
    return total if moving and is_shared and total > 1 and 2 * total > sum(pairs.values()) else 0
