"""Holds the side panel, which shows one explanation at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from topple.hanoi.solution import Solution
from topple.ui.commands import Command
from topple.ui.hanoi_tab.binary import BinaryPanel
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.hanoi_tab.map import MapPanel
from topple.ui.hanoi_tab.marking import MarkingPanel
from topple.ui.hanoi_tab.recursion import RecursionPanel
from topple.ui.hanoi_tab.story import StoryPanel
from topple.ui.preferences import Preferences
from topple.ui.widgets.dialogs import FileDialogs
from topple.ui.widgets.inputs import Switch
from topple.ui.widgets.layout import column, with_role

NAMES = {"marking": "Marking", "recursion": "Recursion", "binary": "Binary", "map": "Map", "story": "Story"}
_KEYS = {"recursion": "F2", "binary": "F3", "map": "F4", "story": "F5", "marking": "F6"}


class Explanations(QFrame):
    """Shows the explanation that the user chose, or the first that applies to the puzzle if that one does not.

    It passes on the signals of the page that is on show.
    """

    jumped = Signal(object)
    highlighted = Signal(object)
    placed = Signal(object)

    def __init__(self, preferences: Preferences, dialogs: FileDialogs) -> None:
        super().__init__()
        with_role(self, "side")
        self._preferences, self._wanted = preferences, preferences.get("explanation", "recursion")
        self.recursion, self.binary, self.map = RecursionPanel(), BinaryPanel(), MapPanel()
        self.story, self.marking = StoryPanel(), MarkingPanel(dialogs)
        self.pages: dict[str, Explanation] = {name: getattr(self, name) for name in NAMES}
        self.switch = Switch("Explanation", NAMES, self.toggle)
        for page in self.pages.values():
            page.hide()
            page.jumped.connect(self.jumped)
            page.highlighted.connect(self.highlighted)
            page.placed.connect(self.placed)
        self.setLayout(column(*self.pages.values(), margin=12))
        self._moment = Moment(Solution("A", "B"))
        self._offered: list[str] = []
        self.shown = ""

    def commands(self) -> list[Command]:
        """Return an entry that shows or hides each page, and the pages' own."""

        def is_enabled(name: str, command: Command) -> bool:
            return self.shown == name and command.enabled()

        return [
            *(
                Command("&View", f"&{NAMES[name]}", key, partial(self.toggle, name), partial(self.offers, name))
                for name, key in _KEYS.items()
            ),
            *(
                replace(each, enabled=partial(is_enabled, name, each))
                for name, page in self.pages.items()
                for each in page.commands()
            ),
        ]

    def offers(self, name: str) -> bool:
        """Return whether the named explanation applies to what the tab is showing."""
        return name in self._offered

    def toggle(self, name: str) -> None:
        """Show the named explanation, or hide the panel if it is already shown, and remember the choice."""
        self._wanted = "" if name == self.shown else name
        self._preferences.set("explanation", self._wanted)
        self.show_moment(self._moment)

    def show_moment(self, moment: Moment) -> None:
        """Offer the explanations that apply, and update the one on show. Marking comes forward when it is new."""
        offered = [name for name, page in self.pages.items() if page.applies_to(moment)]
        if "marking" in offered and not self.offers("marking"):
            self._wanted = "marking"
        elif self.offers("marking") and "marking" not in offered:
            self._wanted = self._preferences.get("explanation", "recursion")
        self._moment, self._offered = moment, offered
        self._show_page(self._wanted and (self._wanted if self._wanted in offered else offered[0]))
        self.switch.offer(offered)
        self.switch.show_value(self.shown)
        if self.shown:
            self.pages[self.shown].show_moment(moment)

    @contextmanager
    def without_controls(self) -> Iterator[None]:
        """Hide the page's buttons and hints for the length of a `with` block, as when saving a picture."""
        controls = [each for each in self.pages[self.shown].controls() if each.isVisible()] if self.shown else []
        for each in controls:
            each.hide()
        try:
            yield
        finally:
            for each in controls:
                each.show()

    def _show_page(self, name: str) -> None:
        if name != self.shown:
            if self.shown:
                self.pages[self.shown].hide()
            self.shown = name
            self.highlighted.emit(None)
            self.placed.emit(None)
            if name:
                self.pages[name].show()
        self.setVisible(bool(name))
