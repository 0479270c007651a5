"""What the 3D view can show of a state: standing or falling, on a tilted floor, or as its prisms."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from topple.analysis.settings.tip_tests import parse_test
from topple.analysis.verdict.tests import limit_of
from topple.balance.slope import roll_on_slope
from topple.geometry.arrays import Floats, diagonal
from topple.geometry.transforms import affine_matrix, azimuth_vector, rotation_about_line, transform_points
from topple.report.loads import Test, amount
from topple.solid.prisms import centre_of_mass, prism_terms
from topple.solid.surface import flat_surface
from topple.ui.stability_tab import markers
from topple.ui.stability_tab.state import State
from topple.ui.theme import theme
from topple.ui.viewport.stage import Layer, Stage

HIGHLIGHT = "#f0359b"
ADDS, SUBTRACTS = "#3d8bf2", "#f28a2e"
_ADDED_OUTSIDE = "#8fbcf7"
_DOWN = np.array([0, 0, -1.0])
_PRISM_FACES = [[0, 1, 2], [5, 4, 3], [1, 0, 3], [1, 3, 4], [2, 1, 4], [2, 4, 5], [0, 2, 5], [0, 5, 3]]


@dataclass(frozen=True, eq=False)
class Scene:
    stage: Stage
    overlay: Callable[[markers.Marks], None]
    state: State | None = None  # If the model is shown as it is.


def standing(state: State, placement: Floats, down: Floats = _DOWN, way: markers.Way | None = None) -> Scene:
    """Return the model with its markers, at a placement. `down` is gravity in the floor's axes."""

    def overlay(marks: markers.Marks) -> None:
        if state.check:
            markers.paint_footprint(marks, state.check, state.length, state.floor_polygon is None, way)
        markers.paint_drains(marks, state.body, placement)
        markers.paint_masses(marks, state.body, placement)
        if state.check:
            markers.paint_centre(marks, placement, down)

    return Scene(
        Stage(state.display, placement @ state.body.from_solid, state.length, shift=state.shift), overlay, state
    )


def finished_stage(scene: Scene, hidden: Collection[str], is_cut_open: bool) -> Stage:
    """Return the scene's stage with what fixes have done. Once they are applied, only a section shows that."""
    stage, state = scene.stage, scene.state
    if state is None:
        return stage
    layers = list(stage.layers)
    if state.floor_polygon and "footprint" not in hidden:
        layers.append(Layer(state.floor_polygon, np.eye(4), theme().accent, 0.45, is_solid=False))
    for surface, is_added, is_inside in state.tints:
        if is_cut_open and is_inside:
            layers += [Layer(surface, stage.placement, ADDS, 0.85, on_top=True)] if is_added else []
        elif state.is_preview and is_added and not is_inside:
            layers += [] if is_cut_open else [Layer(surface, stage.placement, _ADDED_OUTSIDE)]
        elif state.is_preview:
            layers.append(Layer(surface, stage.placement, ADDS if is_added else SUBTRACTS, 0.5, on_top=is_inside))
    if not is_cut_open:
        return replace(stage, layers=tuple(layers))
    inside = [each.surface.positions for each in state.tints if each.is_inside]
    points = max(inside, key=diagonal) if inside else centre_of_mass(state.body.moments)[None]
    return replace(stage, layers=tuple(layers), section=transform_points(stage.placement, points.mean(axis=0)))


def with_ghost(state: State) -> Scene:
    """Return the model standing and, if it tips, a ghost of where it ends up."""
    scene = standing(state, state.placement())
    if not state.tips:
        return scene
    ghost = Layer(state.display.moving, state.placement(1) @ state.body.from_solid, theme().tips, 0.17)
    return replace(scene, stage=replace(scene.stage, layers=(ghost,)))


