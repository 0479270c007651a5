"""What fixes leave behind besides triangles. No file's mesh has any of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.part_names import chosen_parts
from topple.analysis.shape.picking import nearest_part
from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.arrays import Floats
from topple.geometry.changes import Change
from topple.geometry.inserts import Insert
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import affine_matrix
from topple.solid.solid import Finding, Solid


@dataclass(frozen=True, eq=False)
class Original:
    """The mesh from before the first fix, kept for its colours, and the 4 x 4 matrix that lays it on the fixed one."""

    mesh: Mesh
    placement: Floats

    def transformed(self, matrix: Floats) -> "Original":
        """Return it moved by a 4 x 4 matrix."""
        return replace(self, placement=matrix @ self.placement)

    def moved_like(self, fixed: Mesh) -> Mesh:
        """Return its mesh in the coordinates of the fixed one, with the parts moved that have been moved there."""
        mesh = self.mesh.transformed(self.placement)
        moves = {name: matrix for name, matrix in fixed.placements.items() if name in mesh.part_names}
        return mesh.with_parts_moved(moves) if moves else mesh


@dataclass(frozen=True, eq=False)
class FixTraces:
    """Places are in the coordinates of the fixed mesh."""

    inserts: tuple[Insert, ...] = ()
    changes: tuple[Change, ...] = ()  # What fixes have done inside it.
    # A fixed mesh is clean whatever went in, so what was said of the original is carried along.
    doubts: tuple[AlternativeMoments, ...] = ()
    findings: tuple[Finding, ...] = ()
    original: Original | None = None  # If the file may have colours.

    @property
    def is_hollowed(self) -> bool:
        return any(each.is_hollow for each in self.changes)

    def following_parts(self, mesh: Mesh, shape: Settings, motions: Mapping[str, Floats]) -> "FixTraces":
        """Return it with each insert moved, in the file's unit, or switched off with the part that holds it."""
        on, inserts = chosen_parts(mesh, shape), []
        if not motions and len(on) == len(mesh.parts):
            return self
        for insert in self.inserts:
            if (part := nearest_part(mesh, mesh.part_names, insert.centre)) in on:
                inserts.append(insert.transformed(motions.get(part, np.eye(4))))
        return replace(self, inserts=tuple(inserts), changes=())

    def added_to(self, solid: Solid) -> Solid:
        """Return the fixed mesh's solid, with the original's doubts and findings after its own."""
        if not (self.doubts or self.findings):
            return solid
        doubts = (each.transformed(affine_matrix(np.eye(3), -solid.origin)) for each in self.doubts)
        return replace(solid, doubts=(*solid.doubts, *doubts), findings=(*solid.findings, *self.findings))


NO_TRACES = FixTraces()
