"""Kits: several files that share coordinates, and make one figure."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from topple.analysis.shape.mesh_solid import make_solid
from topple.analysis.shape.model import load_mesh
from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.geometry.arrays import bounds, connected_components
from topple.geometry.mesh import Mesh, check_triangle_count, concatenate

_MOST_FILES, _MOST_BYTES = 40, 400e6  # Past these, files are not tried as a kit unless the user says so.
_CLEARANCE = 0.01  # Of the size: the gap at a joint.
_RAISED = 0.05  # Of the height.
_MOST_OVERLAP = 0.25  # Of the volume of all but the largest. Pegs overlap a little; unrelated models, a lot.


def load_kit(paths: Sequence[Path]) -> Mesh:
    """Return several files as one mesh, in the first one's units. A file that is one part gives it its name."""
    meshes = list[Mesh]()
    for path in paths:
        try:
            mesh = load_mesh(path)
        except ToppleError as error:
            raise ToppleError(f"{path.name}: {error}") from error
        first = meshes[0] if meshes else mesh
        if mesh.up_declared and first.up_declared and mesh.up != first.up:
            raise ToppleError(f"{path.name} has another axis up than {paths[0].name}; export them in one format.")
        if mesh.units and (factor := MILLIMETRES[mesh.units] / MILLIMETRES[first.units or "mm"]) != 1:
            mesh = mesh.transformed(np.diag([factor, factor, factor, 1]))
        names = [f"{path.stem}: {name}" for name in mesh.part_names] if len(mesh.parts) > 1 else [path.stem]
        parts = tuple(replace(part, name=name) for part, name in zip(mesh.parts, names, strict=True))
        lost = "clips" if mesh.clips else "joints of its files" if mesh.joints else ""
        notes = (f"{path.name} is in its rest pose; a kit has no {lost}.",) if lost else ()
        meshes.append(replace(mesh, parts=parts, notes=(*mesh.notes, *notes)))
        check_triangle_count(sum(len(each.faces) for each in meshes))
    return replace(concatenate(meshes), is_one_body=True)


def may_be_kit(paths: Sequence[Path]) -> bool:
    """Return whether some paths are a few STL files, which is all that can be told without reading them."""
    return all(map(Path.is_file, paths)) and are_few_stl_files(paths, sum(each.stat().st_size for each in paths))


def are_few_stl_files(paths: Sequence[Path], total_bytes: int) -> bool:
    """Return whether files of these names, and of this size together, are worth trying as a kit."""
    is_few = 1 < len(paths) <= _MOST_FILES and total_bytes <= _MOST_BYTES
    return is_few and all(each.suffix.lower() == ".stl" for each in paths)


def is_kit(paths: Sequence[Path]) -> bool:
    """Return whether files fit together where they are: they adjoin, not all on the floor, and hardly overlap."""
    try:
        meshes = [load_mesh(path) for path in paths]
        low, high = np.array([bounds(each.vertices) for each in meshes]).transpose(1, 0, 2)
        size = high.max(axis=0) - low.min(axis=0)
        one, other = np.array(list(combinations(range(len(meshes)), 2))).T
        adjoin = (np.maximum(low[one], low[other]) - np.minimum(high[one], high[other])).max(
            axis=1
        ) <= _CLEARANCE * size.max()
        if np.ptp(low[:, 2]) < _RAISED * size[2] or connected_components(len(meshes), one[adjoin], other[adjoin]).any():
            return False
        volumes = [make_solid(each).volume for each in meshes]
        whole = make_solid(concatenate(meshes))
    except ToppleError:
        return False
    return sum(volumes) - whole.volume <= _MOST_OVERLAP * (sum(volumes) - max(volumes))
