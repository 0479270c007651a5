"""These are the array types, and the few whole-array idioms that several algorithms share."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topple.common.blocks import BLOCK, block_slices, map_blocks

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Arrays = tuple[Floats, Ints]  # Vertices and faces.


def ragged_indices(counts: Ints) -> tuple[Ints, Ints]:
    """Return each item's row and its place in it, for rows of these lengths: [2, 1] gives [0, 0, 1], [0, 1, 0]."""
    rows = np.repeat(np.arange(len(counts)), counts)
    return rows, np.arange(len(rows)) - np.repeat(np.cumsum(counts) - counts, counts)


def run_starts(ordered: NDArray[Any]) -> Bools:
    """Return a mask that is True where a run of equal values begins."""
    starts = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=starts[1:])
    return starts


def look_up(table: NDArray[Any], indices: Ints) -> NDArray[Any]:
    """Return `table[indices]` for a flat table. It goes by blocks, as numpy would first copy all indices to 64 bits."""
    if indices.size <= BLOCK:
        return table.take(indices)
    flat, values = indices.ravel(), np.empty(indices.size, table.dtype)

    def fill(block: slice) -> None:
        values[block] = table.take(flat[block])

    map_blocks(fill, len(flat), 2 * BLOCK)
    return values.reshape(indices.shape)


def sort_in_place(values: Ints) -> None:
    """Sort a flat array. A long one is first split about its quartiles, so that threads can sort the quarters."""
    if len(values) <= 4 * BLOCK:
        values.sort()
        return
    quarter = -(-len(values) // 4)
    values.partition(2 * quarter)
    values[: 2 * quarter].partition(quarter)
    values[2 * quarter :].partition(quarter)
    map_blocks(lambda block: values[block].sort(), len(values), quarter)


def sort_with_order(keys: Ints, may_overwrite: bool = False) -> tuple[Ints, Ints]:
    """Return non-negative keys sorted, and the indices that sort them. `may_overwrite` saves a copy of the keys.

    Where key and index fit in one word, a plain sort of such words is several times quicker than argsort.
    """
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 64:
        order = np.argsort(keys).astype(np.int32)
        return keys.take(order), order
    packed, order = keys.astype(np.int64, copy=not may_overwrite).view(np.uint64), np.empty(len(keys), np.int32)

    def pack(block: slice) -> None:
        packed[block] <<= np.uint64(bits)
        packed[block] |= np.arange(block.start, block.stop, dtype=np.uint64)

    def unpack(block: slice) -> None:
        order[block] = packed[block] & np.uint64((1 << bits) - 1)
        packed[block] >>= np.uint64(bits)

    map_blocks(pack, len(keys))
    sort_in_place(packed)
    map_blocks(unpack, len(keys))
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
    for block in block_slices(len(one)):
        high, low = np.maximum(one[block], other[block]), np.minimum(one[block], other[block])
        np.minimum.at(parent, high, low.astype(np.int32, copy=False))
    # No parent comes after its child, so the nodes before a block already point at their roots.
    for block in block_slices(count, BLOCK // 4):
        while not np.array_equal(above := parent.take(parent[block]), parent[block]):
            parent[block] = above
    roots = np.cumsum(parent == nodes, dtype=np.int32)
    tree = look_up(roots, parent) - 1
    return look_up(connected_components(int(roots[-1]), look_up(tree, one), look_up(tree, other)), tree)


def sum_rows_by_group(groups: Ints, rows: Floats, count: int = 0) -> Floats:
    """Return the sum of the rows (n, k) in each group, as an array (groups, k) of at least `count` groups."""
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])


def bounds(points: Floats) -> tuple[Floats, Floats]:
    """Return the low and high corners of the box around points (n, 3). It goes by column, which is far quicker."""
    blocks = (np.ascontiguousarray(points[block].T) for block in block_slices(len(points), BLOCK // 4))
    lows, highs = np.array([(columns.min(axis=1), columns.max(axis=1)) for columns in blocks], float).swapaxes(0, 1)
    return lows.min(axis=0), highs.max(axis=0)


def diagonal(points: Floats) -> float:
    """Return the diagonal of the box around points (n, 3), which stands for a model's size in every tolerance."""
    low, high = bounds(points)
    return float(np.linalg.norm(high - low))


def lengths(vectors: Floats) -> Floats:
    """Return the Euclidean length of each vector along the last axis."""
    if vectors.ndim > 1 and len(vectors) > BLOCK:
        return np.concatenate(map_blocks(lambda block: lengths(vectors[block]), len(vectors)))
    result: Floats = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return result


def distances_to(points: Floats, point: Floats) -> Floats:
    """Return the distance from each of the points (n, 3) to one point. It goes by column, which is far quicker."""
    distances = np.empty(len(points))
    for block in block_slices(len(points), BLOCK // 4):
        offsets = np.subtract(points[block].T, point[:, None], order="C")
        offsets *= offsets
        np.sqrt(offsets.sum(axis=0), out=distances[block])
    return distances


def subsample(rows: NDArray[Any], most: int) -> NDArray[Any]:
    """Return at most `most` of the rows, evenly spread."""
    return rows[:: max(1, -(-len(rows) // most))]


def drop_unused_vertices(vertices: Floats, faces: Ints) -> tuple[Floats, Ints]:
    """Return only the vertices that faces use, and the faces renumbered. Nothing is copied if all are used."""
    used = np.zeros(len(vertices), bool)

    def mark(block: slice) -> None:
        used[faces[block].astype(np.intp)] = True  # Threads that meet at a vertex write the same value.

    map_blocks(mark, len(faces))
    if used.all():
        return vertices, faces
    return vertices.compress(used, axis=0), look_up(np.cumsum(used, dtype=np.int32) - 1, faces)


def sum_by_group(groups: Ints, values: Floats | Bools, count: int = 0) -> Floats:
    """Return the sum of the values in each group, for at least `count` groups."""
    if len(groups) > BLOCK and not groups.any():  # One long chain of additions is several times slower.
        return np.pad([values.sum(dtype=float)], (0, max(count - 1, 0)))
    return np.bincount(groups, values, count).astype(float, copy=False)


def concatenate_meshes(meshes: Collection[tuple[Floats, Ints]]) -> tuple[Floats, Ints]:
    """Return several pairs of vertices and faces as one pair, without welding them."""
    offsets = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
    faces = [own + offset for (_, own), offset in zip(meshes, offsets, strict=False)]
    return np.vstack([vertices for vertices, _ in meshes]), np.vstack(faces)
