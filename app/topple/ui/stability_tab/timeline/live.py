"""Works out frames in the background: the one to show now, and all of them for the track."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from topple.analysis.mass.mechanism import Mechanism
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.frames import Frame, FrameChecker
from topple.common.cache import Cache
from topple.geometry.mesh import Clip
from topple.geometry.transforms import affine_matrix
from topple.report.painting import paint_model
from topple.studies.animation import frame_checker
from topple.studies.evaluate import Evaluation
from topple.studies.source import Source
from topple.studies.study import Study
from topple.ui.stability_tab.state import State, make_state
from topple.ui.viewport.images import decode_texture
from topple.ui.viewport.stage import MovingDisplay, RigidDisplay
from topple.ui.viewport.support import opengl_support
from topple.ui.widgets.worker import Worker

_MOST_KEPT_TRIANGLES = 1_500_000  # Over all frames. They take about 100 bytes each.
_LEAST_COUNTED = 4000  # A frame of fewer triangles takes about as much room as one of this many.
_Key = tuple[Study, Source]


class LiveFrames(QObject):
    shown = Signal(object)  # The state of the frame that was asked for last, or of one shortly before it.
    filled = Signal(object)  # The next frame of the track.
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._frame_worker, self.filler = Worker(self), Worker(self)
        self._checkers, self._display = Cache[_Key, FrameChecker](1), MovingDisplay(opengl_support())
        self._rigid = Cache[Mechanism, RigidDisplay](1)
        self._kept: dict[tuple[str, float], State] = {}  # The track's frames, as far as there is room.

    def show(self, evaluation: Evaluation, study: Study, clip: Clip) -> None:
        """Ask for the study's pose. A frame that is under way is finished first, or a drag would show none."""
        if kept := self._kept.get((clip.name, study.settings.time_s or 0)):
            self.stop_showing()
            self.shown.emit(kept)
        else:
            self._frame_worker.request_next(
                partial(self._state_of, evaluation, study, clip), self.shown.emit, self.failed.emit
            )

    def show_joint(self, evaluation: Evaluation, others: Study, name: str, value: float) -> None:
        """Ask for the pose in which one joint has a value. `others` is the study without any value for that joint."""
        work = partial(self._joint_state, evaluation, others, name, value)
        self._frame_worker.request_next(work, self.shown.emit, self.failed.emit)

    def fill_joint(self, evaluation: Evaluation, others: Study, name: str, values: list[float]) -> None:
        def frames() -> Generator[Frame, None, None]:
            poses = self._checker(others, evaluation.source).poses
            for step, value in enumerate(values):
                yield Frame.of(step, poses.sketch({name: value}))
                if step == 0 and (mechanism := poses.first()[1]):
                    self._rigid_display(mechanism)  # So that the first drag need not wait for it.

        self.filler.request_each(frames(), self.filled.emit, self.failed.emit)

    def stop_showing(self) -> None:
        self._frame_worker.cancel()

    def fill(self, evaluation: Evaluation, study: Study, clip: Clip, times: list[float]) -> None:
        def frames() -> Generator[tuple[Frame, State | None], None, None]:
            checker = self._checker(without_pose(study), evaluation.source)
            keeps = len(times) * max(len(evaluation.body.solid.faces), _LEAST_COUNTED) <= _MOST_KEPT_TRIANGLES
            for time in times:
                posed = replace(study, settings=replace(study.settings, time_s=time))
                check = checker.check(clip, time)
                yield Frame.of(time, check), self._drawable_state(evaluation, posed, check) if keeps else None

        self.filler.request_each(frames(), lambda item: self._add_frame(*item), self.failed.emit)

    def stop_filling(self) -> None:
        self._kept = {}
        self.filler.cancel()

    def _checker(self, study: Study, source: Source) -> FrameChecker:
        return self._checkers.get((study, source), partial(frame_checker, study, source))

    def _rigid_display(self, mechanism: Mechanism) -> RigidDisplay:
        def make() -> RigidDisplay:
            model = mechanism.body_at(mechanism.body.model.joint_values).model
            counts = [len(link.shown.vertices) for link in mechanism.links]
            shown = model.solid.shown._replace(vertices=np.vstack([link.shown.vertices for link in mechanism.links]))
            paint = paint_model(model, decode_texture).paint
            return RigidDisplay(replace(model.solid, shown=shown), counts, opengl_support(), paint)

        return self._rigid.get(mechanism, make)

    def _joint_state(self, evaluation: Evaluation, others: Study, name: str, value: float) -> State:
        poses = self._checker(others, evaluation.source).poses
        check, mechanism = poses.sketch({name: value}), poses.first()[1]
        posed = replace(evaluation, body=check.body, check=check, figure=None)
        if mechanism is None:
            return make_state(posed, None, opengl_support())
        motions = mechanism.motions({key: np.array([each]) for key, each in check.body.model.joint_values.items()})
        shift = affine_matrix(np.eye(3), mechanism.body.solid.origin - check.body.solid.origin)
        return State(
            posed, self._rigid_display(mechanism).moved([shift @ motions[k.joint][0] for k in mechanism.links])
        )

    def _state_of(self, evaluation: Evaluation, study: Study, clip: Clip) -> State:
        check = self._checker(without_pose(study), evaluation.source).check(clip, study.settings.time_s or 0)
        return self._drawable_state(evaluation, study, check)

    def _drawable_state(self, evaluation: Evaluation, study: Study, check: Check) -> State:
        display = self._display.of(check.body.solid, lambda: paint_model(check.body.model, decode_texture).paint)
        return State(replace(evaluation, study=study, body=check.body, check=check, figure=None), display)

    def _add_frame(self, frame: Frame, state: State | None) -> None:
        if state:
            self._kept[str(state.study.settings.animation), frame.time_s] = state
        self.filled.emit(frame)


def without_pose(study: Study) -> Study:
    """Return what all the frames of a study have in common. A height is that of one pose, so then the pose stays."""
    if study.settings.height_mm:
        return study
    return replace(study, settings=replace(study.settings, animation=None, time_s=None))
