"""The recommended fix: the one that changes the look least, and is safest to print.

Loose pieces are joined first. Then a trim of the soles that nobody would notice is tried, and otherwise a base. What
hides inside a print is never recommended, since it depends on a pause, or on one slicer's settings.
"""

from collections.abc import Iterator
from dataclasses import replace

from topple.fixes.base_design import find_base, find_weighted_base
from topple.fixes.combine import Combined
from topple.fixes.editable import EditableSolid
from topple.fixes.flatten import find_gentle_flatten
from topple.fixes.method import Fix, Method, Trial
from topple.fixes.options import FixOptions
from topple.fixes.registry import AUTO, single_method
from topple.fixes.search import first_reaching


class _Recommended(Method):
    def is_wanted(self, editable: EditableSolid, options: FixOptions) -> bool:
        return super().is_wanted(editable, options) or _needs_joining(editable)


def find_recommended(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the fixes that make the model one piece that meets its target, or else those that come nearest."""
    joined = single_method("join").find(editable, options) if _needs_joining(editable) else None
    whole = joined.editable if joined else editable
    if not single_method("base").is_wanted(whole, options):
        return joined
    return _one_after_another(joined, first_reaching(filter(None, _candidates(whole, options))))


def _needs_joining(editable: EditableSolid) -> bool:
    return single_method("join").is_needed(editable)


def _candidates(editable: EditableSolid, options: FixOptions) -> Iterator[Trial | None]:
    """Yield the ways to make it stand, the least conspicuous first."""
    if not single_method("base").is_asked_for(options):
        yield find_gentle_flatten(editable)
    yield find_base(editable, options)
    yield find_weighted_base(editable, options)


def _one_after_another(*trials: Trial | None) -> Trial | None:
    """Return one trial for several, each of which began where the one before it ended."""
    made = [each for each in trials if each]
    if len(made) < 2:
        return next(iter(made), None)
    fixes: tuple[Fix, ...] = tuple(each.fix for each in made)
    return replace(made[-1], fix=Combined(fixes))


METHOD = _Recommended(
    key=AUTO,
    fix_type=Combined,
    find=find_recommended,
    is_asked_for=single_method("base").is_asked_for,
)
