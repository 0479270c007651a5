"""Doubts about a mesh that outlive its repair, as a model that has been fixed is closed and raises none itself."""

from dataclasses import dataclass

import numpy as np

from topple.geometry.arrays import Floats
from topple.geometry.transforms import affine_matrix

_ONE_FIRST = np.ix_([3, 0, 1, 2], [3, 0, 1, 2])  # Moments are of (1, x, y, z), and a matrix acts on (x, y, z, 1).


@dataclass(frozen=True, eq=False)
class CarriedDoubt:
    """Another reading of the original, as the matrix (4, 4) that it would add to the moments about the origin."""

    reason: str
    change: Floats

    def transformed(self, matrix: Floats) -> "CarriedDoubt":
        """Return it moved, turned and scaled by a 4 x 4 matrix."""
        mapping = matrix[_ONE_FIRST]
        return CarriedDoubt(self.reason, abs(np.linalg.det(mapping)) * mapping @ self.change @ mapping.T)

    def change_about(self, origin: Floats) -> Floats:
        """Return the change in the moments about another origin."""
        return self.transformed(affine_matrix(np.eye(3), -origin)).change
