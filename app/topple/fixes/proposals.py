"""The four methods side by side: what each would do, what it costs, and whether it is enough."""

from dataclasses import dataclass

from topple.analysis.settings import material_name
from topple.common.choices import METHODS
from topple.common.errors import ToppleError
from topple.common.number_format import format_number
from topple.fixes.ballast import Ballast, find_ballast
from topple.fixes.base import Base, find_base
from topple.fixes.editable import EditableSolid
from topple.fixes.fill import Fill, find_fill, light_print
from topple.fixes.flatten import Flatten, find_flatten
from topple.fixes.search import MOST_SPARE_DEG, Fix, Trial

KINDS: dict[str, type[Fix]] = {"base": Base, "flatten": Flatten, "ballast": Ballast, "fill": Fill}
_NO_LESS = {
    "base": " That is more than the angle needs, but a smaller one misses a foot or the standard size.",
    "flatten": " That is more than the angle needs, but with less it does not stand flat.",
}
_IMPOSSIBLE = {
    "flatten": "Every trim that would help cuts a piece loose.",
    "ballast": "There is no room for a pocket, or the ballast is no heavier than what it would replace.",
}


@dataclass(frozen=True, eq=False)
class Proposal:
    method: str
    fix: Fix | None  # None if nothing is needed, or nothing is possible.
    editable: EditableSolid  # With the fix, if there is one.
    added_grams: float

    @property
    def reaches(self) -> bool:
        return self.editable.check.result.stands

    @property
    def words(self) -> str:
        result = self.editable.check.result
        if self.reaches:
            if self.fix is None:
                return "It stands already, so nothing is changed."
            overshoots = (result.tip_angle_deg or 0) > result.min_angle_deg + MOST_SPARE_DEG
            return self.fix.in_words() + _NO_LESS.get(self.method, "") * overshoots
        if self.fix is None:
            return _IMPOSSIBLE[self.method]
        best = "0°: it still tips over" if result.tip_angle_deg is None else f"{result.tip_angle_deg:.1f}°"
        return f"It cannot reach {result.min_angle_deg:g}° this way; the best angle is {best}."

    @property
    def gain(self) -> str:
        """The angle and the cost, of a proposal that reaches its target."""
        sign = "+" if self.added_grams >= 0 else "−"
        size = format_number(self.fix.size_mm if self.fix else 0, 2)
        cost = f"{size} mm, {sign}{format_number(round(abs(self.added_grams), 3), 2)} g"
        return f"{cost}, stands at {self.editable.check.result.tip_angle_deg:.1f}°"


def propose(method: str, editable: EditableSolid, standard_base: bool = False, ballast: str = "steel") -> Proposal:
    if method not in METHODS:
        raise ToppleError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    ballast = material_name(ballast)
    trial: Trial | None
    before = editable
    if editable.check.result.stands and not (method == "base" and standard_base):
        trial = None
    elif method == "base":
        trial = find_base(editable, standard_base)
    elif method == "ballast":
        trial = find_ballast(editable, ballast)
    elif method == "flatten":
        trial = find_flatten(editable)
    else:
        light = light_print(editable)
        trial, before = find_fill(editable, light), light.editable
    if trial is None:
        return Proposal(method, None, editable, 0.0)
    return Proposal(method, trial.fix, trial.editable, trial.editable.check.body.grams - before.check.body.grams)
