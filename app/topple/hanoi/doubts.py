"""Says when the fault that was found in a list may lie in how it was read."""

import re
from collections import Counter
from itertools import pairwise

from topple.hanoi.documents import PICTURE_LINE
from topple.hanoi.lists.entries import about_line
from topple.hanoi.lists.templates import DIGITS, NUMBER, Shape, shape_of
from topple.hanoi.lists.vocabulary import CALL
from topple.hanoi.notation import without_terminal_codes
from topple.hanoi.review import Review
from topple.hanoi.solution import Solution

_LINES_COMPARED = 200
_CODE = re.compile(
    r"\s*(?:(?:def|void|function|func|fn|public|static|int) .*\(|#include|import \w|return\b|(?:if|else)\b.*[:{]\s*$)"
    r"|.*(?:\b(?:print\w*|log|puts|WriteLine) ?\(|cout *<<)"
)
_CAPITAL = re.compile(r"\b[A-Z]\b")
_HAS_PICTURE = "It has a picture, which may show the output; look at it yourself."
_IS_SOURCE = "It looks like a program, and not its output; run it, or ask for the output."


def why_unread(text: str, error: str) -> str:
    """Return why a text gave no moves: its picture or its code, if it has any, or else the reader's `error`."""
    if text.endswith(PICTURE_LINE):
        return f"No list of moves could be read. {_HAS_PICTURE}"
    lines = text.split("\n", _LINES_COMPARED)[:_LINES_COMPARED]
    return _IS_SOURCE if _is_program(lines) and "The program crashed" not in error else error


def doubts_about_text(reviewed: Review, text: str, has_known_bug: bool) -> list[str]:
    """Return a sentence for each sign that the moves which were read are not the student's answer."""
    lines, entries = without_terminal_codes(text).splitlines(), reviewed.listing.entries
    own = [lines[entry.line - 1][:200] for entry in entries[:_LINES_COMPARED]]
    is_faulty = not reviewed.solves and not has_known_bug
    is_scant = is_faulty and 2 * len(entries) < reviewed.distance(reviewed.start, reviewed.goal)
    doubts = [_HAS_PICTURE] if text.endswith(PICTURE_LINE) and not reviewed.solves else []
    if _is_program(own) or (is_scant and not reviewed.listing.crash and _is_program(lines[:_LINES_COMPARED])):
        doubts.append(_IS_SOURCE)
    letters = Counter(letter for line in own for letter in set(_CAPITAL.findall(line)))
    if is_faulty and len(varying := sorted(each for each, count in letters.items() if count < len(own))) > 3:
        doubts.append(f"Its moves name {', '.join(varying)}, so it may be for more than three pegs.")
    return doubts + (_doubt_about_perfect_part(reviewed) if is_faulty else [])


def _is_program(lines: list[str]) -> bool:
    return sum(bool(_CODE.match(line[:200])) for line in lines) > 1


def _doubt_about_perfect_part(reviewed: Review) -> list[str]:
    """Return a sentence if a shortest solution stands among other moves. One move too many is just a mistake."""
    entries, best = reviewed.listing.entries, Solution(reviewed.start, reviewed.goal, rules=reviewed.rules)
    if not 1 < best.total_moves < len(entries) - 1:
        return []
    wanted = " ".join(move.source + move.target for move in best.moves())
    if (place := " ".join(entry.source + entry.target for entry in entries).find(wanted)) < 0:
        return []
    part = entries[place // len("AB ") :][: best.total_moves]
    first, last = part[0].line, part[-1].line
    sentence = f"Line {first:,} begins a perfect solution, which ends on line {last:,}, among other moves."
    return [about_line(first, sentence)]


def doubt_about_fault(reviewed: Review, text: str, has_known_bug: bool) -> list[str]:
    """Return a sentence if a list that fails may have been misread. A bug that prints the list rules out most ways."""
    if reviewed.solves or reviewed.ends_on_wrong_peg:
        return []
    lines, entries = without_terminal_codes(text).splitlines(), reviewed.listing.entries
    if len(entries) < 3 and sum(map(bool, lines)) > 4 * len(entries):
        return ["Hardly any of its lines were read as moves, so it may be in a form that is not known."]
    if (
        all(CALL.search(lines[entry.line - 1][:200]) for entry in entries[:_LINES_COMPARED])
        and entries[0].line < entries[-1].line
    ):
        return ["Its lines may stand for calls, and not for single moves."]
    return [] if has_known_bug else _doubt_about_lines(reviewed, lines) or _doubt_about_runs(reviewed)


def _doubt_about_runs(reviewed: Review) -> list[str]:
    """Return a sentence if a list has more moves than one run needs, in a few blocks."""
    entries = reviewed.listing.entries
    gaps = [after.line - before.line for before, after in pairwise(entries)]
    if len(entries) <= reviewed.distance(reviewed.start, reviewed.goal) + 2:
        return []
    is_in_blocks = 0 < 3 * (len(gaps) - gaps.count(min(gaps))) <= len(gaps)
    return ["It may hold several runs that could not be told apart."] if is_in_blocks else []


def _doubt_about_lines(reviewed: Review, lines: list[str]) -> list[str]:
    """Return a sentence if the illegal line is unlike the other moves, or a line like them was passed over there."""
    entries = reviewed.listing.entries

    def shape(number: int) -> Shape:
        return shape_of(DIGITS.sub(NUMBER, lines[number - 1].strip()))

    shapes = [shape(entry.line) for entry in entries[:_LINES_COMPARED]]
    counts = Counter(token for each in shapes for token in set(each))
    common = {token for token, count in counts.items() if 5 * count >= 4 * len(shapes) and len(token) > 1}
    length = Counter(map(len, shapes)).most_common(1)[0][0]

    def is_alike(number: int) -> bool:
        own = shape(number)
        return 2 * len(common & set(own)) > len(common) if common else len(own) == length > 0

    if reviewed.illegal and not is_alike(reviewed.illegal.line):
        return [
            about_line(
                reviewed.illegal.line, f"Line {reviewed.illegal.line:,} is unlike the other moves, and may be no move."
            )
        ]

    def like_moves_before(step: int) -> list[int]:
        first = entries[step - 1].line + 1 if step else 1
        last = entries[step].line if step < len(entries) else len(lines) + 1
        return list(filter(is_alike, range(first, min(last, first + _LINES_COMPARED))))

    for step in (each for each in (reviewed.wasted_step, reviewed.total_moves) if each is not None):
        # Lines that stand before the previous move too are a trace, or the like.
        if (like := like_moves_before(step)) and not (step > 1 and like_moves_before(step - 1)):
            return [about_line(like[0], f"Line {like[0]:,} was passed over, but may be a move.")]
    return []
