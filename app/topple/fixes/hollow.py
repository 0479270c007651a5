"""Hollow: carve out the inside where its mass does harm, and leave the outside as it is.

After Prévost, Whiting, Lefebvre and Sorkine-Hornung, "Make It Stand", 2013: the mass that topples a body over an edge
lies beyond a plane, so the cavity is all that is beyond one plane and deeper than the wall.
"""

from dataclasses import dataclass, replace

import numpy as np
from manifold3d import Manifold

from topple.common.declarations import Number, declare
from topple.common.number_format import format_number
from topple.fixes.editable import EditableSolid
from topple.fixes.method import COMPONENT, COORDINATE, Fix, Method, Trial, length
from topple.fixes.options import FixOptions
from topple.fixes.planes import sweep_planes
from topple.fixes.polyhedron import Polyhedron
from topple.fixes.search import HOPELESS_DEG, attempts, first_reaching
from topple.fixes.target import target_deg
from topple.geometry.arrays import Floats, concatenate_meshes, lengths, subsample
from topple.geometry.changes import Change
from topple.geometry.transforms import affine_matrix, rotation_to_floor
from topple.solid.booleans import to_arrays, union
from topple.solid.depths import DepthGrid, measure_depths
from topple.solid.neighbours import nearest_neighbours

_FILAMENT_WALL_MM, _RESIN_WALL_MM = 1.2, 1.5
_DRAIN_MM = (1.5, 3.0)  # The diameter of a drain hole: a fortieth of the height, but within these.
_SLANTS_DEG = (0, 30, 55, 70, 80, 90)
_LEAST_SHARE = 0.03  # Of the largest cavity: a smaller one is left solid.
_SMOOTHING = 0.06  # Of a cell: the cavity's surface may move this far to lose triangles.
_MOST_TRIED = 3


@dataclass(frozen=True)
class Hollow(Fix):
    """The cavity is where a point dotted with (x, y, z) passes `offset`."""

    x: float = declare("x", COMPONENT)
    y: float = declare("y", COMPONENT)
    z: float = declare("z", COMPONENT)
    offset: float = declare("offset", COORDINATE)
    wall: float = declare("wall", length("The wall of a hollow"))
    drain: float = declare("drain", Number("The diameter of a drain", 0, 1000, "mm"))  # 0 for none.

    def apply(self, editable: EditableSolid) -> EditableSolid:
        grid = _depths(editable, self.wall)
        inside = editable.kept(("inside", self.wall), lambda: _inside(grid, self.wall))
        pieces = inside.to_manifold().trim_by_plane((self.x, self.y, self.z), self.offset).decompose()
        largest = max((each.volume() for each in pieces), default=0)
        cavities = [each for each in pieces if each.volume() > _LEAST_SHARE * largest or each.volume() < 0]
        if not cavities:
            return _printed_solid(editable)
        hollowed = editable.with_cavity(Polyhedron(*concatenate_meshes([to_arrays(each) for each in cavities])))
        if self.drain:
            holes = [hole for each in cavities if each.volume() > 0 for hole in _drains(each, grid, self.drain)]
            drains = Polyhedron.from_manifold(union(holes))
            cut = Change.of(drains.vertices, drains.faces, is_added=False, is_inside=True)
            hollowed = hollowed.cut(drains).with_changes(cut)
        return _printed_solid(hollowed)

    @property
    def summary(self) -> str:
        return f"{format_number(self.wall, 2)} mm walls"

    def describe(self, growth: float = 1.0) -> str:
        said = f"A hollow inside, behind walls of at least {format_number(self.wall * growth, 2)} mm"
        if self.drain:
            return f"{said}, with two drain holes of {format_number(self.drain * growth, 2)} mm for each space."
        return f"{said}. Print it with 100% infill, and with supports from the build plate only."


