"""The frames of a clip, or of a joint's sweep, each checked as a statue."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.part_names import chosen_parts
from topple.analysis.shape.model import Model
from topple.analysis.shape.posing import load_motion
from topple.analysis.shape.prepare import Preparer
from topple.analysis.verdict.check import Check, check_model, check_objects, leading_check
from topple.analysis.verdict.joint_poses import PoseChecker, Sweep
from topple.common.declarations import Stage
from topple.common.progress import checkpoint
from topple.geometry.mesh import Clip, Mesh
from topple.solid.reposing import Reposer

_LATER_REPAIRS_KEPT = 2
_NEAR_DEG = 0.05  # Well beyond what quick weighing moves an angle by, which is thousandths of a degree.
_NEAR_SHARE = 0.01  # The same, for what a test achieves.
_SOME_MOMENT = 0.382  # Of a clip. At its start, limbs often touch that are about to part.


@dataclass(frozen=True, kw_only=True)
class Frame:
    """The fields are the keys of a frame in `topple frames --json`, and mean what they do in a `Result`."""

    time_s: float
    verdict: Literal["stands", "precarious", "tips"]
    tip_angle_deg: float | None
    center_of_mass: list[float]
    leans: bool
    too_close_to_call: bool
    margin: float
    center_height: float  # Above the floor.
    tests_passed: bool | None = None  # None if there are no tests.
    joints: dict[str, float] = field(default_factory=dict)
    lifts_early: bool = False

    @classmethod
    def of(cls, time_s: float, check: Check) -> "Frame":
        result = check.result
        return cls(
            time_s=time_s,
            verdict=result.verdict,
            tip_angle_deg=result.tip_angle_deg,
            center_of_mass=result.center_of_mass,
            leans=result.leans,
            too_close_to_call=result.too_close_to_call,
            margin=result.margin,
            center_height=check.stability.extent.centre_height,
            tests_passed=all(each["passed"] for each in result.tests) if result.tests else None,
            joints=result.joints,
            lifts_early=result.lifts_early,
        )

    @property
    def stands(self) -> bool:
        return self.verdict == "stands"

    @property
    def steadiness(self) -> tuple[bool, bool, bool, bool, float]:
        """A key that sorts frames from the worst to the steadiest. Of two that tip, the one farther over is worse."""
        angle = (
            math.degrees(math.atan2(self.margin, self.center_height))
            if self.tip_angle_deg is None
            else self.tip_angle_deg
        )
        is_steady = self.stands and not (self.leans or self.lifts_early or self.too_close_to_call)
        return self.verdict != "tips", self.stands, self.tests_passed is not False, is_steady, round(angle, 6)


@dataclass(frozen=True, kw_only=True)
class Animation:
    """The fields are the keys of an animation in `topple frames --json`. One with an `error` has no frames."""

    name: str
    duration_s: float
    best_time_s: float | None = None
    worst_time_s: float | None = None
    frames: list[Frame] = field(default_factory=list)
    error: str | None = None

    @classmethod
    def of(cls, clip: Clip | Sweep, frames: list[Frame]) -> "Animation":
        best, worst = (choose(frames, key=lambda frame: frame.steadiness).time_s for choose in (max, min))
        return cls(name=clip.name, duration_s=clip.duration_s, best_time_s=best, worst_time_s=worst, frames=frames)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"frames": [vars(each).copy() for each in self.frames]}


class FrameChecker:
    """Checks a mesh at any moment of its clips or its joints' sweeps. It repairs the mesh once, where that will do.

    Any thread may ask it. The settings must give a scale, not a height, or each frame would have a size of its own.
    """

    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        self._preparer, self._settings, self._file = Preparer(preparer.mesh, preparer.file), settings, preparer.file
        self._shared = preparer  # It has the model in the settings' own pose, which a clip's frames would crowd out.
        self._repairs: tuple[Reposer, ...] = ()
        # Shells, supports and pieces are found anew in each pose, so the triangles may not be those of an earlier one.
        self._keeps_triangles = not (settings.shaping(Stage.CLEANING, Stage.SHELLS).last_stage or settings.separate)

    @cached_property
    def poses(self) -> PoseChecker:
        """The checker for any values of the joints."""
        return PoseChecker(self._shared, self._settings)

    def check(self, clip: Clip | Sweep, time_s: float, is_quick: bool = False) -> Check:
        """Return the check of one frame. Near a limit it is weighed in full, so that its verdict is that of `check`.

        `is_quick` is for dragging a joint, and is as for `PoseChecker.check`.
        """
        if isinstance(clip, Sweep):
            return self.poses.check({clip.name: clip.value_at(time_s)}, is_quick)
        checkpoint()
        settings = replace(self._settings, animation=clip.name, time_s=time_s)
        mesh = self._preparer.mesh_for(settings)
        if self._keeps_triangles and not settings.given_joints:
            if not self._repairs:
                self._repair(replace(settings, time_s=_SOME_MOMENT * clip.duration_s))
            solid = next((solid for each in self._repairs if (solid := each.solid_at(mesh.vertices))), None)
            if solid is None or self._is_at_rest(clip, mesh):
                return check_model(self._repair(settings), settings)
            quick = check_model(Model(self._file, mesh, chosen_parts(mesh, settings), solid), settings)
            if not (solid.overlaps and _is_near_a_limit(quick)):
                return quick
        return leading_check(check_objects(mesh, self._preparer.models_for(settings), settings), settings.object_name)

    def _is_at_rest(self, clip: Clip, mesh: Mesh) -> bool:
        rest = load_motion(clip).mesh.vertices
        return bool(abs(mesh.vertices[: len(rest)] - rest).max() <= 1e-6 * abs(rest).max())

    def _repair(self, settings: Settings) -> Model:
        """Return the model in a pose, and keep its repair behind the first, whose pose is the least special."""
        mesh = self._preparer.mesh_for(settings)
        parts = chosen_parts(mesh, self._settings)
        same = (each.solid for each in self._repairs if each.is_for(mesh.vertices))
        if solid := next(same, None):
            return Model(self._file, mesh, parts, solid)
        model = self._preparer.models_for(settings)[None]
        repair = Reposer(model.solid, mesh.vertices, mesh.only(parts).faces)
        self._repairs = (*self._repairs[:1], *self._repairs[1:][-_LATER_REPAIRS_KEPT:], repair)
        return model


def _is_near_a_limit(check: Check) -> bool:
    result = check.result
    if result.tip_angle_deg is None:
        return abs(math.degrees(math.atan2(result.margin, check.stability.extent.centre_height))) < _NEAR_DEG
    if any(abs(each["achieved"] / each["required"] - 1) < _NEAR_SHARE for each in result.tests):
        return True
    return min(result.tip_angle_deg, abs(result.tip_angle_deg - result.min_angle_deg)) < _NEAR_DEG
