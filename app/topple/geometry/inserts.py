"""Inserts: heavy things that are put into a print, and so are no part of its mesh."""

from dataclasses import dataclass

import numpy as np

from topple.geometry.arrays import Floats
from topple.geometry.transforms import transform_points


@dataclass(frozen=True, eq=False)
class Insert:
    """The filling of one pocket, in the coordinates of the mesh that has the pocket."""

    grams: float
    centre: Floats
    top: Floats  # The middle of the pocket's ceiling. The print must be paused before it gets there.

    def transformed(self, matrix: Floats, growth: float = 1.0) -> "Insert":
        """Return it moved by a 4 x 4 matrix, and still filling a pocket that has become `growth` times as long."""
        centre, top = transform_points(matrix, np.array([self.centre, self.top]))
        return Insert(self.grams * growth**3, centre, top)
