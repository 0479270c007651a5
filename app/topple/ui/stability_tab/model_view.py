"""The model on its floor: chooses the scene, plays the fall, and hands on clicks and drags."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, Qt, QTimer, QVariantAnimation, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QWidget

from topple.geometry.arrays import Floats, subsample
from topple.geometry.transforms import rotation_matrix, transform_points
from topple.solid.solid import Finding
from topple.solid.surface import Surface, flat_surface
from topple.studies.edits import turn_by
from topple.ui.stability_tab import markers
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.joint_marks import paint_axis
from topple.ui.stability_tab.scenes import HIGHLIGHT, Scene, finished_stage, standing, with_ghost
from topple.ui.stability_tab.selection import PartSelection
from topple.ui.stability_tab.state import State
from topple.ui.stability_tab.timeline.timeline import Timeline
from topple.ui.stability_tab.up_strip import UpStrip
from topple.ui.stability_tab.view_bar import ViewBar
from topple.ui.viewport.drag import Drag
from topple.ui.viewport.stage import Layer
from topple.ui.viewport.support import opengl_support
from topple.ui.viewport.viewport import Grabber, Project, Viewport
from topple.ui.widgets.drawing import draw_dot
from topple.ui.widgets.layout import column, label

Picker = Callable[[Floats, Floats], object]  # Takes a point of the solid, and the normal there.
_FALL_MS, _LYING_MS, _HELD_MS = 1100, 600, 500
_NO_OPENGL = "The 3D view needs OpenGL 3.3, which is not available here.\nThe verdict and the plots still work."


class ModelView(QWidget):
    frame_shown = Signal(object)  # The result of a frame, while the timeline moves.
    point_withheld = Signal()  # The user was asked for a point, and has cancelled.

    def __init__(self, controller: StudyController) -> None:
        super().__init__()
        self._controller = controller
        self.viewport = Viewport() if opengl_support() != "none" else None
        self.bar = ViewBar(controller, self.viewport.look_from if self.viewport else None, self.play_fall)
        self.bar.markers_changed.connect(self.redraw)
        self.up, self.units, self.replay = self.bar.up, self.bar.units, self.bar.replay
        self.selection = PartSelection(controller, self.viewport, self.ask_for_point, self)
        self.notice = label(_NO_OPENGL, "muted")
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        if viewport := self.viewport:
            controller.opened.connect(partial(viewport.look_from, "3D"))
            controller.asked.connect(viewport.delay_detail)
            viewport.picked.connect(self._pick)
            viewport.turned.connect(self._turn)
            viewport.grabber = self._grab
        shown = self.viewport or self.notice
        self.timeline = Timeline(controller, self._show_frame)
        self.timeline.track_changed.connect(self.redraw)
        self.up_strip = UpStrip(controller, self.bar.ways_up, self.bar.clay)
        self.selection.selected.connect(self.timeline.choose_joint)
        self.setLayout(column(shown, self.timeline, self.up_strip, spacing=0, grow=shown))
        self.fall = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_FALL_MS + _LYING_MS)
        self._held = QTimer(self, singleShot=True, interval=_HELD_MS)
        for moment in (self.fall.valueChanged, self.fall.finished, self._held.timeout, self.selection.lit):
            moment.connect(self.redraw)
        self._state: State | None = None
        self._special: Scene | None = None
        self._frame: State | None = None  # While the timeline moves, in place of the state.
        self._highlight: tuple[Surface, Floats] | None = None
        self._extras: tuple[Surface, Floats] | None = None  # What is on offer to be left out.
        self._picker: Picker | None = None
        self.grabber: Grabber | None = None  # For drags on a special scene.
        self._prompt, self._drag = "", object()
        controller.changed.connect(self._show_state)
        controller.opened.connect(self._present)

    def play_fall(self) -> None:
        self.fall.stop()
        self.fall.start()

    def show_special(self, scene: Scene | None, prompt: str = "") -> None:
        """In place of the model as it stands, until the state changes."""
        self._special, self._prompt = scene, prompt
        self.replay.setEnabled(scene is None)
        self.fall.stop()
        self.redraw()

    def frame_scenes(self, *scenes: Scene) -> None:
        """Make room for them all; with none, for the model and where it falls."""
        if (state := self._state) and self.viewport:
            shown = scenes or [standing(state, state.placement(end)) for end in ((0, 1) if state.tips else (0,))]
            stages = [scene.stage for scene in shown]
            self.viewport.frame_points(
                np.vstack([transform_points(s.tilt @ s.shift @ s.placement, s.display.shadow_points) for s in stages])
            )

    def ask_for_point(self, picker: Picker | None, prompt: str = "") -> None:
        """The next click on the model goes to `picker`; None withdraws the question."""
        self._picker = picker
        if self.viewport:
            self.viewport.setCursor(Qt.CursorShape.CrossCursor if picker else Qt.CursorShape.ArrowCursor)
            if picker:
                self.viewport.setFocus()
        self.show_special(None, prompt and f"{prompt} Enter picks the middle of the view; Esc cancels.")

    def withdraw_question(self) -> None:
        """Stop waiting for a point, if the view is doing so."""
        if self._picker:
            self.ask_for_point(None)
            self.point_withheld.emit()

    def highlight(self, finding: Finding | None) -> None:
        self._highlight = _marked(finding.triangles) if finding else None
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()

    def redraw(self) -> None:
        state, viewport = self._frame or self._state, self.viewport
        if state is None or viewport is None:
            return
        scene = self._special or self._plain_scene(state)
        highlight = None if self._special or self._frame else self._highlight or self._extras
        stage = finished_stage(scene, self.bar.hidden, self.bar.section.isChecked())
        stage = replace(stage, is_clay=self.bar.clay.isChecked())
        if self._shows_model and not self._frame:
            stage = replace(stage, layers=(*stage.layers, *self.selection.layers(stage.placement)))
        if highlight:
            stage = replace(stage, layers=(*stage.layers, Layer(highlight[0], stage.placement, HIGHLIGHT, 0.85, True)))

        def overlay(painter: QPainter, project: Project) -> None:
            axes = (stage.tilt @ stage.placement)[:3, :3]
            markers.paint_axes(painter, viewport.matrices()[0], axes / np.linalg.norm(axes[0]), viewport.height())
            if highlight:  # Dots, as the triangles may be too small to see.
                for place in project(transform_points(stage.placement, highlight[1])):
                    draw_dot(painter, place, 2.5, HIGHLIGHT)
            marks = markers.Marks(painter, project, self.bar.hidden)
            if not self._special:
                markers.paint_trail(marks, self.timeline.trail(state))
            if self._shows_model and self.timeline.joint:
                paint_axis(marks, state, stage.placement, self.timeline.joint.name)
            scene.overlay(marks)
            marks.paint_labels(viewport.rect().toRectF())
            if self._prompt:
                markers.paint_prompt(painter, self._prompt, viewport.width())

        viewport.show_stage(stage, overlay)

    @property
    def _shows_model(self) -> bool:
        """Whether the scene has the model as it is, standing or under a test, so that its parts can be pointed at."""
        return self._special is None or self._special.state is self._state

    def _plain_scene(self, state: State) -> Scene:
        if self._frame:
            scene = standing(state, state.placement())
        elif self._held.isActive():
            scene = standing(state, state.as_put_down())
        elif self.fall.state() == QVariantAnimation.State.Running:
            share = QEasingCurve(QEasingCurve.Type.InQuad).valueForProgress(min(self.fall.currentTime() / _FALL_MS, 1))
            scene = standing(state, state.placement(share))
        else:
            return with_ghost(state)
        return replace(scene, stage=replace(scene.stage, in_motion=True))

    def _show_frame(self, frame: State) -> None:
        self._frame = frame
        self.show_special(None)
        self.frame_shown.emit(frame.evaluation.result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.timeline.isVisible():
            self.timeline.keyPressEvent(event)
        else:
            event.ignore()

    def _show_state(self) -> None:
        before, state = self._state, self._controller.state
        assert state
        self.bar.show_body(state.figure)
        was_moving, self._frame = self._frame is not None, None
        if state is before:
            if was_moving:
                self.redraw()
            return
        self._state = state
        extras = [each.triangles for each in state.evaluation.findings if each.kind == "extra"]
        self._extras = _marked(np.concatenate(extras)) if extras else None
        self.replay.setVisible(state.tips and self.viewport is not None)
        self.ask_for_point(None)
        if before and before.evaluation.source is state.evaluation.source and not self._held.isActive():
            is_turned = not np.array_equal(before.body.frame, state.body.frame)
            is_posed = before.study.steps == state.study.steps and _pose(before) != _pose(state)
            if not is_posed and (is_turned or before.display is not state.display or before.tips != state.tips):
                self._present()
            elif state.study.settings.worst and before.body.model.joint_values != state.body.model.joint_values:
                self.frame_scenes()  # An arm may now reach out of the view.

    def _present(self) -> None:
        self.frame_scenes()
        if self._state and self._state.tips and self.viewport:
            self.play_fall()

    def _pick(self, point: Floats, normal: Floats) -> None:
        if picker := self._picker:
            self.ask_for_point(None)
            picker(point, normal)
        elif self._shows_model:
            self.selection.select_at(point)

    def _grab(self, point: Floats) -> Callable[[Drag], object] | None:
        if self._special and (self.grabber or not self._shows_model):
            return self.grabber(point) if self.grabber else None
        return self.selection.grab(point)

    def _turn(self, vector: Floats, begins: bool) -> None:
        if begins:
            self._drag = object()
        if angle := float(np.linalg.norm(vector)):
            self._held.start()
            turn = turn_by(self._controller.settings, rotation_matrix(vector / angle, angle))
            self._controller.edit(self._drag, **turn)


def _marked(triangles: Floats) -> tuple[Surface, Floats]:
    """Return triangles as a surface to highlight, and the places of some dots on them."""
    return flat_surface(triangles), subsample(triangles, 300).mean(axis=1)


def _pose(state: State) -> tuple[object, ...]:
    settings = state.study.settings
    return settings.animation, settings.time_s, settings.moves, settings.joints
