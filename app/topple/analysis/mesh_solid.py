"""Turns a mesh into its solid, without what a slicer would cut from it."""

from dataclasses import replace

import numpy as np

from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, Ints
from topple.geometry.mesh import Mesh, least_confidence
from topple.solid.build import solidify
from topple.solid.solid import Doubt, Finding, Solid


def make_solid(mesh: Mesh) -> Solid:
    """Return the solid with negative parts cut out, and with the mesh's own notes and confidence."""
    notes, sources = list(mesh.notes), list[Solid]()
    vertices, faces = mesh.vertices, mesh.faces
    if any(part.negative for part in mesh.parts):
        vertices, faces, sources = _cut_negative_parts(mesh)
        notes += ["Negative parts are cut out.", *(f.text for source in sources for f in source.findings)]
    solid = solidify(vertices, faces)
    said = {finding.text for finding in solid.findings}
    return replace(
        solid,
        doubts=(*solid.doubts, *(Doubt(each.reason, each.change_about(solid.origin)) for each in mesh.doubts)),
        confidence=least_confidence(mesh.confidence, *(each.confidence for each in (solid, *sources))),
        findings=(*solid.findings, *(Finding(note) for note in dict.fromkeys(notes) if note not in said)),
    )


def _cut_negative_parts(mesh: Mesh) -> tuple[Floats, Ints, list[Solid]]:
    """Return the surface after each group's negative parts are cut from it, and the solids that were cut."""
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
    return *to_arrays(whole), solids
