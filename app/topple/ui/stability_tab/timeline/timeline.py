"""Choose a clip, drag or play through it, and go to its steadiest or its worst frame."""

from bisect import bisect_left
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QComboBox, QFrame

from topple.analysis.shape.posing import frame_times
from topple.analysis.verdict.frames import Frame
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Clip
from topple.studies.animation import USUAL_FPS
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.state import State
from topple.ui.stability_tab.timeline.live import LiveFrames, without_pose
from topple.ui.stability_tab.timeline.track import FrameTrack
from topple.ui.widgets.inputs import Choice
from topple.ui.widgets.layout import button, column, row, with_role
from topple.ui.widgets.live_label import LiveLabel
from topple.ui.widgets.playback import Playback

_MOST_STEPS = 1800  # A clip of over a minute gets fewer frames a second.
_TRAIL_FRAMES = 45


class Timeline(QFrame):
    track_changed = Signal()

    def __init__(self, controller: StudyController, show_frame: Callable[[State], object]) -> None:
        super().__init__()
        with_role(self, "bar").hide()
        self._controller, self.live, self.track = controller, LiveFrames(self), FrameTrack()
        self.playback = Playback(self.track, self._speed, lambda step, _: self._go_to(step))
        self.clip = Choice("Clip", {}, self._choose_clip)
        self.clip.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.clip.setMinimumContentsLength(8)
        self.clip.setMaximumWidth(220)
        self.time = LiveLabel("muted", Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.best = button("Steadiest", lambda: self._go_to_extreme(max), "Go to the frame that takes the most tilt.")
        self.worst = button("Worst", lambda: self._go_to_extreme(min), "Go to the frame that is nearest to falling.")
        controls = row(self.playback.backwards, self.playback.forwards, spacing=4)
        controls.insertWidget(0, self.clip, 2)
        controls.addLayout(row(self.time, self.best, self.worst, spacing=4, grow=self.time), 3)
        controls.setContentsMargins(8, 0, 8, 6)
        self.setLayout(column(self.track, controls, spacing=0))
        self._shown_clip: Clip | None = None
        self._times = [0.0]
        self._filled_for: object = None
        self.track.moved.connect(self._move_to)
        self.live.shown.connect(show_frame)
        self.live.filled.connect(self._add_frame)
        self.live.failed.connect(self._note_failure)
        controller.changed.connect(self._follow_study)
        controller.opened.connect(self.playback.pause)

    def trail(self, state: State) -> Floats:
        """Return where the centre of mass was before a state's frame (n, 3), on the floor's axes of that frame."""
        time_s, frames = state.study.settings.time_s or 0, self.track.frames
        earlier = [frame for frame in frames if frame.time_s <= time_s][-_TRAIL_FRAMES:]
        if not (earlier and state.check and state.study.settings.animation):
            return np.zeros((0, 3))
        points = (np.array([frame.center_of_mass for frame in earlier]) - state.body.centre) @ state.body.frame.T
        return np.column_stack([points[:, :2], [frame.center_height for frame in earlier]])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.playback.take_key(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.playback.pause()

    def _speed(self) -> Fraction:
        return Fraction(self.track.total / (self._times[-1] or 1))

    def _choose_clip(self, name: str | None) -> None:
        self.playback.pause()
        self._controller.edit(animation=name)
        self._controller.check()
        self.track.setFocus()

    def _move_to(self, step: int) -> None:
        self.playback.pause()
        self._go_to(step)

    def _go_to(self, step: int) -> None:
        document, clip = self._controller.document, self._shown_clip
        if not (document and clip):
            return
        try:
            self._controller.edit_in_passing(self, animation=clip.name, time_s=self._times[step])
        except ToppleError as error:
            self._note_failure(str(error))
            return
        self._show_position()
        self.live.show(document.evaluation, document.study.figure, clip)

    def _go_to_extreme(self, choose: Callable[..., int]) -> None:
        frames = self.track.frames
        self._move_to(choose(range(len(frames)), key=lambda step: frames[step].steadiness))

    def _follow_study(self) -> None:
        self.live.stop_showing()
        self._show_position()

    def _show_position(self) -> None:
        """Show the clip and the time that have been asked for, and start to fill the track if it is out of date."""
        document = self._controller.document
        clips = document.evaluation.source.mesh.clips if document and not document.study.figure.steps else ()
        self.setVisible(bool(clips))
        if not (document and clips):
            self._clear_track(None)
            return
        study, source = document.study.figure, document.evaluation.source
        chosen = next((each for each in clips if each.name == study.settings.animation), None)
        if (clip := chosen or clips[0]) is not self._shown_clip:
            self._shown_clip = clip
            self._times = frame_times(clip, min(USUAL_FPS, _MOST_STEPS / (clip.duration_s or 1)))
            self.clip.offer({None: "Rest pose"} | {each.name: each.name for each in clips})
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
