"""What was found in the file: warnings in sight, and repairs folded into one line."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from topple.common.number_format import format_count
from topple.report.findings import sort_findings
from topple.solid.solid import Finding
from topple.ui.stability_tab.model_view import ModelView
from topple.ui.stability_tab.sections.base import StateSection
from topple.ui.stability_tab.state import State
from topple.ui.widgets.layout import column, with_role


class FindingRow(QLabel):
    pressed = Signal()

    def __init__(self, finding: Finding) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.finding = finding
        self.setText(finding.text)
        self.setMinimumWidth(1)
        if len(finding.triangles):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.setToolTip("Click to see where.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.pressed.emit()
        else:
            event.ignore()


class FindingList(QWidget):
    """A row for each finding. A click on one highlights its triangles in the view."""

    rebuilt = Signal()

    def __init__(self, view: ModelView) -> None:
        super().__init__()
        self._view, self._list = view, column(spacing=4)
        self.setLayout(self._list)
        self.rows: list[FindingRow] = []
        self._chosen: Finding | None = None
        self.hide()

    def show_findings(self, findings: Sequence[Finding]) -> None:
        if list(findings) == [each.finding for each in self.rows]:
            return
        for old in self.rows:
            old.hide()
            old.deleteLater()
        self.rows = [FindingRow(finding) for finding in findings]
        self.setVisible(bool(findings))
        for each in self.rows:
            each.pressed.connect(partial(self._toggle, each.finding))
            self._list.addWidget(each)
        self.choose(self._chosen if self._chosen in findings else None)
        self.rebuilt.emit()

    def choose(self, finding: Finding | None) -> None:
        """Highlight a finding, or with None take back this list's highlight."""
        for each in self.rows:
            with_role(each, "chosen" if each.finding is finding else "finding")
        if finding is not self._chosen:
            self._chosen = finding
            self._view.highlight(finding)

    def _toggle(self, finding: Finding) -> None:
        self.choose(finding if finding is not self._chosen and len(finding.triangles) else None)


class RepairSection(StateSection):
    def __init__(self, view: ModelView) -> None:
        super().__init__("Repairs")
        self.list = FindingList(view)
        self.fill(self.list)

    def follow(self, state: State) -> None:
        repairs = sort_findings(state.evaluation.findings).repairs
        self.header.setText(format_count(len(repairs), "repair"))
        self.setVisible(bool(repairs))
        super().follow(state)

    def show_state(self, state: State) -> None:
        self.list.show_findings(sort_findings(state.evaluation.findings).repairs)

    def leave(self) -> None:
        self.list.show_findings([])
