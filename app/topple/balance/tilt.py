"""How far the floor can tilt, or how hard a push can be, before a settled body falls or a foot of it lifts.

All of these follow the body as it rolls (rolling.py), and differ only in the facets that it may roll onto. On a flat
base with nothing to catch it, the load's line simply leaves the support polygon.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topple.balance.hull import convex_hull
from topple.balance.polygons import convex_hull_2d, distances_beyond, extreme_corners, outward_normals
from topple.balance.rolling import Facets, Rests, cross
from topple.balance.settle import TOUCHING, contact_candidates
from topple.geometry.arrays import Bools, Floats, Ints, distances_to, lengths, subsample

AZIMUTHS_DEG = np.arange(0.0, 360.0, 2.0)
WOBBLE = 1e-3  # Of the height: a foot that rises by less has not lifted, but only evened out the feet or the file.
_MOST_WOBBLE = math.radians(0.5)
_ROUNDING = 1e-7  # Radians by which a facet that is just at the lean limit may seem to be past it.
_VALLEYS, _SIDES = 4, 8  # So many of a sweep's lowest local minima, and of the nearest sides, are searched finely.
_MARGIN = 1.25  # An azimuth that takes so many times the least load is not followed further in the search for that.
_CLOSE = 1.015  # An edge that takes less than so many times a sweep's least load may hide a lower one.
_SAME_EDGE_DEG = 1e-6
_FINER = np.linspace(-1, 1, 21)
_FEW_POINTS = 500  # The hull of so many takes about a millisecond.
_MANY_POINTS = 2000  # With more, it pays to discard some before their hull is found.
_MOST_POINTS = 6000  # Of the base, and of what can catch it. Rolling over more slivers would take seconds.
_SHIELDS = 8  # The directions in which a point is sought that keeps others off the floor.
_CELLS = 40  # Along each side of the grid in which such a point is sought close by.
_DOWN = np.array([0, 0, -1.0])


class Minimum(NamedTuple):
    """The least value that a measure takes over all azimuths, and the azimuth at which it does."""

    value: float
    azimuth_deg: float


class Limits(NamedTuple):
    """The least tilt that is too much for a body, in degrees, and the least moment arm of a push that is."""

    tilt: Minimum
    arm: Minimum


class _Rim(NamedTuple):
    """The sides of the support polygon."""

    outward: Floats  # (n, 3)
    offsets: Floats  # From the plumb line.
    beyond: Ints  # The facet across each.


@dataclass(frozen=True, eq=False)
class SupportHull:
    """What a settled body can rock on; z is up, and the centre of mass at 0.

    Where a method takes `to_lift`, it is about the moment when a foot lifts, rather than when the body falls.
    """

    base: Floats  # (corners, 3), the support polygon, anticlockwise.
    facets: Facets | None  # None if nothing can catch it.
    lean_limit: float  # Radians.
    height: float

    @property
    def points(self) -> Floats:
        """All that can touch the floor within the lean limit, and some that cannot."""
        return self.facets.points if self.facets else self.base

    @cached_property
    def firm_points(self) -> Floats:
        """The corners of all that it can wobble onto without lifting a foot."""
        if not self.facets or not self._is_wobble.any():
            return self.base
        return np.vstack([self.base, self.points[np.unique(self.facets.corners[self._is_wobble])]])

    @cached_property
    def to_fall(self) -> Limits:
        """The least tilt and the least push at which it falls."""
        return Limits(*self._least(to_lift=False))

    @property
    def tip_angle_deg(self) -> float:
        """The tilt of `to_fall`, which is found sooner without the push."""
        return self._least(to_lift=False, kinds=1)[0].value

    @cached_property
    def to_lift(self) -> Limits:
        """The least tilt and the least push at which a foot lifts."""
        return Limits(*self._least(to_lift=True))

    def tilts_deg(self, azimuths_deg: Floats, to_lift: bool = False) -> Floats:
        """Return for each azimuth the tilt of the floor towards it, in degrees, at which the body falls."""
        return np.degrees(np.arctan(self.last_rests(azimuths_deg, False, to_lift).loads))

    def arms(self, azimuths_deg: Floats, to_lift: bool = False) -> Floats:
        """Return for each azimuth the moment arm of the body's weight that a level push towards it must overcome."""
        return self.last_rests(azimuths_deg, True, to_lift).loads

    def last_rests(
        self,
        azimuths_deg: Floats,
        is_push: Bools | bool,
        to_lift: bool = False,
        most_load: float = math.inf,
        margin: float = math.inf,
    ) -> Rests:
        """Return where the body last rests as a load towards each azimuth grows, up to `most_load` or its fall.

        `margin` is as for `Facets.roll`.
        """
        angles, (outward, offsets, beyond) = np.radians(azimuths_deg), self._rim
        headings, is_push = (
            np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]),
            np.broadcast_to(is_push, len(angles)),
        )
        speeds = outward @ headings.T
        reaches = np.where(speeds > 1e-12, offsets[:, None] / np.maximum(speeds, 1e-12), np.inf)
        side, downs = reaches.argmin(axis=0), _DOWN[None].repeat(len(angles), axis=0)
        loads = reaches.min(axis=0) / np.where(is_push, 1, -self.base[0, 2])
        rests = Rests(loads, downs, headings, outward.take(side, axis=0))
        if self.facets and self._can_roll(to_lift):
            is_allowed = self._is_wobble if to_lift else self._is_within_limit
            self.facets.roll(rests, beyond[side], is_push, is_allowed, most_load, margin)
        return rests

    def _least(self, to_lift: bool, kinds: int = 2) -> list[Minimum]:
        """Return the least tilt over all azimuths and, for two `kinds`, the least push.

        Each lies square to the edge that the body finally goes over, or where that edge changes. So a sweep is
        followed by finer ones around its lowest places, and by the azimuths square to the edges that it met,
        unless it shows the minima plainly.
        """
        outward, offsets, _ = self._rim
        nearest = offsets.argsort()[:_SIDES]
        square = np.degrees(np.arctan2(outward[nearest, 1], outward[nearest, 0]))
        if not self._can_roll(to_lift):
            arm, azimuth = float(offsets[nearest[0]]), float(square[0] % 360)
            return [Minimum(math.degrees(math.atan2(arm, -self.base[0, 2])), azimuth), Minimum(arm, azimuth)][:kinds]
        tried, best = np.tile(np.append(AZIMUTHS_DEG, square), (kinds, 1)), [Minimum(math.inf, 0.0)] * kinds
        for step in (AZIMUTHS_DEG[1], AZIMUTHS_DEG[1] / 10, None):
            is_push = np.repeat([False, True][:kinds], tried.shape[1])
            rests = self.last_rests(tried.ravel(), is_push, to_lift, margin=_MARGIN)
            across = np.vecdot(cross(rests.ways, rests.headings), rests.downs)
            turns = np.degrees(np.arctan2(across, np.vecdot(rests.ways, rests.headings))).reshape(kinds, -1)
            loads, rows = rests.loads.reshape(kinds, -1), np.arange(kinds)[:, None]
            lowest = loads.argmin(axis=1)
            best = [
                min(best[row], Minimum(float(loads[row, at]), float(tried[row, at] % 360)))
                for row, at in enumerate(lowest)
            ]
            is_first = step == AZIMUTHS_DEG[1]
            if step is None or (not is_first and np.abs(turns[rows[:, 0], lowest]).max() < 1e-4):
                break
            if is_first and (plain := _plain_minima(tried, loads, turns)):
                best = plain
                break
            ring = np.concatenate([loads[:, -1:], loads, loads[:, :1]], axis=1)
            is_valley = loads <= np.minimum(ring[:, :-2], ring[:, 2:])
            valleys = np.where(is_valley, loads, np.inf).argsort(axis=1)[:, : _VALLEYS if is_first else 1]
            edges = (loads * np.cos(np.radians(turns))).argsort(axis=1)[:, :_SIDES]
            finer = (tried[rows, valleys, None] + step * _FINER).reshape(kinds, -1)
            tried = np.hstack([finer, (tried + turns)[rows, np.hstack([valleys, edges])]])
        return [Minimum(math.degrees(math.atan(best[0].value)), best[0].azimuth_deg), *best[1:]]

    def _can_roll(self, to_lift: bool) -> bool:
        """Return whether it may roll onto any facet beside its base."""
        return bool(self.facets and (self._is_wobble if to_lift else self._is_within_limit)[self._rim.beyond].any())

    @cached_property
    def _is_within_limit(self) -> Bools:
        assert self.facets
        return -self.facets.normals[:, 2] >= math.cos(self.lean_limit + _ROUNDING)

    @cached_property
    def _is_wobble(self) -> Bools:
        """Which facets it can rest on with no corner of its base lifted by more than a wobble."""
        assert self.facets
        is_wobble = self._is_within_limit & (-self.facets.normals[:, 2] >= math.cos(_MOST_WOBBLE))
        depths = (self.facets.normals[is_wobble] @ subsample(self.base, _FEW_POINTS).T).min(axis=1)
        is_wobble[is_wobble] = self.facets.heights[is_wobble] - depths <= WOBBLE * self.height
        return is_wobble

    @cached_property
    def _rim(self) -> _Rim:
        if facets := self.facets:
            outward, offsets = facets.sides
            is_base = (facets.corners < len(self.base)).all(axis=1) & (facets.normals[:, 2] < -0.999999)
            if not is_base.any():  # It rests on a seam in a base that is flat but for rounding.
                is_base[np.where(facets.normals[:, 2] < -0.999999, offsets.min(axis=1), -np.inf).argmax()] = True
            is_rim = is_base[:, None] & ~is_base[facets.beyond]
            return _Rim(outward[is_rim], offsets[is_rim].clip(0), facets.beyond[is_rim])
        polygon = self.base[:, :2] if len(self.base) > 2 else np.array([[0, 0], [1e-30, 0], [0, 1e-30]])
        outward = outward_normals(polygon)
        offsets = np.vecdot(outward, polygon).clip(0)
        kept = np.append(offsets.argmin(), np.arange(len(offsets)))  # Of very many sides, some say as much as all.
        if len(kept) > _MOST_POINTS:
            kept = np.append(kept[0], extreme_corners(polygon, np.linspace(0, math.tau, _MOST_POINTS)))
            kept = np.unique([kept, kept - 1])
        return _Rim(np.insert(outward[kept], 2, 0, axis=1), offsets[kept], np.full(len(kept), -1))