def find_hollow(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the cavity that helps most, or None if the model is nowhere thick enough for one."""
    is_resin, solid = editable.settings.is_resin, _printed_solid(editable)
    wall = options.hollow_wall_mm or (_RESIN_WALL_MM if is_resin else _FILAMENT_WALL_MM)
    if not editable.carvable:
        return None
    grid = _depths(editable, wall)
    if not len(points := grid.nodes_between(_level(grid, wall))):
        return None
    body = solid.check.body
    carvable_grams = body.own_grams - sum(grams for _, grams in set(body.scales.known.values()))
    grams = np.full(len(points), -(grid.cell**3) * carvable_grams / editable.carvable.volume)
    sweeps = sorted(sweep_planes(solid.check, points, grams, _SLANTS_DEG), key=lambda each: -each.angles_deg.max())
    is_hopeless = sweeps[0].angles_deg.max() < target_deg(solid.check) - HOPELESS_DEG
    drain = float(np.clip(round(editable.height / 20) / 2, *_DRAIN_MM)) if is_resin else 0
    hollows = (
        Hollow(x, y, z, float(offsets[angles.argmax()]), wall, drain)
        for (x, y, z), offsets, _, angles in sweeps[: 1 if is_hopeless else _MOST_TRIED]
    )
    return first_reaching(  # A cavity all round a part of known mass would leave that part loose.
        trial
        for trial in attempts(hollows, editable)
        if not editable.uncuttable or trial.editable.model.solid.pieces <= editable.model.solid.pieces
    )


def _printed_solid(editable: EditableSolid) -> EditableSolid:
    """Return it with full infill: in a light print, the cavity's own walls would weigh more than what it takes out."""
    if not (editable.settings.printing or editable.settings.is_filament):
        return editable
    settings = replace(editable.settings, infill_percent=100, solid_beyond=None)
    return (
        replace(editable, settings=settings, modifiers=()) if editable.modifiers else editable.with_settings(settings)
    )


def _depths(editable: EditableSolid, wall: float) -> DepthGrid:
    return editable.kept(("depths", wall), lambda: measure_depths(editable.carvable or editable.model.solid, wall))


def _level(grid: DepthGrid, wall: float) -> float:
    return grid.level_for(wall) + _SMOOTHING * grid.cell


def _inside(grid: DepthGrid, wall: float) -> Polyhedron:
    """Return all that is deeper than the wall."""
    fine = Polyhedron(*grid.surface_at(_level(grid, wall)))
    return Polyhedron.from_manifold(fine.to_manifold().simplify(_SMOOTHING * grid.cell))


def _drains(cavity: Manifold, grid: DepthGrid, diameter: float) -> list[Manifold]:
    """Return two holes from a cavity to the outside, where they show least: low down, facing down, and far apart."""
    inner = subsample(to_arrays(cavity.refine_to_length(2 * grid.cell))[0], 3000)
    distances, nearest = nearest_neighbours(grid.surface, inner, 1)
    outward, reach = grid.surface[nearest[:, 0]] - inner, distances[:, 0]
    heights = (inner[:, 2] - inner[:, 2].min()) / (np.ptp(inner[:, 2]) or 1)
    costs = heights + outward[:, 2] / reach + 0.5 * (reach / reach.min() - 1)
    apart = lengths(inner - inner[first := costs.argmin()])
    second = np.where(apart >= min(0.4 * apart.max(), 6 * diameter), costs, np.inf).argmin()
    return [_hole(inner[each], outward[each], diameter) for each in (first, second)]


def _hole(start: Floats, outward: Floats, diameter: float) -> Manifold:
    """Return a cylinder that goes a little past both ends of a vector."""
    reach = float(np.linalg.norm(outward))
    placement = affine_matrix(rotation_to_floor(-outward / reach).T, start - outward / reach * diameter / 2)
    return Manifold.cylinder(reach + diameter, diameter / 2, -1, 32).transform(placement[:3])


METHOD = Method(
    key="hollow",
    fix_type=Hollow,
    find=find_hollow,
    if_impossible="It is nowhere thick enough to be hollow behind that wall.",
    partners=("flatten", "ballast"),
)
