"""The objects of a file, each with its verdict."""

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QTreeWidgetItem

from topple.report.sentences import headline, tone
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.controls import NameList
from topple.ui.stability_tab.state import State
from topple.ui.theme import icon, theme


class ObjectList(NameList):
    """Choosing a row makes its object the one that the view and the panel are about."""

    def __init__(self, editor: Editor) -> None:
        super().__init__("Objects", most_rows=4)
        self._editor = editor
        self._state: State | None = None
        self.currentItemChanged.connect(self._choose)

    def show_state(self, state: State) -> None:
        self._state = state
        names = [name for name in state.evaluation.models if name]
        results = {each.object: each for each in state.check.result.objects} if state.check else {}
        self.setVisible(len(names) > 1)
        with QSignalBlocker(self):
            self.show_names(names)
            for name, item in self.rows.items():
                result = results.get(name)
                angle = "" if result is None or result.tip_angle_deg is None else f", {result.tip_angle_deg:.1f}°"
                item.setText(1, headline(result, brief=True) + angle if result else "")
                item.setIcon(0, icon(tone(result), getattr(theme(), tone(result))) if result else QIcon())
                item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.show_current(state.body.model.object_name)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and (state := getattr(self, "_state", None)):
            self.show_state(state)

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        if item:
            self._editor.edit(self, object_name=item.text(0))  # One undo takes back a walk through the list.
