"""Flat soles: lean the model a little, and trim off what is below a plane."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from topple.analysis.verdict.sides import side_name
from topple.common.declarations import Number, declare
from topple.common.number_format import format_number
from topple.common.progress import checkpoint
from topple.fixes.editable import EditableSolid, KnownMassError
from topple.fixes.method import LONGEST_MM, Fix, Method, Trial
from topple.fixes.options import FixOptions
from topple.fixes.polyhedron import Polyhedron
from topple.fixes.search import MOST_SPARE_DEG, SPARE_DEG, find_size, first_good
from topple.fixes.target import target_deg
from topple.geometry.arrays import Arrays, Floats, drop_unused_vertices
from topple.geometry.changes import Change
from topple.geometry.transforms import affine_matrix, azimuth_vector, rotation_matrix
from topple.solid.core import inside_spans
from topple.solid.edges import find_edges, side_vertices
from topple.solid.surface import decimate

_DEEPEST = 0.45  # Of the height.
_GENTLE_DEPTH, _GENTLE_LEAN_DEG = 0.02, 4  # Nobody notices a trim of this share of the height, or such a lean.
_CRUMB = 1e-3  # Of the volume: the tip of a claw that the trim has cut loose goes too.
_DEPTHS = np.geomspace(2e-4, _DEEPEST, 16)
_LEANS_DEG = (2, 4, 7, 10, 14, 19, 25, 32)
_DEGREES_PER_HEIGHT = 250  # A lean of 10 degrees spoils a sculpture about as much as losing 4% of its height.
_DIRECTIONS = np.array([azimuth_vector(azimuth)[:2] for azimuth in np.arange(0, 360, 5.625)])
_MOST_TRIANGLES, _MOST_TRIED = 25_000, 5
LEAN = Number("A lean", -90, 90, "degrees")
Lean = tuple[float, float]  # Degrees towards +x and +y.


@dataclass(frozen=True)
class Flatten(Fix):
    lean_x_deg: float = declare("lean_x_deg", LEAN)
    lean_y_deg: float = declare("lean_y_deg", LEAN)
    depth: float = declare("depth", Number("The depth of a trim", 0, LONGEST_MM, "mm"))

    def apply(self, editable: EditableSolid) -> EditableSolid:
        trimmed = trim_below_floor(leaned(editable, (self.lean_x_deg, self.lean_y_deg)).lifted(-self.depth))
        crumbs = _crumbs(trimmed.whole)
        return trimmed if crumbs.is_empty else trimmed.cut(crumbs)

    @property
    def summary(self) -> str:
        lean, trim = math.hypot(self.lean_x_deg, self.lean_y_deg), f"{format_number(self.depth, 2)} mm off"
        return f"{lean:.1f}° lean, {trim}" if lean >= 0.05 else trim

    def highest_cut(self, before: EditableSolid) -> float:
        """Return how far above the floor the highest vertex that it trims off was, before the lean."""
        vertices = before.whole.vertices
        heights = vertices @ _lean_matrix((self.lean_x_deg, self.lean_y_deg))[2]
        return float(vertices[heights <= heights.min() + self.depth, 2].max())

    def describe(self, growth: float = 1.0) -> str:
        lean = math.hypot(self.lean_x_deg, self.lean_y_deg)
        trim = f"{format_number(self.depth * growth, 2)} mm off the bottom."
        side = side_name(math.degrees(math.atan2(self.lean_y_deg, self.lean_x_deg)))
        return f"Lean it {lean:.1f}° to the {side} and trim {trim}" if lean >= 0.05 else f"Trim {trim}"


def leaned(editable: EditableSolid, lean: Lean) -> EditableSolid:
    """Return it leaning, with its lowest point on the floor."""
    leaning = editable.transformed(affine_matrix(_lean_matrix(lean), np.zeros(3)))
    return leaning.lifted(-min(solid.bounds[0][2] for solid in leaning.solids.values()))


def settled_lean(editable: EditableSolid) -> Lean:
    """Return the lean at which the model comes to rest by itself."""
    x, y, z = editable.check.stability.end_frame[2]
    return _lean(math.degrees(math.acos(min(max(z, -1), 1))), math.degrees(math.atan2(-y, -x)))


def trim_below_floor(editable: EditableSolid) -> EditableSolid:
    """Return it without what is below z = 0."""

    def trimmings() -> Arrays:
        lost = editable.whole & editable.box_below(0)
        return lost.vertices, lost.faces

    return editable.cut(editable.box_below(0)).with_changes(Change(trimmings, is_added=False))


def _crumbs(trimmed: Polyhedron) -> Polyhedron:
    """Return the tiny pieces that lie on the floor by themselves."""
    if trimmed.is_empty:
        return trimmed
    shell, _, volumes = trimmed.shells()
    touches = (trimmed.vertices[:, 2] < 1e-9 * trimmed.bounds[1][2])[trimmed.faces].any(axis=1)
    is_crumb = (volumes > 0) & (volumes < _CRUMB * volumes.sum()) & (np.bincount(shell, touches) > 0)
    return Polyhedron(*drop_unused_vertices(trimmed.vertices, trimmed.faces[is_crumb[shell]]))


def find_flatten(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the lean and trim that spoil the model least, or None if every one would cut a piece loose."""
    return first_good(_trials(editable, _CoarseCopy(editable, _DEEPEST), _LEANS_DEG[-1]))


def find_gentle_flatten(editable: EditableSolid) -> Trial | None:
    """Return a lean and a trim that are enough and too slight to notice, or None if there are none."""
    trials = _trials(editable, _CoarseCopy(editable, _GENTLE_DEPTH), _GENTLE_LEAN_DEG, only_hopeful=True)
    return next((each for each in trials if each.reaches), None)


