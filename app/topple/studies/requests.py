"""Working out the fixes that a study asks for, and saying which of them no longer do their job."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import PART_PAIRS, Settings
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats
from topple.geometry.transforms import transform_points
from topple.report.fix_sentences import describe_proposal, proposal_warnings
from topple.studies.source import Source
from topple.studies.study import Request, Step, Study

if TYPE_CHECKING:
    from topple.fixes.editable import EditableSolid
    from topple.fixes.proposals import Proposal


class ListedFix(NamedTuple):
    """An applied fix, as a list shows it."""

    title: str
    problem: str
    request: Request | None  # With its points on the model as it is now. None for a fix of 1.0 or 1.1.
    method: str  # The single method whose options matter most to it.


def work_out(study: Study, source: Source) -> Study:
    """Return the study with a step for each of its waiting requests, in their order.

    A fix that is not needed, cannot be made or falls short is left out, but keeps its step, which says why. One whose
    options ask for it, such as a base of a given size, is made even if it falls short.
    """
    if not study.waiting:
        return with_afterwards(study)
    requests, afterwards = study.waiting, study.afterwards
    study = replace(study, waiting=(), afterwards=Settings())
    while requests:
        study, placement = _with_request(study, source, requests[0])
        requests = tuple(moved_request(each, placement) for each in requests[1:])
    return with_afterwards(replace(study, afterwards=afterwards))


def with_step(study: Study, body: Body, step: Step, fixed: "EditableSolid") -> Study:
    """Return the study with one more step, which was applied to `body` and has made `fixed`."""
    of_object = replace(study.settings, object_name=body.model.object_name, weights=body.settings.weights)
    settings = replace(fixed.model_settings, min_angle_deg=study.settings.min_angle_deg)
    return replace(study, settings=settings, steps=(*study.steps, replace(step, settings=of_object)))


def with_afterwards(study: Study) -> Study:
    """Return the study with what was set for the fixed model back among its settings."""
    if not (given := study.afterwards.given):
        return study
    pairs = {name: dict(getattr(study.settings, name)) | dict(given.get(name, ())) for name in PART_PAIRS}
    return replace(study, settings=replace(study.settings, **{**given, **pairs}), afterwards=Settings())


def moved_request(request: Request, matrix: Floats) -> Request:
    """Return a request with its points on the model, the options whose names end in `_at`, moved by a 4 x 4 matrix."""
    moved = {
        name: transform_points(matrix, np.array(points, dtype=float)).tolist()
        for name in request.options.declarations()
        if name.endswith("_at") and (points := getattr(request.options, name))
    }
    return replace(request, options=replace(request.options, **moved)) if moved else request


def cautions_about(proposal: "Proposal") -> tuple[str, ...]:
    """Return the warnings about what a proposal's fix has made."""
    from topple.fixes.printability import thinness_remarks

    assert proposal.fix
    fixed = proposal.editable
    return (*proposal_warnings(proposal), *proposal.fix.remarks(fixed), *thinness_remarks(fixed))


def step_problems(study: Study) -> list[str]:
    """Return what is wrong with each step, or nothing. A shortfall that a later fix makes up for is not wrong."""
    last = max((index for index, step in enumerate(study.steps) if step.fix and not step.problem), default=-1)
    shortfalls = ("" if step.fix and index < last else step.problem for index, step in enumerate(study.steps))
    return [" ".join([said, *step.cautions]).strip() for said, step in zip(shortfalls, study.steps, strict=True)]


def listed_fixes(study: Study, source: Source) -> list[ListedFix]:
    """Return a study's steps in words, each with the request that would make it again."""
    if not study.steps:
        return []
    from topple.fixes.combine import Combined
    from topple.fixes.registry import method_key

    listed = []
    for index, (step, problem) in enumerate(zip(study.steps, step_problems(study), strict=True)):
        request, fixes = step.request, step.fix.fixes if isinstance(step.fix, Combined) else (step.fix,)
        made = {method_key(fix): fix.summary if request else "from an earlier Topple" for fix in fixes if fix}
        keys = [*made] or (request.method.split("+") if request else [])
        words = made or {" + ".join(keys): "left out" if problem else "not needed now"}
        for count in range(index + 1, len(study.steps) + 1):
            request = request and moved_request(request, source.left_by(study.steps[:count]).placement)
        title = "; ".join(said if key in said else f"{key.capitalize()}, {said}" for key, said in words.items())
        listed.append(ListedFix(title, problem, request, keys[-1]))
    return listed


def _with_request(study: Study, source: Source, request: Request) -> tuple[Study, Floats]:
    """Return the study with a step for the request, and the map from its results' coordinates to the new ones."""
    from topple.fixes.combine import method_named
    from topple.fixes.editable import make_editable
    from topple.fixes.proposals import propose

    checkpoint(f"Working out the fix: {request.method}")
    body, method = source.body_of(study), method_named(request.method)
    target = max(request.target_deg, study.settings.min_angle_deg)
    fixed = make_editable(body)
    fixed, fix, problem = replace(fixed, settings=replace(fixed.settings, min_angle_deg=target)), None, ""
    try:
        proposal = propose(method, fixed, request.options)
    except ToppleError as error:
        problem = f"The fix “{request.method}” can no longer be made, and is left out. {error}"
    else:
        is_designed = method.is_asked_for(request.options)
        if proposal.fix and (proposal.reaches or is_designed):
            fix, fixed = proposal.fix, proposal.editable
        if not proposal.reaches:
            fate = "is no longer enough" if fix else "no longer works, and is left out"
            problem = f"The fix “{request.method}” {fate}. {describe_proposal(proposal)}"
            study = replace(study, settings=replace(study.settings, min_angle_deg=target))  # The verdict says so too.
        elif is_designed and not fix:
            problem = f"The fix “{request.method}” is left out. {method.if_impossible or 'There is nothing to do.'}"
    cautions = cautions_about(proposal) if fix else ()
    after = with_step(
        study, body, Step(study.settings, fix, request=request, problem=problem, cautions=cautions), fixed
    )
    source.remember_fixed(after, fixed)
    return after, fixed.from_results
