"""Everything that the user can say about a model, checked once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

from topple.common.choices import DENSITIES, MILLIMETRES, UP_AXES
from topple.common.errors import ToppleError

Material = str | float  # A name, or a density in g/cm³.
USUAL_WALL_MM, USUAL_INFILL_PERCENT = 0.9, 15.0  # What slicers start with.
_FARTHEST = 1e12


class Weight(NamedTuple):
    """A point mass, in the results' coordinates."""

    grams: float
    position: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None means: as the file says, or not wanted. The fields are described in docs/command-line.md."""

    up: str | None = None
    units: str | None = None
    height_mm: float | None = None
    turn_deg: tuple[float, ...] = (0.0, 0.0, 0.0)
    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    material: str = "PLA"
    density: float | None = None
    part_materials: tuple[tuple[str, Material], ...] = ()
    wall_mm: float | None = None
    infill_percent: float | None = None
    solid_beyond: tuple[float, ...] | None = None
    weights: tuple[Weight, ...] = ()
    min_angle_deg: float = 5.0
    lean_limit_deg: float = 10.0
    push_height_mm: float | None = None
    friction: float = 0.5

    def __post_init__(self) -> None:
        _check_choice("The up axis", self.up, UP_AXES)
        _check_choice("The units", self.units, MILLIMETRES)
        for field, (name, low, high, unit) in _RANGES.items():
            if (value := getattr(self, field)) is not None or getattr(Settings, field) is not None:
                self._put(field, in_range(name, value, low, high, unit))
        self._put("material", material_name(self.material))
        self._put("turn_deg", _numbers("A turn", self.turn_deg, 3, 3600))
        if self.solid_beyond is not None:
            self._put("solid_beyond", _numbers("The plane of full infill", self.solid_beyond, 4, _FARTHEST))
        for field in ("only", "without"):
            names = getattr(self, field)
            self._put(field, tuple(map(str, [names] if isinstance(names, str) else _listed(names))))
        pairs = self.part_materials.items() if isinstance(self.part_materials, Mapping) else self.part_materials
        self._put("part_materials", tuple((str(part), _material(made)) for part, made in _pairs(pairs)))
        weights = [
            Weight(in_range("A weight", grams, 0, _FARTHEST, "grams"), _numbers("A position", at, 3, _FARTHEST))
            for grams, at in _pairs(self.weights)
        ]
        self._put("weights", tuple(weights))

    @property
    def base_density(self) -> float:
        """Of the parts that have no material of their own."""
        return self.density or DENSITIES[self.material]

    @property
    def printed(self) -> tuple[float, float] | None:
        """The wall in mm and the share of the core that is filled; None if it is solid."""
        if self.wall_mm is None and self.infill_percent is None:
            return None
        infill = USUAL_INFILL_PERCENT if self.infill_percent is None else self.infill_percent
        return self.wall_mm or USUAL_WALL_MM, infill / 100

    def _put(self, field: str, value: object) -> None:
        object.__setattr__(self, field, value)


_RANGES = {
    "height_mm": ("The height", 0.001, 1e9, "mm"),
    "density": ("The density", 0.0001, 1000, "g/cm³"),
    "wall_mm": ("The wall", 0.001, 1e6, "mm"),
    "infill_percent": ("The infill", 0, 100, "percent"),
    "min_angle_deg": ("The minimum angle", 0, 89, "degrees"),
    "lean_limit_deg": ("The lean limit", 0, 45, "degrees"),
    "push_height_mm": ("The push height", 0.001, 1e9, "mm"),
    "friction": ("The friction", 0, 10, "(it has no unit)"),
}


def _is_within(value: Any, low: float, high: float) -> bool:
    return bool(isinstance(value, Real) and not isinstance(value, bool) and value <= high and not value < low)


def in_range(name: str, value: Any, low: float, high: float, unit: str) -> float:
    if not _is_within(value, low, high):
        raise ToppleError(f"{name} must be a number from {low:g} to {high:g} {unit}, not {value}.")
    return float(value)


def material_name(text: object) -> str:
    """In any letter case."""
    wanted = str(text).strip().lower().replace("aluminum", "aluminium")
    for name in DENSITIES:
        if name.lower() == wanted:
            return name
    raise ToppleError(f"There is no material {text!r}; give a density, or one of {', '.join(DENSITIES)}.")


def density_of(material: Material) -> float:
    return DENSITIES[material] if isinstance(material, str) else material


def _material(value: object) -> Material:
    return (
        material_name(value)
        if isinstance(value, str)
        else in_range(_RANGES["density"][0], value, *_RANGES["density"][1:])
    )


def _check_choice(name: str, value: object, choices: Iterable[str]) -> None:
    if value not in (None, *choices):
        raise ToppleError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def _listed(values: Any) -> list[Any]:
    if not isinstance(values, Iterable):
        raise ToppleError(f"Give a list, not {values!r}.")
    return list(values)


def _pairs(values: Any) -> list[list[Any]]:
    pairs = [_listed(pair) for pair in _listed(values)]
    if any(len(pair) != 2 for pair in pairs):
        raise ToppleError("Give weights as (grams, (x, y, z)), and part materials as {part: material}.")
    return pairs


def _numbers(name: str, values: Any, count: int, limit: float) -> tuple[float, ...]:
    numbers = _listed(values)
    if len(numbers) != count or not all(_is_within(n, -limit, limit) for n in numbers):
        raise ToppleError(f"{name} must be {count} numbers from -{limit:g} to {limit:g}, not {values}.")
    return tuple(map(float, numbers))
