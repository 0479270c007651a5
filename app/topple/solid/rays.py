"""Parallel rays are cast through a closed surface by scan conversion, rather than one ray at a time.

A row of rays lies in a plane, which cuts the surface in closed loops. Two faces compute the crossing of their
shared edge from the same numbers in the same order, so the loops close exactly, and every ray leaves the
surface as often as it enters. The winding number along a ray is then a running sum.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topple.common.blocks import map_blocks
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, lengths, ragged_indices, subsample
from topple.geometry.transforms import rotation_matrix
from topple.solid.prisms import area_vectors, point_moments

# Rows: across the rays, across the rows, along the rays. Skew to the planes and diagonals that designs have.
SKEW = rotation_matrix(np.array([0.6137, 0.7411, 0.2722]) / math.hypot(0.6137, 0.7411, 0.2722), 0.9913)
_MOST_ROWS = 4096
_BLOCK = 1 << 16
_ROUNDING = 1e-6  # Of a cell: far more than a cut can lie outside its face.
_GAUSS = (0.5 - 12**-0.5, 0.5 + 12**-0.5)  # Two points integrate a quadratic exactly.


@dataclass(frozen=True, eq=False)
class Spans:
    """Pieces of rays, each standing for a thin rod. Starts and ends are (n, 3)."""

    starts: Floats
    ends: Floats
    section: float  # The area of a rod's cross-section.

    @property
    def volumes(self) -> Floats:
        """Return the volume of each rod."""
        return lengths(self.ends - self.starts) * self.section

    def moments(self, weights: Floats | float = 1.0) -> Floats:
        """Return the moment matrix (4, 4) of the rods, with `weights` as their densities."""
        halves = self.volumes * weights / 2
        one, other = (point_moments(self.starts + (self.ends - self.starts) * at, halves) for at in _GAUSS)
        return one + other

    def where_positive(self, at_starts: Floats, at_ends: Floats) -> "Spans":
        """Return the parts of the spans where a function is positive, given its values at their two ends.

        The function is taken to be linear along each span.
        """
        kept = (at_starts > 0) | (at_ends > 0)
        starts, ends, a, b = self.starts[kept], self.ends[kept], at_starts[kept, None], at_ends[kept, None]
        zero = starts + (ends - starts) * a / np.where(a == b, 1, a - b)
        return Spans(np.where(a > 0, starts, zero), np.where(b > 0, ends, zero), self.section)


@dataclass(frozen=True, eq=False)
class Hits:
    """Where a grid of rays meets a surface, ray by ray and in order along each."""

    points: Floats  # (n, 3)
    faces: Ints  # The face that each hit is on.
    winding: Ints  # The winding number from each hit to the next.
    cell: float  # The distance between neighbouring rays.
    frame: Floats  # (3, 3), whose last row is the direction of the rays.

    @cached_property
    def gaps(self) -> Floats:
        """Return the distance from each hit to the next on its ray, which is infinite after a ray's last."""
        dx, dy, dz = self.frame @ np.diff(self.points, axis=0, append=self.points[:1]).T
        same_ray = (np.abs(dx) + np.abs(dy) < self.cell / 2) & (np.arange(len(dz)) < len(dz) - 1)
        return np.where(same_ray, dz.clip(0), np.inf)

    def spans_after(self, chosen: Bools) -> Spans:
        """Return the spans from each chosen hit to the next. No ray's last hit may be chosen."""
        first = np.flatnonzero(chosen)
        return Spans(self.points[first], self.points[first + 1], self.cell**2)

    def boundary(self, touching: float) -> Ints:
        """Return the indices of the hits at which rays enter and leave the solid, in turn.

        Surfaces that are closer than `touching` count as joined.
        """
        inside = (self.winding > 0) | (self.gaps < touching)
        return np.flatnonzero(np.diff(inside, prepend=False))

    def inside(self, touching: float) -> Spans:
        """Return the spans that lie inside the solid, bridging gaps that are narrower than `touching`."""
        ends = self.points[self.boundary(touching)]
        return Spans(ends[0::2], ends[1::2], self.cell**2)


def cast(vertices: Floats, faces: Ints, count: int, frame: Floats = SKEW) -> Hits:
    """Return about `count` hits of a grid of rays, however little of its bounding box the surface fills."""
    sample = subsample(faces, 20_011)
    shadow = np.abs(area_vectors(vertices[sample]) @ frame[2]).sum() * len(faces) / len(sample)
    return cast_grid(vertices, faces, math.sqrt(shadow / count), frame)


