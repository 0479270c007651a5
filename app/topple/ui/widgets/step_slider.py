"""Provides a slider over Python integers, because QSlider stops at 2^31 and floats lose steps past 2^53."""

from fractions import Fraction

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from topple.ui.theme import theme, tint
from topple.ui.widgets.drawing import draw_dot, fill_rounded_rect, pen
from topple.ui.widgets.layout import described

INSET = 14  # Pixels at each end, for the handle.
_NOTCH = 120  # What Qt reports for one notch of a wheel.
_FINER = 100
_PIXELS_PER_MOVE = 6


class StepSlider(QWidget):
    """A slider that emits `moved` with the step that the user asks for. It moves only when `show_step` is called."""

    moved = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        described(self, "Step", "Drag through the solution. Shift drags finely; Ctrl+Shift, move by move.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedHeight(28)
        self.step, self.total = 0, 1
        self._dragged, self._last_x, self._relative = Fraction(0), Fraction(0), False
        self._wheel = 0

    def show_step(self, step: int, total: int) -> None:
        """Put the handle at `step` of `total`, without emitting `moved`."""
        self.step, self.total = step, total
        self.setAccessibleDescription(f"Step {step} of {total}")
        self.update()

    def x_of(self, step: float) -> float:
        """Return the x coordinate of a step on the track."""
        return INSET + step / max(self.total, 1) * self._span

    @property
    def _span(self) -> int:
        return max(1, self.width() - 2 * INSET)

    @property
    def _page(self) -> int:
        """The number of steps that Page Up and Page Down move by."""
        return max(2, (self.total + 1) // 16)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged, self._last_x = Fraction(self.step), Fraction(event.position().x())
        # Taking hold of the handle must not move it, or an exact step would be lost.
        self._relative = abs(event.position().x() - self.x_of(self.step)) <= 9
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons() & Qt.MouseButton.LeftButton:
            return
        x, rate = Fraction(event.position().x()), Fraction(self.total, self._span)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            single = min(rate / 2, Fraction(1, _PIXELS_PER_MOVE))
            rate = single if event.modifiers() & Qt.KeyboardModifier.ControlModifier else max(rate / _FINER, single)
            self._relative = True
        self._dragged = self._dragged + (x - self._last_x) * rate if self._relative else (x - INSET) * rate
        self._last_x = x
        self._move_to(round(self._dragged))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._wheel += event.angleDelta().y() or event.angleDelta().x()
        notches = int(self._wheel / _NOTCH)
        self._wheel -= notches * _NOTCH
        paging = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        self._move_to(self.step + notches * (self._page if paging else 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        jumps: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_PageDown: -self._page,
            Qt.Key.Key_PageUp: self._page,
            Qt.Key.Key_Home: -self.total,
            Qt.Key.Key_End: self.total,
        }
        if event.key() in jumps:
            self._move_to(self.step + jumps[event.key()])
        else:
            event.ignore()

    def _move_to(self, step: int) -> None:
        self.moved.emit(min(max(step, 0), self.total))

    def paint_track(self, painter: QPainter, y: float) -> None:
        """Paint what lies under the handle, whose middle is at `y`."""
        colours = theme()
        fill_rounded_rect(painter, QRectF(INSET, y - 3, self._span, 6), 3, colours.line)
        fill_rounded_rect(painter, QRectF(INSET, y - 3, self.x_of(self.step) - INSET, 6), 3, colours.accent)
        if self.total * 8 <= self._span:
            painter.setPen(pen(colours.faint))
            for tick in map(self.x_of, range(self.total + 1)):
                painter.drawLine(QPointF(tick, y + 6), QPointF(tick, y + 9))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, handle = theme(), QPointF(self.x_of(self.step), self.height() - INSET)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_track(painter, handle.y())
            if self.hasFocus():
                draw_dot(painter, handle, 13, tint(colours.accent, 0.25))
            draw_dot(painter, handle, 9, colours.accent, colours.panel)
