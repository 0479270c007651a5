"""Other ways to take the file, each one click away."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from topple.analysis.verdict.suggestions import Suggestion
from topple.ui.stability_tab.controller import StudyController
from topple.ui.stability_tab.state import State
from topple.ui.widgets.layout import button, close_button, column, described, frame, label, row

_SHARED_ROWS = {"units": "size", "height_mm": "size", "turn_deg": "up"}


def doubts_up(state: State) -> bool:
    """Return whether another way up is on offer, so that the verdict may be for a model on its side."""
    return any(each.is_way_up for each in state.evaluation.suggestions)


class SuggestionList(QWidget):
    """The weightiest matter in doubt, with its reason and a button for each answer, over a quiet line for each other.

    `buttons` has them by their text.
    """

    rebuilt = Signal()
    declined = Signal()

    def __init__(self, controller: StudyController) -> None:
        super().__init__()
        self._controller, self._list = controller, column(spacing=2)
        self.setLayout(self._list)
        self.buttons: dict[str, QPushButton] = {}
        self._rows: list[QFrame] = []
        self._shown: list[Suggestion] = []
        self._declined: set[str] = set()
        self._state: State | None = None
        self.hide()

    def offered_extra(self) -> str:
        """Return the name of the first thing on offer to be left out that may change the verdict, or nothing."""
        return next((each.extra for each in self._shown if each.extra and not each.is_quiet), "")

    def show_state(self, state: State) -> None:
        if self._state and self._state.study.paths != state.study.paths:
            self._declined.clear()
        self._state = state
        offered = [each for each in state.evaluation.offers if _matter(each) not in self._declined]
        if offered == self._shown:
            return
        for old in self._rows:
            old.hide()
            old.deleteLater()
        matters: dict[str, list[Suggestion]] = {}
        for each in offered:
            matters.setdefault(_matter(each), []).append(each)
        self._shown, self.buttons = offered, {}
        self._rows = [self._add_row(answers, answers[0] is offered[0]) for answers in matters.values()]
        self.setVisible(bool(offered))
        self.rebuilt.emit()

    def _add_row(self, answers: list[Suggestion], is_first: bool) -> QFrame:
        assert self._state
        first, up = answers[0], self._state.body.up
        is_loud = is_first and not first.is_quiet
        made: list[QWidget] = [
            self._button(each.action, each.reason, partial(self._take, each), is_loud and each is first)
            for each in answers
        ]
        if first.is_way_up and not first.is_quiet:
            keep_up = partial(self._answer, up=up)
            made.append(self._button(f"Keep {up.upper()} up", "The model is the right way up.", keep_up))
        elif is_loud:
            made.append(self._button("Keep it", "Take the model as it is.", partial(self._decline, first)))
        else:
            made.append(close_button("Keep it as it is", partial(self._decline, first)))
        if is_loud:
            reason = label(first.reason, wrap=True)
            layout = row(reason, column(*made, spacing=3), spacing=8, grow=reason)
            layout.setContentsMargins(11, 5, 5, 5)
        else:
            layout = row(*made, None, spacing=3)
        self._list.addWidget(made_row := frame(layout, "suggestion") if is_loud else frame(layout))
        made_row.show()
        return made_row

    def _button(self, text: str, reason: str, act: Callable[[], object], is_blue: bool = False) -> QPushButton:
        self.buttons[text] = described(button(text, act, role="small primary" if is_blue else "small"), text, reason)
        return self.buttons[text]

    def _take(self, suggestion: Suggestion) -> None:
        assert self._state
        way_up = {"up": self._state.body.up} if suggestion.is_way_up else {}  # A turn starts from this axis.
        self._answer(**way_up | suggestion.changes)

    def _answer(self, **changes: object) -> None:
        """Settle a doubt, and go on to the verdict that hung on it."""
        self._controller.edit(**changes)
        self._controller.check()

    def _decline(self, suggestion: Suggestion) -> None:
        assert self._state
        self._declined.add(_matter(suggestion))
        self.show_state(self._state)
        self.declined.emit()


def _matter(suggestion: Suggestion) -> str:
    """Return the name that the answers to one doubt share."""
    return (
        "level"
        if suggestion.is_quiet and suggestion.is_way_up
        else _SHARED_ROWS.get(suggestion.setting, suggestion.setting)
    )
