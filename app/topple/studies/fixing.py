"""Running a fix on a study, and writing a file to print."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_figures import part_figures
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.unknown_mass import refuse_unknown
from topple.analysis.shape.posing import pose_name
from topple.analysis.verdict.result import Result
from topple.common.errors import ToppleError
from topple.common.number_format import format_count, format_mass
from topple.common.saving import check_target
from topple.files.write import check_format
from topple.fixes.bend import Bend
from topple.fixes.combine import method_named, stored_fix
from topple.fixes.editable import EditableSolid, make_editable
from topple.fixes.export import ONLY_3MF, Exported, export
from topple.fixes.options import FixOptions
from topple.fixes.printability import OtherBuild, other_builds
from topple.fixes.proposals import Proposal, propose, propose_pair
from topple.fixes.registry import AUTO
from topple.fixes.thin_places import thin_findings
from topple.geometry.arrays import Arrays
from topple.geometry.transforms import transform_points
from topple.report.assumptions import odd_size_remark, way_up_remark
from topple.report.fix_sentences import (
    build_sentences,
    build_warnings,
    describe_proposal,
    pair_sentences,
)
from topple.studies.cases import NO_FIXES
from topple.studies.edits import with_steps_waiting
from topple.studies.evaluate import Evaluation, Opened, evaluate_study
from topple.studies.requests import cautions_about, listed_fixes, moved_request, step_problems, with_step, work_out
from topple.studies.study import Request, Step, Study

_LIFTS_EARLY = "A foot lifts before the target, and a door or a drawer catches it; add a tilt test to have that fixed."


@dataclass(frozen=True, eq=False)
class FixOutcome:
    """What came of trying one method on a study."""

    proposal: Proposal
    description: str
    result: Result  # Of the model with the fix. Its warnings are all that there are, also about the written file.
    study: Study | None  # With the fix as its last step; None if there is no fix, or it is not enough.
    cautions: tuple[str, ...] = ()  # Those of the warnings that are about the fix itself.
    file_notes: tuple[str, ...] = ()  # What to know about the written file.
    instead: Proposal | None = None  # A pair that reaches the target, where the method alone does not.
    unfixed: Study = field(default_factory=lambda: Study(None))  # What the fix was, or would have been, applied to.


def check_fix_request(method: str, output: Path | None, inputs: list[Path]) -> None:
    """Refuse an unknown method, or a file that could not be written, before the work is done."""
    needs_3mf = method_named(method).needs_3mf
    if output is not None:
        check_target(output, inputs)
        if check_format(output) != ".3mf" and needs_3mf:
            raise ToppleError(ONLY_3MF)


def why_not_editable(body: Body) -> str:
    """Return why a body can be neither fixed nor exported, or nothing if it can."""
    if body.model.mesh.is_robot:
        return "A robot cannot be fixed or exported, as its links would lose their masses; add a weight instead."
    if body.model.mesh.is_gcode:
        return "G-code cannot be fixed or exported; open the model that it was sliced from, and slice the result."
    return ""


def _check_editable(body: Body) -> None:
    if reason := why_not_editable(body):
        raise ToppleError(reason)


def editable_for(before: Evaluation, target_deg: float | None = None) -> EditableSolid:
    """Return the solid that fixes start from. They must reach `target_deg`, or else the study's minimum angle."""
    _check_editable(before.body)
    if before.study.cases:
        raise ToppleError(f"{NO_FIXES}; remove the cases, or fix the model itself.")
    editable = make_editable(before.body)
    return (
        editable
        if target_deg is None
        else replace(editable, settings=replace(editable.settings, min_angle_deg=target_deg))
    )