def on_slope(state: State, azimuth_deg: float, tilt_deg: float) -> tuple[Scene, float]:
    """Return the model on a tilted floor, and the degrees by which it turns there."""
    assert state.check
    stability = state.check.stability
    turned_deg, roll = roll_on_slope(stability, azimuth_deg, tilt_deg)
    lift = affine_matrix(np.eye(3), np.array([0, 0, stability.extent.centre_height]))
    tilt = rotation_about_line(np.zeros(3), azimuth_vector(azimuth_deg + 90), math.radians(tilt_deg))
    scene = standing(state, lift @ roll @ affine_matrix(stability.frame, np.zeros(3)), _DOWN @ tilt[:3, :3])
    return replace(scene, stage=replace(scene.stage, tilt=tilt)), turned_deg


def under_test(state: State, test: Test) -> Scene:
    """Return the model at the moment of a test, in its direction: on the tilted floor, or with the push drawn."""
    assert state.check
    stability, kind = state.check.stability, "stands" if test["passed"] else "tips"
    azimuth, placement = limit_of(parse_test(test["test"]), stability).azimuth_deg, state.placement()
    if test["unit"] == "deg":
        tilt = rotation_about_line(np.zeros(3), azimuth_vector(azimuth + 90), math.radians(test["required"]))
        scene = standing(state, placement, _DOWN @ tilt[:3, :3], (azimuth, kind))
        return replace(scene, stage=replace(scene.stage, tilt=tilt))
    scene, ahead = standing(state, placement, way=(azimuth, kind)), azimuth_vector(azimuth)
    height, skin = (
        test["height_mm"] / state.body.millimetres,
        transform_points(scene.stage.placement, state.display.shadow_points),
    )
    gaps = np.abs(skin[:, 2] - height)
    behind = (skin[gaps <= gaps.min() + 0.02 * state.length] @ ahead).min()
    start, end = np.outer([behind - 0.22 * state.length, behind - 0.01 * state.length], ahead) + np.array(
        [0, 0, height]
    )

    def overlay(marks: markers.Marks) -> None:
        scene.overlay(marks)
        markers.paint_push(marks, start, end, amount(test["required"], test["unit"]), kind)

    return replace(scene, overlay=overlay)


@dataclass(frozen=True, eq=False)
class Prisms:
    """The faces that have a prism under them, those that add first, in the floor's coordinates."""

    state: State
    triangles: Floats
    volumes: Floats
    firsts: Floats

    @classmethod
    def of(cls, state: State) -> "Prisms":
        solid = state.body.solid
        triangles = transform_points(state.as_put_down() @ state.body.from_solid, solid.vertices[solid.faces])
        volumes, firsts = prism_terms(triangles)
        order = np.argsort(volumes < 0, kind="stable")
        order = order[np.abs(volumes[order]) > 1e-12 * np.abs(volumes).sum()]
        return cls(state, triangles[order], volumes[order], firsts[order])

    def centre(self, count: int) -> Floats:
        """Return the centre of mass of the first `count` prisms."""
        centre: Floats = self.firsts[:count].sum(axis=0) / self.volumes[:count].sum()
        return centre

    def scene(self, count: int) -> Scene:
        corners = np.concatenate([self.triangles[:count], self.triangles[:count] * [1, 1, 0]], axis=1)
        adds, is_last = self.volumes[:count] > 0, np.arange(count) == count - 1
        layers = [
            Layer(flat_surface(corners[chosen][:, _PRISM_FACES].reshape(-1, 3, 3)), np.eye(4), colour, opacity, True)
            for age, opacity in ((~is_last, 0.22), (is_last, 0.8))
            for chosen, colour in ((age & adds, ADDS), (age & ~adds, SUBTRACTS))
            if chosen.any()
        ]

        def overlay(marks: markers.Marks) -> None:
            top, centre = marks.project(np.array([self.triangles[count - 1].mean(axis=0), self.centre(count)]))
            marks.label(top, "+ adds" if adds[-1] else "− subtracts", on_left=True)
            markers.paint_centre_symbol(marks.painter, centre)
            marks.label(centre, "centre so far")

        stage = standing(self.state, self.state.as_put_down()).stage
        return Scene(replace(stage, layers=tuple(layers)), overlay)
