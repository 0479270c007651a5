"""Why a fix that would make a model stand is still not one to offer: it ruins the figure, or is not worth making."""

import math

from topple.common.number_format import format_number
from topple.fixes.ballast import Ballast
from topple.fixes.combine import parts_of
from topple.fixes.editable import EditableSolid
from topple.fixes.flatten import Flatten
from topple.fixes.method import Fix
from topple.fixes.options import FixOptions
from topple.fixes.prop import Prop
from topple.fixes.registry import method_key
from topple.fixes.soles import lean_onto_underside

_MOST_LEAN_DEG = 12  # Further over, a figure is seen to be falling.
_UNDERSIDE_DEG = 3  # A lean that is this near to its own flat underside only puts a tilted statue right.
_DEEPEST, _HIGHEST = 0.06, 0.15  # Of the height: how much a trim may take, and from how far up the figure.
_TRIFLE_G = 1.0
_ONLY_FOR_PRINTS, _ONLY_FOR_FIGURES = ("hollow", "fill"), ("flatten", "bend", "prop")


def objection_to(fix: Fix, before: EditableSolid, options: FixOptions) -> str:
    """Return a sentence that says what is wrong with a fix for a model, or nothing if it is fit to offer."""
    return next(filter(None, (_objection(each, before, options) for each in parts_of(fix))), "")


def _objection(fix: Fix, before: EditableSolid, options: FixOptions) -> str:
    if before.has_doors and before.is_product and method_key(fix) in _ONLY_FOR_FIGURES:
        return "That is for a figure; a product takes a base plate or a counterweight."
    if isinstance(fix, Flatten):
        return _to_flatten(fix, before)
    if isinstance(fix, Prop) and options.prop_at is None and not fix.is_discreet(before):
        return "A prop would run to its head, or to a part that sticks out."
    if isinstance(fix, Ballast) and not fix.is_counterweight and (grams := fix.grams) < _TRIFLE_G:
        trouble = "need a plug" if fix.shafts else "pause"
        return f"The print would {trouble} for only {format_number(grams, 2)} g of {fix.material}."
    if before.is_product and method_key(fix) in _ONLY_FOR_PRINTS:
        return "That is for a print; a product takes a base plate or a counterweight."
    return ""


def _to_flatten(fix: Flatten, before: EditableSolid) -> str:
    lean, underside = (fix.lean_x_deg, fix.lean_y_deg), lean_onto_underside(before)
    if (share := fix.depth / before.height) > _DEEPEST:
        return f"That cuts away {share:.0%} of its height; a base or a prop would keep it whole."
    if any(underside) and math.dist(lean, underside) < _UNDERSIDE_DEG:
        return ""
    if math.hypot(*lean) > _MOST_LEAN_DEG:
        return f"That leans it over by {math.hypot(*lean):.0f}°; a base would keep it upright."
    if fix.highest_cut(before) > _HIGHEST * before.height:
        return "That cuts into more than its soles; a base would keep it whole."
    return ""
