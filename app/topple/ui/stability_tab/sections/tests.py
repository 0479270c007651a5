"""Tip tests: adding them, what each requires and achieves, and showing one in the view."""

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt

from topple.analysis.settings.tip_tests import HEIGHT, PRESETS, REQUIRED, TipTest, parse_test
from topple.report.loads import HOW_TESTS_ARE_JUDGED, amount, name_of_test, sentence_of_test
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.controls import NameList, number_box
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.scenes import under_test
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.theme import icon, theme
from topple.ui.widgets.inputs import Choice, Number, menu_button
from topple.ui.widgets.layout import button, form, frame, label, row

_FORCES = {"%": "% of its weight", "N": "newtons"}


class TipTestSection(StateSection):
    def __init__(self, controller: StudyController, view: ModelView) -> None:
        super().__init__("Tests")
        self._controller, self.view, self._index = controller, view, 0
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
        self._of_tilt = frame(form(("Tilt by", self.tilt)))
        self._of_push = frame(form(("Push with", row(self.force, self.unit)), ("At a height of", self.push_height)))
        caution = label(f"{HOW_TESTS_ARE_JUDGED} Tests screen, and do not certify.", "muted", wrap=True)
        self.fill(self.list, self.words, self._of_tilt, self._of_push, row(self.add, self.remove, None), caution)
        self._framed: object = None

    def show_state(self, state: State) -> None:
        outcomes = state.check.result.tests if state.check else []
        self._index = min(self._index, max(len(self._tests) - 1, 0))
        names = [
            f"{number}. {name_of_test(each)}, {amount(each['required'], each['unit'])}"
            for number, each in enumerate(outcomes, 1)
        ]
        shown = outcomes[self._index] if self._index < len(outcomes) else None
        with QSignalBlocker(self.list):
            self.list.show_names(names)
            for item, each in zip(self.list.rows.values(), outcomes, strict=True):
                kind = "stands" if each["passed"] else "tips"
                item.setIcon(0, icon(kind, getattr(theme(), kind)))
                item.setText(1, f"{'Passed' if each['passed'] else 'Failed'}, {amount(each['achieved'], each['unit'])}")
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.list.show_current(names[self._index] if shown else None)
        for widget in (self.list, self.words, self.remove):
            widget.setVisible(shown is not None)
        self._of_tilt.setVisible(bool(shown and shown["unit"] == "deg"))
        self._of_push.setVisible(bool(shown and shown["unit"] != "deg"))
        if not (shown and state.check):
            self.leave()
            return
        test = parse_test(shown["test"])
        self.words.setText(sentence_of_test(shown))
        (self.tilt if test.unit == "deg" else self.force).show_value(test.required)
        self.unit.show_value(test.unit)
        self.force.unit = test.unit
        self.push_height.show_automatic(round(state.check.stability.extent.height * state.body.millimetres, 1))
        self.push_height.show_value(test.height_mm or 0)
        self.view.show_special(scene := under_test(state, shown))
        if (framed := (state.display, test.unit == "deg")) != self._framed:
            self._framed = framed
            self.view.frame_scenes(scene)

    def leave(self) -> None:
        if self._framed:
            self._framed = None
            self.view.show_special(None)
            self.view.frame_scenes()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.refresh()

    @property
    def _tests(self) -> list[str]:
        return list(self._controller.settings.tests)

    def _select(self) -> None:
        self._index = max(self.list.currentIndex().row(), 0)
        self.refresh()

    def _add(self, test: str) -> None:
        self._index = len(self._tests)
        self._controller.edit(tests=[*self._tests, test])
        self._controller.check()

    def _remove(self) -> None:
        self._controller.edit(tests=[each for index, each in enumerate(self._tests) if index != self._index])

    def _change(self, **changes: Any) -> None:
        if self._index < len(tests := self._tests):
            tests[self._index] = str(TipTest(**parse_test(tests[self._index])._asdict() | changes))
            self._controller.edit(tests=tests)
