"""The table of load cases. A click shows a case, and edits then go to it."""

from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from topple.report.loads import cases_in_brief, cells_of_case
from topple.report.sentences import tone
from topple.studies.cases import add_case, remove_case, rename_case
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.controls import NameList
from topple.ui.stability_tab.sections.base import StateFollower
from topple.ui.stability_tab.state import State
from topple.ui.theme import icon, theme
from topple.ui.widgets.layout import button, column, described, label, row


class CaseTable(QWidget, StateFollower):
    def __init__(self, controller: StudyController) -> None:
        super().__init__()
        self._controller = controller
        self.summary, self.list = label(role="strong"), NameList("Load cases", most_rows=5)
        self.list.currentItemChanged.connect(lambda: controller.show_case(max(self.list.currentIndex().row(), 0)))
        self.name = described(QLineEdit(maxLength=80), "Name of the load case")
        self.name.editingFinished.connect(self._rename)
        self.add = button("Add", partial(controller.revise, add_case), "A new load case, as a copy of this one.")
        self.remove = button("Remove", partial(controller.revise, remove_case))
        layout = column(self.summary, self.list, row(self.name, self.add, self.remove, grow=self.name), spacing=6)
        layout.setContentsMargins(0, 10, 0, 8)
        self.setLayout(layout)
        self.hide()

    def show_state(self, state: State) -> None:
        names, results = [each.name for each in state.study.cases], state.evaluation.cases
        self.setVisible(bool(names))
        if not names:
            return
        self.summary.setText(cases_in_brief(results) if results else "Load cases")
        with QSignalBlocker(self.list):
            self.list.show_names(names)
            for item, result in zip(self.list.rows.values(), results, strict=False):
                _, outcome, call = cells_of_case(result)
                item.setIcon(0, icon(tone(result), getattr(theme(), tone(result))))
                item.setText(1, f"{outcome}: {call[0].lower()}{call[1:]}")
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.list.show_current(names[state.study.case])
        if not self.name.isModified():
            self.name.setText(names[state.study.case])

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self.refresh()

    def _rename(self) -> None:
        if self.name.isModified():
            self.name.setModified(False)
            self._controller.revise(partial(rename_case, name=self.name.text()))
