"""Turns the bytes of a text file into text."""

import math

_UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")


def decode_text(data: bytes, *code_pages: str) -> str:
    """Return the likeliest reading of the bytes as Unicode, Latin-1 or one of `code_pages`. Any bytes have one."""
    from charset_normalizer import from_bytes

    # Numbers and arrows look like noise beside prose, so no reading is ruled out for that, and few are offered.
    encodings = [*_UNICODE, "latin_1", *code_pages]
    return str(from_bytes(data, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False).best())
