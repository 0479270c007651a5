"""Which things in a file are judged by themselves."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.part_names import chosen_parts
from topple.analysis.shape.model import Models
from topple.analysis.shape.pieces import split_pieces
from topple.common.errors import ToppleError
from topple.common.number_format import format_first
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh

_MOST_NAMED = 20


def split_objects(mesh: Mesh, settings: Settings) -> dict[str | None, Mesh]:
    """Return the mesh of each object that has a part on, by its name. A mesh that is one body has the name None."""
    if settings.separate:
        pieces = split_pieces(mesh.only(chosen_parts(mesh, settings)))
        return pieces if len(pieces) > 1 else {None: mesh}
    if settings.together or not mesh.has_several_objects:
        return {None: mesh}
    on, names = set(chosen_parts(mesh, settings)), dict[int, list[str]]()
    printed = {part.group for part in mesh.parts if part.name in on and not part.negative}
    for part in mesh.parts:
        names.setdefault(part.group, []).append(part.name)
    objects = {each.name: mesh.only(names[each.group]).compact() for each in mesh.objects if each.group in printed}
    sunk = [
        name for name, own in objects.items() if (z := own.parts[0].bed_z) is not None and own.vertices[:, 2].max() <= z
    ]
    notes = (*mesh.notes, *(f"{name} is wholly below the slicer's bed, and is not printed." for name in sunk))
    return {name: replace(own, notes=notes) for name, own in objects.items() if name not in sunk} or {None: mesh}


def nearest_object(models: Models, places: Mapping[str | None, Floats]) -> str | None:
    """Return the object whose box is nearest to a point, given the point in the file's coordinates for each."""

    def distance(name: str | None) -> float:
        solid = models[name].solid
        return float(np.linalg.norm((np.abs(places[name] - solid.origin) - solid.size / 2).clip(0)))

    return min(models, key=distance)


def check_object_name(name: str, names: Collection[str | None]) -> None:
    """Refuse a name that no object has, and list those that there are."""
    if name not in names:
        known = [each for each in names if each]
        listed = format_first(known, _MOST_NAMED)
        remedy = f"its objects are: {listed}" if known else "it is one body, unless you add --separate"
        raise ToppleError(f"It has no object named {name!r}; {remedy}.")
