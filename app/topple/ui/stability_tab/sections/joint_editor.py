"""The joint of the selected parts: making one, its limits, its way and its axis."""

import math

from PySide6.QtWidgets import QWidget

from topple.analysis.settings.joint_kinds import JOINT_VALUE, Hinge, Slide
from topple.studies.joint_edits import joint_carrying, with_joint
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.selection import PartSelection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Number
from topple.ui.widgets.layout import button, column, form, frame, label, row


class JointEditor(QWidget):
    def __init__(self, editor: Editor, selection: PartSelection) -> None:
        super().__init__()
        self._editor, self._selection, self._name = editor, selection, ""
        self._title = label(role="strong", wrap=True)
        self.limits = [
            Number(f"The joint's {end} limit", (JOINT_VALUE.low, JOINT_VALUE.high), lambda _: self._limit(), decimals=4)
            for end in ("lower", "upper")
        ]
        self._unit = label(role="muted")
        self.axis = button("Another axis", self._ask_for_axis, "Then click an edge or a round face.")
        self.reverse = button("Reverse", self._reverse, "Make it open the other way.")
        self.remove = button("Remove", lambda: self._put(None), "Take the joint away.")
        fields = form(("From, to", row(*self.limits, self._unit)))
        self._fields = frame(column(self._title, fields, row(self.axis, self.reverse, self.remove)))
        self.hinge, self.slide = selection.joint_buttons()
        self._offer = frame(form(("Give it a", row(self.hinge, self.slide))))
        self.setLayout(column(self._offer, self._fields))

    def show_parts(self, state: State, parts: list[str]) -> None:
        self._name = joint_carrying(state.evaluation.mesh, self._editor.settings, parts) or ""
        self.setVisible(bool(parts) and self._selection.takes_joints)
        self._offer.setVisible(self._name != self._selection.name)
        self._fields.setVisible(bool(self._name))
        if joint := self._joint:
            is_hinge = isinstance(joint, Hinge)
            self._title.setText(f"The {'hinge' if is_hinge else 'slide'} of {self._name}")
            self._unit.setText(unit := "°" if is_hinge else state.body.units)
            for box, value in zip(self.limits, joint.limits, strict=True):
                box.setSingleStep(5 if is_hinge else 10 ** round(math.log10(state.length) - 2))
                box.unit = unit
                box.show_value(value)

    @property
    def _joint(self) -> Hinge | Slide | None:
        return self._editor.settings.given_joints.get(self._name)

    def _ask_for_axis(self) -> None:
        self._selection.ask_for_axis("hinge" if isinstance(self._joint, Hinge) else "slide", self._name)

    def _limit(self) -> None:
        if joint := self._joint:
            self._put(joint._replace(limits=tuple(box.value() for box in self.limits)))

    def _reverse(self) -> None:
        if joint := self._joint:
            self._put(joint._replace(axis=tuple(0 - each for each in joint.axis)))

    def _put(self, joint: Hinge | Slide | None) -> None:
        self._editor.edit(**with_joint(self._editor.settings, self._name, joint))
