"""What fixes leave behind besides triangles. No file's mesh has any of it."""

from dataclasses import dataclass, replace

from topple.geometry.carried_doubts import CarriedDoubt
from topple.geometry.changes import Change
from topple.geometry.inserts import Insert
from topple.solid.solid import Doubt, Finding, Solid


@dataclass(frozen=True, eq=False)
class FixTraces:
    """Places are in the coordinates of the fixed mesh."""

    inserts: tuple[Insert, ...] = ()
    changes: tuple[Change, ...] = ()  # What fixes have done inside it.
    # A fixed mesh is clean whatever went in, so what was said of the original is carried along.
    doubts: tuple[CarriedDoubt, ...] = ()
    findings: tuple[Finding, ...] = ()

    def added_to(self, solid: Solid) -> Solid:
        """Return the fixed mesh's solid, with the original's doubts and findings after its own."""
        if not (self.doubts or self.findings):
            return solid
        doubts = (Doubt(each.reason, each.change_about(solid.origin)) for each in self.doubts)
        return replace(solid, doubts=(*solid.doubts, *doubts), findings=(*solid.findings, *self.findings))


NO_TRACES = FixTraces()
