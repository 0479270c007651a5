"""Running a fix on a study, and writing a file to print."""

from dataclasses import dataclass, replace
from pathlib import Path

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_figures import part_figures
from topple.analysis.shape.posing import pose_name
from topple.analysis.verdict.result import Result
from topple.common.errors import ToppleError
from topple.common.saving import check_target
from topple.files.write import check_format
from topple.fixes.combine import method_named
from topple.fixes.editable import EditableSolid, make_editable
from topple.fixes.export import ONLY_3MF, Exported, export
from topple.fixes.options import FixOptions
from topple.fixes.printability import OtherBuild, other_builds, thinness_remarks
from topple.fixes.proposals import Proposal, propose, propose_pair
from topple.report.assumptions import odd_size_remark, way_up_remark
from topple.report.fix_sentences import build_sentences, build_warnings, describe_proposal, pair_sentences
from topple.studies.evaluate import Evaluation, Opened, evaluate_study
from topple.studies.study import Step, Study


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


def check_fix_request(method: str, output: Path | None, inputs: list[Path]) -> None:
    """Refuse an unknown method, or a file that could not be written, before the work is done."""
    needs_3mf = method_named(method).needs_3mf
    if output is not None:
        check_target(output, inputs)
        if check_format(output) != ".3mf" and needs_3mf:
            raise ToppleError(ONLY_3MF)


def why_not_editable(body: Body) -> str:
    """Return why a body can be neither fixed nor exported, or nothing if it can."""
    if body.model.mesh.is_gcode:
        return "G-code cannot be fixed or exported; open the model that it was sliced from, and slice the result."
    return ""


def _check_editable(body: Body) -> None:
    if reason := why_not_editable(body):
        raise ToppleError(reason)


def editable_for(before: Evaluation, target_deg: float | None = None) -> EditableSolid:
    """Return the solid that fixes start from. They must reach `target_deg`, or else the study's minimum angle."""
    _check_editable(before.body)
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
    advice, which take longer than a base does.
    """
    editable = editable or editable_for(before)
    proposal = propose(method_named(method), editable, options)
    pair = None if proposal.reaches or is_draft else propose_pair(proposal.method, editable, options)
    if pair and may_pair:
        proposal, pair = pair, None
    fixed, study, after = proposal.editable, before.study, None
    builds, cautions = list[OtherBuild](), list[str]()
    if proposal.fix and proposal.reaches and not is_draft:
        builds = other_builds(fixed)
        cautions = [*proposal.fix.remarks(fixed), *thinness_remarks(fixed), *build_warnings(builds)]
    if proposal.fix and proposal.reaches:
        of_object = replace(
            study.settings, object_name=before.body.model.object_name, weights=before.body.settings.weights
        )
        settings = replace(fixed.model_settings, min_angle_deg=study.settings.min_angle_deg)
        after = replace(study, settings=settings, steps=(*study.steps, Step(of_object, proposal.fix)))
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
    return FixOutcome(proposal, description, result, after, tuple(cautions), tuple(written.notes), pair)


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
    evaluation = evaluate_study(*opened, checking=len(opened.source.models_of(opened.study)) > 1)
    _check_editable(evaluation.body)
    return evaluation


def export_study(evaluation: Evaluation, path: Path) -> list[str]:
    """Write the model as the study leaves it, and return what there is to say about the written file."""
    _check_editable(evaluation.body)
    result = evaluation.result
    fault = "does not stand" if not result.stands else "leans" if result.leans else "is too close to call"
    warnings = [] if result.is_steady else [f"As it is, it {fault}."]
    warnings += [f"As it is, it fails the test {each['test']}." for each in result.tests if not each["passed"]]
    written = _export(make_editable(evaluation.body), path, evaluation)
    return [*warnings, *written.warnings, *written.notes]
