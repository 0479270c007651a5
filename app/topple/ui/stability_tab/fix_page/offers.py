"""What the Fix page offers, each with what is needed to show it. Slow to load, so loaded late."""

from dataclasses import dataclass, replace

import numpy as np

from topple.common.cache import Cache
from topple.common.progress import one_stage
from topple.fixes.base import Base
from topple.fixes.editable import EditableSolid
from topple.fixes.join import Join
from topple.fixes.options import FixOptions
from topple.fixes.printability import weak_triangles
from topple.geometry.arrays import concatenate_meshes
from topple.geometry.transforms import affine_matrix, transform_points
from topple.report.painting import paint_model
from topple.report.render import camera_rotation, render
from topple.solid.surface import flat_surface
from topple.studies.fixing import FixOutcome, editable_for, run_fix
from topple.ui.stability_tab.scenes import ADDS, HIGHLIGHT, SUBTRACTS, Scene, standing
from topple.ui.stability_tab.state import State, make_tints
from topple.ui.viewport.images import decode_texture
from topple.ui.viewport.stage import Layer, make_display_mesh
from topple.ui.viewport.support import OpenGLSupport

_THUMBNAIL_PIXELS = 72


@dataclass(frozen=True, eq=False)
class Offer:
    outcome: FixOutcome
    preview: Scene | None = None  # None if there is nothing to apply.
    thumbnail: tuple[tuple[bytes, str], ...] = ()  # PNGs to lay over each other, each with its tint or none.

    @property
    def base(self) -> Base | None:
        """The base that it adds, if that is all that it does."""
        fix = self.outcome.proposal.fix
        return fix if isinstance(fix, Base) else None


class OfferFinder:
    """Tries methods on one state, from any thread. They share one solid, and what has been worked out about it."""

    def __init__(self, state: State, target_deg: float, support: OpenGLSupport) -> None:
        self._state, self._target_deg, self._support = state, target_deg, support
        self._editable = Cache[None, EditableSolid](1)

    def find(self, method: str, options: FixOptions, is_draft: bool) -> Offer:
        """Return the method's offer. A draft is for a moment of a drag: it is quick, and shown even if it falls."""
        evaluation = self._state.evaluation
        with one_stage(f"Trying {method}"):
            editable = self._editable.get(None, lambda: editable_for(evaluation, self._target_deg))
            outcome = run_fix(evaluation, method, options, editable=editable, may_pair=True, is_draft=is_draft)
            if objection := outcome.proposal.objection:
                return Offer(replace(outcome, study=None, description=f"Not offered. {objection}", cautions=()))
            is_designed = outcome.proposal.fix and outcome.proposal.method.is_asked_for(options)
            offer = Offer(outcome)
            return self._drawn(offer, editable, is_draft) if outcome.study or is_designed else offer

    def _drawn(self, offer: Offer, before: EditableSolid, is_draft: bool) -> Offer:
        editable = offer.outcome.proposal.editable
        body = editable.check.body
        evaluation = replace(self._state.evaluation, body=body, check=editable.check)
        display = make_display_mesh(body.solid, self._support, paint_model(body.model, decode_texture).paint)
        state = State(evaluation, display, make_tints(editable.changes, body), True)
        scene = standing(state, state.placement())
        if not is_draft and len(weak := weak_triangles(before if _only_joins(offer) else editable)):
            layer = Layer(flat_surface(weak - body.solid.origin), scene.stage.placement, HIGHLIGHT, 0.85, True)
            scene = replace(scene, stage=replace(scene.stage, layers=(*scene.stage.layers, layer)))
        if base := offer.base:  # The base stays put, so that the figure follows a drag.
            x, y, _ = transform_points(state.placement(), np.array([base.x, base.y, 0]) - body.centre)
            shift = affine_matrix(np.eye(3), np.array([-x, -y, 0]))
            scene = replace(scene, stage=replace(scene.stage, shift=shift))
        return replace(offer, preview=scene, thumbnail=() if is_draft else _thumbnail(state))


def _only_joins(offer: Offer) -> bool:
    """Return whether its preview shows the pieces that were loose, in place of those that still are."""
    return isinstance(offer.outcome.proposal.fix, Join)


def _thumbnail(state: State) -> tuple[tuple[bytes, str], ...]:
    tints = [each for each in state.tints if each.is_added or each.is_inside]
    surfaces = [state.display.moving, *(each.surface for each in tints)]
    vertices, faces = concatenate_meshes([(each.positions, each.faces.astype(np.int32)) for each in surfaces])
    seen, own = (
        vertices @ camera_rotation(-32, 19).T,
        np.split(faces, np.cumsum([len(each.faces) for each in surfaces])),
    )
    colours = ["", *(ADDS if each.is_added else SUBTRACTS for each in tints)]
    return tuple(
        (render(seen, each, _THUMBNAIL_PIXELS).png, colour) for each, colour in zip(own, colours, strict=False)
    )
