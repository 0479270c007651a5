"""What is said of a model's extras: a warning that shows each, and the suggestion to leave it out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.crumbs import crumb_vertices
from topple.analysis.shape.extras import Seen, default_cube
from topple.analysis.shape.prepare import Preparer
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.suggestions import Suggestion
from topple.balance.stability import judge_stability
from topple.geometry.arrays import subsample
from topple.solid.solid import Finding

_MOST_SHOWN = 200_000
_SAME_DEG = 0.05  # Angles are shown to a tenth of a degree.
_DENSER = 5  # A crumb prints solid, where the rest may be mostly infill.


class Offer(NamedTuple):
    """The warning about an extra, and the suggestion to leave it out."""

    finding: Finding
    suggestion: Suggestion


def warned(check: Check, offers: Sequence[Offer]) -> Check:
    """Return a check with the offers' warnings first. It is uncertain if an extra may change its figures."""
    if not offers:
        return check
    place = int(check.result.too_close_to_call)  # The reason for a close call stays first.
    findings = (*check.findings[:place], *(each.finding for each in offers), *check.findings[place:])
    confidence = check.result.confidence if all(each.suggestion.is_quiet for each in offers) else "uncertain"
    result = replace(check.result, confidence=confidence, warnings=[each.text for each in findings])
    return replace(check, findings=findings, result=result)


def offers_to_leave_out(preparer: Preparer, settings: Settings, body: Body) -> Iterator[Offer]:
    """Yield an offer for each extra that the body still has."""
    model = body.model
    if not (settings.without or settings.only) and (cube := default_cube(model.mesh)):
        triangles = model.mesh.vertices[model.mesh.faces_of(cube)] - model.solid.origin
        reason = "It has the cube that Blender starts with, which may have been left in by mistake."
        yield Offer(
            Finding(f"The part {cube} counts as part of the model, and may hold it up.", triangles, "extra"),
            Suggestion("without", (cube,), reason, "Leave out the cube", extra="cube"),
        )
    is_unsized = model.mesh.up == "y" and not body.settings.sets_size
    seen = Seen(model.solid, body.frame[2], body.sizing.mm_per_file_unit, is_unsized)
    for extra, mesh, is_extra in preparer.extras_in(settings, model, seen):
        triangles = mesh.vertices[subsample(mesh.faces[is_extra], _MOST_SHOWN)] - model.solid.origin
        is_harmless = extra.setting == "without_crumbs" and _are_crumbs_harmless(body)
        warning = "Loose crumbs count as part of the model, but are harmless." if is_harmless else extra.warning
        suggestion = Suggestion(extra.setting, True, extra.reason, extra.action, is_harmless, extra.name)
        yield Offer(Finding(warning, triangles, "extra"), suggestion)


def _are_crumbs_harmless(body: Body) -> bool:
    """Return whether the body has the same verdict and angles without its crumbs' points and their weight."""
    solid, settings = body.solid, body.settings
    is_crumb = body.model.kept("crumbs", lambda: crumb_vertices(solid))
    if not is_crumb.any() or settings.part_masses or settings.part_materials:
        return False
    faces = solid.faces[is_crumb[solid.faces[:, 0]]]
    corners = body.points(faces.ravel()).reshape(-1, 3, 3)
    # Each face and the centre of mass make a tetrahedron, and these add up to the crumbs' first moment.
    moment = np.linalg.det(corners) / 6 @ corners.sum(axis=1) / 4
    rest = body.points(np.flatnonzero(~is_crumb)) + _DENSER * moment / (solid.volume * body.scale**3)
    whole, without = (
        judge_stability(points, body.frame, settings.min_angle_deg, settings.lean_limit_deg)
        for points in (body.outer_points, rest)
    )
    changes = (
        (whole.tip_angle_deg or 0) - (without.tip_angle_deg or 0),
        0 if whole.tip_angle_deg is None else whole.settle_angle_deg - without.settle_angle_deg,  # A fall is a fall.
    )
    return whole.verdict == without.verdict and max(map(abs, changes)) < _SAME_DEG
