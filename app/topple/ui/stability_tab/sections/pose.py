"""Which way up: turning the model, and the ways that it can rest."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from topple.analysis.verdict.check import resting_poses
from topple.balance.poses import Pose
from topple.geometry.arrays import Floats
from topple.geometry.transforms import euler_angles, rotation_to_floor, up_frame
from topple.report.sentences import format_percent
from topple.studies.edits import turn_by
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Number
from topple.ui.widgets.layout import button, described, form, label, row
from topple.ui.widgets.worker import Worker


class PoseSection(StateSection):
    def __init__(self, editor: Editor, view: ModelView, worker: Worker, failed: Callable[[str], object]) -> None:
        super().__init__("Which way up")
        self.editor, self.view, self._worker, self._failed = editor, view, worker, failed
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
        self.list = described(QTreeWidget(), "Resting poses", "Choose a pose to see it.")
        self.list.setHeaderLabels(["Pose", "Chance", "Tip angle"])
        self.list.setRootIsDecorated(False)
        self.list.setFixedHeight(150)
        self.list.itemClicked.connect(self._choose)
        self.list.itemActivated.connect(self._choose)
        remark = label("The chance is from a random orientation, put down with no momentum.", "muted", wrap=True)
        turn = form(("Turn x, y, z", row(*self.angles)))
        self.fill(turn, row(self.drag, self.face), row(self.adopt, self.reset), self.list, remark)
        self.poses: list[Pose] = []
        self._listed_for: object = None

    def show_state(self, state: State) -> None:
        body, settings = state.body, state.study.settings
        for field, angle in zip(self.angles, settings.turn_deg, strict=True):
            field.show_value(angle)
        self.adopt.setEnabled(state.check is not None and state.check.result.settle_angle_deg > 0.005)
        self.reset.setEnabled(any(settings.turn_deg))
        if (key := (state.display, body.moments.tobytes(), body.up, settings.lean_limit_deg)) != self._listed_for:
            self._listed_for = key
            self._show_poses(body.up, [])
            self._worker.request(partial(resting_poses, body), partial(self._show_poses, body.up), self._failed)

    def leave(self) -> None:
        self.view.ask_for_point(None)
        self._worker.cancel()
        self._listed_for = None
        self.drag.setChecked(False)
        self._arm()

    def _show_poses(self, up: str, poses: list[Pose]) -> None:
        self.poses = poses
        self.list.clear()
        for number, pose in enumerate(poses, 1):
            name = f"{number}, upright" if np.dot(pose.down, up_frame(up)[2]) < -0.98 else str(number)
            self.list.addTopLevelItem(
                QTreeWidgetItem([name, format_percent(pose.probability), f"{pose.tip_angle_deg:.1f}°"])
            )

    def _choose(self, item: QTreeWidgetItem) -> None:
        if state := self.state:
            down = up_frame(state.body.up) @ self.poses[self.list.indexOfTopLevelItem(item)].down
            self.editor.edit(turn_deg=euler_angles(rotation_to_floor(down)))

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
            self.editor.edit(turn_deg=euler_angles(state.check.stability.end_frame @ up_frame(state.body.up).T))
