"""A scrolling list that paints only the rows in view, so that 64 of them cost no more than a dozen."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from topple.ui.theme import theme
from topple.ui.widgets.drawing import rounded

ROW_HEIGHT = 24


class Rows(QAbstractScrollArea):
    pointed = Signal(int)  # A row, or -1.
    pressed = Signal(int, bool)  # A row, and whether by its right end or with Shift.

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setMouseTracking(True)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.verticalScrollBar().setSingleStep(ROW_HEIGHT)
        self.count, self.current, self._wanted = 0, -1, 0

    def paint_row(self, painter: QPainter, index: int, box: QRectF) -> None:
        raise NotImplementedError

    def describe_row(self, index: int) -> str:
        raise NotImplementedError

    def show_rows(self, count: int, wanted: int) -> None:
        """`wanted` is scrolled into view, unless the user is at a row."""
        self.count, self._wanted = count, wanted
        self._set_range()
        if self.current < 0:
            self._reveal(wanted)
        else:
            self._point_at(min(self.current, count - 1))
        self.viewport().update()

    def row_box(self, index: int) -> QRectF:
        return QRectF(0, index * ROW_HEIGHT - self.verticalScrollBar().value(), self.viewport().width(), ROW_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_rows(self.count, self._wanted)

    def paintEvent(self, event: QPaintEvent) -> None:
        first = self.verticalScrollBar().value() // ROW_HEIGHT
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(event.rect(), theme().panel)
            for index in range(first, min(self.count, first + self.height() // ROW_HEIGHT + 2)):
                if index == self.current:
                    rounded(painter, self.row_box(index), 5, theme().hover)
                self.paint_row(painter, index, self.row_box(index))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = int(event.position().y() + self.verticalScrollBar().value()) // ROW_HEIGHT
        self._point_at(index if 0 <= index < self.count else -1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._press(event.position().x() > self.viewport().width() - 26, event.modifiers())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Leave, QEvent.Type.FocusOut, QEvent.Type.Hide):
            self._point_at(-1)
        elif event.type() == QEvent.Type.FocusIn and self.current < 0:
            self._point_at(min(0, self.count - 1))
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._point_at(min(max(self.current + (1 if event.key() == Qt.Key.Key_Down else -1), 0), self.count - 1))
            self._reveal(self.current)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._press(False, event.modifiers())
        else:
            event.ignore()

    def _press(self, at_end: bool, keys: Qt.KeyboardModifier) -> None:
        if self.current >= 0:
            self.pressed.emit(self.current, at_end or bool(keys & Qt.KeyboardModifier.ShiftModifier))

    def _point_at(self, index: int) -> None:
        self.current = index
        if index >= 0:
            self.setAccessibleDescription(self.describe_row(index))
        self.pointed.emit(index)
        self.viewport().update()

    def _set_range(self) -> None:
        self.verticalScrollBar().setRange(0, max(0, self.count * ROW_HEIGHT - self.viewport().height()))
        self.verticalScrollBar().setPageStep(self.viewport().height())

    def _reveal(self, index: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(min(max(bar.value(), (index + 1) * ROW_HEIGHT - self.viewport().height()), index * ROW_HEIGHT))
