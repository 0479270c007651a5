"""Extras are what a file has besides the thing itself: supports, a second skin, a floor and crumbs.

Each kind is a row of `EXTRAS`, from which it is noticed, warned of, offered, left out and put back.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from topple.analysis.shape.crumbs import find_crumbs
from topple.analysis.shape.floors import find_floor, may_have_floor, take_floor
from topple.analysis.shape.skins import THICKEST_WALL, find_skin, may_have_skin
from topple.analysis.shape.supports import find_supports
from topple.common.choices import MILLIMETRES
from topple.geometry.arrays import Bools, Floats
from topple.geometry.mesh import Mesh
from topple.solid.solid import Solid

_THINNEST_MM = 0.4  # One line of a usual nozzle.
_THINNEST_UNSIZED = 0.006  # Of the longest side: about that wall, on a figure of the usual height.
_OUTLINE = 2.5  # Times as thick. Nobody turns a hollow print's outside in, so there is less doubt.
_THINNEST_BASE_MM = 0.75
_LEAST_BESIDE_CUBE = 100  # Triangles. With fewer, it is a model made of boxes.
_STEEPEST_FLOOR = 0.6  # The cosine of its slope. Anything steeper is a wall, or the top of a table.


class Found(NamedTuple):
    """Which faces of a mesh are an extra. `rest` is given where leaving it out also changes the others."""

    is_extra: Bools
    rest: Mesh | None = None
    up: Floats | None = None  # Of a floor.
    thickness: float = 0.0  # Of the wall behind a skin, or of a flat floor, in the file's unit.
    is_outline: bool = False


class Seen(NamedTuple):
    """A solid as it is judged: which way is up, its scale, and whether it is artwork that was never given a size."""

    solid: Solid
    up: Floats
    mm_per_file_unit: float
    is_unsized: bool

    @property
    def thinnest_wall(self) -> float:
        """The thinnest wall that could be meant, in the file's unit."""
        longest = float(self.solid.size.max())
        thinnest = max(_THINNEST_MM / self.mm_per_file_unit, self.is_unsized * _THINNEST_UNSIZED * longest)
        return min(thinnest, THICKEST_WALL * longest)


@dataclass(frozen=True)
class Extra:
    """One kind of extra. `find` is handed a mesh, and a function that gives its solid."""

    setting: str
    name: str
    reason: str
    warning: str
    left_out: str
    not_found: str
    find: Callable[[Mesh, Callable[[], Solid]], Found | None]
    is_suspected: Callable[[Seen], bool] = lambda _: True  # A quick test, which spares most models the search.
    is_offered: Callable[[Found, Seen], bool] = lambda _found, _seen: True

    @property
    def action(self) -> str:
        return f"Leave out the {self.name}"

    def removed_from(self, mesh: Mesh, found: Found | None) -> Mesh:
        """Return the mesh without what was found, and with a note that says what was done."""
        if found is None:
            return replace(mesh, notes=(*mesh.notes, self.not_found))
        return replace(found.rest or mesh.select(~found.is_extra), notes=(*mesh.notes, self.left_out))


def _supports(mesh: Mesh, _: Callable[[], Solid]) -> Found | None:
    return None if (is_support := find_supports(mesh)) is None else Found(is_support)


def _skin(mesh: Mesh, _: Callable[[], Solid]) -> Found | None:
    return Found(skin.is_skin, thickness=skin.wall, is_outline=skin.is_outline) if (skin := find_skin(mesh)) else None


def _floor(mesh: Mesh, _: Callable[[], Solid]) -> Found | None:
    floor = find_floor(mesh.vertices, mesh.faces)
    return (
        Found(*taken, up=floor.up, thickness=floor.designed_thickness)
        if floor and (taken := take_floor(mesh, floor))
        else None
    )


def _is_floor_underfoot(found: Found, seen: Seen) -> bool:
    """Return whether a floor is under the figure, and is not a plate thick enough to have been meant as a base."""
    is_base = not seen.is_unsized and found.thickness * seen.mm_per_file_unit > _THINNEST_BASE_MM
    return found.up is not None and bool(found.up @ seen.up > _STEEPEST_FLOOR) and not is_base


def _crumbs(mesh: Mesh, solid: Callable[[], Solid]) -> Found | None:
    return None if (is_crumb := find_crumbs(mesh, solid())) is None else Found(is_crumb)


def default_cube(mesh: Mesh) -> str | None:
    """Return the part that is Blender's first cube, untouched, in a scene that has something else to show.

    It needs no row of `EXTRAS`, as it is switched off like any part.
    """
    if "Cube" not in mesh.part_names or mesh.objects or len(mesh.faces) < _LEAST_BESIDE_CUBE:
        return None
    corners = mesh.vertices[mesh.faces_of("Cube")]
    half_side = MILLIMETRES["m"] / MILLIMETRES[mesh.units or "m"]
    return "Cube" if len(corners) == 12 and np.allclose(np.abs(corners), half_side, rtol=1e-4) else None


# In the order in which they are left out. Crumbs come last, as the others may leave some behind.
EXTRAS = (
    Extra(
        "without_supports",
        "supports",
        "It stands on a raft and supports, which come off after printing.",
        "The raft and supports count as part of the model.",
        "The raft and supports are left out. The figure is still tilted as it was to be printed; "
        "choose how it stands from its resting poses.",
        "No raft and supports were found, so nothing is left out; shells can be switched off one by one.",
        _supports,
    ),
    Extra(
        "without_inner_skin",
        "second skin",
        "It has an inner skin or an outline, which makes it hollow.",
        "Only a wall too thin to make is weighed, between the surface and a second skin.",
        "The second skin is left out, so the model is solid.",
        "No inner skin or outline was found, so none is left out.",
        _skin,
        lambda seen: may_have_skin(seen.solid, seen.thinnest_wall),
        lambda found, seen: found.thickness < seen.thinnest_wall * (_OUTLINE if found.is_outline else 1),
    ),
    Extra(
        "without_floor",
        "floor",
        "It seems to have been generated or scanned with a floor.",
        "A thin floor counts as part of the model, and would hold up almost anything.",
        "The floor is left out.",
        "No floor was found, so none is left out; a base can be switched off as a part or a shell.",
        _floor,
        lambda seen: may_have_floor(seen.solid),
        _is_floor_underfoot,
    ),
    Extra(
        "without_crumbs",
        "crumbs",
        "It has crumbs: tiny pieces that float clear of it.",
        "Loose crumbs count as part of the model, and it may come to rest on one.",
        "The crumbs are left out.",
        "No crumbs were found, so none are left out.",
        _crumbs,
        lambda seen: seen.solid.pieces > 1,
    ),
)
