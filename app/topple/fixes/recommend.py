"""The recommended fix: the one that changes the look least, and is safest to print.

Loose pieces are joined first. Then a trim of the soles that nobody would notice is tried, and otherwise a base. What
hides inside a print is never recommended, since it depends on a pause, or on one slicer's settings.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from topple.balance.polygons import convex_hull_2d
from topple.fixes.base import Base
from topple.fixes.base_design import find_base, find_weighted_base
from topple.fixes.base_shapes import clearances
from topple.fixes.combine import Combined, parts_of
from topple.fixes.editable import EditableSolid
from topple.fixes.figures import is_for_tabletop, long_axis
from topple.fixes.flatten import find_gentle_flatten
from topple.fixes.method import Method, Trial
from topple.fixes.objections import objection_to
from topple.fixes.options import FixOptions
from topple.fixes.prop import Strut, brace_under
from topple.fixes.registry import AUTO, single_method
from topple.fixes.search import attempt, first_reaching

_STEPS = ("join", "base", "prop", "hollow")  # The last two are taken only if the options ask for them.
_OVERHANG = 0.08  # Of the length: with its centre of mass further than this from its paws, a figure would snap off.


def find_recommended(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the fixes that make the model one piece that meets its target, or else those that come nearest."""
    made: list[Trial] = []
    for key in _STEPS:
        method, so_far = single_method(key), made[-1].editable if made else editable
        if key == "base" and method.is_wanted(so_far, options):
            made += filter(None, [first_reaching(filter(None, _candidates(so_far, options)))])
        elif (key == "join" and _needs_joining(so_far)) or method.is_asked_for(options):
            made += filter(None, [method.find(so_far, options)])
    if len(made) < 2:
        return next(iter(made), None)
    return replace(made[-1], fix=Combined(tuple(fix for each in made for fix in parts_of(each.fix))), baseline=None)


def _needs_joining(editable: EditableSolid) -> bool:
    return not editable.has_doors and single_method("join").is_needed(editable)


def _candidates(editable: EditableSolid, options: FixOptions) -> Iterator[Trial | None]:
    """Yield the ways to make it stand, the least conspicuous first."""
    is_free = not single_method("base").is_asked_for(options)
    if is_free and not (editable.is_product or is_for_tabletop(editable)):  # A miniature is expected to have a base.
        trimmed = find_gentle_flatten(editable)
        yield trimmed if trimmed and not objection_to(trimmed.fix, editable, options) else None
    based = find_base(editable, options)
    braced = based and _braced(based, editable)
    yield based if braced and objection_to(braced.fix, editable, options) else braced
    yield find_weighted_base(editable, options)


def _braced(based: Trial, figure: EditableSolid) -> Trial:
    """Return the base with a strut under the belly, if a long figure would otherwise hang from a paw."""
    base = based.fix
    assert isinstance(base, Base)
    if base.is_separate or base.lean_x_deg or base.lean_y_deg or figure.is_product or long_axis(figure) is None:
        return based
    paws = (figure.whole & figure.box_below(base.sink)).vertices[:, :2]
    inside = clearances(paws[convex_hull_2d(paws)], figure.check.body.centre[None, :2])[0] if len(paws) else 0
    if inside > -_OVERHANG * figure.model.solid.size.max() or not (brace := brace_under(figure)):
        return based
    x, y, z, *_ = brace.struts[0]
    if clearances(base.outline, np.array([[x - base.x, y - base.y]]))[0] < 2 * brace.diameter:
        return based
    on_base = replace(brace, struts=(Strut(x, y, z + base.lift, x, y, 0.95 * base.thickness),))
    braced = attempt(on_base, based.editable)
    return replace(braced, fix=Combined((base, on_base))) if braced.reaches else based


METHOD = Method(
    key=AUTO,
    fix_type=Combined,
    find=find_recommended,
    is_asked_for=lambda options: any(single_method(key).is_asked_for(options) for key in _STEPS),
    is_needed=_needs_joining,
)
