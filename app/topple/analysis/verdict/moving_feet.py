"""The warning that a model stands on a part which a joint moves, such as a door that is drawn down to the floor."""

from topple.analysis.mass.body import Body
from topple.balance.stability import Stability
from topple.common.number_format import format_first
from topple.solid.solid import Finding

_ON_THE_FLOOR = 1e-4  # Of the height.
_MOST_NAMED = 6


def moving_feet_remarks(body: Body, stability: Stability) -> tuple[Finding, ...]:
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
    return (
        Finding(
            f"It rests on {format_first(feet, _MOST_NAMED)}, which a joint moves, and that counts as a foot. "
            "If it is a door or a drawer that bears no load, move it up clear of the floor: it may then tip sooner."
        ),
    )
