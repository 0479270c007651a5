"""What the tab shows: an evaluation, with the triangles to draw it."""

from dataclasses import dataclass

import numpy as np

from topple.analysis.body import Body
from topple.analysis.check import Check
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats
from topple.geometry.transforms import affine_matrix
from topple.studies.evaluate import Evaluation
from topple.studies.study import Study
from topple.ui.viewport.stage import DisplayMesh, make_display_mesh
from topple.ui.viewport.support import OpenGLSupport


@dataclass(frozen=True, eq=False)
class State:
    evaluation: Evaluation
    display: DisplayMesh

    @property
    def study(self) -> Study:
        return self.evaluation.study

    @property
    def body(self) -> Body:
        return self.evaluation.body

    @property
    def check(self) -> Check | None:
        return self.evaluation.check

    @property
    def tips(self) -> bool:
        return self.check is not None and self.check.result.verdict == "tips"

    @property
    def length(self) -> float:
        """The diagonal of the model's box, by which the scene is scaled."""
        return self.body.solid.diagonal * self.body.scale

    def placement(self, share: float = 0) -> Floats:
        """Return the map from the body's coordinates to the floor's, `share` of the way through its fall."""
        return self.check.stability.placement(share) if self.check else self.as_put_down()

    def as_put_down(self) -> Floats:
        """Return that map for the moment before the body settles."""
        frame = self.body.frame
        return affine_matrix(frame, np.array([0, 0, -(self.body.outer_points @ frame[2]).min()]))


def make_state(evaluation: Evaluation, previous: State | None, support: OpenGLSupport) -> State:
    """Make an evaluation ready to draw. The previous state's triangles serve again if the solid is the same."""
    if previous and previous.body.solid is evaluation.body.solid:
        return State(evaluation, previous.display)
    checkpoint("Drawing")
    return State(evaluation, make_display_mesh(evaluation.body.solid, support))
