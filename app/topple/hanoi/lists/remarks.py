"""Remarks on the lines of a list that hold no move: a wrong count, how many were passed over, and a crash."""

import re

from topple.common.number_format import format_count
from topple.hanoi.lists.entries import Line, ListedMove, about_line

_CRASH = re.compile(
    r"^Traceback \(most recent|\w(?:Error|Exception)\b|^Exception in|panicked at|^panic:|(?i:segmentation fault"
    r"|stack ?overflow|stack level too deep|core dumped)"
)
_COUNT_WORD = re.compile(
    r"moves|steps|total|count|movim|pasos|passos|mosse|züge|schritte|coups|déplacements|zetten|ruch|hamle|ход|шаг"
    r"|перемещ|[次步回手번회]",
    re.IGNORECASE,
)
_NO_COUNT = re.compile(
    r"\d+\s*(?:dis[kcq]|ring|scheibe|диск|个|枚|m?s\b|sec|milli)|(?:dis[kc]s|\bn)\W+\d+|\d+\.\d+|\d+\s*(?:\^|\*\*)[^=]*",
    re.IGNORECASE,
)
_LINES_SEARCHED = 200  # At each end of the text.


def remark_on_other_lines(lines: list[Line], entries: list[ListedMove], run: list[ListedMove]) -> list[str]:
    """Return sentences about the lines that hold none of `entries`, of which `run` are the ones to be marked."""
    used = {entry.line for entry in entries}
    others = [line for line in lines if line.number not in used]
    if not others:
        return []
    remarks = [f"Passed over {format_count(len(others), 'line')} with no move, from line {others[0].number:,}."]
    ends = [Line(number, text[:300]) for number, text in others[:_LINES_SEARCHED] + others[-_LINES_SEARCHED:]]
    outside = [line for line in ends if not entries[0].line < line.number < entries[-1].line]
    counts = [(line.number, count) for line in outside if (count := _printed_count(line.text)) is not None]
    if counts and all(count not in (len(entries), len(run)) for _, count in counts):
        number, count = counts[-1]
        remarks.append(
            f"Line {number:,} gives a count of {count:,}, but the list has {format_count(len(run), 'move')}."
        )
    return remarks


def find_crash(lines: list[Line]) -> list[str]:
    """Return a sentence about the error with which the program ended, if it printed one."""
    ends = lines[:_LINES_SEARCHED] + lines[-_LINES_SEARCHED:]
    crashes = [line for line in ends if _CRASH.search(line.text[:300])]
    return [
        about_line(number, f"The program crashed: line {number:,} says “{text[:80]}”.") for number, text in crashes[-1:]
    ]


def _printed_count(text: str) -> int | None:
    """Return the number of moves that a line states, or None if it states none."""
    numbers = re.findall(r"\d+(?:,\d{3})*", _NO_COUNT.sub(" ", text))
    is_count = _COUNT_WORD.search(text) and not re.search(r"^File |time|calls|^\w+ \d+:$", text, re.IGNORECASE)
    return int(numbers[0].replace(",", "")) if is_count and len(numbers) == 1 else None
