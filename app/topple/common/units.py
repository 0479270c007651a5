"""Reading a quantity such as "27.2 kg" or "3 in" in another unit. A text is read whole, or refused."""

import re

from topple.common.errors import ToppleError
from topple.common.number_format import split_quantity

# For each kind of quantity, the size of each unit in a common one.
_FAMILIES: tuple[dict[str, float], ...] = (
    {"mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6, "oz": 28.349523125, "lb": 453.59237},
    {"um": 1e-3, "mm": 1, "cm": 10, "m": 1e3, "in": 25.4, "ft": 304.8},
    {"mN": 1e-3, "N": 1, "kN": 1e3, "kgf": 9.80665, "lbf": 4.4482216152605, "lb": 4.4482216152605},
    {"mm²": 1, "cm²": 100, "in²": 645.16},
    {"g/cm³": 1, "kg/m³": 1e-3, "lb/in³": 453.59237 / 2.54**3},
    {"ms": 1e-3, "s": 1},
)
_SPELLINGS = {
    **dict.fromkeys(("deg", "degree", "degrees"), "°"),
    **dict.fromkeys(('"', "inch", "inches"), "in"),
    **dict.fromkeys(("µm", "μm"), "um"),
    **dict.fromkeys(("gram", "grams"), "g"),
    "lbs": "lb",
}


def read_quantity(text: str, unit: str) -> float:
    """Return what a text amounts to in `unit`, which is also the unit of a bare number. Raises ToppleError."""
    if unit in _FAMILIES[1] and (both := re.fullmatch(r"""\s*(\d+)\s*(?:ft|')\s*([\d.]+\s*(?:in|"))\s*""", text)):
        return read_quantity(f"{both[1]} ft", unit) + read_quantity(both[2], unit)
    number, written = split_quantity(text)
    family = next((each for each in _FAMILIES if unit in each), {unit: 1.0})
    sizes = {_plain(name): size for name, size in family.items()} | {"": family[unit]}
    if number is None or _plain(written) not in sizes or written == "MN":  # Which is not "mN" in capitals.
        units = f", alone or with {'one of ' if len(family) > 1 else ''}{', '.join(family)}" if unit else ""
        raise ToppleError(f"Write a number{units}, not {text[:60]!r}.")
    return number * (sizes[_plain(written)] / family[unit])


def _plain(unit: str) -> str:
    """Return the one spelling of a unit, in lower case and with plain digits."""
    unit = unit.lower().replace("²", "2").replace("³", "3").replace("^", "")
    return _SPELLINGS.get(unit, unit)
