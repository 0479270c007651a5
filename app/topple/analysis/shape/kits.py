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
from topple.geometry.arrays import bounds, concatenate_meshes, connected_components
from topple.geometry.mesh import Mesh, Part, check_triangle_count, least_confidence

_MOST_FILES, _MOST_BYTES = 40, 400e6  # Past these, files are not tried as a kit unless the user says so.
_CLEARANCE = 0.01  # Of the size: the gap at a joint.
_RAISED = 0.05  # Of the height.
_MOST_OVERLAP = 0.25  # Of the volume of all but the largest. Pegs overlap a little; unrelated models, a lot.


def load_kit(paths: Sequence[Path]) -> Mesh:
    """Return several files as one mesh, in the first one's units. A file that is one part gives it its name."""
    meshes, parts, groups = list[Mesh](), list[Part](), 0
    for path in paths:
        try:
            mesh = load_mesh(path)
        except ToppleError as error:
            raise ToppleError(f"{path.name}: {error}") from error
        if meshes and mesh.up_declared and meshes[0].up_declared and mesh.up != meshes[0].up:
            raise ToppleError(f"{path.name} has another axis up than {paths[0].name}; export them in one format.")
        if meshes and mesh.units and mesh.units != (meshes[0].units or "mm"):
            mesh = replace(
                mesh, vertices=mesh.vertices * MILLIMETRES[mesh.units] / MILLIMETRES[meshes[0].units or "mm"]
            )
        for part in mesh.parts:
            name = path.stem if len(mesh.parts) == 1 else f"{path.stem}: {part.name}"
            parts.append(replace(part, name=name, group=groups + part.group))
        groups = max(part.group for part in parts) + 1
        meshes.append(mesh)
        check_triangle_count(sum(len(each.faces) for each in meshes))
    return Mesh(
        *concatenate_meshes([(each.vertices, each.faces) for each in meshes]),
        tuple(parts),
        meshes[0].units,
        meshes[0].up,
        meshes[0].up_declared,
        tuple(dict.fromkeys(note for each in meshes for note in each.notes)),
        least_confidence(*(each.confidence for each in meshes)),
    )


def may_be_kit(paths: Sequence[Path]) -> bool:
    """Return whether some paths are a few STL files, which is all that can be told without reading them."""
    if not 1 < len(paths) <= _MOST_FILES or not all(each.suffix.lower() == ".stl" and each.is_file() for each in paths):
        return False
    return sum(each.stat().st_size for each in paths) <= _MOST_BYTES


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
        whole = make_solid(Mesh(*concatenate_meshes([(each.vertices, each.faces) for each in meshes])))
    except ToppleError:
        return False
    return sum(volumes) - whole.volume <= _MOST_OVERLAP * (sum(volumes) - max(volumes))
