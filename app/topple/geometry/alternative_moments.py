"""What a mesh would weigh if a repair had guessed otherwise."""

from dataclasses import dataclass

import numpy as np

from topple.geometry.arrays import Floats

_ONE_FIRST = np.ix_([3, 0, 1, 2], [3, 0, 1, 2])  # Moments are of (1, x, y, z), and a matrix acts on (x, y, z, 1).


@dataclass(frozen=True, eq=False)
class AlternativeMoments:
    """Another reasonable reading of a mesh: why there is one, and what it would add to the moment matrix (4, 4)."""

    reason: str
    change: Floats

    def transformed(self, matrix: Floats) -> "AlternativeMoments":
        """Return it moved, turned and scaled by a 4 x 4 matrix."""
        mapping = matrix[_ONE_FIRST]
        return AlternativeMoments(self.reason, abs(np.linalg.det(mapping)) * mapping @ self.change @ mapping.T)
