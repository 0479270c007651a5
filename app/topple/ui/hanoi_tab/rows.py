"""Provides a scrolling list that paints only the rows in view, so that 64 of them cost no more than a dozen."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from topple.ui.hanoi_tab.text_size import text_scale
from topple.ui.theme import theme
from topple.ui.widgets.drawing import fill_rounded_rect

_ROW_HEIGHT = 24


class RowList(QAbstractScrollArea):
    """A list whose subclasses paint and describe the rows. `current` is the row under the mouse or keys, or -1."""

    hovered = Signal(int)  # A row, or -1.
    pressed = Signal(int, bool)  # A row, and whether by its right end or with Shift.

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setMouseTracking(True)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.count, self.current, self._wanted = 0, -1, 0

    @property
    def row_height(self) -> int:
        return round(_ROW_HEIGHT * text_scale(self))

    def paint_row(self, painter: QPainter, index: int, box: QRectF) -> None:
        """Paint row `index` in `box`."""
        raise NotImplementedError

    def paint_current(self, painter: QPainter, box: QRectF) -> None:
        """Mark the row that is under the mouse or the keys."""
        fill_rounded_rect(painter, box, 5, theme().hover)

    def describe_row(self, index: int) -> str:
        """Return a row's text for screen readers."""
        raise NotImplementedError

    def show_rows(self, count: int, wanted: int) -> None:
        """Set the number of rows, and scroll to row `wanted` unless the user is pointing at a row."""
        self.count, self._wanted = count, wanted
        self._set_range()
        if self.current < 0:
            self.reveal(wanted)
        else:
            self._hover(min(self.current, count - 1))
        self.viewport().update()

    def row_box(self, index: int) -> QRectF:
        """Return a row's rectangle in the viewport."""
        return QRectF(
            0, index * self.row_height - self.verticalScrollBar().value(), self.viewport().width(), self.row_height
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_rows(self.count, self._wanted)

    def paintEvent(self, event: QPaintEvent) -> None:
        first = self.verticalScrollBar().value() // self.row_height
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(event.rect(), theme().panel)
            for index in range(first, min(self.count, first + self.height() // self.row_height + 2)):
                if index == self.current:
                    self.paint_current(painter, self.row_box(index))
                self.paint_row(painter, index, self.row_box(index))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = int(event.position().y() + self.verticalScrollBar().value()) // self.row_height
        self._hover(index if 0 <= index < self.count else -1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._press(event.position().x() > self.viewport().width() - self.row_height, event.modifiers())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut, QEvent.Type.Hide):
            self._hover(-1)
        elif event.type() == QEvent.Type.FocusIn and self.current < 0:
            self._hover(min(0, self.count - 1))
        elif event.type() == QEvent.Type.FontChange:
            self._set_range()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._hover(min(max(self.current + (1 if event.key() == Qt.Key.Key_Down else -1), 0), self.count - 1))
            self.reveal(self.current)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._press(False, event.modifiers())
        else:
            event.ignore()

    def _press(self, at_end: bool, keys: Qt.KeyboardModifier) -> None:
        if self.current >= 0:
            self.pressed.emit(self.current, at_end or bool(keys & Qt.KeyboardModifier.ShiftModifier))

    def _hover(self, index: int) -> None:
        """Make a row current, or none if `index` is -1, and announce it."""
        self.current = index
        if index >= 0:
            self.setAccessibleDescription(self.describe_row(index))
        self.hovered.emit(index)
        self.viewport().update()

    def _set_range(self) -> None:
        self.verticalScrollBar().setRange(0, max(0, self.count * self.row_height - self.viewport().height()))
        self.verticalScrollBar().setSingleStep(self.row_height)
        self.verticalScrollBar().setPageStep(self.viewport().height())

    def reveal(self, index: int) -> None:
        """Scroll just far enough to bring a row into view."""
        bar = self.verticalScrollBar()
        bar.setValue(
            min(max(bar.value(), (index + 1) * self.row_height - self.viewport().height()), index * self.row_height)
        )
