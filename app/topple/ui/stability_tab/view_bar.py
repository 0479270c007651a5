"""The bar under the view: which way up the model is, how large, how it is shown, and the tilt that it must take."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from topple.analysis.mass.body import Body
from topple.analysis.shape.sizing import standing_height_mm
from topple.common.choices import HEIGHTS_MM, MILLIMETRES, UP_AXES
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import setting_box
from topple.ui.stability_tab.markers import MARKERS
from topple.ui.stability_tab.target_box import TargetBox
from topple.ui.viewport.viewport import VIEWS
from topple.ui.widgets.bars import WrappingBar
from topple.ui.widgets.inputs import Choice, menu_button, presets_button
from topple.ui.widgets.layout import IconButton, button, frame, label, row, with_role


class ViewBar(WrappingBar):
    """Edits the up axis, the units, the height and the target. `hidden` holds the markers that are switched off."""

    markers_changed = Signal()

    def __init__(self, editor: Editor, look_from: Callable[[str], object] | None, replay: Callable[[], object]) -> None:
        self.up = Choice("Up axis", {axis: axis.upper() for axis in UP_AXES}, lambda up: editor.edit(up=up))
        self.units = Choice("Units", {unit: unit for unit in MILLIMETRES}, lambda unit: editor.edit(units=unit))
        self.ways_up = button("Up…", lambda: None, "Choose from pictures of the likeliest ways up (Ctrl+U).")
        self.ways_up.setCheckable(True)
        self._units_name = label(role="muted")
        self.height_mm = setting_box(editor, "height_mm", 2)
        self.height_mm.setFixedWidth(self.height_mm.fontMetrics().horizontalAdvance("8888.88 mm") + 32)
        self.heights = presets_button(
            "Usual heights", {f"{each} mm": partial(_set_height, editor, each) for each in HEIGHTS_MM}
        )
        self._as_in_file = self.heights.menu().addAction("As in the file", partial(_set_height, editor, None))
        self.target = TargetBox(lambda angle: editor.edit(min_angle_deg=angle))
        self.replay = IconButton("play", "Replay the fall", replay)
        self.show_menu, views = menu_button("Show"), menu_button("Views")
        self.hidden: set[str] = set()
        for name, text in MARKERS.items():
            action = self.show_menu.menu().addAction(text)
            action.setCheckable(True)
            action.setChecked(True)
            action.toggled.connect(partial(self._show_marker, name))
        self.show_menu.menu().addSeparator()
        self.clay = self.show_menu.menu().addAction("Plain clay")
        self.clay.setCheckable(True)
        self.clay.toggled.connect(lambda _: self.markers_changed.emit())
        self.section = self.show_menu.menu().addAction("Section")
        self.section.setCheckable(True)
        self.section.toggled.connect(lambda _: self.markers_changed.emit())
        if look_from:
            for name in VIEWS:
                views.menu().addAction(name, partial(look_from, name))
        height_row = row(label("Height", "muted"), row(self.height_mm, self.heights, spacing=2))
        super().__init__(
            frame(row(self.ways_up, self.up, self._units_name, self.units)),
            frame(row(height_row, None, self.replay, self.show_menu, views, self.target)),
            stretches_right=True,
        )
        with_role(self, "bar")
        for each in (self.show_menu, views):
            each.setVisible(look_from is not None)

    def show_body(self, body: Body) -> None:
        self.up.show_value(body.up)
        self.units.show_value(body.units)
        self.ways_up.setText("Up (assumed)…" if "up" in body.assumed else "Up…")
        self._units_name.setText("Units (assumed)" if "units" in body.assumed else "Units")
        self.height_mm.show_value(float(f"{standing_height_mm(body.model, body.settings):.6g}"))  # So that it fits.
        self._as_in_file.setEnabled(bool(body.settings.height_mm or body.settings.scale))

    def _show_marker(self, name: str, is_shown: bool) -> None:
        self.hidden = self.hidden - {name} if is_shown else self.hidden | {name}
        self.markers_changed.emit()


def _set_height(editor: Editor, height_mm: float | None) -> None:
    editor.edit(height_mm=height_mm)
