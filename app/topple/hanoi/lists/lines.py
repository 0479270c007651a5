"""Cuts a text into lines without terminal codes, and lines with several moves into one for each."""

import re
import unicodedata
from collections import Counter

from topple.hanoi.lists.entries import Line
from topple.hanoi.lists.induction import find_moves

# A word processor drops the escape from a colour code, or shows a sign for it.
_CODES = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|[←␛]?\[\d{1,2}(?:;\d{1,3})*m(?!s\]|\])")
_UNSEEN = re.compile(r"[\x00\u200b-\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufe0f]")
_SEPARATORS = (r";", r",", r"\|", r"[.。](?!\d)", r"[)}\]]", r"\t", r"\s+")
_SAMPLE = 3000  # Characters on which the separators are tried.


def without_terminal_codes(text: str) -> str:
    """Return a text without the codes that colour it or move the cursor."""
    return _CODES.sub("", text)


def split_lines(text: str) -> list[Line]:
    """Return the lines that are not blank, with wide letters and digits made plain."""
    text = _UNSEEN.sub("", without_terminal_codes(text))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"\s*+(?:[0-3]{2}\s+)*+(?:[0-3]{2})?", text):  # Only when all of it is so; 10 may be a count.
        text = re.sub(r"(\d)(\d)", r"\1-\2", text)
    return [Line(number, line) for number, raw in enumerate(text.splitlines(), 1) if (line := raw.strip())]


def separate_moves(lines: list[Line]) -> list[Line]:
    """Return the lines, cut at the separator that shows them to hold several moves each, if there is one."""
    sample, room = [], _SAMPLE
    for number, text in lines:
        sample.append(Line(number, text[:room]))
        if (room := room - len(text)) <= 0:
            break
    longest = max((text for _, text in sample), key=len, default="")
    repeated = [word for word, count in Counter(re.findall(r"[A-Z]?[^\W\dA-Z]+", longest)).items() if count > 2]
    separators = [
        *(each for each in _SEPARATORS if re.search(each, longest)),
        *(f"(?={word})" for word in repeated[:1]),
    ]
    counts = {each: len(find_moves(_cut(sample, each)).entries) for each in separators}
    best = max(counts, key=counts.__getitem__, default="")
    return _cut(lines, best) if best and counts[best] > max(1.5 * len(find_moves(sample).entries), 2) else lines


def _cut(lines: list[Line], separator: str) -> list[Line]:
    return [Line(number, part.strip()) for number, text in lines for part in re.split(separator, text) if part.strip()]
