"""From a file or a study to its result. The window, the commands and the API all come through here."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_figures import part_figures
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.part_names import chosen_parts, collision_proxies, names_in, naming_remarks, proxy_remarks
from topple.analysis.settings.project import without_print_settings
from topple.analysis.settings.unknown_mass import count_unknown
from topple.analysis.shape.kits import load_kit
from topple.analysis.shape.model import Models, load_mesh
from topple.analysis.shape.posing import pose_remarks
from topple.analysis.verdict.check import Check, check_objects, leading_check
from topple.analysis.verdict.leaving_out import warned
from topple.analysis.verdict.mass_range import Limits
from topple.analysis.verdict.result import Outcome, Result
from topple.analysis.verdict.suggestions import Suggestion, conveniences, suggest
from topple.analysis.verdict.tests import is_solid_plastic
from topple.analysis.verdict.worst_pose import worst_pose_remark
from topple.common.choices import STUDY_SUFFIX
from topple.common.errors import ToppleError
from topple.common.saving import file_sha256, file_stamp
from topple.common.zips import is_zip, name_in_zip
from topple.files.archives import models_in_zip, unpack
from topple.files.in_memory import mesh_from
from topple.files.read import side_files
from topple.geometry.mesh import Mesh
from topple.report.assumptions import assumptions
from topple.report.fix_sentences import pause_sentences
from topple.report.loads import joint_rows
from topple.solid.solid import Finding
from topple.studies.cases import each_case, edit_cases, with_case_noted
from topple.studies.downloads import one_model_in
from topple.studies.edits import OF_THE_FIGURE, edit_study
from topple.studies.names import is_kit_of_paths, name_of
from topple.studies.requests import step_problems, work_out
from topple.studies.solving import given_mass, solve_for_limits, solve_for_mass
from topple.studies.source import Source
from topple.studies.study import Study
from topple.studies.study_file import load_study

if TYPE_CHECKING:
    from topple.report.painting import Decoder

Options = Mapping[str, Any]  # The settings that the user has given, by their Python keywords.


class Opened(NamedTuple):
    """A study, the model that it is about, and anything to say about how well the two still agree."""

    study: Study
    source: Source
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Evaluation:
    """All that has been worked out for a study."""

    study: Study
    source: Source
    body: Body  # The object that the study names; else the least stable or, until it is checked, the first.
    check: Check | None  # None if it has only been weighed.
    remarks: tuple[Finding, ...]  # About the study, rather than about the mesh.
    fix_sentences: tuple[str, ...]  # What each fix is, at the model's present size.
    suggestions: tuple[Suggestion, ...] = ()
    figure: Body | None = None  # The model before its fixes, if it has any. The size and the pose are this one's.
    cases: tuple[Result, ...] = ()  # Of each load case, once it is checked. All else is about the present one.
    limits: Limits | None = None  # If a mass has just been solved for, to pass overall.

    @property
    def mesh(self) -> Mesh:
        """All the objects and all their parts, on or off."""
        return self.source.mesh_of(self.study)

    @property
    def models(self) -> Models:
        """Each object, by its name."""
        return self.source.models_of(self.study)

    @property
    def result(self) -> Result:
        assert self.check
        return self.check.result

    @property
    def overall(self) -> Result:
        """The result or, with load cases, that of the first which fails or else the first, with them all in it."""
        if not self.cases:
            return self.result
        return replace(next((each for each in self.cases if not each.passes), self.cases[0]), cases=[*self.cases])

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Every warning, with the triangles that it is about."""
        return self.check.findings if self.check else (*self.remarks, *self.body.findings)

    @cached_property
    def offers(self) -> tuple[Suggestion, ...]:
        """The suggestions and then the conveniences, the weightiest first."""
        more = () if self.study.steps else conveniences(self.body, self.check)
        return _quiet_last(*self.suggestions, *more)

    @cached_property
    def print_findings(self) -> tuple[Finding, ...]:
        """Where it is too thin to print. That takes time, so only if it is fixed, or set up to print."""
        if not (self.study.steps or self.body.settings.printing or self.body.settings.is_resin):
            return ()
        from topple.fixes.thin_places import thin_findings

        return tuple(thin_findings(self.body, self.figure))

    def outcome(self, name: str, with_pictures: bool, decode: "Decoder | None" = None) -> Outcome:
        """Return the result as tables and reports take it."""
        if not self.cases:
            alone = self._outcome_alone(name, with_pictures, decode)
            return replace(alone, title=self.study.title, author=self.study.author)
        drawn = []
        for result, case in zip(self.cases, each_case(self.study) if with_pictures else (), strict=False):
            alone = evaluate_study(case, self.source)._outcome_alone(name, with_pictures, decode, is_case=True)
            drawn.append(replace(alone, result=result))
        return Outcome(name, self.overall, cases=tuple(drawn), title=self.study.title, author=self.study.author)

    def _outcome_alone(
        self, name: str, with_pictures: bool, decode: "Decoder | None", is_case: bool = False
    ) -> Outcome:
        said = (*(f"With a fix: {each}" for each in self.fix_sentences), *assumptions(self.body))
        if not (with_pictures and self.check):
            return Outcome(name, self.result, assumptions=said)
        from topple.report.pictures import angles_by_direction, pictures_of
        from topple.report.workings import workings_of

        # A study's own file is left out, as the settings may have changed since it was saved.
        files = dict.fromkeys(file.absolute() for file in self.source.files if not is_study_file(file))
        hashes = tuple((file.name, digest) for file in files if (digest := file_sha256(file)))
        pictures, angles = pictures_of(self.check, decode), angles_by_direction(self.check)
        workings = workings_of(self.check, decode, always=is_case)
        return Outcome(
            name,
            self.result,
            pictures=pictures,
            assumptions=said,
            hashes=hashes,
            by_direction=angles,
            workings=workings,
            joint_rows=joint_rows(self.body.model.linkage, max(self.result.size)),
        )


