"""A body: a model at its real size, with its mass, turned as it is put down."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topple.analysis.mass.part_weights import carried_weights
from topple.analysis.mass.weighing import Scales
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import Weight
from topple.analysis.settings.project import setup_of, with_project_settings
from topple.analysis.settings.unknown_mass import refuse_unknown
from topple.analysis.shape.model import Model
from topple.analysis.shape.sizing import Sizing, find_sizing
from topple.common.choices import MILLIMETRES
from topple.geometry.arrays import Floats, Ints
from topple.geometry.inserts import Insert
from topple.geometry.transforms import affine_matrix, euler_matrix, up_frame
from topple.solid.prisms import centre_of_mass, point_moments
from topple.solid.solid import Finding, Solid


@dataclass(frozen=True, eq=False)
class Body:
    """Lengths are in `units`. The body's own coordinates have the file's axes and the centre of mass at 0."""

    model: Model
    settings: Settings  # With those of its slicer project.
    sizing: Sizing
    frame: Floats  # Turns the file's axes into the world's.
    inserts: tuple[Insert, ...]  # In the results' coordinates.
    weights: tuple[Weight, ...]  # The user's, where their parts have taken them, and then one for each insert.
    moments: Floats  # In grams, in the solid's coordinates.
    solid_moments: Floats  # The same, were it not printed with a light core.
    scales: Scales  # Which weigh it without the weights.
    settings_from: str | None = None  # The project that some settings were taken from.

    @property
    def solid(self) -> Solid:
        return self.model.solid

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What there is to say of its mesh. An assembly, with joints or known masses, is meant to be in pieces.

        Links that each have a mass of their own may overlap, as that changes nothing.
        """
        is_assembly = self.model.linkage.joints or self.scales.known or self.model.mesh.is_robot
        may_overlap = self.scales.links and not any(map(self.scales.is_by_density, self.model.printed_parts))
        is_expected = {"pieces": is_assembly, "overlap": may_overlap}
        return tuple(each for each in self.solid.findings if not is_expected.get(each.kind))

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
    def assumed(self) -> list[str]:
        """Which of "up" and "units" neither the user nor the file has settled."""
        mesh, settings = self.model.mesh, self.settings
        is_known = {"up": settings.up or mesh.up_declared, "units": settings.sets_size or mesh.units}
        return [name for name, known in is_known.items() if not known]

    @property
    def millimetres(self) -> float:
        """The length of one of `units`."""
        return MILLIMETRES[self.units]

    @property
    def size(self) -> Floats:
        """The sides of the bounding box, along the file's axes."""
        return self.solid.size * self.scale

    @property
    def height_mm(self) -> float:
        """How tall it is along its up axis, before any turn."""
        return float(self.size[self.sizing.up_index]) * self.millimetres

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
        """The heights at which the print must be paused to put the inserts in, lowest first.

        Each is its pocket's ceiling, rounded down. A slicer pauses before the first layer that reaches such a height,
        so the pocket is still open whatever the layers' thickness.
        """
        up, mesh = self.frame[2], self.model.mesh
        if not (tops := [insert.top @ up for insert in self.inserts if insert.top is not None]):
            return []
        is_printed_with_it = mesh.per_face([not part.apart for part in mesh.parts])
        bed = (mesh.vertices @ up)[mesh.faces[is_printed_with_it]].min() * self.scale
        return sorted({math.floor((top - bed) * self.millimetres * 10 + 1e-3) / 10 for top in tops})


def make_body(model: Model, settings: Settings) -> Body:
    """Size, weigh and turn a model as the settings say, and where they are silent, as its slicer project does."""
    refuse_unknown(settings)
    given, settings = settings, with_project_settings(model.mesh, settings)
    setup = setup_of(model.mesh, given) if settings != given else None
    solid, sizing = model.solid, find_sizing(model, settings)
    own = Scales(model, given if model.mesh.is_gcode else settings, sizing)
    to_results = np.diag([sizing.scale] * 3 + [1])
    inserts = tuple(insert.transformed(to_results, sizing.mm_per_file_unit) for insert in model.traces.inserts)
    weights = (
        *(Weight(float(grams), tuple(position)) for grams, position in settings.weights),
        *(each.weight for each in carried_weights(model, settings, sizing.scale)),
        *(Weight(insert.grams, tuple(insert.centre.tolist())) for insert in inserts),
    )
    places = np.reshape([weight.position for weight in weights], (-1, 3)) / sizing.scale - solid.origin
    added = point_moments(places, np.array([weight.grams for weight in weights]))
    frame = euler_matrix(settings.turn_deg) @ up_frame(sizing.up)
    return Body(
        model,
        settings,
        sizing,
        frame,
        inserts,
        weights,
        own.moments + added,
        own.solid_moments + added,
        own,
        setup.source if setup else None,
    )
