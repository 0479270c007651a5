"""Shows a message across the top of a tab."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from topple.ui.widgets.layout import button, close_button, label, row, with_role


class Banner(QFrame):
    """A message strip that never blocks, and stays until it is closed, hidden or replaced."""

    def __init__(self) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = close_button("Close this message", self.hide)
        self._act: Callable[[], object] = self.hide
        self.action = button("", lambda: self._act())
        self.setLayout(row(self.message, self.action, close, margin=8, grow=self.message))
        self.hide()

    def show_error(self, text: str) -> None:
        """Show a message in the style of an error."""
        self._show(text, "problem")

    def show_notice(self, text: str, action: str = "", act: Callable[[], object] | None = None) -> None:
        """Show a message in the style of a notice. With `act`, a button named `action` calls that."""
        self._show(text, "notice")
        if act:
            self._act = act
            self.action.setText(action)
            self.action.show()

    def _show(self, text: str, role: str) -> None:
        self.message.setText(text)
        self.action.hide()
        with_role(self, role).show()
