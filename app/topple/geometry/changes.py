"""What a fix has added or cut, kept so that the view can tint it. It has no part in any figure."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from topple.geometry.arrays import Floats, Ints
from topple.geometry.transforms import transform_points


@dataclass(frozen=True, eq=False)
class Change:
    """A closed shape, which is worked out only when it is to be shown."""

    make: Callable[[], tuple[Floats, Ints]]
    is_added: bool  # Else it is cut away.
    is_inside: bool = False  # It cannot be seen from outside.
    placement: Floats = field(default_factory=lambda: np.eye(4))
    is_hollow: bool = False  # It is a cavity that is left empty.
    outlets: Floats = field(default_factory=lambda: np.zeros((0, 3)))  # Where drain holes come out.

    @classmethod
    def of(cls, vertices: Floats, faces: Ints, *, is_added: bool, is_inside: bool = False) -> "Change":
        """Return the change of a shape that is at hand."""
        return cls(lambda: (vertices, faces), is_added, is_inside)

    def shape(self) -> tuple[Floats, Ints]:
        """Return its vertices and faces."""
        vertices, faces = self.make()
        return transform_points(self.placement, vertices), faces

    def transformed(self, matrix: Floats) -> "Change":
        """Return it moved by a 4 x 4 matrix."""
        return replace(self, placement=matrix @ self.placement, outlets=transform_points(matrix, self.outlets))
