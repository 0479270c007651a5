"""Hollow: carve out the inside where its mass does harm, and leave the outside as it is.

After Prévost, Whiting, Lefebvre and Sorkine-Hornung, "Make It Stand", 2013: the mass that topples a body over an edge
lies beyond a plane, so the cavity is all that is beyond one plane and deeper than the wall.
"""

from dataclasses import dataclass, replace

import numpy as np
from manifold3d import Manifold

from topple.common.declarations import Flag, Number, declare
from topple.common.number_format import format_number
from topple.fixes.drains import Channel, Channels, drill, place_of, plan_drains, straight_hole
from topple.fixes.editable import EditableSolid
from topple.fixes.method import COMPONENT, COORDINATE, LONGEST_MM, Fix, Method, Trial, length
from topple.fixes.options import FixOptions
from topple.fixes.planes import sweep_planes
from topple.fixes.polyhedron import Polyhedron
from topple.fixes.search import HOPELESS_DEG, attempts, first_reaching
from topple.fixes.target import target_deg
from topple.geometry.arrays import Floats, concatenate_meshes, lengths, subsample
from topple.geometry.changes import Change
from topple.geometry.transforms import transform_points
from topple.solid.booleans import to_arrays, union
from topple.solid.depths import DepthGrid, measure_depths
from topple.solid.neighbours import nearest_neighbours
from topple.solid.rays import winding_at

_FILAMENT_WALL_MM, _RESIN_WALL_MM = 1.2, 1.5
_DRAIN_MM = (1.5, 3.0)  # The diameter of a drain hole: a fortieth of the height, but within these.
_SLANTS_DEG = (0, 30, 55, 70, 80, 90)
_LEAST_SHARE = 0.03  # Of the largest cavity: a smaller one is left solid.
_SMOOTHING = 0.06  # Of a cell: the cavity's surface may move this far to lose triangles.
_CELL_WALLS = 0.75  # With cells of this many walls, a wall comes out about a third thicker than the least.
_MOST_TRIED, _MOST_SWEPT = 3, 50_000


@dataclass(frozen=True)
class Hollow(Fix):
    """The cavity is where a point dotted with (x, y, z) passes `offset`. If that is no direction, it is everywhere.

    One that release 1.0 or 1.1 saved has no `channels`. It keeps the coarser cavity and the holes that it had.
    """

    x: float = declare("x", COMPONENT)
    y: float = declare("y", COMPONENT)
    z: float = declare("z", COMPONENT)
    offset: float = declare("offset", COORDINATE)
    wall: float = declare("wall", length("The wall of a hollow"))
    drain: float = declare("drain", Number("The diameter of a drain", 0, 1000, "mm"))  # 0 for none.
    channels: tuple[Channel, ...] | None = declare("channels", Channels(), None)
    drain_shows: bool = declare("drain_shows", Flag(), False)
    saved_ml: float = declare("saved_ml", Number("The volume saved", 0, LONGEST_MM**3, "ml"), 0.0)
    usual_wall: float = declare("usual_wall", Number("The usual wall", 0, LONGEST_MM, "mm"), 0.0)  # 0 if unknown.

    def apply(self, editable: EditableSolid) -> EditableSolid:
        cavities = self.cavities(editable)
        if self.drain and self.channels is not None:  # A space that cannot drain would trap resin, so it stays solid.
            starts = np.array([each[0] for each in self.channels]).reshape(-1, 3)
            cavities = _around(cavities, starts)
        if not cavities:
            return _printed_solid(editable)
        hollowed = editable.with_cavity(Polyhedron(*concatenate_meshes([(c.vertices, c.faces) for c in cavities])))
        if self.drain:
            drains = Polyhedron.from_manifold(self._holes(editable, cavities))
            cut = Change.of(drains.vertices, drains.faces, is_added=False, is_inside=True)
            outlets = np.array([each[-1] for each in self.channels or ()]).reshape(-1, 3)
            hollowed = hollowed.cut(drains).with_changes(replace(cut, outlets=outlets))
        return _printed_solid(hollowed)

    def cavities(self, editable: EditableSolid) -> list[Polyhedron]:
        """Return the shells of the spaces that are worth making. One of negative volume is an island in another."""

        def make() -> list[Polyhedron]:
            grid = _depths(editable, self.wall, is_fine)
            inside = editable.kept(("inside", self.wall, is_fine), lambda: _inside(grid, self.wall)).to_manifold()
            pieces = (inside if self._is_whole else inside.trim_by_plane(normal, self.offset)).decompose()
            least = _LEAST_SHARE * max((each.volume() for each in pieces), default=0)
            return [Polyhedron.from_manifold(each) for each in pieces if not 0 <= each.volume() <= least]

        normal, is_fine = (self.x, self.y, self.z), self.channels is not None
        return editable.kept(("cavities", normal, self.offset, self.wall, is_fine), make)

    def _holes(self, editable: EditableSolid, cavities: list[Polyhedron]) -> Manifold:
        if self.channels is not None:
            return drill(self.channels, self.drain)
        grid = _depths(editable, self.wall, is_fine=False)
        return union(hole for each in cavities if each.volume > 0 for hole in _old_drains(each, grid, self.drain))

    @property
    def _is_whole(self) -> bool:
        return not (self.x or self.y or self.z)

    @property
    def summary(self) -> str:
        saved = f", {format_number(self.saved_ml, 3)} ml saved" if self.saved_ml else ""
        return f"{format_number(self.wall, 2)} mm walls{saved}"

    def describe(self, growth: float = 1.0) -> str:
        said = "Hollow throughout" if self._is_whole else "A hollow inside"
        said += f", behind walls of at least {format_number(self.wall * growth, 2)} mm"
        said += f" (mostly {format_number(self.usual_wall * growth, 2)} mm)" if self.usual_wall else ""
        saved = f" That saves {format_number(self.saved_ml * growth**3, 3)} ml." if self.saved_ml else ""
        if not self.drain:
            return f"{said}.{saved} Print it with 100% infill, and with supports from the build plate only."
        size = f"of {format_number(self.drain * growth, 2)} mm"
        if self.channels is None:
            return f"{said}, with two drain holes {size} for each space."
        holes = "one drain hole" if len(self.channels) == 1 else f"{len(self.channels)} drain holes"
        places = " and ".join(dict.fromkeys(place_of(each, growth) for each in self.channels))
        return f"{said}, with {holes} {size}, {places}.{saved}"

    def remarks(self, fixed: EditableSolid) -> list[str]:
        shows = "A drain hole can be seen, as no hidden place is in reach; move it, or plug it after washing."
        return [shows] if self.drain_shows else []


