"""The volume and moments of each part by itself, without a repair, as that would take longer than the check."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, groupby
from typing import NamedTuple

import numpy as np

from topple.common.blocks import BLOCK
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints
from topple.solid.prisms import shifted_moments

_CLOSED = 1e-6  # Of a part's area: what its faces' area vectors may add up to.
_NO_VOLUME = 1e-6  # Of its area to the power of 1.5.


class PartShape(NamedTuple):
    moments: Floats  # (4, 4) at a density of 1.
    area: float
    middle: Floats  # Of its surface.
    is_closed: bool  # Else its holes are just spanned, and its moments are those of a point.


def measure_parts(vertices: Floats, parts: Sequence[Ints]) -> Iterator[PartShape]:
    """Yield the shape of each part, given its faces. Small parts are measured many at a time."""
    columns, blocks = np.ascontiguousarray(vertices.T), np.cumsum([len(faces) for faces in parts]) // BLOCK
    for _, run in groupby(range(len(parts)), blocks.__getitem__):
        checkpoint()
        yield from _measure_together(columns, [parts[index] for index in run])


def _measure_together(columns: Floats, parts: list[Ints]) -> Iterator[PartShape]:
    """Return the shapes of the cones from each surface's middle to its faces, whichever way round those are.

    The integral of f g over a cone of volume V, whose apex is the origin, is V (Sf Sg + Sfg) / 20, where S sums
    over the corners of its base. `columns` are the vertices (3, n).
    """
    counts = np.array([len(faces) for faces in parts])

    def by_part(values: Floats) -> Floats:
        return np.add.reduceat(values, np.cumsum(counts) - counts, axis=-1)

    corners = columns.take(np.concatenate(parts).T, axis=1)  # By coordinate, corner and face.
    vectors = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], axis=0) / 2
    areas = np.linalg.norm(vectors, axis=0).clip(1e-300)
    area = by_part(areas)
    apex = by_part(corners.sum(axis=1) * areas) / (3 * area)
    corners -= apex.repeat(counts, axis=1)[:, None]
    sums = corners.sum(axis=1)
    cones = (vectors * sums).sum(axis=0) / 9
    volume, first = by_part(cones), by_part(cones * sums) / 4
    has_volume = np.abs(volume) > _NO_VOLUME * area**1.5
    is_closed = has_volume & (np.linalg.norm(by_part(vectors), axis=0) <= _CLOSED * area)
    matrices = np.empty((len(parts), 4, 4))
    matrices[:, 0, 0], matrices[:, 0, 1:], matrices[:, 1:, 0] = volume, first.T, first.T
    for i, j in combinations_with_replacement(range(3), 2):
        of_solid = by_part(cones * (sums[i] * sums[j] + np.einsum("cn,cn->n", corners[i], corners[j]))) / 20
        of_point = first[i] * first[j] / np.where(has_volume, volume, 1)
        matrices[:, i + 1, j + 1] = matrices[:, j + 1, i + 1] = np.where(is_closed, of_solid, of_point)
    matrices *= (np.sign(volume) * has_volume)[:, None, None]
    return map(PartShape, map(shifted_moments, matrices, apex.T), area.tolist(), apex.T, is_closed.tolist())
