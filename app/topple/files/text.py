"""Parses the lines and numbers of text files, in any encoding and with any line ending, a block at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topple.common.encodings import decode_text
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints

_BLOCK_BYTES = 1 << 19  # Parsing holds Python's lock, and the window must get a turn.


def as_utf8(data: bytes) -> bytes:
    """Return a text file's bytes recoded as UTF-8, without a byte order mark."""
    return decode_text(data, is_model=True).encode()


def decode_name(raw: bytes) -> str:
    """Return a piece of UTF-8 text as a string, without surrounding space."""
    return raw.decode(errors="replace").strip()


def line_blocks(data: bytes, start: int = 0, line: int = 1) -> Iterator[tuple[bytes, int]]:
    """Yield blocks of whole lines, each ended by a line feed, with the number of each block's first line."""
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
    """Return the block with everything from a # to the end of its line removed."""
    # Old Windows programs print NaN as 1.#QNAN, which must not be read as 1 and a comment.
    if b".#" in block:
        block = re.sub(rb"1\.#(?:IN[DF]|[QS]NAN)\w*", b"nan", block)
    return re.sub(rb"#[^\n]*", b"", block) if b"#" in block else block


def parse_numbers(text: bytes, integers: bool = False) -> Floats | Ints | None:
    """Return the numbers in a text, which may use decimal commas, or None if it holds anything else."""
    if b"," in text:
        text = re.sub(rb",(?=\s)", b"", text).replace(b",", b".")
    if not text or text.isspace():
        return np.zeros(0, int if integers else float)
    try:
        values = np.fromstring(text, int if integers else float, sep=" ")
    except ValueError:
        return None
    return values if len(values) == np.count_nonzero(_word_starts(text)) else None


def _word_starts(text: bytes) -> Bools:
    """Return a mask of the bytes that begin a word."""
    starts = np.frombuffer(text, np.uint8) > 32
    starts[1:] &= ~starts[:-1]
    return starts


@dataclass(frozen=True, eq=False)
class Lines:
    """A selection of a file's lines, with their line numbers for error messages."""

    text: bytes
    line_numbers: Ints

    @classmethod
    def of(cls, block: bytes, first: int) -> "Lines":
        """Return all the lines of a block, numbered from `first`."""
        return cls(block, np.arange(first, first + block.count(b"\n")))

    @cached_property
    def line_ends(self) -> Ints:
        """The offset in `text` just past each line."""
        return np.flatnonzero(np.frombuffer(self.text, np.uint8) == 10) + 1

    @cached_property
    def word_counts(self) -> Ints:
        """The number of words in each line."""
        return np.diff(np.searchsorted(np.flatnonzero(_word_starts(self.text)), self.line_ends), prepend=0)

    def values(self, integers: bool = False) -> Floats | Ints:
        """Return all the numbers in one flat array. Raises ToppleError, naming the line, at any other word."""
        if (values := parse_numbers(self.text, integers)) is not None:
            return values
        for line_number, line in zip(self.line_numbers, self.text.split(b"\n"), strict=False):
            for word in line.split():
                if parse_numbers(word + b" ", integers) is None:
                    kind = "whole number" if integers else "number"
                    raise line_error(line_number, f"has {decode_name(word[:30])!r} where a {kind} should be")
        raise line_error(self.line_numbers[0], "begins a passage that is not text")

    def points(self) -> Floats:
        """Return the first three numbers of each line as finite coordinates (n, 3)."""
        if (short := self.word_counts < 3).any():
            raise line_error(self.line_numbers[short][0], "has a vertex that is cut off, without all three coordinates")
        firsts = np.cumsum(self.word_counts) - self.word_counts
        points = self.values()[firsts[:, None] + np.arange(3)].astype(float, copy=False)
        if not np.isfinite(points).all():
            bad = self.line_numbers[~np.isfinite(points).all(axis=1)][0]
            raise line_error(bad, "has a coordinate that is NaN or infinite")
        return points

    def where(self, chosen: Bools) -> "Lines":
        """Return the lines that a mask selects."""
        if chosen.all():
            return self
        kept = np.frombuffer(self.text, np.uint8)[np.repeat(chosen, np.diff(self.line_ends, prepend=0))]
        return Lines(kept.tobytes(), self.line_numbers[chosen])


def line_error(line: int, fault: str) -> ToppleError:
    """Return the error for a fault on a given line."""
    return ToppleError(f"Line {line:,} {fault}; correct it, or export the model again.")


def format_rows(pattern: bytes, rows: Floats | Ints) -> bytes:
    """Return the rows of an array, each formatted by the % `pattern`, as one text."""
    blocks = []
    for block in np.array_split(rows, len(rows) // 20_000 + 1):
        checkpoint()
        blocks.append(pattern * len(block) % tuple(block.ravel().tolist()))
    return b"".join(blocks)