def cast_grid(vertices: Floats, faces: Ints, cell: float, frame: Floats) -> Hits:
    """Return the hits of a square grid of rays that are `cell` apart and run along `frame[2]`.

    The grid is made coarser if it would have more than `_MOST_ROWS` rows or columns.
    """
    u, v, w = frame @ vertices.T
    cell = max(cell, max(np.ptp(u), np.ptp(v)) / _MOST_ROWS)
    corner = np.array([u.min() - 0.4142 * cell, v.min() - 0.618 * cell])
    u, v = (u - corner[0]) / cell, (v - corner[1]) / cell
    next_row, found = np.ceil(v).astype(np.int32), []
    near = _faces_near_rays(u, next_row, faces) if len(faces) > _BLOCK else np.arange(len(faces))
    for face, row, ends, depths in _sections(u, v, w, faces.take(near, axis=0), next_row, np.arange(_MOST_ROWS + 2.0)):
        first, last = np.ceil(ends).astype(np.int32)
        cut, column = ragged_indices(np.abs(last - first))
        column += np.minimum(first, last)[cut]
        depth = _depth_at(column, ends[:, cut], depths[:, cut])
        found.append((column, row[cut], depth, face[cut], np.sign(last - first)[cut]))
    column, row, depth, face, entering = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort((row * (_MOST_ROWS + 2.0) + column) * 2 + (depth - w.min()) / np.ptp(w))
    points = np.column_stack([column * cell + corner[0], row * cell + corner[1], depth])[order] @ frame
    return Hits(points, near[face[order]], np.cumsum(entering[order]), cell, frame)


def crossings(vertices: Floats, faces: Ints, points: Floats) -> tuple[Ints, Ints, Ints]:
    """Cast a ray that ends at each point. Returns the point's index, the face and a sign for each crossing.

    The signs of a point's crossings add up to the winding number there.
    """
    u, v, w = SKEW @ vertices.T
    order = np.argsort(points @ SKEW[1])
    pu, pv, pw = SKEW @ points[order].T
    found = []
    for face, row, ends, depths in _sections(u, v, w, faces, np.searchsorted(pv, v).astype(np.int32), pv):
        before = ends <= pu[row]
        cut = np.flatnonzero(before[0] != before[1])
        cut = cut[_depth_at(pu[row[cut]], ends[:, cut], depths[:, cut]) < pw[row[cut]]]
        found.append((order[row[cut]], face[cut], np.where(before[0, cut], 1, -1)))
    point, face, sign = map(np.concatenate, zip(*found, strict=True))
    return point, face, sign


def winding_at(vertices: Floats, faces: Ints, points: Floats) -> Floats:
    """Return the winding number of a closed surface at points (n, 3): 0 outside, 1 inside, and more in overlaps."""
    point, _, sign = crossings(vertices, faces, points)
    return np.bincount(point, sign, len(points)).astype(float)


def _faces_near_rays(u: Floats, next_row: Ints, faces: Ints) -> Ints:
    """Return the faces that reach across both a row and a column of the grid. In a fine mesh, few do."""

    def choose(block: slice) -> Ints:
        a, b, c = next_row.take(faces[block]).T
        cut = np.flatnonzero((a != b) | (b != c)) + int(block.start)
        places = u.take(faces.take(cut, axis=0).T)
        return cut.compress(np.ceil(places.min(axis=0) - _ROUNDING) <= places.max(axis=0) + _ROUNDING)

    return np.concatenate(map_blocks(choose, len(faces)))


def _sections(
    u: Floats, v: Floats, w: Floats, faces: Ints, next_row: Ints, rows: Floats
) -> Iterator[tuple[Ints, Ints, Floats, Floats]]:
    """Yield in blocks the cuts of faces by rows: face, row, and u and w (2, n) where its sides rise and fall.

    `next_row` is, for each vertex, the first row that is not below it.
    """
    for block, low, spanned in _blocks(faces, next_row):
        checkpoint()
        face, row = ragged_indices(spanned)
        row += low[face]
        face = block[face]
        corners = faces.take(face, axis=0)
        a, b, c = (next_row.take(corners) > row[:, None]).T
        ends, depths = np.empty((2, 2, len(face)))
        rising, falling = (c & ~b) + 2 * (a & ~c), (b & ~c) + 2 * (c & ~a)
        start, corners = np.arange(0, corners.size, 3), corners.ravel()
        for side, (below, above) in enumerate([(rising, (rising + 1) % 3), ((falling + 1) % 3, falling)]):
            tail, head = corners[start + below], corners[start + above]
            share = (rows[row] - v[tail]) / (v[head] - v[tail]).clip(1e-300)
            ends[side] = u[tail] + (u[head] - u[tail]) * share
            depths[side] = w[tail] + (w[head] - w[tail]) * share
        yield face, row, ends, depths


def _blocks(faces: Ints, next_row: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield the faces that rows cut, with each one's first row and number of rows, in groups of bounded work."""
    for start in range(0, max(len(faces), 1), _BLOCK):
        a, b, c = next_row.take(faces[start : start + _BLOCK].T)
        low = np.minimum(np.minimum(a, b), c)
        spanned = np.maximum(np.maximum(a, b), c) - low
        cut = np.flatnonzero(spanned)
        breaks = np.flatnonzero(np.diff(np.cumsum(spanned[cut]) // _BLOCK)) + 1
        for chosen in np.split(cut, breaks):
            yield start + chosen, low[chosen], spanned[chosen]


def _depth_at(place: Floats | Ints, ends: Floats, depths: Floats) -> Floats:
    """Return the depth at `place` along each cut, interpolated between the depths at its two ends."""
    depth: Floats = depths[0] + (depths[1] - depths[0]) * (place - ends[0]) / (ends[1] - ends[0])
    return depth
