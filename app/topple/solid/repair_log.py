"""The record of a repair, which tells the user what was changed and what had to be guessed."""

from dataclasses import dataclass, field

from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.arrays import Floats, Ints, subsample
from topple.solid.solid import Finding, FindingKind

_MOST_TRIANGLES = 100_000  # In one finding: more would only slow down the view that highlights them.


@dataclass(frozen=True, eq=False)
class RepairLog:
    """The findings and doubts of one attempt at a repair, in the order in which its steps added them."""

    findings: list[Finding] = field(default_factory=list)
    doubts: list[AlternativeMoments] = field(default_factory=list)

    def add_finding(self, text: str, vertices: Floats, faces: Ints, kind: FindingKind = "repair") -> None:
        """Record a sentence for the user, with the faces that it is about."""
        self.findings.append(Finding(text, vertices[subsample(faces, _MOST_TRIANGLES)], kind))
