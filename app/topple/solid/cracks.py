"""Hairline cracks are welded shut. Only vertices on open edges move, so a closed mesh cannot be made worse.

The two faces of a thin wall may be closer together than a crack is wide elsewhere. So open sides are paired off from
the narrowest gap up, each with one other at most, and only the ends of those pairs are merged.
"""

from typing import NamedTuple

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, connected_components, lengths, sum_by_group, sum_rows_by_group
from topple.geometry.transforms import normalize_rows
from topple.solid.edges import Edges, find_edges, side_vertices
from topple.solid.neighbours import nearest_neighbours
from topple.solid.seams import MUCH_NARROWER, ROUNDING, measure_seams
from topple.solid.weld import is_nondegenerate

_WIDEST = 1e-3  # Of the model's size: below what a printer resolves.
_SHARE_OF_EDGE = 0.25  # A vertex never moves far enough to fold the side that it closes.
_BACK_TO_BACK = 0.9  # The cosine of the angle within which two faces may be the two sides of a wall.
_USUAL_WIDTHS = 2  # Of the median crack: faces that lie back to back are welded across no more.
_UNLIKELY = 2  # A gap counts as so many times wider if its faces lie back to back, or disagree on which side is out.
_NEIGHBOURS = 8


class WeldedMesh(NamedTuple):
    """A mesh after its cracks were welded. The vertices keep their numbers, and faces that collapsed are gone."""

    vertices: Floats
    faces: Ints
    edges: Edges
    leader: Ints  # For each vertex, the one that it was merged into, which may be itself.


class _Pairs(NamedTuple):
    """Pairs of open sides that might be the two banks of a crack. Every array has a column for each pair."""

    sides: Ints  # (2, n), as places in the list of open sides.
    ends: Ints  # (2, 2, n): the two vertices of one side, and those of the other that they would be merged with.
    gaps: Floats  # The larger of the distances at the two ends.
    is_flipped: Bools  # Both sides run the same way.

    def only(self, chosen: Bools | Ints) -> "_Pairs":
        """Return the pairs that a mask or a list of indices chooses."""
        return _Pairs(self.sides[:, chosen], self.ends[..., chosen], self.gaps[chosen], self.is_flipped[chosen])


def weld_rounding(vertices: Floats, faces: Ints, edges: Edges, size: float) -> WeldedMesh | None:
    """Return the mesh with the rim vertices merged that differ only by rounding, or None if that closes no edge."""
    rim = np.unique(side_vertices(faces, edges.open_sides))
    if not len(rim):
        return None
    one, other = _close_pairs(vertices[rim], ROUNDING * size)
    return _merge(vertices, faces, edges, rim[one], rim[other])


def weld_cracks(vertices: Floats, faces: Ints, edges: Edges, size: float) -> WeldedMesh | None:
    """Return the mesh with the open sides joined that nearly coincide, or None if that closes no edge."""
    sides = edges.open_sides
    if not len(sides):
        return None
    tails, heads = side_vertices(faces, sides)
    pairs = _find_candidates(vertices, tails, heads, size)
    if not len(pairs.gaps):
        return None
    widths = _t_junction_widths(vertices[tails], vertices[heads], size)
    pairs = pairs.only(pairs.gaps <= MUCH_NARROWER * widths[pairs.sides].max(axis=0))
    is_fold = _lie_back_to_back(vertices, faces, sides, pairs)
    is_plain = ~is_fold & ~pairs.is_flipped
    usual = np.median(pairs.gaps[is_plain]) if is_plain.any() else 0
    rim = connected_components(len(vertices), tails, heads)[tails]
    spans_a_wall = is_fold & (pairs.gaps > _USUAL_WIDTHS * usual)
    spans_a_wall |= _is_wide_for_its_rims(pairs, is_plain, widths, rim, size)
    order = np.argsort(np.where(is_plain, 1, _UNLIKELY) * pairs.gaps, kind="stable")
    pairs = pairs.only(order[~spans_a_wall[order]])
    pairs = pairs.only(_match_in_order(pairs.sides, len(sides)))
    # A flipped patch meets its neighbours all round. Holes in the two faces of a wall meet only here and there.
    pairs = pairs.only(
        ~pairs.is_flipped | _closes_most_of_a_rim(lengths(vertices[heads] - vertices[tails]), rim, pairs)
    )
    return _merge(vertices, faces, edges, pairs.ends[0].ravel(), pairs.ends[1].ravel())


def _close_pairs(points: Floats, within: float) -> tuple[Ints, Ints]:
    """Return two arrays of indices that pair each point with its nearest few that are `within` reach, each once."""
    distances, others = nearest_neighbours(points, points, _NEIGHBOURS, within)
    one, column = np.nonzero((distances <= within) & (others != np.arange(len(points))[:, None]))
    other = others[one, column]
    is_new = (one < other) | ~((others[other] == one[:, None]) & (distances[other] <= within)).any(axis=1)
    return one[is_new], other[is_new]


