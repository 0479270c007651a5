"""Which way up a model is taken, and how large."""

from typing import NamedTuple

from topple.analysis.settings.declared import Settings
from topple.analysis.shape.model import Model
from topple.common.choices import MILLIMETRES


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


def find_sizing(model: Model, settings: Settings) -> Sizing:
    """Return the up axis and the scale, from the settings or else from the file. A scaled model is in mm."""
    plain = Sizing(settings.up or model.mesh.up, settings.units or model.mesh.units or "mm", 1.0)
    if settings.height_mm:
        return Sizing(plain.up, "mm", settings.height_mm / float(model.solid.size[plain.up_index]))
    if settings.scale:
        return Sizing(plain.up, "mm", settings.scale * plain.mm_per_file_unit)
    return plain
