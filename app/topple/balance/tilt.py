"""This finds how far the floor can tilt under a settled body, which may rock on its feet on the way.

Tilt towards one azimuth, and look along the level axis of that tilt. After rocking by b, some vertex touches
the floor; psi(b) is its angle from the settled down direction, seen from the centre of mass. The body holds
until the tilt passes the greatest psi(b) - b for b up to the lean limit. That greatest value comes just as a
new vertex touches, which is when a hull edge lies on the floor: when its two facets' normals are on opposite
sides of the plane of the tilt.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topple.balance.hull import convex_hull
from topple.balance.settle import contact_candidates
from topple.geometry.arrays import Floats, Ints

AZIMUTHS_DEG = np.arange(0.0, 360.0, 2.0)
_ROUNDING = 1e-7  # Radians by which the facet that it rests on may seem to be off level.
_VALLEYS = 4  # So many of the lowest local minima are searched more finely.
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
    edge_points: Ints  # (edges, 2)
    edge_facets: Ints  # (edges, 2)
    lean_limit: float  # Radians.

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
        values = measure(AZIMUTHS_DEG)
        valleys = np.flatnonzero((values <= np.roll(values, 1)) & (values <= np.roll(values, -1)))
        best = AZIMUTHS_DEG[valleys[np.argsort(values[valleys])[:_VALLEYS]]]
        coarse, fine = (step * _FINER for step in (AZIMUTHS_DEG[1], AZIMUTHS_DEG[1] / 10))
        tried = (best[:, None] + coarse).ravel()
        tried = np.append(tried[measure(tried).argmin()] + fine, self._nearest_sides_deg())
        values = measure(tried)
        return Minimum(float(values.min()), float(tried[values.argmin()] % 360))

    def _nearest_sides_deg(self) -> Floats:
        """Return the azimuths square to the nearest low edges. On a flat base one of them is the exact answer."""
        low = -self.normals[self.edge_facets, 2] >= math.cos(self.lean_limit + _ROUNDING)
        a, b = self.points[self.edge_points[low[:, 0] != low[:, 1]].T, :2]
        square = (b - a)[:, ::-1] * [1, -1]
        offsets = (square * a).sum(axis=1) / np.hypot(*square.T).clip(1e-300)
        nearest = np.argsort(np.abs(offsets))[:12]
        x, y = (square * np.sign(offsets)[:, None])[nearest].T
        azimuths: Floats = np.degrees(np.arctan2(y, x))
        return azimuths

    def _contacts(self, azimuths_deg: Floats) -> _Contacts:
        """Return every contact that is made while the body rocks towards each azimuth, up to the lean limit."""
        cos, sin = np.cos(np.radians(azimuths_deg)), np.sin(np.radians(azimuths_deg))
        aside = self.normals[:, :2] @ np.array([-sin, cos])
        left = aside > 0
        one, other = self.edge_facets.T
        edge, azimuth = np.divmod(np.flatnonzero(left[one] != left[other]), len(cos))
        one, other, cos, sin = one[edge], other[edge], cos[azimuth], sin[azimuth]
        one_share, other_share = np.abs(aside[other, azimuth]), np.abs(aside[one, azimuth])
        x, y, z = (column[one] * one_share + column[other] * other_share for column in self.normals.T)
        rocked = np.arctan2(x * cos + y * sin, -z)
        valid = (rocked >= -_ROUNDING) & (rocked <= self.lean_limit + _ROUNDING)
        x, y, z = self.points[self.edge_points[edge[valid]]].T
        ahead = x * cos[valid] + y * sin[valid]
        return _Contacts(np.tile(azimuth[valid], 2), np.tile(rocked[valid].clip(0), 2), ahead.ravel(), -z.ravel())


def find_support_hull(points: Floats, frame: Floats, lean_limit: float) -> SupportHull:
    """Return the feet of points (n, 3), taken from the centre of mass, that rest when turned by `frame`.

    The body may rock by up to `lean_limit` radians.
    """
    near = contact_candidates(points, -frame[2], lean_limit + _ROUNDING) @ frame.T
    near = np.vstack([near, np.zeros(3)])  # Gives a flat base a hull, and never touches the floor.
    hull = convex_hull(near)
    (edge_points, edge_facets), normals = hull.edges(), hull.normals
    # An edge matters only if the arc between its facets' normals can come within the lean limit of down.
    one, other = normals[edge_facets.T]
    arcs = np.arccos((one * other).sum(axis=1).clip(-1, 1))
    slopes = np.arccos((-normals[:, 2]).clip(-1, 1))[edge_facets].sum(axis=1)
    matters = (slopes - arcs) / 2 <= lean_limit + 1e-6
    return SupportHull(near, normals, edge_points[matters], edge_facets[matters], lean_limit)


def _max_by_group(groups: Ints, values: Floats, count: int) -> Floats:
    """Return the greatest value in each of `count` groups, or 0 if that is greater."""
    greatest = np.zeros(count)
    np.maximum.at(greatest, groups, values)
    return greatest
