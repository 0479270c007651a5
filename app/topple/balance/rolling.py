"""A settled body rolls over its convex hull, without sliding or momentum, while a tilt or a push slowly grows.

The body rests on a facet while the line of its load meets the floor within that facet. That point is under the centre
of mass at first, and moves along a heading: by h tan t for a tilt t, with the centre at a height h, and by F H / W
for a push F at a height H. Once it is outside, the body turns about the nearest edge or corner of what touches,
until the next facet lands. That holds it or does not. The heading is carried from facet to facet, as nothing slides.
The body has fallen when it must turn onto a facet that is not allowed, such as one past the lean limit.

All headings are followed at once, each in a lane of the arrays. Side 3 f + k of facet f runs from its corner k.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topple.balance.hull import Hull
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints
from topple.geometry.transforms import normalize_rows

_NEXT, _OPPOSITE = np.array([1, 2, 0]), np.array([2, 0, 1])
_ON_THE_EDGE = 1e-11  # Of the size.
_MOST_STEPS = 5000  # A body that is still rolling after so many is spinning on a corner, and does not come to rest.


class Rests(NamedTuple):
    """The last rest of each lane, and the load at which it left that."""

    loads: Floats  # The tangent of the tilt, or the moment arm of the push.
    downs: Floats  # (n, 3), the facet's normal.
    headings: Floats  # (n, 3), of length 1 and in the facet's plane.
    ways: Floats  # (n, 3), square to the edge that it went over.


@dataclass(frozen=True, eq=False)
class Facets:
    """A convex hull about the centre of mass, with each facet's corners anticlockwise from outside."""

    points: Floats
    corners: Ints  # (facets, 3)
    normals: Floats  # (facets, 3), outward.
    beyond: Ints  # (facets, 3), the facet across each side.

    @classmethod
    def of(cls, points: Floats, hull: Hull) -> "Facets":
        """Return the facets of a hull of some points."""
        corners, beyond, normals = hull.facets, hull.neighbours[:, _OPPOSITE], hull.normals
        triangles = points[corners]
        outward = cross(triangles[:, _NEXT] - triangles, normals[:, None])
        # A sliver's area says nothing of which way round it is, but the hull bends away beyond its sides.
        bend = np.einsum("fki,fki->f", outward, normals[beyond])
        area = np.einsum("fi,fi->f", outward[:, 0], triangles[:, 0] - triangles[:, 2])
        is_backwards = (bend + area / np.abs(points).max() < 0)[:, None]
        return cls(
            points,
            np.where(is_backwards, corners[:, [0, 2, 1]], corners),
            normals,
            np.where(is_backwards, beyond[:, ::-1], beyond),
        )

    @cached_property
    def heights(self) -> Floats:
        """How high the centre of mass is above each facet."""
        heights: Floats = np.einsum("fi,fi->f", self.points[self.corners[:, 0]], self.normals)
        return heights

    @cached_property
    def sides(self) -> tuple[Floats, Floats]:
        """Each side's outward direction (facets, 3, 3) in its facet's plane, and how far out that way it lies."""
        triangles = self.points[self.corners]
        outward = cross(triangles[:, _NEXT] - triangles, self.normals[:, None])
        outward = normalize_rows(outward.reshape(-1, 3)).reshape(-1, 3, 3)
        return outward, np.einsum("fki,fki->fk", outward, triangles)

    @cached_property
    def _columns(self) -> tuple[Floats, Floats]:
        """What `roll` looks up at each step, in columns, as numpy is far quicker along long rows than short ones.

        A facet's column holds its normal, its sides' outward directions and offsets, and its height. A side's holds
        a and b such that a · place - b is 0 at its start, and 1 at its end.
        """
        (outward, offsets), starts = self.sides, self.points[self.corners.ravel()]
        along = self.points[self.corners[:, _NEXT].ravel()] - starts
        along /= np.maximum(_dot(along, along), 1e-300)[:, None]
        of_facets = np.column_stack([self.normals, outward.reshape(-1, 9), offsets, self.heights])
        return of_facets.T.copy(), np.column_stack([along, _dot(along, starts)]).T.copy()

    def roll(
        self, rests: Rests, facets: Ints, is_push: Bools, is_allowed: Bools, most_load: float, margin: float
    ) -> None:
        """Follow lanes from `rests` onto `facets`, and on until they fall or rest under `most_load`. Updates `rests`.

        A lane is given up once its load is `margin` times that under which another of its kind, tilt or push, fell.
        """
        (of_facets, of_sides), tolerance = self._columns, _ON_THE_EDGE * np.abs(self.points).max()
        least_cosine = -self.normals[is_allowed, 2].max() - 1e-12
        lane, loads = np.arange(len(facets)), rests.loads.copy()
        is_allowed, bounds = np.append(is_allowed, False), np.full(2, most_load)  # Facet -1 is a fall.
        headings, downs = rests.headings.T.copy(), rests.downs.T.copy()  # These are (3, n).
        last_sides = np.full(len(lane), -1)
        for _ in range(_MOST_STEPS):
            is_up, kind = is_allowed.take(facets), is_push.view(np.uint8)
            if margin < np.inf and len(fallen := (~is_up).nonzero()[0]):
                np.minimum.at(bounds, kind[fallen], margin * loads[fallen])
            if not len(on := (is_up & (loads <= bounds.take(kind))).nonzero()[0]):
                break
            checkpoint()
            facet = of_facets.take(facets[on], axis=1)
            if len(on) < len(lane):
                facets, loads, is_push, lane = facets[on], loads[on], is_push[on], lane[on]
                headings, downs = headings.take(on, axis=1), downs.take(on, axis=1)
            headings, downs, reach = carried(headings.T, downs.T, facet[:3].T).T, facet[:3], facet[12:15]
            moves = headings * np.where(is_push, 1.0, facet[15])
            speeds = np.einsum("kin,in->kn", facet[3:12].reshape(3, 3, -1), moves)
            inside = reach - speeds * loads
            exits = np.where(speeds > 1e-300, reach / np.maximum(speeds, 1e-200), np.inf)
            is_held = inside.min(axis=0) >= -tolerance
            side = 3 * facets + np.where(is_held, exits, inside).argmin(axis=0)
            if len(held := is_held.nonzero()[0]):
                own = lane[held]
                loads[held] = rests.loads[own] = np.maximum(loads, exits.min(axis=0))[held]
                last_sides[own] = side[held]
                for axis in range(3):
                    rests.headings[:, axis][own] = headings[axis][held]
            facets = self.beyond.take(side)
            if len(held) < len(lane):
                edge = of_sides.take(side, axis=1)
                share = np.einsum("in,in->n", edge[:3], moves) * loads - edge[3]
                if len(off := (~is_held & (np.abs(share - 0.5) > 0.5)).nonzero()[0]):
                    pivots = self.corners[side[off] // 3, (side[off] + (share[off] > 0)) % 3]
                    facets[off], downs.T[off], headings.T[off] = self._pivot(
                        pivots, downs.T[off], headings.T[off], loads[off], is_push[off], least_cosine
                    )
        own = (last_sides >= 0).nonzero()[0]
        rests.downs[own] = self.normals.take(last_sides[own] // 3, axis=0)
        rests.ways[own] = self.sides[0].reshape(-1, 3).take(last_sides[own], axis=0)

    def _pivot(
        self, pivots: Ints, downs: Floats, headings: Floats, loads: Floats, is_push: Bools, least_cosine: float
    ) -> tuple[Ints, Floats, Floats]:
        """Turn bodies about corners until each lies on an edge that carries it on.

        Returns the facet that each then turns onto, or -1 if it has fallen, with its down and heading on that edge.
        """
        (by_start, firsts, ends), facets, lane = self._spokes, np.full(len(pivots), -1), np.arange(len(pivots))
        for _ in range(_MOST_STEPS):
            pivot, down, heading = self.points.take(pivots, axis=0), downs[lane], headings[lane]
            height, load, pushed = np.vecdot(pivot, down), loads[lane], is_push[lane]
            toward = down * height[:, None] + heading * (load * np.where(pushed, 1.0, height))[:, None] - pivot
            toward /= np.maximum(np.sqrt(np.vecdot(toward, toward)), 1e-300)[:, None]
            start, stop = firsts[pivots, None], firsts[pivots + 1, None]  # A corner with few sides repeats its last.
            sides = by_start.take(np.minimum(start + np.arange((stop - start).max()), stop - 1))
            spokes = self.points.take(ends.take(sides), axis=0) - pivot[:, None]
            angles = np.arctan2(
                np.maximum(-np.vecdot(spokes, down[:, None]), 1e-300), np.vecdot(spokes, toward[:, None])
            )
            first = np.arange(len(lane)), angles.argmin(axis=1)
            side, spoke, angle = sides[first], spokes[first], angles[first][:, None]
            downs[lane] = turned = down * np.cos(angle) + toward * np.sin(angle)
            headings[lane] = heading = carried(heading, down, turned)
            arms = load * np.where(pushed, 1.0, np.vecdot(pivot, turned))
            places, is_up = heading * arms[:, None] - pivot, -turned[:, 2] >= least_cosine
            is_across = np.vecdot(places, cross(spoke, turned)) > 0
            is_past = np.vecdot(places, spoke) > np.vecdot(spoke, spoke)
            facets[lane] = np.where(is_up & ~is_past, np.where(is_across, self.beyond.take(side), side // 3), -1)
            lane, pivots = lane[is_up & is_past], ends.take(side)[is_up & is_past]
            if not len(lane):
                break
        return facets, downs, headings

    @cached_property
    def _spokes(self) -> tuple[Ints, Ints, Ints]:
        """The sides sorted by the corners that they start from, where each corner's begin, and each side's far end."""
        order = self.corners.ravel().argsort()
        firsts = self.corners.ravel()[order].searchsorted(np.arange(len(self.points) + 1))
        return order, firsts, self.corners[:, _NEXT].ravel()


def carried(vectors: Floats, before: Floats, after: Floats) -> Floats:
    """Return vectors (n, 3) that are square to unit vectors `before`, turned as little as takes those to `after`."""
    shares = _dot(vectors, after) / np.maximum(1 + _dot(before, after), 1e-12)
    turned: Floats = vectors - shares[:, None] * (before + after)
    return turned


def _dot(one: Floats, other: Floats) -> Floats:
    """Return the dot products of rows (n, 3). On hundreds of them, `np.vecdot` takes longer."""
    products: Floats = np.einsum("ni,ni->n", one, other)
    return products


def cross(one: Floats, other: Floats) -> Floats:
    """Return the cross products along the last axis. On a few vectors, numpy's own takes several times as long."""
    ahead, behind = other.take(_NEXT, axis=-1), other.take(_OPPOSITE, axis=-1)
    products: Floats = np.multiply(one.take(_NEXT, axis=-1), behind) - np.multiply(one.take(_OPPOSITE, axis=-1), ahead)
    return products
