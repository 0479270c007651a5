"""How it is made: the material and the way that it is printed, as they are used, and where they come from."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import USUAL_MATERIAL, Settings
from topple.analysis.settings.kinds import DENSITY, Material, density_of
from topple.analysis.settings.project import setup_of
from topple.common.choices import DENSITIES
from topple.studies.print_edits import back_to_project, build_of, choose_build
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import MassBox, number_box, setting_box
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Choice, Switch
from topple.ui.widgets.layout import button, column, described, form, frame, label, row
from topple.ui.widgets.section import Section

_BUILDS = {"solid": "Solid", "printed": "Filament", "resin": "Resin", "hollow": "Shell"}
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

    def show_material(self, material: Material | None, density: float | None = None) -> None:
        """Show a material, with its usual density unless another is given."""
        self.name.show_value(material if isinstance(material, str | None) else _CUSTOM)
        self.density.setVisible(material is not None)
        self.density.show_value(density or density_of(material or 1.0))


class BuildSwitch(Switch):
    """How the model is made, for the verdict and the fixes alike."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("How it is made", _BUILDS, self.choose)
        self._editor = editor
        self._body: Body | None = None

    def show_body(self, body: Body) -> None:
        self._body = body
        self.show_value(build_of(body))

    def choose(self, build: str) -> None:
        if self._body:
            self._editor.edit(**choose_build(self._body, self._editor.settings, build))


class MaterialSection(StateSection):
    def __init__(self, editor: Editor) -> None:
        super().__init__("How it is made")
        self.editor = editor
        self.origin = label(role="muted", wrap=True)
        self.material = MaterialChoice("Material", self._set_material)
        self.build = BuildSwitch(editor)
        self.mass = MassBox("Known mass of the whole", lambda grams: editor.edit(mass_g=grams))
        self.wall = setting_box(editor, "wall_mm", 2, 0.1)
        self.infill = setting_box(editor, "infill_percent", 0, 5)
        self.top, self.bottom = (setting_box(editor, name, 2, 0.1) for name in ("top_mm", "bottom_mm"))
        self.solid_area = setting_box(editor, "solid_area_mm2", 0, 10)
        self.layers = Section("Solid layers", role="subfold")
        self.layers.fill(form(("Top", self.top), ("Bottom", self.bottom), ("Solid infill under", self.solid_area)))
        self._form = form(
            ("Material", self.material),
            ("Walls", self.wall),
            ("Infill", self.infill),
            ("Known mass", self.mass),
        )
        self._unfill = button("Remove the region of full infill", lambda: editor.edit(solid_beyond=None))
        self.ignore = QCheckBox("Ignore the project")
        self.ignore.setToolTip("Leave out its filament, walls, infill and modifiers.")
        self.ignore.clicked.connect(lambda is_on: editor.edit(ignore_project=is_on))
        self.restore = button("Use the project's values", lambda: editor.edit(**back_to_project(editor.settings)))
        self._project = frame(row(self.ignore, None, self.restore))
        self.controls = frame(column(self.build, self._form, self.layers, self._unfill, self._project))
        self.fill(self.origin, self.controls)

    def show_state(self, state: State) -> None:
        body, given = state.body, state.study.settings
        used, printing = body.settings, body.settings.printing
        setup = setup_of(body.model.mesh, Settings())
        self.origin.setText(_origin(state, setup.source) if setup else "")
        self.origin.setVisible(setup is not None)
        self._project.setVisible(setup is not None)
        self.ignore.setChecked(given.ignore_project)
        self.restore.setEnabled(bool(back_to_project(given)))
        self.material.show_material(used.material or used.density or USUAL_MATERIAL, used.density)
        self.mass.show_automatic(float(f"{body.scales.moments[0, 0]:.4g}"))
        self.mass.show_value(float(given.mass_g or 0))
        self.build.show_body(body)
        self.build.setVisible(not body.model.mesh.is_gcode)
        for field in (self.wall, self.infill):
            self._form.setRowVisible(field, printing is not None)
        self.layers.setVisible(printing is not None)
        self._unfill.setVisible(used.fill_plane is not None)
        if printing:
            self.wall.show_value(printing.wall_mm)
            self.infill.show_value(printing.infill_percent)
            self.top.show_value(printing.top_mm)
            self.bottom.show_value(printing.bottom_mm)
            self.solid_area.show_value(printing.solid_area_mm2)

    def _set_material(self, material: Material | None) -> None:
        name = material if isinstance(material, str) else None
        if name == "resin" and self.state and build_of(self.state.body) == "printed":  # Resin has no infill.
            self.build.choose("resin")
        else:
            self.editor.edit(material=name, density=None if name else material)


def _origin(state: State, project: str) -> str:
    """Return where the settings of a model from a slicer project come from."""
    if state.body.settings_from is None:
        return f"These are your own settings, in place of those of {project}."
    changed = ", but for your changes" if back_to_project(state.study.settings) else ""
    return f"From {state.body.settings_from}{changed}."
