"""This finds how far the floor can tilt under a settled body, which may rock on its feet on the way.

Tilt towards one azimuth, and look along the level axis of that tilt. After rocking by b, some vertex touches
the floor; psi(b) is its angle from the settled down direction, seen from the centre of mass. The body holds
until the tilt passes the greatest psi(b) - b for b up to the lean limit. That greatest value comes just as a
new vertex touches, which is when a hull edge lies on the floor: when its two facets' normals are on opposite
sides of the plane of the tilt. At b = 0 it is the corner of the support polygon that lies farthest ahead.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topple.balance.hull import convex_hull
from topple.balance.polygons import convex_hull_2d, distances_beyond, extreme_corners
from topple.balance.settle import TOUCHING, contact_candidates
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, distances_to, lengths, ragged_indices

AZIMUTHS_DEG = np.arange(0.0, 360.0, 2.0)
_NEIGHBOURS = (np.arange(len(AZIMUTHS_DEG)) + np.array([[-1], [1]])) % len(AZIMUTHS_DEG)  # In that sweep.
_ROUNDING = 1e-7  # Radians by which a facet that is just at the lean limit may seem to be past it.
_VALLEYS = 4  # So many of the lowest local minima are searched more finely.
_FEW_POINTS = 500  # The hull of so many takes about a millisecond.
_MANY_POINTS = 2000  # With more, it pays to discard some before their hull is found.
_SHIELDS = 8  # The directions in which a point is sought that keeps others off the floor.
_CELLS = 40  # Along each side of the grid in which such a point is sought close by.
_SIDES = 12  # So many of the nearest sides are tried.
_FINER = np.linspace(-1, 1, 21)


class Minimum(NamedTuple):
    """The least value that a measure takes over all azimuths, and the azimuth at which it does."""

    value: float
    azimuth_deg: float


class _Contacts(NamedTuple):
    """The moments at which a vertex touches the floor as a body rocks, with a row for each."""

    azimuth: Ints  # An index into the azimuths that were asked for.
    rocked: Floats  # The angle b, in radians.
    ahead: Floats  # How far the vertex is from the centre of mass towards the azimuth, before any rocking.
    below: Floats  # How far it is below the centre of mass, before any rocking.


@dataclass(frozen=True, eq=False)
class SupportHull:
    """The hull of the points that a settled body can rock on; z is up, and the centre of mass at 0."""

    points: Floats
    normals: Floats  # (facets, 3), outward.
    edge_points: Ints  # (edges, 2), those that it can rock onto.
    edge_facets: Ints  # (edges, 2)
    lean_limit: float  # Radians.
    base: Floats  # (corners, 3), the support polygon, anticlockwise.

    def tip_angles_deg(self, azimuths_deg: Floats) -> Floats:
        """Return for each azimuth the tilt of the floor, in degrees, at which the body falls."""
        azimuth, rocked, ahead, below = self._contacts(azimuths_deg)
        return np.degrees(_max_by_group(azimuth, np.arctan2(ahead, below) - rocked, len(azimuths_deg)))

    def moment_arms(self, azimuths_deg: Floats) -> Floats:
        """Return for each azimuth the longest level moment arm with which the body's weight resists a push."""
        azimuth, rocked, ahead, below = self._contacts(azimuths_deg)
        return _max_by_group(azimuth, ahead * np.cos(rocked) - below * np.sin(rocked), len(azimuths_deg))

    def least(self, measure: Callable[[Floats], Floats]) -> Minimum:
        """Return the least `tip_angles_deg` or `moment_arms` over all azimuths, by a sweep and its refinement."""
        values = measure(self._first_tried_deg)
        sweep = values[: len(AZIMUTHS_DEG)]
        valleys = np.flatnonzero(sweep <= sweep.take(_NEIGHBOURS).min(axis=0))
        best = AZIMUTHS_DEG[valleys[np.argsort(sweep[valleys])[:_VALLEYS]]]
        coarse = (best[:, None] + AZIMUTHS_DEG[1] * _FINER).ravel()
        fine = coarse[measure(coarse).argmin()] + AZIMUTHS_DEG[1] / 10 * _FINER
        tried = np.concatenate([fine, self._first_tried_deg[len(sweep) :]])
        values = np.concatenate([measure(fine), values[len(sweep) :]])
        return Minimum(float(values.min()), float(tried[values.argmin()] % 360))

    @cached_property
    def _first_tried_deg(self) -> Floats:
        """The azimuths with which every search begins: the sweep, and then the nearest sides."""
        return np.concatenate([AZIMUTHS_DEG, self._nearest_sides_deg()])

    @cached_property
    def _first_contacts(self) -> _Contacts:
        """The contacts at `_first_tried_deg`, which serve every measure."""
        return self._find_contacts(self._first_tried_deg)

    @cached_property
    def _edge_columns(self) -> Floats:
        """For each edge, the normals of its facets and then its ends, as (2, 3, 2, edges) with x, y and z second."""
        rows = np.array([self.normals[self.edge_facets], self.points[self.edge_points]])
        return np.ascontiguousarray(rows.transpose(0, 3, 2, 1))

    @cached_property
    def _edge_spans(self) -> Floats:
        """For each edge, the lesser and the greater azimuth (2, edges) of its facets, from 0 to 2 pi."""
        x, y, _ = self._edge_columns[0]
        return np.sort(np.arctan2(y, x) % math.tau, axis=0)

    def _nearest_sides_deg(self) -> Floats:
        """Return the azimuths square to the nearest low edges. On a flat base one of them is the exact answer."""
        low = -self.normals[self.edge_facets, 2] >= math.cos(self.lean_limit + _ROUNDING)
        sides = self.points[self.edge_points[low[:, 0] != low[:, 1]].T]
        following = np.concatenate([self.base[1:], self.base[:1]])
        a, b = np.concatenate([sides, [self.base, following]], axis=1)[..., :2]
        square = (b - a)[:, ::-1] * [1, -1]
        offsets = (square * a).sum(axis=1) / np.hypot(*square.T).clip(1e-300)
        # The base's sides are ranked apart, as they are nearer than any others.
        order = np.argsort(np.abs(offsets))
        nearest = np.concatenate([order[order < sides.shape[1]][:_SIDES], order[order >= sides.shape[1]][:_SIDES]])
        x, y = (square * np.sign(offsets)[:, None])[nearest].T
        azimuths: Floats = np.degrees(np.arctan2(y, x))
        return azimuths

    def _contacts(self, azimuths_deg: Floats) -> _Contacts:
        """Return the contacts that are made while the body rocks towards each azimuth, up to the lean limit."""
        return self._first_contacts if azimuths_deg is self._first_tried_deg else self._find_contacts(azimuths_deg)

    def _find_contacts(self, azimuths_deg: Floats) -> _Contacts:
        """Return what `_contacts` does, worked out afresh."""
        checkpoint()
        angles = np.radians(azimuths_deg) % math.tau
        cos, sin = np.cos(angles), np.sin(angles)
        x, y, z = self.base.take(extreme_corners(self.base[:, :2], angles), axis=0).T
        at_rest = _Contacts(np.arange(len(angles)), np.zeros(len(angles)), x * cos + y * sin, -z)
        if not len(self.edge_points):
            return at_rest
        edge, azimuth = self._crossings(angles)
        cos, sin, (x, y, z) = cos[azimuth], sin[azimuth], self._edge_columns[0].take(edge, axis=2)
        # Never both 0, even for an edge whose normals lie in the plane of the tilt.
        shares = np.abs(y * cos - x * sin)[::-1] + 1e-100
        rocked = np.arctan2(((x * cos + y * sin) * shares).sum(axis=0), -(z * shares).sum(axis=0))
        valid = np.flatnonzero((rocked >= -_ROUNDING) & (rocked <= self.lean_limit + _ROUNDING))
        x, y, z = self._edge_columns[1].take(edge[valid], axis=2)
        azimuth, rocked, ahead = azimuth[valid], np.maximum(rocked[valid], 0), x * cos[valid] + y * sin[valid]
        return _Contacts(
            np.concatenate([at_rest.azimuth, azimuth, azimuth]),
            np.concatenate([at_rest.rocked, rocked, rocked]),
            np.concatenate([at_rest.ahead, ahead.ravel()]),
            np.concatenate([at_rest.below, -z.ravel()]),
        )

    def _crossings(self, angles: Floats) -> tuple[Ints, Ints]:
        """Return each pair of an edge and an angle, from 0 to 2 pi, that is between its facets' azimuths."""
        order = angles.argsort()
        start, end = angles[order].searchsorted(self._edge_spans)
        wraps = self._edge_spans[1] - self._edge_spans[0] > math.pi
        edge, place = ragged_indices(np.where(wraps, len(angles) - (end - start), end - start))
        return edge, order.take(np.where(wraps, end, start)[edge] + place, mode="wrap")


