"""The ways up that a body could be meant to have, the likeliest first.

The candidates are the file's axes, the broadest faces of the hull and the principal axes, each scored on a light
stand-in by the cues in up_cues.py. The ranking depends on the shape and on the file's own up, not on the settings.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.shape.model import Model
from topple.analysis.shape.stand_in import make_stand_in, spread_of
from topple.analysis.verdict.up_cues import file_cues, score, shape_cues
from topple.balance.settle import contact_candidates, rests_within, settle
from topple.balance.stability import Verdict, judge_stability
from topple.common.choices import UP_AXES
from topple.geometry.arrays import Floats
from topple.geometry.transforms import euler_angles, euler_matrix, rotation_to_floor, up_frame
from topple.solid.prisms import centre_of_mass
from topple.solid.solid import Solid

_AXES = np.array([up_frame(axis)[2] for axis in UP_AXES])
_ON_AXIS = math.cos(math.radians(3))  # Nobody sees a lean of less.
_SAME_WAY = math.cos(math.radians(9.5))  # Within the usual lean limit, a model finds its feet by itself.
_LOOKS_THE_SAME = math.cos(math.radians(20))
_ROUGH = math.radians(8)  # How far from the true rest a way up of the stand-in may be.
_CLEARLY = 0.7  # The lead in score at which another way up is suggested: odds of two to one.
_FIRMLY = 0.5  # The cue for steadiness at a tip angle of 5 degrees.
_FLAT_SOLE = 0.5  # The cue for a sole of 4% of the area seen from above.
# With all these cues, it stands as furniture does: firmly, on a flat sole nearly as wide as itself, with level faces.
_FURNITURE = {"sole": 0.95, "footprint": 0.75, "steady": 0.9, "level": 0.4}
_MIX_UP = 1.0  # Once another axis is wanted, the other of Y and Z gains this if the model stands on it.
_PEBBLE = 0.98  # Of the ellipsoid. A can holds 0.93 of it, and a box 0.89.
_LAID_DOWN = 0.9  # Of its height.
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
    return None if _is_pebble(model.solid) else _ranking_of(model).clear_winner


def _is_pebble(solid: Solid) -> bool:
    """Return whether it is so nearly an ellipsoid that it has no way up. Nothing else with its spread holds as much."""
    ellipsoid = 4 / 3 * math.pi * math.sqrt(abs(np.linalg.det(5 * spread_of(solid))))
    return solid.volume / solid.diagonal**3 > _PEBBLE * ellipsoid


def _ranking_of(model: Model) -> "_Ranking":
    return model.kept("ways up", lambda: _Ranking(model.solid, model.mesh.up, model.mesh.up_declared))


class _Candidates(NamedTuple):
    """Unit vectors (k, 3), in the file's axes, that may be up."""

    ups: Floats
    scores: Floats
    extents: Floats  # (k, 2), the heights of the floor and the top, from the centroid.


