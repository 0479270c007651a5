"""Several methods as one, such as "flatten+ballast". The first does as little as lets the others finish."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

from topple.common.declarations import Kind, as_list, declare
from topple.common.errors import ToppleError
from topple.fixes.base_design import find_weighted_base
from topple.fixes.editable import EditableSolid
from topple.fixes.method import Fix, Method, Trial
from topple.fixes.options import FixOptions
from topple.fixes.registry import AUTO, METHODS, method_key, single_method
from topple.fixes.search import first_reaching
from topple.fixes.target import target_deg

_SHARES = (0.02, 0.3, 0.55, 0.8)  # Of the target: what the first method is asked for, in turn.
_WHOLE_SHARES = (1.0, 1.25, 1.6)  # A whole hollow is wanted for itself, and may cost some of the angle.


class _Fixes(Kind):
    """Fixes, each saved with the key of its method."""

    def check(self, value: Any) -> tuple[Fix, ...]:
        return tuple(
            each if isinstance(each, Fix) else single_method(each["method"]).fix_type.from_stored(each["fix"])
            for each in as_list(value)
        )


@dataclass(frozen=True)
class Combined(Fix):
    fixes: tuple[Fix, ...] = declare("fixes", _Fixes())

    def apply(self, editable: EditableSolid) -> EditableSolid:
        return reduce(lambda solid, fix: fix.apply(solid), self.fixes, editable)

    @property
    def summary(self) -> str:
        return "; ".join(fix.summary for fix in self.fixes)

    def describe(self, growth: float = 1.0) -> str:
        return " ".join(fix.describe(growth) for fix in self.fixes)

    def remarks(self, fixed: EditableSolid) -> list[str]:
        return [remark for fix in self.fixes for remark in fix.remarks(fixed)]

    def to_stored(self) -> dict[str, Any]:
        return {"fixes": [{"method": method_key(fix), "fix": fix.to_stored()} for fix in self.fixes]}


def method_named(key: str) -> Method:
    """Return the method with a key, or with several joined by "+" in any order."""
    methods = sorted({single_method(each.strip()) for each in str(key).split("+")}, key=lambda m: METHODS[m.key].stage)
    if len(methods) == 1:
        return methods[0]
    if any(each.key == AUTO for each in methods):
        raise ToppleError(f"The method {AUTO} chooses the others itself; give it alone.")
    return Method(
        key="+".join(each.key for each in methods),
        fix_type=Combined,
        find=partial(_find, methods),
        if_impossible=methods[-1].if_impossible,
        is_asked_for=lambda options: any(each.is_asked_for(options) for each in methods),
        is_needed=lambda editable: any(each.is_needed(editable) for each in methods),
        needs_3mf=any(each.needs_3mf for each in methods),
    )


def parts_of(fix: Fix) -> tuple[Fix, ...]:
    """Return the single fixes that a fix is made of, in their order."""
    return fix.fixes if isinstance(fix, Combined) else (fix,)


def stored_fix(fix: Fix) -> dict[str, Any]:
    """Return a fix as a study keeps it: its method's key, and its dimensions."""
    return {"method": "+".join(map(method_key, parts_of(fix))), "fix": fix.to_stored()}


def _find(methods: Sequence[Method], editable: EditableSolid, options: FixOptions) -> Trial | None:
    first, *rest = methods
    if not rest:
        return first.find(editable, options) if first.is_wanted(editable, options) else None
    return first_reaching(_trials(first, rest, editable, options))


def _trials(first: Method, rest: Sequence[Method], editable: EditableSolid, options: FixOptions) -> Iterator[Trial]:
    if [first.key, *(each.key for each in rest)] == ["base", "ballast"] and not options.ballast_form:
        yield from filter(None, [find_weighted_base(editable, options)])
    asked, target, seen = editable.settings, target_deg(editable.check), set[Fix | None]()
    for share in _WHOLE_SHARES if options.hollow_all and rest[-1].key == "hollow" else _SHARES:
        eased = editable.with_settings(replace(asked, min_angle_deg=share * target, tests=()))
        key = (first.key, eased.settings, options.of_methods(first.key))
        start = editable.kept(key, partial(_find, [first], eased, options))
        if (fix := start.fix if start else None) in seen:
            continue
        seen.add(fix)
        begun = start.editable if start else editable
        begun = begun.with_settings(replace(begun.settings, min_angle_deg=asked.min_angle_deg, tests=asked.tests))
        if end := _find(rest, begun, options):
            yield replace(end, fix=Combined((fix, *parts_of(end.fix)))) if fix else end
        elif fix:
            yield Trial(fix, begun)
