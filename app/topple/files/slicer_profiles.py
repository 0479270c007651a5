"""Turns the print settings of PrusaSlicer, Bambu Studio and OrcaSlicer into a `PrintSetup`.

The three share an ancestor, and differ mostly in their keys. A line is a rectangle with round ends, so lines of width
w and height h are laid w - h (1 - pi / 4) apart.
"""

import json
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from topple.common.choices import DENSITIES
from topple.geometry.print_objects import PrintSetup

Overrides = Mapping[str, str]  # A slicer's keys and values, for an object, a part, a modifier or a height range.
USUAL_LINE_WIDTH_MM = 0.45
THINNEST_WALL_MM = 0.001  # Stands for no wall at all.
DENSITY_RANGE, LAYER_RANGE, WIDTH_RANGE, COUNT_RANGE = (0.05, 25), (0.005, 20), (0.02, 50), (0, 1e6)
_AUTOMATIC_WIDTH = 1.125  # Of the nozzle's diameter.
_SPARSER_PATTERNS = ("lightning", "adaptivecubic", "supportcubic", "cubicsubdiv")
_FILAMENT_FAMILIES = {"PLA": "PLA", "PET": "PETG", "ABS": "ABS", "ASA": "ASA", "TPU": "TPU", "FLEX": "TPU"}
_BAMBU_KEYS = {
    "perimeters": "wall_loops",
    "fill_density": "sparse_infill_density",
    "fill_pattern": "sparse_infill_pattern",
    "extrusion_width": "line_width",
    "perimeter_extrusion_width": "inner_wall_line_width",
    "external_perimeter_extrusion_width": "outer_wall_line_width",
    "first_layer_height": "initial_layer_print_height",
    "top_solid_layers": "top_shell_layers",
    "bottom_solid_layers": "bottom_shell_layers",
    "top_solid_min_thickness": "top_shell_thickness",
    "bottom_solid_min_thickness": "bottom_shell_thickness",
    "solid_infill_below_area": "minimum_sparse_infill_area",
    "spiral_vase": "spiral_mode",
    "perimeter_extruder": "wall_filament",
    "infill_extruder": "sparse_infill_filament",
}


class Profile(ABC):
    """A project's print settings. What it cannot use, it says in `notes`."""

    infill_keys: Collection[str]
    wall_keys: Collection[str]
    ranges_beat_parts = False  # Whether a height range counts where a part has a setting of its own.

    def __init__(self, source: str) -> None:
        self.source = source
        self.notes: dict[str, None] = {}  # An ordered set.

    @abstractmethod
    def setup(self, *overrides: Overrides) -> PrintSetup:
        """Return how something is printed that has these overrides, of which the later count."""

    def note(self, text: str) -> None:
        self.notes[text] = None

    def checked(self, key: str, text: object, value: float, limits: tuple[float, float]) -> float | None:
        """Return the value if it is within the limits. Otherwise note that the setting is skipped, and return None."""
        if limits[0] <= value <= limits[1]:
            return value
        self.note(f"The project's setting {key} = {str(text)[:30]!r} makes no sense, and is skipped.")
        return None

    def filament(self, kind: str, density: float | None) -> PrintSetup:
        """Return a setup that has only a filament, from its type, such as PLA-CF or PA6, and its density."""
        name = kind.strip().upper()
        material = next((known for start, known in _FILAMENT_FAMILIES.items() if name.startswith(start)), None)
        material = "nylon" if re.match(r"PA(?![A-GI-Z])|NYLON", name) else material
        if name and not material and not density:
            self.note(f"The project gives no density for its filament, {kind[:30]!r}; give one if it is unlike PLA.")
        return PrintSetup(source=self.source, material=material, density=density)

    def check_pattern(self, pattern: str) -> None:
        """Note an infill pattern that lays down much less than its percentage."""
        if pattern in _SPARSER_PATTERNS:
            self.note(f"The project's {pattern} infill is lighter than its percentage; open the G-code to weigh it.")


def density_in(setup: PrintSetup) -> float | None:
    """Return the density of a setup's filament, or None if it has none."""
    return setup.density or DENSITIES.get(setup.material or "")


def to_number(text: object) -> float:
    """Return a setting as a number, which is NaN if it is none."""
    try:
        return float(str(text).replace(",", "."))
    except ValueError:
        return math.nan


