"""Props: struts from the body to the floor or its base, printed with it or cut from a clear rod.

Each place on the floor is given the shortest strut that reaches it, and the directions in which that would hold the
body up. The least conspicuous few that hold it in every direction are chosen.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import or_
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, Manifold

from topple.common.declarations import Flag, Rows, declare
from topple.common.errors import ToppleError
from topple.common.number_format import format_count, format_list, format_number
from topple.fixes.editable import EditableSolid
from topple.fixes.method import COORDINATE, Fix, Method, Trial, length
from topple.fixes.options import FixOptions
from topple.fixes.polyhedron import Polyhedron, upright_cylinder
from topple.fixes.search import HEADINGS, aim_deg, attempts, first_reaching, heading_angle_estimator
from topple.geometry.arrays import Bools, Floats, lengths, subsample
from topple.geometry.mesh import Part
from topple.geometry.transforms import transform_points
from topple.solid.booleans import union
from topple.solid.core import inside_spans
from topple.solid.depths import measure_depths

_THINNEST_MM = 2.0  # A thinner strut prints badly, and snaps.
_THICKNESS = 0.028  # Of the height.
_TAPER, _FOOT = 0.012, 1.9  # The radius grows by this share of the length, and then flares to this many times that.
_STEEPEST = math.tan(math.radians(30))  # From upright: it prints without supports.
_ROCK_DEG = 2.5  # Less than counts as leaning.
_EXTRA_DEG = (0.2, 1, 2, 3.5, 6)  # Tried in turn, if the check finds an estimate too hopeful.
_MOST_STRUTS, _MOST_ANCHORS, _FEET_ACROSS = 3, 2500, 44
_MOST_COMPARED = (1000, 250, 45)  # Of the struts, to take one, two and three from.
_LEGS, _HIPS = 0.25, 0.5  # Of the height.
_NEARBY, _BULKY = 0.3, 0.33  # A ball of this share of the volume's cube root is this full around a point of the trunk.
_ROD, _ACRYLIC_DENSITY = Part("Rod", 0, apart="bought"), 1.18
_ROD_CLEARANCE_MM, _SOCKET_WALL_MM, _TOUCH_MM = 0.2, 1.0, 0.01


class Strut(NamedTuple):
    """Its top is inside the body."""

    x: float
    y: float
    z: float
    foot_x: float
    foot_y: float
    foot_z: float

    @property
    def length(self) -> float:
        return math.dist(self[:3], self[3:])


@dataclass(frozen=True)
class Prop(Fix):
    struts: tuple[Strut, ...] = declare("struts", Rows("Props", Strut, (COORDINATE,) * 6, 1))
    diameter: float = declare("diameter", length("A prop's diameter"))
    is_rod: bool = declare("rod", Flag(), False)

    def apply(self, editable: EditableSolid) -> EditableSolid:
        if any(each.z <= each.foot_z for each in self.struts):
            raise ToppleError("A prop's top must be above its foot; undo the fix.")
        if not self.is_rod:
            return editable.with_joined(Polyhedron.from_manifold(union(map(self._printed, self.struts))), "Prop")
        sockets, rods = (
            Polyhedron.from_manifold(
                union(
                    upright_cylinder(each.x, each.y, each.foot_z - (0 if each.foot_z else below), each.z + above, width)
                    for each in self.struts
                )
            )
            for width, below, above in ((self.diameter + _ROD_CLEARANCE_MM, 1, 0), (self.diameter, 0, _TOUCH_MM))
        )
        return editable.cut(sockets).with_added(rods, _ROD, _ACRYLIC_DENSITY)

    def is_discreet(self, before: EditableSolid) -> bool:
        """Return whether every strut meets the legs or the trunk of the figure."""
        return bool(_is_discreet(before, np.array([each[:3] for each in self.struts])).all())

    def _printed(self, strut: Strut) -> Manifold:
        """Return a tapering strut with a round top, and a foot that flares out to lie flat."""
        radius, rise = self.diameter / 2, strut.z - strut.foot_z
        ankle = radius + _TAPER * rise
        flare, turns = min(2.5 * ankle, rise / 2), np.linspace(0, math.pi / 2, 8)
        foot = np.column_stack([ankle * (_FOOT - (_FOOT - 1) * np.sin(turns)), flare * (1 - 0.85 * np.cos(turns))])
        dome = np.column_stack([radius * np.cos(turns), rise + 0.8 * radius * np.sin(turns)])
        profile = np.array([(0, 0), (ankle * _FOOT, 0), *foot, *dome[:-1], (0, dome[-1, 1])])
        shear = np.eye(4)[:3]
        shear[:2, 2], shear[:, 3] = np.subtract(strut[:2], strut[3:5]) / rise, strut[3:]
        return CrossSection([profile]).revolve(40).transform(shear)

    @property
    def summary(self) -> str:
        struts = format_count(len(self.struts), "rod" if self.is_rod else "strut")
        return f"{struts} of {format_number(self.diameter, 2)} mm"

    def describe(self, growth: float = 1.0) -> str:
        thick, count = format_number(self.diameter * growth, 2), len(self.struts)
        long = format_list(format_number(each.length * growth, 3) for each in self.struts)
        if self.is_rod:
            sockets = "Sockets" if count > 1 else "A socket"
            return f"{sockets} for a clear rod of {thick} mm. Cut {long} mm, and glue it in."
        return f"{f'{count} props' if count > 1 else 'A prop'}, {thick} mm thick and {long} mm long."


class _Choices(NamedTuple):
    """Struts to choose from, each with its foot on the floor."""

    tops: Floats  # (n, 3)
    feet: Floats  # (n, 2)
    costs: Floats


def find_prop(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the least conspicuous props that will do, or None if the body is nowhere thick enough to take one."""
    rod = options.prop_rod_mm
    diameter = rod or _usual_diameter(editable.height)
    if not len(anchors := _anchors(editable, diameter, bool(rod))):
        return None
    few, given = subsample(anchors, _MOST_ANCHORS), None
    discreet = few[_is_discreet(editable, few)]
    if options.prop_at is not None:
        point = transform_points(editable.from_results, np.array(options.prop_at))
        given = _choices(editable, anchors[[lengths(anchors - point).argmin()]], bool(rod))

    def props() -> Iterator[Prop]:
        for tops in (discreet, few) if 0 < len(discreet) < len(few) else (few,):
            choices = _choices(editable, tops, bool(rod))
            for extra in _EXTRA_DEG:
                if struts := _struts(editable, choices, given, diameter, bool(rod), aim_deg(editable.check) + extra):
                    yield Prop(struts, diameter, bool(rod))

    return first_reaching(attempts(props(), editable))


