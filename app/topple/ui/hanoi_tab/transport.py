"""Holds the controls that choose a step: the slider, the buttons, the step box and playback."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from topple.common.errors import ToppleError
from topple.hanoi.steps import format_duration, parse_step
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.widgets.inputs import Choice
from topple.ui.widgets.layout import IconButton, column, described, frame, label, row, with_role
from topple.ui.widgets.live_label import LiveLabel
from topple.ui.widgets.playback import Playback
from topple.ui.widgets.step_slider import StepSlider

_SPEEDS: dict[Fraction | None, str] = {
    Fraction(1, 2): "1 move in 2 s",
    Fraction(1): "1 move/s",
    **{Fraction(speed): f"{speed:,} moves/s" for speed in (2, 4, 10, 100, 10_000, 1_000_000)},
    None: "All in a minute",
}
_FASTEST_ANIMATED = 10  # Moves a second; beyond this the disks jump.
_STEP_SECONDS = 0.25
_BUTTONS_WIDTH, _REMARK_WIDTH = 470, 110  # Pixels, at a text scale of 1.


class Transport(QWidget):
    """Owns the current step, and emits `stepped` when it is set. `direction` is 1 or -1 during playback, else 0."""

    stepped = Signal(object, float)  # The step, and the seconds that a single move may take to fly.

    def __init__(self) -> None:
        super().__init__()
        self.slider = StepSlider()
        self.slider.moved.connect(self.go_to)
        self.playback = Playback(self.slider, self._moves_per_second, self._play_to)
        self.backwards, self.forwards = self.playback.backwards, self.playback.forwards
        self.toggle, self.pause = self.playback.toggle, self.playback.pause
        self.speed = Choice("Speed", _SPEEDS, lambda _: self.slider.setFocus())
        self.speed.show_value(2)
        self.entry = described(QLineEdit(), "Step number", "Type a step: 49, 1,000, 2**5, 0b1101 or 50%.")
        self.entry.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.entry.returnPressed.connect(self._read_entry)
        self.entry.textEdited.connect(self.pause)
        self.of_total = label()
        self.remark = LiveLabel("muted", Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, lines=2)
        controls = row(
            IconButton("first", "Start (Home)", lambda: self.go_to(0)),
            IconButton("previous", "One move back (Left)", lambda: self.go_to(self.step - 1)),
            self.backwards,
            self.forwards,
            IconButton("next", "One move on (Right)", lambda: self.go_to(self.step + 1)),
            IconButton("last", "End (End)", lambda: self.go_to(self.total)),
            self.speed,
            label("  Step", "muted"),
            self.entry,
            self.of_total,
            self.remark,
            spacing=4,
            grow=self.remark,
        )
        controls.setContentsMargins(10, 0, 10, 0)
        self._controls, self._step_line = frame(controls), label(role="heading")
        self._step_line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._step_line.hide()
        self.setLayout(column(self.slider, self._controls, self._step_line, spacing=2))
        self._has_read_entry = False

    @property
    def direction(self) -> int:
        return self.playback.direction

    @property
    def step(self) -> int:
        return self.slider.step

    @property
    def total(self) -> int:
        return self.slider.total

    def reset(self, total: int, step: int = 0) -> None:
        """Start again with a sequence of `total` moves, at `step`."""
        self.slider.show_step(step, total)
        self.of_total.setText(f"of {total:,}")
        self._fit_controls()
        self.go_to(step, 0)

    @contextmanager
    def without_controls(self) -> Iterator[None]:
        """Show the step as a line of text, in place of the buttons, for the length of a `with` block."""
        self._step_line.setText(f"Step {self.step:,} of {self.total:,}")
        self._controls.hide()
        self._step_line.show()
        try:
            yield
        finally:
            self._step_line.hide()
            self._controls.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._has_read_entry)  # The Enter that ends a typed step means nothing more.
        self._has_read_entry = False

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_controls()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_controls()

    def _fit_controls(self) -> None:
        scale = text_scale(self)
        self.entry.setFixedWidth(max(round(70 * scale), self.fontMetrics().horizontalAdvance(f"{self.total:,}") + 24))
        for each in self.findChildren(IconButton):
            each.setIconSize(QSize(18, 18) * scale)
        figures = 2 * self.entry.width()  # With 20 digits in a narrow window, there is room for the step alone.
        self.of_total.setVisible(figures + _BUTTONS_WIDTH * scale <= self.width())
        self.remark.setVisible(figures + (_BUTTONS_WIDTH + _REMARK_WIDTH) * scale <= self.width() or self.total < 10**6)

    def go_to(self, step: int, seconds: float = _STEP_SECONDS) -> None:
        """Stop playback and show a step. A single move is animated over `seconds`."""
        self.pause()
        self._show(step, seconds)

    def focus_entry(self) -> None:
        """Stop playback and select the step box for typing."""
        self.pause()
        self.entry.setFocus()
        self.entry.selectAll()

    def _moves_per_second(self) -> Fraction:
        return self.speed.value() or Fraction(self.total + 1, 60)

    def _play_to(self, step: int, is_played: bool) -> None:
        speed = self._moves_per_second()
        self._show(step, 0.7 / speed if is_played and speed <= _FASTEST_ANIMATED else 0)

    def _show(self, step: int, seconds: float) -> None:
        step = min(max(step, 0), self.total)
        self.slider.show_step(step, self.total)
        with_role(self.entry, "").setText(f"{step:,}")
        rest = f"{format_duration(self.total - step)} left at one move a second" if step < self.total else "Done"
        with_role(self.remark, "muted").setText(rest)
        self.stepped.emit(step, seconds)

    def _read_entry(self) -> None:
        """Go to the typed step, or show why it cannot be read."""
        self._has_read_entry = True
        try:
            self.go_to(parse_step(self.entry.text(), self.total))
        except ToppleError as error:
            with_role(self.entry, "bad").selectAll()
            with_role(self.remark, "bad").setText(str(error))
            self.remark.show()
        else:
            self.slider.setFocus()
