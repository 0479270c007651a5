"""Convex hulls in space are found by Qhull.

Qhull merges facets that lie in one plane, in a time that grows with the square of their number: a round base of
15,000 corners takes many seconds. So large inputs are jittered, by far less than any file can tell, to leave it none.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topple.common.blocks import map_blocks
from topple.common.progress import run_abandonable
from topple.common.scipy_parts import load_qhull
from topple.geometry.arrays import Floats, Ints

_FEW = 500  # Points. Qhull is quick on so many, however they lie.
_JITTER = 1e-11  # Of the radius: far above Qhull's rounding, and far below what counts as touching the floor.
_SAMPLE = 5000  # Points enough to tell whether a hull is dense.
_DENSE_SHARE, _DENSE_COUNT = 0.2, 50_000  # A dense hull has this share of the points as vertices, and this many.
_MOSTLY = 0.7
# How far a dense hull may be cut back, as a share of its extent that way. It leaves a ball some 20,000 vertices.
_COARSENESS = 2e-4


class HullEdges(NamedTuple):
    """The edges of a convex hull, each listed once."""

    points: Ints  # (m, 2), the indices of its ends.
    facets: Ints  # (m, 2), the facets on either side.


@dataclass(frozen=True, eq=False)
class Hull:
    """A convex hull, as triangular facets."""

    facets: Ints  # (n, 3), indices of points.
    neighbours: Ints  # (n, 3), the facet opposite each corner.
    normals: Floats  # (n, 3), outward.

    def edges(self) -> HullEdges:
        """Return the two points and the two facets of each edge."""
        facet, corner = np.nonzero(self.neighbours > np.arange(len(self.facets))[:, None])
        points = self.facets[facet[:, None], (corner[:, None] + np.array([1, 2])) % 3]
        return HullEdges(points, np.column_stack([facet, self.neighbours[facet, corner]]))


def convex_hull(points: Floats) -> Hull:
    """Return the convex hull of points (n, 3), which should lie about the origin."""
    scaled = points / np.abs(points).max()
    return _run_qhull(scaled, "") if len(points) <= _FEW else _run_qhull_jittered(scaled)


def hull_vertex_indices(points: Floats, is_patient: bool = False) -> Ints:
    """Return the sorted indices of those of the points (n, 3) that are vertices of their convex hull.

    If the hull is dense, all the points are given, as to pick its vertices would take far longer than it saves. A
    caller that `is_patient` will use them many times, so that is done only if most points are on the hull.
    """
    is_dense = _has_dense_hull(points, _MOSTLY if is_patient else _DENSE_SHARE)
    return np.arange(len(points)) if is_dense else np.unique(convex_hull(points).facets)


def thin_dense_hull(points: Floats) -> Floats:
    """Return the points (n, 3) as they are, or if their hull is dense, a few whose hull is very nearly the same."""
    if not _has_dense_hull(points):
        return points
    sample = _sample(points)
    axes = np.linalg.eigh(np.cov(sample.T)).eigenvectors
    rounded = axes.T @ (points - sample.mean(axis=0)).T  # Stretched, so that a thin body is not cut to nothing.
    rounded /= np.abs(rounded).max(axis=1, keepdims=True)
    quarter = 2 * (rounded[2] > np.median(rounded[2, ::16])) + (rounded[1] > np.median(rounded[1, ::16]))
    jittered = rounded.T + np.random.default_rng(0).uniform(-_JITTER, _JITTER, points.shape)

    def kept(block: slice) -> Ints:  # The whole's hull is among the quarters', which are found on several cores.
        rows = np.flatnonzero(quarter == block.start)
        return rows[np.unique(_run_qhull(jittered[rows], f"W{_COARSENESS}").facets)] if len(rows) > _FEW else rows

    load_qhull()
    return points.take(np.concatenate(run_abandonable(lambda: map_blocks(kept, 4, 1))), axis=0)


def _sample(points: Floats) -> Floats:
    """Return some of the points, picked at random but the same each time."""
    return points[np.random.default_rng(0).choice(len(points), _SAMPLE, replace=False)]


def _has_dense_hull(points: Floats, least_share: float = _DENSE_SHARE) -> bool:
    """Return whether, to judge by a sample, very many of the points (n, 3) are vertices of their hull."""
    if len(points) < _DENSE_COUNT:
        return False
    share = len(np.unique(convex_hull(_sample(points)).facets)) / _SAMPLE
    return share >= least_share and share * len(points) >= _DENSE_COUNT


def _run_qhull_jittered(points: Floats) -> Hull:
    """Return the hull of many points (n, 3) within the unit cube. The wait for it can be cancelled."""
    jittered = points + np.random.default_rng(0).uniform(-_JITTER, _JITTER, points.shape)
    load_qhull()  # It is quick only before a thread starts.
    return run_abandonable(lambda: _run_qhull(jittered, ""))


def _run_qhull(points: Floats, options: str) -> Hull:
    """Return the hull of points (n, 3) within the unit cube."""
    qhull = load_qhull()
    try:
        hull = qhull.ConvexHull(points, qhull_options=f"Qt Q12 {options}")
    except qhull.QhullError:  # Too nearly flat for it: let it shake the points a little.
        hull = qhull.ConvexHull(points, qhull_options=f"QJ {options}")
    return Hull(hull.simplices, hull.neighbors, hull.equations[:, :3])
