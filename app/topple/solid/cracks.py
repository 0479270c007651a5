"""Hairline cracks are welded shut. Only vertices on open edges move, so a closed mesh cannot be made worse."""

from typing import NamedTuple

import numpy as np

from topple.geometry.arrays import Floats, Ints, connected_components, lengths, sum_rows_by_group
from topple.solid.edges import Edges, find_edges, side_vertices
from topple.solid.neighbours import nearest_neighbours
from topple.solid.weld import is_nondegenerate

_WIDEST = 1e-3  # Of the model's size: below what a printer resolves.
_SHARE_OF_EDGE = 0.25  # A vertex never moves far enough to fold the open edges at it.
_ROUNDING = 1e-7  # Of the size: positions this close are equal in single precision, as 0 and sin(pi) are.
_NEIGHBOURS = 8


class WeldedMesh(NamedTuple):
    """A mesh after its cracks were welded. The vertices keep their numbers, and faces that collapsed are gone."""

    vertices: Floats
    faces: Ints
    edges: Edges
    crack_vertices: Ints  # The merged vertices where the gap was more than rounding.


def weld_cracks(vertices: Floats, faces: Ints, edges: Edges, size: float) -> WeldedMesh | None:
    """Merge the vertices on open edges that nearly coincide. Returns the new mesh, or None if no edge is closed."""
    open_sides = edges.open_sides
    if not len(open_sides):
        return None
    tails, heads = side_vertices(faces, open_sides)
    reach = np.full(len(vertices), np.inf)
    for end in (tails, heads):
        np.minimum.at(reach, end, _SHARE_OF_EDGE * lengths(vertices[heads] - vertices[tails]))
    rim = np.flatnonzero(reach < np.inf)
    reach = reach[rim].clip(max=_WIDEST * size)
    distances, others = nearest_neighbours(vertices[rim], vertices[rim], _NEIGHBOURS, reach.max())
    one, column = np.nonzero((distances <= reach[:, None]) & (others != np.arange(len(rim))[:, None]))
    other = others[one, column]
    mutual = distances[one, column] <= reach[other]
    if not mutual.any():
        return None
    group = connected_components(len(rim), one[mutual], other[mutual])
    sizes, leader = np.bincount(group), np.empty(group.max() + 1, np.int32)
    leader[group] = rim
    number = np.arange(len(vertices), dtype=np.int32)
    number[rim] = leader[group]
    welded = number.take(faces)
    welded = welded[is_nondegenerate(welded)]
    after = find_edges(welded)
    if len(after.open_sides) >= len(open_sides):
        return None
    moved = vertices.copy()
    moved[leader] = sum_rows_by_group(group, vertices[rim]) / sizes[:, None]
    is_crack = mutual & (distances[one, column] > _ROUNDING * size)
    return WeldedMesh(moved, welded, after, np.unique(leader[group[one[is_crack]]]))
