"""The contact shadow: dark and tight where the model is near the floor, faint and wide where it is high."""

import numpy as np
from numpy.typing import NDArray

from topple.geometry.arrays import Floats

SIZE = 192
_LAYERS = (
    (0.03, 1.3, 0.38),
    (0.2, 3.0, 0.2),
    (2.0, 6.0, 0.16),
)  # Up to this height: blur in texels, darkness.
_OFFSETS = np.subtract.outer(np.arange(SIZE), np.arange(SIZE))
_BLURS = [
    (np.exp(-np.minimum(0.5 * (_OFFSETS / blur) ** 2, 20)) / (2.507 * blur)).astype(np.float32)
    for _, blur, _ in _LAYERS
]


def cast_shadow(points: Floats, radius: float) -> NDArray[np.uint8]:
    """A square image of the floor from -radius to radius, under points (n, 3) in scene lengths."""
    x, y = ((points[:, :2] / radius + 1) * (SIZE / 2)).astype(int).clip(0, SIZE - 1).T
    light = np.ones((SIZE, SIZE), np.float32)
    for (height, _, darkness), blur in zip(_LAYERS, _BLURS, strict=True):
        covered = np.zeros((SIZE, SIZE), np.float32)
        low = points[:, 2] < height
        covered[y[low], x[low]] = 1
        light *= 1 - darkness * (1.4 * blur @ covered @ blur).clip(0, 1)
    return ((1 - light) * 255).astype(np.uint8)
