"""Tells the findings that bear on the answer from the routine repairs, which can be folded away."""

from collections.abc import Sequence
from typing import NamedTuple

from topple.solid.solid import Finding

_CARRIED_OVER = "Before the fix: "
_WEIGHTY_ENDINGS = ("so the figures are uncertain.", "taken as one rigid body.")


class SortedFindings(NamedTuple):
    warnings: list[Finding]
    repairs: list[Finding]


def sort_findings(findings: Sequence[Finding]) -> SortedFindings:
    """Return the warnings and the repairs, each in the order given."""
    return SortedFindings([f for f in findings if not _is_repair(f)], [f for f in findings if _is_repair(f)])


def _is_repair(finding: Finding) -> bool:
    """A repair points at triangles, unless it dates from before a fix. One that matters also has its own warning."""
    is_about_mesh = len(finding.triangles) > 0 or finding.text.startswith(_CARRIED_OVER)
    return is_about_mesh and not finding.text.endswith(_WEIGHTY_ENDINGS)
