"""What is said of a model's extras: a warning that shows each, and the suggestion to leave it out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.extras import Seen
from topple.analysis.shape.prepare import Preparer
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.suggestions import Suggestion
from topple.geometry.arrays import subsample
from topple.solid.solid import Finding

_MOST_SHOWN = 200_000


class Offer(NamedTuple):
    """The warning about an extra, and the suggestion to leave it out."""

    finding: Finding
    suggestion: Suggestion


def warned(check: Check, offers: Sequence[Offer]) -> Check:
    """Return a check with the offers' warnings first. Its figures count the extras, so they are uncertain."""
    if not offers:
        return check
    place = int(check.result.too_close_to_call)  # The reason for a close call stays first.
    findings = (*check.findings[:place], *(each.finding for each in offers), *check.findings[place:])
    result = replace(check.result, confidence="uncertain", warnings=[each.text for each in findings])
    return replace(check, findings=findings, result=result)


def offers_to_leave_out(preparer: Preparer, settings: Settings, body: Body) -> Iterator[Offer]:
    """Yield an offer for each extra that the body still has."""
    model = body.model
    is_unsized = model.mesh.up == "y" and not body.settings.sets_size
    seen = Seen(model.solid, body.frame[2], body.sizing.mm_per_file_unit, is_unsized)
    for extra, mesh, is_extra in preparer.extras_in(settings, model, seen):
        triangles = mesh.vertices[subsample(mesh.faces[is_extra], _MOST_SHOWN)] - model.solid.origin
        yield Offer(
            Finding(extra.warning, triangles, "extra"), Suggestion(extra.setting, True, extra.reason, extra.action)
        )
