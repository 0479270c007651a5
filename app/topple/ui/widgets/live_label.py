"""Provides a label for text that changes with every frame of a drag."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from topple.ui.widgets.layout import with_role

_SMALLEST_PIXELS = 11


class LiveLabel(QLabel):
    """Takes the room that it is given, and shrinks and wraps its text to fit.

    An ordinary label asks for a new layout whenever its text changes, which repaints the whole window.
    """

    def __init__(self, role: str, alignment: Qt.AlignmentFlag, lines: int = 1) -> None:
        super().__init__(alignment=alignment)
        self._text, self._lines = "", lines
        with_role(self, role).setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(1, self._lines * self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        flags, font = self.alignment().value | Qt.TextFlag.TextWordWrap.value, self.font()
        with QPainter(self) as painter:
            for pixels in range(self.fontInfo().pixelSize(), _SMALLEST_PIXELS, -1):
                if painter.boundingRect(self.rect(), flags, self._text).height() <= self.height():
                    break
                font.setPixelSize(pixels - 1)
                painter.setFont(font)
            painter.setPen(self.palette().color(self.foregroundRole()))
            painter.drawText(self.rect(), flags, self._text)
