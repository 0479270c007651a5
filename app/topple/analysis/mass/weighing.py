"""The mass of a model, from its materials and from how it is printed."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from topple.analysis.mass.sizing import Sizing, find_sizing
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import density_of
from topple.analysis.settings.project import modifiers_of
from topple.analysis.shape.model import Model
from topple.common.errors import ToppleError
from topple.common.number_format import format_mass
from topple.geometry.arrays import Floats, lengths
from topple.solid.core import Core
from topple.solid.layers import Slicing
from topple.solid.prisms import area_vectors, point_moments
from topple.solid.solid import Solid

_SAME_MASS = 0.005  # Known masses that should add up may differ by this share.


class Weighed(NamedTuple):
    """A model's moment matrices (4, 4), in grams and in its solid's coordinates."""

    moments: Floats
    solid_moments: Floats  # Were it not printed with a light core.
    # The densities that known masses come to: a factor on all the others, and those of the parts that have one.
    density_factor: float = 1.0
    known_densities: tuple[tuple[str, float], ...] = ()


def weigh(model: Model, settings: Settings, sizing: Sizing) -> Weighed:
    """Return the moments of the model itself, without weights or inserts.

    A part with a known mass has all of it, and whatever else overlaps that part weighs nothing there.
    """
    grams_per_unit, known = (sizing.mm_per_file_unit / 10) ** 3, known_masses(model, settings)

    def at_density_1(names: Collection[str]) -> Floats:
        """Return the moments (2, 4, 4) of some parts, as they are made and as if solid."""
        if (region := model.solid_of(names) if names else None) is None:
            return np.zeros((2, 4, 4))
        full, printing = region.moments_about(model.solid.origin), settings.printing
        is_light = printing and (printing.infill_share < 1 or modifiers_of(model.mesh, settings))
        missing = _missing_moments(model, region, settings, sizing.scale) if is_light else 0
        return np.array([full - missing, full]) * grams_per_unit

    given, own_densities = np.zeros((2, 4, 4)), list[tuple[str, float]]()
    for names, grams in known:
        unit = at_density_1(names)
        if unit[0, 0, 0] > 0:
            own_densities += [(name, grams / unit[0, 0, 0]) for name in names]
        else:  # A sheet, such as a lampshade, has its mass spread over its area.
            unit = np.array([sheet_moments(model, names)] * 2)
        given += unit * grams / unit[0, 0, 0]
    taken = [name for names, _ in known for name in names]
    densities = {name: density for name, density in part_densities(model, settings).items() if name not in taken}
    rest, levels = np.zeros((2, 4, 4)), sorted(set(densities.values()))
    of_taken = at_density_1(taken)
    for below, level in zip([0.0, *levels], levels, strict=False):  # Where parts overlap, the denser one counts.
        at_least = [name for name, density in densities.items() if density >= level]
        rest += (level - below) * (at_density_1([*at_least, *taken]) - of_taken)
    factor = _density_factor(settings, given[0, 0, 0], rest[0, 0, 0])
    made, full = given + factor * rest
    if not made[0, 0] > 1e-9 * full[0, 0]:
        raise ToppleError("The wall is too thin to weigh anything at this size; check the wall and the units.")
    return Weighed(made, full, factor, tuple(own_densities))


def known_masses(model: Model, settings: Settings) -> list[tuple[list[str], float]]:
    """Return each known mass, with the parts that share it. A part's own mass is taken out of its sub-assembly's."""
    if not settings.part_masses:
        return []
    on, known = part_densities(model, settings), list[tuple[list[str], float]]()
    groups = {
        name: [each for each in model.mesh.parts_named(name) if each in on] for name in dict(settings.part_masses)
    }
    for name in sorted(groups, key=lambda name: len(groups[name])):
        inner = [each for each in known if set(each[0]) <= set(groups[name])]
        names = [part for part in groups[name] if not any(part in each for each, _ in known)]
        grams = float(dict(settings.part_masses)[name]) - sum(each for _, each in inner)
        if names and grams <= 0:
            raise ToppleError(f"The parts of {name} already weigh as much as all of it should; check the known masses.")
        known += [(names, grams)] if names else []
    return known


def _density_factor(settings: Settings, known_grams: float, other_grams: float) -> float:
    """Return what the other parts' densities must be multiplied by, to give the whole its known mass."""
    if settings.mass_g is None:
        return 1.0
    left = float(settings.mass_g) - known_grams
    if other_grams > 1e-9 * known_grams and left > 0:
        return left / other_grams
    if abs(left) > _SAME_MASS * known_grams:
        raise ToppleError(
            f"The parts' known masses add up to {format_mass(known_grams)}, but the whole is to weigh "
            f"{format_mass(float(settings.mass_g))}; change one of them."
        )
    return 0.0


def sheet_moments(model: Model, names: Collection[str]) -> Floats:
    """Return the moments (4, 4) of some parts' surface, at a mass of 1 for each unit of area."""
    triangles = model.mesh.vertices[model.mesh.only(names).faces] - model.solid.origin
    areas = lengths(area_vectors(triangles))
    if not areas.sum() > 0:
        raise ToppleError(f"The part {next(iter(names))} has neither volume nor area; add its mass as a weight.")
    middles = (triangles + np.roll(triangles, 1, axis=1)) / 2  # The middles of the sides integrate a quadratic exactly.
    return point_moments(middles.reshape(-1, 3), np.repeat(areas / 3, 3))


def part_densities(model: Model, settings: Settings) -> dict[str, float]:
    """Return the density of each part that is on and not negative."""
    own, negative = dict(settings.part_materials), {part.name for part in model.mesh.parts if part.negative}
    return {name: density_of(own.get(name, settings.base_density)) for name in model.parts if name not in negative}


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
