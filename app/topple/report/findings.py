"""Tells the findings that bear on the answer from the routine repairs, which can be folded away."""

from collections.abc import Sequence
from typing import NamedTuple

from topple.solid.solid import ROUTINE, Finding


class SortedFindings(NamedTuple):
    warnings: list[Finding]
    repairs: list[Finding]


def sort_findings(findings: Sequence[Finding]) -> SortedFindings:
    """Return the warnings and the repairs, each in the order given."""
    return SortedFindings([f for f in findings if f.kind not in ROUTINE], [f for f in findings if f.kind in ROUTINE])
