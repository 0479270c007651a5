"""Turns the bytes of a text file into text."""

import math

_UNICODE = ("utf_8", "utf_16", "utf_32")
# The last has a letter for nearly every byte, so the words of a DOS code page stay words, if not the right ones.
_ENCODINGS = (*_UNICODE, "shift_jis", "gbk", "cp1252", "ptcp154")
_FOR_MODELS = (*_UNICODE, "latin_1", "utf_16_le", "utf_16_be", "cp1252")


def decode_text(data: bytes, is_model: bool = False) -> str:
    """Return the likeliest reading of the bytes. Any bytes have one.

    Numbers and arrows look like noise beside prose, so no reading is ruled out for that, and few are offered. A model
    is judged by its heading, as a name such as "M3×10" looks like noise too. A list of moves may be little but arrows,
    so it is hardly judged by its looks at all, and valid UTF-8 wins.
    """
    from charset_normalizer import from_bytes

    samples, length, encodings = (1, 64, _FOR_MODELS) if is_model else (1, 1, _ENCODINGS)
    return str(from_bytes(data, samples, length, math.inf, list(encodings), preemptive_behaviour=False).best())
