"""The mass of a model, from its materials and from how it is printed."""

from typing import NamedTuple

import numpy as np

from topple.analysis.materials import density_of
from topple.analysis.model import Model
from topple.analysis.settings import Settings
from topple.analysis.sizing import Sizing, find_sizing
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats
from topple.solid.core import Core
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
        if printing and printing.infill_share < 1:
            missing += grams * (1 - printing.infill_share) * _light_core_moments(model, region, settings, sizing.scale)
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
    axis = sizing.up_index if printing.infill_percent else None
    return model.core(region, printing.wall_mm / sizing.mm_per_file_unit, axis)


def _light_core_moments(model: Model, region: Solid, settings: Settings, scale: float) -> Floats:
    """Return the moments of the core, less the part of it that has full infill."""
    core = print_core(model, region, settings)
    if (plane := settings.fill_plane) is None:
        return core.moments
    normal, origin = np.array(plane.normal), model.solid.origin
    past = [(ends + origin) @ normal * scale - plane.offset for ends in (core.spans.starts, core.spans.ends)]
    return core.moments - core.spans.where_positive(*past).moments()
