"""Which part a point on a model's surface belongs to."""

from collections.abc import Collection

import numpy as np

from topple.geometry.arrays import Floats, Ints, lengths
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import normalize_rows
from topple.solid.prisms import area_vectors

_MOST_TRIED = 5000  # Of the faces whose boxes are nearest.


def nearest_part(mesh: Mesh, names: Collection[str], point: Floats) -> str:
    """Return the one of the named parts whose surface is nearest to a point, in the file's coordinates."""
    nearest = nearest_face(mesh.vertices, mesh.faces, point, np.where(mesh.is_of_parts(names), 0, np.inf))
    return mesh.parts[int(mesh.part_of_face()[nearest])].name


def nearest_face(vertices: Floats, faces: Ints, point: Floats, barred: Floats | None = None) -> int:
    """Return the face that is nearest to a point. `barred` is infinite for those that do not count, and else 0."""
    gaps = np.zeros(len(faces)) if barred is None else barred
    for offsets in (vertices - point).T:
        a, b, c = (offsets[corner] for corner in faces.T)
        gaps = np.maximum(gaps, np.maximum(np.minimum(np.minimum(a, b), c), -np.maximum(np.maximum(a, b), c)))
    near = np.argpartition(gaps, min(_MOST_TRIED, len(gaps)) - 1)[:_MOST_TRIED]
    near = near[np.isfinite(gaps[near])]
    return int(near[_distances_from_origin(vertices[faces[near]] - point).argmin()])


def _distances_from_origin(triangles: Floats) -> Floats:
    """Return how far each of the triangles (n, 3, 3) is from the origin: from its inside, or else its nearest side."""
    sides, normals = np.roll(triangles, -1, axis=1) - triangles, normalize_rows(area_vectors(triangles))
    along = (-(triangles * sides).sum(axis=2) / (sides * sides).sum(axis=2).clip(1e-300)).clip(0, 1)
    to_sides = lengths(triangles + along[..., None] * sides).min(axis=1)
    is_over = (np.einsum("nki,ni->nk", np.cross(triangles, sides), normals) > 0).all(axis=1)
    distances: Floats = np.where(is_over, np.abs((triangles[:, 0] * normals).sum(axis=1)), to_sides)
    return distances
