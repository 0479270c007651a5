"""Text in any encoding and with any line end, and the numbers in it, a block of lines at a time."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints

_BLOCK_BYTES = 1 << 19  # Parsing holds Python's lock, and the window must get a turn.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def as_utf8(data: bytes) -> bytes:
    """Recode wide encodings. Narrow ones agree on all but names, so they stay as they are."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if not encoding and (match := re.match(rb"(?:[\t-~]\0){8}|(?:\0[\t-~]){8}", data)):
        encoding = "utf-16-le" if match[0][0] else "utf-16-be"
    return data.decode(encoding, "replace").encode() if encoding else data.removeprefix(codecs.BOM_UTF8)


def name_from(raw: bytes) -> str:
    try:
        return raw.decode().strip()
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace").strip()


def blocks(data: bytes, start: int = 0, line: int = 1) -> Iterator[tuple[bytes, int]]:
    """Whole lines, each ended by a line feed, and the number of the first."""
    line_end = re.compile(rb"(?<![\\\r])(?<!\\ )(?:\r*\n|\r)")  # Not within a continued line.
    while start < len(data):
        checkpoint()
        found = line_end.search(data, start + _BLOCK_BYTES)
        end = found.end() if found else len(data)
        block = data[start:end] if found else data[start:].rstrip(b"\0\x1a") + b"\n"
        if b"\r" in block:
            block = block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield block, line
        start, line = end, line + block.count(b"\n")


def without_comments(block: bytes) -> bytes:
    # Old Windows programs print NaN as 1.#QNAN, which must not be read as 1 and a comment.
    if b".#" in block:
        block = re.sub(rb"1\.#(?:IN[DF]|[QS]NAN)\w*", b"nan", block)
    return re.sub(rb"#[^\n]*", b"", block) if b"#" in block else block


def numbers(text: bytes, whole: bool = False) -> Floats | Ints | None:
    """The numbers in a text, with decimal points or commas; None if there is anything else."""
    if b"," in text:
        text = re.sub(rb",(?=\s)", b"", text).replace(b",", b".")
    if not text or text.isspace():
        return np.zeros(0, int if whole else float)
    try:
        values = np.fromstring(text, int if whole else float, sep=" ")
    except ValueError:
        return None
    return values if len(values) == np.count_nonzero(_word_starts(text)) else None


def _word_starts(text: bytes) -> Bools:
    starts = np.frombuffer(text, np.uint8) > 32
    starts[1:] &= ~starts[:-1]
    return starts


@dataclass(frozen=True, eq=False)
class Lines:
    """Some lines of a file, and the number that each has there."""

    text: bytes
    places: Ints

    @classmethod
    def of(cls, block: bytes, first: int) -> "Lines":
        return cls(block, np.arange(first, first + block.count(b"\n")))

    @cached_property
    def ends(self) -> Ints:
        return np.flatnonzero(np.frombuffer(self.text, np.uint8) == 10) + 1

    @cached_property
    def counts(self) -> Ints:
        """The words in each line."""
        return np.diff(np.searchsorted(np.flatnonzero(_word_starts(self.text)), self.ends), prepend=0)

    def values(self, whole: bool = False) -> Floats | Ints:
        if (values := numbers(self.text, whole)) is not None:
            return values
        for place, line in zip(self.places, self.text.split(b"\n"), strict=False):
            for word in line.split():
                if numbers(word + b" ", whole) is None:
                    kind = "whole number" if whole else "number"
                    raise at_line(place, f"has {name_from(word[:30])!r} where a {kind} should be")
        raise at_line(self.places[0], "begins a passage that is not text")

    def points(self) -> Floats:
        """The first three numbers of each line."""
        if (short := self.counts < 3).any():
            raise at_line(self.places[short][0], "has a vertex that is cut off, without all three coordinates")
        firsts = np.cumsum(self.counts) - self.counts
        points = self.values()[firsts[:, None] + np.arange(3)].astype(float, copy=False)
        if not np.isfinite(points).all():
            bad = self.places[~np.isfinite(points).all(axis=1)][0]
            raise at_line(bad, "has a coordinate that is NaN or infinite")
        return points

    def where(self, chosen: Bools) -> "Lines":
        if chosen.all():
            return self
        kept = np.frombuffer(self.text, np.uint8)[np.repeat(chosen, np.diff(self.ends, prepend=0))]
        return Lines(kept.tobytes(), self.places[chosen])


def at_line(line: int, fault: str) -> ToppleError:
    return ToppleError(f"Line {line:,} {fault}; correct it, or export the model again.")
