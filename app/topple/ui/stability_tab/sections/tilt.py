"""How stable it is: the tilt and the push that topple it, its tests, and a tilt table."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSlider

from topple.analysis.verdict.sides import side_name
from topple.report.sentences import TIPPING, tipping_figures
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.controls import setting_box
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.polar_plot import PolarPlot
from topple.ui.stability_tab.scenes import on_slope, under_test
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.sections.tests import TipTestList
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Choice
from topple.ui.widgets.layout import column, described, form, frame, label, row
from topple.ui.widgets.section import Figures

_SIDES = {float(azimuth): side_name(azimuth).capitalize() for azimuth in range(0, 360, 45)}
_TICKS_PER_DEGREE = 10


class TiltSection(StateSection):
    def __init__(self, editor: StudyController, view: ModelView) -> None:
        super().__init__(TIPPING)
        self.view = view
        self.polar, self.outcome, self.figures = PolarPlot(), label(wrap=True), Figures()
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Tilt of the floor")
        self.slider.setSingleStep(5)
        self.direction = Choice("Direction of the tilt", {}, self._aim)
        self.push_height = setting_box(editor, "push_height_mm")
        self.friction = setting_box(editor, "friction", 2, 0.05)
        self.lean = setting_box(editor, "lean_limit_deg")
        table = row(label("Tilt table", "strong"), self.slider, self.direction, grow=self.slider)
        push = row(label("Push at", "muted"), self.push_height, label("  Friction", "muted"), self.friction, None)
        self._standing = frame(column(table, self.outcome, self.polar, push))
        self.tests = TipTestList(editor, self._show_test, self.refresh)
        self._idle = label(role="muted", wrap=True)
        self.strict = QCheckBox("A lean or a close call fails")
        self.strict.setToolTip("When the saved study is checked on the command line, as with --strict.")
        self.strict.clicked.connect(lambda is_on: editor.edit(strict=is_on))
        limits = form(("May rock by", self.lean))
        self.fill(self._idle, self.figures, self.tests, self._standing, limits, self.strict)
        self._azimuth: float | None = None  # None follows the weakest direction.
        self._framed: object = None  # What the camera was last set for; None is the model as it stands.
        self.slider.valueChanged.connect(self._tilt)
        self.polar.chosen.connect(self._aim)

    def show_state(self, state: State) -> None:
        settings, check = state.study.settings, state.check
        self.strict.setChecked(settings.strict)
        self.lean.show_value(settings.lean_limit_deg)
        self.tests.show_state(state)
        for widget in (self.figures, self._standing):
            widget.setVisible(check is not None and not state.tips)
        self._idle.setVisible(check is None or state.tips)
        self._idle.setText("It falls over by itself, so there is no tilt to measure." if check else "Check it first.")
        if check and not state.tips:
            own = {} if self._azimuth in (None, *_SIDES) else {self._azimuth: f"{self._azimuth:.0f}°"}
            self.direction.offer({None: "Weakest", **_SIDES, **own})
            self.direction.show_value(self._azimuth)
            self.polar.show_check(check, check.stability.azimuth_deg if self._azimuth is None else self._azimuth)
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(_TICKS_PER_DEGREE * min(round(max(self.polar.angles)) + 10, 85))
            self.push_height.show_value(check.result.push_height_mm)
            self.friction.show_value(settings.friction)
            self.figures.show_figures(tipping_figures(check.result))
        self._tilt()

    def leave(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setValue(0)
        self._give_back_view()

    def _show_test(self) -> None:
        self.slider.setValue(0)
        self.refresh()

    def _give_back_view(self) -> None:
        if self._framed:
            self._framed = None
            self.view.show_special(None)
            self.view.frame_scenes()

    def _aim(self, azimuth_deg: float | None) -> None:
        self._azimuth = azimuth_deg
        self.refresh()

    def _tilt(self) -> None:
        state, tilt = self.state, self.slider.value() / _TICKS_PER_DEGREE
        if not (tilt and state and state.check and not state.tips):
            self.outcome.setText("Drag the slider to tilt the floor.")
            if state and state.check and self.is_in_sight and (test := self.tests.shown):
                self.view.show_special(scene := under_test(state, test))
                if (framed := (state.display, test["unit"] == "deg", test["side"])) != self._framed:
                    self._framed = framed
                    self.view.frame_scenes(scene)
            else:
                self._give_back_view()
            return
        settings = state.study.settings
        azimuth = state.check.stability.azimuth_deg if self._azimuth is None else self._azimuth
        scene, turned = on_slope(state, azimuth, tilt)
        does = "holds" if turned < 0.05 else f"rocks by {turned:.1f}° and holds"
        does = "goes over" if turned > settings.lean_limit_deg else does
        said = f"At {tilt:.1f}° it {does}."
        if math.tan(math.radians(tilt)) > settings.friction:
            said += " With this friction it would have slid by now."
        self.outcome.setText(said)
        self.view.show_special(scene)
        if self._framed != (state, azimuth):  # Room for it to go over.
            self._framed = state, azimuth
            steepest = self.slider.maximum() / _TICKS_PER_DEGREE
            falls_at = self.polar.angles[round(azimuth / 360 * len(self.polar.angles)) % len(self.polar.angles)]
            self.view.frame_scenes(*(on_slope(state, azimuth, each)[0] for each in (0, falls_at + 3, steepest)))
