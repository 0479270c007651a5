"""Closed forms for thousands of poses at once, to tell a search where to look. They take the feet to stay put.

With the plumb line a margin m inside the footprint and the centre of mass at a height h, a foot lifts at a tilt of
atan(m / h), or under a level push of W m / H at a height H.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from topple.analysis.mass.mechanism import Link, Mechanism
from topple.analysis.settings.tip_tests import SIDES, parse_test
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.tests import GRAVITY
from topple.balance.polygons import outward_normals
from topple.geometry.arrays import Floats, subsample
from topple.geometry.transforms import azimuth_vector, normalize_rows
from topple.solid.prisms import centre_of_mass

_MOST_SIDES = 180
_DIRECTIONS = normalize_rows(np.random.default_rng(0).normal(size=(200, 3)))  # A link's outline is taken along these.
_ON_THE_FLOOR = 0.002  # Of the height.


class PoseEstimator:
    """Estimates poses of a mechanism from the check of its first one. Lengths are in the results' units."""

    def __init__(self, mechanism: Mechanism, check: Check) -> None:
        self._mechanism, self._body = mechanism, mechanism.body
        stability = replace(check.stability, feet=None) if check.stability.leans else check.stability
        self._to_floor = np.column_stack([stability.frame, -stability.frame @ centre_of_mass(self._body.moments)])
        self._to_floor *= self._body.scale
        self._to_floor[2, 3] += stability.extent.centre_height
        polygon = stability.footprint.polygon
        self._normals = subsample(outward_normals(polygon), _MOST_SIDES) if len(polygon) > 2 else np.eye(2)
        self._reaches = (polygon @ self._normals.T).max(axis=0)
        self._outlines = {each.joint: _outline(each) for each in mechanism.links if len(each.hull)}
        lowest = {joint: (points @ self._to_floor[2]).min() for joint, points in self._outlines.items()}
        self._clearance = _ON_THE_FLOOR * stability.extent.height
        feet = {joint for joint, height in lowest.items() if height < self._clearance}
        wheels = {each.name for each in self._body.model.linkage.joints if each.is_endless}
        self._kept_up = lowest.keys() - feet if None in feet or feet <= wheels else set()
        # Whether a pose leaves it the same footprint, so that no check can fare worse than its estimate.
        self.has_fixed_feet = feet == {None} and len(polygon) > 2

    def estimates(self, values: Mapping[str, Floats]) -> Floats:
        """Return how well it fares (n,) for some values (n,) of every joint, as `score` of a check does.

        It is infinite where a link would be in the floor, on which the fixed part or the wheels stand.
        """
        motions = {joint: self._to_floor @ each for joint, each in self._mechanism.motions(values).items()}
        weighed = (motions[each.joint] @ np.roll(each.moments[0, 0], -1) for each in self._mechanism.links)
        centres = np.sum([*weighed], axis=0) / self._body.grams
        heights = {joint: motions[joint][:, 2] @ points.T for joint, points in self._outlines.items()}
        margins = self._reaches - centres[:, :2] @ self._normals.T
        scores = tilts = np.degrees(np.arctan2(margins.min(axis=1), centres[:, 2]))
        if self._body.settings.tests:
            tops = np.max([each.max(axis=1) for each in heights.values()], axis=0)
            shares = [self._share(test, margins, centres[:, 2], tops) for test in self._body.settings.tests]
            scores = np.where(tilts > 0, np.min(shares, axis=0), tilts)
        for joint in self._kept_up:
            scores = np.where(heights[joint].min(axis=1) < self._clearance, np.inf, scores)
        return np.asarray(scores)

    def _share(self, text: str, margins: Floats, heights: Floats, tops: Floats) -> Floats:
        """Return what is achieved in a test, as a share of what it requires."""
        test, body = parse_test(text), self._body
        if test.side:
            margins = margins / (self._normals @ azimuth_vector(SIDES[test.side])[:2]).clip(1e-9)
        if test.unit == "deg":
            return np.asarray(np.degrees(np.arctan2(margins.min(axis=1), heights)) / test.required)
        arms = margins.min(axis=1) / (test.height_mm / body.millimetres if test.height_mm else tops)
        return np.asarray(arms * (100 if test.unit == "%" else body.grams / 1000 * GRAVITY) / test.required)


def _outline(link: Link) -> Floats:
    """Return the link's outermost points (n, 4), with a 1 after each."""
    points = link.vertices[link.hull]
    if len(points) > len(_DIRECTIONS):
        ways = np.vstack([_DIRECTIONS, np.eye(3), -np.eye(3)])
        points = points[np.unique([(points @ way).argmax() for way in ways])]
    return np.column_stack([points, np.ones(len(points))])