def find_support_hull(points: Floats, frame: Floats, lean_limit: float) -> SupportHull:
    """Return the feet of points (n, 3), taken from the centre of mass, that rest when turned by `frame`.

    The body may rock by up to `lean_limit` radians.
    """
    near: Floats = contact_candidates(points, -frame[2], lean_limit + _ROUNDING) @ frame.T
    gaps = near[:, 2] - near[:, 2].min()
    touching = gaps <= TOUCHING * lengths(near).max()
    base = near[touching][convex_hull_2d(near[touching, :2])]
    near, gaps = near[~touching], gaps[~touching]
    reach = min(lean_limit + _ROUNDING, math.pi / 2)
    if len(base) > 3 or len(near) > _FEW_POINTS:  # Around three points of contact, this discards too few to pay.
        # To reach the floor, a point must be low for its distance from the base.
        near = near[gaps * math.cos(reach) <= distances_beyond(base[:, :2], near[:, :2]) * math.sin(reach)]
    if len(near) > _MANY_POINTS:
        near = _drop_shielded(near, reach)
    if not len(near):  # Nothing catches it, so it needs no hull.
        return SupportHull(base, np.zeros((0, 3)), np.zeros((0, 2), int), np.zeros((0, 2), int), lean_limit, base)
    near = np.vstack([base, near, np.zeros(3)])  # The centre gives flat feet a hull, and never touches the floor.
    exposed = np.ones(len(near), bool)
    if len(near) > _MANY_POINTS:
        exposed[len(base) : -1] = ~_is_shielded_nearby(near[len(base) : -1], reach)
    hull = convex_hull(near.compress(exposed, axis=0))
    (edge_points, edge_facets), normals = hull.edges(), hull.normals
    edge_points = np.flatnonzero(exposed)[edge_points]
    # An edge matters only if the arc between its facets' normals can come within the lean limit of down.
    one, other = normals[edge_facets.T]
    arcs = np.arccos((one * other).sum(axis=1).clip(-1, 1))
    slopes = np.arccos((-normals[:, 2]).clip(-1, 1))[edge_facets].sum(axis=1)
    matters = ((slopes - arcs) / 2 <= lean_limit + 1e-6) & (edge_points >= len(base)).any(axis=1)
    return SupportHull(near, normals, edge_points[matters], edge_facets[matters], lean_limit, base)


