"""The parts that lie wholly inside denser ones, and so weigh as those do."""

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.shape.model import Model
from topple.common.number_format import format_first
from topple.geometry.arrays import Floats, Ints, subsample
from topple.geometry.transforms import normalize_rows
from topple.solid.prisms import area_vectors, areas_and_volumes
from topple.solid.rays import winding_at

_PROBES = 40  # For each part.
_DEPTH = 1e-5  # Of the size: more than a file's rounding, and less than any wall.
_MOST_NAMED = 8


def buried_parts_remark(body: Body) -> str:
    """Return a warning that names the buried parts, or nothing if there are none."""
    model, scales = body.model, body.scales
    if model.mesh.is_gcode:
        return ""
    densities = {name: scales.density_of(name) for name in model.printed_parts if name not in scales.known}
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
