"""Other ways to take a file, which may be what the user meant. They change nothing by themselves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.pieces import has_falling_piece
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.ways_up import changes_for, likelier_up, ways_up
from topple.common.choices import HEIGHTS_MM, LONGEST_PRINT_MM, MILLIMETRES, UNIT_NAMES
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
    is_quiet: bool = False  # The verdict holds whether or not it is taken.
    extra: str = ""  # The name of what it leaves out, if anything.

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


def conveniences(body: Body, check: Check | None) -> tuple[Suggestion, ...]:
    """Return quiet offers for a model of which nothing is in doubt. Results omit them, and no batch takes them."""
    return (*(_level(body) if check and check.result.leans else ()), *_printable_size(body))


def _level(body: Body) -> Iterator[Suggestion]:
    """Yield the small turn that puts a leaning model on its feet, if that is its likeliest way up."""
    if _is_placed(body):
        return
    (way,) = ways_up(body, 1)
    off_deg = math.degrees(angle_between(way.frame[2], body.frame[2]))
    if "turn_deg" in way.changes and way.tip_angle_deg and off_deg <= body.settings.lean_limit_deg:
        yield Suggestion("turn_deg", way.changes["turn_deg"], f"It is {off_deg:.0f}° off level.", "Level it", True)


def _printable_size(body: Body) -> Iterator[Suggestion]:
    """Yield a height for life-size or tiny artwork, unless its masses or tests show that it is meant at that size."""
    settings, mesh = body.settings, body.model.mesh
    is_meant = settings.height_mm or settings.scale or settings.weights or mesh.is_gcode or mesh.objects
    longest_mm = body.solid.size.max() * body.millimetres
    is_tiny = "units" in body.assumed and mesh.up == "y" and longest_mm < min(HEIGHTS_MM)
    if not (is_tiny or LONGEST_PRINT_MM <= longest_mm <= LARGEST_MM) or is_meant or _is_product(body):
        return
    if (mesh.up == "y" or _is_figure(body)) and not any(size_suggestions(body)):
        yield replace(_figure_height(f"It is {_longest_side(body)}."), is_quiet=True)


def _is_product(body: Body) -> bool:
    """Return whether known masses, moving parts or tests show that it is no figure to print at any height."""
    settings = body.settings
    is_weighed = settings.mass_g or settings.part_masses or body.scales.links
    return bool(is_weighed or body.model.linkage.joints or settings.moves or settings.tests)


def _longest_side(body: Body) -> str:
    """Return the longest side in words, such as "1.6 m tall"."""
    size, is_turned = body.solid.size, any(body.settings.turn_deg)
    is_height = size[body.sizing.up_index] == size.max() and not is_turned
    return f"{format_length(float(size.max()) * body.millimetres, 2)} {'tall' if is_height else 'long'}"


def _figure_height(said: str) -> Suggestion:
    reason, action = f"{said} A figure to print needs a height.", f"Make it {FIGURE_HEIGHT_MM:g} mm tall"
    return Suggestion("height_mm", FIGURE_HEIGHT_MM, reason, action)


def size_suggestions(body: Body) -> Iterator[Suggestion]:
    """Yield likelier units, if there are any, and a height, if the size is unlike anything that people make."""
    longest = float(body.solid.size.max())
    longest_mm, volume_mm3 = longest * body.millimetres, body.solid.volume * body.millimetres**3
    is_speck = "units" in body.assumed and longest_mm < _SPECK_MM and volume_mm3 < _SPECK_MM3
    if body.settings.sets_size or (SMALLEST_MM <= longest_mm <= LARGEST_MM and not is_speck):
        return
    odd = f"It is {'only ' if longest_mm < LARGEST_MM else ''}{_longest_side(body)}."
    is_as_declared = body.model.mesh.units and LARGEST_MM < longest_mm <= _LARGEST_DECLARED_MM
    heights = () if _is_product(body) else (_figure_height(odd),)
    if is_as_declared or not (unit := _likely_unit(longest, body)):
        yield from heights
        return
    then = f"In {UNIT_NAMES[unit]} it would be {format_length(longest * MILLIMETRES[unit], 2)}."
    units = Suggestion("units", unit, f"{odd} {then}", f"Use {UNIT_NAMES[unit]}")
    is_life_size = _USUAL_MM < longest * MILLIMETRES["m"] <= LARGEST_MM
    is_unitless = is_life_size or (body.model.mesh.up == "y" and unit != "m")  # A game's figure is in any unit.
    yield from (*heights, units) if is_unitless and (_is_generated(body) or _is_figure(body)) else (units, *heights)


def _is_generated(body: Body) -> bool:
    """Return whether it is a dense mesh that just fills a box of 1 or 2 units, as image-to-3D tools make them."""
    fills_box = any(math.isclose(body.solid.size.max(), side, rel_tol=0.02) for side in (1, 2))
    return fills_box and len(body.solid.faces) > _SAMPLED_FACES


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
    solid, settings = body.solid, body.settings
    is_settled = settings.together or settings.separate or body.model.linkage.joints
    if not is_settled and has_falling_piece(solid, body.frame, settings.lean_limit_deg):
        reason = "It has loose pieces, and one of them would fall by itself."
        yield Suggestion("separate", True, reason, "Check each piece")


def _is_placed(body: Body) -> bool:
    """Return whether the user, a slicer, a clip or a joint has put it as it is, or other objects would turn with it."""
    model, settings = body.model, body.settings
    is_chosen = settings.up or any(settings.turn_deg) or settings.animation is not None
    is_sliced = model.mesh.is_gcode or bool(model.mesh.objects)
    is_posed = any(model.joint_values.values()) or any(map(any, dict(settings.moves).values()))
    return bool(is_chosen or is_sliced or model.object_name or is_posed)


def _upright(body: Body) -> Iterator[Suggestion]:
    """Yield a clearly likelier way up, unless the model has been put as it is."""
    if _is_placed(body) or (up := likelier_up(body.model)) is None:
        return
    off_deg, changes = math.degrees(angle_between(up, body.frame[2])), changes_for(up, body.up)
    if off_deg < _ON_ITS_SIDE_DEG:
        reason = f"It seems to be tilted by {off_deg:.0f}°."
    else:
        reason = "It seems to be upside down." if off_deg > 180 - _ON_ITS_SIDE_DEG else "It seems to lie on its side."
    ((setting, value),) = changes.items()
    yield Suggestion(setting, value, reason, f"Use {value.upper()} up" if setting == "up" else TURN_UPRIGHT)
