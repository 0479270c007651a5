"""A body goes over in one direction, on a slope or by a knock. Seen from the side, it is a rolling polygon."""

import math
from typing import NamedTuple

import numpy as np

from topple.balance.polygons import convex_hull_2d
from topple.geometry.arrays import Floats
from topple.geometry.transforms import azimuth_vector, rotation_about_line

_FARTHEST = math.radians(100)  # A body that keeps rolling downhill is shown no farther.
_MOST_PIVOTS = 300  # On a smooth body the steps shrink for ever, and the height has long stopped changing.


class SlopeRoll(NamedTuple):
    """How far a body rolls down a slope."""

    angle_deg: float
    motion: Floats  # (4, 4)


def roll_on_slope(points: Floats, azimuth_deg: float, tilt_deg: float) -> SlopeRoll:
    """Return how a settled body of points (n, 3) rolls when the floor tilts towards an azimuth.

    The points have z up and the centre of mass at 0; the motion is relative to the floor.
    """
    ahead = azimuth_vector(azimuth_deg)
    side_view = np.column_stack([points @ ahead, points[:, 2]])
    ring = side_view[convex_hull_2d(side_view)]
    ring = np.roll(ring, -int(ring[:, 1].argmin()), axis=0)
    axis, tilt = np.cross([0, 0, 1.0], ahead), math.radians(tilt_deg)
    matrix, turned = np.eye(4), 0.0
    for (x, z), (next_x, next_z) in zip(ring.tolist(), ring[1:].tolist(), strict=False):
        if math.atan2(x, -z) - turned >= tilt or turned >= _FARTHEST:
            break
        step = min((math.atan2(next_z - z, next_x - x) - turned + 1e-9) % math.tau, _FARTHEST - turned)
        matrix = matrix @ rotation_about_line(ahead * x + [0, 0, z], axis, step)
        turned += step
    return SlopeRoll(math.degrees(turned), matrix)


def barrier_height(points: Floats, frame: Floats, azimuth_deg: float, lean_limit: float) -> float:
    """Return how far the centre of mass must rise, in the points' unit, for the body to go over towards an azimuth.

    It is highest when right above a pivot. From `lean_limit` radians, turn to there and look again, until the pivot
    stays the same.
    """
    ahead, below = points @ (azimuth_vector(azimuth_deg) @ frame), points @ -frame[2]
    start = float(below.max())
    radii = np.sqrt(ahead * ahead + below * below)
    high = np.flatnonzero((radii >= start) & (ahead >= 0))
    ahead, below, radii = ahead[high], below[high], radii[high]
    angles, turned = np.arctan2(ahead, below), lean_limit
    for _ in range(_MOST_PIVOTS if len(angles) else 0):
        pivot = (ahead * math.sin(turned) + below * math.cos(turned)).argmax()
        if angles[pivot] <= turned:
            break
        turned = float(angles[pivot])
    return float(radii.max(where=angles <= turned, initial=start)) - start