class Slic3rProfile(Profile):
    """The settings of PrusaSlicer or, with `is_bambu`, of Bambu Studio and OrcaSlicer. Keys here are PrusaSlicer's."""

    def __init__(self, source: str, values: Overrides, *, is_bambu: bool) -> None:
        super().__init__(source)
        self.values, self.is_bambu, self.ranges_beat_parts = values, is_bambu, is_bambu
        self.infill_keys = [self.key("fill_density")]
        widths = ("extrusion_width", "perimeter_extrusion_width", "external_perimeter_extrusion_width")
        self.wall_keys = [self.key(each) for each in ("perimeters", "alternate_extra_wall", *widths)]

    def key(self, name: str) -> str:
        """Return this slicer's key for one of PrusaSlicer's."""
        return _BAMBU_KEYS.get(name, name) if self.is_bambu else name

    def setup(self, *overrides: Overrides) -> PrintSetup:
        stack = _Stack(self, [*reversed(overrides), self.values])
        if stack.text("printer_technology") == "SLA":
            if stack.is_on("hollowing_enable"):
                self.note("The project hollows the resin print, but it is weighed solid; give a wall and 0% infill.")
            density = stack.number("material_density", DENSITY_RANGE)
            return PrintSetup(source=self.source, material="resin", density=density)
        extruder = stack.extruder("perimeter_extruder")
        filament = self._filament(stack, extruder)
        if density_in(self._filament(stack, stack.extruder("infill_extruder"))) != density_in(filament):
            self.note("The project's infill is of another filament, but is weighed as that of the walls.")
        layer = stack.number("layer_height", LAYER_RANGE) or 0.2
        first_layer = stack.number("first_layer_height", LAYER_RANGE, percent_of=layer) or layer
        bottom = _skin(stack, "bottom", layer, first_layer)
        if stack.is_on("spiral_vase"):
            wall = self._wall(stack, 1, layer, extruder)
            return replace(filament, wall_mm=wall, infill_percent=0, top_mm=0, bottom_mm=bottom, solid_area_mm2=0)
        self.check_pattern(stack.text("fill_pattern"))
        if (count := stack.number("perimeters", (0, 10_000))) and stack.is_on("alternate_extra_wall"):
            count += 0.5
        return replace(
            filament,
            wall_mm=None if count is None else self._wall(stack, count, layer, extruder),
            infill_percent=stack.number("fill_density", (0, 100), percent_of=100),
            top_mm=_skin(stack, "top", layer, layer),
            bottom_mm=bottom,
            solid_area_mm2=stack.number("solid_infill_below_area", (0, 1e9)),
        )

    def _filament(self, stack: "_Stack", extruder: int) -> PrintSetup:
        return self.filament(
            stack.for_extruder("filament_type", extruder), stack.extruder_number("filament_density", extruder)
        )

    def _wall(self, stack: "_Stack", count: float, layer: float, extruder: int) -> float:
        """Return how far from the surface the infill begins, behind `count` lines."""
        if not count:
            return THINNEST_WALL_MM
        if not self.values:
            return count * USUAL_LINE_WIDTH_MM
        nozzle = stack.extruder_number("nozzle_diameter", extruder) or 0.4

        def width(key: str) -> float | None:
            return stack.number(key, WIDTH_RANGE, percent_of=nozzle if self.is_bambu else layer, automatic=True)

        usual = width("extrusion_width") or _AUTOMATIC_WIDTH * nozzle
        outer, inner = (width(f"{each}perimeter_extrusion_width") or usual for each in ("external_", ""))
        overlap = min(layer, outer, inner) * (1 - math.pi / 4)
        return round(max(outer - overlap / 2 + (count - 1) * (inner - overlap), THINNEST_WALL_MM), 3)


@dataclass(frozen=True)
class _Stack:
    """Layers of settings, of which the first that has a usable value counts."""

    profile: Slic3rProfile
    layers: Sequence[Overrides]

    def text(self, name: str) -> str:
        key = self.profile.key(name)
        return next((each[key].strip() for each in self.layers if key in each), "")

    def is_on(self, name: str) -> bool:
        return self.text(name).lower() in ("1", "true")

    def number(
        self, name: str, limits: tuple[float, float], *, percent_of: float = math.nan, automatic: bool = False
    ) -> float | None:
        """Return a setting within the limits, or None. With `automatic`, 0 leaves it to the slicer, and gives None."""
        key = self.profile.key(name)
        for text in (each[key].strip() for each in self.layers if key in each):
            value = to_number(text[:-1]) * percent_of / 100 if text.endswith("%") else to_number(text)
            if automatic and value == 0:
                return None
            if self.profile.checked(key, text, value, limits) is not None:
                return value
        return None

    def extruder(self, role: str) -> int:
        """Return the index of the extruder that prints a role. In a setting they count from 1, and 0 is no choice."""
        for layer in self.layers:
            for key in (self.profile.key(role), "extruder"):
                if number := self.profile.checked(key, layer.get(key), to_number(layer.get(key, 0)), (0, 1000)):
                    return math.ceil(number) - 1
        return 0

    def for_extruder(self, name: str, extruder: int) -> str:
        """Return an extruder's entry in a list. One that the printer lacks is the first, as it is to the slicer."""
        entries = re.split("[;,]", self.text(name))
        return entries[extruder if extruder < len(entries) else 0].strip('" ')

    def extruder_number(self, name: str, extruder: int) -> float | None:
        """Return an extruder's density or diameter, or None if it is not set."""
        text = self.for_extruder(name, extruder)
        value = to_number(text or 0)
        return self.profile.checked(name, text, value, DENSITY_RANGE) if value else None


def _skin(stack: _Stack, side: str, layer: float, first_layer: float) -> float | None:
    """Return the thickness of the solid layers on a side. Whole layers are added to reach the minimum thickness."""
    if not (count := stack.number(f"{side}_solid_layers", COUNT_RANGE)):
        return count
    least = stack.number(f"{side}_solid_min_thickness", (0, 1e5)) or 0
    others = max(count - 1, math.ceil(round((least - first_layer) / layer, 3)))
    return min(round(first_layer + others * layer, 3), 1e6)


def parse_prusa_config(text: str) -> dict[str, str]:
    """Return the settings in lines of the form `; key = value`."""
    pairs = (line.lstrip("; \t").partition("=") for line in text.splitlines())
    return {key.strip(): value.strip() for key, equals, value in pairs if equals}


def parse_bambu_config(text: str) -> dict[str, str]:
    """Return the settings in a JSON object, with lists joined by semicolons. Damaged JSON has none."""
    try:
        values = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(values, dict):
        return {}
    return {key: ";".join(map(str, each)) if isinstance(each, list) else str(each) for key, each in values.items()}
