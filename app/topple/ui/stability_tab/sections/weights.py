"""Weights: a coin, a battery, a motor."""

import math

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidget

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import GRAMS, POSITION, Weight
from topple.common.number_format import format_mass
from topple.geometry.arrays import Floats
from topple.report.sentences import format_point
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import number_box
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Number
from topple.ui.widgets.layout import button, column, described, form, frame, row

_FIRST_GRAMS = 10.0


class WeightSection(StateSection):
    def __init__(self, editor: Editor, view: ModelView) -> None:
        super().__init__("Weights")
        self.editor, self.view = editor, view
        self.place = button("Add by clicking", lambda: self._ask(adding=True))
        self.place.setEnabled(view.viewport is not None)
        self.add = button("Add by typing", self._add_at_centre, "It starts at the centre of mass.")
        self.list = described(QListWidget(), "Weights")
        self.list.setFixedHeight(76)
        self.list.currentRowChanged.connect(self._select)
        self.grams = number_box(GRAMS, lambda grams: self._change(grams=grams), 2, 1)
        limits = -POSITION.limit, POSITION.limit
        self.position = [Number(f"Position {axis}", limits, lambda _: self._move(), decimals=4) for axis in "xyz"]
        self.relocate = button("Move by clicking", lambda: self._ask(adding=False))
        self.relocate.setEnabled(view.viewport is not None)
        self.remove = button("Remove", self._remove)
        fields = form(("Mass", self.grams), ("x, y, z", row(*self.position)))
        self._editor = frame(column(self.list, fields, row(self.relocate, self.remove, None)))
        self.fill(row(self.place, self.add, None), self._editor)
        self._index = 0

    def show_state(self, state: State) -> None:
        weights = _weights(state.study.settings)
        self._editor.setVisible(bool(weights))
        self._index = min(self._index, max(len(weights) - 1, 0))
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems(
                [
                    f"{format_mass(grams)} at {format_point(at, state.length)} {state.body.units}"
                    for grams, at in weights
                ]
            )
            self.list.setCurrentRow(self._index)
        if weights:
            self.grams.show_value(weights[self._index].grams)
            for field, value in zip(self.position, weights[self._index].position, strict=True):
                field.setSingleStep(10 ** round(math.log10(state.length) - 2))
                field.show_value(value)

    def leave(self) -> None:
        self.view.ask_for_point(None)

    def _select(self, index: int) -> None:
        self._index = max(index, 0)
        self.refresh()

    def _ask(self, adding: bool) -> None:
        def picked(place: Floats, _: Floats) -> None:
            assert self.state
            decimals = 3 - math.floor(math.log10(self.state.length))
            position = tuple(self.state.body.in_results(place).round(decimals).tolist())
            if adding:
                self._add(position)
            else:
                self._change(position=position)

        self.view.ask_for_point(picked, "Click where the weight goes.")

    def _add_at_centre(self) -> None:
        if self.state:
            self._add(tuple(self.state.body.centre.tolist()))

    def _add(self, position: tuple[float, ...]) -> None:
        weights = _weights(self.editor.settings)
        self._index = len(weights)
        self.editor.edit(weights=(*weights, Weight(weights[-1].grams if weights else _FIRST_GRAMS, position)))

    def _move(self) -> None:
        self._change(position=tuple(field.value() for field in self.position))

    def _change(self, grams: float | None = None, position: tuple[float, ...] | None = None) -> None:
        weights = _weights(self.editor.settings)
        if self._index < len(weights):
            old = weights[self._index]
            weights[self._index] = Weight(old.grams if grams is None else grams, position or old.position)
            self.editor.edit(weights=weights)

    def _remove(self) -> None:
        self.editor.edit(weights=[each for i, each in enumerate(self.editor.settings.weights) if i != self._index])


def _weights(settings: Settings) -> list[Weight]:
    return [Weight(grams, tuple(position)) for grams, position in settings.weights]
