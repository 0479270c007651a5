"""The method, shown: signed prisms, one at a time."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from topple.common.number_format import format_volume
from topple.geometry.transforms import transform_points
from topple.report.sentences import format_point
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.scenes import Prisms
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.layout import IconButton, button, column, described, frame, label, row
from topple.ui.widgets.section import Figures

_MOST_FACES = 2000
_OVERLAP = "Where parts overlap, the prisms count twice; the check takes that off afterwards."
_METHOD = (
    "Drop each triangle onto the floor. The prism under one that faces up adds (blue); under one that faces "
    "down it subtracts (orange). Everything outside the model cancels."
)


class ExplainSection(StateSection):
    def __init__(self, view: ModelView, open_example: Callable[[], object]) -> None:
        super().__init__("How it is worked out")
        self.view = view
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Prism")
        self.slider.valueChanged.connect(self._show_prism)
        self.back = IconButton("previous", "Previous prism", lambda: self.slider.setValue(self.slider.value() - 1))
        self.on = IconButton("next", "Next prism", lambda: self.slider.setValue(self.slider.value() + 1))
        self.figures, self._remark = Figures(), label(role="muted", wrap=True)
        self._steps = frame(column(row(self.back, self.slider, self.on), self.figures))
        self._example = button("Open a small sample", open_example)
        self.fill(label(_METHOD, wrap=True), self._steps, self._remark, self._example)
        self._prisms: Prisms | None = None

    def show_state(self, state: State) -> None:
        solid = state.body.solid
        is_small = len(solid.faces) <= _MOST_FACES
        self._prisms = Prisms.of(state) if is_small else None
        self._steps.setVisible(is_small)
        self._example.setVisible(not is_small)
        remark = _OVERLAP if solid.overlaps else ""
        self._remark.setText(
            remark if is_small else f"This model has too many triangles to follow: {len(solid.faces):,}."
        )
        if self._prisms:
            with QSignalBlocker(self.slider):
                self.slider.setRange(1, len(self._prisms.volumes))
            self._show_prism()

    def leave(self) -> None:
        self.view.show_special(None)
        self._prisms = None

    def _show_prism(self) -> None:
        if not (prisms := self._prisms):
            return
        count, state, unit = self.slider.value(), prisms.state, prisms.state.body.units
        volumes_mm3 = prisms.volumes[:count] * state.body.millimetres**3
        own = float(volumes_mm3[-1])
        centre = transform_points(np.linalg.inv(state.as_put_down()), prisms.centre(count)) + state.body.centre
        effect = f"{'adds' if own > 0 else 'subtracts'} {format_volume(abs(own))}"
        self.figures.show_figures(
            [
                ("Prism", f"{count} of {len(prisms.volumes)} {effect}"),
                ("Volume so far", format_volume(float(volumes_mm3.sum()))),
                ("Centre so far", f"{format_point(centre.tolist(), state.length)} {unit}"),
            ]
        )
        self.view.show_special(prisms.scene(count))
