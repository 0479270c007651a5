"""Shows which disk moves when as the marks of a ruler, at any zoom, at a cost that depends only on the pixels."""

from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import font, theme
from topple.ui.widgets.drawing import LEFT, RIGHT, draw_text, pen
from topple.ui.widgets.keys import ZOOM_KEYS
from topple.ui.widgets.layout import described
from topple.ui.widgets.step_slider import INSET

# Takes a first step, a last step and a least spacing, and returns the step and disk of each move to mark.
Marks = Callable[[int, int, int], list[tuple[int, int]]]
_PIXELS_PER_MARK, _FEWEST_MOVES, _HEIGHT = 7, 15, 46
_STRIP = 32  # Pixels. Marks are repainted by strips, each wider than a mark with its label.


class Ruler(QWidget):
    """Paints a mark for each move, taller for a larger disk, over the `span` steps from step `first`."""

    moved = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        described(self, "Which disk moves when", "Taller marks are larger disks. The wheel, or + and -, zooms.")
        self.setFixedHeight(_HEIGHT)
        self._marks: Marks = lambda *_: []
        self._total = self.span = self._disks = 1
        self._step = self.first = self._wheel = 0
        self._cached_view: tuple[int, int, int] | None = None  # The arguments that gave `_cached_marks`.
        self._cached_marks: list[tuple[int, int]] = []

    def reset(self, marks: Marks, total: int, disks: int) -> None:
        """Start again with a new sequence of `total` moves, zoomed all the way out."""
        self._marks, self._disks, self._cached_view = marks, disks, None
        self._total = self.span = max(total, 1)
        self._start_at(0)

    def show_step(self, step: int) -> None:
        """Move the cursor to a step, and scroll if it is out of view."""
        before, self._step = self._step, step
        if not self.first <= step <= self.first + self.span:
            self._start_at(step - self.span // 2)
        elif not self.first <= before <= self.first + self.span:
            self.update()
        else:  # Only the cursor has moved.
            for each in (before, step):
                self.update(round(self._x_of(each)) - 3, 0, 7, self.height())

    def zoom(self, notches: int, around: int | None = None) -> None:
        """Halve the span for each notch, or double it if negative, about step `around` or else the current one."""
        around = self._step if around is None else around
        span = min(max(int((self.span + 1) / Fraction(2) ** notches) - 1, _FEWEST_MOVES), self._total)
        first, self.span = around - (around - self.first) * span // self.span, span
        self._start_at(first)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.setFixedHeight(round(_HEIGHT * text_scale(self)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches, self._wheel = divmod(self._wheel + event.angleDelta().y(), 120)
        near = abs(event.position().x() - self._x_of(self._step)) < 30  # A pixel may be a billion steps.
        self.zoom(notches, None if near else self._step_at(event.position().x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self.zoom(-self._total.bit_length())
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.moved.emit(self._step_at(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ZOOM_KEYS:
            self.zoom(ZOOM_KEYS[event.key()])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, pixels, bottom = theme(), self.width() - 2 * INSET, self.height()
        view = (self.first, self.first + self.span, self.span * _PIXELS_PER_MARK // pixels)
        if self._cached_view != view:
            self._cached_view, self._cached_marks = view, sorted(self._marks(*view))
        marks, per_move = self._cached_marks, pixels / self.span
        scale = text_scale(self)
        sizes = sorted({disk for _, disk in marks})
        looks = {d: (disk_colour(d, self._disks), scale * (4 + 28 * (i + 1) / len(sizes))) for i, d in enumerate(sizes)}
        width = min(max(per_move - 2, 2), 16 * scale)
        region, strips = event.region(), range(self.width() // _STRIP + 1)
        stale = {n for n in strips if region.intersects(QRect((n - 1) * _STRIP, 0, 3 * _STRIP, bottom))}
        with QPainter(self) as painter:
            painter.setFont(font(10 * scale))
            labelled, named = -99.0, sizes[-3:] if len(marks) < 600 and self.span == self._total else []
            for step, disk in marks:
                colour, height = looks[disk]
                x = INSET + (step - self.first + 0.5) * per_move
                if is_stale := round(x) // _STRIP in stale:
                    painter.fillRect(QRectF(x - width / 2, bottom - height, width, height), colour)
                if per_move > 14 * scale or (disk in named and x > labelled + 16 * scale):
                    labelled = x
                    if is_stale:
                        draw_text(
                            painter,
                            QRectF(x - 12, bottom - height - 12 * scale, 24, 12 * scale),
                            str(disk),
                            colours.muted,
                        )
            painter.setPen(pen(colours.text, 1.5))
            painter.drawLine(QPointF(x := self._x_of(self._step), 14 * scale), QPointF(x, bottom))
            if self.span < self._total:
                ends = QRectF(INSET, 0, pixels, 11 * scale)
                draw_text(painter, ends, f"from step {self.first:,}", colours.muted, LEFT)
                draw_text(painter, ends, f"{self.span:,} moves; right-click for all", colours.muted, RIGHT)

    def _x_of(self, step: int) -> float:
        return INSET + (step - self.first) / self.span * (self.width() - 2 * INSET)

    def _step_at(self, x: float) -> int:
        share = min(max(Fraction(x - INSET) / (self.width() - 2 * INSET), Fraction(0)), Fraction(1))
        return self.first + round(share * self.span)

    def _start_at(self, first: int) -> None:
        self.first = min(max(first, 0), self._total - self.span)
        self.update()
