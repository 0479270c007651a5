"""The masses that a robot's file gives its links."""

from collections import Counter
from collections.abc import Collection

from topple.analysis.settings.declared import Settings
from topple.analysis.shape.model import Model
from topple.analysis.shape.part_shapes import measure_parts
from topple.analysis.shape.sizing import Sizing
from topple.common.choices import MILLIMETRES
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh
from topple.solid.prisms import shifted_moments


def link_moments(model: Model, overruled: Collection[str], settings: Settings, sizing: Sizing) -> dict[str, Floats]:
    """Return the moments (4, 4) of each part that is on and has an inertial, in grams and the solid's coordinates.

    A scaled robot keeps its densities. Other units only say how long the file's numbers are, and change no mass.
    """
    mesh = model.mesh
    if not mesh.is_robot:
        return {}
    growth, shares = sizing.mm_per_file_unit / MILLIMETRES[settings.units or mesh.units or "mm"], _shell_shares(mesh)
    return {
        name: shifted_moments(inertial.transformed(mesh.placement_of(name)).moments, -model.solid.origin)
        * (growth**3 * shares.get(name, 1))
        for name in model.printed_parts
        if (inertial := mesh.part(name).inertial) and name not in overruled
    }


def _shell_shares(mesh: Mesh) -> dict[str, float]:
    """Return each shell's share of the link that it was split from, which goes by its area."""
    counts = Counter(part.shell_of for part in mesh.parts if part.shell_of)
    if not (shells := [part for part in mesh.parts if counts[part.shell_of] > 1]):
        return {}
    areas = [each.area for each in measure_parts(mesh.vertices, [mesh.faces_of(part.name) for part in shells])]
    totals = dict.fromkeys(counts, 1e-300)
    for part, area in zip(shells, areas, strict=True):
        totals[part.shell_of] += area
    return {part.name: area / totals[part.shell_of] for part, area in zip(shells, areas, strict=True)}
