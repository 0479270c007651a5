"""Bend: the least smooth bend, above soles that stay as they are, that brings the centre of mass over them.

The aim is that of Prévost and others, "Make It Stand", 2013. Here the figure is an upright elastic beam (Timoshenko's),
whose level sections turn and slide but keep their shape. The bend that moves the centre for the least strain energy
has, at each height, a curvature of M / I and a shear of k V / A. V is the volume above, M its moment about that height,
and A and I are the section's area and second moment. So ankles and legs give, and a body or a head is carried along.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topple.analysis.verdict.sides import side_name
from topple.common.declarations import Number, Rows, declare
from topple.common.number_format import format_number
from topple.fixes.editable import EditableSolid
from topple.fixes.method import COORDINATE, Fix, Method, Trial
from topple.fixes.options import FixOptions
from topple.fixes.search import aim_deg, attempt, first_reaching, tip_angle_estimator
from topple.geometry.arrays import Floats, lengths, sum_by_group
from topple.geometry.transforms import azimuth_vector
from topple.solid.core import inside_spans

_SOLE, _EASING = 0.04, 0.08  # Of the height: what stays as it is, and what the bend takes to set in.
_LEVELS, _STEPS_A_LEVEL, _SMOOTHING_LEVELS = 40, 8, 2.0
_SHEAR = 3.0  # The k above: about Young's modulus over the shear modulus.
_STIFFER = 100  # A level with a part of known mass, such as a battery, is this many times as stiff.
# Past any of these a figure looks deformed, rather than posed.
_MOST_TURN_DEG, _MOST_SHEAR, _MOST_STRETCH = 20, 0.3, 0.25
_EXTRA_DEG = (0, 0.5, 1.2, 2.5, 5)  # Tried in turn, if the check finds an estimate too hopeful.
_RAYS, _POINTS_A_RAY, _PLACES_ACROSS = 12_000, 8, 41
_RATE = Number("A rate of bending", -1e12, 1e12)


class Level(NamedTuple):
    """How the figure is deformed at one height. Between levels, each figure changes evenly."""

    z: float
    axis: float  # Where it is neither stretched nor squeezed by the curvature, measured along the heading.
    curvature: float  # Radians a millimetre.
    shear: float
    stretch: float


@dataclass(frozen=True)
class Bend(Fix):
    azimuth_deg: float = declare("azimuth_deg", Number("The heading of a bend", -360, 360, "degrees"))
    levels: tuple[Level, ...] = declare("levels", Rows("A bend", Level, (COORDINATE,) * 2 + (_RATE,) * 3, 2))

    def apply(self, editable: EditableSolid) -> EditableSolid:
        return editable.warped(self.moved)

    @cached_property
    def _spine(self) -> tuple[Floats, Floats, NDArray[np.complex128]]:
        """Some heights, with the turn of each one's section and the place of its origin, as `ahead + i up`."""
        table = np.array(self.levels).T
        z = np.linspace(table[0, 0], table[0, -1], _STEPS_A_LEVEL * len(self.levels))
        axis, curvature, shear, stretch = (np.interp((z[1:] + z[:-1]) / 2, table[0], each) for each in table[1:])
        turns = np.append(0, np.cumsum(curvature * np.diff(z)))
        steps = (shear + 1j * (1 + stretch + axis * curvature)) * np.exp(-0.5j * (turns[1:] + turns[:-1]))
        return z, turns, 1j * z[0] + np.append(0, np.cumsum(steps * np.diff(z)))

    def moved(self, points: Floats) -> Floats:
        """Return where the bend takes points (n, 3). Those below its first level stay exactly where they are."""
        (z, turns, origins), heading = self._spine, azimuth_vector(self.azimuth_deg)
        ahead, up = points @ heading, points[:, 2]
        turned = (ahead + 1j * (up - z[-1]).clip(0)) * np.exp(-1j * np.interp(up, z, turns))
        shift = np.where(up > z[0], np.interp(up, z, origins) + turned - (ahead + 1j * up), 0)
        return points + np.outer(shift.real, heading) + np.outer(shift.imag, [0, 0, 1])

    @property
    def turn_deg(self) -> float:
        """How far the top is turned."""
        return math.degrees(self._spine[1][-1])

    @property
    def _sway(self) -> float:
        top = self.levels[-1].axis * azimuth_vector(self.azimuth_deg) + [0, 0, self.levels[-1].z]
        return float(lengths(self.moved(top[None]) - top)[0])

    @property
    def summary(self) -> str:
        return f"{format_number(self._sway, 2)} mm to the {side_name(self.azimuth_deg)}"

    def describe(self, growth: float = 1.0) -> str:
        return (
            f"Bend it to the {side_name(self.azimuth_deg)} above its soles, so that its top moves "
            f"{format_number(self._sway * growth, 2)} mm and turns {self.turn_deg:.1f}°."
        )


