"""The exact union of a few small shells, which manifold3d makes sooner than rays could measure it.

Each shell must be closed, face outward and not cross itself, as a boolean union looks only for crossings between them.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topple.geometry.arrays import Floats, Ints, lengths, sum_by_group
from topple.solid.prisms import areas_and_volumes

# Of the faces' total perimeter, squared, over their area, which grows with how often edges can cross. Fans of slivers
# that lie on one another have more, and would take seconds.
_MOST_CROSSINGS = 4e6


class Union(NamedTuple):
    """What is left of some shells when they are joined."""

    vertices: Floats
    faces: Ints
    exposed_areas: Floats  # For each face of the shells, how much of it is on the union's surface.
    links: Ints  # (2, n): pairs of shells that meet on that surface.


def unite(vertices: Floats, faces: Ints, shell: Ints) -> Union | None:
    """Return the union of the shells, or None if manifold3d rejects one of them or might be slow."""
    triangles = vertices.take(faces, axis=0)
    perimeter = lengths((triangles - triangles[:, [1, 2, 0]]).reshape(-1, 3)).sum()
    if perimeter**2 > _MOST_CROSSINGS * areas_and_volumes(vertices, faces)[0].sum():
        return None
    from manifold3d import Error, Manifold, Mesh64, OpType

    # Each shell gets its own vertices, in one run, even where two share a point.
    keys, corners = np.unique(shell[:, None].astype(np.int64) * len(vertices) + faces, return_inverse=True)
    points, corners = vertices.take(keys % len(vertices), axis=0), corners.reshape(-1, 3)
    starts = np.searchsorted(keys, np.arange(shell.max() + 2) * len(vertices))
    solids = []
    for index, (start, end) in enumerate(pairwise(starts)):
        own = np.flatnonzero(shell == index)
        mesh = Mesh64(points[start:end], (corners[own] - start).astype(np.uint64), face_id=own.astype(np.uint64))
        solids.append(Manifold(mesh))
    whole = Manifold.batch_boolean(solids, OpType.Add)
    if whole.status() != Error.NoError or whole.is_empty():
        return None
    mesh = whole.to_mesh64()
    points, corners = np.array(mesh.vert_properties), np.array(mesh.tri_verts, np.intp)
    source = np.array(mesh.face_id, np.intp)
    of_corner, of_point = shell[source].repeat(3), np.zeros(len(points), shell.dtype)
    of_point[corners.ravel()] = of_corner
    links = np.array([of_corner, of_point[corners.ravel()]])
    exposed = sum_by_group(source, areas_and_volumes(points, corners)[0], len(faces))
    return Union(points, corners, exposed, links.compress(links[0] != links[1], axis=1))
