"""What fixes leave behind besides triangles. No file's mesh has any of it."""

from dataclasses import dataclass, replace

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.part_names import chosen_parts
from topple.analysis.shape.picking import nearest_part
from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.changes import Change
from topple.geometry.inserts import Insert
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import affine_matrix
from topple.solid.solid import Finding, Solid


@dataclass(frozen=True, eq=False)
class FixTraces:
    """Places are in the coordinates of the fixed mesh."""

    inserts: tuple[Insert, ...] = ()
    changes: tuple[Change, ...] = ()  # What fixes have done inside it.
    # A fixed mesh is clean whatever went in, so what was said of the original is carried along.
    doubts: tuple[AlternativeMoments, ...] = ()
    findings: tuple[Finding, ...] = ()

    def following_parts(self, mesh: Mesh, shape: Settings) -> "FixTraces":
        """Return it with each insert moved, in the file's unit, or switched off with the part that holds it."""
        on, moves, inserts = chosen_parts(mesh, shape), dict(shape.moves), []
        if not moves and len(on) == len(mesh.parts):
            return self
        for insert in self.inserts:
            if (part := nearest_part(mesh, mesh.part_names, insert.centre)) in on:
                inserts.append(insert.transformed(affine_matrix(np.eye(3), np.array(moves.get(part, (0, 0, 0))))))
        return replace(self, inserts=tuple(inserts), changes=())

    def added_to(self, solid: Solid) -> Solid:
        """Return the fixed mesh's solid, with the original's doubts and findings after its own."""
        if not (self.doubts or self.findings):
            return solid
        doubts = (each.transformed(affine_matrix(np.eye(3), -solid.origin)) for each in self.doubts)
        return replace(solid, doubts=(*solid.doubts, *doubts), findings=(*solid.findings, *self.findings))


NO_TRACES = FixTraces()
