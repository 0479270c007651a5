"""Lets text, and whatever is painted around it, grow for a projector."""

from PySide6.QtWidgets import QWidget

BASE_PIXELS = 13  # The size of text at a scale of 1.


def text_scale(widget: QWidget) -> float:
    """Return how many times as large as usual a widget's text is. It hears of a change by its FontChange event."""
    return max(widget.font().pixelSize(), BASE_PIXELS) / BASE_PIXELS


def set_text_scale(widget: QWidget, scale: float) -> None:
    """Set the size of the text in a widget and in all that it holds."""
    sheet = (
        f"QWidget {{ font-size: {round(BASE_PIXELS * scale)}px; }}"
        f'QLabel[role~="heading"] {{ font-size: {round(16 * scale)}px; }}'
        f'QLabel[role~="title"] {{ font-size: {round(20 * scale)}px; }}'
    )
    if widget.styleSheet() != sheet:
        widget.setStyleSheet(sheet)
