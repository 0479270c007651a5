"""Choose a clip or a joint, drag or play through it, and go to the steadiest or the worst pose."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QComboBox, QFrame

from topple.analysis.shape.posing import frame_times
from topple.analysis.verdict.frames import Frame
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats
from topple.geometry.joints import Joint
from topple.geometry.mesh import Clip
from topple.studies.animation import USUAL_FPS
from topple.studies.document import Document
from topple.studies.joint_edits import held_values, stops_of
from topple.studies.study import Study
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.state import State
from topple.ui.stability_tab.timeline.live import LiveFrames, without_pose
from topple.ui.stability_tab.timeline.track import FrameTrack
from topple.ui.widgets.inputs import Choice, Number
from topple.ui.widgets.layout import button, column, label, row, with_role
from topple.ui.widgets.live_label import LiveLabel
from topple.ui.widgets.playback import Playback

_MOST_STEPS = 1800  # A clip of over a minute gets fewer frames a second.
_TRAIL_FRAMES = 45
_JOINT_STEPS, _JOINT_STEPS_A_SECOND = 100, 40
_SEARCH = "Search all the joints, wherever they are now, for the pose in which it fares worst."
_FOUND = "This is the worst pose that was found. It is a search, not a proof."


class Timeline(QFrame):
    track_changed = Signal()

    def __init__(self, controller: StudyController, show_frame: Callable[[State], object]) -> None:
        super().__init__()
        with_role(self, "bar").hide()
        self._controller, self.live, self.track = controller, LiveFrames(self), FrameTrack()
        self.playback = Playback(self.track, self._speed, lambda step, _: self._go_to(step))
        self.clip = Choice("Clip or joint", {}, self._choose)
        self.clip.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.clip.setMinimumContentsLength(12)
        self.clip.setMaximumWidth(220)
        self.time = LiveLabel("muted", Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.best = button("Steadiest", lambda: self._go_to_extreme(max), "Go to the frame that takes the most tilt.")
        self.worst = button("Worst", lambda: self._go_to_extreme(min), "Go to the frame that is nearest to falling.")
        self.value = Number("The joint's value", (0, 1), self._type_value, decimals=4)
        self.search, self.note = button("Find the worst pose", self._search, _SEARCH), label(_FOUND, "muted", wrap=True)
        self.note.setContentsMargins(8, 0, 8, 6)
        controls = row(self.playback.backwards, self.playback.forwards, spacing=4)
        controls.insertWidget(0, self.clip, 2)
        controls.addLayout(row(self.value, self.time, self.best, self.worst, self.search, spacing=4, grow=self.time), 3)
        controls.setContentsMargins(8, 0, 8, 6)
        self.setLayout(column(self.track, controls, self.note, spacing=0))
        self.joint: Joint | None = None  # The one on the track, in place of a clip.
        self._joints: dict[str, Joint] = {}
        self._stops, self._gesture = [0.0], object()
        self._shown_clip: Clip | None = None
        self._times = [0.0]
        self._filled_for: object = None
        self._is_searching = False
        self.track.moved.connect(self._move_to)
        self.live.shown.connect(show_frame)
        self.live.filled.connect(self._add_frame)
        self.live.failed.connect(self._note_failure)
        controller.changed.connect(self._follow_study)
        controller.opened.connect(self._start_afresh)

    def choose_joint(self, name: str | None) -> None:
        """Put the named joint on the track, if there is one."""
        if name in self._joints:
            self.playback.pause()
            self.joint, self._gesture = self._joints[name], object()
            self._show_position()
            self.track_changed.emit()

    def trail(self, state: State) -> Floats:
        """Return where the centre of mass was before a state's frame (n, 3), on the floor's axes of that frame."""
        time_s, frames = state.study.settings.time_s or 0, self.track.frames
        earlier = [frame for frame in frames if frame.time_s <= time_s][-_TRAIL_FRAMES:]
        if not (earlier and state.check and state.study.settings.animation) or self.joint:
            return np.zeros((0, 3))
        points = (np.array([frame.center_of_mass for frame in earlier]) - state.body.centre) @ state.body.frame.T
        return np.column_stack([points[:, :2], [frame.center_height for frame in earlier]])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.playback.take_key(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.playback.pause()

    def _speed(self) -> Fraction:
        return Fraction(_JOINT_STEPS_A_SECOND if self.joint else self.track.total / (self._times[-1] or 1))

    def _start_afresh(self) -> None:
        self.playback.pause()
        self.joint = None
        self._show_position()

    def _choose(self, chosen: str | tuple[str] | None) -> None:
        """Take a clip's name, a joint's name in a tuple, or None for the rest pose."""
        self.playback.pause()
        if isinstance(chosen, tuple):
            self.choose_joint(*chosen)
        elif chosen is None and self._joints:
            self._controller.edit(animation=None, joints={}, worst=False)
        else:
            self.joint, self._gesture = None, object()
            self._controller.edit(animation=chosen)
        self._controller.check()
        self.track.setFocus()

    def _search(self) -> None:
        self.playback.pause()
        if self._controller.document:
            self._controller.edit(worst=True, joints={})
            self._is_searching = True
            self._controller.check()

    def _type_value(self, value: float) -> None:
        self.playback.pause()
        self._set_joint(value)

    def _set_joint(self, value: float) -> None:
        if (document := self._controller.document) and (joint := self.joint):
            value, others = min(max(value, joint.low), joint.high), _without_value(document, joint)
            values = dict(others.settings.joints) | {joint.name: value}
            if self._edit(joints=values, worst=False):
                self.live.show_joint(document.evaluation, others, joint.name, value)

    def _edit(self, **changes: object) -> bool:
        """Change the pose in passing, and return whether that could be done."""
        try:
            self._controller.edit_in_passing(self._gesture, **changes)
        except ToppleError as error:
            self._note_failure(str(error))
            return False
        self._show_position()
        return True

    def _move_to(self, step: int) -> None:
        self.playback.pause()
        self._go_to(step)

    def _go_to(self, step: int) -> None:
        document, clip = self._controller.document, self._shown_clip
        if self.joint:
            self._set_joint(self._stops[step])
        elif document and clip and self._edit(animation=clip.name, time_s=self._times[step]):
            self.live.show(document.evaluation, document.study.figure, clip)

    def _go_to_extreme(self, choose: Callable[..., int]) -> None:
        frames = self.track.frames
        self._move_to(choose(range(len(frames)), key=lambda step: frames[step].steadiness))

    def _follow_study(self) -> None:
        self.live.stop_showing()
        if (document := self._controller.document) and document.is_evaluated and self._is_searching:
            self._is_searching, values = False, document.evaluation.body.model.joint_values
            moved = [each for each in self._joints.values() if values.get(each.name, each.rest) != each.rest]
            self.joint = self.joint if self.joint in moved or not moved else moved[0]  # Not a wheel, then.
        self._show_position()

    def _show_position(self) -> None:
        """Show the clip or the joint as it has been asked for, and start to fill the track if it is out of date."""
        document = self._controller.document
        clips = document.evaluation.source.mesh.clips if document and not document.study.figure.steps else ()
        drivers = document.evaluation.body.model.linkage.drivers if document and not document.study.has_fixes else ()
        known, self._joints = self._joints, {each.name: each for each in drivers if each.low < each.high}
        new = [each for name, each in self._joints.items() if name not in known]
        kept = self._joints.get(self.joint.name) if self.joint else None
        first = (
            None if clips else min(self._joints.values(), key=lambda each: each.is_endless, default=None)
        )  # No wheel.
        self.joint = new[0] if len(new) == 1 else kept or first
        self.setVisible(bool(clips or self.joint))
        names = {each.name: each.name for each in clips}
        self.clip.offer({None: "Rest pose"} | names | {(name,): name for name in self._joints})
        for each in (self.best, self.worst, self.value, self.search):
            each.setVisible((each in (self.value, self.search)) == bool(self.joint))
        if document and self.joint:
            self._show_joint(document, self.joint)
        elif document and clips:
            self._show_clip(document, clips)
        else:
            self._clear_track(None)

    def _show_joint(self, document: Document, joint: Joint) -> None:
        settings, body = document.settings, document.evaluation.body
        held = {name.lower(): value for name, value in held_values(settings, body).items()}
        value, self._stops = held.get(joint.name.lower(), joint.rest), stops_of(joint, _JOINT_STEPS)
        self.clip.show_value((joint.name,))
        self.track.show_step(int(np.abs(np.subtract(self._stops, value)).argmin()), _JOINT_STEPS)
        limits = [round(each, self.value.decimals()) for each in (min(joint.low, value), max(joint.high, value))]
        if limits != [self.value.minimum(), self.value.maximum()]:  # Setting them lays out and repaints the window.
            with QSignalBlocker(self.value):
                self.value.setRange(*limits)
        self.value.setSingleStep(self._stops[5] - joint.low)
        self.value.unit = body.model.linkage.unit_of(joint).strip()
        self.value.show_value(value)
        self.time.setText(f" {self.value.unit}")
        self.note.setVisible(settings.worst and not settings.joints and document.is_evaluated)
        others = _without_value(document, joint)
        wanted = (others, document.evaluation.source, joint) if document.is_checking else None
        if wanted != self._filled_for:
            self._clear_track(wanted)
            self.track.min_angle_deg = settings.min_angle_deg
            if wanted:
                self.live.fill_joint(document.evaluation, others, joint.name, self._stops)
        self.track.words = "" if wanted else f"Drag to move {joint.name}, and see where the model stands."

    def _show_clip(self, document: Document, clips: Sequence[Clip]) -> None:
        self.note.hide()
        study, source = document.study.figure, document.evaluation.source
        chosen = next((each for each in clips if each.name == study.settings.animation), None)
        if (clip := chosen or clips[0]) is not self._shown_clip:
            self._shown_clip = clip
            self._times = frame_times(clip, min(USUAL_FPS, _MOST_STEPS / (clip.duration_s or 1)))
        self.clip.show_value(chosen and chosen.name)
        time_s, last = study.settings.time_s or 0, len(self._times) - 1
        self.track.show_step(min(bisect_left(self._times, time_s - 1e-6), last), last)
        self.time.setText(f"  {time_s:.2f} s" if chosen else "")
        if (wanted := chosen and (without_pose(study), source, chosen)) != self._filled_for:
            self._clear_track(wanted)
            self.track.min_angle_deg = study.settings.min_angle_deg
            if chosen:
                self.live.fill(document.evaluation, study, chosen, self._times)
        self.track.words = "" if chosen else "Choose a clip, or drag, to see which poses stand."
        self._show_buttons()

    def _clear_track(self, filled_for: object) -> None:
        self.live.stop_filling()
        self._filled_for, self.track.frames = filled_for, []
        self.track.forget_picture()

    def _add_frame(self, frame: Frame) -> None:
        self.track.frames.append(frame)
        self.track.update()
        self._show_buttons()
        if len(self.track.frames) == self.track.step + 1:
            self.track_changed.emit()

    def _show_buttons(self) -> None:
        for each in (self.best, self.worst):
            each.setEnabled(len(self.track.frames) == len(self._times))

    def _note_failure(self, why: str) -> None:
        self.playback.pause()
        self._controller.failed.emit(why)


def _without_value(document: Document, joint: Joint) -> Study:
    """Return what all the poses on a joint's track have in common."""
    study = document.study
    held = held_values(study.settings, document.evaluation.body, but=joint.name)
    return replace(study, settings=replace(study.settings, joints=held, worst=False), cases=(), case=0)
