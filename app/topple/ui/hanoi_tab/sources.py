"""Offers the ways to bring something in: another puzzle, or students' lists of moves."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton, QWidget

from topple.common.choices import LIST_SUFFIXES, ZIP_SUFFIX
from topple.hanoi.rules import is_tower
from topple.ui.commands import Command, group
from topple.ui.hanoi_tab.board import BoardState
from topple.ui.hanoi_tab.setup import PuzzleDialog
from topple.ui.widgets.dialogs import FileDialogs
from topple.ui.widgets.inputs import menu_button
from topple.ui.widgets.layout import row


class Sources(QWidget):
    """Holds the buttons "Other puzzles" and "Marking", whose entries are also `commands` for the menu bar."""

    typed = Signal(object)  # The Solution of a start and a goal.
    random_wanted = Signal()
    pasted = Signal(object)  # A text.
    opened = Signal(object)  # Paths of files or a folder.

    def __init__(self, dialogs: FileDialogs, shown: Callable[[], BoardState]) -> None:
        super().__init__()
        self._dialogs, self._shown = dialogs, shown
        puzzles = [
            Command("&Puzzle", "&Start and goal…", "Ctrl+E", self._ask_for_puzzle),
            Command("&Puzzle", "&Random puzzle", "Ctrl+R", lambda: self.random_wanted.emit()),
        ]
        lists = [
            Command("&Puzzle", "Paste a &list of moves", "Ctrl+V", self._paste),
            Command("&Puzzle", "&Open lists, or a class's zip…", "Ctrl+L", self._ask_for_lists),
            Command("&Puzzle", "&Mark a folder…", "Ctrl+Shift+L", self._ask_for_folder),
        ]
        self.commands = [*group(*puzzles), *group(*lists)]
        self.marking_button = _menu_button("Marking", lists)
        self.setLayout(row(_menu_button("Other puzzles", puzzles), self.marking_button, spacing=8))

    def _ask_for_puzzle(self) -> None:
        shown = self._shown()
        start, goal = (shown.position, shown.goal) if shown.pegs == 3 else ("A" * len(shown.position), "B")
        PuzzleDialog(self, start, goal[0] if is_tower(goal) else goal, self.typed.emit).open()

    def _paste(self) -> None:
        self.pasted.emit(QGuiApplication.clipboard().text())

    def _ask_for_lists(self) -> None:
        suffixes = (*LIST_SUFFIXES, ZIP_SUFFIX)
        self.opened.emit(self._dialogs.open_files("Open lists of moves", "Lists and zips", suffixes))

    def _ask_for_folder(self) -> None:
        self.opened.emit(self._dialogs.open_folder("Mark a folder"))


def _menu_button(text: str, commands: list[Command]) -> QPushButton:
    made = menu_button(text)
    for command in commands:
        made.menu().addAction(command.text, command.run)
    return made
