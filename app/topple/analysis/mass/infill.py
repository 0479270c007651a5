"""The air inside a print: its core, and how much infill that has."""

from collections.abc import Collection

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.project import modifiers_of
from topple.analysis.shape.model import Model
from topple.analysis.shape.sizing import Sizing, find_sizing
from topple.geometry.arrays import Floats
from topple.solid.core import Core
from topple.solid.layers import Slicing
from topple.solid.solid import Solid

_MOST_SLICED = 30  # Past so many parts, a list of them all estimates each one's air.


def air_moments(model: Model, parts: Collection[str], settings: Settings, sizing: Sizing, is_quick: bool) -> Floats:
    """Return the moments (4, 4) of the air in some parts, at a density of 1. `is_quick` is as for `Scales`."""
    printing = settings.printing
    if not printing or (printing.infill_share == 1 and not modifiers_of(model.mesh, settings)):
        return np.zeros((4, 4))
    if is_quick and (model.is_large or len(model.parts) > _MOST_SLICED):
        return sum((_estimated_air(model, part, settings, sizing) for part in parts), np.zeros((4, 4)))
    region = model.solid_of(parts)
    return _air_in(model, region, settings, sizing.scale) if region else np.zeros((4, 4))


def _estimated_air(model: Model, part: str, settings: Settings, sizing: Sizing) -> Floats:
    """Return a part's share of all the air. Each has it in proportion to its volume, less its area times the wall."""
    assert settings.printing
    wall, shapes = settings.printing.wall_mm / sizing.mm_per_file_unit, model.part_shapes

    def make() -> dict[str, float]:
        cores = {name: max(each.moments[0, 0] - each.area * wall, 0) for name, each in shapes.items()}
        factor = _air_in(model, model.solid, settings, sizing.scale)[0, 0] / (sum(cores.values()) or 1)
        return {name: min(core * factor / shapes[name].moments[0, 0], 1) if core else 0 for name, core in cores.items()}

    return shapes[part].moments * model.kept(("air", settings), make)[part]


def print_core(model: Model, region: Solid, settings: Settings) -> Core:
    """Return the core inside the walls. A print is sliced along its up axis; a hollow model has an even wall."""
    printing, sizing = settings.printing, find_sizing(model, settings)
    assert printing
    mm, modifiers = sizing.mm_per_file_unit, modifiers_of(model.mesh, settings)
    if not printing.infill_percent and not modifiers:
        return model.core(region, printing.wall_mm / mm, None)
    slicing = Slicing(
        sizing.up,
        printing.wall_mm / mm,
        printing.top_mm / mm,
        printing.bottom_mm / mm,
        printing.solid_area_mm2 / mm**2 if printing.infill_percent else 0,
        1 / mm,
        printing.infill_percent > 0,
        tuple((each, each.wall_mm / mm) for each in modifiers if each.wall_mm is not None),
    )
    return model.sliced_core(region, slicing) or model.core(region, slicing.wall, sizing.up_index)


def infill_shares(model: Model, core: Core, settings: Settings) -> Floats:
    """Return the share of the full density that each of the core's rods has, once modifiers have had their say."""
    assert settings.printing
    shares = np.full(len(core.spans.starts), settings.printing.infill_share)
    for modifier in modifiers_of(model.mesh, settings):
        if modifier.infill_percent is not None and len(shares):
            shares[model.rods_inside(core, modifier)] = modifier.infill_percent / 100
    return shares


def _air_in(model: Model, region: Solid, settings: Settings, scale: float) -> Floats:
    """Return the moments of the air in the core, at a density of 1."""
    assert settings.printing
    core, usual = print_core(model, region, settings), settings.printing.infill_share
    spans, shares = core.spans, infill_shares(model, core, settings)
    missing = core.moments * (1 - usual)
    if (shares != usual).any():
        missing += spans.moments(usual - shares)
    if plane := settings.fill_plane:
        normal, origin = np.array(plane.normal), model.solid.origin
        starts, ends = ((each + origin) @ normal * scale - plane.offset for each in (spans.starts, spans.ends))
        missing -= spans.where_positive(starts, ends).moments(1 - shares[(starts > 0) | (ends > 0)])
    return missing
