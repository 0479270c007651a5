"""Fixes in words: what a method proposes, and what has been applied."""

from typing import TYPE_CHECKING

from topple.analysis.body import Body
from topple.analysis.check import Check
from topple.common.number_format import format_number

if TYPE_CHECKING:
    from topple.fixes.proposals import Proposal


def describe_proposal(proposal: "Proposal") -> str:
    """Return what the method does to the model, or why it does nothing."""
    from topple.fixes.search import MOST_SPARE_DEG

    check, fix, method = proposal.editable.check, proposal.fix, proposal.method
    angle, target = check.least_tip_angle_deg, check.result.min_angle_deg
    if fix is None:
        return "It stands already, so nothing is changed." if proposal.reaches else method.if_impossible
    if not proposal.reaches:
        return f"It cannot reach {target:g}° this way; {_shortfall(check)}."
    sentences = [fix.describe(), *pause_sentences(check.body)]
    if method.if_overshooting and (angle or 0) > target + MOST_SPARE_DEG:
        sentences.append(method.if_overshooting)
    elif (angle or 0) <= target + MOST_SPARE_DEG < (check.result.tip_angle_deg or 0):
        sentences.append(f"That allows for the doubts about the mesh, which could bring it down to {angle:.1f}°.")
    return " ".join(sentences)


def _shortfall(check: Check) -> str:
    """Return how the best fix falls short, as the end of a sentence."""
    result, least = check.result, check.least_tip_angle_deg
    if result.tip_angle_deg is None:
        return "the best angle is 0°: it still tips over"
    if result.leans:
        return f"it still leans by {result.settle_angle_deg:.1f}°"
    best = f"the best angle is {result.tip_angle_deg:.1f}°"
    if result.too_close_to_call and result.stands:
        return f"{best}, but the doubts about the mesh could bring it down to {least or 0:.1f}°"
    return best


def cost_and_gain(proposal: "Proposal") -> str:
    """Return the size, the added mass and the new tip angle of a proposal that reaches its target."""
    size = format_number(proposal.fix.size_mm if proposal.fix else 0, 2)
    grams = ("+" if proposal.added_grams >= 0 else "−") + format_number(round(abs(proposal.added_grams), 3), 2)
    return f"{size} mm, {grams} g, stands at {proposal.editable.check.result.tip_angle_deg:.1f}°"


def pause_sentences(body: Body) -> list[str]:
    """Return a sentence that says where to pause the print, or none if there is nothing to put in."""
    heights = " and at ".join(f"{format_number(height, 3)} mm" for height in body.pauses_mm)
    return [f"To put the ballast in, pause the print at {heights}."] if heights else []
