"""Fixes in words: what a method proposes, and what has been applied."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import USUAL_INFILL_PERCENT
from topple.analysis.verdict.check import WOULD, Check
from topple.common.number_format import format_number

if TYPE_CHECKING:
    from topple.fixes.printability import OtherBuild
    from topple.fixes.proposals import Proposal


def describe_proposal(proposal: "Proposal") -> str:
    """Return what the method does to the model, or why it does nothing."""
    from topple.fixes.search import MOST_SPARE_DEG
    from topple.fixes.target import spare_deg

    check, fix, method = proposal.editable.check, proposal.fix, proposal.method
    angle, target = check.least_tip_angle_deg, check.result.min_angle_deg
    if not proposal.reaches:
        uncut = " A part of known mass is never cut." if method.if_impossible and proposal.editable.uncuttable else ""
        return (_shortfall(check) if fix or not method.if_impossible else method.if_impossible) + uncut
    if fix is None:
        return "It stands already, so nothing is changed."
    sentences = [fix.describe(), *pause_sentences(check.body)]
    if method.if_overshooting and spare_deg(check) > MOST_SPARE_DEG:
        sentences.append(method.if_overshooting)
    elif (angle or 0) <= target + MOST_SPARE_DEG < (check.result.tip_angle_deg or 0):
        sentences.append(
            f"That allows for doubts about the mesh or its print, which could bring it down to {angle:.1f}°."
        )
    return " ".join(sentences)


def _shortfall(check: Check) -> str:
    """Return a sentence that says how the best fix falls short."""
    if not check.result.is_steady:
        return f"It cannot reach {check.result.min_angle_deg:g}° this way; {_best_angle(check)}."
    test = next(each for each in check.result.tests if not each["passed"])
    best = format_number(test["achieved"], 3) + {"deg": "°", "N": " N"}.get(test["unit"], test["unit"])
    return f"It cannot pass the test {test['test']} this way; the best is {best}."


def _best_angle(check: Check) -> str:
    """Return how near a model that is not steady comes, as the end of a sentence."""
    result, least = check.result, check.least_tip_angle_deg
    if result.tip_angle_deg is None:
        return "the best angle is 0°: it still tips over"
    if result.leans:
        return f"it still leans by {result.settle_angle_deg:.1f}°"
    best = f"the best angle is {result.tip_angle_deg:.1f}°"
    if result.too_close_to_call and result.stands:
        return f"{best}, but doubts about the mesh or its print could bring it down to {least or 0:.1f}°"
    return best


def cost_and_gain(proposal: "Proposal") -> str:
    """Return the size, the added mass and the new tip angle of a proposal that reaches its target."""
    return f"{cost(proposal)}, stands at {proposal.editable.check.result.tip_angle_deg:.1f}°"


def cost(proposal: "Proposal") -> str:
    """Return the size and the added mass of a proposal."""
    size = proposal.fix.summary if proposal.fix else "no change"
    grams = ("+" if proposal.added_grams >= 0 else "−") + format_number(round(abs(proposal.added_grams), 3), 2)
    return f"{size}, {grams} g"


def proposal_warnings(proposal: "Proposal") -> list[str]:
    """Return what speaks against a proposal: how it spoils the figure, and whether it falls short with infill."""
    said = [proposal.objection] if proposal.objection else []
    if proposal.printed_deg is not None:
        said.append(
            f"It meets its target only if it is printed solid: with {USUAL_INFILL_PERCENT:g}% infill it falls short, "
            f"and may tip at {proposal.printed_deg:.1f}°."
        )
    return said


def pair_sentences(pair: "Proposal | None") -> list[str]:
    """Return a sentence that offers a pair of methods, if there is one."""
    return [f"The pair {pair.method.key} can: {cost_and_gain(pair)}."] if pair else []


def build_sentences(builds: "Iterable[OtherBuild]") -> list[str]:
    """Return a sentence that says how steady the model is in those other builds in which it stands."""
    said = [f"{result.tip_angle_deg:.1f}° {_build_name(infill)}" for infill, result in builds if result.is_steady]
    return [f"It also stands at {' and at '.join(said)}."] if said else []


def build_warnings(builds: "Iterable[OtherBuild]") -> list[str]:
    """Return a warning for each other build in which the model does not stand steadily."""
    return [
        f"{_build_name(infill).capitalize()}, it would {'be in doubt' if result.stands else WOULD[result.verdict]}."
        for infill, result in builds
        if not result.is_steady
    ]


def _build_name(infill_percent: float | None) -> str:
    return "if printed solid" if infill_percent is None else f"with {infill_percent:g}% infill"


def pause_sentences(body: Body) -> list[str]:
    """Return a sentence that says where to pause the print, or none if there is nothing to put in."""
    heights = " and at ".join(f"{height:g} mm" for height in body.pauses_mm)
    return [f"To put the ballast in, pause the print at {heights}."] if heights else []
