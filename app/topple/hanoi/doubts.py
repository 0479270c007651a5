"""Says when the fault that was found in a list may lie in how it was read."""

from collections import Counter

from topple.hanoi.lists.templates import DIGITS, NUMBER, Shape, shape_of
from topple.hanoi.notation import without_terminal_codes
from topple.hanoi.review import Review

_LINES_COMPARED = 200


def doubt_about_fault(reviewed: Review, text: str) -> list[str]:
    """Return a sentence if the illegal line is unlike the other moves, or a line like them was passed over there."""
    if reviewed.solves or reviewed.ends_on_wrong_peg:
        return []
    lines, entries = without_terminal_codes(text).splitlines(), reviewed.listing.entries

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
        return [f"Line {reviewed.illegal.line:,} is unlike the other moves, and may be no move."]
    def like_moves_before(step: int) -> list[int]:
        first = entries[step - 1].line + 1 if step else 1
        last = entries[step].line if step < len(entries) else len(lines) + 1
        return list(filter(is_alike, range(first, min(last, first + _LINES_COMPARED))))

    for step in (each for each in (reviewed.wasted_step, reviewed.total_moves) if each is not None):
        # Lines that stand before the previous move too are a trace, or the like.
        if (like := like_moves_before(step)) and not (step > 1 and like_moves_before(step - 1)):
            return [f"Line {like[0]:,} was passed over, but may be a move."]
    if len(entries) < 3 and sum(map(bool, lines)) > 3 * len(entries):
        return ["Hardly any of its lines were read as moves, so it may be in a form that is not known."]
    return []
