"""The volume and moments of each part by itself, without a repair, as that would take longer than the check."""

from typing import NamedTuple

import numpy as np

from topple.geometry.arrays import Floats, Ints, lengths
from topple.solid.prisms import area_vectors, moments, point_moments

_CLOSED = 1e-6  # Of a part's area: what its faces' area vectors may add up to.
_NO_VOLUME = 1e-6  # Of its area to the power of 1.5.


class PartShape(NamedTuple):
    moments: Floats  # (4, 4) at a density of 1.
    area: float
    middle: Floats  # Of its surface.
    is_closed: bool  # Else its holes are just spanned, and its moments are those of a point.


def measure_part(vertices: Floats, faces: Ints) -> PartShape:
    """Return the shape of the cones from a surface's middle to its faces, whichever way round those are."""
    triangles = vertices.take(faces, axis=0)
    vectors, middles = area_vectors(triangles), (triangles[:, 0] + triangles[:, 1] + triangles[:, 2]) / 3
    areas = lengths(vectors).clip(1e-300)
    area, apex = float(areas.sum()), areas @ middles / areas.sum()
    cones = np.einsum("ij,ij->i", vectors, middles - apex) / 3
    if abs(volume := cones.sum()) <= _NO_VOLUME * area**1.5:
        return PartShape(np.zeros((4, 4)), area, apex, False)
    if np.linalg.norm(vectors.sum(axis=0)) <= _CLOSED * area:
        return PartShape(moments(vertices, faces) * np.sign(volume), area, apex, True)
    centre = apex + 0.75 * cones @ (middles - apex) / volume
    return PartShape(point_moments(centre[None], np.abs([volume])), area, apex, False)
