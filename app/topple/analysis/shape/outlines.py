"""The outlines in which level planes cut a mesh, and how thick each is."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import (
    Floats,
    Ints,
    connected_components,
    lengths,
    look_up,
    sum_by_group,
    sum_rows_by_group,
)
from topple.solid.weld import weld


class Outlines(NamedTuple):
    """The first three fields have a row for each segment, and the others one for each outline."""

    face: Ints
    outline: Ints
    length: Floats
    level: Ints
    centre: Floats  # (n, 2)
    area: Floats
    thickness: Floats  # Four times the area over the perimeter: a circle's diameter, and twice a strip's width.


def find_outlines(vertices: Floats, faces: Ints, levels: Floats) -> Outlines | None:
    """Return the outlines at fewer than 256 ascending values of z, or None if there are none."""
    found, count = [], 0
    for each in outlines_by_level(vertices, faces, levels):
        if each:
            found.append(each._replace(outline=each.outline + count))
            count += len(each.level)
    return Outlines(*map(np.concatenate, zip(*found, strict=True))) if found else None


def outlines_by_level(vertices: Floats, faces: Ints, levels: Floats) -> Iterator[Outlines | None]:
    """Yield the outlines at each level in turn, or None where there are none. That bounds the memory taken."""
    a, b, c = look_up(np.searchsorted(levels, vertices[:, 2]).astype(np.uint8), faces).T
    first, end = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    cut = np.flatnonzero(first != end)
    first, end = first[cut], end[cut]
    points, corners = weld(vertices, faces[cut]) if len(cut) else (vertices, faces)
    for index, z in enumerate(levels):
        checkpoint()
        rows = np.flatnonzero((first <= index) & (index < end))
        yield _outlines_at(points, corners[rows].astype(np.int64), cut[rows], z, index) if len(rows) else None


def _outlines_at(points: Floats, corners: Ints, face: Ints, z: float, level: int) -> Outlines:
    """Return the outlines of welded faces that all reach across one level."""
    is_above = points[corners, 2] > z
    next_corners, next_is_above = corners[:, [1, 2, 0]], is_above[:, [1, 2, 0]]
    rises, falls = ~is_above & next_is_above, is_above & ~next_is_above
    below, above = np.array([corners[rises], next_corners[falls]]), np.array([next_corners[rises], corners[falls]])
    low, high = points.take(below, axis=0), points.take(above, axis=0)
    ends = low[..., :2] + (z - low[..., 2:]) / (high[..., 2:] - low[..., 2:]) * (high[..., :2] - low[..., :2])
    keys, node = np.unique((below * len(points) + above).ravel(), return_inverse=True)
    outline = connected_components(len(keys), *node.reshape(2, -1))[node[: len(face)]]
    centre = sum_rows_by_group(outline, ends.mean(axis=0)) / np.bincount(outline)[:, None]
    start, stop = ends - centre[outline]
    area = np.abs(sum_by_group(outline, start[:, 0] * stop[:, 1] - start[:, 1] * stop[:, 0])) / 2
    length = lengths(stop - start)
    thickness = 4 * area / sum_by_group(outline, length).clip(1e-300)
    return Outlines(face, outline, length, np.full(len(area), level), centre, area, thickness)
