"""The mass of a model, from its materials and from how it is printed."""

from typing import NamedTuple

import numpy as np

from topple.analysis.materials import density_of
from topple.analysis.model import Model
from topple.analysis.project import modifiers_of
from topple.analysis.settings import Settings
from topple.analysis.sizing import Sizing, find_sizing
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats
from topple.solid.core import Core
from topple.solid.layers import Slicing
from topple.solid.solid import Solid


class Weighed(NamedTuple):
    """A model's moment matrices (4, 4), in grams and in its solid's coordinates."""

    moments: Floats
    solid_moments: Floats  # Were it not printed with a light core.


def weigh(model: Model, settings: Settings, sizing: Sizing) -> Weighed:
    """Return the moments of the model itself, without weights or inserts."""
    solid, printing = model.solid, settings.printing
    full, missing = np.zeros((2, 4, 4))
    for region, density in density_layers(model, settings):
        grams = density * (sizing.mm_per_file_unit / 10) ** 3
        full += grams * region.moments_about(solid.origin)
        if printing and (printing.infill_share < 1 or modifiers_of(model.mesh, settings)):
            missing += grams * _missing_moments(model, region, settings, sizing.scale)
    if not full[0, 0] - missing[0, 0] > 1e-9 * full[0, 0]:
        raise ToppleError("The wall is too thin to weigh anything at this size; check the wall and the units.")
    return Weighed(full - missing, full)


def part_densities(model: Model, settings: Settings) -> dict[str, float]:
    """Return the density of each part that is on and not negative."""
    own, negative = dict(settings.part_materials), {part.name for part in model.mesh.parts if part.negative}
    return {name: density_of(own.get(name, settings.base_density)) for name in model.parts if name not in negative}


def density_layers(model: Model, settings: Settings) -> list[tuple[Solid, float]]:
    """Return solids with densities that add up to the model's. Where parts overlap, the denser one counts.

    Each layer is the union of the parts that are at least so dense, with the step up from the next lighter.
    """
    densities = part_densities(model, settings)
    levels = sorted(set(densities.values()))
    layers = [
        (model.solid_of([name for name, density in densities.items() if density >= level]), level - below)
        for below, level in zip([0.0, *levels], levels, strict=False)
    ]
    return [(region, step) for region, step in layers if region]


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


def _missing_moments(model: Model, region: Solid, settings: Settings, scale: float) -> Floats:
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