def brace_under(figure: EditableSolid) -> Prop | None:
    """Return an upright strut from the floor to the belly, near the centre of mass; None if nothing is there."""
    diameter, centre = _usual_diameter(float(figure.model.solid.size.max())), figure.check.body.centre
    anchors = _anchors(figure, diameter, is_rod=False)
    if not len(anchors := anchors[anchors[:, 2] < centre[2]]):
        return None
    x, y, z = anchors[(lengths(anchors[:, :2] - centre[:2]) + anchors[:, 2] / 2).argmin()].tolist()
    return Prop((Strut(x, y, z, x, y, 0),), diameter)


def _usual_diameter(size: float) -> float:
    return max(round(_THICKNESS * size, 1), min(_THINNEST_MM, 0.07 * size))


def _anchors(editable: EditableSolid, diameter: float, is_rod: bool) -> Floats:
    """Return the points (n, 3) that are just deep enough inside the body to hold the top of a strut."""
    depth = diameter / 2 + (_SOCKET_WALL_MM if is_rod else 0.1 * diameter)
    if not (held := editable.carvable if is_rod else editable.figure.model.solid):
        return np.empty((0, 3))
    grid = editable.kept(("depths", held, depth), lambda: measure_depths(held, depth))
    depth = depth if is_rod else min(depth, 0.8 * float(grid.depths.max()))
    anchors = grid.nodes_between(depth, depth + 1.2 * grid.cell)
    return anchors[anchors[:, 2] > 2 * diameter]


def _is_discreet(editable: EditableSolid, tops: Floats) -> Bools:
    """Return which points (n, 3) are on the legs, or low on the trunk: not on a face, an ear or the tip of a tail."""
    solid, centre = editable.figure.model.solid, editable.check.body.centre
    rods, radius = inside_spans(solid, 3000), _NEARBY * solid.volume ** (1 / 3)
    spans = lengths(rods.ends - rods.starts)
    along, starts = (rods.ends - rods.starts) / spans.clip(1e-12)[:, None], rods.starts + solid.origin

    def volume_near(top: Floats) -> float:
        nearest = ((top - starts) * along).sum(axis=1)
        half = np.sqrt((radius**2 - lengths(top - starts) ** 2 + nearest**2).clip(0))
        return float(((nearest + half).clip(0, spans) - (nearest - half).clip(0, spans)).sum() * rods.section)

    outward = tops[:, :2] - centre[:2]
    is_low = tops[:, 2] < _LEGS * editable.height
    is_discreet: Bools = is_low & (lengths(outward) < solid.size.max() / 4)
    # The front is towards -y, and high up there is the face.
    may_be = (
        ~is_discreet & (tops[:, 2] < min(centre[2], _HIPS * editable.height)) & (is_low | (outward[:, 1] > -radius))
    )
    may_be |= ~is_discreet & (tops[:, 2] < centre[2]) & (lengths(outward) < radius / 2)  # The belly, on long legs.
    is_discreet[may_be] = [volume_near(each) > _BULKY * 4 / 3 * math.pi * radius**3 for each in tops[may_be]]
    return is_discreet


