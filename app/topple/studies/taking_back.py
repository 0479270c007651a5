"""Taking a study's last fix back to a request, without losing what the user has set since it was applied."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_weights import moved_with
from topple.analysis.settings.declared import PART_PAIRS, GivenWeight, Settings
from topple.analysis.settings.kinds import Weight
from topple.analysis.shape.picking import nearest_part
from topple.analysis.shape.sizing import find_sizing
from topple.geometry.arrays import Floats
from topple.geometry.transforms import transform_points
from topple.studies.requests import moved_request
from topple.studies.source import Source
from topple.studies.study import Request, Step, Study

# These mean something else for a model without its fixes, so they wait until those have been made again.
_OF_THE_FIXED_MODEL = ("mass_g", "shells", "together", "separate", "object_name", "only")
_SAME_PLACE = 1e-6  # In the results' units: what rounding does to a point that is mapped there and back.


def request_of(step: Step) -> Request:
    """Return what a step asked for. One from release 1.0 or 1.1 knows only its method."""
    from topple.fixes.combine import stored_fix
    from topple.fixes.options import FixOptions

    if step.request:
        return step.request
    assert step.fix
    return Request(stored_fix(step.fix)["method"], FixOptions(), step.settings.min_angle_deg)


def take_back_last(study: Study, source: Source) -> tuple[Study, dict[str, Any]]:
    """Return the study with its last step waiting again, and the later changes that are still to be made to it.

    What has a place on the model, or names a part, is already in the study that comes back.
    """
    step, now = study.steps[-1], study.settings
    left, placement = source.left_by(study.steps)
    earlier = replace(study, settings=step.settings, steps=study.steps[:-1])
    scale = find_sizing(source.model_of(study), now).scale if now.sets_size else 1.0
    back = np.linalg.inv(placement) @ np.diag([1 / scale] * 3 + [1])
    changes = {name: value for name in now.declarations() if (value := getattr(now, name)) != getattr(left, name)}
    later = {name: changes.pop(name) for name in _OF_THE_FIXED_MODEL if name in changes}
    placed: dict[str, Any] = {}
    parts, had = source.parts_of(earlier), step.settings
    for key in changes.keys() & set(PART_PAIRS):
        own, others, was = dict(getattr(had, key)), dict(getattr(study.afterwards, key)), dict(getattr(left, key))
        given = dict(changes.pop(key))
        own = {name: value for name, value in own.items() if name in given or name not in was}
        for name, value in given.items():
            if value == was.get(name):
                continue
            if now.shells or not parts.parts_named(name):
                others[name] = value
            else:
                own[name] = (back[:3, :3] @ value + own.get(name, 0)).tolist() if key == "moves" else value
        placed[key], later[key] = own, others
    if off := changes.pop("without", ()):
        known = [name for name in off if not now.shells and parts.parts_named(name)]
        changes |= {"without": [*had.without, *known]} if known else {}
        later["without"] = [*study.afterwards.without, *(name for name in off if name not in known)]
    if changes.pop("weights", None) is not None:
        placed["weights"] = _weights_before(had.weights, left.weights, now.weights, placement, back)
    if changes.pop("part_weights", None) is not None:
        placed["part_weights"] = _part_weights_before(source.body_of(earlier), now, back)
    if plane := changes.pop("solid_beyond", None):
        *normal, offset = np.array([*plane[:3], -plane[3]]) @ np.linalg.inv(back)
        is_own = left.solid_beyond is not None and np.allclose(plane[:3], left.solid_beyond[:3])
        placed |= {} if is_own else {"solid_beyond": tuple(np.array([*normal, -offset]) / np.linalg.norm(normal))}
    waiting = (request_of(step), *(moved_request(each, back) for each in study.waiting))
    afterwards = replace(study.afterwards, **later)
    return replace(earlier, settings=replace(had, **placed), waiting=waiting, afterwards=afterwards), changes


def _weights_before(
    had: Sequence[GivenWeight], left: Sequence[GivenWeight], now: Sequence[GivenWeight], placement: Floats, back: Floats
) -> list[GivenWeight]:
    """Return the weights of a fixed model on the model before, less those that the fix made out of something else."""
    moved = [(grams, transform_points(placement, np.array(at))) for grams, at in had]
    made = [each for each in left if not _is_among(each, moved)]
    return [(grams, transform_points(back, np.array(at))) for grams, at in now if not _is_among((grams, at), made)]


def _part_weights_before(before: Body, now: Settings, back: Floats) -> list[tuple[str, GivenWeight]]:
    """Return a fixed model's weights on parts, each where it was before that fix built the pose into the mesh."""
    mesh, weights = before.model.mesh, list[tuple[str, GivenWeight]]()
    for name, (grams, at) in now.weights_on_parts:
        posed = Weight(grams, tuple(transform_points(back, np.array(at)).tolist()))
        parts = mesh.parts_named(name) or [name]
        part = nearest_part(mesh, parts, np.divide(posed.position, before.scale)) if len(parts) > 1 else parts[0]
        weights.append((name, moved_with(mesh, part, posed, before.scale, is_back=True)))
    return weights


def _is_among(weight: GivenWeight, others: Sequence[GivenWeight]) -> bool:
    return any(grams == weight[0] and np.allclose([*at], [*weight[1]], atol=_SAME_PLACE) for grams, at in others)
