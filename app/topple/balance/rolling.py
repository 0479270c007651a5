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
from topple.geometry.arrays import Bools, Floats, Ints, ragged_indices, run_starts
from topple.geometry.transforms import normalize_rows

_NEXT, _OPPOSITE = [1, 2, 0], [2, 0, 1]
_ON_THE_EDGE = 1e-11  # Of the size.
_MOST_STEPS = 5000  # A body that is still rolling after so many is spinning on a corner, and does not come to rest.


class Lanes(NamedTuple):
    """Bodies on their way, with a row for each."""

    facets: Ints
    headings: Floats  # (n, 3), of length 1 and in the facet's plane.
    loads: Floats  # The tangent of the tilt, or the moment arm of the push.
    is_push: Bools


class Rests(NamedTuple):
    """The last rest of each lane, and the load at which it left that."""

    loads: Floats
    downs: Floats  # (n, 3), the facet's normal.
    headings: Floats  # (n, 3)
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
        outward = _cross(triangles[:, _NEXT] - triangles, normals[:, None])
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
        outward = _cross(triangles[:, _NEXT] - triangles, self.normals[:, None])
        outward = normalize_rows(outward.reshape(-1, 3)).reshape(-1, 3, 3)
        return outward, np.einsum("fki,fki->fk", outward, triangles)

    def roll(self, lanes: Lanes, rests: Rests, is_allowed: Bools, most_load: float = np.inf) -> None:
        """Follow lanes that have just left `rests` until they fall, or rest under `most_load`, and update `rests`."""
        (outward, offsets), tolerance = self.sides, _ON_THE_EDGE * np.abs(self.points).max()
        least_cosine = -self.normals[is_allowed, 2].max() - 1e-12
        (facets, headings, loads, is_push), lane = lanes, np.arange(len(lanes.facets))
        for _ in range(_MOST_STEPS):
            if not (going := (facets >= 0) & is_allowed[facets] & (loads <= most_load)).all():
                facets, headings, loads = facets[going], headings[going], loads[going]
                is_push, lane = is_push[going], lane[going]
            if not len(lane):
                return
            checkpoint()
            levers, rows = np.where(is_push, 1, self.heights[facets]), np.arange(len(lane))
            speeds = np.einsum("nki,ni->nk", outward[facets], headings) * levers[:, None]
            outside = speeds * loads[:, None] - offsets[facets]
            exits = np.where(speeds > 1e-300, offsets[facets] / speeds.clip(1e-200), np.inf)
            is_held = outside.max(axis=1) <= tolerance
            side = np.where(is_held, exits.argmin(axis=1), outside.argmax(axis=1))
            loads, downs = np.where(is_held, np.maximum(loads, exits[rows, side]), loads), self.normals[facets]
            held = lane[is_held]
            rests.loads[held], rests.downs[held] = loads[is_held], downs[is_held]
            rests.headings[held], rests.ways[held] = headings[is_held], outward[facets, side][is_held]
            ends = self.corners[facets, side], self.corners[facets, (side + 1) % 3]
            share = self._share_along(*ends, headings * (levers * loads)[:, None])
            facets = self.beyond[facets, side]
            if len(off := np.flatnonzero(~is_held & (np.abs(share - 0.5) > 0.5))):
                pivots = np.where(share < 0, *ends)[off]
                facets[off], downs[off], headings[off] = self._pivot(
                    pivots, downs[off], headings[off], loads[off], is_push[off], least_cosine
                )
            headings = carried(headings, downs, self.normals[facets])

    def _share_along(self, starts: Ints, ends: Ints, places: Floats) -> Floats:
        """Return where along each edge a place is nearest to it: 0 at its start, and 1 at its end."""
        start = self.points[starts]
        along = self.points[ends] - start
        shares: Floats = np.vecdot(places - start, along) / np.vecdot(along, along).clip(1e-300)
        return shares

    def _pivot(
        self, pivots: Ints, downs: Floats, headings: Floats, loads: Floats, is_push: Bools, least_cosine: float
    ) -> tuple[Ints, Floats, Floats]:
        """Turn bodies about corners until each lies on an edge that carries it on.

        Returns the facet that each then turns onto, or -1 if it has fallen, with its down and heading on that edge.
        """
        (by_start, firsts), facets, lane = self._sides_by_start, np.full(len(pivots), -1), np.arange(len(pivots))
        for _ in range(_MOST_STEPS):
            pivot, down = self.points[pivots], downs[lane]
            height = np.vecdot(pivot, down)
            arms = loads[lane] * np.where(is_push[lane], 1, height)
            toward = normalize_rows(down * height[:, None] + headings[lane] * arms[:, None] - pivot)
            row, place = ragged_indices(firsts[pivots + 1] - firsts[pivots])
            facet, side = np.divmod(by_start[firsts[pivots][row] + place], 3)
            others = self.corners[facet, (side + 1) % 3]
            spokes = self.points[others] - pivot[row]
            angles = np.arctan2((-np.vecdot(spokes, down[row])).clip(1e-300), np.vecdot(spokes, toward[row]))
            first = np.lexsort((angles, row))[run_starts(row)]
            turned = down * np.cos(angles[first, None]) + toward * np.sin(angles[first, None])
            headings[lane], downs[lane] = carried(headings[lane], down, turned), turned
            arms = loads[lane] * np.where(is_push[lane], 1, np.vecdot(pivot, turned))
            places, is_up = headings[lane] * arms[:, None], -turned[:, 2] >= least_cosine
            is_across = np.vecdot(places - pivot, _cross(spokes[first], turned)) > 0
            is_past = self._share_along(pivots, others[first], places) > 1
            landing = np.where(is_across, self.beyond[facet[first], side[first]], facet[first])
            facets[lane] = np.where(is_up & ~is_past, landing, -1)
            lane, pivots = lane[is_up & is_past], others[first][is_up & is_past]
            if not len(lane):
                break
        return facets, downs, headings

    @cached_property
    def _sides_by_start(self) -> tuple[Ints, Ints]:
        """The sides in the order of the corners that they start from, and where each corner's sides begin in that."""
        order = self.corners.ravel().argsort()
        return order, self.corners.ravel()[order].searchsorted(np.arange(len(self.points) + 1))


def carried(vectors: Floats, before: Floats, after: Floats) -> Floats:
    """Return vectors (n, 3) that are square to unit vectors `before`, turned as little as takes those to `after`."""
    shares = np.vecdot(vectors, after) / (1 + np.vecdot(before, after)).clip(1e-12)
    turned: Floats = vectors - shares[:, None] * (before + after)
    return turned


def _cross(one: Floats, other: Floats) -> Floats:
    """Return the cross products along the last axis. On a few vectors, numpy's own takes several times as long."""
    products: Floats = one[..., _NEXT] * other[..., _OPPOSITE] - one[..., _OPPOSITE] * other[..., _NEXT]
    return products
