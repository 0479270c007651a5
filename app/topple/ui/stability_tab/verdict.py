"""The answer, in words first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from topple.analysis.verdict.result import Result
from topple.report.loads import tests_in_brief
from topple.report.sentences import explanation, headline, tone
from topple.ui.theme import icon, theme
from topple.ui.widgets.layout import column, frame, label, row, with_role

_READING_MS = 200


class VerdictCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._icon, self.headline, self.words = QLabel(), label(wrap=True), label(wrap=True)
        self.subject, self.tests = label(role="strong", wrap=True), label(role="strong", wrap=True)
        layout = column(
            self.subject, row(self._icon, self.headline, grow=self.headline), self.tests, self.words, spacing=3
        )
        layout.setContentsMargins(11, 8, 11, 9)
        self._card = frame(layout)
        self.setLayout(column(self._card))
        self._reading = QTimer(self, singleShot=True, interval=_READING_MS)
        self._shown: Callable[[], None] | None = None

    def show_result(self, result: Result, is_up_in_doubt: bool, extra: str = "") -> None:
        """Show a verdict. While up is in doubt or an extra counts, it is one grey line that names its condition."""
        self._shown, kind = partial(self.show_result, result, is_up_in_doubt, extra), tone(result)
        condition = f", with the {extra}" if extra else f", if {result.up.upper()} is up" if is_up_in_doubt else ""
        self.setMinimumHeight(0)
        with_role(self._card, "provisional" if condition else kind)
        with_role(self.headline, "strong" if condition else "title")
        colour = theme().muted if condition else getattr(theme(), kind)
        self._icon.setPixmap(icon(kind, colour).pixmap(18 if condition else 26))
        self.headline.setText(headline(result) + condition)
        self.subject.setText(_subject(result))
        self.subject.setVisible(bool(result.objects))
        self.words.setText(_reason(result))
        self.words.setVisible(not is_up_in_doubt)
        self.tests.setText(tests_in_brief(result))
        self.tests.setVisible(bool(result.tests))

    def show_in_passing(self, result: Result) -> None:
        """Show a verdict that may soon be another. The card does not shrink, so nothing under it jumps."""
        height = self.height() if self.isVisible() else 0
        self.show_result(result, False)
        self.setMinimumHeight(height)

    def follow_frame(self, result: Result) -> None:
        """Show a frame's verdict at once if it is another, and else its figures only as fast as they can be read."""
        if headline(result) != self.headline.text() or not self._reading.isActive():
            self.show_in_passing(result)
            self._reading.start()

    def show_preview(self, result: Result) -> None:
        """Show the verdict of a fix that is not applied yet."""
        self.show_in_passing(result)
        self._shown = partial(self.show_preview, result)
        self.headline.setText(f"With this fix: {headline(result).lower()}")
        angle = result.tip_angle_deg
        self.words.setText(
            explanation(result) if angle is None or result.leans else f"It would tip at a tilt of {angle:.1f}°."
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._shown:
            self._shown()


def _subject(result: Result) -> str:
    """Return which object the verdict is for, and whether it hides bad news about the others."""
    others = [each for each in result.objects if each.object != result.object]
    unsteady = sum(not each.is_steady for each in others)
    said = f"{result.object}, one of {len(result.objects)} objects"
    return f"{said} ({unsteady} may not stand)" if unsteady and result.is_steady else said


def _reason(result: Result) -> str:
    """Return the explanation and, for a close call, the first warning, which says what is in doubt."""
    doubt = result.warnings[0].removeprefix("Too close to call.") if result.too_close_to_call else ""
    return explanation(result) + doubt