def run_fix(
    before: Evaluation,
    method: str,
    options: FixOptions,
    output: Path | None = None,
    editable: EditableSolid | None = None,
    *,
    may_pair: bool = False,
    is_draft: bool = False,
) -> FixOutcome:
    """Find the method's fix and, if the model then meets its target, write it to `output`.

    Where the method is not enough, a pair that is gets named or, with `may_pair`, takes its place. A caller that tries
    several methods passes `editable_for(before)`, so that it is made only once. A draft leaves out the pair and the
    advice, which take longer than a base does. If the study has a fix by this method already, the new one takes its
    place, and those after it are worked out again.
    """
    rest = Study(None)
    if (index := step_replaced_by(before.study, method)) is not None:
        method, options = _joined_with(before, index, method, options)
        rest = with_steps_waiting(before.study, before.source, index)
        without = replace(rest, waiting=(), afterwards=Settings())
        before = evaluate_study(without, before.source, checking=False)
        editable = editable_for(before, editable.settings.min_angle_deg if editable else None)
    editable = editable or editable_for(before)
    proposal = propose(method_named(method), editable, options, is_draft)
    pair = None if proposal.reaches or is_draft else propose_pair(proposal.method, editable, options)
    if pair and may_pair:
        method, proposal, pair = pair.method.key, pair, None
    fixed, study, after, unfixed = proposal.editable, before.study, None, before.study
    builds, cautions, lasting = list[OtherBuild](), list[str](), tuple[str, ...]()
    if proposal.fix and proposal.reaches and not is_draft:
        builds = other_builds(fixed)
        lasting = cautions_about(proposal)
        thin = thin_findings(fixed.check.body, before.figure or before.body)
        cautions = [*(each.text for each in thin), *lasting, *build_warnings(builds)]
    if proposal.fix and proposal.reaches:
        asked = method_named(method)
        own = options if asked.key == AUTO else options.of_methods(*asked.keys)
        request = Request(asked.key, own, editable.settings.min_angle_deg)
        after = with_step(
            study, before.body, Step(study.settings, proposal.fix, request=request, cautions=lasting), fixed
        )
    if proposal.reaches and rest.waiting and not is_draft and (rest.waiting[1:] or rest.afterwards != Settings()):
        later = tuple(moved_request(each, fixed.from_results) if after else each for each in rest.waiting[1:])
        after = work_out(replace(after or study, waiting=later, afterwards=rest.afterwards), before.source)
        cautions += filter(None, step_problems(after)[len(study.steps) + bool(proposal.fix) :])
        fixed = editable_for(evaluate_study(after, before.source, checking=False), editable.settings.min_angle_deg)
        proposal = replace(proposal, editable=fixed)
        after, unfixed = (after, study) if proposal.fix else (None, after)
    if proposal.reaches and replace(fixed.check.result, has_doors=before.body.model.has_doors).lifts_early:
        cautions.append(_LIFTS_EARLY)
    written = _export(fixed, output, before) if output and proposal.reaches else Exported([], [])
    warnings = [
        *(each.text for each in before.remarks),
        *fixed.check.result.warnings,
        *_remarks_on(before),
        *cautions,
        *written.warnings,
    ]
    description = " ".join([describe_proposal(proposal), *build_sentences(builds), *pair_sentences(pair)])
    result = replace(fixed.check.result, warnings=warnings, part_figures=part_figures(fixed.check.body))
    return FixOutcome(proposal, description, result, after, tuple(cautions), tuple(written.notes), pair, unfixed)


def step_replaced_by(study: Study, method: str) -> int | None:
    """Return the index of the step that a fix by this method would replace, or None if it would be one more."""
    asked = set(method_named(method).keys)
    asked |= {"base"} if AUTO in asked else set()
    return next((index for index, step in enumerate(study.steps) if asked & _keys_of(step)), None)


def or_earlier_options(before: Evaluation, method: str, options: FixOptions) -> FixOptions:
    """Return the options or, if none are given, those of the study's fix that this method would replace."""
    if options != FixOptions() or (index := step_replaced_by(before.study, method)) is None:
        return options
    request = listed_fixes(before.study, before.source)[index].request
    return request.options if request else options


def _keys_of(step: Step) -> set[str]:
    """Return the methods that a step asked for or has used. A fix of 1.0 or 1.1 has none, as it is never replaced."""
    used = stored_fix(step.fix)["method"].split("+") if step.fix else []
    return {*step.request.method.split("+"), *used} if step.request else set()


