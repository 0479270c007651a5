"""What it is made of: the material, the way that it is printed, and its inertia."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from topple.analysis.materials import DENSITY, Material, density_of
from topple.analysis.result import Result
from topple.analysis.settings import USUAL_INFILL_PERCENT, USUAL_MATERIAL, USUAL_WALL_MM
from topple.common.choices import DENSITIES
from topple.common.number_format import format_number
from topple.report.sentences import inertia_in_words
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import number_box, setting_box
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Choice, Switch
from topple.ui.widgets.layout import button, column, described, form, frame, label, row
from topple.ui.widgets.section import Figures

_BUILDS = {"solid": "Solid", "printed": "Printed", "hollow": "Hollow"}
_CUSTOM = "Custom"


class MaterialChoice(QWidget):
    """A name beside its density. Typing a density makes the material a custom one."""

    def __init__(self, name: str, chosen: Callable[[Material | None], object], no_material: str = "") -> None:
        super().__init__()
        texts: dict[str | None, str] = {None: no_material} if no_material else {}
        texts |= {each: each[0].upper() + each[1:] for each in (*DENSITIES, _CUSTOM)}
        self.density = described(number_box(DENSITY, chosen, 3, 0.1), f"{name}: density")
        self.name = Choice(name, texts, lambda each: chosen(self.density.value() if each == _CUSTOM else each))
        self.setLayout(row(self.name, self.density, grow=self.name))

    def show_material(self, material: Material | None) -> None:
        self.name.show_value(_CUSTOM if isinstance(material, float) else material)
        self.density.setVisible(material is not None)
        self.density.show_value(density_of(material or 1.0))


class MaterialSection(StateSection):
    def __init__(self, editor: Editor) -> None:
        super().__init__("What it is made of")
        self.editor = editor
        self.material = MaterialChoice("Material", self._set_material)
        self.build = Switch("Build", _BUILDS, self._set_build)
        self.wall = setting_box(editor, "wall_mm", 2, 0.1)
        self.infill = setting_box(editor, "infill_percent", 0, 5)
        self._printing = frame(row(label("Wall", "muted"), self.wall, label("  Infill", "muted"), self.infill, None))
        self._unfill = button("Remove the region of full infill", lambda: editor.edit(solid_beyond=None))
        self._figures = Figures()
        self.copy = button("Copy mass and inertia", lambda: self._copy(inertia_in_words))
        self.copy_urdf = button("Copy as URDF", lambda: self._copy(Result.to_urdf))
        self._inertia = frame(column(self._figures, row(self.copy, self.copy_urdf, None)))
        self.fill(form(("Material", self.material), ("Build", self.build)), self._printing, self._unfill, self._inertia)

    def show_state(self, state: State) -> None:
        settings, printing = state.body.settings, state.body.settings.printing
        self.material.show_material(settings.density or settings.material or USUAL_MATERIAL)
        self.build.show_value("solid" if printing is None else "printed" if printing.infill_percent else "hollow")
        self._printing.setVisible(printing is not None)
        self._unfill.setVisible(settings.fill_plane is not None)
        if printing:
            self.wall.show_value(printing.wall_mm)
            self.infill.show_value(printing.infill_percent)
        self._inertia.setVisible(state.check is not None)
        if state.check:
            result = state.check.result
            self._figures.show_figures(
                [
                    (f"Inertia {index}", f"{format_number(moment * 1e7, 3)} g cm² about {_direction(axis)}")
                    for index, moment, axis in zip(
                        "123", result.principal_moments_kg_m2, result.principal_axes, strict=True
                    )
                ]
            )

    def _set_material(self, material: Material | None) -> None:
        self.editor.edit(**{"material" if isinstance(material, str) else "density": material})

    def _set_build(self, build: str) -> None:
        settings = self.editor.settings
        infill = {"printed": settings.infill_percent or USUAL_INFILL_PERCENT, "hollow": 0}.get(build)
        self.editor.edit(wall_mm=None if infill is None else settings.wall_mm or USUAL_WALL_MM, infill_percent=infill)

    def _copy(self, as_text: Callable[[Result], str]) -> None:
        if self.state and self.state.check:
            QGuiApplication.clipboard().setText(as_text(self.state.check.result))


def _direction(axis: list[float]) -> str:
    return ", ".join(f"{round(value, 2) + 0:g}" for value in axis)
