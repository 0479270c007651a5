"""Other ways to take the file, each one click away."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from topple.analysis.shape.extras import EXTRAS
from topple.analysis.verdict.suggestions import Suggestion
from topple.ui.stability_tab.controller import Editor
from topple.ui.stability_tab.state import State
from topple.ui.widgets.layout import button, column, described, frame, label, row

_SHARED_ROWS = {"units": "size", "height_mm": "size", "turn_deg": "up"}


def doubts_up(state: State) -> bool:
    """Return whether another way up is on offer, so that the verdict may be for a model on its side."""
    return any(each.is_way_up for each in state.evaluation.suggestions)


def offered_extra(state: State) -> str:
    """Return the name of the first thing that is on offer to be left out, or nothing if there is none."""
    offered = {each.setting for each in state.evaluation.suggestions}
    return next((extra.name for extra in EXTRAS if extra.setting in offered), "")


class SuggestionList(QWidget):
    """A row for each matter in doubt: the reason, and a button for each answer. `buttons` has them by their text."""

    rebuilt = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._list = editor, column(spacing=4)
        self.setLayout(self._list)
        self.buttons: dict[str, QPushButton] = {}
        self._rows: list[QFrame] = []
        self._shown: list[Suggestion] = []
        self.hide()

    def show_state(self, state: State) -> None:
        offered = list(state.evaluation.suggestions)
        if doubts_up(state):
            offered.append(
                Suggestion("up", state.body.up, "The model is the right way up.", f"Keep {state.body.up.upper()} up")
            )
        if offered == self._shown:
            return
        for old in self._rows:
            old.hide()
            old.deleteLater()
        matters: dict[str, list[Suggestion]] = {}
        for each in offered:
            matters.setdefault(_SHARED_ROWS.get(each.setting, each.setting), []).append(each)
        self._shown, self.buttons = offered, {}
        self._rows = [self._add_row(answers) for answers in matters.values()]
        self.setVisible(bool(offered))
        self.rebuilt.emit()

    def _add_row(self, answers: list[Suggestion]) -> QFrame:
        reason, buttons = label(answers[0].reason, wrap=True), column(spacing=3)
        for each in answers:
            role = "small primary" if each is answers[0] else "small"
            made = button(each.action, partial(self._editor.edit, **each.changes), role=role)
            self.buttons[each.action] = described(made, each.action, each.reason)
            buttons.addWidget(made)
        layout = row(reason, buttons, spacing=8, grow=reason)
        layout.setContentsMargins(11, 5, 5, 5)
        self._list.addWidget(made_row := frame(layout, "suggestion"))
        made_row.show()
        return made_row