def find_hollow(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the cavity that helps most, or the whole one if asked; None if it is nowhere thick enough for one."""
    wall = options.hollow_wall_mm or (_RESIN_WALL_MM if editable.settings.is_resin else _FILAMENT_WALL_MM)
    if not editable.carvable:
        return None
    grid = _depths(editable, wall)
    if not len(points := grid.nodes_between(_level(grid, wall))):
        return None
    planes = [(0.0, 0.0, 0.0, 0.0)] if options.hollow_all else _best_planes(editable, points, grid.cell)
    usual = round(_level(grid, wall), 2)
    hollows = (_completed(Hollow(*plane, wall, 0, (), usual_wall=usual), editable, options) for plane in planes)
    return first_reaching(  # A cavity all round a part of known mass would leave that part loose.
        trial
        for trial in attempts(filter(None, hollows), editable)
        if not editable.uncuttable or trial.editable.model.solid.pieces <= editable.model.solid.pieces
    )


def _best_planes(editable: EditableSolid, points: Floats, cell: float) -> list[tuple[float, float, float, float]]:
    """Return the planes beyond which a cavity is likeliest to do, given the nodes (n, 3) that can be carved out."""
    assert editable.carvable
    check = _printed_solid(editable).check
    carvable_grams = check.body.own_grams - sum(grams for _, grams in set(check.body.scales.known.values()))
    sample = np.random.default_rng(0).permutation(points)[:_MOST_SWEPT]
    grams = np.full(len(sample), -(cell**3) * len(points) / len(sample) * carvable_grams / editable.carvable.volume)
    sweeps = sorted(sweep_planes(check, sample, grams, _SLANTS_DEG), key=lambda each: -each.angles_deg.max())
    is_hopeless = sweeps[0].angles_deg.max() < target_deg(check) - HOPELESS_DEG
    return [
        (x, y, z, float(offsets[angles.argmax()]))
        for (x, y, z), offsets, _, angles in sweeps[: 1 if is_hopeless else _MOST_TRIED]
    ]


def _completed(hollow: Hollow, editable: EditableSolid, options: FixOptions) -> Hollow | None:
    """Return a hollow with the drains that it needs and the volume that it saves; None if it would take nothing out."""
    cavities = hollow.cavities(editable)
    if cavities and (editable.settings.is_resin or options.drain_at):
        wanted = transform_points(editable.from_results, np.array(options.drain_at, float).reshape(-1, 3))
        spaces = sorted((each for each in cavities if each.volume > 0), key=lambda each: -each.volume)
        usual = float(np.clip(round(editable.height / 20) / 2, *_DRAIN_MM))
        for diameter in dict.fromkeys((usual, _DRAIN_MM[0])):  # A narrower channel may reach a better place.
            main, *others = plan_drains(spaces, _depths(editable, hollow.wall), diameter, wanted)
            if len(main) > 1 and not any(each.shows for each in main):
                break
        # A lesser space is not worth a hole that shows, or the risk of one without a vent.
        drains = main + [each for own in others if len(own) > 1 and not any(d.shows for d in own) for each in own]
        channels, shows = tuple(each.channel for each in drains), any(each.shows for each in drains)
        hollow = replace(hollow, drain=diameter, channels=channels, drain_shows=shows)
        cavities = _around(cavities, np.array([each[0] for each in channels]).reshape(-1, 3))
    return replace(hollow, saved_ml=sum(each.volume for each in cavities) / 1000) if cavities else None


def _around(cavities: list[Polyhedron], points: Floats) -> list[Polyhedron]:
    """Return the spaces that hold any of some points (n, 3), and the islands in those."""

    def holds(space: Polyhedron, points: Floats) -> bool:
        return bool(len(points) and (winding_at(space.vertices, space.faces, points) > 0).any())

    spaces = [each for each in cavities if each.volume > 0 and holds(each, points)]
    return spaces + [each for each in cavities if each.volume < 0 and any(holds(s, each.vertices[:1]) for s in spaces)]


def _printed_solid(editable: EditableSolid) -> EditableSolid:
    """Return it with full infill: in a light print, the cavity's own walls would weigh more than what it takes out."""
    if not (editable.settings.printing or editable.settings.is_filament):
        return editable
    settings = replace(editable.settings, infill_percent=100, solid_beyond=None)
    return (
        replace(editable, settings=settings, modifiers=()) if editable.modifiers else editable.with_settings(settings)
    )


def _depths(editable: EditableSolid, wall: float, is_fine: bool = True) -> DepthGrid:
    solid, cell = editable.carvable or editable.model.solid, _CELL_WALLS * wall if is_fine else 0
    return editable.kept(("depths", wall, cell), lambda: measure_depths(solid, max(wall, _DRAIN_MM[1] * is_fine), cell))


def _level(grid: DepthGrid, wall: float) -> float:
    return grid.level_for(wall) + _SMOOTHING * grid.cell


def _inside(grid: DepthGrid, wall: float) -> Polyhedron:
    """Return all that is deeper than the wall."""
    fine = Polyhedron(*grid.surface_at(_level(grid, wall)))
    return Polyhedron.from_manifold(fine.to_manifold().simplify(_SMOOTHING * grid.cell))


def _old_drains(cavity: Polyhedron, grid: DepthGrid, diameter: float) -> list[Manifold]:
    """Return the two holes that releases 1.0 and 1.1 made: straight through the wall, low down and far apart."""
    inner = subsample(to_arrays(cavity.to_manifold().refine_to_length(2 * grid.cell))[0], 3000)
    distances, nearest = nearest_neighbours(grid.surface, inner, 1)
    outward, reach = grid.surface[nearest[:, 0]] - inner, distances[:, 0]
    heights = (inner[:, 2] - inner[:, 2].min()) / (np.ptp(inner[:, 2]) or 1)
    costs = heights + outward[:, 2] / reach + 0.5 * (reach / reach.min() - 1)
    apart = lengths(inner - inner[first := costs.argmin()])
    second = np.where(apart >= min(0.4 * apart.max(), 6 * diameter), costs, np.inf).argmin()
    return [straight_hole(inner[each], outward[each], diameter) for each in (first, second)]


METHOD = Method(
    key="hollow",
    fix_type=Hollow,
    find=find_hollow,
    if_impossible="It is nowhere thick enough to be hollow behind that wall.",
    is_asked_for=lambda options: options.hollow_all,
    partners=("flatten", "ballast"),
)
