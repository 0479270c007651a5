"""Materials, masses, weights and moves, as settings take them."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from topple.common.choices import DENSITIES
from topple.common.declarations import Kind, Number, Numbers, as_list
from topple.common.errors import ToppleError

Material = str | float  # A name, or a density in g/cm³.
FARTHEST = 1e12  # No coordinate or mass that a user gives may be larger.
DENSITY = Number("The density", 0.0001, 1000, "g/cm³")
GRAMS = Number("A weight", 0, FARTHEST, "g")
KNOWN_GRAMS = Number("A known mass", 1e-9, FARTHEST, "g")
# Stands for the mass of a weight until that has been solved for. Nothing is weighed before then.
UNKNOWN = cast(float, "?")
POSITION = Numbers("A position", 3, FARTHEST)


class Weight(NamedTuple):
    """A point mass, in the results' coordinates."""

    grams: float
    position: tuple[float, ...]


class PartWeight(NamedTuple):
    """A weight that goes with a part."""

    part: str
    weight: Weight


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


class _CheckedPairs(tuple[tuple[str, Any], ...]):
    """Pairs that need no second check. Settings are copied many times for each step of a drag."""


class ByPart(Kind):
    """Pairs of a part and a value of some kind. A mapping will do too."""

    repeatable = True

    def __init__(self, kind: Kind, form: str) -> None:
        self._kind, self._form = kind, form

    def check(self, value: Any) -> tuple[tuple[str, Any], ...]:
        if isinstance(value, _CheckedPairs):
            return value
        pairs = _pairs(value.items() if isinstance(value, Mapping) else value, self._form)
        return _CheckedPairs((str(part), self._kind.check(each)) for part, each in pairs) or ()

    def parse(self, text: str) -> tuple[str, Any]:
        part, value = text.rsplit("=", 1)
        return part, self._kind.parse(value)


class OneWeight(Kind):
    """A mass, or "?", and a position."""

    def check(self, value: Any) -> Weight:
        ((grams, at),) = _pairs([value], "weights as (grams, (x, y, z))")
        is_unknown = isinstance(grams, str) and grams.strip() == "?"
        return Weight(UNKNOWN if is_unknown else GRAMS.check(grams), POSITION.check(at))

    def parse(self, text: str) -> tuple[str, tuple[float, ...]]:
        mass, position = text.split("@")
        return mass, POSITION.parse(position)


class Weights(Kind):
    """A list of weights."""

    repeatable = True

    def check(self, value: Any) -> tuple[Weight, ...]:
        return tuple(map(OneWeight().check, as_list(value)))

    def parse(self, text: str) -> Any:
        return OneWeight().parse(text)


def _pairs(values: Any, form: str) -> list[list[Any]]:
    pairs = [as_list(pair) for pair in as_list(values)]
    if any(len(pair) != 2 for pair in pairs):
        raise ToppleError(f"Give {form}.")
    return pairs
