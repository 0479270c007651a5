"""A method's answer for one model: what it would do, what that costs, and whether it is enough."""

from dataclasses import dataclass, replace

from topple.analysis.settings.declared import USUAL_WALL_MM
from topple.analysis.verdict.check import Check
from topple.common.errors import ToppleError
from topple.fixes.combine import Combined, method_named, parts_of
from topple.fixes.editable import EditableSolid
from topple.fixes.method import Fix, Method, Trial
from topple.fixes.objections import objection_to
from topple.fixes.options import FixOptions
from topple.fixes.registry import METHODS, method_key
from topple.fixes.target import meets_target, spare_deg, target_deg

_MOST_REDESIGNS = 3


@dataclass(frozen=True, eq=False)
class Proposal:
    method: Method
    fix: Fix | None  # None if nothing is needed, or nothing is possible.
    editable: EditableSolid  # With the fix, if there is one.
    added_grams: float
    objection: str = ""  # Why it is not fit to offer, though it may be made on request.
    printed_deg: float | None = None  # Its least tip angle with the usual walls and infill, if that misses the target.

    @property
    def reaches(self) -> bool:
        """Whether the model is steady with it, and passes its tests."""
        return meets_target(self.editable.check.result)


def propose(method: Method, editable: EditableSolid, options: FixOptions, is_draft: bool = False) -> Proposal:
    """Return the method's best fix. A model that meets its target gets none, unless the options ask for one.

    A draft is quick, and makes no allowance for infill.
    """
    for key in method.keys:
        if editable.settings.is_resin and METHODS[key].not_for_resin:
            raise ToppleError(METHODS[key].not_for_resin)
    if not (trial := method.is_wanted(editable, options) and method.find(editable, options)):
        return Proposal(method, None, editable, 0.0)
    trial, printed = (trial, None) if is_draft else _allowing_for_infill(trial, method, editable, options)
    added = trial.editable.check.body.grams - (trial.baseline or editable).check.body.grams
    objection = objection_to(trial.fix, editable, options) if trial.reaches else ""
    return Proposal(method, trial.fix, trial.editable, added, objection, printed)


def _allowing_for_infill(
    trial: Trial, method: Method, editable: EditableSolid, options: FixOptions
) -> tuple[Trial, float | None]:
    """Return a trial that also meets its target with the usual walls and infill, and None; or else it and that angle.

    Filament is rarely printed solid, even where nobody has said how it will be printed.
    """
    if not (printed := _failing_print(trial)):
        return trial, None
    asked, latest, short = editable.settings.min_angle_deg, trial, printed
    for _ in range(_MOST_REDESIGNS):
        aim = target_deg(latest.editable.check) + latest.spare - spare_deg(short)
        found = method.find(editable.with_settings(replace(editable.settings, min_angle_deg=min(aim, 89))), options)
        if not (found and found.reaches):
            break
        fixed = found.editable.with_settings(replace(found.editable.settings, min_angle_deg=asked))
        if not (again := _failing_print(latest := replace(found, editable=fixed))):
            return latest, None
        short = again
    return trial, printed.least_tip_angle_deg or 0.0


def _failing_print(trial: Trial) -> Check | None:
    """Return the check with the usual walls and infill, if only solid filament meets the target."""
    fixed, settings = trial.editable, trial.editable.settings
    if not (trial.reaches and settings.is_filament) or settings.printing or fixed.is_product:
        return None
    if any(method_key(each) == "hollow" for each in parts_of(trial.fix)):  # That says to print it with full infill.
        return None
    check = fixed.with_settings(replace(settings, wall_mm=USUAL_WALL_MM)).check
    return None if meets_target(check.result) else check


def propose_pair(method: Method, editable: EditableSolid, options: FixOptions) -> Proposal | None:
    """Return the gentlest pair with a method that reaches the target, or None if none of its partners will do."""
    for partner in method.partners:
        proposal = propose(method_named(f"{method.key}+{partner}"), editable, options)
        if proposal.reaches and (isinstance(proposal.fix, (Combined, method.fix_type))):
            return proposal
    return None