def is_study_file(path: Path) -> bool:
    return path.suffix.lower() == STUDY_SUFFIX


def open_study(model: Any, options: Options, carried_over: Settings | None = None, in_batch: bool = False) -> Opened:
    """Read a model, a list of files that make one, a zip, a study or a model in memory, and apply `options` to it.

    `carried_over` is what a model that is not a study starts from, in place of the defaults. A slicer project's
    own settings beat it. Its collision proxies start switched off. `in_batch`, a pattern need not fit any part.
    """
    options = Settings.checked(options)
    study, remarks = Study(None, carried_over or Settings()), tuple[str, ...]()
    if is_kit_of_paths(model):
        given = [Path(each).absolute() for each in model]
        first, *more = (path for each in given for path in (models_in_zip(each) if is_zip(each) else [each]))
        if any(map(is_study_file, (first, *more))):
            raise ToppleError("A study cannot be one of several files that are taken together; give its model.")
        study = replace(study, path=first, more_paths=tuple(more))
        source = read_source(study, name_of(model))
    elif not isinstance(model, str | os.PathLike):
        source = Source(mesh_from(model))
    else:
        path = Path(model)
        study, remarks = load_study(path) if is_study_file(path) else (replace(study, path=path.absolute()), ())
        if is_zip(path):
            first, *more = one_model_in(path.absolute(), bool(options.get("together")))
            study = replace(study, path=first, more_paths=tuple(more))
            if more and not options.get("together"):
                remarks = (f"The zip's {1 + len(more)} files fit together, so they are taken as one figure.",)
        source = read_source(study, os.fspath(model))
        if not is_study_file(path) and any(each.setup for each in source.mesh.objects):
            study = replace(study, settings=without_print_settings(study.settings))
    edited = _with_options(study, source, options, in_batch)
    if names := names_in(options):
        remarks += tuple(naming_remarks(source.parts_of(edited), names))
    is_study = isinstance(model, str | os.PathLike) and is_study_file(Path(model))
    if not is_study and not edited.settings.only and collision_proxies(source.mesh):
        without = dict.fromkeys([*edited.settings.without, *collision_proxies(source.mesh)])
        edited = replace(edited, settings=replace(edited.settings, without=tuple(without)))
    return Opened(edited, source, remarks)


def _with_options(study: Study, source: Source, options: Options, in_batch: bool) -> Study:
    """Return the study with options applied. The figure's come first, as the others are about the fixed model."""
    if study.has_fixes and study != study.figure:
        own = {name: value for name, value in options.items() if name in OF_THE_FIGURE}
        study = work_out(edit_study(study, source, own), source)
        options = {name: value for name, value in options.items() if name not in own}
    return work_out(edit_cases(study, source, options, in_all=True, patterns_may_miss=in_batch), source)


def read_source(study: Study, name: str | None) -> Source:
    """Read the study's model from its file. `name` is the file that the user gave, which may be the study's."""
    assert study.path
    stamps = tuple(map(file_stamp, study.files))
    paths, unpacked = unpack(study.paths)
    try:
        mesh = load_kit(paths) if study.more_paths else load_mesh(paths[0])
    except ToppleError as error:
        if study.more_paths or not (name and is_zip(Path(name))):
            raise
        raise ToppleError(f"{name_in_zip(study.path)}: {error}") from error
    sides = [side for path in study.paths for side in side_files(path)]
    return Source(mesh, name, (*study.files, Path(name or study.path), *sides), stamps, unpacked)