def _trials(
    editable: EditableSolid, coarse: "_CoarseCopy", most_lean_deg: float, only_hopeful: bool = False
) -> Iterator[Trial]:
    """Yield the least trim at each of the few best leans, unless it cuts a piece loose."""
    angles = [each for each in _LEANS_DEG if each <= most_lean_deg]
    leans = [(0.0, 0.0), *(_lean(angle, azimuth) for angle in angles for azimuth in range(0, 360, 30))]
    if math.hypot(*(settled := settled_lean(editable))) < most_lean_deg:
        leans.append(settled)
    found = {lean: coarse.least_trim(lean) for lean in leans}
    for step in (3, 1.5, 1.5, 0.7, 0.3):
        x, y = min(found, key=found.__getitem__)
        around = [(x + dx, y + dy) for dx, dy in (_lean(step, azimuth) for azimuth in range(0, 360, 45))]
        found |= {lean: coarse.least_trim(lean) for lean in around if math.hypot(*lean) <= most_lean_deg}
    for lean in sorted(found, key=found.__getitem__)[: 3 * _MOST_TRIED : 3]:
        cost, depth = found[lean]
        if not depth or (only_hopeful and cost > 1):
            continue
        deepest = max(depth, min(2 * depth + 0.03 * editable.height, coarse.deepest(lean)))
        with suppress(KnownMassError):
            trial = find_size(partial(Flatten, *lean), editable, depth / 10, depth, deepest, may_rock=False)
            if trial.editable.model.solid.pieces <= editable.model.solid.pieces:
                yield trial


class _CoarseCopy:
    """A coarse copy, on which hundreds of leans can be tried, with trims of up to a share of the height."""

    def __init__(self, editable: EditableSolid, deepest_share: float) -> None:
        self._deepest = deepest_share * editable.height
        solid, body = editable.model.solid, editable.check.body
        vertices, faces = decimate(solid.vertices, solid.faces, _MOST_TRIANGLES)
        edges = find_edges(faces)
        self._vertices = vertices + solid.origin
        self._edges = np.array(side_vertices(faces, np.append(edges.one, edges.odd_sides)))
        rods = inside_spans(solid, 1500)
        shares = np.array([0.125, 0.375, 0.625, 0.875])[:, None, None]
        self._points = (rods.starts + (rods.ends - rods.starts) * shares).reshape(-1, 3) + solid.origin
        self._masses = np.tile(rods.volumes, 4) / 4 / solid.volume * body.own_grams / body.grams
        self._centre, self._height = body.centre, editable.height
        self._aim = target_deg(editable.check) + SPARE_DEG
        self._uncuttable = [each.vertices for each in editable.uncuttable.values()]

    def deepest(self, lean: Lean) -> float:
        """Return the deepest trim that is allowed at a lean. It stops short of any part of known mass."""
        up = _lean_matrix(lean)[2]
        rooms = (float((each @ up).min() - (self._vertices @ up).min()) for each in self._uncuttable)
        return min([self._deepest, *(max(0.98 * room, 0) for room in rooms)])

    def least_trim(self, lean: Lean) -> tuple[float, float]:
        """Return the cost and the depth of the least trim. If none is enough, the best, at a cost above all others."""
        checkpoint()
        turn = _lean_matrix(lean)
        vertices, points, centre = self._vertices @ turn.T, self._points @ turn.T, turn @ self._centre
        floor = vertices[:, 2].min()
        low, high = np.sort(vertices[self._edges, 2], axis=0) - floor

        def angle(depth: float) -> float:
            a, b = vertices[self._edges[:, (low < depth) & (high >= depth)]]
            if not len(a):
                return -90.0
            sole = a + (b - a) * ((floor + depth - a[:, 2]) / (b[:, 2] - a[:, 2]))[:, None]
            lost = self._masses * (points[:, 2] < floor + depth)
            left = (centre - lost @ points) / max(1 - lost.sum(), 0.05)
            margin = ((sole - left)[:, :2] @ _DIRECTIONS.T).max(axis=0).min()
            return math.degrees(math.atan2(margin, left[2] - floor - depth))

        depths, angles = np.unique((_DEPTHS * self._height).clip(max=self.deepest(lean))).tolist(), []
        for depth in depths:
            angles.append(angle(depth))
            if angles[-1] >= self._aim:
                break
        else:
            return 100 - max(angles), depths[int(np.argmax(angles))]
        shallow, reached = depths[max(len(angles) - 2, 0)], angles[-1]
        for _ in range(6):
            middle = (shallow + depth) / 2
            if (there := angle(middle)) >= self._aim:
                depth, reached = middle, there
            else:
                shallow = middle
        overshoots = reached > self._aim + MOST_SPARE_DEG / 2
        return depth / self._height + math.hypot(*lean) / _DEGREES_PER_HEIGHT + 0.1 * overshoots, depth


def _lean(angle_deg: float, azimuth_deg: float) -> Lean:
    x, y, _ = (azimuth_vector(azimuth_deg) * angle_deg).tolist()
    return x, y


def _lean_matrix(lean: Lean) -> Floats:
    angle = math.hypot(*lean)
    return rotation_matrix(np.array([-lean[1], lean[0], 0]) / (angle or 1), math.radians(angle))


METHOD = Method(
    key="flatten",
    fix_type=Flatten,
    find=find_flatten,
    if_impossible="Every trim that would help cuts a piece loose.",
    if_overshooting="That is more than the angle needs, but with less it does not stand flat.",
    partners=("ballast", "prop"),
)
