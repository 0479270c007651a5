"""Level directions in words."""

import numpy as np

from topple.geometry.arrays import Floats

_SIDES = ("right", "back right", "back", "back left", "left", "front left", "front", "front right")


def side_with_axes(azimuth_deg: float, direction: Floats) -> str:
    """Return a side as seen in the front view, and in the file's axes: `front (-Y)`."""
    named = np.flatnonzero(np.abs(direction) > np.sin(np.pi / 8))
    axes = " ".join(("+" if direction[axis] > 0 else "-") + "XYZ"[axis] for axis in named)
    return f"{side_name(azimuth_deg)} ({axes})"


def side_name(azimuth_deg: float) -> str:
    """Return the nearest of the eight sides, as seen in the front view."""
    return _SIDES[round(azimuth_deg / 45) % 8]
