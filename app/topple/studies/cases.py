"""Load cases. Each has its own pose, weights and tests; everything else in a study is common to them all."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from topple.analysis.settings.declared import Settings
from topple.common.errors import ToppleError
from topple.studies.edits import edit_study
from topple.studies.source import Source
from topple.studies.study import LoadCase, Study

OF_A_CASE = frozenset({"joints", "worst", "moves", "weights", "part_weights", "tests"})
MOST_CASES = 100
NO_FIXES = "A fix is built into one pose, so fixes and load cases cannot share a study"


def in_case(study: Study, index: int) -> Study:
    """Return the study turned to one of its cases."""
    own = study.cases[index].settings
    return replace(study, case=index, settings=replace(study.settings, **{key: getattr(own, key) for key in OF_A_CASE}))


def each_case(study: Study) -> list[Study]:
    """Return each case as a plain study."""
    return [Study(study.path, in_case(study, at).settings, (), study.more_paths) for at in range(len(study.cases))]


def with_case_noted(study: Study) -> Study:
    """Return the study with its present case as its settings now have it."""
    if not study.cases:
        return study
    cases = list(study.cases)
    cases[study.case] = replace(cases[study.case], settings=_own(study.settings))
    return replace(study, cases=tuple(cases))


def edit_cases(
    study: Study, source: Source, changes: Mapping[str, Any], in_all: bool = False, patterns_may_miss: bool = False
) -> Study:
    """Return the study with some settings changed: a case's own in the present case alone, unless `in_all`.

    Every case goes through the common changes, so that its weights keep their places on a model of a new size.
    """
    edited = edit_study(study, source, changes, patterns_may_miss)
    common = {key: value for key, value in changes.items() if in_all or key not in OF_A_CASE}
    if study.cases and common:
        others = (edit_study(each, source, common, patterns_may_miss).settings for each in each_case(study))
        cases = (replace(case, settings=_own(each)) for case, each in zip(study.cases, others, strict=True))
        edited = replace(edited, cases=tuple(cases))
    return with_case_noted(edited)


def add_case(study: Study) -> Study:
    """Return the study turned to a new case, a copy of the present one. What had no name becomes the first case."""
    cases = study.cases or (LoadCase("Case 1", _own(study.settings)),)
    taken = {each.name for each in cases}
    name = next(name for number in range(len(cases) + 1, 2 * len(cases) + 2) if (name := f"Case {number}") not in taken)
    return _checked(replace(study, cases=(*cases, LoadCase(name, _own(study.settings))), case=len(cases)))


def remove_case(study: Study) -> Study:
    """Return the study without its present case. The last one leaves its settings, with no name."""
    if not (cases := study.cases[: study.case] + study.cases[study.case + 1 :]):
        return replace(study, cases=(), case=0)
    return in_case(replace(study, cases=cases), min(study.case, len(cases) - 1))


def rename_case(study: Study, name: str) -> Study:
    """Return the study with another name for its present case."""
    cases = (replace(each, name=name.strip()) if at == study.case else each for at, each in enumerate(study.cases))
    return _checked(replace(study, cases=tuple(cases)))


def only_case(study: Study, name: str) -> Study:
    """Return the study with the named case alone."""
    names = [each.name for each in study.cases]
    if name not in names:
        known = f"it has {', '.join(map(repr, names))}" if names else "only a study can have load cases"
        raise ToppleError(f"There is no load case {name!r}; {known}.")
    return in_case(replace(study, cases=(study.cases[names.index(name)],)), 0)


def with_cases(study: Study, source: Source, cases: Mapping[str, Mapping[str, Any]]) -> Study:
    """Return the study with these cases in place of any others. Each is the study's settings with some changed."""
    if not (isinstance(cases, Mapping) and cases and all(isinstance(each, Mapping) for each in cases.values())):
        raise ToppleError('Give load cases as {name: {"tests": [...], "weights": [...]}}.')
    made = []
    for name, changes in cases.items():
        if common := Settings.checked(changes).keys() - OF_A_CASE:
            raise ToppleError(f"A load case may set {', '.join(sorted(OF_A_CASE))}, but not {min(common)}.")
        made.append(LoadCase(str(name), _own(edit_study(study, source, Settings.checked(changes)).settings)))
    return in_case(_checked(replace(study, cases=tuple(made))), 0)


def stored_cases(study: Study) -> dict[str, Any]:
    """Return what a study's file says of its cases."""
    keys = {Settings.declarations()[name].key for name in OF_A_CASE}
    cases = [
        {"name": each.name, "settings": {key: own for key, own in each.settings.to_stored().items() if key in keys}}
        for each in study.cases
    ]
    return {"cases": cases, "case": study.case} if cases else {}


def with_stored_cases(study: Study, stored: Mapping[str, Any]) -> Study:
    """Undo `stored_cases`."""
    cases = [LoadCase(str(each["name"]), Settings.from_stored(each["settings"])) for each in stored.get("cases", ())]
    if strays := [each.name for each in cases if each.settings != _own(each.settings)]:
        raise ToppleError(f"The load case {strays[0]!r} may set only {', '.join(sorted(OF_A_CASE))}.")
    if not cases:
        return study
    return in_case(_checked(replace(study, cases=tuple(cases))), range(len(cases))[stored.get("case", 0)])


def _own(settings: Settings) -> Settings:
    return Settings(**{key: getattr(settings, key) for key in OF_A_CASE})


def _checked(study: Study) -> Study:
    names = [each.name for each in study.cases]
    if study.has_fixes:
        raise ToppleError(f"{NO_FIXES}; export the fixed model, and open that.")
    if len(names) > MOST_CASES:
        raise ToppleError(f"A study holds at most {MOST_CASES} load cases.")
    if not all(names) or len(set(names)) < len(names):
        raise ToppleError("Each load case needs a name of its own.")
    return study