def _plain_minima(azimuths_deg: Floats, loads: Floats, turns_deg: Floats) -> list[Minimum] | None:
    """Return the least load in each row of a sweep, or None unless each is plainly that square to a single edge.

    A load that goes over an edge at a turn from square to it is the least for that edge, over the turn's cosine.
    """
    minima = []
    for load, turn, square in zip(loads, turns_deg, azimuths_deg + turns_deg, strict=True):
        at = load.argmin()
        is_close, before = load <= _CLOSE * load[at], int(square[at] // AZIMUTHS_DEG[1])
        is_close[before % len(AZIMUTHS_DEG)] = is_close[(before + 1) % len(AZIMUTHS_DEG)] = True
        if np.abs((square[is_close] - square[at] + 180) % 360 - 180).max() > _SAME_EDGE_DEG:
            return None
        minima.append(Minimum(float(load[at] * math.cos(math.radians(turn[at]))), float(square[at] % 360)))
    return minima


def find_support_hull(points: Floats, frame: Floats, lean_limit: float) -> SupportHull:
    """Return the feet of points (n, 3), taken from the centre of mass, that rest when turned by `frame`.

    The body may rock by up to `lean_limit` radians.
    """
    height, reach = float(np.ptp(points @ frame[2])), min(lean_limit + _ROUNDING, math.pi / 2)
    near: Floats = contact_candidates(points, -frame[2], reach) @ frame.T
    gaps = near[:, 2] - near[:, 2].min()
    touching = gaps <= TOUCHING * lengths(near).max()
    base = near[touching][convex_hull_2d(near[touching, :2])]
    base[:, 2] = near[:, 2].min()
    near, gaps = near[~touching], gaps[~touching]
    if len(base) > 3 or len(near) > _FEW_POINTS:  # Around three points of contact, this discards too few to pay.
        # To reach the floor, a point must be low for its distance from the base.
        near = near[gaps * math.cos(reach) <= distances_beyond(base[:, :2], near[:, :2]) * math.sin(reach)]
    if len(base) > _MANY_POINTS and len(near):
        base = base[np.unique(extreme_corners(base[:, :2], np.linspace(0, math.tau, _MANY_POINTS, endpoint=False)))]
    if len(near) > _MANY_POINTS:
        near = _drop_shielded(near, reach)
    if len(near) > _MANY_POINTS:
        near = near[~_is_shielded_nearby(near, reach)]
    if len(near) > _MOST_POINTS:
        near = _thinned(near, reach)
    if not len(near) or len(base) + len(near) < 3:  # Nothing catches it, so it needs no hull.
        return SupportHull(base, None, lean_limit, height)
    near = np.vstack([base, near, np.zeros(3)])  # The centre gives flat feet a hull, and never touches the floor.
    return SupportHull(base, Facets.of(near, convex_hull(near)), lean_limit, height)


def _thinned(points: Floats, reach: float) -> Floats:
    """Return those of the points (n, 3) that are on their hull; of too many, an even share and every sharp toe."""
    with_centre = np.vstack([points, np.zeros(3)])
    points = with_centre[np.unique(convex_hull(with_centre).facets)[:-1]]
    if len(points) <= _MOST_POINTS:
        return points
    angles, kept = np.radians(AZIMUTHS_DEG), [subsample(np.arange(len(points)), _MOST_POINTS)]
    for slope in np.tan(reach * np.array([0.01, 0.1, 0.3, 0.6, 1])):
        downs = np.column_stack([slope * np.cos(angles), slope * np.sin(angles), -np.ones(len(angles))])
        kept += [(block @ points.T).argmax(axis=1) for block in np.array_split(downs, 12)]
    return points.take(np.unique(np.concatenate(kept)), axis=0)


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
