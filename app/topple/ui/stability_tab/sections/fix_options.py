"""The options of "Make it stand", each with what is needed to preview it. Slow to load, so loaded late."""

from dataclasses import dataclass, replace

import numpy as np

from topple.common.choices import METHODS
from topple.common.progress import one_stage
from topple.fixes.ballast import Ballast
from topple.fixes.editable import make_editable
from topple.fixes.proposals import Proposal, propose
from topple.geometry.transforms import affine_matrix
from topple.solid.booleans import to_arrays
from topple.solid.surface import make_surface
from topple.ui.stability_tab.scenes import ADDS, Scene, standing
from topple.ui.stability_tab.state import State
from topple.ui.viewport.stage import Layer, make_display_mesh
from topple.ui.viewport.support import Support

_MOST_TRIANGLES = 60_000


@dataclass(frozen=True, eq=False)
class Option:
    proposal: Proposal
    preview: Scene | None  # None if there is nothing to apply.


def find_options(state: State, standard_base: bool, ballast: str, support: Support) -> list[Option]:
    editable = make_editable(state.body)
    options = []
    for method in METHODS:
        with one_stage(f"Trying {method}"):
            found = propose(method, editable, standard_base, ballast)
            options.append(Option(found, _preview(state, found, support) if found.fix and found.reaches else None))
    return options


def _preview(state: State, proposal: Proposal, support: Support) -> Scene:
    """The model with the fix. What is hidden inside it shows through."""
    editable, fix = proposal.editable, proposal.fix
    body = editable.check.body
    fixed = replace(state, display=make_display_mesh(body.solid, support), body=body, check=editable.check)
    scene, plane = standing(fixed, fixed.placement()), editable.settings.solid_beyond
    if isinstance(fix, Ballast):
        inside = fix.cut()
    elif proposal.method == "fill" and plane:
        inside = editable.whole.trim_by_plane(plane[:3], plane[3])
    else:
        return scene
    placement = fixed.placement() @ affine_matrix(np.eye(3), -body.centre)
    layer = Layer(make_surface(*to_arrays(inside), _MOST_TRIANGLES), placement, ADDS, 0.75, on_top=True)
    return replace(scene, stage=replace(scene.stage, layers=(layer,)))
