"""A basin is the set of orientations from which a body settles on one facet. Its area is found with no sampling.

Settling is steepest descent of the height h(d) = max(p . d) on the sphere of down directions. Where one
vertex p touches, d moves straight away from p. It leaves that region across the arc of a hull edge, and then
follows the arc if the centre of mass is over the edge, or else passes on to the edge's other vertex. Basins
are parted by the paths that climb from the saddles, where the body balances on an edge, to the vertices on
which it balances. So each basin is a spherical polygon, whose area is a sum over those paths.
"""

from typing import NamedTuple

import numpy as np

from topple.balance.hull import convex_hull
from topple.balance.polygons import convex_hull_2d, extreme_corners
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, ragged_indices
from topple.geometry.transforms import horizontal_axes, normalize_rows

_JITTER = 1e-8  # Of the radius. It breaks the ties of symmetric shapes, and changes an area by about as much.
_HUB = 200  # At a vertex with more edges, such as the tip of a cone, a path looks its edge up and does not try each.
_BATCH = 10_000  # Paths that take a step together, which bounds the memory and the time between checkpoints.


class Basins(NamedTuple):
    """The facets on which a body can rest, with a row for each."""

    downs: Floats  # (n, 3), the unit vector that points at the floor.
    probabilities: Floats  # (n,), the share of all orientations that settle there.


def find_basins(points: Floats) -> Basins:
    """Return the basin of each stable facet of the hull of points (n, 3). The centre of mass is inside, at 0."""
    points = points / np.abs(points).max()
    flow = _GradientFlow(points + np.random.default_rng(0).normal(size=points.shape) * _JITTER)
    rest = flow.resting_facets()
    saddles = np.flatnonzero(flow.is_saddle)
    areas = np.zeros(len(rest))
    for end in (0, 1):
        vertex, basins = flow.edge_points[saddles, end], rest[flow.edge_facets[saddles]]
        down = normalize_rows(flow.edge_nearest[saddles])
        # Which way round the first basin this path runs; it runs the other way round the second.
        sense = np.sign(_triple_product(flow.across[saddles], down, flow.points[vertex]))
        while len(vertex):
            following, reached, _ = flow.step(vertex, down, climbing=True)
            for side, sign in ((0, sense), (1, -sense)):
                np.add.at(areas, basins[:, side], sign * _spherical_area(flow.normals[basins[:, side]], down, reached))
            on = following != vertex
            vertex, down, basins, sense = following[on], reached[on], basins[on], sense[on]
    stable = np.unique(rest)
    shares = areas[stable] / (4 * np.pi)
    # A basin that holds the direction opposite to its own rest comes out short by the whole sphere.
    shares[np.argsort(shares)[: round(1 - shares.sum())]] += 1
    return Basins(flow.normals[stable], shares.clip(0) / shares.clip(0).sum())


