"""What is judged: the model's size, how it divides into objects, and its parts."""

from PySide6.QtCore import QSignalBlocker, QStringListModel, Qt
from PySide6.QtWidgets import QCheckBox, QCompleter, QLineEdit

from topple.analysis.settings.part_names import all_matching, by_part, chosen_parts
from topple.analysis.shape.extras import EXTRAS
from topple.common.number_format import format_mass
from topple.report.sentences import size_in_words
from topple.studies.edits import switch_parts
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import NameList
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.sections.joint_editor import JointEditor
from topple.ui.stability_tab.sections.part_editor import PartEditor
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Switch
from topple.ui.widgets.layout import button, column, described, form, frame, row
from topple.ui.widgets.section import Figures

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_ROWS = 5
_PATTERNS = "The name of a part or a sub-assembly, in which * stands for anything."
_GROUPINGS = {"together": "Together", "objects": "By object", "separate": "Each piece"}
_GROUPING_TIPS = {
    "together": "Everything is one rigid body.",
    "objects": "Each object of the project stands by itself.",
    "separate": "Pieces that do not touch each stand by themselves.",
}


class ModelSection(StateSection):
    def __init__(self, editor: Editor, view: ModelView) -> None:
        super().__init__("Objects and parts")
        self.editor, self._selection = editor, view.selection
        self._figures = Figures()
        self.grouping = Switch("Judge", _GROUPINGS, self._group)
        for name, each in self.grouping.buttons.items():
            each.setToolTip(_GROUPING_TIPS[name])
        self._grouping = frame(form(("Judge", self.grouping)))
        self.shells = QCheckBox("List each shell as a part")
        self.shells.setToolTip("A shell is a connected surface, such as a sword or a base. Click one in the view.")
        self.shells.clicked.connect(lambda is_on: editor.edit(shells=is_on))
        self.left_out = {extra.setting: QCheckBox(extra.action) for extra in EXTRAS}
        for setting, box in self.left_out.items():
            box.setToolTip("Clear this to put it back.")
            box.clicked.connect(lambda is_on, setting=setting: editor.edit(**{setting: is_on}))
        self.parts = NameList("Parts", most_rows=_MOST_ROWS)
        self.parts.itemChanged.connect(self._switch)
        self.parts.setSelectionMode(NameList.SelectionMode.ExtendedSelection)
        self.parts.itemSelectionChanged.connect(self._select)
        self.alone = button("This part alone", lambda: editor.edit(only=self._selection.names))
        self.all = button("All parts", lambda: editor.edit(only=()))
        self.pattern = described(QLineEdit(placeholderText="A sub-assembly, or *Shield*"), "Parts by name", _PATTERNS)
        self._assemblies = QStringListModel(self)
        self.pattern.setCompleter(
            QCompleter(self._assemblies, self, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        )
        self.off = button("Switch off", self._switch_off_pattern)
        self._by_name = frame(row(self.pattern, self.off))
        self.part, self.joint = PartEditor(editor), JointEditor(editor, view.selection)
        self.pattern.textChanged.connect(lambda text: self._selection.select(text.strip()))
        self._several = frame(column(self.parts, self._by_name, row(self.alone, self.all, None), self.joint, self.part))
        self.fill(self._figures, self._grouping, *self.left_out.values(), self.shells, self._several)
        self._selection.selected.connect(self._show_part)

    def show_state(self, state: State) -> None:
        body = state.body
        size, triangles = size_in_words(body.size, body.units), f"{len(body.model.mesh.faces):,}"
        self._figures.show_figures([("Size", size), ("Triangles", triangles), ("Confidence", body.solid.confidence)])
        offered = {each.setting for each in state.evaluation.suggestions}
        for setting, box in self.left_out.items():
            box.setChecked(getattr(state.study.settings, setting))
            box.setVisible(box.isChecked() or setting in offered)
        self._show_grouping(state)
        self._show_parts(state)

    def _show_grouping(self, state: State) -> None:
        settings, has_objects = state.study.settings, state.evaluation.mesh.has_several_objects
        self._grouping.setVisible(has_objects or settings.separate or state.body.solid.pieces > 1)
        self.grouping.offer(name for name in _GROUPINGS if has_objects or name != "objects")
        is_by_object = has_objects and not settings.together
        self.grouping.show_value("separate" if settings.separate else "objects" if is_by_object else "together")

    def _show_parts(self, state: State) -> None:
        mesh, settings = state.evaluation.mesh, state.study.settings
        own = by_part(mesh, state.body.settings.part_materials)
        on = set(chosen_parts(mesh, settings))
        self.shells.setChecked(settings.shells)
        self.shells.setVisible(settings.shells or bool(state.body.solid.shell.any()))
        self._several.setVisible(len(mesh.parts) > 1)
        assemblies = list(dict.fromkeys(name for part in mesh.parts for name in part.assemblies))
        if assemblies != self._assemblies.stringList():
            self._assemblies.setStringList(assemblies)
        masses, moves = dict(settings.part_masses), by_part(mesh, settings.moves)
        with QSignalBlocker(self.parts):
            self.parts.show_names(mesh.part_names)
            for item, part in zip(self.parts.rows.values(), mesh.parts, strict=True):
                item.setCheckState(0, _ON if part.name in on else _OFF)
                made = format_mass(float(masses[part.name])) if part.name in masses else str(own.get(part.name, ""))
                if part.name not in masses and (
                    shared := [n for n in (part.shell_of, *part.assemblies) if n in masses]
                ):
                    made = f"shares {format_mass(float(masses[shared[0]]))}"
                said = ["cut out" if part.negative else made, "moved" if part.name in moves else ""]
                item.setText(1, ", ".join(filter(None, said)))
        self.all.setEnabled(len(on) < len(mesh.parts))
        self._show_part()

    def _show_part(self) -> None:
        if not (state := self.state):
            return
        names = self._selection.names
        parts = all_matching(state.evaluation.mesh, names)
        with QSignalBlocker(self.parts), QSignalBlocker(self.pattern):
            if {item.text(0) for item in self.parts.selectedItems()} != (chosen := set(parts)):
                self.parts.show_current(parts[0] if parts else None)
                for name, item in self.parts.rows.items():
                    item.setSelected(name in chosen)
            if (self.pattern.text().strip(),) != names and (names or not self.pattern.hasFocus()):
                self.pattern.clear()
        self.alone.setEnabled(bool(parts))
        self.alone.setText("These parts alone" if parts[1:] else "This part alone")
        self.part.show_parts(state, names)
        self.joint.show_parts(state, parts)

    def _group(self, grouping: str) -> None:
        self.editor.edit(together=grouping == "together", separate=grouping == "separate")

    def _select(self) -> None:
        self._selection.select(*(item.text(0) for item in self.parts.selectedItems()))

    def _switch(self) -> None:
        is_on = {name: item.checkState(0) == _ON for name, item in self.parts.rows.items()}
        if self.state:
            self.editor.edit(**switch_parts(self.editor.settings, self.state.evaluation.mesh, is_on))

    def _switch_off_pattern(self) -> None:
        if pattern := self.pattern.text().strip():
            off = [name for name, item in self.parts.rows.items() if item.checkState(0) != _ON]
            self.editor.edit(only=(), without=[*off, pattern])
