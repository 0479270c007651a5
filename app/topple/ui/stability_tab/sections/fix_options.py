"""The options of "Make it stand", each with what is needed to preview it. Slow to load, so loaded late."""

from dataclasses import dataclass, replace

import numpy as np

from topple.common.progress import one_stage
from topple.fixes.editable import make_editable
from topple.fixes.options import FixOptions
from topple.fixes.registry import METHODS
from topple.geometry.transforms import affine_matrix
from topple.solid.booleans import to_arrays
from topple.solid.surface import make_surface
from topple.studies.fixing import FixOutcome, run_fix
from topple.ui.stability_tab.scenes import ADDS, Scene, standing
from topple.ui.stability_tab.state import State
from topple.ui.viewport.stage import Layer, make_display_mesh
from topple.ui.viewport.support import OpenGLSupport

_MOST_TRIANGLES = 60_000


@dataclass(frozen=True, eq=False)
class Option:
    outcome: FixOutcome
    preview: Scene | None  # None if there is nothing to apply.


def find_options(state: State, wanted: FixOptions, support: OpenGLSupport) -> list[Option]:
    """Try every method on the state's model."""
    editable, options = make_editable(state.body), []
    for method in METHODS:
        with one_stage(f"Trying {method}"):
            outcome = run_fix(state.evaluation, method, wanted, editable=editable)
            options.append(Option(outcome, _preview(state, outcome, support) if outcome.study else None))
    return options


def _preview(state: State, outcome: FixOutcome, support: OpenGLSupport) -> Scene:
    """Return the model with the fix, in which what is hidden inside it shows through."""
    editable, fix = outcome.proposal.editable, outcome.proposal.fix
    body = editable.check.body
    fixed = State(replace(state.evaluation, body=body, check=editable.check), make_display_mesh(body.solid, support))
    scene = standing(fixed, fixed.placement())
    if fix is None or (inside := fix.inner_region(editable)) is None:
        return scene
    placement = fixed.placement() @ affine_matrix(np.eye(3), -body.centre)
    layer = Layer(make_surface(*to_arrays(inside), _MOST_TRIANGLES), placement, ADDS, 0.75, on_top=True)
    return replace(scene, stage=replace(scene.stage, layers=(layer,)))
