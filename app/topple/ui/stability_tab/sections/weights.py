"""Weights: a coin, a battery, a motor."""

import math

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidget

from topple.analysis.settings.kinds import POSITION, UNKNOWN, Weight
from topple.analysis.verdict.mass_range import LIMIT_DIGITS
from topple.common.number_format import format_mass
from topple.geometry.arrays import Floats
from topple.report.loads import mass_range_in_words
from topple.report.sentences import format_point
from topple.studies.weight_edits import (
    ListedWeight,
    first_grams,
    handed_to,
    listed_weights,
    put_on_surface,
    set_weights,
)
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import GramsBox
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.inputs import Choice, Number
from topple.ui.widgets.layout import button, column, described, form, frame, label, row

_NO_PART = "Nothing: it stays in place"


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
        self.grams = GramsBox("Weight", lambda grams: self._change(grams=grams))
        self.part = Choice("Part that the weight goes with", {None: _NO_PART}, self._hand_over)
        self.part.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.part.setToolTip("It moves with this part, and is left out with it. Its x, y, z are before any move.")
        limits = -POSITION.limit, POSITION.limit
        self.position = [Number(f"Position {axis}", limits, lambda _: self._move(), decimals=4) for axis in "xyz"]
        self.relocate = button("Move by clicking", lambda: self._ask(adding=False))
        self.relocate.setEnabled(view.viewport is not None)
        self.remove = button("Remove", self._remove)
        self.find_limit = button(
            "Find the limit",
            lambda: self._change(grams=UNKNOWN),
            "Set it to the most that can be carried there, or to the least counterweight.",
        )
        self.limit = label(role="strong", wrap=True)
        fields = form(
            ("Mass", row(self.grams, self.find_limit, grow=self.grams)),
            ("Goes with", self.part),
            ("x, y, z", row(*self.position)),
        )
        self._editor = frame(column(self.list, fields, self.limit, row(self.relocate, self.remove, None)))
        self.fill(row(self.place, self.add, None), self._editor)
        self._index = 0

    def show_state(self, state: State) -> None:
        weights = listed_weights(state.study.settings)
        self._editor.setVisible(bool(weights))
        self.limit.setText(mass_range_in_words(state.check.result, state.evaluation.limits) if state.check else "")
        self.limit.setVisible(bool(self.limit.text()))
        self._index = min(self._index, max(len(weights) - 1, 0))
        with QSignalBlocker(self.list):
            self.list.clear()
            self.list.addItems([_in_words(each, state) for each in weights])
            self.list.setCurrentRow(self._index)
        if weights:
            part, weight = weights[self._index]
            names = [each.name for each in state.evaluation.mesh.parts if not each.negative]
            self.part.offer({None: _NO_PART} | {name: name for name in (*names, part) if name})
            self.part.show_value(part)
            self.grams.show_value(weight.grams)
            for field, value in zip(self.position, weight.position, strict=True):
                field.setSingleStep(10 ** round(math.log10(state.length) - 2))
                field.unit = state.body.units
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
                self._put(put_on_surface(self.state.body, Weight(self._last_grams, position)), is_new=True)
            elif chosen := self._chosen:
                self._put(put_on_surface(self.state.body, Weight(chosen.weight.grams, position)))

        self.view.ask_for_point(picked, "Click where the weight goes.")

    @property
    def _chosen(self) -> ListedWeight | None:
        weights = listed_weights(self.editor.settings)
        return weights[self._index] if self._index < len(weights) else None

    @property
    def _last_grams(self) -> float:
        assert self.state
        return chosen.weight.grams if (chosen := self._chosen) else first_grams(self.state.body)

    def _add_at_centre(self) -> None:
        if self.state:
            self._put(ListedWeight(None, Weight(self._last_grams, tuple(self.state.body.centre.tolist()))), is_new=True)

    def _move(self) -> None:
        self._change(position=tuple(field.value() for field in self.position))

    def _change(self, grams: float | None = None, position: tuple[float, ...] | None = None) -> None:
        if chosen := self._chosen:
            part, old = chosen
            self._put(ListedWeight(part, Weight(old.grams if grams is None else grams, position or old.position)))

    def _hand_over(self, part: str | None) -> None:
        if self.state and (chosen := self._chosen) and part != chosen.part:
            self._put(handed_to(self.state.evaluation.mesh, self.state.body.scale, chosen, part))

    def _put(self, weight: ListedWeight, is_new: bool = False) -> None:
        """Add a weight or replace the chosen one, and choose it at its place in the list."""
        weights = listed_weights(self.editor.settings)
        index = len(weights) if is_new else self._index
        weights[index : index + 1] = [weight]
        self._index = sorted(range(len(weights)), key=lambda each: weights[each].part is not None).index(index)
        self.editor.edit(**set_weights(weights))

    def _remove(self) -> None:
        weights = listed_weights(self.editor.settings)
        self.editor.edit(**set_weights(weights[: self._index] + weights[self._index + 1 :]))


def _in_words(listed: ListedWeight, state: State) -> str:
    part, (grams, position) = listed
    on = "" if part is None else f" on {part}"
    drawn = ", as drawn" if part in state.body.model.mesh.placements else ""
    place = f"{format_point(position, state.length)} {state.body.units}{drawn}"
    return f"{format_mass(grams, LIMIT_DIGITS)}{on} at {place}"
