"""The model on its floor: chooses what the 3D view shows, and plays the fall."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, Qt, QVariantAnimation
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from topple.arrays import Floats, thinned
from topple.choices import UP_AXES
from topple.solid.solid import Finding
from topple.space import motion, moved
from topple.surface import Surface, flat_surface
from topple.ui.stability_tab import markers
from topple.ui.stability_tab.bench import Bench, State
from topple.ui.theme import theme
from topple.ui.viewport.stage import Layer, Stage
from topple.ui.viewport.support import opengl_support
from topple.ui.viewport.viewport import VIEWS, Project, Viewport
from topple.ui.widgets.drawing import dot
from topple.ui.widgets.inputs import Choice
from topple.ui.widgets.layout import button, column, frame, label, row

_FALL_MS, _LYING_MS = 1100, 600
_HIGHLIGHT = "#f0359b"
_NO_OPENGL = "The 3D view needs OpenGL 3.3, which is not available here.\nThe verdict and the plots still work."


class ModelView(QWidget):
    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench = bench
        self.viewport = Viewport() if opengl_support() != "none" else None
        self.up = Choice("Up axis", {axis: axis.upper() for axis in UP_AXES}, lambda up: bench.edit(up=up))
        self.replay = button("Replay the fall", self.play_fall)
        self.controls = row(label("Up", "muted"), self.up, self.replay, None, margin=7)
        self.notice = label(_NO_OPENGL, "muted")
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        if viewport := self.viewport:
            for name in VIEWS:
                self.controls.addWidget(button(name, partial(viewport.look_from, name)))
        shown = self.viewport or self.notice
        self.setLayout(column(shown, frame(self.controls, "bar"), spacing=0, grow=shown))
        self.fall = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_FALL_MS + _LYING_MS)
        self.fall.valueChanged.connect(self.redraw)
        self.fall.finished.connect(self.redraw)
        self._state: State | None = None
        self._highlight: tuple[Surface, Floats] | None = None
        bench.changed.connect(self._show_state)
        if self.viewport:
            bench.opened.connect(partial(self.viewport.look_from, "3D"))

    def play_fall(self) -> None:
        self.fall.stop()
        self.fall.start()

    def highlight(self, finding: Finding | None) -> None:
        self._highlight = None
        if finding:
            self._highlight = flat_surface(finding.triangles), thinned(finding.triangles, 300).mean(axis=1)
        self.redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.redraw()

    def _show_state(self) -> None:
        before, state = self._state, self._bench.state
        assert state
        self._state = state
        self.up.show_value(state.body.up)
        self.fall.stop()
        self.replay.setVisible(_tips(state) and self.viewport is not None)
        self.redraw()
        same_pose = before and before.model is state.model and before.body.up == state.body.up
        newly_checked = bool(state.check and not (before and before.check))
        if self.viewport and (not same_pose or newly_checked):
            ends = (0.0, 1.0) if _tips(state) else (0.0,)
            dust = [moved(_placement(state, end) @ state.body.from_solid, state.picture.dust) for end in ends]
            self.viewport.frame_points(np.vstack(dust))
            if _tips(state):
                self.play_fall()

    def redraw(self) -> None:
        state, viewport = self._state, self.viewport
        if state is None or viewport is None:
            return
        falling = self.fall.state() == QVariantAnimation.State.Running
        share = QEasingCurve(QEasingCurve.Type.InQuad).valueForProgress(min(self.fall.currentTime() / _FALL_MS, 1))
        placement = _placement(state, share if falling else 0)
        on_stage = placement @ state.body.from_solid
        length = math.hypot(*state.model.solid.size) * state.body.scale
        layers = []
        if _tips(state) and not falling:
            layers.append(Layer(state.picture.moving, _placement(state, 1) @ state.body.from_solid, theme().tips, 0.17))
        if self._highlight:
            layers.append(Layer(self._highlight[0], on_stage, _HIGHLIGHT, 0.85, on_top=True))

        def overlay(painter: QPainter, project: Project) -> None:
            markers.paint_axes(painter, viewport.matrices()[0], placement[:3, :3], viewport.height())
            if self._highlight:  # Dots, as the triangles may be too small to see.
                for place in project(moved(on_stage, self._highlight[1])):
                    dot(painter, place, 2.5, _HIGHLIGHT)
            if state.check:
                markers.paint_footprint(painter, project, state.check, length)
                markers.paint_centre(painter, project, placement, np.array([0, 0, -1.0]))

        viewport.show_stage(Stage(state.picture, on_stage, length, layers=tuple(layers), in_motion=falling), overlay)


def _tips(state: State) -> bool:
    return state.check is not None and state.check.result.verdict == "tips"


def _placement(state: State, share: float) -> Floats:
    """From the body's coordinates to the floor's."""
    if state.check:
        return state.check.stability.placement(share)
    body = state.body
    return motion(body.frame, np.array([0, 0, -(body.points @ body.frame[2]).min()]))
