"""From which orientations a body settles on which facet: the exact areas, with no sampling.

Settling is steepest descent of the height h(d) = max(p . d) on the sphere of down directions. Where one
vertex p touches, d moves straight away from p. It leaves that region across the arc of a hull edge, and then
follows the arc if the centre of mass is over the edge, or else passes on to the edge's other vertex. Basins
are parted by the paths that climb from the saddles, where the body balances on an edge, to the vertices on
which it balances. So each basin is a spherical polygon, whose area is a sum over those paths.
"""

import numpy as np

from topple.balance.hull import convex_hull
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, ragged_indices
from topple.geometry.transforms import normalize_rows

_SHAKE = 1e-8  # Of the radius. It breaks the ties of symmetric shapes, and changes an area by about as much.


def find_basins(points: Floats) -> tuple[Floats, Floats]:
    """The down direction (n, 3) and the probability of each rest. The centre of mass is inside, at 0."""
    points = points / np.abs(points).max()
    flow = _Flow(points + np.random.default_rng(0).normal(size=points.shape) * _SHAKE)
    rest = flow.rests()
    saddles = np.flatnonzero(flow.is_saddle)
    areas = np.zeros(len(rest))
    for end in (0, 1):
        vertex, basins = flow.edge_points[saddles, end], rest[flow.edge_facets[saddles]]
        down = normalize_rows(flow.feet[saddles])
        # Which way round the first basin this path runs; it runs the other way round the second.
        sense = np.sign(_triple(flow.across[saddles], down, flow.points[vertex]))
        while len(vertex):
            checkpoint()
            following, reached, _ = flow.step(vertex, down, climbing=True)
            for side, sign in ((0, sense), (1, -sense)):
                np.add.at(areas, basins[:, side], sign * _area(flow.normals[basins[:, side]], down, reached))
            on = following != vertex
            vertex, down, basins, sense = following[on], reached[on], basins[on], sense[on]
    stable = np.unique(rest)
    shares = areas[stable] / (4 * np.pi)
    # A basin that holds the direction opposite to its own rest comes out short by the whole sphere.
    shares[np.argsort(shares)[: round(1 - shares.sum())]] += 1
    return flow.normals[stable], shares.clip(0) / shares.clip(0).sum()


class _Flow:
    def __init__(self, points: Floats) -> None:
        hull = convex_hull(points)
        self.points, self.facets, self.normals = points, hull.facets, hull.normals
        self.edge_points, self.edge_facets = hull.edges()
        a, b = points[self.edge_points.T]
        share = _dot(a, a - b) / _dot(a - b, a - b)
        self.feet = a + (b - a) * share[:, None]  # The point of each edge's line nearest to the centre.
        self.holds: Bools = (share > 0) & (share < 1)
        # In each facet at an edge, the direction square to the edge and into the facet.
        third = hull.facets[self.edge_facets].sum(axis=2) - self.edge_points.sum(axis=1, keepdims=True)
        inward = np.cross(self.normals[self.edge_facets], (b - a)[:, None])
        inward *= np.sign(_dot(inward, points[third] - a[:, None]))[..., None]
        self.is_within: Bools = _dot(inward, self.feet[:, None]) < 0  # The centre is on the facet's side of it.
        self.is_saddle = self.holds & self.is_within.all(axis=1)
        self.across = inward[:, 0]
        order = np.argsort(self.edge_points.ravel(), kind="stable")
        self._edge, self._other = order // 2, self.edge_points[:, ::-1].ravel()[order]
        self._degree = np.bincount(self.edge_points.ravel(), minlength=len(points))
        self._first = np.cumsum(self._degree) - self._degree

    def step(self, vertex: Ints, down: Floats, climbing: bool) -> tuple[Ints, Floats, Ints]:
        """Turn about a vertex until the next touches. Gives that one, the new down, and their edge."""
        row, place = ragged_indices(self._degree[vertex])
        link = self._first[vertex][row] + place
        own = self.points[vertex]
        toward = normalize_rows(own - down * _dot(own, down)[:, None]) * (1 if climbing else -1)
        offsets = self.points[self._other[link]] - own[row]
        approach = _dot(offsets, toward[row])
        angles = np.arctan2(-_dot(offsets, down[row]).clip(max=0), approach)
        # While climbing, only a farther vertex can take over; while falling, never one that was just left.
        may_touch = _dot(offsets, own[row]) > 0 if climbing else approach > 0
        angles[~may_touch] = np.inf
        best = np.lexsort((angles, row))[np.cumsum(self._degree[vertex]) - self._degree[vertex]]
        is_top = np.isinf(angles[best])
        angle = np.where(is_top, 0, angles[best])[:, None]
        reached = normalize_rows(np.where(is_top[:, None], own, down * np.cos(angle) + toward * np.sin(angle)))
        return np.where(is_top, vertex, self._other[link[best]]), reached, self._edge[link[best]]

    def rests(self) -> Ints:
        """For each facet, the one on which the body ends up from there."""
        following: Ints = np.arange(len(self.facets))
        is_stable = np.bincount(self.edge_facets.ravel(), self.is_within.ravel(), len(following)) == 3
        edge, side = np.nonzero(self.holds[:, None] & ~self.is_within)
        following[self.edge_facets[edge, side]] = self.edge_facets[edge, 1 - side]
        facet: Ints = np.flatnonzero(~is_stable & (following == np.arange(len(following))))
        corners = self.points[self.facets[facet]]
        vertex, down = self.facets[facet, _dot(corners, corners).argmin(axis=1)], self.normals[facet]
        for _ in range(len(self.points)):  # Each step is to a vertex nearer to the centre.
            if not len(facet):
                break
            checkpoint()
            vertex, down, met = self.step(vertex, down, climbing=False)
            caught = self.holds[met]
            ahead = np.where(
                self.is_saddle[met],
                _dot(down, self.across[met]) > _dot(normalize_rows(self.feet[met]), self.across[met]),
                self.is_within[met, 0],
            )
            following[facet[caught]] = self.edge_facets[met, np.where(ahead, 0, 1)][caught]
            facet, vertex, down = facet[~caught], vertex[~caught], down[~caught]
        for _ in range(len(following).bit_length()):
            following = following[following]
        return following


def _dot(one: Floats, other: Floats) -> Floats:
    products: Floats = np.einsum("...i,...i->...", one, other)
    return products


def _triple(a: Floats, b: Floats, c: Floats) -> Floats:
    return _dot(a, np.cross(b, c))


def _area(a: Floats, b: Floats, c: Floats) -> Floats:
    """Of spherical triangles, signed (Van Oosterom and Strackee)."""
    areas: Floats = 2 * np.arctan2(_triple(a, b, c), 1 + _dot(a, b) + _dot(b, c) + _dot(c, a))
    return areas
