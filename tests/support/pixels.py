"""Looking at what was drawn."""

import numpy as np
from PySide6.QtGui import QColor, QImage


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def is_colour(image, colour, within=12):
    return np.abs(image - QColor(colour).getRgb()[:3]).max(axis=-1) <= within


def is_clay(image):
    """Warm and pale, as nothing else in the window is."""
    red, green, blue = np.moveaxis(image, -1, 0)
    return (red - green > 4) & (green - blue > 4) & (red - blue < 60) & (red < 240)
