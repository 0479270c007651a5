"""Warnings about parts whose material does not weigh what the user may expect."""

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.settings.part_names import by_part
from topple.analysis.shape.model import Model
from topple.common.choices import FILAMENTS
from topple.common.number_format import format_first
from topple.geometry.arrays import Floats, Ints, subsample
from topple.geometry.transforms import normalize_rows
from topple.solid.prisms import area_vectors, areas_and_volumes
from topple.solid.rays import winding_at

_PROBES = 40  # For each part.
_DEPTH = 1e-5  # Of the size: more than a file's rounding, and less than any wall.
_MOST_NAMED = 8


def unprintable_parts_remark(body: Body) -> str:
    """Return a warning that names the parts of a print with infill that are of no filament, such as steel."""
    printing, materials = body.settings.printing, by_part(body.model.mesh, body.settings.part_materials)
    if not printing or not 0 < printing.infill_percent < 100:
        return ""
    on = (name for name in body.model.printed_parts if body.scales.is_by_density(name))
    odd = [name for name in on if isinstance(materials.get(name), str) and materials[name] not in FILAMENTS]
    names = format_first(odd, _MOST_NAMED)
    return f"Every part is weighed with the infill, also {names}; if one is solid, give its known mass." if odd else ""


def links_remark(body: Body) -> str:
    """Return a warning that says how a robot's links without an <inertial> are weighed, or that none is."""
    model, settings, scales = body.model, body.settings, body.scales
    if not model.mesh.is_robot:
        return ""
    others = [name for name in model.printed_parts if scales.is_by_density(name)]
    if not others and (settings.material or settings.density or settings.printing):
        return "Every link has a mass of its own, so the material and the print settings change nothing."
    materials = by_part(model.mesh, settings.part_materials)
    if not (bare := [name for name in others if name not in materials]):
        return ""
    density = settings.base_density * scales.density_factor
    return (
        f"Links with no <inertial> are weighed from their shape, {'as printed' if settings.printing else 'solid'}, "
        f"at {density:.3g} g/cm³: {format_first(bare, _MOST_NAMED)}. Give their masses if you know them."
    )


def buried_parts_remark(body: Body) -> str:
    """Return a warning that names the buried parts, or nothing if there are none."""
    model, scales = body.model, body.scales
    if model.mesh.is_gcode:
        return ""
    densities = {name: scales.density_of(name) for name in model.printed_parts if scales.is_by_density(name)}
    buried = []
    for level in sorted(set(densities.values()))[:-1]:
        denser = model.solid_of([name for name, density in densities.items() if density > level])
        parts = [(name, model.mesh.faces_of(name)) for name, density in densities.items() if density == level]
        if denser is None:
            continue
        probes = [_points_just_inside(model, faces) - denser.origin for _, faces in parts]
        is_inside = winding_at(denser.vertices, denser.faces, np.vstack(probes)) > 0
        own = np.split(is_inside, np.cumsum(list(map(len, probes)))[:-1])
        buried += [name for (name, _), inside in zip(parts, own, strict=True) if inside.all()]
    if not buried:
        return ""
    names = format_first(buried, _MOST_NAMED)
    return f"A lighter part inside a denser one has no effect ({names}); cut a cavity for it in the model."


def _points_just_inside(model: Model, faces: Ints) -> Floats:
    """Return points under some of a part's faces, in the file's coordinates, whichever way round the part is."""
    vertices = model.mesh.vertices
    outward = np.sign(areas_and_volumes(vertices, faces)[1].sum())
    triangles = vertices[subsample(faces, _PROBES)]
    inward = -outward * normalize_rows(area_vectors(triangles))
    points: Floats = triangles.mean(axis=1) + _DEPTH * model.solid.diagonal * inward
    return points
