"""Asks the user for files, and whether to save."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget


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
