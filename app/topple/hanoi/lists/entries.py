"""Defines the moves of a list, and how many there may be."""

from dataclasses import dataclass, field
from typing import NamedTuple

from topple.common.errors import ToppleError

MAX_MOVES, MAX_CHARACTERS = 300_000, 30_000_000


class Line(NamedTuple):
    """A line of a text that is not blank, or one of the moves on it, with its number from 1."""

    number: int
    text: str


class ListedMove(NamedTuple):
    """A move as a list gives it, with its line number. `disk` is None if the list does not name it."""

    line: int
    disk: int | None
    source: str
    target: str


class AboutLine(str):
    """A sentence that is about one line of the file, and knows its number."""

    line: int


def about_line(line: int, sentence: str) -> str:
    """Return the sentence, marked as being about a line."""
    marked = AboutLine(sentence)
    marked.line = line
    return marked


@dataclass(frozen=True)
class MoveList:
    """The moves that were found in a text. Those from `read_moves` have pegs A, B and C, and 1 as the smallest disk."""

    entries: list[ListedMove]
    remarks: list[str]  # Sentences that tell the user how it was read.
    doubts: list[str] = field(default_factory=list)  # Sentences that name each guess in that reading.
    peg_doubt: str = ""  # Set if two pegs may as well be the other way round.
    crash: str = ""  # Set if the program ended with an error.


def too_long() -> ToppleError:
    """Return the refusal of a list that is past the limit."""
    return ToppleError(f"The list is past the limit of {MAX_MOVES:,} moves; try it with fewer disks.")
