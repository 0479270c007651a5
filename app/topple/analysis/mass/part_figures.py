"""The volume, mass and centre of each part. Each is taken by itself, so where two overlap, both count that."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.mass.buried_parts import part_faces
from topple.analysis.mass.deposits import deposited_moments
from topple.analysis.mass.weighing import known_masses, part_densities
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.mesh_solid import is_cut
from topple.analysis.shape.model import Model
from topple.geometry.arrays import Floats, Ints, lengths
from topple.solid.prisms import area_vectors, centre_of_mass

_CLOSED = 1e-6  # Of a part's area: what its faces' area vectors may add up to.
_NO_VOLUME = 1e-6  # Of its area to the power of 1.5.
# Past these, parts are not repaired one by one, which would take longer than the check. Their holes are just spanned.
_MOST_REPAIRED, _MOST_TRIANGLES = 100, 200_000


def part_figures(body: Body) -> list[dict[str, Any]]:
    """Return the figures of each part that is on, as a result lists them. A negative part has none of its own."""
    model, cube = body.model, body.scale**3
    if len(model.parts) == 1:
        centre = body.in_results(centre_of_mass(body.weighed.moments))
        return [_figures(model.parts[0], body.solid.volume * cube, body.weighed.moments[0, 0], centre)]
    shapes = model.kept_part_shapes(lambda: dict(_shapes(model)))
    grams = (
        _gcode_grams(body) if model.mesh.is_gcode else _grams(body, {name: shape[0] for name, shape in shapes.items()})
    )
    return [
        _figures(name, shapes[name][0] * cube, grams[name], body.in_results(shapes[name][1]))
        if name in shapes
        else _figures(name, 0, 0, None)
        for name in model.parts
    ]


def _figures(name: str, volume: float, grams: float, centre: Floats | None) -> dict[str, Any]:
    return {
        "part": name,
        "volume": float(volume),
        "mass_g": float(grams),
        "center_of_mass": None if centre is None else centre.tolist(),
    }


def _grams(body: Body, volumes: dict[str, float]) -> dict[str, float]:
    """Return each part's mass. In a print, every part is taken to have the same share of air."""
    weighed = body.weighed
    per_unit = (
        (body.sizing.mm_per_file_unit / 10) ** 3
        * weighed.density_factor
        * weighed.moments[0, 0]
        / weighed.solid_moments[0, 0]
    )
    grams = {
        name: volumes[name] * density * per_unit for name, density in part_densities(body.model, body.settings).items()
    }
    for names, known in known_masses(body.model, body.settings):
        total = sum(volumes[name] for name in names)
        grams |= {name: known * (volumes[name] / total if total else 1 / len(names)) for name in names}
    return grams


def _gcode_grams(body: Body) -> dict[str, float]:
    model = body.model
    own = {name: deposited_moments(model.mesh, (name,), model.solid.origin, Settings())[0, 0] for name in model.parts}
    return {name: each / sum(own.values()) * body.weighed.moments[0, 0] for name, each in own.items()}


def _shapes(model: Model) -> Iterator[tuple[str, tuple[float, Floats]]]:
    """Yield each part's name with its volume and its centre, in the solid's coordinates."""
    mesh, solid = model.mesh, model.solid
    if mesh.is_gcode:
        for part in mesh.parts:
            if part.deposit:
                volume, *firsts = part.deposit.moments[0]
                yield part.name, (volume, np.array(firsts) / volume - solid.origin)
        return
    is_small = len(model.parts) <= _MOST_REPAIRED and len(mesh.faces) <= _MOST_TRIANGLES
    is_plain = int(solid.shell.max()) < len(model.parts) and not is_cut(mesh)
    for name, faces in part_faces(model):
        volume, centre, is_closed = _spanned(mesh.vertices, faces)
        if is_small and not (is_plain and is_closed and volume):
            own = model.solid_of([name])
            volume, centre = (own.volume, own.origin + own.moments[0, 1:] / own.volume) if own else (0.0, centre)
        yield name, (volume, centre - solid.origin)


def _spanned(vertices: Floats, faces: Ints) -> tuple[float, Floats, bool]:
    """Return the volume and the centre of the cones from a surface's middle to its faces, and whether it is closed."""
    triangles = vertices.take(faces, axis=0)
    vectors, middles = area_vectors(triangles), (triangles[:, 0] + triangles[:, 1] + triangles[:, 2]) / 3
    areas = lengths(vectors).clip(1e-300)
    apex = areas @ middles / areas.sum()
    cones = np.einsum("ij,ij->i", vectors, middles - apex) / 3
    is_closed = bool(np.linalg.norm(vectors.sum(axis=0)) <= _CLOSED * areas.sum())
    if abs(cones.sum()) <= _NO_VOLUME * areas.sum() ** 1.5:
        return 0.0, apex, is_closed
    return float(abs(cones.sum())), apex + 0.75 * cones @ (middles - apex) / cones.sum(), is_closed
