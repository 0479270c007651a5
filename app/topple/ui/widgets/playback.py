"""Plays a step slider forwards or backwards against the clock, and skips steps rather than fall behind."""

import time
from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent

from topple.ui.widgets.layout import IconButton
from topple.ui.widgets.step_slider import StepSlider


class Playback(QObject):
    """`direction` is 1 or -1 while it plays, else 0. `show` takes each step, and whether it was played to."""

    def __init__(self, slider: StepSlider, speed: Callable[[], Fraction], show: Callable[[int, bool], object]) -> None:
        super().__init__(slider)
        self._slider, self._speed, self._show = slider, speed, show
        self.backwards = IconButton("rewind", "Play backwards (Shift+Space)", lambda: self.toggle(-1))
        self.forwards = IconButton("play", "Play or pause (Space)", lambda: self.toggle(1))
        self.direction = 0
        self._clock, self._steps_due = 0.0, Fraction(0)
        self._timer = QTimer(self, interval=16)
        self._timer.timeout.connect(self._advance)

    def toggle(self, direction: int) -> None:
        """Play forwards (1) or backwards (-1), or pause if it already plays that way."""
        if self.direction == direction:
            self.pause()
            return
        if self._slider.step == (self._slider.total if direction > 0 else 0):
            self._show(self._slider.total - self._slider.step, False)
        self._clock, self._steps_due = time.monotonic(), Fraction(9, 10)  # The first step comes almost at once.
        self._set_direction(direction)
        self._timer.start()

    def pause(self) -> None:
        if self.direction:
            self._timer.stop()
            self._set_direction(0)

    def take_key(self, event: QKeyEvent) -> None:
        """Play or pause for Space, and leave any other key to the slider."""
        if event.key() == Qt.Key.Key_Space:
            self.toggle(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            self._slider.keyPressEvent(event)

    def _set_direction(self, direction: int) -> None:
        self.direction = direction
        self.forwards.show_picture("pause" if direction > 0 else "play")
        self.backwards.show_picture("pause" if direction < 0 else "rewind")

    def _advance(self) -> None:
        """Advance by the steps that are due since the timer last fired."""
        slider, now = self._slider, time.monotonic()
        due, self._steps_due = divmod(self._steps_due + self._speed() * Fraction(now - self._clock), 1)
        self._clock = now
        if due:
            self._show(min(max(slider.step + self.direction * due, 0), slider.total), True)
            if slider.step in (0, slider.total):
                self.pause()
