"""Shows the verdict on one list of moves, with its diagnosis and how it was read."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QSizePolicy

from topple.hanoi.marking import Mark
from topple.ui.hanoi_tab.marking_lists import Look, verdict_style
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import icon
from topple.ui.widgets.layout import button, column, frame, label, row, with_role

_ICON_SIZE = 26


class VerdictCard(QScrollArea):
    """It asks for the height that its text needs, and scrolls if it gets less."""

    def __init__(self, overrule: Callable[[], object]) -> None:
        super().__init__()
        self._look: Look | None = None
        self._icon, self.headline = label(), label(role="title")
        self.headline.setMinimumWidth(1)
        self.findings, self.expectation = label(wrap=True), label(wrap=True)
        self.bug, self.bug_description = label(role="strong", wrap=True), label(wrap=True)
        self.remarks = label(role="muted", wrap=True)
        self.student = label(role="strong")
        self.student.setMinimumWidth(1)
        self.overrule = button("Overrule", overrule, "Give your own verdict on this list", "small")
        self._whose = frame(row(self.student, self.overrule, grow=self.student))
        verdict = row(self._icon, self.headline, None, spacing=8)
        self._card = frame(column(self._whose, verdict, self.findings, margin=8, spacing=2))
        self._details = self.bug, self.bug_description, self.expectation, self.remarks
        self._content = frame(column(self._card, *self._details, None, spacing=4), "panel")
        self.setWidget(self._content)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)

    def show_mark(self, mark: Mark) -> None:
        """Show all that was found in a list."""
        reviewed, diagnosis = mark.review, None if mark.unsure else mark.diagnosis
        self.student.setText(mark.submission.student)
        self._whose.show()
        bugs = diagnosis.bugs if diagnosis else []
        doubts, settled = (mark.doubts, ()) if mark.unsure else ((), mark.doubts)
        self._show(
            verdict_style(mark.verdict, mark.unsure),
            mark.headline,
            " ".join([*reviewed.findings(), *doubts]) if reviewed else mark.error,
            [
                f"Likely bug: {', or '.join(bug.name.lower() for bug in bugs)}" if bugs else "",
                " Or: ".join(bug.description for bug in bugs),
                diagnosis.expectation() if diagnosis else "",
                " ".join([*settled, *mark.remarks]),
            ],
        )

    def show_message(self, headline: str, text: str, look: Look | None = None) -> None:
        """Show a message in place of a verdict."""
        self._whose.hide()
        self._show(look, headline, text, [""] * 4)

    def sizeHint(self) -> QSize:
        return QSize(1, self._content.heightForWidth(self.maximumViewportSize().width()) + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return QSize(1, min(self.sizeHint().height(), round(60 * text_scale(self))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_content()
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.updateGeometry()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange):
            self._paint_headline()
        elif event.type() == QEvent.Type.LayoutRequest:
            self._fit_content()
            self.updateGeometry()
        return super().event(event)

    def _show(self, look: Look | None, headline: str, findings: str, details: Sequence[str]) -> None:
        self._look = look
        self.headline.setText(headline)
        self.findings.setText(findings)
        for each, text in zip(self._details, details, strict=True):
            each.setText(text)
            each.setVisible(bool(text))
        with_role(self._card, look.role if look else "")
        self._paint_headline()
        self.verticalScrollBar().setValue(0)
        self.updateGeometry()

    def _fit_content(self) -> None:
        """Make the text scroll when it does not fit, where Qt would squeeze the wrapped labels."""
        self._content.setMinimumHeight(max(0, self._content.heightForWidth(self.viewport().width())))

    def _paint_headline(self) -> None:
        """Give the headline and its icon the verdict's colour, in the present theme and at the present size."""
        look, size = self._look, round(_ICON_SIZE * text_scale(self))
        self.headline.setStyleSheet(f"color: {look.colour};" if look else "")
        self._icon.setVisible(look is not None)
        if look:
            self._icon.setPixmap(icon(look.picture, look.colour).pixmap(QSize(size, size), self.devicePixelRatio()))
