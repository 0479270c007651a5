"""Inserts: heavy things that are put into a print, and so are no part of its mesh."""

from dataclasses import dataclass

from topple.geometry.arrays import Floats
from topple.geometry.transforms import transform_points


@dataclass(frozen=True, eq=False)
class Insert:
    """The filling of one pocket, in the coordinates of the mesh that has the pocket."""

    grams: float
    centre: Floats
    top: Floats | None  # The middle of the pocket's ceiling, before which the print is paused. None if it stays open.

    def transformed(self, matrix: Floats, growth: float = 1.0) -> "Insert":
        """Return it moved by a 4 x 4 matrix, and still filling a pocket that has become `growth` times as long."""
        top = None if self.top is None else transform_points(matrix, self.top)
        return Insert(self.grams * growth**3, transform_points(matrix, self.centre), top)
