"""The changes of settings that give parts a joint, alter it, take it away or pose it."""

import math
from collections.abc import Collection
from typing import Any

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.joint_kinds import Hinge, Slide
from topple.analysis.settings.part_names import carried_parts
from topple.analysis.shape.axes import axis_at
from topple.analysis.shape.picking import nearest_part
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, bounds, diagonal, drop_unused_vertices
from topple.geometry.joints import Joint, joint_motions
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import transform_points
from topple.solid.weld import weld
from topple.studies.edits import selectable_parts, shells_if_needed
from topple.studies.evaluate import Evaluation

_USUAL_SWING_DEG = 110.0
_USUAL_TRAVEL = 0.75  # Of the parts' length along a slide.
_ON_AN_EDGE = 0.012  # Of the model's diagonal, which is a few pixels.


def joint_at(evaluation: Evaluation, name: str, kind: str, point: Floats) -> dict[str, Any]:
    """Return the changes that give the named parts a hinge or a slide, whose axis is at a point of the solid.

    A slide at the middle of a flat face goes square to it. Either opens away from the middle of the model.
    """
    study, body = evaluation.study, evaluation.body
    mesh, on = selectable_parts(study, evaluation.source)
    motions = body.model.linkage.part_motions(body.model.joint_values)

    def as_drawn(part: str, points: Floats) -> Floats:
        return transform_points(np.linalg.inv(motions.get(part, np.eye(4))), points * body.scale)

    def surface(part: str) -> tuple[Floats, Any]:
        vertices, faces = drop_unused_vertices(mesh.vertices, mesh.faces_of(part))
        return as_drawn(part, vertices), faces

    clicked = nearest_part(mesh, on, in_file := point + body.solid.origin)
    axis, normal = axis_at(*weld(*surface(clicked)), as_drawn(clicked, in_file))
    own, whole = (np.vstack([surface(part)[0] for part in parts]) for parts in (carried_parts(mesh, name), on))
    middle, size = np.mean(bounds(own), axis=0), diagonal(whole)
    outwards = middle - np.mean(bounds(whole), axis=0)
    joint: Hinge | Slide
    if kind == "slide":
        way = axis.direction if axis and axis.gap < _ON_AN_EDGE * size else normal
        travel = float(f"{_USUAL_TRAVEL * np.ptp(own @ way) or size / 4:.2g}")
        joint = Slide(_rounded(-way if way @ outwards < -1e-6 * size else way, 1), (0.0, travel))
    elif axis:
        way = axis.direction * math.copysign(1, np.cross(axis.direction, middle - axis.point) @ outwards)
        joint = Hinge(_rounded(axis.point, size), _rounded(way, 1), (0.0, _USUAL_SWING_DEG))
    else:
        raise ToppleError("There is no edge or round face there to give the hinge its axis; click another place.")
    if type(before := study.settings.given_joints.get(name)) is type(joint) and before:
        joint = joint._replace(limits=before.limits)
    return shells_if_needed(study, evaluation.source) | with_joint(study.settings, name, joint, keeps_value=False)


def with_joint(settings: Settings, name: str, joint: Hinge | Slide | None, keeps_value: bool = True) -> dict[str, Any]:
    """Return the changes that put a joint in place of the named one, or for None remove it. Its value is clamped."""
    joints = {key: each for key, each in (settings.given_joints | {name: joint}).items() if each}
    values = {key: value for key, value in dict(settings.joints).items() if key.lower() != name.lower()}
    if joint and keeps_value and (value := dict(settings.joints).get(name)) is not None:
        values[name] = min(max(value, min(joint.limits)), max(joint.limits))
    return {
        "hinges": {key: each for key, each in joints.items() if isinstance(each, Hinge)},
        "slides": {key: each for key, each in joints.items() if isinstance(each, Slide)},
        "joints": values,
        "worst": settings.worst and bool(joint),
    }


def joint_carrying(mesh: Mesh, settings: Settings, parts: Collection[str]) -> str | None:
    """Return the smallest of the joints that the settings give that carries all of some parts."""
    carried = {name: set(carried_parts(mesh, name)) for name in settings.given_joints}
    fitting = [name for name, each in carried.items() if parts and each.issuperset(parts)]
    return min(fitting, key=lambda name: len(carried[name]), default=None)


def held_values(settings: Settings, body: Body, but: str = "") -> dict[str, float]:
    """Return the values that hold the joints, but for one, where they are: as set, or as a search found them."""
    model = body.model
    found = {each.name: model.joint_values[each.name] for each in model.linkage.drivers}
    values = found if settings.worst else dict(settings.joints)
    return {name: value for name, value in values.items() if name.lower() != but.lower()}


def stops_of(joint: Joint, count: int) -> list[float]:
    """Return round values that part the way between the limits of a joint into so many even steps."""
    decimals = 2 - math.floor(math.log10(joint.high - joint.low))
    return [joint.low, *np.linspace(joint.low, joint.high, count + 1)[1:-1].round(decimals).tolist(), joint.high]


def axis_in_solid(body: Body, joint: Joint) -> tuple[Floats, Floats]:
    """Return a point on a joint's axis, by its parts, and its direction: in the body's pose and solid's coordinates."""
    model = body.model
    values = {name: np.array([value]) for name, value in model.joint_values.items()}
    motion = joint_motions(model.linkage.joints, values)[joint.name][0]
    point, way = transform_points(motion, np.array(joint.point)) / body.scale, motion[:3, :3] @ joint.axis
    some = [model.mesh.vertices[faces[:: len(faces) // 200 + 1]] for faces in map(model.mesh.faces_of, joint.parts)]
    middle = np.mean(bounds(np.vstack(some).reshape(-1, 3)), axis=0) if some else point
    return (middle if joint.kind == "slide" else point + way * (way @ (middle - point))) - body.solid.origin, way


def _rounded(vector: Floats, size: float) -> tuple[float, ...]:
    return tuple((vector.round(6 - round(math.log10(size))) + 0.0).tolist())
