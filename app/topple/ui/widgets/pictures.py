"""Saves what a widget shows as a picture."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from topple.common.errors import ToppleError
from topple.common.saving import save


def save_picture(widget: QWidget, path: Path, inputs: Iterable[Path] = ()) -> None:
    """Save a widget as PNG or SVG, by the path's suffix. It refuses to overwrite any of `inputs`."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise ToppleError(f"Cannot save a picture as {path.name}; give a name that ends in .png or .svg.")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if path.suffix.lower() == ".svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setTitle("Topple")
        drawing.setSize(widget.size())
        drawing.setViewBox(widget.rect())
        drawing.setResolution(widget.logicalDpiY())
        with QPainter(drawing) as painter:
            widget.render(painter, QPoint())
    else:
        widget.grab().save(buffer, "PNG")
    save(path, bytes(buffer.data().data()), inputs)
