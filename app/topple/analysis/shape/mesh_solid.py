"""Turns a mesh into its solid, without what a slicer would cut from it."""

from dataclasses import replace

import numpy as np

from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.common.number_format import format_number
from topple.geometry.arrays import Floats, Ints, bounds, drop_unused_vertices
from topple.geometry.mesh import Mesh, least_confidence
from topple.solid.build import solidify
from topple.solid.prisms import areas_and_volumes, shifted_moments
from topple.solid.solid import DisplayTriangles, Finding, Solid

_SUNK_MM = 1e-3  # Less than this below the bed is rounding in the file; PrusaSlicer draws the same line.


def make_solid(mesh: Mesh, shell: Ints | None = None) -> Solid:
    """Return the solid without negative parts and what is below the bed, with the mesh's own notes and confidence.

    `shell` is as for `solidify`, and only for a mesh from which nothing is cut.
    """
    if mesh.is_gcode:
        return deposited_solid(mesh)
    findings, sources = list(map(Finding, mesh.notes)), list[Solid]()
    vertices, faces = mesh.vertices, mesh.faces
    if any(part.is_shapeless for part in mesh.parts):
        faces, shell = faces[mesh.per_face([not part.is_shapeless for part in mesh.parts])], None
        if not len(faces):
            raise ToppleError("The links that are on have no shape to stand on; switch another on.")
    if any(part.negative for part in mesh.parts):
        findings.append(Finding("Negative parts are cut out."))
    if depth_mm := _depth_below_bed_mm(mesh):
        findings.append(
            Finding(f"The lowest {format_number(depth_mm, 3)} mm is below the slicer's bed, and is cut off.")
        )
    if is_cut(mesh):
        vertices, faces, sources = _cut(mesh)
        findings += [Finding(each.text, kind=each.kind) for source in sources for each in source.findings]
    solid = solidify(vertices, faces, shell)
    said = {finding.text for finding in solid.findings}
    return replace(
        solid,
        confidence=least_confidence(mesh.confidence, *(each.confidence for each in (solid, *sources))),
        findings=(*solid.findings, *{each.text: each for each in findings if each.text not in said}.values()),
    )


def is_cut(mesh: Mesh) -> bool:
    """Return whether a slicer would cut anything from it, by a negative part or by its bed."""
    return any(part.negative for part in mesh.parts) or _depth_below_bed_mm(mesh) > 0


def _depth_below_bed_mm(mesh: Mesh) -> float:
    """Return how far the parts that are printed reach below their bed, or 0 if that is no more than rounding."""
    heights = mesh.vertices[:, 2]
    depths = (
        part.bed_z - float(heights[mesh.faces[rows]].min())
        for part, rows in mesh.part_ranges()
        if part.bed_z is not None and not part.negative
    )
    depth_mm = max(depths, default=0) * MILLIMETRES[mesh.units or "mm"]
    return depth_mm if depth_mm > _SUNK_MM else 0.0


def _cut(mesh: Mesh) -> tuple[Floats, Ints, list[Solid]]:
    """Return the surface without each group's negative parts and what is below the bed, and the solids before that."""
    from topple.solid.booleans import to_arrays, to_manifold, union

    solids, results, is_sunk = [], [], _depth_below_bed_mm(mesh) > 0
    for group, bed_z in dict.fromkeys((part.group, part.bed_z) for part in mesh.parts if not part.negative):
        own = mesh.per_face([(p.group, p.bed_z, p.negative) == (group, bed_z, False) for p in mesh.parts])
        solids.append(solidify(mesh.vertices, mesh.faces[own]))
        result = to_manifold(solids[-1])
        if (cutting := mesh.per_face([part.negative and part.group == group for part in mesh.parts])).any():
            result -= to_manifold(solidify(mesh.vertices, mesh.faces[cutting]))
        results.append((result, bed_z))
    if all(each.is_empty() for each, _ in results):
        raise ToppleError("Its negative parts leave no volume; switch them off.")
    whole = union([each.trim_by_plane((0, 0, 1), z) if is_sunk and z is not None else each for each, z in results])
    if whole.is_empty():
        raise ToppleError("The parts that are on lie below the slicer's bed; switch others on, or raise them.")
    return *to_arrays(whole), solids


def deposited_solid(mesh: Mesh) -> Solid:
    """Return the solid of G-code's parts. Its volume is the plastic's, and its faces are the picture's."""
    deposits = [part.deposit for part in mesh.parts if part.deposit]
    if len(deposits) < len(mesh.parts):
        raise ToppleError("G-code and a mesh cannot be taken together; check each by itself.")
    drawn, faces = drop_unused_vertices(mesh.vertices, mesh.faces)
    outer = np.vstack([each.outer_points for each in deposits])
    low, high = bounds(outer)
    origin = (low + high) / 2
    vertices = np.vstack([drawn.clip(low, high), outer]) - origin
    pieces = Finding(f"It is {len(deposits):,} separate pieces, which are taken as one rigid body.", kind="pieces")
    return Solid(
        origin=origin,
        vertices=vertices,
        faces=faces,
        shell=mesh.part_of_face(),
        piece=np.argsort(np.argsort([-each.moments[0, 0] for each in deposits])),
        shown=DisplayTriangles(vertices[: len(drawn)], faces),
        moments=shifted_moments(np.sum([each.moments for each in deposits], axis=0), -origin),
        area=float(areas_and_volumes(vertices, faces)[0].sum()),
        confidence=mesh.confidence,
        findings=(*map(Finding, mesh.notes), *[pieces][: len(deposits) - 1]),
        doubts=(),
        overlaps=False,
        was_watertight=True,
    )
