"""Welding leaves one vertex for each position."""

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, drop_unused_vertices, run_starts

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / golden ratio: odd, and spreads bits well.
_BLOCK = 1 << 15


def weld(vertices: Floats, faces: Ints) -> tuple[Floats, Ints]:
    """Return the mesh with equal positions merged and unused vertices dropped. The faces keep their order."""
    vertices, faces = drop_unused_vertices(vertices, faces)
    kept, numbers = _number_positions(vertices)
    return vertices.take(kept, axis=0).astype(np.float64), numbers.take(faces)


def duplicate_vertices(vertices: Floats) -> Ints:
    """Return the indices of the vertices that are at the same position as an earlier one."""
    kept, numbers = _number_positions(vertices)
    return np.flatnonzero(kept[numbers] != np.arange(len(vertices)))


def is_nondegenerate(faces: Ints) -> Bools:
    """Return which of the faces (m, 3) have three different vertices."""
    a, b, c = faces.T
    result: Bools = (a != b) & (b != c) & (c != a)
    return result


def _number_positions(points: Floats) -> tuple[Ints, Ints]:
    """Return the index of the first point at each position, and each point's position number in that list."""
    first = _first_with_same_hash(points)
    clashes = np.concatenate(
        [
            start + np.flatnonzero(points[start : start + _BLOCK] != points.take(first[start : start + _BLOCK], 0)) // 3
            for start in range(0, len(points), _BLOCK)
        ]
    )
    if len(clashes):  # Different positions with one hash: rare, so a slow exact method will do.
        clashes = np.unique(clashes)
        _, leader, group = np.unique(points[clashes] + 0.0, axis=0, return_index=True, return_inverse=True)
        first[clashes] = clashes[leader][group]
    leads = first == np.arange(len(points), dtype=np.int32)
    return np.flatnonzero(leads), (np.cumsum(leads, dtype=np.int32) - 1).take(first)


def _first_with_same_hash(points: Floats) -> Ints:
    """Return for each point the index of the first point whose coordinates have the same hash.

    It sorts words that hold the hash in their high bits and the point's index in their low bits.
    """
    bits = np.uint64(len(points).bit_length())
    words = np.empty(len(points), np.uint64)
    for start in range(0, len(points), _BLOCK):
        block = points[start : start + _BLOCK] + points.dtype.type(0)  # -0.0 becomes 0.0.
        mixed = np.zeros(len(block), np.uint64)
        for column in block.view(f"u{block.itemsize}").T:
            mixed ^= column
            mixed ^= mixed >> np.uint64(31)
            mixed *= _MIXER
        indices = np.arange(start, start + len(block), dtype=np.uint64)
        words[start : start + _BLOCK] = (mixed >> bits << bits) | indices
    checkpoint()
    words.sort()
    order = words.astype(np.int32)
    order &= (1 << int(bits)) - 1
    words >>= bits
    starts = np.flatnonzero(run_starts(words))
    del words
    first = np.empty(len(points), np.int32)
    first[order] = np.repeat(order[starts], np.diff(starts, append=len(points)))
    return first
