"""Questions about single parts of a model: which one is at a point, and which are buried in denser ones."""

from collections.abc import Iterator

import numpy as np

from topple.analysis.mass.weighing import known_masses, part_densities
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.model import Model
from topple.common.number_format import format_first
from topple.geometry.arrays import Floats, Ints, lengths, subsample
from topple.geometry.transforms import normalize_rows
from topple.solid.prisms import area_vectors, areas_and_volumes
from topple.solid.rays import winding_at

_PROBES = 40  # For each part.
_DEPTH = 1e-5  # Of the size: more than a file's rounding, and less than any wall.
_MOST_NAMED = 8


def part_faces(model: Model) -> Iterator[tuple[str, Ints]]:
    """Yield the name and the faces, as the mesh has them, of each part that is on and not negative."""
    start, on = 0, set(model.parts)
    for part in model.mesh.parts:
        if part.name in on and not part.negative:
            yield part.name, model.mesh.faces[start : start + part.count]
        start += part.count


def part_at(model: Model, point: Floats) -> str:
    """Return the part that has the vertex nearest to a point, in the file's coordinates."""
    distances = lengths(model.mesh.vertices - point)
    return min(part_faces(model), key=lambda part: float(np.min(distances[part[1]])))[0]


def buried_parts_remark(model: Model, settings: Settings) -> str:
    """Return a warning that names the parts which lie wholly inside denser ones, and so weigh as those do."""
    known = {name for names, _ in known_masses(model, settings) for name in names}
    densities = {name: each for name, each in part_densities(model, settings).items() if name not in known}
    buried = []
    for level in sorted(set(densities.values()))[:-1]:
        denser = model.solid_of([name for name, density in densities.items() if density > level])
        parts = [(name, faces) for name, faces in part_faces(model) if densities.get(name) == level]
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
