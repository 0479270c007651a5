"""The mass and the inertia, to read and to copy."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication

from topple.analysis.result import Result
from topple.common.number_format import format_number
from topple.report.sentences import inertia_in_words
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.layout import button, column, frame, label, row
from topple.ui.widgets.section import Figures


class InertiaSection(StateSection):
    def __init__(self) -> None:
        super().__init__("Mass and inertia")
        self._figures, self._idle = Figures(), label("Check it first.", "muted")
        self.copy = button("Copy mass and inertia", lambda: self._copy(inertia_in_words))
        self.copy_urdf = button("Copy as URDF", lambda: self._copy(Result.to_urdf))
        self._checked = frame(column(self._figures, row(self.copy, self.copy_urdf, None)))
        self.fill(self._idle, self._checked)

    def show_state(self, state: State) -> None:
        self._idle.setVisible(state.check is None)
        self._checked.setVisible(state.check is not None)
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

    def _copy(self, as_text: Callable[[Result], str]) -> None:
        if self.state and self.state.check:
            QGuiApplication.clipboard().setText(as_text(self.state.check.result))


def _direction(axis: list[float]) -> str:
    return ", ".join(f"{round(value, 2) + 0:g}" for value in axis)
