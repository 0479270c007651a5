"""A method's answer for one model: what it would do, what that costs, and whether it is enough."""

from dataclasses import dataclass

from topple.common.errors import ToppleError
from topple.fixes.combine import Combined, method_named
from topple.fixes.editable import EditableSolid
from topple.fixes.method import Fix, Method
from topple.fixes.options import FixOptions
from topple.fixes.registry import METHODS
from topple.fixes.target import meets_target


@dataclass(frozen=True, eq=False)
class Proposal:
    method: Method
    fix: Fix | None  # None if nothing is needed, or nothing is possible.
    editable: EditableSolid  # With the fix, if there is one.
    added_grams: float

    @property
    def reaches(self) -> bool:
        """Whether the model is steady with it, and passes its tests."""
        return meets_target(self.editable.check.result)


def propose(method: Method, editable: EditableSolid, options: FixOptions) -> Proposal:
    """Return the method's best fix. A model that meets its target gets none, unless the options ask for one."""
    for key in method.keys:
        if editable.settings.is_resin and METHODS[key].not_for_resin:
            raise ToppleError(METHODS[key].not_for_resin)
    if not (trial := method.is_wanted(editable, options) and method.find(editable, options)):
        return Proposal(method, None, editable, 0.0)
    added = trial.editable.check.body.grams - (trial.baseline or editable).check.body.grams
    return Proposal(method, trial.fix, trial.editable, added)


def propose_pair(method: Method, editable: EditableSolid, options: FixOptions) -> Proposal | None:
    """Return the gentlest pair with a method that reaches the target, or None if none of its partners will do."""
    for partner in method.partners:
        proposal = propose(method_named(f"{method.key}+{partner}"), editable, options)
        if proposal.reaches and (isinstance(proposal.fix, (Combined, method.fix_type))):
            return proposal
    return None
