"""Turns a mesh into its solid, without what a slicer would cut from it."""

from dataclasses import replace

import numpy as np

from topple.analysis.mass.deposits import deposited_solid
from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.common.number_format import format_number
from topple.geometry.arrays import Floats, Ints
from topple.geometry.mesh import Mesh, least_confidence
from topple.solid.build import solidify
from topple.solid.solid import Doubt, Finding, Solid

_SUNK_MM = 1e-3  # Less than this below the bed is rounding in the file; PrusaSlicer draws the same line.


def make_solid(mesh: Mesh, shell: Ints | None = None) -> Solid:
    """Return the solid without negative parts and what is below the bed, with the mesh's own notes and confidence.

    `shell` is as for `solidify`, and only for a mesh from which nothing is cut.
    """
    if mesh.is_gcode:
        return deposited_solid(mesh)
    notes, sources = list(mesh.notes), list[Solid]()
    vertices, faces = mesh.vertices, mesh.faces
    has_negative, depth_mm = any(part.negative for part in mesh.parts), _depth_below_bed_mm(mesh)
    if has_negative:
        notes.append("Negative parts are cut out.")
    if is_sunk := depth_mm > _SUNK_MM:
        notes.append(f"The lowest {format_number(depth_mm, 3)} mm is below the slicer's bed, and is cut off.")
    if has_negative or is_sunk:
        vertices, faces, sources = _cut(mesh, mesh.bed_z if is_sunk else None)
        notes += [finding.text for source in sources for finding in source.findings]
    solid = solidify(vertices, faces, shell)
    said = {finding.text for finding in solid.findings}
    return replace(
        solid,
        doubts=(*solid.doubts, *(Doubt(each.reason, each.change_about(solid.origin)) for each in mesh.doubts)),
        confidence=least_confidence(mesh.confidence, *(each.confidence for each in (solid, *sources))),
        findings=(*solid.findings, *(Finding(note) for note in dict.fromkeys(notes) if note not in said)),
    )


def _depth_below_bed_mm(mesh: Mesh) -> float:
    """Return how far the parts that are printed reach below the bed, which is 0 if there is no bed."""
    if mesh.bed_z is None:
        return 0.0
    printed = np.repeat([not part.negative for part in mesh.parts], [part.count for part in mesh.parts])
    lowest = float(mesh.vertices[:, 2][mesh.faces[printed]].min(initial=mesh.bed_z))
    return (mesh.bed_z - lowest) * MILLIMETRES[mesh.units or "mm"]


def _cut(mesh: Mesh, bed_z: float | None) -> tuple[Floats, Ints, list[Solid]]:
    """Return the surface without each group's negative parts and what is below `bed_z`, and the solids before that."""
    from topple.solid.booleans import to_arrays, to_manifold, union

    sizes = [part.count for part in mesh.parts]
    group = np.repeat([part.group for part in mesh.parts], sizes)
    negative = np.repeat([part.negative for part in mesh.parts], sizes)
    solids, results = [], []
    for number in np.unique(group[~negative]):
        solids.append(solidify(mesh.vertices, mesh.faces[(group == number) & ~negative]))
        results.append(to_manifold(solids[-1]))
        if (cutting := (group == number) & negative).any():
            results[-1] -= to_manifold(solidify(mesh.vertices, mesh.faces[cutting]))
    if (whole := union(results)).is_empty():
        raise ToppleError("Its negative parts leave no volume; switch them off.")
    if bed_z is not None and (whole := whole.trim_by_plane((0, 0, 1), bed_z)).is_empty():
        raise ToppleError("The parts that are on lie below the slicer's bed; switch others on, or raise them.")
    return *to_arrays(whole), solids
