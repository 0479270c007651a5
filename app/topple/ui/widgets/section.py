"""Provides a collapsible section of a side panel, and a table of named figures."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QLayout, QWidget

from topple.ui.theme import icon, theme
from topple.ui.widgets.layout import button, column, form, frame, label


class Section(QWidget):
    """A heading that shows or hides its content. It emits `opening` before it opens, and `toggled` afterwards."""

    opening = Signal()
    toggled = Signal(bool)

    def __init__(self, title: str, role: str = "fold") -> None:
        super().__init__()
        self.header = button(title, lambda: self.unfold(self.header.isChecked()), role=role)
        self.header.setCheckable(True)
        self.header.setIconSize(QSize(14, 14))
        self._inside = column()
        self._inside.setContentsMargins(0, 0, 0, 12)
        self._content = frame(self._inside)
        self.setLayout(column(self.header, self._content, spacing=0))
        self.unfold(False)

    @property
    def is_open(self) -> bool:
        return self.header.isChecked()

    def fill(self, *items: QWidget | QLayout) -> None:
        """Append widgets and layouts to the content."""
        self._inside.addLayout(column(*items))

    def unfold(self, is_open: bool = True) -> None:
        """Open the section, or close it if `is_open` is False."""
        if is_open:
            self.opening.emit()
        self.header.setChecked(is_open)
        self._content.setVisible(is_open)
        self._show_arrow()
        self.toggled.emit(is_open)

    def open_and_focus(self) -> None:
        """Open the section and give its heading the keyboard focus."""
        self.unfold()
        self.header.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show_arrow()

    def _show_arrow(self) -> None:
        self.header.setIcon(icon("open" if self.is_open else "next", theme().muted))


class Figures(QWidget):
    """A two-column table of names and selectable values. `values` holds the value labels by name."""

    def __init__(self) -> None:
        super().__init__()
        self._form: QFormLayout = form()
        self._form.setVerticalSpacing(3)
        self.setLayout(self._form)
        self.values: dict[str, QLabel] = {}

    def show_figures(self, figures: Sequence[tuple[str, str]]) -> None:
        """Show pairs of a name and its text. The rows are rebuilt only if the names have changed."""
        if [name for name, _ in figures] != list(self.values):
            while self._form.rowCount():
                self._form.removeRow(0)
            self.values = {name: label(wrap=True) for name, _ in figures}
            for name, value in self.values.items():
                value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                self._form.addRow(label(name, "muted"), value)
        for name, text in figures:
            self.values[name].setText(text)
