"""Tip tests: adding them, and what each requires and achieves."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from topple.analysis.settings.tip_tests import HEIGHT, PRESETS, REQUIRED, SIDES, TipTest, parse_test
from topple.report.loads import HOW_TESTS_ARE_JUDGED, Test, amount, name_of_test, sentence_of_test
from topple.studies.cases import add_case
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.controls import NameList, number_box
from topple.ui.stability_tab.state import State
from topple.ui.theme import icon, theme
from topple.ui.widgets.inputs import Choice, Number, menu_button
from topple.ui.widgets.layout import button, column, form, frame, label, row

_FORCES = {"%": "% of its weight", "N": "newtons"}
_SIDES = {None: "The worst side"} | {side: f"The {side}" for side in SIDES}


class TipTestList(QWidget):
    """It calls `chosen` when the user turns to another test, and `refresh` when it needs to be shown the state."""

    def __init__(
        self, controller: StudyController, chosen: Callable[[], object], refresh: Callable[[], object]
    ) -> None:
        super().__init__()
        self._controller, self._chosen, self._refresh, self._index = controller, chosen, refresh, 0
        self.shown: Test | None = None
        self.add = menu_button("Add a test")
        for name, test in PRESETS.items():
            self.add.menu().addAction(name, partial(self._add, test))
        self.remove = button("Remove", self._remove)
        self.list, self.words = NameList("Tests", most_rows=5), label(wrap=True)
        self.list.currentItemChanged.connect(self._select)
        self.tilt = number_box(REQUIRED["deg"], lambda angle: self._change(required=angle), 1, 1)
        self.force = Number("Push", (0.001, REQUIRED["%"].high), lambda force: self._change(required=force), decimals=3)
        self.unit = Choice("Unit of the push", _FORCES, lambda unit: self._change(unit=unit))
        self.push_height = Number(
            "Height of the push", (0, HEIGHT.high), lambda mm: self._change(height_mm=mm or None), " mm", step=10
        )
        self.side = Choice("Side of the test", _SIDES, lambda side: self._change(side=side))
        self._form = form(
            ("Tilt by", self.tilt),
            ("Push with", row(self.force, self.unit)),
            ("At a height of", self.push_height),
            ("Towards", self.side),
        )
        self._fields = frame(self._form)
        self._caution = label(f"{HOW_TESTS_ARE_JUDGED} Tests screen, and do not certify.", "muted", wrap=True)
        self.add_case = button("Add a load case", self._add_case, "Another pose, with its own weights and tests.")
        self.setLayout(
            column(self.list, self.words, self._fields, row(self.add, self.remove, None, self.add_case), self._caution)
        )

    def show_state(self, state: State) -> None:
        outcomes = state.check.result.tests if state.check else []
        self.add_case.setVisible(not (state.study.cases or state.study.has_fixes))
        self._index = min(self._index, max(len(self._tests) - 1, 0))
        names = [
            f"{number}. {name_of_test(each)}, {amount(each['required'], each['unit'])}"
            for number, each in enumerate(outcomes, 1)
        ]
        shown = self.shown = outcomes[self._index] if self._index < len(outcomes) else None
        with QSignalBlocker(self.list):
            self.list.show_names(names)
            for item, each in zip(self.list.rows.values(), outcomes, strict=True):
                kind = "stands" if each["passed"] else "tips"
                item.setIcon(0, icon(kind, getattr(theme(), kind)))
                item.setText(1, f"{'Passed' if each['passed'] else 'Failed'}, {amount(each['achieved'], each['unit'])}")
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.list.show_current(names[self._index] if shown else None)
        for widget in (self.list, self.words, self.remove, self._fields, self._caution):
            widget.setVisible(shown is not None)
        if not (shown and state.check):
            return
        test = parse_test(shown["test"])
        for line in range(3):
            self._form.setRowVisible(line, (line == 0) == (test.unit == "deg"))
        self.side.show_value(test.side)
        self.words.setText(sentence_of_test(shown))
        (self.tilt if test.unit == "deg" else self.force).show_value(test.required)
        self.unit.show_value(test.unit)
        self.force.unit = test.unit
        self.push_height.show_automatic(round(state.check.stability.extent.height * state.body.millimetres, 1))
        self.push_height.show_value(test.height_mm or 0)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh()

    @property
    def _tests(self) -> list[str]:
        return list(self._controller.settings.tests)

    def _select(self) -> None:
        self._index = max(self.list.currentIndex().row(), 0)
        self._chosen()

    def _add(self, test: str) -> None:
        self._chosen()
        self._index = len(self._tests)
        self._controller.edit(tests=[*self._tests, test])
        self._controller.check()

    def _add_case(self) -> None:
        self._controller.revise(add_case)
        self._controller.check()

    def _remove(self) -> None:
        self._controller.edit(tests=[each for index, each in enumerate(self._tests) if index != self._index])

    def _change(self, **changes: Any) -> None:
        if self._index < len(tests := self._tests):
            tests[self._index] = str(TipTest(**parse_test(tests[self._index])._asdict() | changes))
            self._controller.edit(tests=tests)
