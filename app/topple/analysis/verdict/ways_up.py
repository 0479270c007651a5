"""The ways up that a body could be meant to have, the likeliest first.

The candidates are the file's axes, the broadest faces of the hull and the principal axes, each scored on a light
stand-in by the cues in up_cues.py. The ranking depends on the shape and on the file's own up, not on the settings.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.shape.model import Model
from topple.analysis.shape.stand_in import make_stand_in
from topple.analysis.verdict.up_cues import file_cues, score, shape_cues
from topple.balance.settle import contact_candidates, rests_within, settle
from topple.balance.stability import Verdict, judge_stability
from topple.common.choices import UP_AXES
from topple.geometry.arrays import Bools, Floats
from topple.geometry.transforms import euler_angles, euler_matrix, rotation_to_floor, up_frame
from topple.solid.prisms import centre_of_mass

_AXES = np.array([up_frame(axis)[2] for axis in UP_AXES])
_ON_AXIS = math.cos(math.radians(3))  # Nobody sees a lean of less.
_SAME_WAY = math.cos(math.radians(9.5))  # Within the usual lean limit, a model finds its feet by itself.
_LOOKS_THE_SAME = math.cos(math.radians(20))
_ROUGH = math.radians(8)  # How far from the true rest a way up of the stand-in may be.
_CLEARLY = 0.7  # The lead in score at which another way up is suggested: odds of two to one.
_LAID_DOWN = 0.5  # Of its height.
_TWINS = 0.01  # Of the diagonal: ways up whose floors and tops agree so well are two sides of a symmetric shape.


@dataclass(frozen=True, eq=False)
class WayUp:
    """One way to put a body down, and what becomes of it then."""

    frame: Floats  # (3, 3). It turns the file's axes into the world's, as `Body.frame` would with these changes.
    changes: dict[str, Any]  # To the settings: `up` for an axis, else `turn_deg`.
    verdict: Verdict
    tip_angle_deg: float | None  # None if it tips.
    is_current: bool  # Whether the body is this way up now.


def ways_up(body: Body, most: int = 4) -> list[WayUp]:
    """Return at most so many ways up that differ to the eye, the likeliest first."""
    settings, found = body.settings, []
    for up in _ranking_of(body.model).distinct(most):
        changes = changes_for(up, body.up)
        frame = euler_matrix(changes.get("turn_deg", (0, 0, 0))) @ up_frame(changes.get("up", body.up))
        judged = judge_stability(body.outer_points, frame, settings.min_angle_deg, settings.lean_limit_deg)
        is_current = bool(frame[2] @ body.frame[2] > _ON_AXIS)
        found.append(WayUp(frame, changes, judged.verdict, judged.tip_angle_deg, is_current))
    return found


def likelier_up(model: Model) -> Floats | None:
    """Return the unit vector, in the file's axes, that is clearly likelier to be up than the file's own, if any is."""
    return _ranking_of(model).clear_winner


def _ranking_of(model: Model) -> "_Ranking":
    return model.kept("ways up", lambda: _Ranking(model))


class _Ranking:
    """The candidates for up, as unit vectors in the file's axes, with their scores."""

    def __init__(self, model: Model) -> None:
        self._solid, self._own = model.solid, UP_AXES.index(model.mesh.up)
        stand_in = make_stand_in(model.solid)
        principal = np.linalg.eigh(stand_in.spread).eigenvectors.T
        self._ups = np.vstack([_AXES, stand_in.resting_ups(), principal, -principal])
        self._cues = shape_cues(stand_in, self._ups) | file_cues(self._ups, _AXES[self._own], model.mesh.up_declared)
        heights = self._ups @ stand_in.outline.T
        self._extents = np.column_stack([heights.min(axis=1), heights.max(axis=1)])
        self._scores = np.where(self._lays_down_a_column, -np.inf, score(self._cues))

    @property
    def _lays_down_a_column(self) -> Bools:
        """Which candidates would lay down what stands tall on a flat sole. It was put so on purpose, however slim."""
        own = {name: values[self._own] for name, values in self._cues.items()}
        heights = np.ptp(self._extents, axis=1)
        is_column = own["sole"] > 0.5 and own["steady"] > 0 and own["height"] > 0
        lays_down: Bools = is_column & (heights < _LAID_DOWN * heights[self._own])
        return lays_down

    @cached_property
    def clear_winner(self) -> Floats | None:
        """The likeliest up, if it leads all that are near the file's own by a clear margin."""
        best, own = int(self._scores.argmax()), _AXES[self._own]
        if self._scores[best] < self._scores[self._ups @ own > _SAME_WAY].max() + _CLEARLY:
            return None
        up = self._exact(best)
        return None if up @ own > _SAME_WAY else up

    def distinct(self, most: int) -> list[Floats]:
        """Return the likeliest ups. One that only shows another side of a symmetric shape comes after the rest."""
        chosen, twins, ups = list[int](), list[int](), self._ups
        is_usual = (self._cues["own"] + self._cues["y_or_z"] + self._cues["upside_down"]) > 0.99
        for index in np.argsort(-self._scores.round(9), kind="stable").tolist():
            # The file's own up stays on offer beside a small turn of it.
            if (ups[chosen + twins] @ ups[index] > (_ON_AXIS if index == self._own else _LOOKS_THE_SAME)).any():
                continue
            is_twin = (np.abs(self._extents[chosen] - self._extents[index]).max(axis=1) < _TWINS).any()
            (twins if is_twin and not is_usual[index] else chosen).append(index)
        return [self._exact(index) for index in (chosen + twins)[:most]]

    def _exact(self, index: int) -> Floats:
        """Return a candidate, moved to where the solid itself rests if that is close by. An axis stays as it is."""
        up: Floats = self._ups[index]
        if (_AXES @ up).max() > _ON_AXIS:
            return up
        points = contact_candidates(self._solid.vertices, -up, _ROUGH) - centre_of_mass(self._solid.moments)
        if rests_within(points, -up, _ROUGH) and (rolls := settle(points, -up)):
            return -rolls[-1].down_after(rolls[-1].angle)
        return up


def changes_for(up: Floats, axis_now: str) -> dict[str, Any]:
    """Return the settings that turn a unit vector up. The model then faces as it would with the nearest axis up."""
    nearest = int((_AXES @ up).argmax())
    if _AXES[nearest] @ up > _ON_AXIS:
        return {"up": UP_AXES[nearest]}
    frame = up_frame(UP_AXES[nearest])
    turn = euler_angles(rotation_to_floor(frame @ -up) @ frame @ up_frame(axis_now).T)
    return {"turn_deg": tuple(round(angle, 2) + 0.0 for angle in turn)}
