"""A round base under the feet."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from manifold3d import Manifold

from topple.balance.polygons import convex_hull_2d, nearest_edge
from topple.common.declarations import Number, declare
from topple.common.number_format import format_number
from topple.fixes.editable import EditableSolid
from topple.fixes.method import COORDINATE, LONGEST_MM, Fix, Method, Trial, length
from topple.fixes.options import FixOptions
from topple.fixes.polyhedron import EMPTY, Polyhedron
from topple.fixes.search import MOST_SPARE_DEG, SPARE_DEG, attempt, find_size
from topple.geometry.arrays import Floats, lengths
from topple.geometry.transforms import affine_matrix

STANDARD_DIAMETERS_MM = (25, 32, 40, 50, 60)
_SIDES = 128
_JOINT_WIDTH = 0.045  # Of the size: the feet sink in until their section is as large as such a square.
_SINKS = np.geomspace(0.012, 0.2, 12)  # Of the height.
_RIM = 0.01  # Of the size: room around the feet.
_GRIP = 0.025  # Of the size: how far it reaches under a foot at the least.
_STEPS = np.linspace(-1, 1, 9)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Base(Fix):
    x: float = declare("x", COORDINATE)
    y: float = declare("y", COORDINATE)
    diameter: float = declare("diameter", length("A base's diameter"))
    thickness: float = declare("thickness", length("A base's thickness"))
    sink: float = declare("sink", Number("The depth of the feet in a base", 0, LONGEST_MM, "mm"))

    def apply(self, editable: EditableSolid) -> EditableSolid:
        lifted = editable.transformed(affine_matrix(np.eye(3), np.array([0, 0, self.thickness - self.sink])))
        disc = Manifold.cylinder(self.thickness, self.diameter / 2, -1, _SIDES).translate((self.x, self.y, 0))
        joined = lifted.solids.get(None, EMPTY) + Polyhedron.from_manifold(disc)
        return replace(lifted, solids={**lifted.solids, None: joined})

    @property
    def size_mm(self) -> float:
        return self.diameter

    def describe(self, growth: float = 1.0) -> str:
        across, thick = format_number(self.diameter * growth, 3), format_number(self.thickness * growth, 2)
        return f"A round base, {across} mm across and {thick} mm thick."


def find_base(editable: EditableSolid, options: FixOptions) -> Trial:
    """Return a base that carries the whole of the feet or, if the target needs less, reaches under each."""
    height, size = editable.height, editable.model.solid.diagonal
    areas = editable.whole.section_areas(_SINKS * height)
    sink = float(height * _SINKS[np.argmax(areas >= min((_JOINT_WIDTH * size) ** 2, 0.6 * areas.max()))])
    thickness = max(sink + 0.015 * height, min(2, 0.08 * height))
    sunk = editable.whole & editable.whole.box_below(sink)
    outlines = sunk.to_manifold().project().to_polygons() or [np.zeros((1, 2))]
    soles = [ring[convex_hull_2d(ring)] for ring in outlines]
    feet = np.vstack(soles)[convex_hull_2d(np.vstack(soles))]
    grams, own = editable.readings()
    own += [0, 0, thickness - sink]

    def base(may_overhang: bool, angle: float) -> Base:
        slope = math.tan(math.radians(angle))
        centres = own
        for _ in range(12):  # The base's own mass moves the centres that it must hold.
            margins = centres[:, 2] * slope
            middle, radius = _smallest_circle(feet, _RIM * size, centres[:, :2], margins)
            if may_overhang:
                reach = max(*(-nearest_edge(sole - middle)[0] for sole in soles), 0) + _GRIP * size
                radius = min(max(*(lengths(centres[:, :2] - middle) + margins), reach), radius)
            added = _disc_grams(editable, radius, thickness)
            centres = (centres + (grams * own + added * np.append(middle, thickness / 2)) / (grams + added)) / 2
        return Base(float(middle[0]), float(middle[1]), 2 * float(radius), thickness, sink)

    aim = editable.settings.min_angle_deg + SPARE_DEG
    sizes = -10, aim, max(min(aim + 25, 89), aim)
    trial = find_size(partial(base, False), editable, *sizes)
    if trial.spare > MOST_SPARE_DEG and not options.standard_base:
        smaller = find_size(partial(base, True), editable, *sizes)
        if smaller.reaches and smaller.editable.model.solid.pieces <= trial.editable.model.solid.pieces:
            return smaller
    if not options.standard_base:
        return trial
    assert isinstance(trial.fix, Base)
    larger = [*STANDARD_DIAMETERS_MM, 10 * math.ceil(trial.fix.diameter / 10)]
    return attempt(replace(trial.fix, diameter=next(d for d in larger if d >= trial.fix.diameter)), editable)


def _smallest_circle(feet: Floats, rim: float, centres: Floats, margins: Floats) -> tuple[Floats, float]:
    """Return the middle and radius of the least circle around the feet with their rim, and centres with their margins.

    The radius is a convex function of the middle, so a grid that zooms in finds it.
    """
    points, pads = np.vstack([feet, centres]), np.append(np.full(len(feet), rim), margins)
    middle, span = points.mean(axis=0), float(np.ptp(points, axis=0).max())
    for _ in range(14):
        tried = middle + _GRID * span
        across, along = (middle[:, None, None] + _STEPS[:, None] * span - points.T[:, None]) ** 2
        radii = np.concatenate([(np.sqrt(across + row) + pads).max(axis=1) for row in along])
        middle, span = tried[radii.argmin()], span / 2
    return middle, float(radii.min())


def _disc_grams(editable: EditableSolid, radius: float, thickness: float) -> float:
    """Return the mass of a disc that is made as the model is."""
    printing = editable.settings.printing
    wall, infill = (printing.wall_mm, printing.infill_share) if printing else (0, 1)
    core = max(radius - wall, 0) ** 2 * max(thickness - 2 * wall, 0)
    return math.pi * (radius**2 * thickness - (1 - infill) * core) * editable.settings.base_density / 1000


METHOD = Method(
    key="base",
    fix_type=Base,
    find=find_base,
    if_overshooting="That is more than the angle needs, but a smaller one misses a foot or the standard size.",
    is_asked_for=lambda options: options.standard_base,
)
