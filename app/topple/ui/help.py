"""Shows the list of shortcuts and the About box."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, qVersion
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QLayout, QScrollArea, QWidget

from topple import __version__
from topple.ui.commands import Command
from topple.ui.theme import icon
from topple.ui.widgets.layout import column, form, frame, label, row

_SURROUND, _TITLE_BAR = QSize(60, 100), 60  # Pixels. The first is for the margins and the Close button.


def show_shortcuts(parent: QWidget, commands: Sequence[Command], gestures: Sequence[tuple[str, str]]) -> None:
    """Open a dialog that lists the commands' keys beside the other keys and mouse gestures."""
    keys = [
        (" or ".join(map(_native_key_text, command.keys.split(" or "))), command.text.replace("&", "").rstrip("…"))
        for command in commands
        if command.keys
    ]
    tables = [column(form(*((how, label(what)) for how, what in rows)), None) for rows in (keys, gestures)]
    lists, scroll = frame(row(*tables, margin=12, spacing=36)), QScrollArea(widgetResizable=True)
    scroll.setAccessibleName("Keys and mouse")
    scroll.setWidget(lists)
    dialog = _open_dialog(parent, "Keys and mouse", column(scroll))
    room = parent.screen().availableSize().boundedTo(parent.size()) - QSize(0, _TITLE_BAR)
    dialog.resize((lists.sizeHint() + _SURROUND).boundedTo(room))
    dialog.move(parent.geometry().center() - dialog.rect().center())
    scroll.setFocus()


def show_about(parent: QWidget) -> None:
    """Open a dialog that gives the version and the libraries used."""
    picture = QLabel()
    picture.setPixmap(icon("topple").pixmap(64))
    words = column(
        label(f"Topple {__version__}", "title"),
        label("Any step of the Tower of Hanoi,\nand whether a 3D model stands."),
        label(
            f"Built with Qt {qVersion()} (PySide6, LGPL), pyqtgraph,\nnumpy, SciPy, Manifold and trimesh.",
            "muted",
        ),
    )
    _open_dialog(parent, "About Topple", row(column(picture, None), words, spacing=18))


def _native_key_text(keys: str) -> str:
    """Return a shortcut as this platform writes it."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def _open_dialog(parent: QWidget, title: str, content: QLayout) -> QDialog:
    """Open a dialog with a Close button, and return it without waiting for it."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.close)
    dialog.setLayout(column(content, buttons, margin=20, spacing=16))
    dialog.open()
    return dialog