def _choices(editable: EditableSolid, anchors: Floats, upright: bool) -> _Choices:
    """Return the shortest strut to each place on the floor. It costs its length, and more in front or far out."""
    tops, feet = anchors, anchors[:, :2]
    if not upright:
        reach = _STEEPEST * anchors[:, 2:]
        xs, ys = np.linspace((feet - reach).min(axis=0), (feet + reach).max(axis=0), _FEET_ACROSS).T
        feet = np.vstack([np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2), subsample(feet, 200)])
        aside = np.hypot(feet[:, :1] - anchors[:, 0], feet[:, 1:] - anchors[:, 1])
        spans = np.where(aside <= _STEEPEST * anchors[:, 2], np.hypot(aside, anchors[:, 2]) + aside / 2, np.inf)
        is_reached = np.isfinite(spans.min(axis=1))
        tops, feet = anchors[spans.argmin(axis=1)[is_reached]], feet[is_reached]
    outward = feet - editable.check.body.centre[:2]
    frontness = (-outward[:, 1] / lengths(outward).clip(1e-9)).clip(0)
    visible = tops[:, 2] + lengths(tops[:, :2] - feet) + 0.3 * lengths(outward)
    return _Choices(tops, feet, visible * (1 + 0.3 * frontness) + 0.15 * editable.height)


def _struts(
    editable: EditableSolid, choices: _Choices, given: _Choices | None, diameter: float, is_rod: bool, aim: float
) -> tuple[Strut, ...]:
    """Return the cheapest struts that hold the body up to the aim in every direction, or else in the most."""
    centre = editable.check.body.centre
    is_weak = heading_angle_estimator(editable.check, _ROCK_DEG)(centre[None])[0] < aim
    reach = centre[2] * math.tan(math.radians(min(aim, 89))) - diameter / 2 * (1 if is_rod else _FOOT)

    def holds(each: _Choices) -> Bools:
        return np.asarray((each.feet - centre[:2]) @ HEADINGS.T >= reach)

    chosen = []
    if given:
        best = np.lexsort((given.costs, (is_weak & ~holds(given)).sum(axis=1)))[0]
        chosen.append((given.tops[best], given.feet[best]))
        is_weak &= ~holds(given)[best]
    if is_weak.any():
        cover = _cheapest_cover(holds(choices)[:, is_weak], choices.costs, _MOST_STRUTS - len(chosen))
        chosen += [(choices.tops[each], choices.feet[each]) for each in cover]
    return tuple(Strut._make([*top, *foot, _foot_height(editable, top, foot, is_rod)]) for top, foot in chosen)


def _cheapest_cover(holds: Bools, costs: Floats, most: int) -> tuple[int, ...]:
    """Return up to `most` rows of a table that together are true in as many columns as can be, at the least cost."""
    masks: dict[int, int] = {}
    for row in np.argsort(costs).tolist():
        mask = int.from_bytes(np.packbits(holds[row]).tobytes())
        if mask and not any(mask | cheaper == cheaper for cheaper in masks):
            masks[mask] = row
    widest = sorted(masks, key=lambda mask: -mask.bit_count())

    def rank(group: tuple[int, ...]) -> tuple[int, float]:
        return -reduce(or_, group).bit_count(), sum(costs[masks[each]] for each in group)

    groups = [
        group for count in range(1, most + 1) for group in combinations(widest[: _MOST_COMPARED[count - 1]], count)
    ]
    return tuple(masks[each] for each in min(groups, key=rank, default=()))


def _foot_height(editable: EditableSolid, top: Floats, foot: Floats, is_rod: bool) -> float:
    """Return 0 for a foot on the floor. On a base, a strut stands just under its top, and a rod in a socket."""
    heights = editable.whole.heights_over(*foot)
    if len(heights) < 2 or heights[0] > 1e-3 * editable.height or heights[1] > top[2] / 2:
        return 0.0
    return float(min(_SOCKET_WALL_MM, heights[1] / 2) if is_rod else 0.95 * heights[1])


METHOD = Method(
    key="prop",
    fix_type=Prop,
    find=find_prop,
    if_impossible="No part of it that a prop could reach is thick enough to take one.",
    is_asked_for=lambda options: options.prop_at is not None,
    partners=("flatten",),
)
