"""The fixes that have been applied, in their order, each to change or to remove."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from topple.studies.requests import ListedFix
from topple.ui.widgets.layout import button, close_button, column, described, label, row


class AppliedRow(QWidget):
    def __init__(self, change: Callable[[], object], remove: Callable[[], object]) -> None:
        super().__init__()
        self.title, self.problem = label(role="strong", wrap=True), label(role="finding", wrap=True)
        self.change, self.remove = button("Change", change), close_button("Remove", remove)
        self.setLayout(column(row(self.title, self.change, self.remove, grow=self.title), self.problem, spacing=2))

    def show_fix(self, number: int, fix: ListedFix) -> None:
        self.title.setText(f"{number}.  {fix.title}")
        self.problem.setText(fix.problem)
        self.problem.setVisible(bool(fix.problem))
        self.change.setEnabled(fix.request is not None)
        old = "It is from an earlier Topple, which did not keep its options. Remove it, and add it again."
        described(self.change, f"Change {fix.title}", "" if fix.request else old)
        described(self.remove, f"Remove {fix.title}")


class AppliedList(QWidget):
    """`change` and `remove` take a fix's index. Rows are kept once made, so that a button keeps the focus."""

    grown = Signal()

    def __init__(self, change: Callable[[int], object], remove: Callable[[int], object]) -> None:
        super().__init__()
        self.setAccessibleName("Applied fixes")
        self._change, self._remove, self._column = change, remove, column(spacing=4)
        self.rows: list[AppliedRow] = []
        self.setLayout(self._column)

    def show_fixes(self, fixes: Sequence[ListedFix]) -> None:
        for index in range(len(self.rows), len(fixes)):
            self.rows.append(AppliedRow(partial(self._change, index), partial(self._remove, index)))
            self._column.addWidget(self.rows[-1])
            self.grown.emit()
        for index, each in enumerate(self.rows):
            each.setVisible(index < len(fixes))
        for index, fix in enumerate(fixes):
            self.rows[index].show_fix(index + 1, fix)
        self.setVisible(bool(fixes))