def evaluate_study(
    study: Study, source: Source, remarks: tuple[str, ...] = (), *, checking: bool = True, overall: bool = False
) -> Evaluation:
    """Apply the study's fixes, weigh the model and, if `checking`, find out whether each of its objects stands.

    With `overall`, a mass of "?" is to meet the minimum angle as well as the tests.
    """
    if study.cases:
        return _with_all_cases(study, source, remarks, checking, overall)
    study = work_out(study, source)
    if count_unknown(study.settings):
        return _at_the_limit(study, source, remarks, overall)
    figure = source.body_of(study.figure) if study != study.figure else None
    models, wanted = source.models_of(study), study.settings.object_name
    mesh = source.mesh_of(study)
    missing = sorted(name for name in study.settings.named_parts if not mesh.parts_named(name))
    said = [
        *filter(None, step_problems(study)),
        *proxy_remarks(mesh, chosen_parts(mesh, study.settings)),
        *(f"It has no part named {name!r} now; what was set for that part is kept." for name in missing),
        *([f"It has no object named {wanted!r} now."] if wanted is not None and wanted not in models else []),
    ]
    findings = (*map(Finding, remarks), *pose_remarks(mesh, study.settings), *map(Finding, said))
    if study.settings.worst:
        findings += (worst_pose_remark(source.model_of(study), dict(study.settings.joints)),)
    is_fixed = bool(study.steps)
    if not checking:
        body = source.body_of(study)
        fixes, offers = _describe_fixes(study, source, body), source.offers_for(study, body)
        findings = (*(each.finding for each in offers), *findings)
        suggested = _quiet_last(*(each.suggestion for each in offers), *suggest(body, None, is_fixed))
        return Evaluation(study, source, body, None, findings, fixes, suggested, figure)
    checks = check_objects(mesh, models, study.settings, findings)
    offers = source.offers_for(study, max((each.body for each in checks.values()), key=lambda body: body.solid.area))
    first, checks = [each.suggestion for each in offers], {name: warned(each, offers) for name, each in checks.items()}
    suggestions = {name: _quiet_last(*first, *suggest(check.body, check, is_fixed)) for name, check in checks.items()}
    results = {
        name: replace(
            check.result,
            suggestions=[each.to_dict() for each in suggestions[name]],
            part_figures=part_figures(check.body),
        )
        for name, check in checks.items()
    }
    check = leading_check(checks, wanted)
    shown = results[check.result.object]
    check = replace(check, result=replace(shown, objects=list(results.values()) if shown.object else []))
    fixes = _describe_fixes(study, source, check.body)
    return Evaluation(study, source, check.body, check, findings, fixes, suggestions[shown.object], figure)


def _quiet_last(*suggestions: Suggestion) -> tuple[Suggestion, ...]:
    return tuple(sorted(suggestions, key=lambda each: each.is_quiet))


def _with_all_cases(
    study: Study, source: Source, remarks: tuple[str, ...], checking: bool, overall: bool
) -> Evaluation:
    """Return the evaluation of the present load case, with the results of all. Unchanged ones are not checked again."""

    def evaluated(index: int, case: Study) -> Evaluation:
        try:
            return evaluate_study(case, source, remarks, checking=checking, overall=overall)
        except ToppleError as error:
            raise ToppleError(f"In the load case {study.cases[index].name!r}: {error}") from error

    def result_of(index: int, case: Study) -> Result:
        return evaluated(index, case).result

    cases = each_case(study)
    shown = evaluated(study.case, cases[study.case])
    worked_out = with_case_noted(replace(study, settings=shown.study.settings))
    if not (checking and shown.check):
        return replace(shown, study=worked_out)
    source.case_results.put(cases[study.case], shown.result)
    results = tuple(
        replace(source.case_results.get(case, partial(result_of, index, case)), case=study.cases[index].name)
        for index, case in enumerate(cases)
    )
    return replace(shown, study=worked_out, check=replace(shown.check, result=results[study.case]), cases=results)


def _at_the_limit(study: Study, source: Source, remarks: tuple[str, ...], overall: bool) -> Evaluation:
    """Return the evaluation with the limit in place of a mass of "?", or with 0 if no mass will do."""
    limits = solve_for_limits(study, source) if overall else None
    found = limits.tests if limits else solve_for_mass(study, source)
    chosen = (limits and limits.overall) or found
    grams = chosen.limit if chosen else 0.0
    evaluation = evaluate_study(given_mass(study, grams), source, remarks)
    assert evaluation.check
    result = replace(evaluation.result, mass_range_g=[*found] if found else None, solved_mass_g=grams)
    if is_solid_plastic(evaluation.body):
        result = replace(result, assumed=list(dict.fromkeys([*result.assumed, "mass"])))
    return replace(evaluation, check=replace(evaluation.check, result=result), limits=limits)


def _describe_fixes(study: Study, source: Source, body: Body) -> tuple[str, ...]:
    sentences = []
    for step, growth in zip(study.steps, source.fix_growths(study), strict=True):
        sentences.append(step.fix.describe(growth) if step.fix else "")
        if step.is_among_weights:
            sentences[-1] += " It is weighed as the list of weights says, which does not follow a change of size."
    return (*filter(None, sentences), *pause_sentences(body))
