"""Holds the side panel, which shows one explanation at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from topple.hanoi.solution import Solution, is_classic_puzzle
from topple.ui.commands import Command
from topple.ui.hanoi_tab.explanation import Explanation, Moment
from topple.ui.preferences import Preferences
from topple.ui.widgets.dialogs import FileDialogs
from topple.ui.widgets.inputs import Switch
from topple.ui.widgets.layout import column, with_role

if TYPE_CHECKING:
    from topple.ui.hanoi_tab.binary import BinaryPanel
    from topple.ui.hanoi_tab.learn import LearnPanel
    from topple.ui.hanoi_tab.map import MapPanel
    from topple.ui.hanoi_tab.marking import MarkingPanel
    from topple.ui.hanoi_tab.recursion import RecursionPanel
    from topple.ui.hanoi_tab.story import StoryPanel

P = TypeVar("P", bound=Explanation)
NAMES = {"marking": "Marks", "binary": "Binary", "recursion": "Recursion", "map": "Map", "story": "Story"}
_IN_MENU = {"marking": "Mar&ks", "story": "St&ory"}  # Their first letters are taken.
_KEYS = {"binary": "F3", "recursion": "F2", "map": "F4", "story": "F5", "marking": "F6"}


class Explanations(QFrame):
    """Shows the explanation that the user chose, or the first that applies to the puzzle if that one does not.

    It passes on the signals of the page that is on show. A page is loaded when it is first needed, for a quick start.
    """

    jumped = Signal(object)
    highlighted = Signal(object)
    placed = Signal(object)
    built = Signal(str)  # The name of a page that has just been made.

    def __init__(self, preferences: Preferences, dialogs: FileDialogs) -> None:
        super().__init__()
        with_role(self, "side")
        self._preferences, self._wanted = preferences, preferences.get("explanation", "")
        self._dialogs = dialogs
        self.switch = Switch("Explanation", NAMES, self.toggle)
        self._pages = column(margin=12)
        self.setLayout(self._pages)
        self._moment = Moment(Solution("A", "B"))
        self._offered: list[str] = []
        self.shown = ""

    @cached_property
    def recursion(self) -> "RecursionPanel":
        from topple.ui.hanoi_tab.recursion import RecursionPanel

        return self._adopt("recursion", RecursionPanel())

    @cached_property
    def binary(self) -> "BinaryPanel":
        from topple.ui.hanoi_tab.binary import BinaryPanel

        return self._adopt("binary", BinaryPanel())

    @cached_property
    def map(self) -> "MapPanel":
        from topple.ui.hanoi_tab.map import MapPanel

        return self._adopt("map", MapPanel())

    @cached_property
    def story(self) -> "StoryPanel":
        from topple.ui.hanoi_tab.story import StoryPanel

        return self._adopt("story", StoryPanel())

    @cached_property
    def marking(self) -> "MarkingPanel":
        from topple.ui.hanoi_tab.marking import MarkingPanel

        return self._adopt("marking", MarkingPanel(self._dialogs))

    @cached_property
    def learn(self) -> "LearnPanel":
        from topple.ui.hanoi_tab.learn import LearnPanel

        return self._adopt("learn", LearnPanel(self._preferences))

    @property
    def is_marking(self) -> bool:
        """Whether any lists of moves are open."""
        return self.is_built("marking") and self.marking.is_open

    def is_built(self, name: str) -> bool:
        return name in vars(self)

    def commands(self) -> list[Command]:
        """Return an entry that shows each page, and the pages' own. The debugger's entries bring their page up."""

        def has_class() -> bool:
            return self.shown == "marking" and len(self.marking.students.marks) > 1

        def is_binary() -> bool:
            return self.shown == "binary"

        def is_enabled(command: Command) -> bool:
            return command.enabled() if self.shown == "recursion" else self.offers("recursion")

        def debug(command: Command) -> None:
            if self.shown != "recursion":
                self.choose("recursion")
            if command.enabled():
                command.run()

        return [
            *(
                Command(
                    "&View",
                    _IN_MENU.get(name, f"&{NAMES[name]}"),
                    key,
                    partial(self.choose, name),
                    partial(self.offers, name),
                )
                for name, key in _KEYS.items()
            ),
            Command(
                "&View", "Hide the e&xplanation", "Shift+F2", partial(self.choose, ""), lambda: self.shown in NAMES
            ),
            Command(
                "&File",
                "Save the &marks as CSV…",
                "",
                lambda: self.marking.save.click(),
                lambda: self.shown == "marking" and self.marking.save.isEnabled(),
            ),
            Command("&Puzzle", "&Next student", "Ctrl+Down", lambda: self.marking.select_next(1), has_class),
            Command("&Puzzle", "Pre&vious student", "Ctrl+Up", lambda: self.marking.select_next(-1), has_class),
            *(
                replace(each, run=partial(debug, each), enabled=partial(is_enabled, each))
                for each in self.recursion.commands()
            ),
            Command(
                "&View", "Place the next &disk", "]", lambda: self.binary.place_more(1), is_binary, begins_group=True
            ),
            Command("&View", "&Take a disk off", "[", lambda: self.binary.place_more(-1), is_binary),
        ]

    def offers(self, name: str) -> bool:
        """Return whether the named explanation applies to what the tab is showing."""
        return name in self._offered

    def toggle(self, name: str) -> None:
        """Show the named explanation, or hide the panel if it is already shown."""
        self.choose("" if name == self.shown else name)

    def choose(self, name: str) -> None:
        """Show the named explanation, or none for "", and remember the choice."""
        self._wanted = name
        self._preferences.set("explanation", self._wanted)
        self.show_moment(self._moment)

    def show_moment(self, moment: Moment) -> None:
        """Offer the explanations that apply, and update the one on show. Marking comes forward when it is new."""
        applies = {
            "marking": self.is_marking and not moment.is_playing,
            "recursion": moment.follows_solution,
            "binary": moment.follows_solution and is_classic_puzzle(moment.solution),
            "map": moment.solution.pegs == 3,
            "story": True,
        }
        offered = [name for name in NAMES if applies[name] and not moment.is_learning]
        if "marking" in offered and not self.offers("marking"):
            self._wanted = "marking"
        elif self.offers("marking") and "marking" not in offered:
            self._wanted = self._preferences.get("explanation", "")
        self._moment, self._offered = moment, offered
        if moment.is_learning:
            self._show_page("learn")
        else:
            fallback = "marking" if "marking" in offered else "recursion" if "recursion" in offered else offered[0]
            self._show_page(self._wanted and (self._wanted if self._wanted in offered else fallback))
        self.switch.offer(offered)
        self.switch.show_value(self.shown)
        if self.shown:
            self._page(self.shown).show_moment(moment)

    @contextmanager
    def without_controls(self) -> Iterator[None]:
        """Hide the page's buttons and hints for the length of a `with` block, as when saving a picture."""
        controls = [each for each in self._page(self.shown).controls() if each.isVisible()] if self.shown else []
        for each in controls:
            each.hide()
        try:
            yield
        finally:
            for each in controls:
                each.show()

    def _page(self, name: str) -> Explanation:
        page: Explanation = getattr(self, name)
        return page

    def _adopt(self, name: str, page: P) -> P:
        page.hide()
        self._pages.addWidget(page)
        page.jumped.connect(self.jumped)
        page.highlighted.connect(self.highlighted)
        page.placed.connect(self.placed)
        vars(self)[name] = page  # Before the signal, whose receivers will ask for it.
        self.built.emit(name)
        return page

    def _show_page(self, name: str) -> None:
        if name != self.shown:
            if self.shown:
                self._page(self.shown).hide()
            self.shown = name
            self.highlighted.emit(None)
            self.placed.emit(None)
            if name:
                self._page(name).show()
        self.setVisible(bool(name))
