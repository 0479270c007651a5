"""The list of shortcuts, and the About box."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLabel, QLayout, QWidget

from topple import __version__
from topple.ui.commands import Command
from topple.ui.theme import icon
from topple.ui.widgets.layout import column, form, label, row


def show_shortcuts(parent: QWidget, commands: Sequence[Command], gestures: Sequence[tuple[str, str]]) -> None:
    keys = [
        (" or ".join(map(_native, command.keys.split(" or "))), command.text.replace("&", "").rstrip("…"))
        for command in commands
        if command.keys
    ]
    tables = [column(form(*((how, label(what)) for how, what in rows)), None) for rows in (keys, gestures)]
    _show(parent, "Keys and mouse", row(*tables, spacing=36))


def show_about(parent: QWidget) -> None:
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
    _show(parent, "About Topple", row(column(picture, None), words, spacing=18))


def _native(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def _show(parent: QWidget, title: str, content: QLayout) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.close)
    dialog.setLayout(column(content, buttons, margin=20, spacing=16))
    dialog.open()
