"""Materials, masses, weights and moves, as settings take them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from topple.common.choices import DENSITIES
from topple.common.declarations import Kind, Number, Numbers, as_list
from topple.common.errors import ToppleError
from topple.common.number_format import split_quantity

Material = str | float  # A name, or a density in g/cm³.
FARTHEST = 1e12  # No coordinate or mass that a user gives may be larger.
DENSITY = Number("The density", 0.0001, 1000, "g/cm³")
GRAMS = Number("A weight", 0, FARTHEST, "g")
KNOWN_GRAMS = Number("A known mass", 1e-9, FARTHEST, "g")
_GRAMS_IN = {"mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6, "oz": 28.349523125, "lb": 453.59237}
POSITION = Numbers("A position", 3, FARTHEST)


class Weight(NamedTuple):
    """A point mass, in the results' coordinates."""

    grams: float
    position: tuple[float, ...]


def density_of(material: Material) -> float:
    """Return a material's density in g/cm³."""
    return DENSITIES[material] if isinstance(material, str) else material


class MaterialName(Kind):
    """The name of a known material, in any letter case."""

    def check(self, value: Any) -> str:
        wanted = str(value).strip().lower().replace("aluminum", "aluminium")
        for name in DENSITIES:
            if name.lower() == wanted:
                return name
        raise ToppleError(f"There is no material {value!r}; give a density, or one of {', '.join(DENSITIES)}.")


class NameOrDensity(Kind):
    """A `Material`."""

    def check(self, value: Any) -> Material:
        return MaterialName().check(value) if isinstance(value, str) else DENSITY.check(value)

    def parse(self, text: str) -> Material:
        try:
            return float(text)
        except ValueError:
            return text


class Mass(Kind):
    """Grams, or a text with a unit, such as "27.2kg"."""

    def check(self, value: Any) -> float:
        return KNOWN_GRAMS.check(self._grams(value) if isinstance(value, str) else value)

    def _grams(self, text: str) -> float:
        number, unit = split_quantity(text)
        if number is None or (unit := unit.lower() or "g") not in _GRAMS_IN:
            raise ToppleError(f"Write a mass as 250, 27.2kg or with another of {', '.join(_GRAMS_IN)}, not {text!r}.")
        return number * _GRAMS_IN[unit]


class ByPart(Kind):
    """Pairs of a part and a value of some kind. A mapping will do too."""

    repeatable = True

    def __init__(self, kind: Kind, form: str) -> None:
        self._kind, self._form = kind, form

    def check(self, value: Any) -> tuple[tuple[str, Any], ...]:
        pairs = _pairs(value.items() if isinstance(value, Mapping) else value, self._form)
        return tuple((str(part), self._kind.check(each)) for part, each in pairs)

    def parse(self, text: str) -> tuple[str, Any]:
        part, value = text.rsplit("=", 1)
        return part, self._kind.parse(value)


class Weights(Kind):
    """Pairs of grams and a position."""

    repeatable = True

    def check(self, value: Any) -> tuple[Weight, ...]:
        pairs = _pairs(value, "weights as (grams, (x, y, z))")
        return tuple(Weight(GRAMS.check(grams), POSITION.check(at)) for grams, at in pairs)

    def parse(self, text: str) -> Weight:
        grams, position = text.split("@")
        return Weight(float(grams), POSITION.parse(position))


def _pairs(values: Any, form: str) -> list[list[Any]]:
    pairs = [as_list(pair) for pair in as_list(values)]
    if any(len(pair) != 2 for pair in pairs):
        raise ToppleError(f"Give {form}.")
    return pairs
