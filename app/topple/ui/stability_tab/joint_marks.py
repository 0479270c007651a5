"""Draws a joint's axis over the model, with an arrow for the way in which its value grows."""

import numpy as np
from PySide6.QtGui import QPolygonF

from topple.geometry.arrays import Floats
from topple.geometry.transforms import transform_points
from topple.studies.joint_edits import axis_in_solid
from topple.ui.stability_tab.markers import Marks
from topple.ui.stability_tab.state import State
from topple.ui.theme import theme
from topple.ui.widgets.drawing import arrow_head, pen

_COLOUR = "#a24df0"
_REACH, _RADIUS = 0.2, 0.04  # Of the scene's length.


def paint_axis(marks: Marks, state: State, placement: Floats, name: str | None) -> None:
    """Paint the named joint, if the state has it. `placement` takes the solid to the floor's axes."""
    joint = next((each for each in state.body.model.linkage.joints if each.name == name), None)
    if joint is None:
        return
    (point, way), length = axis_in_solid(state.body, joint), state.length / state.body.scale
    lines = [point + np.outer([-1, 1], way) * _REACH * length]
    if joint.kind == "hinge":
        across, turns = np.linalg.svd(way[None])[2][1], np.linspace(0, 5, 20)
        ring = np.outer(np.cos(turns), across) + np.outer(np.sin(turns), np.cross(way, across))
        lines.append(point + (0.8 * _REACH * way + _RADIUS * ring) * length)
    drawn = [marks.project(transform_points(placement, each)) for each in lines]
    for colour, width in ((theme().panel, 4.5), (_COLOUR, 2.5)):
        marks.painter.setPen(pen(colour, width))
        for pixels in drawn:
            marks.painter.drawPolyline(QPolygonF(pixels))
    arrow_head(marks.painter, drawn[-1][-2], drawn[-1][-1], 12, _COLOUR)
    marks.label(drawn[0][1], joint.kind)
