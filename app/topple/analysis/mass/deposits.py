"""The solid and the mass of what G-code prints. Both come from its extrusions, so nothing is repaired or estimated."""

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import density_of
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, bounds, drop_unused_vertices
from topple.geometry.mesh import Mesh
from topple.solid.prisms import areas_and_volumes
from topple.solid.solid import DisplayTriangles, Finding, Solid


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
    pieces = f"It is {len(deposits):,} separate pieces, which are taken as one rigid body."
    return Solid(
        origin=origin,
        vertices=vertices,
        faces=faces,
        shell=np.repeat(np.arange(len(deposits)), [part.count for part in mesh.parts]),
        piece=np.argsort(np.argsort([-each.moments[0, 0] for each in deposits])),
        shown=DisplayTriangles(vertices[: len(drawn)], faces),
        moments=_about(origin, np.sum([each.moments for each in deposits], axis=0)),
        area=float(areas_and_volumes(vertices, faces)[0].sum()),
        confidence=mesh.confidence,
        findings=tuple(map(Finding, (*mesh.notes, pieces) if len(deposits) > 1 else mesh.notes)),
        doubts=(),
        overlaps=False,
        was_watertight=True,
    )


def deposited_moments(mesh: Mesh, parts: tuple[str, ...], origin: Floats, given: Settings) -> Floats:
    """Return the moments (4, 4) of some parts in grams, as printed. The user's densities beat the file's."""
    if given.printing:
        raise ToppleError("G-code already has its walls and infill; leave those settings out, or slice it again.")
    if given.part_masses:
        raise ToppleError("G-code already says what each part weighs; give a material, or the mass of the whole.")
    for_all = given.base_density if given.material or given.density or given.ignore_project else None
    materials, total = dict(given.part_materials), np.zeros((4, 4))
    for part in mesh.parts:
        if part.deposit and part.name in parts:
            material = materials.get(part.name, for_all)
            total += part.deposit.moments * density_of(material) / 1000 if material else part.deposit.gram_moments
    return _about(origin, total)


def _about(origin: Floats, moments: Floats) -> Floats:
    shift = np.eye(4)
    shift[1:, 0] = -origin
    return shift @ moments @ shift.T