class _Beam:
    """A figure as points of equal density, from which to work out its bends."""

    def __init__(self, editable: EditableSolid) -> None:
        solid, height = editable.figure.model.solid, editable.height
        rods, along = inside_spans(solid, _RAYS), (np.arange(_POINTS_A_RAY)[:, None, None] + 0.5) / _POINTS_A_RAY
        self.points = (rods.starts + along * (rods.ends - rods.starts)).reshape(-1, 3) + solid.origin
        self.volumes = np.tile(rods.volumes, _POINTS_A_RAY) / _POINTS_A_RAY
        self.surface = solid.vertices + solid.origin
        floor = max([0.0, *(each.bounds[1][2] for part, each in editable.solids.items() if part.apart)])
        self.z = np.linspace(floor + _SOLE * (height - floor), height, _LEVELS)
        eased = ((self.z - self.z[0]) / (_EASING * height)).clip(0, 1)
        self.give = eased**2 * (3 - 2 * eased)
        is_rigid = np.zeros(_LEVELS, bool)
        for low, high in (each.bounds for each in editable.uncuttable.values()):
            is_rigid |= np.abs(self.z - self.z.clip(low[2], high[2])) < self.z[1] - self.z[0]
        self.give[is_rigid] /= _STIFFER

    def _by_level(self, values: Floats) -> Floats:
        """Return the smoothed integral over each level's section of something that is given for each point."""
        step = self.z[1] - self.z[0]
        level = np.rint((self.points[:, 2] - self.z[0]) / step).astype(int)
        sums = sum_by_group(level[level >= 0], (values * self.volumes)[level >= 0], _LEVELS)[:_LEVELS]
        blur = np.exp(-0.5 * ((self.z[:, None] - self.z) / (_SMOOTHING_LEVELS * step)) ** 2)
        smooth: Floats = blur @ sums / blur.sum(axis=1) / step
        return smooth

    def bend(self, azimuth_deg: float, distance: float) -> Bend:
        """Return the least bend that moves the centre of the volume a distance, or one too large if none does."""
        ahead = self.points @ azimuth_vector(azimuth_deg)
        area = self._by_level(np.ones(len(ahead)))
        area += 1e-3 * area.max()
        axis = self._by_level(ahead) / area
        inertia = np.maximum(self._by_level(ahead**2) - area * axis**2, area**2 / 50)
        above = np.cumsum(area[::-1])[::-1] * (self.z[1] - self.z[0])
        moment = np.cumsum(above[::-1])[::-1] * (self.z[1] - self.z[0])
        curvature, shear = self.give * moment / inertia, self.give * _SHEAR * above / area
        force = distance * self.volumes.sum() / np.trapezoid(curvature * moment + shear * above, self.z)
        for _ in range(3):  # That is right for a slight bend.
            table = np.column_stack([self.z, axis, force * curvature, force * shear, np.zeros(_LEVELS)])
            bend = Bend(azimuth_deg, tuple(map(Level._make, table.tolist())))
            shifts = bend.moved(self.points) @ azimuth_vector(azimuth_deg) - ahead
            reached = float(shifts @ self.volumes / self.volumes.sum())
            force *= distance / max(reached, distance / 2)
        return bend

    def is_grotesque(self, bend: Bend) -> bool:
        """Return whether a bend would deform the figure too much, or push some of it through the floor."""
        z, axis, curvature, shear, _ = np.array(bend.levels).T
        up, ahead = self.surface[:, 2], self.surface @ azimuth_vector(bend.azimuth_deg)
        stretch = np.abs((ahead - np.interp(up, z, axis)) * np.interp(up, z, curvature)).max()
        is_too_far = bend.turn_deg > _MOST_TURN_DEG or shear.max() > _MOST_SHEAR or stretch > _MOST_STRETCH
        return bool(is_too_far or bend.moved(self.surface)[:, 2].min() < up.min())

    def keeping_volume(self, bend: Bend, editable: EditableSolid) -> Bend:
        """Return the bend with the slight stretch that gives the figure its old volume, and so its old mass."""

        def stretched(amount: float) -> Bend:
            levels = zip(bend.levels, (amount * self.give / self.give.max()).tolist(), strict=True)
            return replace(bend, levels=tuple(each._replace(stretch=own) for each, own in levels))

        whole, probe = editable.figure.whole, 0.01
        plain, longer = (replace(whole, vertices=stretched(each).moved(whole.vertices)).volume for each in (0, probe))
        return stretched(probe * float(np.clip((whole.volume - plain) / (longer - plain or np.inf), -5, 5)))


