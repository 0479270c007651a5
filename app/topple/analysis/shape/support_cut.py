"""Parts supports from a figure with which they are one shell, by a minimum cut through the surface.

The cheapest loops that part the raft from the figure's thick regions go round the supports' tips, as those are made
to be the weakest places. A crease costs less to cut, so that the loops follow the joints and leave no stubs.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, connected_components, lengths, sum_by_group
from topple.geometry.transforms import normalize_rows
from topple.solid.edges import find_edges, side_vertices
from topple.solid.prisms import area_vectors

_CREASE_COSINE = np.cos(np.radians(20))
_CREASE_COST = 0.25  # Of an edge's length.
_TOTAL_CAPACITY = 1e9  # SciPy takes 32-bit whole numbers.


def cut_at_tips(
    vertices: Floats, faces: Ints, is_raft: Bools, hold: Floats, cell: float
) -> tuple[Bools, Floats, Floats]:
    """Return which faces are on the raft's side, and the height and the diameter of each loop of the cut.

    The mesh is welded. `hold` is what it costs, as a length, to take each face from the figure or, if negative,
    from the supports. Neighbours that lie in one cube of side `cell`, with no crease between them, stay together,
    which keeps the graph small.
    """
    edges = find_edges(faces)
    follows = np.flatnonzero(np.diff(edges.odd_edge) == 0)
    sides = np.append(edges.one, edges.odd_sides[follows])
    one, other = sides // 3, np.append(edges.other, edges.odd_sides[follows + 1]) // 3
    tails, heads = side_vertices(faces, sides)
    triangles = vertices[faces]
    normals, middles = normalize_rows(area_vectors(triangles)), triangles.mean(axis=1)
    del triangles
    is_concave = np.einsum("ij,ij->i", normals[one], middles[other] - middles[one]) > 0
    is_crease = is_concave & (np.einsum("ij,ij->i", normals[one], normals[other]) < _CREASE_COSINE)
    cube = np.floor(middles / cell)
    is_tied = (~is_crease & (cube[one] == cube[other]).all(axis=1)) | (is_raft[one] & is_raft[other])
    node = connected_components(len(faces), one[is_tied], other[is_tied]) + 2
    node[np.isin(node, node[is_raft])] = 0
    length = lengths(vertices[tails] - vertices[heads])
    cost, held = length * np.where(is_crease, _CREASE_COST, 1), np.flatnonzero(hold)
    starts = np.concatenate([node[one], node[other], np.where(hold[held] > 0, node[held], 0)])
    stops = np.concatenate([node[other], node[one], np.where(hold[held] > 0, 1, node[held])])
    is_support = _source_side(starts, stops, np.concatenate([cost, cost, np.abs(hold[held])]))[node]
    if not (is_cut := is_support[one] != is_support[other]).any():
        return is_support, np.zeros(0), np.zeros(0)
    tails, heads = tails[is_cut], heads[is_cut]
    loop = np.unique(connected_components(len(vertices), tails, heads)[tails], return_inverse=True)[1]
    heights = sum_by_group(loop, vertices[tails, 2]) / np.bincount(loop)
    return is_support, heights, sum_by_group(loop, length[is_cut]) / np.pi


def _source_side(starts: Ints, stops: Ints, capacities: Floats) -> Bools:
    """Return which nodes stay with node 0 when the cheapest links are cut that part it from node 1."""
    checkpoint("Finding the supports")
    count, is_link = int(max(starts.max(), stops.max(), 1)) + 1, starts != stops
    whole = np.ceil(capacities[is_link] * (_TOTAL_CAPACITY / capacities[is_link].sum())).astype(np.int32)
    graph = csr_array((whole, (starts[is_link].astype(np.int32), stops[is_link].astype(np.int32))), (count, count))
    spare = (graph - maximum_flow(graph, 0, 1).flow) > 0
    reached = np.zeros(count, bool)
    reached[breadth_first_order(spare, 0, return_predecessors=False)] = True
    return reached
