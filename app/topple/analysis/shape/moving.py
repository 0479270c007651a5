"""Shifting parts, as when a drawer is opened."""

from dataclasses import replace

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.geometry.arrays import drop_unused_vertices
from topple.geometry.mesh import Mesh

Moves = tuple[tuple[str, tuple[float, ...]], ...]  # In the file's unit.


def moves_in_file(mesh: Mesh, settings: Settings) -> Moves:
    """Return the moves, which are given in the results' coordinates. With moves, a size is set by a scale."""
    scale = settings.scale * MILLIMETRES[settings.units or mesh.units or "mm"] if settings.scale else 1
    return tuple(
        (name, tuple(each / scale for each in shift)) for name, shift in dict(settings.moves).items() if any(shift)
    )


def moved_mesh(mesh: Mesh, moves: Moves) -> Mesh:
    """Return the mesh with some parts shifted. Each gets vertices of its own, as it may share some with another."""
    if not moves:
        return mesh
    if mesh.is_gcode:
        raise ToppleError("The parts of G-code cannot be moved; move them in the model, and slice it again.")
    shifts, vertices, faces, start = dict(moves), [mesh.vertices], mesh.faces.copy(), 0
    for part in mesh.parts:
        if part.name in shifts:
            own, numbers = drop_unused_vertices(mesh.vertices, mesh.faces[start : start + part.count])
            faces[start : start + part.count] = numbers + sum(map(len, vertices))
            vertices.append(own + np.array(shifts[part.name]))
        start += part.count
    return replace(mesh, vertices=np.vstack(vertices), faces=faces)
