"""This finds which faces meet at which edges.

A side is a half-edge: side 3 f + k of face f runs from its corner k to the next. An edge is odd unless it has exactly
two faces, so the odd edges are the boundary edges and the non-manifold ones.
"""

from dataclasses import dataclass

import numpy as np

from topple.common.blocks import BLOCK, map_blocks
from topple.geometry.arrays import Bools, Ints, look_up, run_starts, sort_with_order


@dataclass(frozen=True, eq=False)
class Edges:
    """The sides of all faces, sorted into edges that two faces share and all the others."""

    one: Ints  # For each edge of exactly two faces: the side of one ...
    other: Ints  # ... and of the other.
    clash: Bools  # Both run the same way, so one of the two faces is flipped.
    odd_sides: Ints  # The sides on edges with one face, or with more than two, edge by edge.
    odd_edge: Ints  # Which of those edges each is on, numbered from 0.

    @property
    def odd_degree(self) -> Ints:
        """Return for each odd side the number of faces at its edge."""
        return np.bincount(self.odd_edge)[self.odd_edge]

    @property
    def open_sides(self) -> Ints:
        """Return the sides that no other face shares, which make up the mesh's boundary."""
        return self.odd_sides.compress(self.odd_degree == 1)


def find_edges(faces: Ints) -> Edges:
    """Return how the sides of faces (m, 3) pair up into edges. The vertices must be welded."""
    keys, rising = _describe_sides(faces)
    keys, order = sort_with_order(keys, may_overwrite=True)
    if np.array_equal(keys[0::2], keys[1::2]) and (keys[1:-1:2] != keys[2::2]).all():  # No edge is odd.
        del keys
        one, other = order[0::2].copy(), order[1::2].copy()
        return Edges(one, other, look_up(rising, one) == look_up(rising, other), order[:0].copy(), np.zeros(0, int))
    starts = np.append(run_starts(keys), [True, True])
    del keys
    opens_pair = starts[:-2] & ~starts[1:-1] & starts[2:]
    odd = ~(opens_pair | np.roll(opens_pair, 1))
    paired = order[~odd]
    one, other = paired[0::2].copy(), paired[1::2].copy()
    runs_up = look_up(rising, paired)
    return Edges(one, other, runs_up[0::2] == runs_up[1::2], order[odd], np.cumsum(starts[:-2][odd]) - 1)


def edge_keys(tails: Ints, heads: Ints) -> Ints:
    """Return one number for each edge, whichever way it runs. Keys from different calls are not comparable."""
    return _keys(tails, heads, max(int(tails.max(initial=0)), int(heads.max(initial=0))) + 1)


def _describe_sides(faces: Ints) -> tuple[Ints, Bools]:
    """Return for each side its edge's key, and whether it runs from the lower vertex index to the higher."""
    keys, rising = np.empty(faces.shape, np.int64), np.empty(faces.shape, bool)
    vertex_count = int(faces.max(initial=0)) + 1

    def describe(block: slice) -> None:
        tails, heads = faces[block], faces[block].take([1, 2, 0], axis=1)
        rising[block] = tails < heads
        keys[block] = _keys(tails, heads, vertex_count)

    map_blocks(describe, len(faces), BLOCK // 2)
    return keys.ravel(), rising.ravel()


def _keys(tails: Ints, heads: Ints, vertex_count: int) -> Ints:
    keys: Ints = np.minimum(tails, heads).astype(np.int64)
    keys *= vertex_count
    keys += np.maximum(tails, heads)
    return keys


def side_vertices(faces: Ints, sides: Ints) -> tuple[Ints, Ints]:
    """Return the indices of the vertices at which the sides start, and of those at which they end."""
    return faces[sides // 3, sides % 3], faces[sides // 3, (sides + 1) % 3]
