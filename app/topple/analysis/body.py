"""A body: a model at its real size, with its mass, turned as it is put down."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from topple.analysis.materials import Weight, density_of
from topple.analysis.model import Model
from topple.analysis.settings import Settings
from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, Ints
from topple.geometry.inserts import Insert
from topple.geometry.transforms import affine_matrix, euler_matrix, up_frame
from topple.solid.core import Core
from topple.solid.prisms import centre_of_mass, point_moments
from topple.solid.solid import Solid


class Sizing(NamedTuple):
    """Which way up a model is taken, and how large."""

    up: str
    units: str  # Of the results.
    scale: float  # From the file's numbers to `units`.

    @property
    def up_index(self) -> int:
        return "xyz".index(self.up[-1])

    @property
    def mm_per_file_unit(self) -> float:
        return self.scale * MILLIMETRES[self.units]


@dataclass(frozen=True, eq=False)
class Body:
    """Lengths are in `units`. The body's own coordinates have the file's axes and the centre of mass at 0."""

    model: Model
    settings: Settings
    sizing: Sizing
    frame: Floats  # Turns the file's axes into the world's.
    inserts: tuple[Insert, ...]  # In the results' coordinates.
    weights: tuple[Weight, ...]  # The user's, and then one for each insert.
    moments: Floats  # In grams, in the solid's coordinates.
    solid_moments: Floats  # The same, were it not printed with a light core.

    @property
    def solid(self) -> Solid:
        return self.model.solid

    @property
    def units(self) -> str:
        return self.sizing.units

    @property
    def up(self) -> str:
        return self.sizing.up

    @property
    def scale(self) -> float:
        return self.sizing.scale

    @property
    def millimetres(self) -> float:
        """The length of one of `units`."""
        return MILLIMETRES[self.units]

    @property
    def size(self) -> Floats:
        """The sides of the bounding box, along the file's axes."""
        return self.solid.size * self.scale

    @property
    def grams(self) -> float:
        return float(self.moments[0, 0])

    @property
    def own_grams(self) -> float:
        """The mass without the weights."""
        return self.grams - sum(weight.grams for weight in self.weights)

    @property
    def centre(self) -> Floats:
        """The centre of mass, in the results' coordinates."""
        return self.in_results(centre_of_mass(self.moments))

    def in_results(self, points: Floats) -> Floats:
        """Return points of the solid in the results' coordinates."""
        return (self.solid.origin + points) * self.scale

    @property
    def from_solid(self) -> Floats:
        """The 4 x 4 map from the solid's coordinates to the body's."""
        return affine_matrix(np.eye(3) * self.scale, -centre_of_mass(self.moments) * self.scale)

    def points(self, chosen: Ints | slice) -> Floats:
        """Return some of the solid's vertices, in the body's coordinates."""
        points = self.solid.vertices[chosen] - centre_of_mass(self.moments)
        points *= self.scale
        return points

    def points_below(self, up: Floats, height: float) -> Floats:
        """Return the vertices that are at most `height` above the centre of mass, along `up`."""
        limit = height / self.scale + centre_of_mass(self.moments) @ up
        return self.points(np.flatnonzero(self.solid.vertices @ up <= limit))

    @cached_property
    def outer_points(self) -> Floats:
        """The vertices that can touch the floor: the hull's if that is known by now, else all."""
        hull = self.model.known_hull
        return self.points(slice(None) if hull is None else hull)

    @property
    def pauses_mm(self) -> list[float]:
        """The heights at which the print must be paused to put the inserts in, lowest first."""
        if not self.inserts:
            return []
        up = self.frame[2]
        floor = (self.outer_points @ up).min()
        return sorted(float((insert.top - self.centre) @ up - floor) * self.millimetres for insert in self.inserts)


def make_body(model: Model, settings: Settings) -> Body:
    """Size, weigh and turn a model as the settings say."""
    solid, sizing, printing = model.solid, find_sizing(model, settings), settings.printing
    full, missing = np.zeros((2, 4, 4))
    for region, density in density_layers(model, settings):
        grams = density * (sizing.mm_per_file_unit / 10) ** 3
        full += grams * region.moments_about(solid.origin)
        if printing and printing.infill_share < 1:
            missing += grams * (1 - printing.infill_share) * _light_core_moments(model, region, settings, sizing.scale)
    if not full[0, 0] - missing[0, 0] > 1e-9 * full[0, 0]:
        raise ToppleError("The wall is too thin to weigh anything at this size; check the wall and the units.")
    to_results = np.diag([sizing.scale] * 3 + [1])
    inserts = tuple(insert.transformed(to_results, sizing.mm_per_file_unit) for insert in model.mesh.inserts)
    weights = (
        *(Weight(grams, tuple(position)) for grams, position in settings.weights),
        *(Weight(insert.grams, tuple(insert.centre.tolist())) for insert in inserts),
    )
    places = np.reshape([weight.position for weight in weights], (-1, 3)) / sizing.scale - solid.origin
    added = point_moments(places, np.array([weight.grams for weight in weights]))
    frame = euler_matrix(settings.turn_deg) @ up_frame(sizing.up)
    return Body(model, settings, sizing, frame, inserts, weights, full - missing + added, full + added)


def find_sizing(model: Model, settings: Settings) -> Sizing:
    """Return the up axis and the scale, from the settings or else from the file. A scaled model is in mm."""
    plain = Sizing(settings.up or model.mesh.up, settings.units or model.mesh.units or "mm", 1.0)
    if settings.height_mm:
        return Sizing(plain.up, "mm", settings.height_mm / float(model.solid.size[plain.up_index]))
    if settings.scale:
        return Sizing(plain.up, "mm", settings.scale * plain.mm_per_file_unit)
    return plain


def part_densities(model: Model, settings: Settings) -> dict[str, float]:
    """Return the density of each part that is on and not negative."""
    own, negative = dict(settings.part_materials), {part.name for part in model.mesh.parts if part.negative}
    return {name: density_of(own.get(name, settings.base_density)) for name in model.parts if name not in negative}


def density_layers(model: Model, settings: Settings) -> list[tuple[Solid, float]]:
    """Return solids with densities that add up to the model's. Where parts overlap, the denser one counts.

    Each layer is the union of the parts that are at least so dense, with the step up from the next lighter.
    """
    densities = part_densities(model, settings)
    levels = sorted(set(densities.values()))
    layers = [
        (model.solid_of([name for name, density in densities.items() if density >= level]), level - below)
        for below, level in zip([0.0, *levels], levels, strict=False)
    ]
    return [(region, step) for region, step in layers if region]


def print_core(model: Model, region: Solid, settings: Settings) -> Core:
    """Return the core inside the walls. A print is sliced along its up axis; a hollow model has an even wall."""
    printing, sizing = settings.printing, find_sizing(model, settings)
    assert printing
    axis = sizing.up_index if printing.infill_percent else None
    return model.core(region, printing.wall_mm / sizing.mm_per_file_unit, axis)


def _light_core_moments(model: Model, region: Solid, settings: Settings, scale: float) -> Floats:
    """Return the moments of the core, less the part of it that has full infill."""
    core = print_core(model, region, settings)
    if (plane := settings.fill_plane) is None:
        return core.moments
    normal, origin = np.array(plane.normal), model.solid.origin
    past = [(ends + origin) @ normal * scale - plane.offset for ends in (core.spans.starts, core.spans.ends)]
    return core.moments - core.spans.where_positive(*past).moments()