class _GradientFlow:
    """The paths of steepest descent and ascent of the height of the centre of mass, over a convex hull."""

    def __init__(self, points: Floats) -> None:
        hull = convex_hull(points)
        self.points, self.facets, self.normals = points, hull.facets, hull.normals
        self.edge_points, self.edge_facets = hull.edges()
        a, b = points[self.edge_points.T]
        share = _dot(a, a - b) / _dot(a - b, a - b)
        self.edge_nearest = a + (b - a) * share[:, None]  # The point of each edge's line nearest to the centre.
        self.is_over_edge: Bools = (share > 0) & (share < 1)  # That point is between the edge's ends.
        checkpoint()
        # In each facet at an edge, the direction square to the edge and into the facet.
        third = hull.facets[self.edge_facets].sum(axis=2) - self.edge_points.sum(axis=1, keepdims=True)
        inward = np.cross(self.normals[self.edge_facets], (b - a)[:, None])
        inward *= np.sign(_dot(inward, points[third] - a[:, None]))[..., None]
        self.is_within: Bools = _dot(inward, self.edge_nearest[:, None]) < 0  # The centre is on the facet's side of it.
        self.is_saddle = self.is_over_edge & self.is_within.all(axis=1)
        self.across = inward[:, 0]
        order = np.argsort(self.edge_points.ravel(), kind="stable")
        self._edge, self._other = order // 2, self.edge_points[:, ::-1].ravel()[order]
        self._degree = np.bincount(self.edge_points.ravel(), minlength=len(points))
        self._first = np.cumsum(self._degree) - self._degree

    def step(self, vertex: Ints, down: Floats, climbing: bool) -> tuple[Ints, Floats, Ints]:
        """Turn about each vertex until another touches. Returns that vertex, the new down (n, 3), and their edge.

        If no other vertex can take over, the same one is returned, with down pointing at it.
        """
        own = self.points[vertex]
        toward = normalize_rows(own - down * _dot(own, down)[:, None]) * (1 if climbing else -1)
        first, count = self._first[vertex], self._degree[vertex]
        for hub in np.unique(vertex[count > _HUB]).tolist():
            at = vertex == hub
            first[at], count[at] = self._link_from_hub(hub, down[at], climbing), 1
        link, angle = np.empty_like(first), np.empty(len(first))
        for start in range(0, len(first), _BATCH):
            checkpoint()
            part = slice(start, start + _BATCH)
            link[part], angle[part] = self._first_to_touch(
                first[part], count[part], own[part], down[part], toward[part], climbing
            )
        is_top = np.isinf(angle)
        turn = np.where(is_top, 0, angle)[:, None]
        reached = normalize_rows(np.where(is_top[:, None], own, down * np.cos(turn) + toward * np.sin(turn)))
        return np.where(is_top, vertex, self._other[link]), reached, self._edge[link]

    def _first_to_touch(
        self, first: Ints, count: Ints, own: Floats, down: Floats, toward: Floats, climbing: bool
    ) -> tuple[Ints, Floats]:
        """Return which of `count` links from `first` on meets the floor first, and the angle; infinite if none does."""
        row, place = ragged_indices(count)
        link, starts = first[row] + place, np.cumsum(count) - count
        own, down, toward = (rows.take(row, axis=0) for rows in (own, down, toward))
        offsets = self.points.take(self._other[link], axis=0) - own
        approach = _dot(offsets, toward)
        angles = np.arctan2(-_dot(offsets, down).clip(max=0), approach)
        # While climbing, only a farther vertex can take over; while falling, never one that was just left.
        may_touch = _dot(offsets, own) > 0 if climbing else approach > 0
        angles[~may_touch] = np.inf
        least = np.minimum.reduceat(angles, starts)
        best = np.flatnonzero(angles == least[row])
        return link[best[np.searchsorted(best, starts)]], least

    def _link_from_hub(self, hub: int, down: Floats, climbing: bool) -> Ints:
        """Return for each down (n, 3) the link by which its path leaves a vertex.

        Seen along the line from the centre to the vertex, with each edge scaled to a length of 1 along that line,
        the first edge to meet the floor is the one that reaches farthest towards down.
        """
        links = self._first[hub] + np.arange(self._degree[hub])
        offsets, axis = self.points[self._other[links]] - self.points[hub], normalize_rows(self.points[[hub]])[0]
        rises = offsets @ axis * (1 if climbing else -1)
        if not (able := rises > 0).any():
            return np.full(len(down), links[0])
        axes = horizontal_axes(axis)
        seen = offsets[able] @ axes.T / rises[able, None]
        ring, (x, y) = convex_hull_2d(seen), axes @ down.T
        chosen: Ints = links[able][ring[extreme_corners(seen[ring], np.arctan2(y, x))]]
        return chosen

    def resting_facets(self) -> Ints:
        """Return for each facet the one on which the body comes to rest from there."""
        following: Ints = np.arange(len(self.facets))
        is_stable = np.bincount(self.edge_facets.ravel(), self.is_within.ravel(), len(following)) == 3
        edge, side = np.nonzero(self.is_over_edge[:, None] & ~self.is_within)
        following[self.edge_facets[edge, side]] = self.edge_facets[edge, 1 - side]
        facet: Ints = np.flatnonzero(~is_stable & (following == np.arange(len(following))))
        corners = self.points[self.facets[facet]]
        vertex, down = self.facets[facet, _dot(corners, corners).argmin(axis=1)], self.normals[facet]
        for _ in range(len(self.points)):  # Each step is to a vertex nearer to the centre.
            if not len(facet):
                break
            vertex, down, met = self.step(vertex, down, climbing=False)
            caught = self.is_over_edge[met]
            ahead = np.where(
                self.is_saddle[met],
                _dot(down, self.across[met]) > _dot(normalize_rows(self.edge_nearest[met]), self.across[met]),
                self.is_within[met, 0],
            )
            following[facet[caught]] = self.edge_facets[met, np.where(ahead, 0, 1)][caught]
            facet, vertex, down = facet[~caught], vertex[~caught], down[~caught]
        for _ in range(len(following).bit_length()):
            following = following[following]
        return following


def _dot(one: Floats, other: Floats) -> Floats:
    """Return the dot products along the last axis."""
    products: Floats = np.einsum("...i,...i->...", one, other)
    return products


def _triple_product(a: Floats, b: Floats, c: Floats) -> Floats:
    """Return a . (b x c) for each row."""
    return _dot(a, np.cross(b, c))


def _spherical_area(a: Floats, b: Floats, c: Floats) -> Floats:
    """Return the signed areas of spherical triangles with unit corners a, b and c (Van Oosterom and Strackee)."""
    areas: Floats = 2 * np.arctan2(_triple_product(a, b, c), 1 + _dot(a, b) + _dot(b, c) + _dot(c, a))
    return areas
