"""Commands are data; they feed the menus and the list of shortcuts alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtWidgets import QWidget


@dataclass(frozen=True)
class Command:
    """A menu entry. In `menu` and `text`, & marks the access key; `keys` holds shortcuts joined by " or "."""

    menu: str
    text: str
    keys: str
    run: Callable[[], object]
    enabled: Callable[[], bool] = lambda: True
    begins_group: bool = False  # A line parts it from the entry above.


def group(*commands: Command) -> list[Command]:
    """Return commands of one menu, with a line before the first."""
    return [replace(each, begins_group=not index) for index, each in enumerate(commands)]


class Tab(QWidget):
    """The base class of the tabs, with the methods that the window calls on each."""

    gestures: Sequence[tuple[str, str]] = ()  # Keys and mouse gestures that are in no menu.

    def commands(self) -> list[Command]:
        """Return the menu entries to offer while this tab is shown."""
        return []

    def take_focus(self) -> None:
        """Give the keys to the control that is used most."""
        self.setFocus()

    def may_close(self) -> bool:
        """Return whether the window may close. A tab with unsaved work asks the user here."""
        return True

    def shut_down(self) -> None:
        """Stop all timers and threads."""
