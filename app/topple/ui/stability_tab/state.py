"""All that has been worked out for a study. A new state reuses whatever of the last one still holds."""

from dataclasses import dataclass, replace

import numpy as np

from topple.analysis.body import Body, make_body
from topple.analysis.check import Check, check_model
from topple.analysis.model import chosen_parts, load_mesh, make_model
from topple.analysis.settings import Settings
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import affine_matrix
from topple.studies.study import Study, replay
from topple.ui.viewport.stage import DisplayMesh, make_display_mesh
from topple.ui.viewport.support import Support


@dataclass(frozen=True, eq=False)
class State:
    study: Study
    source: Mesh  # As the file has it, before any fix.
    display: DisplayMesh
    body: Body
    check: Check | None

    @property
    def tips(self) -> bool:
        return self.check is not None and self.check.result.verdict == "tips"

    @property
    def length(self) -> float:
        return self.body.solid.diagonal * self.body.scale

    def placement(self, share: float = 0) -> Floats:
        """From the body's coordinates to the floor's, `share` of the way through its fall."""
        return self.check.stability.placement(share) if self.check else self.as_put_down()

    def as_put_down(self) -> Floats:
        frame = self.body.frame
        return affine_matrix(frame, np.array([0, 0, -(self.body.outer_points @ frame[2]).min()]))


def work_out(study: Study, previous: State | None, checking: bool, support: Support) -> State:
    """Without a previous state, the file is read."""
    source = previous.source if previous else load_mesh(study.path)
    same_steps = previous is not None and previous.study.steps == study.steps
    mesh = previous.body.model.mesh if previous and same_steps else replay(source, study.steps)
    study = replace(study, settings=_for_parts(study.settings, set(mesh.part_names)))
    if previous and same_steps and chosen_parts(mesh, study.settings) == previous.body.model.parts:
        model, display = previous.body.model, previous.display
    else:
        model = make_model(mesh, study.settings, str(study.path))
        checkpoint("Drawing")
        display = make_display_mesh(model.solid, support)
    check = check_model(model, study.settings) if checking else None
    return State(study, source, display, check.body if check else make_body(model, study.settings), check)


def _for_parts(settings: Settings, names: set[str]) -> Settings:
    """A file that is saved again may have lost a part that the settings name."""
    return replace(
        settings,
        only=tuple(name for name in settings.only if name in names),
        without=tuple(name for name in settings.without if name in names),
        part_materials=tuple(pair for pair in settings.part_materials if pair[0] in names),
    )
