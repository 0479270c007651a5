"""A body: a model at its real size, with its mass, the right way up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topple.arrays import Floats
from topple.choices import MILLIMETRES
from topple.model import Model
from topple.settings import Settings
from topple.solid.prisms import centre_of
from topple.solid.solid import Solid
from topple.space import motion, up_frame


@dataclass(frozen=True, eq=False)
class Body:
    """Lengths are in `units`. The body's own coordinates have the file's axes and the centre of mass at 0."""

    solid: Solid
    units: str
    up: str
    scale: float  # From the file's numbers to `units`.
    frame: Floats  # Turns the file's axes into the world's.
    moments: Floats  # Of mass, in the solid's coordinates.

    @property
    def millimetres(self) -> float:
        """The length of one of `units`."""
        return MILLIMETRES[self.units]

    @property
    def centre(self) -> Floats:
        """The centre of mass, in the results' coordinates."""
        return (self.solid.origin + centre_of(self.moments)) * self.scale

    @property
    def from_solid(self) -> Floats:
        """The 4 x 4 map from the solid's coordinates to the body's."""
        return motion(np.eye(3) * self.scale, -centre_of(self.moments) * self.scale)

    @cached_property
    def points(self) -> Floats:
        """What can touch the floor, in the body's coordinates."""
        points = self.solid.vertices - centre_of(self.moments)
        points *= self.scale
        return points


def make_body(model: Model, settings: Settings) -> Body:
    up = settings.up or model.mesh.up
    return Body(model.solid, model.mesh.units or "mm", up, 1.0, up_frame(up), model.solid.moments)
