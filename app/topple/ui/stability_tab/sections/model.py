"""The model's size, and its parts."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from topple.analysis.materials import Material
from topple.geometry.mesh import Mesh
from topple.report.sentences import size_in_words
from topple.studies.edits import switch_parts
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import setting_box
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.sections.materials import MaterialChoice
from topple.ui.stability_tab.state import State
from topple.ui.widgets.layout import button, column, described, form, frame, label, row
from topple.ui.widgets.section import Figures

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ModelSection(StateSection):
    def __init__(self, editor: Editor) -> None:
        super().__init__("Size and parts")
        self.editor = editor
        self.height_mm = setting_box(editor, "height_mm", 2)
        self._unscale = button("As in the file", lambda: editor.edit(height_mm=None))
        self._figures = Figures()
        self.parts = described(QTreeWidget(columnCount=2), "Parts")
        self.parts.setToolTip("")
        self.parts.setHeaderHidden(True)
        self.parts.setRootIsDecorated(False)
        self.parts.setFixedHeight(130)
        self.parts.header().setStretchLastSection(False)
        self.parts.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.parts.itemChanged.connect(self._switch)
        self.parts.currentItemChanged.connect(self._show_material)
        self.alone = button("This part alone", lambda: editor.edit(only=(self._current,)))
        self.all = button("All parts", lambda: editor.edit(only=()))
        self.material = MaterialChoice("Material of this part", self._set_material, "As the model")
        rule = label("Where parts overlap, the denser one counts.", "muted", wrap=True)
        self._several = frame(
            column(self.parts, row(self.alone, self.all, None), form(("Made of", self.material)), rule)
        )
        self.fill(
            form(("Height", row(self.height_mm, self._unscale, grow=self.height_mm))), self._figures, self._several
        )
        self._mesh: Mesh | None = None

    def show_state(self, state: State) -> None:
        body, settings = state.body, state.study.settings
        mesh, size = body.model.mesh, body.size
        self.height_mm.show_value(float(size[body.sizing.up_index]) * body.millimetres)
        self._unscale.setEnabled(bool(settings.height_mm or settings.scale))
        figures = [("Size", size_in_words(size, body.units)), ("Triangles", f"{len(mesh.faces):,}")]
        self._figures.show_figures([*figures, ("Confidence", body.solid.confidence)])
        self._several.setVisible(len(mesh.parts) > 1)
        own, on = dict(settings.part_materials), set(body.model.parts)
        with QSignalBlocker(self.parts):
            if mesh is not self._mesh:
                self._mesh = mesh
                self.parts.clear()
                self.parts.addTopLevelItems([QTreeWidgetItem([name]) for name in mesh.part_names])
                self.parts.setCurrentItem(self._items()[0])
            for item, part in zip(self._items(), mesh.parts, strict=True):
                item.setCheckState(0, _ON if part.name in on else _OFF)
                item.setText(1, "cut out" if part.negative else str(own.get(part.name, "")))
        self.all.setEnabled(len(on) < len(mesh.parts))
        self._show_material()

    @property
    def _current(self) -> str:
        return (self.parts.currentItem() or self._items()[0]).text(0)

    def _items(self) -> list[QTreeWidgetItem]:
        return list(filter(None, map(self.parts.topLevelItem, range(self.parts.topLevelItemCount()))))

    def _switch(self) -> None:
        is_on = {item.text(0): item.checkState(0) == _ON for item in self._items()}
        self.editor.edit(**switch_parts(self.editor.settings, is_on))

    def _show_material(self) -> None:
        self.material.show_material(dict(self.editor.settings.part_materials).get(self._current))

    def _set_material(self, material: Material | None) -> None:
        chosen = dict(self.editor.settings.part_materials) | {self._current: material}
        self.editor.edit(part_materials={part: made for part, made in chosen.items() if made is not None})