def find_bend(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the least bend that reaches the target, else the steadiest, or None if those would be grotesque."""
    beam = _Beam(editable)

    def trials() -> Iterator[Trial]:
        for shift in _shifts(editable):
            azimuth_deg, wanted = _azimuth_deg(shift), math.hypot(*shift)
            distance = wanted
            for _ in range(3):  # Infill, materials and weights make the true centre move more or less than the beam's.
                if beam.is_grotesque(bend := beam.bend(azimuth_deg, distance)):
                    return
                trial = attempt(beam.keeping_volume(bend, editable), editable)
                moved = float((trial.editable.check.body.centre - editable.check.body.centre)[:2] @ shift) / wanted
                if abs(moved - wanted) < 0.002 * editable.check.body.centre[2]:
                    break
                distance *= wanted / max(moved, wanted / 4)
            yield trial

    return first_reaching(trials())


def _azimuth_deg(shift: Floats) -> float:
    return math.degrees(math.atan2(shift[1], shift[0]))


def _shifts(editable: EditableSolid) -> Iterator[Floats]:
    """Yield the least level shift (2,) of the centre that is estimated to reach the target, and then bolder ones."""
    body, estimate = editable.check.body, tip_angle_estimator(editable.check)
    vertices = editable.whole.vertices
    soles = vertices[vertices[:, 2] <= _SOLE * editable.height, :2]

    def angles(places: Floats) -> Floats:
        return estimate(np.insert(places, 2, body.centre[2], axis=1), np.full(len(places), body.grams))

    xs, ys = np.linspace(soles.min(axis=0), soles.max(axis=0), _PLACES_ACROSS).T
    places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    rough = angles(places)
    for aim in dict.fromkeys(min(aim_deg(editable.check) + extra, rough.max() - 1e-9) for extra in _EXTRA_DEG):
        shifts = places[rough >= aim] - body.centre[:2]
        line = np.outer(np.linspace(0.01, 1, 100), shifts[lengths(shifts).argmin()])
        if (shift := line[np.argmax(np.append(angles(body.centre[:2] + line[:-1]) >= aim, True))]).any():
            yield shift


METHOD = Method(
    key="bend",
    fix_type=Bend,
    find=find_bend,
    if_impossible=(
        "A bend that brought its centre over its soles would deform it: "
        f"it would turn by over {_MOST_TURN_DEG}°, skew by over {_MOST_SHEAR:.0%}, stretch by over {_MOST_STRETCH:.0%} "
        "or reach through the floor."
    ),
    partners=("flatten",),
)
