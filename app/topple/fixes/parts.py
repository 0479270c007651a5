"""Making a closed solid of each of a body's parts, for a fix to work on."""

import math
import re
from collections.abc import Collection
from dataclasses import replace

from topple.analysis.mass.body import Body
from topple.analysis.mass.weighing import Scales
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import density_of
from topple.analysis.settings.part_names import by_part
from topple.analysis.shape.model import Model
from topple.fixes.polyhedron import EMPTY, LARGE, Polyhedron, is_tangle, union
from topple.geometry.mesh import Part

_MOST_KEPT_APART = 100  # Each part is cut and weighed anew in every trial, so more than these are fused.
_OLD_PREFIX = "Density "


def known_mass_name(part: Part, settings: Settings) -> str | None:
    """Return the name under which a part has a known mass: its own or a sub-assembly's. None if it has none."""
    masses = dict(settings.part_masses)
    return next((name for name in (part.name, *reversed(part.assemblies)) if name in masses), None)


def part_solids(body: Body, old_names: Collection[str] | None = None) -> dict[Part, Polyhedron]:
    """Return the solid of each part that is on and has a volume, in the file's coordinates.

    With `old_names` they are the parts that a fix left in releases 1.0 and 1.1, one for each material.
    """
    model, settings, on = body.model, body.settings, set(body.model.parts)
    parts = [_as_made(each) for each in model.mesh.parts if each.name in on and not each.negative]
    if all(part.apart for part in parts):  # With the figure switched off, its base is the model.
        parts = [replace(part, apart="") for part in parts]
    groups: dict[object, list[Part]] = {}
    renamed, materials = (
        {} if old_names is None else _old_names(body, old_names),
        by_part(model.mesh, settings.part_materials),
    )
    for part in parts:
        made_of = renamed.get(part.name) or (known_mass_name(part, settings), materials.get(part.name))
        groups.setdefault(part if part.apart else made_of, []).append(part)
    solids: dict[Part, Polyhedron] = {}
    for key, group in groups.items():
        if isinstance(key, str):
            solids[Part(key, 0)] = _solid_of(model, group)
        else:
            solids |= _kept_apart(model, group, len(parts) <= _MOST_KEPT_APART)
    solids = {replace(part, count=0): solid for part, solid in solids.items() if not solid.is_empty}
    return solids if old_names is None else solids | {Part("Model", 0): solids.get(Part("Model", 0), EMPTY)}


def _as_made(part: Part) -> Part:
    """Return a part without what only a slicer project says. The part that it is a shell of becomes a sub-assembly."""
    whole = (part.shell_of,) if part.shell_of not in ("", part.name) else ()
    return Part(part.name, part.count, apart=part.apart, assemblies=(*part.assemblies, *whole))


def _solid_of(model: Model, parts: list[Part]) -> Polyhedron:
    region = model.solid_of([part.name for part in parts]) if parts else None
    return Polyhedron.from_solid(region) if region else EMPTY


def _kept_apart(model: Model, group: list[Part], are_few: bool) -> dict[Part, Polyhedron]:
    """Return the solids of some parts that weigh alike.

    Those that are open by themselves are fused, under the name of the one with most triangles. So are they all if
    they are too many or too large, or if they make another solid apart than together, as when one is a cavity.
    """
    largest_first = sorted(group, key=lambda part: -part.count)
    fused, region = _solid_of(model, group), model.solid_of([part.name for part in group])
    if len(group) > 1 and are_few and region and not is_tangle(region) and len(model.solid.faces) <= LARGE:
        closed = [part for part in group if (own := model.solid_of([part.name])) and own.was_watertight]
        solids = {part: _solid_of(model, [part]) for part in closed}
        if rest := [part for part in largest_first if part not in solids]:
            solids[rest[0]] = _solid_of(model, rest)
        if math.isclose(union(solids.values()).volume, fused.volume, rel_tol=1e-6):
            return solids
    return {largest_first[0]: fused}


def _old_names(body: Body, saved: Collection[str]) -> dict[str, str]:
    """Return the name that each part had after a fix in 1.0 and 1.1: "Model", its material, or its density.

    A density that was worked out from a known mass may now differ in its last digits, so it takes the nearest of the
    `saved` names.
    """
    model, settings, factor = body.model, body.settings, body.scales.density_factor or 1
    materials = {
        name: made if factor == 1 else density_of(made) * factor for name, made in dict(settings.part_materials).items()
    }
    plain = replace(settings, density=1, mass_g=None, part_masses=(), part_materials=())
    for names, grams in set(body.scales.known.values()):
        if at_density_1 := Scales(model, plain, body.sizing).moments_of(names)[0, 0]:
            materials |= dict.fromkeys(names, float(grams / at_density_1))
    densities = [
        float(name.removeprefix(_OLD_PREFIX)) for name in saved if re.fullmatch(r"Density \d+\.\d+(e-\d+)?", name)
    ]

    def name(made: str | float) -> str:
        if isinstance(made, str):
            return made
        near = [each for each in densities if math.isclose(each, made, rel_tol=0.02)]
        return f"{_OLD_PREFIX}{min(near, key=lambda each: abs(each - made), default=made)}"

    return {part: name(materials.get(part, "Model")) for part in model.parts}
