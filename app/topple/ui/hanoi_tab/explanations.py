"""Holds the side panel that explains a step by recursion, in binary, or on the map."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from topple.hanoi.solution import Solution, has_classic_rules, is_classic_puzzle, waypoints
from topple.ui.hanoi_tab.binary import BinaryPanel
from topple.ui.hanoi_tab.map import MapPanel
from topple.ui.hanoi_tab.recursion import RecursionPanel
from topple.ui.preferences import Preferences
from topple.ui.widgets.inputs import Switch
from topple.ui.widgets.layout import column, with_role

NAMES = {"recursion": "Recursion", "binary": "Binary", "map": "Map"}


class Explanations(QFrame):
    """Shows the explanation that the user chose, or the first that applies to the puzzle if that one does not."""

    jumped = Signal(object)
    highlighted = Signal(object)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        with_role(self, "side").setFixedWidth(392)
        self._preferences, self._wanted = preferences, preferences.get("explanation", "recursion")
        self.recursion, self.binary, self.map = RecursionPanel(), BinaryPanel(), MapPanel()
        self.switch = Switch("Explanation", NAMES, self.toggle)
        self._pages = QStackedWidget()
        for page in (self.recursion, self.binary, self.map):
            self._pages.addWidget(page)
        for live in (self.recursion, self.binary):
            live.jumped.connect(self.jumped)
            live.highlighted.connect(self.highlighted)
        self.setLayout(column(self._pages, margin=12))
        self._solution, self._step = Solution("A", "B"), 0
        self._path: Sequence[str] = ()
        self._trail: Sequence[str] = ()
        self.shown = ""

    def toggle(self, name: str) -> None:
        """Show the named explanation, or hide the panel if it is already shown, and remember the choice."""
        self._wanted = "" if name == self.shown else name
        self._preferences.set("explanation", self._wanted)
        self.show_step(self._solution, self._step, self._trail)

    def show_step(self, solution: Solution, step: int, trail: Sequence[str] = ()) -> None:
        """Update the explanation for a step of a solution.

        `trail` holds the positions that a player or a list has passed through. With one, only the map is offered.
        """
        if solution != self._solution or not self._path:
            self._path = waypoints(solution)
        self._solution, self._step, self._trail = solution, step, trail
        applies = {
            "recursion": not trail,
            "binary": not trail and is_classic_puzzle(solution),
            "map": has_classic_rules(solution),
        }
        offered = [name for name in NAMES if applies[name]]
        self.shown = self._wanted and (self._wanted if self._wanted in offered else offered[0])
        self.switch.offer(offered)
        self.switch.show_value(self.shown)
        self.setVisible(bool(self.shown))
        if self.shown:
            self._pages.setCurrentIndex(list(NAMES).index(self.shown))
        if self.shown == "map":
            position = trail[-1] if trail else solution.position_at(step)
            self.map.chart.show_position(position, solution.goal, self._path, trail)
        elif self.shown:
            (self.binary if self.shown == "binary" else self.recursion).show_step(solution, step)
