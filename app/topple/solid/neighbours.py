"""Nearest neighbours are found by scipy's k-d tree, which is loaded only when a model needs it."""

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints

_BLOCK = 1 << 14


def nearest_neighbours(points: Floats, queries: Floats, count: int, within: float = np.inf) -> tuple[Floats, Ints]:
    """Return the distances and indices, both (queries, count), of the points nearest to each query.

    Where fewer than `count` points are `within` reach, the distance is infinite and the index means nothing.
    """
    from scipy.spatial import KDTree

    tree = KDTree(points, balanced_tree=False, compact_nodes=False)
    distances, indices = np.empty((len(queries), count)), np.empty((len(queries), count), np.int32)
    for start in range(0, len(queries), _BLOCK):
        checkpoint()
        block = slice(start, start + _BLOCK)
        distances[block], indices[block] = tree.query(queries[block], range(1, count + 1), distance_upper_bound=within)
    return distances, indices.clip(max=len(points) - 1)
