"""The mass that a robot's file gives one of its links."""

from dataclasses import dataclass

import numpy as np

from topple.geometry.arrays import Floats


@dataclass(frozen=True, eq=False)
class Inertial:
    """A mass, its centre and its inertia, as one moment matrix (4, 4) in grams; see solid/prisms.py."""

    moments: Floats

    @classmethod
    def of(cls, grams: float, inertia: Floats) -> "Inertial":
        """Return that of a mass whose centre is at the origin, given its inertia tensor (3, 3)."""
        moments = np.zeros((4, 4))
        moments[0, 0], moments[1:, 1:] = grams, np.trace(inertia) / 2 * np.eye(3) - inertia
        return cls(moments)

    def transformed(self, matrix: Floats) -> "Inertial":
        """Return the same mass, moved by a 4 x 4 matrix."""
        move = np.roll(matrix, 1, axis=(0, 1))
        return Inertial(move @ self.moments @ move.T)
