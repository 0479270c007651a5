"""What can be said of one part, or of those that a name or a pattern stands for: material, known mass and place."""

import math

from PySide6.QtWidgets import QWidget

from topple.analysis.settings.kinds import POSITION
from topple.analysis.settings.part_names import all_matching, by_part
from topple.studies.edits import set_for_parts
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import MassBox
from topple.ui.stability_tab.sections.materials import MaterialChoice
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Number
from topple.ui.widgets.layout import column, form, label, row


class PartEditor(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._names: tuple[str, ...] = ()
        self._state: State | None = None
        self.material = MaterialChoice(
            "Material of this part", lambda made: self._set("part_materials", made), "As the model"
        )
        self.mass = MassBox("Known mass of this part", lambda grams: self._set("part_masses", grams))
        limits = -POSITION.limit, POSITION.limit
        self.shift = [Number(f"Move along {axis}", limits, lambda _: self._move(), decimals=4) for axis in "XYZ"]
        self._unit, self._rule = label(role="muted"), label(role="muted", wrap=True)
        fields = form(
            ("Made of", self.material), ("Known mass", self.mass), ("Move x, y, z", row(*self.shift, self._unit))
        )
        self.setLayout(column(fields, self._rule))

    def show_parts(self, state: State, names: tuple[str, ...]) -> None:
        self._state, self._names, name = state, names, "+".join(names)
        parts, settings = all_matching(state.evaluation.mesh, names), self._editor.settings
        self.setVisible(bool(parts))
        if not parts:
            return
        masses, figures = dict(settings.part_masses), state.check.result.part_figures if state.check else []
        self.material.show_material(by_part(state.evaluation.mesh, settings.part_materials).get(parts[0]))
        weighed = [each["mass_g"] for each in figures if each["part"] == name]
        self.mass.show_automatic(float(f"{weighed[0]:.4g}") if weighed else None)
        is_assembly = len(parts) > 1 and bool(state.evaluation.mesh.parts_named(name))
        self.mass.show_value(float(masses.get(name if is_assembly else parts[0], 0)))
        for box, value in zip(
            self.shift, by_part(state.evaluation.mesh, settings.moves).get(parts[0], (0, 0, 0)), strict=True
        ):
            box.setSingleStep(10 ** round(math.log10(state.length) - 2))
            box.unit = state.body.units
            box.show_value(value)
        self._unit.setText(state.body.units)
        several = f"These are {len(parts)} parts; a known mass is for {'them all together' if is_assembly else 'each'}."
        self._rule.setText(several if len(parts) > 1 else "Where parts overlap, the denser one counts.")

    def _move(self) -> None:
        shift = [box.value() for box in self.shift]
        self._set("moves", shift if any(shift) else None)

    def _set(self, setting: str, value: object) -> None:
        if self._state:
            settings = self._editor.settings
            for name in self._names:
                settings = settings.changed(set_for_parts(settings, self._state.evaluation.mesh, setting, name, value))
            self._editor.edit(**{setting: getattr(settings, setting)})
