"""Materials and weights, as settings take them."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from topple.common.choices import DENSITIES
from topple.common.declarations import Kind, Number, Numbers, as_list
from topple.common.errors import ToppleError

Material = str | float  # A name, or a density in g/cm³.
FARTHEST = 1e12  # No coordinate or mass that a user gives may be larger.
DENSITY = Number("The density", 0.0001, 1000, "g/cm³")
GRAMS = Number("A weight", 0, FARTHEST, "g")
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


class PartMaterials(Kind):
    """Pairs of a part and its material. A mapping will do too."""

    repeatable = True

    def check(self, value: Any) -> tuple[tuple[str, Material], ...]:
        pairs = _pairs(value.items() if isinstance(value, Mapping) else value, "part materials as {part: material}")
        return tuple(
            (str(part), MaterialName().check(made) if isinstance(made, str) else DENSITY.check(made))
            for part, made in pairs
        )

    def parse(self, text: str) -> tuple[str, Material]:
        part, material = text.rsplit("=", 1)
        try:
            return part, float(material)
        except ValueError:
            return part, material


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
