"""The pose of a settled body on a floor that tilts towards one azimuth, for the tilt table to show."""

import math
from typing import NamedTuple

import numpy as np

from topple.balance.polygons import convex_hull_2d
from topple.balance.stability import Stability
from topple.geometry.arrays import Floats
from topple.geometry.transforms import affine_matrix, angle_between, azimuth_vector, rotation_about_line

_FARTHEST = math.radians(100)  # A body that keeps rolling downhill is shown no farther.


class SlopeRoll(NamedTuple):
    """How far a body rolls down a slope."""

    angle_deg: float
    motion: Floats  # (4, 4)


def roll_on_slope(stability: Stability, azimuth_deg: float, tilt_deg: float) -> SlopeRoll:
    """Return how a body that stays up moves, relative to a floor that tilts by so much towards an azimuth."""
    assert stability.feet
    feet, load, ahead = stability.feet, math.tan(math.radians(tilt_deg)), azimuth_vector(azimuth_deg)
    (most,), (down,), (heading,), (way,) = feet.last_rests(np.array([azimuth_deg]), False, most_load=load)
    turn = np.array([ahead, np.cross([0, 0, 1.0], ahead), [0, 0, 1]]).T @ [heading, np.cross(heading, down), -down]
    points = stability.points @ (turn @ stability.frame).T
    foot = feet.base[(feet.base @ down).argmax()]  # It has hardly left its place.
    shift = np.append((foot - turn @ foot)[:2], foot[2] - points[:, 2].min())
    motion = affine_matrix(turn, shift)
    if load > most:  # Once it has left its last rest, it is shown rolling straight on.
        x, y, _ = turn @ way
        motion = (
            affine_matrix(np.eye(3), shift)
            @ _roll_towards(points, math.degrees(math.atan2(y, x)), math.atan(load * (way @ heading)), feet.lean_limit)
            @ affine_matrix(turn, np.zeros(3))
        )
    return SlopeRoll(math.degrees(angle_between(motion[2, :3], np.array([0, 0, 1.0]))), motion)


def _roll_towards(points: Floats, azimuth_deg: float, tilt: float, least: float) -> Floats:
    """Return the motion (4, 4) of points, taken from their centre of mass, that roll on by `least` radians or more."""
    ahead = azimuth_vector(azimuth_deg)
    side_view = np.column_stack([points @ ahead, points[:, 2]])
    ring = side_view[convex_hull_2d(side_view)]
    ring = np.roll(ring, -int(ring[:, 1].argmin()), axis=0)
    axis = np.cross([0, 0, 1.0], ahead)
    matrix, turned = np.eye(4), 0.0
    for (x, z), (next_x, next_z) in zip(ring.tolist(), ring[1:].tolist(), strict=False):
        if (math.atan2(x, -z) - turned >= tilt and turned > least) or turned >= _FARTHEST:
            break
        step = min((math.atan2(next_z - z, next_x - x) - turned + 1e-9) % math.tau, _FARTHEST - turned)
        matrix = matrix @ rotation_about_line(ahead * x + [0, 0, z], axis, step)
        turned += step
    return matrix