class _Ranking:
    """The scores of a solid's ways up. Those that are no axis are worked out only when they are needed."""

    def __init__(self, solid: Solid, own_axis: str, is_declared: bool) -> None:
        self._solid, self._stand_in = solid, make_stand_in(solid)
        self._own, self._is_declared = UP_AXES.index(own_axis), is_declared
        self._axis_cues = self._cues(_AXES)
        self._own_cues = {name: float(values[self._own]) for name, values in self._axis_cues.items()}

    def _cues(self, ups: Floats) -> dict[str, Floats]:
        return shape_cues(self._stand_in, ups) | file_cues(ups, _AXES[self._own], self._is_declared)

    @cached_property
    def _all(self) -> _Candidates:
        """Every candidate, beginning with the axes."""
        principal = np.linalg.eigh(self._stand_in.spread).eigenvectors.T
        others = np.vstack([self._stand_in.resting_ups(), principal, -principal])
        axes, cues = self._axis_cues, self._cues(others)
        ups, scores = np.vstack([_AXES, others]), np.append(score(axes), score(cues))
        heights, own = ups @ self._stand_in.outline.T, self._own_cues
        is_on_sole = own["sole"] > _FLAT_SOLE and own["steady"] > 0
        if is_on_sole and own["height"] > 0:  # It was put so on purpose, however slim it is.
            scores[np.ptp(heights, axis=1) < _LAID_DOWN * np.ptp(heights[self._own])] = -np.inf
        if is_on_sole and own["steady"] > _FIRMLY:  # Nor is what stands well offered a way in which it falls.
            scores[np.append(axes["steady"], cues["steady"]) == 0] = -np.inf
        if scores[: len(_AXES)].max() > max(scores[self._own] + _CLEARLY, scores[len(_AXES) :].max() - _CLEARLY):
            scores[: len(_AXES)] += _MIX_UP * axes["y_or_z"] * (axes["steady"] > _FIRMLY)
        return _Candidates(ups, scores, np.column_stack([heights.min(axis=1), heights.max(axis=1)]))

    @cached_property
    def clear_winner(self) -> Floats | None:
        """The likeliest up, if it leads all that are near the file's own by a clear margin."""
        if self._is_declared and all(self._own_cues[name] > least for name, least in _FURNITURE.items()):
            return None  # A box stands as well on its back, so its shape cannot overrule the file.
        scores, own = score(self._axis_cues), _AXES[self._own]
        if self._own_cues["steady"] > _FIRMLY and scores.max() < scores[self._own] + _CLEARLY:
            return None  # The usual case, which needs no hull: what stands firmly is not tilted.
        ups, scores, _ = self._all
        if scores.max() < scores[ups @ own > _SAME_WAY].max() + _CLEARLY:
            return None
        up = self._exact(ups[scores.argmax()])
        return None if up @ own > _SAME_WAY else up

    def distinct(self, most: int) -> list[Floats]:
        """Return the likeliest ups. One that only shows another side of a symmetric shape comes after the rest."""
        chosen, twins, (ups, scores, extents) = list[int](), list[int](), self._all
        cues = self._axis_cues
        usual = np.flatnonzero(cues["own"] + cues["y_or_z"] + cues["upside_down"] > 0.5)
        to_axes = ups @ _AXES.T
        same_as = np.where(to_axes.max(axis=1) > _ON_AXIS, to_axes.argmax(axis=1), np.arange(len(ups)))
        for index in same_as[np.argsort(-scores, kind="stable")].tolist():
            # The file's own up stays on offer beside a small turn of it.
            if (ups[chosen + twins] @ ups[index] > (_ON_AXIS if index == self._own else _LOOKS_THE_SAME)).any():
                continue
            is_twin = (np.abs(extents[chosen] - extents[index]).max(axis=1) < _TWINS).any()
            (twins if is_twin and index not in usual else chosen).append(index)
        found = list[Floats]()
        for up in (self._exact(ups[index]) for index in chosen + twins):
            found += [up] if all(up @ other < _ON_AXIS for other in found) else []
            if len(found) == most:
                break
        return found

    def _exact(self, up: Floats) -> Floats:
        """Return a candidate, moved to where the solid itself rests, and then to an axis, if they are close by."""
        if (_AXES @ up).max() <= _ON_AXIS:
            points = contact_candidates(self._solid.vertices, -up, _ROUGH) - centre_of_mass(self._solid.moments)
            if rests_within(points, -up, _ROUGH) and (rolls := settle(points, -up)):
                up = -rolls[-1].down_after(rolls[-1].angle)
        nearest: Floats = _AXES[(_AXES @ up).argmax()]
        return nearest if nearest @ up > _ON_AXIS else up


def changes_for(up: Floats, axis_now: str) -> dict[str, Any]:
    """Return the settings that turn a unit vector up. The model then faces as it would with the nearest axis up."""
    nearest = int((_AXES @ up).argmax())
    if _AXES[nearest] @ up > _ON_AXIS:
        return {"up": UP_AXES[nearest]}
    frame = up_frame(UP_AXES[nearest])
    turn = euler_angles(rotation_to_floor(frame @ -up) @ frame @ up_frame(axis_now).T)
    return {"turn_deg": tuple(round(angle, 2) + 0.0 for angle in turn)}
