"""The ways up that a body could be meant to have, the likeliest first."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from topple.analysis.mass.body import Body
from topple.balance.hull import hull_vertex_indices
from topple.balance.poses import find_poses
from topple.balance.stability import Verdict, judge_stability
from topple.common.choices import UP_AXES
from topple.geometry.arrays import Floats, subsample
from topple.geometry.transforms import euler_angles, euler_matrix, rotation_to_floor, up_frame

_AXES = np.array([up_frame(axis)[2] for axis in UP_AXES])
_ON_AXIS = math.cos(math.radians(3))
_SAME_WAY = math.cos(math.radians(10))


@dataclass(frozen=True, eq=False)
class WayUp:
    """One way to put a body down, and what becomes of it then."""

    frame: Floats  # (3, 3). It turns the file's axes into the world's, as `Body.frame` would with these changes.
    changes: dict[str, Any]  # To the settings: `up` for an axis, else `turn_deg`.
    verdict: Verdict
    tip_angle_deg: float | None  # None if it tips.
    is_current: bool  # Whether the body is this way up now.


def ways_up(body: Body, most: int = 4) -> list[WayUp]:
    """Return at most so many ways up, the likeliest first."""
    points = subsample(body.outer_points, 5000)
    poses = find_poses(points[hull_vertex_indices(points)], body.settings.lean_limit_deg)
    ups = [up_frame(body.model.mesh.up)[2]]
    for up in (*(-np.array(pose.down) for pose in poses), *_AXES):
        if (np.array(ups) @ up).max() < _SAME_WAY:
            ups.append(up)
    return [_way_up(body, up) for up in ups[:most]]


def _way_up(body: Body, up: Floats) -> WayUp:
    """Return the way up for a unit vector in the file's axes. It faces as its nearest axis does."""
    settings, nearest = body.settings, int((_AXES @ up).argmax())
    frame = up_frame(UP_AXES[nearest])
    changes: dict[str, Any] = {"up": UP_AXES[nearest]}
    if _AXES[nearest] @ up < _ON_AXIS:
        turn = euler_angles(rotation_to_floor(frame @ -up) @ frame @ up_frame(body.up).T)
        changes = {"turn_deg": tuple(round(angle, 2) + 0.0 for angle in turn)}
        frame = euler_matrix(changes["turn_deg"]) @ up_frame(body.up)
    judged = judge_stability(body.outer_points, frame, settings.min_angle_deg, settings.lean_limit_deg)
    return WayUp(frame, changes, judged.verdict, judged.tip_angle_deg, bool(frame[2] @ body.frame[2] > _ON_AXIS))
