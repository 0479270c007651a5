"""Commands are data; they feed the menus and the list of shortcuts alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QWidget


@dataclass(frozen=True)
class Command:
    menu: str
    text: str
    keys: str
    run: Callable[[], object]
    enabled: Callable[[], bool] = lambda: True


class Tab(QWidget):
    """What the window asks of a tab."""

    gestures: Sequence[tuple[str, str]] = ()  # Keys and mouse gestures that are in no menu.

    def commands(self) -> list[Command]:
        return []

    def may_close(self) -> bool:
        return True

    def shut_down(self) -> None:
        """Stop all timers and threads."""
