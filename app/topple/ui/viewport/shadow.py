"""Computes the contact shadow: dark and tight where the model is near the floor, faint and wide where it is high."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topple.geometry.arrays import Floats


class _ShadowLayer(NamedTuple):
    """The shadow cast by all the points below a height, which is in scene lengths."""

    height: float
    blur_texels: float
    darkness: float


SIZE = 192  # Texels along each side of the image.
_LAYERS = (_ShadowLayer(0.03, 1.3, 0.38), _ShadowLayer(0.2, 3.0, 0.2), _ShadowLayer(2.0, 6.0, 0.16))
_OFFSETS = np.subtract.outer(np.arange(SIZE), np.arange(SIZE))
_BLURS = [
    (np.exp(-np.minimum(0.5 * (_OFFSETS / layer.blur_texels) ** 2, 20)) / (2.507 * layer.blur_texels)).astype(
        np.float32
    )
    for layer in _LAYERS
]


def cast_shadow(points: Floats, radius: float) -> NDArray[np.uint8]:
    """Return a square image of the floor's darkness, from -radius to radius, under points (n, 3) in scene lengths."""
    x, y = ((points[:, :2] / radius + 1) * (SIZE / 2)).astype(int).clip(0, SIZE - 1).T
    light = np.ones((SIZE, SIZE), np.float32)
    for layer, blur in zip(_LAYERS, _BLURS, strict=True):
        if len(low := np.flatnonzero(points[:, 2] < layer.height)):
            rows, columns = (slice(each[low].min(), each[low].max() + 1) for each in (y, x))
            covered = np.zeros((SIZE, SIZE), np.float32)
            covered[y[low], x[low]] = 1
            light *= 1 - layer.darkness * (1.4 * blur[:, rows] @ covered[rows, columns] @ blur[columns]).clip(0, 1)
    return ((1 - light) * 255).astype(np.uint8)