def _find_candidates(vertices: Floats, tails: Ints, heads: Ints, size: float) -> _Pairs:
    """Return the pairs of open sides whose ends are close, but for those whose weld would collapse an open side."""
    reach = (_SHARE_OF_EDGE * lengths(vertices[heads] - vertices[tails])).clip(max=_WIDEST * size)
    one, other = _close_pairs((vertices[tails] + vertices[heads]) / 2, reach.max())
    along = vertices[heads] - vertices[tails]
    is_flipped = np.einsum("ij,ij->i", along[one], along[other]) > 0
    facing = np.where(is_flipped, [tails[other], heads[other]], [heads[other], tails[other]])
    ends = np.array([[tails[one], heads[one]], facing], np.int64)
    checkpoint()
    gaps = lengths(vertices[ends[0]] - vertices[ends[1]]).max(axis=0)
    pairs = _Pairs(np.array([one, other]), ends, gaps, is_flipped).only(gaps <= np.minimum(reach[one], reach[other]))
    keys = np.sort(np.minimum(tails, heads).astype(np.int64) * len(vertices) + np.maximum(tails, heads))
    wanted = pairs.ends.min(axis=0) * len(vertices) + pairs.ends.max(axis=0)
    checkpoint()
    return pairs.only((keys.take(np.searchsorted(keys, wanted), mode="clip") != wanted).all(axis=0))


def _t_junction_widths(tails: Floats, heads: Floats, size: float) -> Floats:
    """Return how far each side is from one of another length that runs back along it, or infinity if none does."""
    one, other, widths = measure_seams(tails, heads, size)
    offsets = lengths(tails[one] - heads[other]) + lengths(heads[one] - tails[other])
    is_staggered = offsets > _SHARE_OF_EDGE * lengths(heads[one] - tails[one])
    narrowest = np.full(len(tails), np.inf)
    for side in (one, other):
        np.minimum.at(narrowest, side[is_staggered], widths[is_staggered])
    return narrowest


def _is_wide_for_its_rims(pairs: _Pairs, is_plain: Bools, t_junction_widths: Floats, rim: Ints, size: float) -> Bools:
    """Return which pairs are far wider than the median crack on both their rims. `rim` is that of each side."""
    widths = t_junction_widths.copy()
    for side in pairs.sides:
        np.minimum.at(widths, side[is_plain], pairs.gaps[is_plain].clip(ROUNDING * size))
    known = np.flatnonzero(widths < np.inf)
    known = known[np.lexsort((widths[known], rim[known]))]
    rims, first, counts = np.unique(rim[known], return_index=True, return_counts=True)
    medians = np.full(rim.max() + 1, np.inf)
    medians[rims] = widths[known[first + (counts - 1) // 2]]
    is_wide: Bools = pairs.gaps > MUCH_NARROWER * medians[rim[pairs.sides]].max(axis=0)
    return is_wide


def _lie_back_to_back(vertices: Floats, faces: Ints, sides: Ints, pairs: _Pairs) -> Bools:
    """Return for which pairs the two faces lead away from the gap in the same direction."""
    tails, heads, opposite = (vertices[faces[sides // 3, (sides + corner) % 3]] for corner in range(3))
    along, across = normalize_rows(heads - tails), opposite - tails
    inward = normalize_rows(across - along * np.einsum("ij,ij->i", across, along)[:, None])
    is_fold: Bools = np.einsum("ij,ij->i", *inward[pairs.sides]) > _BACK_TO_BACK
    return is_fold


def _match_in_order(sides: Ints, count: int) -> Bools:
    """Return which pairs (2, n) of `count` sides are taken, if each in turn is unless one of its sides already is."""
    is_taken, is_used = np.zeros(sides.shape[1], bool), np.zeros(count, bool)
    waiting = np.arange(sides.shape[1])
    for _ in range(2 * _NEIGHBOURS):  # A round settles at least one pair at each edge.
        checkpoint()
        first = np.full(count, len(is_taken))
        for side in sides:
            np.minimum.at(first, side[waiting], waiting)
        taken = waiting[(first[sides[:, waiting]] == waiting).all(axis=0)]
        is_taken[taken] = is_used[sides[:, taken]] = True
        waiting = waiting[~is_used[sides[:, waiting]].any(axis=0)]
    return is_taken


def _closes_most_of_a_rim(spans: Floats, rim: Ints, pairs: _Pairs) -> Bools:
    """Return which pairs have a side on a rim of which all the pairs together close more than half the length."""
    closed = sum_by_group(rim[pairs.sides.ravel()], spans[pairs.sides.ravel()], int(rim.max()) + 1)
    return np.asarray((2 * closed > sum_by_group(rim, spans))[rim[pairs.sides]].any(axis=0))


def _merge(vertices: Floats, faces: Ints, edges: Edges, one: Ints, other: Ints) -> WeldedMesh | None:
    """Return the mesh with the vertices `one` and `other` merged at their means, or None if that closes no edge."""
    if not len(one):
        return None
    checkpoint()
    group = connected_components(len(vertices), one, other)
    first = np.empty(group.max() + 1, np.int32)
    first[group] = np.arange(len(vertices))
    leader = first[group]
    welded = leader.take(faces)
    welded = welded[is_nondegenerate(welded)]
    after = find_edges(welded)
    if not len(welded) or len(after.open_sides) >= len(edges.open_sides):
        return None
    return WeldedMesh((sum_rows_by_group(group, vertices) / np.bincount(group)[:, None])[group], welded, after, leader)
