"""Parses the step numbers that people type, and formats how long the steps take."""

import re
from fractions import Fraction

from topple.common.errors import ToppleError
from topple.hanoi.rules import check_step

_LONGEST_ENTRY = 2000  # Characters; enough for any step of 1,000 disks in binary.
_LARGEST_POWER_BITS = 8000
_GROUP = r"[,._'\u2019\s]"
_YEAR = 31_557_600  # Seconds in 365.25 days.
_PERIODS = [(_YEAR, "year"), (86_400, "day"), (3600, "hour"), (60, "minute"), (1, "second")]
_LARGE_NUMBERS = ["million", "billion", "trillion", "quadrillion", "quintillion", "sextillion"]


def parse_step(text: str, total: int) -> int:
    """Return the exact step that a text names. Raises ToppleError unless it is from 0 to `total`.

    It reads `1,000,000`, `1 000 000`, `2^63`, `2^63 - 1`, `1e6`, `0b1101`, `0xff` and `50%`.
    """
    entry = text.strip().lower().replace("−", "-")
    step = _evaluate(entry, total) if len(entry) <= _LONGEST_ENTRY else None
    if step is None:
        raise ToppleError(f"Give a step from 0 to {total}, written like 49, 1,000, 2^5, 0b1101 or 50%.")
    check_step(step, total)
    return step


def _evaluate(entry: str, total: int) -> int | None:
    """Return the whole number that an entry stands for, or None. Some that are too large give `total` + 1."""
    # Separators count only between groups of three, so that 1.5 and 1,5 are not taken for 15.
    if re.fullmatch(rf"-?\d+|\d{{1,3}}({_GROUP})\d{{3}}(\1\d{{3}})*", entry):
        return int(re.sub(_GROUP, "", entry))
    entry = re.sub(r"[\s_]", "", entry) if re.search(r"[bx%^*]", entry) else entry
    if re.fullmatch(r"0b[01]+|0x[0-9a-f]+", entry):
        return int(entry, 0)
    if match := re.fullmatch(r"(\d+(?:[.,]\d+)?)%", entry):
        share = Fraction(match[1].replace(",", ".")) / 100
        return int(share * total + Fraction(1, 2)) if share <= 1 else total + 1
    if match := re.fullmatch(r"(\d+)(?:\^|\*\*)(\d+)([+-]\d+)?", entry):
        base, power = int(match[1]), int(match[2])
        too_large = base.bit_length() * power > _LARGEST_POWER_BITS
        return total + 1 if too_large else int(base**power) + int(match[3] or 0)
    if re.fullmatch(r"\d+(\.\d+)?e\+?\d{1,3}", entry) and Fraction(entry).denominator == 1:
        return int(Fraction(entry))
    return None


def format_duration(seconds: int) -> str:
    """Return a span of time in its largest unit, to about three digits, such as `585 billion years`."""
    length, name = next(((n, name) for n, name in _PERIODS if seconds >= n), _PERIODS[-1])
    tenths = (20 * seconds + length) // (2 * length)
    if tenths >= 10**7:
        return f"{_format_large_number(tenths // 10)} years"
    amount = f"{tenths / 10:g}" if tenths < 100 else f"{(tenths + 5) // 10:,}"
    return f"{amount} {name}" + ("" if amount == "1" else "s")


def _format_large_number(number: int) -> str:
    """Return a number of a million or more to three digits, such as `585 billion` or `1.2 × 10^30`."""
    digits = str(round(number, 3 - len(str(number))))
    power = len(digits) - 1
    if power // 3 - 2 < len(_LARGE_NUMBERS):
        return f"{int(digits[:3]) / 10 ** (2 - power % 3):g} {_LARGE_NUMBERS[power // 3 - 2]}"
    return f"{int(digits[:3]) / 100:g} × 10^{power}"
