"""From a mesh to a solid."""

import numpy as np

from topple.arrays import bounds, diagonal
from topple.errors import ToppleError
from topple.mesh import Mesh
from topple.solid.edges import find_edges
from topple.solid.prisms import areas_and_volumes, moments
from topple.solid.solid import Finding, Solid
from topple.solid.weld import proper, weld


def solidify(mesh: Mesh) -> Solid:
    vertices, faces = weld(mesh.vertices, mesh.faces)
    faces = faces[proper(faces)]
    origin = np.mean(bounds(vertices), axis=0)
    vertices -= origin
    edges = find_edges(faces)
    area, matrix = areas_and_volumes(vertices, faces)[0].sum(), moments(vertices, faces)
    if abs(matrix[0, 0]) <= 1e-6 * area * diagonal(vertices):
        raise ToppleError("It is a flat sheet with no volume; give it a thickness first.")
    if matrix[0, 0] < 0:
        faces, matrix = faces[:, ::-1], -matrix
    if len(edges.odd_sides) or edges.clash.any():
        warning = Finding("The mesh is not closed, so the figures may be wrong.")
        return Solid(origin, vertices, faces, matrix, area, "uncertain", (warning,))
    return Solid(origin, vertices, faces, matrix, area, "exact", ())
