"""Which way up a model is taken, and how large."""

from typing import NamedTuple

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.shape.model import Model
from topple.common.choices import MILLIMETRES
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import euler_matrix, up_frame


class Sizing(NamedTuple):
    """Which way up a model is taken, and how large."""

    up: str
    units: str  # Of the results.
    scale: float  # From the file's numbers to `units`.

    @property
    def up_index(self) -> int:
        return "xyz".index(self.up[-1])

    @property
    def mm_per_file_unit(self) -> float:
        return self.scale * MILLIMETRES[self.units]


def declared_sizing(mesh: Mesh, settings: Settings) -> Sizing:
    """Return the up axis and the scale as the settings, or else the file, give them before any height is set."""
    plain = Sizing(settings.up or mesh.up, settings.units or mesh.units or "mm", 1.0)
    return Sizing(plain.up, "mm", settings.scale * plain.mm_per_file_unit) if settings.scale else plain


def find_sizing(model: Model, settings: Settings) -> Sizing:
    """Return the up axis and the scale. A scaled model is in mm, and a height is measured before parts are moved."""
    sizing = declared_sizing(model.mesh, settings)
    if not settings.height_mm:
        return sizing
    size = model.solid.size if model.unmoved_size is None else model.unmoved_size
    return Sizing(sizing.up, "mm", settings.height_mm / float(size[sizing.up_index]))


def standing_height_mm(model: Model, settings: Settings) -> float:
    """Return how tall a model is as it has been turned. The setting `height_mm` is measured before any turn."""
    sizing = find_sizing(model, settings)
    if not any(settings.turn_deg):
        return float(model.solid.size[sizing.up_index]) * sizing.mm_per_file_unit
    up = (euler_matrix(settings.turn_deg) @ up_frame(sizing.up))[2]
    return float(np.ptp(model.solid.shown.vertices @ up)) * sizing.mm_per_file_unit
