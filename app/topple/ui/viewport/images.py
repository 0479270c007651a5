"""Decodes textures with Qt. It needs no window, so any thread or process may do it."""

from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from topple.common.errors import ToppleError
from topple.geometry.appearance import Texture
from topple.solid.paint import Image

MAX_SIDE = 8192  # An image may have as many pixels as a square of this side.
_MAX_MEBIBYTES = 8 * MAX_SIDE**2 // 2**20 + 1  # At 16 bits a channel.
_decoded: WeakKeyDictionary[Texture, Image] = WeakKeyDictionary()  # Kept for as long as the model is.


def decode_texture(texture: Texture, longest_side: int) -> Image:
    """Return a texture's pixels, shrunk to fit a side. Raises ToppleError if it is damaged or past the limit."""
    known = _decoded.get(texture)
    if known is None or max(known.pixels.shape[:2]) > longest_side:
        image = _read(texture)
        if not texture.cutoff:  # Scaling blackens what is transparent, though here it is to be shown.
            image.reinterpretAsFormat(QImage.Format.Format_RGB32)
        size = image.size().boundedTo(QSize(longest_side, longest_side))
        image = image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, Qt.TransformationMode.SmoothTransformation)
        image.convertTo(QImage.Format.Format_RGBA8888)
        pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)
        known = _decoded[texture] = Image(pixels, texture.cutoff, texture.wrap)
    return known


def _read(texture: Texture) -> QImage:
    """Return the whole image at 8 bits a channel. Its size is looked at before any of it is decoded."""
    buffer = QBuffer()
    buffer.setData(QByteArray(texture.data))
    QImageReader.setAllocationLimit(_MAX_MEBIBYTES)
    reader = QImageReader(buffer, b"tga" if texture.name.lower().endswith(".tga") else b"")  # TGA has no signature.
    width, height = reader.size().width(), reader.size().height()
    if width * height > MAX_SIDE**2:
        raise ToppleError(
            f"The texture {texture.name} is {width:,} × {height:,} pixels, too large to show; "
            f"save it at {MAX_SIDE:,} × {MAX_SIDE:,} or less."
        )
    if (image := reader.read()).isNull():
        raise ToppleError(
            f"The texture {texture.name} is damaged, or of a kind that cannot be shown; save it as PNG or JPEG."
        )
    image.convertTo(QImage.Format.Format_ARGB32)
    return image
