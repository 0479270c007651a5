"""Moving parts rigidly, as when a door is opened, with the modifiers and negative parts that belong to them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, bounds
from topple.geometry.mesh import Mesh

_TORN = "A modifier or a negative part spans parts that are moved apart; it goes with the one that it overlaps most."


def moved_mesh(mesh: Mesh, motions: Mapping[str, Floats]) -> Mesh:
    """Return the mesh with some parts moved by 4 x 4 matrices, in the file's unit."""
    if mesh.is_gcode:
        raise ToppleError("The parts of G-code cannot be moved; move them in the model, and slice it again.")
    matrices = dict(motions)
    notes = dict.fromkeys(mesh.notes)

    def carrying(points: Floats, group: int) -> Floats:
        """Return the matrix of the group's part whose box overlaps that of some points most."""
        names = [part.name for part in mesh.parts if part.group == group and not part.negative]
        low, high = np.array([bounds(mesh.vertices[mesh.faces_of(name).ravel()]) for name in names]).swapaxes(0, 1)
        own_low, own_high = bounds(points)
        overlaps = (np.minimum(high, own_high) - np.maximum(low, own_low)).clip(0).prod(axis=1)
        moves = [matrices.get(name, np.eye(4)) for name in names]
        chosen = moves[int(overlaps.argmax())]
        if any(overlap and (each != chosen).any() for each, overlap in zip(moves, overlaps, strict=True)):
            notes[_TORN] = None
        return chosen

    moved = {part.group for part in mesh.parts if part.name in matrices and not part.negative}
    for part in mesh.parts:
        if part.negative and part.group in moved and part.name not in matrices:
            matrices[part.name] = carrying(mesh.vertices[mesh.faces_of(part.name).ravel()], part.group)
    objects = tuple(
        replace(each, modifiers=tuple(m.transformed(carrying(m.vertices, each.group)) for m in each.modifiers))
        if each.group in moved
        else each
        for each in mesh.objects
    )
    return replace(mesh.with_parts_moved(matrices), objects=objects, notes=tuple(notes))
