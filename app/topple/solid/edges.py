"""This finds which faces meet at which edges.

A side is a half-edge: side 3 f + k of face f runs from its corner k to the next. An edge is odd unless it has exactly
two faces, so the odd edges are the boundary edges and the non-manifold ones.
"""

from dataclasses import dataclass

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Ints, run_starts, sort_with_order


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
    checkpoint()
    tails, heads = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    rising = tails < heads
    keys = edge_keys(tails, heads)
    del heads
    keys, order = sort_with_order(keys)
    starts = np.append(run_starts(keys), [True, True])
    del keys
    opens_pair = starts[:-2] & ~starts[1:-1] & starts[2:]
    closes_pair = np.roll(opens_pair, 1)
    one, other = order[opens_pair], order[closes_pair]
    odd = ~(opens_pair | closes_pair)
    return Edges(one, other, rising.take(one) == rising.take(other), order[odd], np.cumsum(starts[:-2][odd]) - 1)


def edge_keys(tails: Ints, heads: Ints) -> Ints:
    """Return one number for each edge, whichever way it runs. Keys from different calls are not comparable."""
    keys: Ints = np.minimum(tails, heads).astype(np.int64)
    keys *= max(int(tails.max(initial=0)), int(heads.max(initial=0))) + 1
    keys += np.maximum(tails, heads)
    return keys


def side_vertices(faces: Ints, sides: Ints) -> tuple[Ints, Ints]:
    """Return the indices of the vertices at which the sides start, and of those at which they end."""
    return faces[sides // 3, sides % 3], faces[sides // 3, (sides + 1) % 3]
