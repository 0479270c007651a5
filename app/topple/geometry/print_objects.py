"""What a slicer project or G-code says about the objects on its plates."""

from dataclasses import dataclass, replace

from topple.geometry.arrays import Floats, Ints
from topple.geometry.transforms import transform_points


@dataclass(frozen=True, kw_only=True)
class PrintSetup:
    """How an object is to be printed. The fields are named as the settings are, and None is what is not said."""

    source: str  # Where it comes from, as in "the PrusaSlicer project".
    material: str | None = None  # One of the known materials.
    density: float | None = None
    wall_mm: float | None = None
    infill_percent: float | None = None
    top_mm: float | None = None
    bottom_mm: float | None = None
    solid_area_mm2: float | None = None


@dataclass(frozen=True, eq=False)
class Modifier:
    """A closed mesh, inside which the infill or the wall is different. Where two overlap, the later one counts."""

    vertices: Floats
    faces: Ints
    infill_percent: float | None = None
    wall_mm: float | None = None

    def transformed(self, matrix: Floats) -> "Modifier":
        """Return it moved by a 4 x 4 matrix that does not mirror."""
        return replace(self, vertices=transform_points(matrix, self.vertices))


@dataclass(frozen=True, eq=False)
class PrintObject:
    """A thing that comes off the plate by itself: the parts whose `group` is this one."""

    name: str  # Unique in its file.
    group: int
    setup: PrintSetup | None = None
    modifiers: tuple[Modifier, ...] = ()  # In the mesh's coordinates.