def _drop_shielded(points: Floats, reach: float) -> Floats:
    """Return the points (n, 3) without most of those that others keep off the floor up to a tilt of `reach` radians."""
    for azimuth in np.arange(_SHIELDS) * math.tau / _SHIELDS:
        tilted = np.append(math.sin(reach) * np.array([math.cos(azimuth), math.sin(azimuth)]), -math.cos(reach))
        shield = points[(points @ tilted).argmax()]
        points = points.compress(points[:, 2] - shield[2] <= distances_to(points, shield) * math.sin(reach), axis=0)
    return points


def _is_shielded_nearby(points: Floats, reach: float) -> Bools:
    """Return which points (n, 3) the lowest in their cell of a level grid keeps off the floor, up to that tilt."""
    x, y, z = columns = np.ascontiguousarray(points.T)
    across, along = (((each - each.min()) / (np.ptp(each) or 1) * (_CELLS - 1)).astype(np.intp) for each in (x, y))
    cell, floors, lowest = across * _CELLS + along, np.full(_CELLS**2, np.inf), np.zeros(_CELLS**2, np.intp)
    np.minimum.at(floors, cell, z)
    on_floor = np.flatnonzero(z == floors[cell])
    lowest[cell[on_floor]] = on_floor
    offsets = columns - columns.take(lowest[cell], axis=1)
    is_shielded: Bools = offsets[2] > lengths(offsets.T) * math.sin(reach)
    return is_shielded


def _max_by_group(groups: Ints, values: Floats, count: int) -> Floats:
    """Return the greatest value in each of `count` groups, or 0 if that is greater."""
    greatest = np.zeros(count)
    np.maximum.at(greatest, groups, values)
    return greatest
