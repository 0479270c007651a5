"""This lists all the ways that a body can rest, with their probabilities."""

import math
from dataclasses import dataclass

import numpy as np

from topple.balance.basins import find_basins
from topple.balance.hull import thin_dense_hull
from topple.balance.settle import settle
from topple.balance.tilt import find_support_hull
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats
from topple.geometry.transforms import rotation_to_floor

_SAME_FACE = math.radians(0.5)  # Rests this close are one pose even with no lean allowed.
_NEVER = 1e-7  # A probability that is rounding.


@dataclass(frozen=True, kw_only=True)
class Pose:
    """One way to rest, with the probability of settling there from a random orientation, and its tip angle.

    `down` is the unit vector, in the file's axes, that points at the floor.
    """

    probability: float
    down: list[float]
    tip_angle_deg: float


def find_poses(points: Floats, lean_limit_deg: float) -> list[Pose]:
    """Return the resting poses, likeliest first, of points (n, 3) around the centre of mass at 0.

    The likeliest rest takes in all that are within the lean limit of it, then the likeliest of the others. A dense
    hull is thinned for the probabilities, but each rest and its tip angle are those of all the points.
    """
    downs, shares = find_basins(thin_dense_hull(points))
    near = math.cos(max(math.radians(lean_limit_deg), _SAME_FACE))
    order = np.argsort(-shares, kind="stable")
    downs, shares = downs[order], shares[order]
    pose_downs = np.zeros((0, 3))
    totals: list[float] = []
    while len(downs):
        checkpoint()
        same = downs @ downs[0] >= near
        rolls = settle(points, downs[0])  # From the jittered or thinned hull's facet to the true one.
        down = rolls[-1].down_after(rolls[-1].angle) if rolls else downs[0]
        if (known := pose_downs @ down >= near).any():
            totals[known.argmax()] += shares[same].sum()
        else:
            pose_downs = np.vstack([pose_downs, down])
            totals.append(shares[same].sum())
        downs, shares = downs[~same], shares[~same]
    poses = []
    for index in np.argsort(-np.array(totals), kind="stable"):
        if totals[index] > _NEVER:
            checkpoint()
            feet = find_support_hull(points, rotation_to_floor(pose_downs[index]), math.radians(lean_limit_deg))
            tip_angle, down = feet.tip_angle_deg, pose_downs[index].round(12) + 0.0
            poses.append(Pose(probability=float(totals[index]), down=down.tolist(), tip_angle_deg=tip_angle))
    return poses
