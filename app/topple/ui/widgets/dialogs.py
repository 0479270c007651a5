"""Asks the user for files, and whether to save."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QFormLayout, QLineEdit, QMessageBox, QWidget

from topple.ui.preferences import Preferences


def ask_to_open(parent: QWidget, title: str, kind: str, suffixes: Iterable[str], folder: str = "") -> list[Path]:
    """Return the files that the user picks, or an empty list on Cancel. `kind` names the filter for `suffixes`."""
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    names, _ = QFileDialog.getOpenFileNames(parent, title, folder, f"{kind} ({patterns});;All files (*)")
    return [Path(name) for name in names]


def ask_to_save(parent: QWidget, title: str, suggestion: Path, kinds: dict[str, str]) -> Path | None:
    """Return the path that the user picks, or None on Cancel.

    `kinds` maps each suffix on offer to its name. The suffix is added before the dialog asks about replacing a file.
    """
    dialog = QFileDialog(parent, title, str(suggestion.parent))
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(suggestion.name)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


class FileDialogs:
    """Asks for files, starting in the folder that was last used. That is kept in the preferences under `key`."""

    def __init__(self, parent: QWidget, preferences: Preferences, key: str) -> None:
        self._parent, self._preferences, self._key = parent, preferences, key

    @property
    def folder(self) -> str:
        return self._preferences.get(self._key, "")

    def remember(self, path: Path) -> None:
        """Start the next dialog in the folder that holds `path`."""
        self._preferences.set(self._key, str(path.absolute().parent))

    def open_files(self, title: str, kind: str, suffixes: Iterable[str]) -> list[Path]:
        """Return the files that the user picks, or an empty list on Cancel."""
        if paths := ask_to_open(self._parent, title, kind, suffixes, self.folder):
            self.remember(paths[0])
        return paths

    def open_folder(self, title: str) -> list[Path]:
        """Return a list of the folder that the user picks, or an empty one on Cancel."""
        if name := QFileDialog.getExistingDirectory(self._parent, title, self.folder):
            self.remember(Path(name))
        return [Path(name)] if name else []

    def save(self, title: str, name: str, kinds: dict[str, str]) -> Path | None:
        """Return the path that the user picks for a file, or None on Cancel. `kinds` is as for `ask_to_save`."""
        if path := ask_to_save(self._parent, title, Path(self.folder, name), kinds):
            self.remember(path)
        return path


def ask_whether_to_save(parent: QWidget, question: str) -> QMessageBox.StandardButton:
    """Ask about unsaved work, and return the button pressed: Save, Discard or Cancel."""
    answers = QMessageBox.StandardButton
    box = QMessageBox(
        QMessageBox.Icon.Question, "Unsaved work", "", answers.Save | answers.Discard | answers.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(question)
    box.setDefaultButton(answers.Save)
    answer = answers(box.exec())
    box.deleteLater()
    return answer


def ask_for_texts(parent: QWidget, title: str, texts: dict[str, str]) -> list[str]:
    """Return what the user types in a line for each name, which starts with its text; nothing if they cancel."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(420)
    layout, lines = QFormLayout(dialog), [QLineEdit(text) for text in texts.values()]
    for name, line in zip(texts, lines, strict=True):
        layout.addRow(name, line)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    layout.addRow(buttons)
    answers = [line.text().strip() for line in lines] if dialog.exec() else []
    dialog.deleteLater()
    return answers
