"""Other ways to take a file, which may be what the user meant. They change nothing by themselves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.pieces import has_falling_piece
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.ways_up import changes_for, likelier_up
from topple.common.choices import MILLIMETRES, UNIT_NAMES
from topple.common.number_format import format_length
from topple.geometry.arrays import subsample
from topple.geometry.transforms import angle_between
from topple.solid.prisms import area_vectors

SMALLEST_MM, LARGEST_MM = 5, 3000  # Outside these, a size that nobody has chosen is in doubt.
_LARGEST_DECLARED_MM = 12_000  # Up to this, a file that declares its units may well hold a car or a tree.
_SPECK_MM, _SPECK_MM3 = 12, 100  # A file without units is also in doubt if it is under both: a tenth of a gram.
FIGURE_HEIGHT_MM = 75.0
TURN_UPRIGHT = "Turn it upright"
_ON_ITS_SIDE_DEG = 60
_SQUARE_ON_DEG = 2.0
_USUAL_MM, _LEAST_USUAL_MM = 300, 10
_LEAST_INCHES = 0.4
_MOST_SQUARE_ON = 0.25  # Of a figure's area: the share that faces along an axis, as its base does.
_SAMPLED_FACES = 20_000


@dataclass(frozen=True)
class Suggestion:
    """A value for one setting, and why it may be wanted. `action` is short enough for a button."""

    setting: str
    value: Any
    reason: str
    action: str

    @property
    def changes(self) -> dict[str, Any]:
        return {self.setting: self.value}

    @property
    def is_way_up(self) -> bool:
        return self.setting in ("up", "turn_deg")

    def to_dict(self) -> dict[str, Any]:
        """Return it as results give it, with the setting's name on the command line."""
        option = Settings.declarations()[self.setting].option.partition(" ")[0].removeprefix("--")
        value = list(self.value) if isinstance(self.value, tuple) else self.value
        return {"option": option, "value": value, "reason": self.reason}


def suggest(body: Body, check: Check | None, is_fixed: bool = False) -> tuple[Suggestion, ...]:
    """Return the suggestions for a body, the weightiest first. Only a checked one has its pieces looked at."""
    return (*(() if is_fixed else _upright(body)), *(_separate(body) if check else ()), *size_suggestions(body))


def size_suggestions(body: Body) -> Iterator[Suggestion]:
    """Yield likelier units, if there are any, and a height, if the size is unlike anything that people make."""
    longest = float(body.solid.size.max())
    longest_mm, volume_mm3 = longest * body.millimetres, body.solid.volume * body.millimetres**3
    is_speck = "units" in body.assumed and longest_mm < _SPECK_MM and volume_mm3 < _SPECK_MM3
    if body.settings.sets_size or (SMALLEST_MM <= longest_mm <= LARGEST_MM and not is_speck):
        return
    odd = f"It is {'only ' if longest_mm < LARGEST_MM else ''}{format_length(longest_mm, 2)} long."
    is_as_declared = body.model.mesh.units and LARGEST_MM < longest_mm <= _LARGEST_DECLARED_MM
    reason, action = f"{odd} A figure to print needs a height.", f"Make it {FIGURE_HEIGHT_MM:g} mm tall"
    height = Suggestion("height_mm", FIGURE_HEIGHT_MM, reason, action)
    if is_as_declared or not (unit := _likely_unit(longest, body)):
        yield height
        return
    then = f"In {UNIT_NAMES[unit]} it would be {format_length(longest * MILLIMETRES[unit], 2)}."
    units = Suggestion("units", unit, f"{odd} {then}", f"Use {UNIT_NAMES[unit]}")
    is_life_size = unit == "m" and longest * MILLIMETRES[unit] > _USUAL_MM
    yield from (height, units) if is_life_size and _is_figure(body) else (units, height)


def _is_figure(body: Body) -> bool:
    """Return whether it is animated or sculpted, unlike furniture and products, whose faces are mostly square-on."""
    vertices, faces = body.solid.shown
    areas = abs(area_vectors(vertices[subsample(faces, _SAMPLED_FACES)]))
    sizes = (areas**2).sum(axis=1) ** 0.5
    is_square_on = areas.max(axis=1) > math.cos(math.radians(_SQUARE_ON_DEG)) * sizes
    return bool(body.model.mesh.clips) or bool(sizes[is_square_on].sum() < _MOST_SQUARE_ON * sizes.sum())


def _likely_unit(longest: float, body: Body) -> str | None:
    """Return the unit that gives the most usual size. Programs with Y up work in metres, and CAD often in inches."""
    usual = [unit for unit, mm in MILLIMETRES.items() if unit != "ft" and _LEAST_USUAL_MM <= longest * mm <= LARGEST_MM]
    if "m" in usual and (body.model.mesh.up == "y" or longest < _LEAST_INCHES):
        return "m"
    if "in" in usual and body.units == "mm":
        return "in"
    metric = [unit for unit in usual if unit != "in"]
    return min(metric, key=lambda unit: abs(math.log(longest * MILLIMETRES[unit] / _USUAL_MM)), default=None)


def _separate(body: Body) -> Iterator[Suggestion]:
    """Yield the suggestion to judge loose pieces apart, unless the user has settled that."""
    if not (body.settings.together or body.settings.separate) and has_falling_piece(
        body.solid, body.frame, body.settings.lean_limit_deg
    ):
        reason = "It has loose pieces, and one of them would fall by itself."
        yield Suggestion("separate", True, reason, "Check each piece")


def _upright(body: Body) -> Iterator[Suggestion]:
    """Yield a clearly likelier way up, unless the user, a slicer or a clip has put the model as it is.

    One object of several gets none, as the others would be turned with it.
    """
    model, settings = body.model, body.settings
    is_chosen = settings.up or any(settings.turn_deg) or settings.animation is not None
    is_sliced = model.mesh.is_gcode or bool(model.mesh.objects)
    if is_chosen or is_sliced or model.object_name or (up := likelier_up(model)) is None:
        return
    off_deg, changes = math.degrees(angle_between(up, body.frame[2])), changes_for(up, body.up)
    if off_deg < _ON_ITS_SIDE_DEG:
        reason = f"It seems to be tilted by {off_deg:.0f}°."
    else:
        reason = "It seems to be upside down." if off_deg > 180 - _ON_ITS_SIDE_DEG else "It seems to lie on its side."
    ((setting, value),) = changes.items()
    yield Suggestion(setting, value, reason, f"Use {value.upper()} up" if setting == "up" else TURN_UPRIGHT)
