"""Shows a message across the top of a tab."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from topple.ui.widgets.layout import IconButton, label, row, with_role


class Banner(QFrame):
    """A message strip that never blocks, and stays until it is closed, hidden or replaced."""

    def __init__(self) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = IconButton("close", "Close this message", self.hide)
        self.setLayout(row(self.message, close, margin=8, grow=self.message))
        self.hide()

    def show_error(self, text: str) -> None:
        """Show a message in the style of an error."""
        self._show(text, "problem")

    def show_notice(self, text: str) -> None:
        """Show a message in the style of a notice."""
        self._show(text, "notice")

    def _show(self, text: str, role: str) -> None:
        self.message.setText(text)
        with_role(self, role).show()
