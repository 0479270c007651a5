"""The options of "Make it stand", each with what is needed to preview it. Slow to load, so loaded late."""

from dataclasses import dataclass, replace

import numpy as np

from topple.common.choices import METHODS
from topple.common.progress import one_stage
from topple.fixes.ballast import Ballast
from topple.fixes.piece import make_piece
from topple.fixes.proposals import Proposal, propose
from topple.geometry.transforms import motion
from topple.solid.booleans import to_arrays
from topple.solid.surface import make_surface
from topple.ui.stability_tab.scenes import ADDS, Scene, standing
from topple.ui.stability_tab.state import State
from topple.ui.viewport.stage import Layer, make_picture
from topple.ui.viewport.support import Support

_MOST_TRIANGLES = 60_000


@dataclass(frozen=True, eq=False)
class Option:
    proposal: Proposal
    preview: Scene | None  # None if there is nothing to apply.


def find_options(state: State, standard_base: bool, ballast: str, support: Support) -> list[Option]:
    piece = make_piece(state.body)
    options = []
    for method in METHODS:
        with one_stage(f"Trying {method}"):
            found = propose(method, piece, standard_base, ballast)
            options.append(Option(found, _preview(state, found, support) if found.fix and found.reaches else None))
    return options


def _preview(state: State, proposal: Proposal, support: Support) -> Scene:
    """The model with the fix. What is hidden inside it shows through."""
    piece, fix = proposal.piece, proposal.fix
    body = piece.check.body
    fixed = replace(state, picture=make_picture(body.solid, support), body=body, check=piece.check)
    scene, plane = standing(fixed, fixed.placement()), piece.settings.solid_beyond
    if isinstance(fix, Ballast):
        inside = fix.cut()
    elif proposal.method == "fill" and plane:
        inside = piece.whole.trim_by_plane(plane[:3], plane[3])
    else:
        return scene
    placement = fixed.placement() @ motion(np.eye(3), -body.centre)
    layer = Layer(make_surface(*to_arrays(inside), _MOST_TRIANGLES), placement, ADDS, 0.75, on_top=True)
    return replace(scene, stage=replace(scene.stage, layers=(layer,)))
