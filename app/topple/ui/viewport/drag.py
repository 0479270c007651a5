"""A drag of the mouse on the model, as a movement in the floor's axes."""

from typing import NamedTuple

import numpy as np

from topple.geometry.arrays import Floats

_FLATTEST = 0.35  # The sine of the camera's elevation, below which a drag would send things far away.


class Drag(NamedTuple):
    """From where the button went down. Lengths are in the model's unit."""

    screen_axes: Floats  # (2, 3): the view's right and up.
    distances: Floats  # (2,): along those.

    def level(self) -> Floats:
        """Return the level movement (2,) that keeps the grabbed point under the mouse."""
        right, up = self.screen_axes[:, :2]
        away = np.array([-right[1], right[0]])
        moved: Floats = right * self.distances[0] + away * self.distances[1] / max(up @ away, _FLATTEST)
        return moved

    def along(self, axis: Floats) -> tuple[float, float]:
        """Return how far along a unit vector the mouse has gone, and how well its path follows that, from 0 to 1."""
        seen = self.screen_axes @ axis
        reach = max(float(np.linalg.norm(seen)), _FLATTEST)
        gone = float(seen @ self.distances) / reach
        return gone / reach, abs(gone) / (float(np.linalg.norm(self.distances)) or 1)
