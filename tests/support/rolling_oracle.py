"""Rolls bare points on a slope in small steps, with no hull, as an oracle for the tip angle."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from topple.balance.polygons import convex_hull_2d, nearest_edge

STEP, LIMIT = math.radians(0.25), math.radians(10)


def rolled_to_rest(points, turn, slope, is_push):
    """Return the rotation in which points rest under a load (2,), or None if they turn past the lean limit."""
    for _ in range(3000):
        placed = points @ turn.T
        floor = placed[:, 2].min()
        gaps, plumb = placed[:, 2] - floor, slope * (1 if is_push else -floor)
        touching = gaps < 1e-8
        contacts = placed[touching, :2] - plumb
        margin, nearest = nearest_edge(contacts[convex_hull_2d(contacts)])
        if margin > -1e-9:
            return turn
        toward = nearest / margin
        ahead = (placed[~touching, :2] - nearest - plumb) @ toward
        angle = np.arctan2(gaps[~touching], ahead).min(initial=STEP)
        turn = Rotation.from_rotvec(angle * np.array([-toward[1], toward[0], 0])).as_matrix() @ turn
        if turn[2, 2] < math.cos(LIMIT):
            return None
    return None


def load_that_topples(points, azimuth_deg, is_push):
    """Raise the load in steps, which shrink whenever one is too much. The centre of mass is at the origin."""
    heading = np.array([math.cos(math.radians(azimuth_deg)), math.sin(math.radians(azimuth_deg))])
    turn, load, step = np.eye(3), 0.0, 0.02 * (-points[:, 2].min() if is_push else 1)
    least = step / 200
    while step > least:
        if (rest := rolled_to_rest(points, turn, heading * (load + step), is_push)) is None:
            step /= 4
        else:
            turn, load = rest, load + step
    return load


def tilt_that_topples(points, azimuth_deg):
    return math.degrees(math.atan(load_that_topples(points, azimuth_deg, False)))
