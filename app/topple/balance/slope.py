"""A settled body on a floor that tilts towards any one azimuth.

The body need not go straight downhill. A tilt t towards azimuth a is also a slope of tan t cos(a - b) towards any
other azimuth b, and the body goes over towards whichever b that first defeats. On a flat base this is exactly the
rule that the plumb line leaves the support polygon. Seen from the side, the body is then a rolling polygon.
"""

import math
from typing import NamedTuple

import numpy as np

from topple.balance.polygons import convex_hull_2d, outward_normals
from topple.balance.stability import Stability
from topple.balance.tilt import AZIMUTHS_DEG
from topple.geometry.arrays import Floats, subsample
from topple.geometry.transforms import azimuth_vector, rotation_about_line

_FARTHEST = math.radians(100)  # A body that keeps rolling downhill is shown no farther.
_MOST_SIDES = 180


class SlopeRoll(NamedTuple):
    """How far a body rolls down a slope."""

    angle_deg: float
    motion: Floats  # (4, 4)


class Slopes:
    """The ways that a body which stays up can go over, each with the tilt towards it that it takes."""

    def __init__(self, stability: Stability) -> None:
        assert stability.feet
        polygon, ways = stability.footprint.polygon, [AZIMUTHS_DEG, np.array([stability.azimuth_deg])]
        if len(polygon) > 1:
            x, y = subsample(outward_normals(polygon), _MOST_SIDES).T
            ways.append(np.degrees(np.arctan2(y, x)))
        self._stability, self._ways_deg = stability, np.concatenate(ways)
        self._tilts = np.radians(stability.feet.tip_angles_deg(self._ways_deg))

    def survived_deg(self, azimuths_deg: Floats) -> Floats:
        """Return, for each azimuth, the tilt of the floor towards it at which the body falls."""
        survived: Floats = np.degrees(self._tilts_needed(azimuths_deg).min(axis=1))
        return survived

    def roll(self, azimuth_deg: float, tilt_deg: float) -> SlopeRoll:
        """Return how the body moves, relative to a floor that tilts by so much towards an azimuth."""
        way = float(self._ways_deg[self._tilts_needed(np.array([azimuth_deg])).argmin()])
        slope = math.atan(math.tan(math.radians(tilt_deg)) * math.cos(math.radians(azimuth_deg - way)))
        return _roll_towards(self._stability.points @ self._stability.frame.T, way, slope)

    def _tilts_needed(self, azimuths_deg: Floats) -> Floats:
        """Return the tilt (azimuths, ways) towards each azimuth that sends the body over each way."""
        across = np.cos(np.radians(azimuths_deg[:, None] - self._ways_deg))
        needed: Floats = np.arctan2(np.sin(self._tilts), np.cos(self._tilts) * across)
        return np.where(across > 0, needed, math.pi)


def _roll_towards(points: Floats, azimuth_deg: float, tilt: float) -> SlopeRoll:
    """Return how points (n, 3), with z up and the centre of mass at 0, roll straight down a slope of `tilt` radians."""
    ahead = azimuth_vector(azimuth_deg)
    side_view = np.column_stack([points @ ahead, points[:, 2]])
    ring = side_view[convex_hull_2d(side_view)]
    ring = np.roll(ring, -int(ring[:, 1].argmin()), axis=0)
    axis = np.cross([0, 0, 1.0], ahead)
    matrix, turned = np.eye(4), 0.0
    for (x, z), (next_x, next_z) in zip(ring.tolist(), ring[1:].tolist(), strict=False):
        if math.atan2(x, -z) - turned >= tilt or turned >= _FARTHEST:
            break
        step = min((math.atan2(next_z - z, next_x - x) - turned + 1e-9) % math.tau, _FARTHEST - turned)
        matrix = matrix @ rotation_about_line(ahead * x + [0, 0, z], axis, step)
        turned += step
    return SlopeRoll(math.degrees(turned), matrix)
