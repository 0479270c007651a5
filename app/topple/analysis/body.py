"""A body: a model at its real size, with its mass, turned as it is put down."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topple.analysis.model import Model
from topple.analysis.settings import Settings, density_of
from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, Ints
from topple.geometry.transforms import affine_matrix, turn_matrix, up_frame
from topple.solid.core import Core
from topple.solid.prisms import centre_of_mass, point_moments
from topple.solid.solid import Solid


@dataclass(frozen=True, eq=False)
class Body:
    """Lengths are in `units`. The body's own coordinates have the file's axes and the centre of mass at 0."""

    model: Model
    settings: Settings
    units: str
    up: str
    scale: float  # From the file's numbers to `units`.
    frame: Floats  # Turns the file's axes into the world's.
    moments: Floats  # In grams, in the solid's coordinates.
    solid_moments: Floats  # The same, were it not printed with a light core.
    weight_moments: Floats  # The weights' share of both.

    @property
    def solid(self) -> Solid:
        return self.model.solid

    @property
    def millimetres(self) -> float:
        """The length of one of `units`."""
        return MILLIMETRES[self.units]

    @property
    def grams(self) -> float:
        return float(self.moments[0, 0])

    @property
    def centre(self) -> Floats:
        """The centre of mass, in the results' coordinates."""
        return self.in_results(centre_of_mass(self.moments))

    def in_results(self, points: Floats) -> Floats:
        """From the solid's coordinates."""
        return (self.solid.origin + points) * self.scale

    @property
    def from_solid(self) -> Floats:
        """The 4 x 4 map from the solid's coordinates to the body's."""
        return affine_matrix(np.eye(3) * self.scale, -centre_of_mass(self.moments) * self.scale)

    def points(self, chosen: Ints | slice) -> Floats:
        """Some of the solid's vertices, in the body's coordinates."""
        points = self.solid.vertices[chosen] - centre_of_mass(self.moments)
        points *= self.scale
        return points

    def points_below(self, up: Floats, height: float) -> Floats:
        """The vertices up to a height above the centre of mass."""
        return self.points(
            np.flatnonzero(self.solid.vertices @ up <= height / self.scale + centre_of_mass(self.moments) @ up)
        )

    @cached_property
    def outer_points(self) -> Floats:
        """Those that can touch the floor: the hull's if that is known by now, else all."""
        hull = self.model.known_hull
        return self.points(slice(None) if hull is None else hull)


def make_body(model: Model, settings: Settings) -> Body:
    solid, (up, units, scale) = model.solid, sizing(model, settings)
    millimetres = scale * MILLIMETRES[units]  # In one of the file's units.
    full, missing = np.zeros((2, 4, 4))
    for region, density in density_layers(model, settings):
        grams = density * (millimetres / 10) ** 3
        full += grams * region.moments_about(solid.origin)
        if settings.printed and settings.printed[1] < 1:
            missing += grams * (1 - settings.printed[1]) * _light_core(model, region, settings, scale)
    places = np.reshape([weight.position for weight in settings.weights], (-1, 3)) / scale - solid.origin
    weights = point_moments(places, np.array([weight.grams for weight in settings.weights]))
    if not full[0, 0] - missing[0, 0] > 1e-9 * full[0, 0]:
        raise ToppleError("The wall is too thin to weigh anything at this size; check the wall and the units.")
    frame = turn_matrix(settings.turn_deg) @ up_frame(up)
    return Body(model, settings, units, up, scale, frame, full - missing + weights, full + weights, weights)


def sizing(model: Model, settings: Settings) -> tuple[str, str, float]:
    """The up axis, the results' unit, and the scale from the file's numbers to that unit."""
    up = settings.up or model.mesh.up
    if settings.height_mm:
        return up, "mm", settings.height_mm / float(model.solid.size["xyz".index(up[-1])])
    return up, settings.units or model.mesh.units or "mm", 1.0


def part_densities(model: Model, settings: Settings) -> dict[str, float]:
    own, negative = dict(settings.part_materials), {part.name for part in model.mesh.parts if part.negative}
    return {name: density_of(own.get(name, settings.base_density)) for name in model.parts if name not in negative}


def density_layers(model: Model, settings: Settings) -> list[tuple[Solid, float]]:
    """Solids with densities that add up to the model's. Where parts overlap, the denser one counts.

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
    """A print is sliced along its up axis. A hollow model, such as a resin print, has an even wall."""
    assert settings.printed
    (wall_mm, infill), (up, units, scale) = settings.printed, sizing(model, settings)
    return model.core(region, wall_mm / scale / MILLIMETRES[units], "xyz".index(up[-1]) if infill else None)


def _light_core(model: Model, region: Solid, settings: Settings, scale: float) -> Floats:
    core = print_core(model, region, settings)
    if settings.solid_beyond is None:
        return core.moments
    normal, offset = np.array(settings.solid_beyond[:3]), settings.solid_beyond[3]
    past = [(ends + model.solid.origin) @ normal * scale - offset for ends in (core.spans.starts, core.spans.ends)]
    return core.moments - core.spans.where_positive(*past).moments()
