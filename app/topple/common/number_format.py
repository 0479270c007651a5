"""Numbers in sentences."""

import math
from typing import SupportsInt


def format_number(value: float, digits: int = 4) -> str:
    """Return about `digits` significant digits, without an exponent where a person would write none."""
    if value == 0 or not 1e-4 <= abs(value) < 1e12:
        return f"{value + 0.0:.{digits}g}"
    text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def format_count(count: SupportsInt, noun: str, plural: str = "") -> str:
    """Return a count with its noun: "1 hole", "2,000 holes"."""
    return f"{int(count):,} {noun if int(count) == 1 else plural or noun + 's'}"
