"""The answer, in words first: the verdict, and the findings about the mesh."""

from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from topple.analysis.result import Result
from topple.report.sentences import explanation, headline, tone
from topple.solid.solid import Finding
from topple.ui.theme import icon, theme
from topple.ui.widgets.layout import column, frame, label, row, with_role


class VerdictCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._icon, self.headline, self.words = QLabel(), label(role="title"), label(wrap=True)
        self._card = frame(column(row(self._icon, self.headline, None), self.words, margin=11, spacing=4))
        self.setLayout(column(self._card))
        self._result: Result | None = None

    def show_result(self, result: Result) -> None:
        self._result = result
        kind = tone(result)
        with_role(self._card, kind)
        self._icon.setPixmap(icon(kind, getattr(theme(), kind)).pixmap(26))
        self.headline.setText(headline(result))
        self.words.setText(explanation(result))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._result:
            self.show_result(self._result)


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
    chosen = Signal(object)  # The finding to highlight, or None.

    def __init__(self) -> None:
        super().__init__()
        self._list = column(spacing=4)
        self.setLayout(self._list)
        self.rows: list[FindingRow] = []
        self._chosen: Finding | None = None

    def show_findings(self, findings: tuple[Finding, ...]) -> None:
        if findings == tuple(each.finding for each in self.rows):
            return
        for old in self.rows:
            old.hide()
            old.deleteLater()
        self.rows = [FindingRow(finding) for finding in findings]
        self.setVisible(bool(findings))
        for each in self.rows:
            each.pressed.connect(partial(self._toggle, each.finding))
            self._list.addWidget(each)
        self._choose(self._chosen if self._chosen in findings else None)

    def _toggle(self, finding: Finding) -> None:
        self._choose(finding if finding is not self._chosen and len(finding.triangles) else None)

    def _choose(self, finding: Finding | None) -> None:
        self._chosen = finding
        for each in self.rows:
            with_role(each, "chosen" if each.finding is finding else "finding")
        self.chosen.emit(finding)
