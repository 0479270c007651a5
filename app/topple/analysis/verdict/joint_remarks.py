"""Warnings about joints: one that moves a part on which the model stands, and one that is far off the model."""

import math
from collections.abc import Iterator

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.settings.joint_kinds import Hinge
from topple.balance.stability import Stability
from topple.common.number_format import format_first, format_number
from topple.solid.solid import Finding

_ON_THE_FLOOR = 1e-4  # Of the height.
_MOST_NAMED = 6
_FAR = 3.0  # Times the model's diagonal as it is drawn. No hinge is so far off, and no slide so long.


def joint_remarks(body: Body, stability: Stability) -> tuple[Finding, ...]:
    """Return all that is to be said of the model's joints."""
    return (*_far_joint_remarks(body), *_moving_feet_remarks(body, stability))


def _far_joint_remarks(body: Body) -> Iterator[Finding]:
    """Yield a warning for each joint of the user's whose lengths seem to be in another unit."""
    model = body.model
    size = model.solid.size if model.unmoved_size is None else model.unmoved_size
    reach = _FAR * math.hypot(*size) * body.scale
    for name, joint in body.settings.given_joints.items():
        if isinstance(joint, Hinge):
            aside = np.cross(joint.point - body.centre, joint.axis)
            length, said = math.hypot(*aside) / math.hypot(*joint.axis), "is"
        else:
            length, said = max(map(abs, joint.limits)), "reaches"
        if length > reach:
            far = f"{format_number(length, 3)} {body.units}"
            yield Finding(f"The joint {name} {said} {far} from the model; check that its lengths are in {body.units}.")


def _moving_feet_remarks(body: Body, stability: Stability) -> tuple[Finding, ...]:
    """Return a warning that names such parts, if there are any. A robot's wheels are meant to be on the floor."""
    model, up = body.model, stability.frame[2]
    on = set(model.printed_parts)
    moving = [part for joint in model.linkage.joints if not joint.is_endless for part in joint.parts if part in on]
    if not moving:
        return ()
    heights = (model.mesh.vertices * body.scale - body.centre) @ up
    floor = (stability.footprint.corners @ up).max() + _ON_THE_FLOOR * stability.extent.height
    if not (feet := [part for part in moving if (heights[model.mesh.faces_of(part)] <= floor).any()]):
        return ()
    said = f"It rests on {format_first(feet, _MOST_NAMED)}, which a joint moves, and that counts as a foot."
    if stability.is_on_its_feet and not model.mesh.is_robot:
        said += (
            " If it is a door or a drawer that bears no load, move it up clear of the floor: it may then tip sooner."
        )
    return (Finding(said),)
