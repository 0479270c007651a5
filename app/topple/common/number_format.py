"""Numbers in sentences."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import SupportsInt


def format_number(value: float, digits: int = 4) -> str:
    """Return about `digits` significant digits, without an exponent where a person would write none."""
    if value == 0 or not 1e-4 <= abs(value) < 1e12:
        return f"{value + 0.0:.{digits}g}"
    text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def format_mass(grams: float, digits: int = 4) -> str:
    """Return a mass in the unit that suits it."""
    return _in_suitable_unit(grams, {"ng": 1e-9, "µg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6}, "g", digits)


def format_length(millimetres: float, digits: int = 4) -> str:
    """Return a length in the unit that suits it."""
    return _in_suitable_unit(millimetres, {"nm": 1e-6, "µm": 1e-3, "mm": 1, "m": 1e3, "km": 1e6}, "mm", digits)


def format_volume(cubic_millimetres: float) -> str:
    """Return a volume in the unit that suits it."""
    units = {"µm³": 1e-9, "mm³": 1, "cm³": 1e3, "litres": 1e6, "m³": 1e9}
    text = _in_suitable_unit(cubic_millimetres, units, "mm³", 4)
    return "1 litre" if text == "1 litres" else text


def format_inertia(kg_m2: float) -> str:
    """Return a moment of inertia in the unit that suits it."""
    return _in_suitable_unit(kg_m2, {"g mm²": 1e-9, "g cm²": 1e-7, "kg cm²": 1e-4, "kg m²": 1}, "kg m²", 3)


def format_si(value: float, unit: str) -> str:
    """Return a quantity such as a force or an energy with the prefix that suits it: "12.5 mN"."""
    prefixes = {
        prefix + unit: 1e3**power for power, prefix in enumerate(("f", "p", "n", "µ", "m", "", "k", "M", "G"), -5)
    }
    return _in_suitable_unit(value, prefixes, unit, 3)


def _in_suitable_unit(value: float, units: dict[str, float], usual: str, digits: int) -> str:
    """Return a value in the largest of some rising units that it reaches. The usual one also serves for fractions."""
    size = abs(float(f"{value:.{digits}g}"))
    reached = [name for name, unit in units.items() if size >= unit * (0.01 if name == usual else 1)]
    name = usual if not value else reached[-1] if reached else next(iter(units))
    return f"{format_number(value / units[name], digits)} {name}"


def format_count(count: SupportsInt, noun: str, plural: str = "") -> str:
    """Return a count with its noun: "1 hole", "2,000 holes"."""
    return f"{int(count):,} {noun if int(count) == 1 else plural or noun + 's'}"


def format_list(words: Iterable[str]) -> str:
    """Return words as a sentence lists them: "1, 2 and 3"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def format_first(names: Sequence[str], most: int) -> str:
    """Return up to `most` names with commas between, and an ellipsis if there are more: "a, b, …"."""
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def split_quantity(text: str) -> tuple[float | None, str]:
    """Return the number at the start of a text such as "27.2 kg", or None if there is none, and the unit after it."""
    found = re.fullmatch(r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(.*?)\s*", text[:100], re.ASCII)
    return (float(found[1]), found[2]) if found and len(text) <= 100 else (None, "")
