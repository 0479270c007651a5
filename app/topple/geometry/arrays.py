"""These are the array types, and the few whole-array idioms that several algorithms share."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def ragged_indices(counts: Ints) -> tuple[Ints, Ints]:
    """Return each item's row and its place in it, for rows of these lengths: [2, 1] gives [0, 0, 1], [0, 1, 0]."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)


def run_starts(ordered: NDArray[Any]) -> Bools:
    """Return a mask that is True where a run of equal values begins."""
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def sort_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """Return non-negative keys sorted, and the indices that sort them.

    Where key and index fit in one word, a plain sort of such words is several times quicker than argsort.
    """
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 64:
        order = np.argsort(keys).astype(np.int32)
        return keys.take(order), order
    packed = keys.astype(np.uint64)
    packed <<= np.uint64(bits)
    packed |= np.arange(len(keys), dtype=np.uint32)
    packed.sort()
    order = packed.astype(np.int32)
    order &= (1 << bits) - 1
    packed >>= np.uint64(bits)
    return packed.view(np.int64), order


def connected_components(count: int, one: Ints, other: Ints) -> Ints:
    """Return the component of each of `count` nodes, numbered from 0, given links from `one[i]` to `other[i]`.

    Each round hooks every node to a smaller neighbour and contracts the trees. Unlike scipy's, this lets
    other threads run, which keeps the window alive on millions of links.
    """
    nodes = np.arange(count, dtype=np.int32)
    apart = one != other
    if not apart.any():
        return nodes
    if not apart.all():
        one, other = one[apart], other[apart]
    parent = nodes.copy()
    high, low = np.maximum(one, other).astype(np.int32), np.minimum(one, other).astype(np.int32)
    for start in range(0, len(high), 1 << 18):
        np.minimum.at(parent, high[start : start + (1 << 18)], low[start : start + (1 << 18)])
    del high, low
    while not np.array_equal(above := parent.take(parent), parent):
        parent = above
    roots = np.cumsum(parent == nodes, dtype=np.int32)
    tree = roots.take(parent) - 1
    return connected_components(int(roots[-1]), tree.take(one), tree.take(other)).take(tree)


def sum_rows_by_group(groups: Ints, rows: Floats, count: int = 0) -> Floats:
    """Return the sum of the rows (n, k) in each group, as an array (groups, k) of at least `count` groups."""
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])


def bounds(points: Floats) -> tuple[Floats, Floats]:
    """Return the low and high corners of the box around points (n, 3). It goes by column, which is far quicker."""
    return np.array([c.min() for c in points.T], float), np.array([c.max() for c in points.T], float)


def diagonal(points: Floats) -> float:
    """Return the diagonal of the box around points (n, 3), which stands for a model's size in every tolerance."""
    low, high = bounds(points)
    return float(np.linalg.norm(high - low))


def lengths(vectors: Floats) -> Floats:
    """Return the Euclidean length of each vector along the last axis."""
    result: Floats = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return result


def subsample(rows: NDArray[Any], most: int) -> NDArray[Any]:
    """Return at most `most` of the rows, evenly spread."""
    return rows[:: max(1, -(-len(rows) // most))]


def drop_unused_vertices(vertices: Floats, faces: Ints) -> tuple[Floats, Ints]:
    """Return only the vertices that faces use, and the faces renumbered. Nothing is copied if all are used."""
    used = np.zeros(len(vertices), bool)
    used[faces.ravel()] = True
    if used.all():
        return vertices, faces
    return vertices[used], (np.cumsum(used, dtype=np.int32) - 1).take(faces)


def sum_by_group(groups: Ints, values: Floats | Bools, count: int = 0) -> Floats:
    """Return the sum of the values in each group, for at least `count` groups."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def concatenate_meshes(meshes: Collection[tuple[Floats, Ints]]) -> tuple[Floats, Ints]:
    """Return several pairs of vertices and faces as one pair, without welding them."""
    offsets = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
    faces = [own + offset for (_, own), offset in zip(meshes, offsets, strict=False)]
    return np.vstack([vertices for vertices, _ in meshes]), np.vstack(faces)