def _joined_with(before: Evaluation, index: int, method: str, options: FixOptions) -> tuple[str, FixOptions]:
    """Return the method and the options that replace a step. They keep those of its methods that were not named."""
    step, asked = before.study.steps[index], method_named(method).keys
    assert step.request
    request = replace(step.request, options=options)
    for count in range(len(before.study.steps), index, -1):  # Its points were given on the fixed model.
        request = moved_request(request, np.linalg.inv(before.source.left_by(before.study.steps[:count]).placement))
    others = set() if AUTO in asked else _keys_of(step) - {AUTO, *asked}
    kept = {
        name: getattr(step.request.options, name)
        for name, each in options.declarations().items()
        if each.group in others and getattr(options, name) == each.default
    }
    return "+".join([*asked, *sorted(others)]), replace(request.options, **kept)


def resulting_arrays(before: Evaluation, proposal: Proposal) -> Arrays:
    """Return the fixed model's vertices and faces, in millimetres with z up.

    The method "bend" by itself gives those of the model as it was given, in its own order, axes and unit.
    """
    if proposal.method.key != "bend" or before.study.steps:
        return proposal.editable.mesh.vertices, proposal.editable.mesh.faces
    mesh, vertices = before.body.model.mesh, before.body.model.mesh.vertices.astype(float)
    if isinstance(proposal.fix, Bend):
        to_fixed = proposal.editable.from_results @ np.diag([before.body.scale] * 3 + [1])
        placed = transform_points(to_fixed, vertices)
        vertices += (proposal.fix.moved(placed) - placed) @ np.linalg.inv(to_fixed[:3, :3]).T
    return vertices, mesh.faces.copy()


def _export(editable: EditableSolid, path: Path, evaluation: Evaluation) -> Exported:
    written, study, mesh = export(editable, path, evaluation.source.files), evaluation.study, evaluation.source.mesh
    if mesh.clips:
        pose = pose_name(mesh, study.steps[0].settings if study.steps else study.settings)
        written.notes.append(f"It holds one pose, {pose}, and no rig.")
    return written


def _remarks_on(before: Evaluation) -> list[str]:
    """Return what the user should know of the model that a fix starts from."""
    remarks = [odd_size_remark(before.body), way_up_remark(before.suggestions)]
    if len(before.models) > 1:
        remarks.append(f"This is {before.body.model.object_name} alone, one of {len(before.models):,} objects.")
    return list(filter(None, remarks))


def evaluate_to_fix(opened: Opened) -> Evaluation:
    """Weigh a study's model. Only a file of several objects is checked as well, to find the least stable."""
    refuse_unknown(opened.study.settings)
    evaluation = evaluate_study(*opened, checking=len(opened.source.models_of(opened.study)) > 1)
    _check_editable(evaluation.body)
    return evaluation


def export_study(evaluation: Evaluation, path: Path) -> list[str]:
    """Write the model as the study leaves it, and return what there is to say about the written file."""
    _check_editable(evaluation.body)
    result = evaluation.result
    unsteady = "leans" if result.leans else "lifts a foot early" if result.lifts_early else "is too close to call"
    fault = unsteady if result.stands else "does not stand"
    warnings = [] if result.is_steady else [f"As it is, it {fault}."]
    warnings += [f"As it is, it fails the test {each['test']}." for each in result.tests if not each["passed"]]
    warnings += [each.text for each in thin_findings(evaluation.body, evaluation.figure)]
    written = _export(make_editable(evaluation.body), path, evaluation)
    problems = filter(None, step_problems(evaluation.study))
    return [*warnings, *problems, *written.warnings, *written.notes, *_masses_not_written(evaluation)]


def _masses_not_written(evaluation: Evaluation) -> list[str]:
    """Return a sentence that names the masses which the verdict counts and no file holds, if there are any."""
    body, study = evaluation.body, evaluation.study
    has_known = any(each.mass_g or each.part_masses for each in (study.settings, *(s.settings for s in study.steps)))
    weights, inserted = len(body.weights) - len(body.inserts), sum(each.grams for each in body.inserts)
    lost = ["the known masses"] if has_known else []
    lost += [format_count(weights, "weight")] if weights else []
    lost += [f"the {format_mass(round(inserted, 2))} to be put inside"] if body.inserts else []
    said = f"The file cannot hold {' or '.join(lost)}, which the verdict counts; save a study to keep that."
    return [said] if lost else []
