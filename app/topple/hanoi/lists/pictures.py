"""Takes pictures of the towers out of a text, as their rows and their "A B C" can look like moves."""

import re

from topple.hanoi.lists.entries import Line

_BETWEEN = r"[^\w<>→,]+"
_LETTERS = re.compile(rf"[\W_]*(\w+ )?A{_BETWEEN}(?:\1)?B{_BETWEEN}(?:\1)?C[\W_]*", re.IGNORECASE)
_NUMBERS = re.compile(r"\W*(?:1\W{3,}2\W{3,}3|0\W{3,}1\W{3,}2)\W*")
_ROW = re.compile(r"(?:[^\w<>→]|[\d_])*")  # No word and no arrow.
_DRAWN = re.compile(r"[|=*#_\u2500-\u259f]|\s{3}|\t|--")


def without_pictures(lines: list[Line]) -> list[Line]:
    """Return the lines without those that only label the three pegs, and without the drawn rows next to them."""

    def is_drawn(index: int) -> bool:
        return 0 <= index < len(lines) and bool(_ROW.fullmatch(text := lines[index].text) and _DRAWN.search(text))

    dropped: set[int] = set()
    for index, (_, text) in enumerate(lines):
        if len(text) > 200 or index in dropped:
            continue
        if _LETTERS.fullmatch(text) or (
            _NUMBERS.fullmatch(text) and index and not re.search(r"\w", lines[index - 1].text)
        ):
            dropped.add(index)
            for step in (-1, 1):
                row = index + step
                while row not in dropped and is_drawn(row):
                    dropped.add(row)
                    row += step
    return [line for index, line in enumerate(lines) if index not in dropped]
