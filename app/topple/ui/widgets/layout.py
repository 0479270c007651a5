"""Provides short ways to make and arrange plain widgets."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from topple.ui.theme import icon, theme

Item = QWidget | QLayout | None  # None stretches.
B = TypeVar("B", bound=QBoxLayout)
W = TypeVar("W", bound=QWidget)


def row(*items: Item, margin: int = 0, spacing: int = 6, grow: Item = None) -> QHBoxLayout:
    """Return a horizontal layout of the items. None adds a stretch, and the item `grow` takes the spare width."""
    return _fill(QHBoxLayout(), items, margin, spacing, grow)


def column(*items: Item, margin: int = 0, spacing: int = 8, grow: Item = None) -> QVBoxLayout:
    """Return a vertical layout of the items. None adds a stretch, and the item `grow` takes the spare height."""
    return _fill(QVBoxLayout(), items, margin, spacing, grow)


def _fill(layout: B, items: Iterable[Item], margin: int, spacing: int, grow: Item) -> B:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Return a two-column layout of labels and their fields."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(10)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in rows:
        layout.addRow(label(name, "muted"), field)
    return layout


def frame(layout: QLayout, role: str = "") -> QFrame:
    """Return a frame that holds a layout, styled by `role`."""
    made = with_role(QFrame(), role)
    made.setLayout(layout)
    return made


def with_role(widget: W, role: str) -> W:
    """Set the `role` property by which the style sheet picks a widget's look, and return the widget."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def described(widget: W, name: str, description: str = "") -> W:
    """Give a widget a name and a description for screen readers, and a tooltip, and return the widget."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(description)
    widget.setToolTip(plain_tip(description or name))
    return widget


def plain_tip(text: str) -> str:
    """Return a tooltip that shows exactly the text, which Qt might otherwise take for HTML."""
    return f"<qt>{html.escape(text)}</qt>"


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a label that never reads its text as HTML."""
    made = with_role(QLabel(), role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    if wrap:  # A long word, such as a file's name, must not widen the window.
        made.setMinimumWidth(1)
    return made


def button(text: str, run: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    """Return a push button that calls `run`, and that takes the focus from Tab but not from a click."""
    made = with_role(QPushButton(text), role)
    made.setToolTip(tip)
    made.setAutoDefault(True)  # Enter presses it too.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: run())
    return made


class IconButton(QToolButton):
    """A button with only an icon, which follows the theme. `name` is its tooltip and its accessible name."""

    def __init__(self, picture: str, name: str, run: Callable[[], object]) -> None:
        super().__init__()
        described(self, name)
        self.setIconSize(QSize(18, 18))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: run())
        self.show_picture(picture)

    def show_picture(self, picture: str) -> None:
        """Change to the named icon."""
        self._picture = picture
        self.setIcon(icon(picture, theme().text))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.show_picture(self._picture)
        super().changeEvent(event)


def close_button(name: str, run: Callable[[], object]) -> IconButton:
    """Return a small cross without a border, which closes or removes what it stands beside."""
    made = with_role(IconButton("close", name, run), "close")
    made.setIconSize(QSize(14, 14))
    return made
