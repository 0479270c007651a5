"""Turning the model by angles, by dragging or by a face."""

from topple.geometry.arrays import Floats
from topple.geometry.transforms import rotation_to_floor
from topple.studies.edits import turn_by
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Number
from topple.ui.widgets.layout import button, form, row


class PoseSection(StateSection):
    def __init__(self, editor: Editor, view: ModelView) -> None:
        super().__init__("Turn it")
        self.editor, self.view = editor, view
        self.angles = [Number(f"Turn about {axis}", (-360, 360), lambda _: self._type(), "°", 2, 5) for axis in "xyz"]
        self.drag = button("Turn by dragging", self._arm, "Or hold Ctrl while you drag, or press Ctrl+arrows.")
        self.drag.setCheckable(True)
        self.face = button(
            "Put a face down", lambda: view.ask_for_point(self._face_down, "Click the face to stand it on.")
        )
        for each in (self.drag, self.face):
            each.setEnabled(view.viewport is not None)
        self.adopt = button("Keep the settled pose", self._adopt)
        self.reset = button("Upright again", lambda: editor.edit(turn_deg=(0, 0, 0)))
        turn = form(("Turn x, y, z", row(*self.angles)))
        self.fill(turn, row(self.drag, self.face), row(self.adopt, self.reset))

    def show_state(self, state: State) -> None:
        settings = state.study.figure.settings
        for field, angle in zip(self.angles, settings.turn_deg, strict=True):
            field.show_value(angle)
        self.adopt.setEnabled(state.check is not None and state.check.result.settle_angle_deg > 0.005)
        self.reset.setEnabled(any(settings.turn_deg))

    def leave(self) -> None:
        self.view.ask_for_point(None)
        self.drag.setChecked(False)
        self._arm()

    def _type(self) -> None:
        self.editor.edit(turn_deg=[field.value() for field in self.angles])

    def _arm(self) -> None:
        if self.view.viewport:
            self.view.viewport.drag_turns_model = self.drag.isChecked()

    def _face_down(self, _: Floats, normal: Floats) -> None:
        if state := self.state:
            self.editor.edit(**turn_by(self.editor.settings, rotation_to_floor(state.body.frame @ normal)))

    def _adopt(self) -> None:
        if (state := self.state) and state.check:
            self.editor.edit(
                **turn_by(state.study.figure.settings, state.check.stability.end_frame @ state.body.frame.T)
            )
