"""Finds the commands and the numbers in a block of G-code, with no loop over its lines."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from topple.files.text import line_error
from topple.geometry.arrays import Floats, Ints

Octets = NDArray[np.uint64]  # Eight bytes of text each, with the first in the lowest place.
LETTERS = "XYZEIJR"
SET_POSITION = 92
_ROW_OF_BYTE = np.full(256, -1, np.int8)
_ROW_OF_BYTE[list(LETTERS.encode())] = _ROW_OF_BYTE[list(LETTERS.lower().encode())] = range(len(LETTERS))
_ONES = 0x0101010101010101
_PLACES = 10.0 ** np.arange(8, -1, -1)
# How the lines begin that may change a mode or a label, in upper case. The others are never looked at one by one.
_HEADS = (
    *(b"T", b"M82", b"M83", b"M200", b"M486", b"EXCLUDE_", b";TYPE", b"; TYPE", b"; FEATUR", b";FEATURE", b";MESH"),
    *(b";LAYER:", b";LAYER_C", b"; CHANGE", b"; PRINTI", b"; START ", b"; OBJECT", b"; FLUSH_", b"; WIPE_T"),
    *(b"M221", b";PRINTIN", b"; TOTAL "),
)
# The comments that state a bead's height, and its width. Every other line may be one, so they are read like moves.
_SIZE_TAGS = ((b";HEIGHT:", b"; LAYER_HEIGHT: "), (b";WIDTH:", b"; LINE_WIDTH: "))


@dataclass(frozen=True, eq=False)
class Words:
    """The moves of a block, and the other lines that matter."""

    codes: Ints  # (n,) The number after each move's G.
    values: Floats  # (7, n) The number after each of LETTERS, or NaN.
    others: list[tuple[int, bytes]]  # Each line, with the number of moves before it.
    sizes: list[tuple[Ints, Floats]]  # Of heights and of widths: the number of moves before each, and its value in mm.


def find_words(block: bytes, first_line: int) -> Words:
    """Return the words of whole lines. Raises ToppleError, naming the line, at a number that cannot be read."""
    padded = block + bytes(32)
    text = np.frombuffer(padded, np.uint8)
    octets: Octets = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    marks = np.flatnonzero((text > 57) | (text == 10))  # Letters, semicolons and line ends.
    kinds = text.take(marks)
    end_marks = np.flatnonzero(kinds == 10)
    ends = marks.take(end_marks)
    starts = np.append(0, ends[:-1] + 1)
    firsts = text.take(starts)
    if ((firsts == 32) | (firsts == 9) | (firsts == 78)).any():
        plain = re.sub(rb"(?m)^(?:[ \t]+|N\d+)+", b"", block)
        if len(plain) < len(block):
            return find_words(plain, first_line)

    heads = octets[starts]
    digits, count = _leading_digits(heads >> 8)
    codes = np.where(((firsts | 32) == ord("g")) & (count > 0), digits / _PLACES.take(count), -1).astype(int)
    is_move = ((codes >= 0) & (codes <= 3)) | (codes == SET_POSITION)
    moves_so_far = np.cumsum(is_move)

    line = np.repeat(np.arange(len(ends)), np.diff(end_marks, prepend=-1))
    limits = np.where(is_move, ends, 0)
    comments = np.flatnonzero(kinds == ord(";"))
    np.minimum.at(limits, line[comments], marks[comments])
    rows = _ROW_OF_BYTE.take(kinds)
    chosen = np.flatnonzero((rows >= 0) & (marks < limits.take(line)))
    line = line.take(chosen)
    numbers = _numbers_at(text, octets, marks.take(chosen) + 1)
    if (is_bad := np.isinf(numbers)).any():
        raise line_error(first_line + int(line[is_bad][0]), "has a move with a number that cannot be read")
    values = np.full((len(LETTERS), moves_so_far[-1]), np.nan)
    values.ravel()[rows.take(chosen) * moves_so_far[-1] + moves_so_far.take(line) - 1] = numbers

    rest = np.flatnonzero(~is_move)
    sizes = [_tagged_numbers(text, octets, starts[rest], moves_so_far[rest], tags) for tags in _SIZE_TAGS]
    heads = heads[rest]
    heads &= ~((heads & 0x40 * _ONES) >> 1)  # Letters become upper case.
    matters = np.isin(codes[rest], (20, 21, 90, 91))
    for head in _HEADS:
        matters |= heads & (1 << 8 * len(head)) - 1 == int.from_bytes(head, "little")
    spans = (each[rest[matters]].tolist() for each in (moves_so_far, starts, ends))
    others = [(at, block[start:end]) for at, start, end in zip(*spans, strict=True)]
    return Words(codes[is_move], values, others, sizes)


def _tagged_numbers(
    text: NDArray[np.uint8], octets: Octets, starts: Ints, places: Ints, tags: tuple[bytes, ...]
) -> tuple[Ints, Floats]:
    """Return the place of each line that begins with one of the tags, and the number that follows the tag."""
    skips = np.zeros(len(starts), int)
    for tag in tags:
        lines = np.arange(len(starts))
        for at in range(0, len(tag), 8):
            part = tag[at : at + 8]
            lines = lines[octets[starts[lines] + at] & (1 << 8 * len(part)) - 1 == int.from_bytes(part, "little")]
        skips[lines] = len(tag)
    found = np.flatnonzero(skips)
    return places[found], _numbers_at(text, octets, starts[found] + skips[found])


def _numbers_at(text: NDArray[np.uint8], octets: Octets, at: Ints) -> Floats:
    """Return the decimal number at each offset: NaN where there is none, and infinity for one that is malformed."""
    signs = text.take(at)
    is_negative = signs == ord("-")
    at = at + (is_negative | (signs == ord("+")))
    whole, whole_count = _leading_digits(octets[at])
    at += whole_count
    at += text.take(at) == ord(".")
    fraction, fraction_count = _leading_digits(octets[at])
    numbers: Floats = whole / _PLACES.take(whole_count) + fraction / 1e8
    np.negative(numbers, out=numbers, where=is_negative)
    numbers[whole_count + fraction_count == 0] = np.nan
    after = text.take(at + fraction_count)
    numbers[(whole_count == 8) | (after - np.uint8(ord(",")) < 3)] = np.inf  # A comma, a minus or a second point.
    return numbers


def _leading_digits(octets: Octets) -> tuple[Ints, Ints]:
    """Return the digits that each begins with, as an integer padded with zeros to eight places, and their count.

    All eight bytes are worked on at once: neighbouring digits are joined into pairs, then fours, then eights.
    """
    digits = octets ^ 0x30 * _ONES
    mask = digits + 0x76 * _ONES
    mask |= digits
    mask &= 0x80 * _ONES  # The top bit of each byte that is no digit.
    mask &= -mask
    mask >>= 7
    mask -= 1  # All the bits before the first such byte.
    digits &= mask
    for shift, factor, kept in ((8, 10, 0x00FF00FF00FF00FF), (16, 100, 0x0000FFFF0000FFFF), (32, 10000, 0xFFFFFFFF)):
        digits *= (factor << shift) + 1
        digits >>= shift
        digits &= kept
    mask &= _ONES
    mask *= _ONES
    mask >>= 56
    return digits.view(np.int64), mask.view(np.int64)
