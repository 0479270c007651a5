"""Converts between the units and up axes that the parts of a COLLADA document declare.

An `<asset>` on a node, a geometry or a library replaces the outer one within that element. It does not multiply it.
"""

import math
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from topple.files.refusals import damaged
from topple.geometry.arrays import Floats
from topple.geometry.transforms import affine_matrix

# For each up axis, the directions that are right, up and towards the viewer.
_DIRECTIONS = {
    "x": np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]]),
    "y": np.eye(3),
    "z": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
}


class Frame(NamedTuple):
    """The unit and the up axis in which numbers are written. The defaults are the format's."""

    unit_mm: float = 1000.0
    up: str = "y"

    def within(self, element: Element) -> "Frame":
        """Return this frame, changed by whatever the element's own `<asset>` declares."""
        unit = element.find("asset/unit")
        size = self.unit_mm if unit is None else 1000 * float(unit.get("meter", "1").replace(",", "."))
        if not 0 < size < math.inf:
            raise damaged("its unit has no length")
        return Frame(size, declared_up(element) or self.up)

    def matrix_to(self, other: "Frame") -> Floats:
        """Return the 4 x 4 matrix from coordinates in this frame to coordinates in the other."""
        turn = _DIRECTIONS[other.up].T @ _DIRECTIONS[self.up]
        return affine_matrix(turn * (self.unit_mm / other.unit_mm), np.zeros(3))

    def transform_in(self, other: "Frame", matrix: Floats) -> Floats:
        """Return a transform (..., 4, 4) that is written in this frame as it would be written in the other."""
        return matrix if self == other else self.matrix_to(other) @ matrix @ other.matrix_to(self)


def declared_up(element: Element) -> str | None:
    """Return the up axis that an element's own `<asset>` declares, if it does."""
    up = element.findtext("asset/up_axis", "").strip().lower()[:1]
    return up if up in _DIRECTIONS else None
