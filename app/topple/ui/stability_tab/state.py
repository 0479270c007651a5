"""What the tab shows: an evaluation, with the triangles to draw it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.verdict.check import Check
from topple.balance.polygons import convex_hull_2d
from topple.common.progress import checkpoint
from topple.files.scene import fan_faces
from topple.geometry.arrays import Floats, bounds
from topple.geometry.changes import Change
from topple.geometry.transforms import affine_matrix
from topple.report.painting import paint_model
from topple.solid.surface import Surface, flat_surface, make_surface
from topple.studies.evaluate import Evaluation
from topple.studies.study import Study
from topple.ui.viewport.images import decode_texture
from topple.ui.viewport.stage import DisplayMesh, make_display_mesh
from topple.ui.viewport.support import OpenGLSupport

_MOST_TINTED = 60_000  # Triangles.
_ROAMING = 0.25  # Of the scene's length.
_RIM = 0.006  # Of the scene's length: how far the support polygon shows from under a base.


class Tint(NamedTuple):
    """What a fix has added or cut, in the solid's coordinates."""

    surface: Surface
    is_added: bool
    is_inside: bool


@dataclass(frozen=True, eq=False)
class State:
    evaluation: Evaluation
    display: DisplayMesh
    tints: tuple[Tint, ...] = ()
    is_preview: bool = False
    remarks: tuple[str, ...] = ()  # On colours and textures that cannot be shown.

    @property
    def study(self) -> Study:
        return self.evaluation.study

    @property
    def body(self) -> Body:
        return self.evaluation.body

    @property
    def figure(self) -> Body:
        """The body before its fixes, whose size and pose the user sets."""
        return self.evaluation.figure or self.body

    @property
    def check(self) -> Check | None:
        return self.evaluation.check

    @property
    def tips(self) -> bool:
        return self.check is not None and self.check.result.verdict == "tips"

    @property
    def length(self) -> float:
        """The diagonal of the model's box, by which the scene is scaled. For every pose it is that of the rest pose."""
        return (self.body.solid.diagonal if self._rest_box is None else math.dist(*self._rest_box)) * self.body.scale

    @cached_property
    def shift(self) -> Floats:
        """The slide (4, 4) that keeps a posed model's feet in place. One that walks off is held near the middle."""
        if self._rest_box is None:
            return np.eye(4)
        aside = self.body.frame @ (self.body.centre - np.mean(self._rest_box, axis=0) * self.body.scale) * [1, 1, 0]
        return affine_matrix(np.eye(3), aside / max(math.hypot(*aside) / (_ROAMING * self.length), 1))

    @cached_property
    def _rest_box(self) -> tuple[Floats, Floats] | None:
        """The corners of the box around the rest pose, if the model has other poses."""
        if not (self.body.model.mesh.clips or self.body.model.linkage.joints):
            return None
        return bounds(self.evaluation.source.mesh.vertices)

    @cached_property
    def floor_polygon(self) -> Surface | None:
        """The support polygon of a fixed model, to lie under it: painted on top, it would hide the join."""
        if not (self.check and (self.is_preview or self.study.steps)):
            return None
        turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
        around = np.column_stack([np.cos(turns), np.sin(turns)]) * _RIM * self.length
        points = (self.check.stability.footprint.polygon[:, None] + around).reshape(-1, 2)
        corners = np.insert(points[convex_hull_2d(points)], 2, 0, axis=1)
        return flat_surface(corners[fan_faces(np.arange(len(corners)))])

    def placement(self, share: float = 0) -> Floats:
        """Return the map from the body's coordinates to the floor's, `share` of the way through its fall."""
        return self.check.stability.placement(share) if self.check else self.as_put_down()

    def as_put_down(self) -> Floats:
        """Return that map for the moment before the body settles."""
        frame = self.body.frame
        return affine_matrix(frame, np.array([0, 0, -(self.body.outer_points @ frame[2]).min()]))


def make_state(evaluation: Evaluation, previous: State | None, support: OpenGLSupport) -> State:
    """Make an evaluation ready to draw. The previous state's triangles serve again if the solid is the same."""
    _ = evaluation.print_findings, evaluation.offers  # Here on the worker, so that the window need not wait for them.
    if (
        previous
        and previous.body.model.mesh is evaluation.body.model.mesh
        and previous.body.solid is evaluation.body.solid
    ):
        return State(evaluation, previous.display, previous.tints, remarks=previous.remarks)
    checkpoint("Drawing")
    body = evaluation.body
    paint, remarks = paint_model(body.model, decode_texture)
    tints = make_tints(body.model.traces.changes, body)
    return State(evaluation, make_display_mesh(body.solid, support, paint), tints, remarks=remarks)


def make_tints(changes: Iterable[Change], body: Body) -> tuple[Tint, ...]:
    """Return a tint for each change that has any triangles."""
    shapes = [(change.shape(), change) for change in changes]
    return tuple(
        Tint(make_surface(vertices - body.solid.origin, faces, _MOST_TINTED), change.is_added, change.is_inside)
        for (vertices, faces), change in shapes
        if len(faces)
    )
