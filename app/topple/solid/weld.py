"""Welding leaves one vertex for each position."""

import numpy as np

from topple.common.blocks import BLOCK, block_slices, map_blocks
from topple.geometry.arrays import Bools, Floats, Ints, drop_unused_vertices, look_up, run_starts, sort_in_place

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / golden ratio: odd, and spreads bits well.
_FEW = 200  # So few points are quicker sorted than hashed.
_MOST_ROUNDS = 12  # Of hashing, which leave a few points of many millions unless the hash fails.


def weld(vertices: Floats, faces: Ints) -> tuple[Floats, Ints]:
    """Return a copy of the mesh with equal positions merged and unused vertices dropped. All keep their order."""
    is_loose = len(vertices) == faces.size and bool((faces.ravel()[1:] > faces.ravel()[:-1]).all())  # As in STL.
    if not is_loose:
        vertices, faces = drop_unused_vertices(vertices, faces)
    if len(vertices) < len(faces) and _hashes_all_differ(vertices):  # So few vertices are likely to be welded already.
        return vertices.astype(np.float64, order="C"), faces.astype(np.int32, order="C")
    kept, numbers = _number_positions(vertices) if len(vertices) <= BLOCK else _number_positions_by_blocks(vertices)
    faces = numbers.reshape(-1, 3) if is_loose else look_up(numbers, faces)
    return vertices.take(kept, axis=0).astype(np.float64, copy=False), faces


def duplicate_vertices(vertices: Floats) -> Ints:
    """Return the indices of the vertices that are at the same position as an earlier one."""
    return np.flatnonzero(_first_at_same_position(vertices) != np.arange(len(vertices)))


def is_nondegenerate(faces: Ints) -> Bools:
    """Return which of the faces (m, 3) have three different vertices."""
    a, b, c = faces.T
    result: Bools = (a != b) & (b != c) & (c != a)
    return result


def _hashes_all_differ(points: Floats) -> bool:
    """Return whether no two of the points (n, 3) have the same hash, which proves that no two are equal."""
    hashes = np.concatenate(map_blocks(lambda block: _hash(points[block], 0), len(points)))
    sort_in_place(hashes)
    return bool(run_starts(hashes).all())


def _number_positions(points: Floats) -> tuple[Ints, Ints]:
    """Return the index of the first point at each position, and each point's position number in that list."""
    first = _first_at_same_position(points)
    kept = np.flatnonzero(first == np.arange(len(first), dtype=np.int32))
    numbers = np.empty(len(first), np.int32)
    numbers[kept] = np.arange(len(kept), dtype=np.int32)
    return kept, look_up(numbers, first)


def _number_positions_by_blocks(points: Floats) -> tuple[Ints, Ints]:
    """Return the same as `_number_positions`, welding each block by itself first.

    Files list neighbouring triangles close together, so most repeats are found within the processor's cache.
    """
    numbers = np.empty(len(points), np.int32)

    def weld_block(block: slice) -> Ints:
        kept, numbers[block] = _number_positions(points[block])
        return kept + int(block.start)

    survivors = map_blocks(weld_block, len(points))
    starts, candidates = np.cumsum([0, *map(len, survivors)]), np.concatenate(survivors)
    del survivors
    kept, merged = _number_positions(points.take(candidates, axis=0))

    def renumber(block: slice) -> None:
        numbers[block] = merged[starts[block.start // BLOCK] :].take(numbers[block])

    map_blocks(renumber, len(points))
    return candidates.take(kept), numbers


def _first_at_same_position(points: Floats, seed: int = 0) -> Ints:
    """Return for each of the points (n, 3) the index of the first one with the same coordinates.

    Each slot of a hash table keeps the first point that falls in it. The points that find another position in their
    slot, at most about a third of them, go round again with another hash.
    """
    count = len(points)
    if count <= _FEW or seed == _MOST_ROUNDS:
        return _first_by_sorting(points)
    bits = count.bit_length()
    first, table = np.empty(count, np.int32), np.empty(1 << bits, np.int32)

    def find_slots(block: slice) -> None:
        first[block] = _hash(points[block], seed) >> np.uint64(64 - bits)

    def read_slots(block: slice) -> Ints:
        first[block] = table.take(first[block])
        x, y, z = (points[block] != points.take(first[block], axis=0)).T
        return np.flatnonzero(x | y | z) + int(block.start)

    map_blocks(find_slots, count)
    for block in reversed(block_slices(count)):  # Backwards, as the last index written to a slot stays.
        table[first[block][::-1].astype(np.intp)] = np.arange(block.stop - 1, block.start - 1, -1, dtype=np.int32)
    clashes = np.concatenate(map_blocks(read_slots, count))
    first[clashes] = clashes.take(_first_at_same_position(points.take(clashes, axis=0), seed + 1))
    return first


def _first_by_sorting(points: Floats) -> Ints:
    """Return the same as `_first_at_same_position`, by a sort that is slow on many points."""
    order = np.lexsort(points.T)
    x, y, z = map(run_starts, points.take(order, axis=0).T)
    starts, first = x | y | z, np.empty(len(points), np.int32)
    first[order] = order[starts][np.cumsum(starts) - 1]
    return first


def _hash(points: Floats, seed: int) -> Ints:
    """Return a 64-bit word for each of the points (n, 3), whose high bits depend on all of its coordinates."""
    columns = np.add(points.T, points.dtype.type(0), order="C")  # -0.0 becomes 0.0.
    mixed = np.full(len(points), seed, np.uint64)
    mixed *= _MIXER
    for column in columns.view(f"u{columns.itemsize}"):
        mixed ^= column
        if columns.itemsize == 8:  # A product spreads only the low bits, so the high ones are brought down.
            mixed ^= mixed >> np.uint64(31)
        mixed *= _MIXER
    return mixed
