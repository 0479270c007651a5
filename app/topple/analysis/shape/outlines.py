"""The outlines in which level planes cut a mesh, and how thick each is."""

from dataclasses import dataclass

import numpy as np

from topple.geometry.arrays import (
    Floats,
    Ints,
    connected_components,
    lengths,
    look_up,
    ragged_indices,
    sum_by_group,
    sum_rows_by_group,
)
from topple.solid.weld import weld


@dataclass(frozen=True, eq=False)
class Outlines:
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
    a, b, c = look_up(np.searchsorted(levels, vertices[:, 2]).astype(np.uint8), faces).T
    first, end = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    if not len(cut := np.flatnonzero(first != end)):
        return None
    points, corners = weld(vertices, faces[cut])
    row, place = ragged_indices((end[cut] - first[cut]).astype(int))
    level, corners = first[cut][row] + place, corners[row].astype(np.int64)
    is_above = points[corners, 2] > levels[level, None]
    next_corners, next_is_above = np.roll(corners, -1, axis=1), np.roll(is_above, -1, axis=1)
    rises, falls = ~is_above & next_is_above, is_above & ~next_is_above
    below, above = np.array([corners[rises], next_corners[falls]]), np.array([next_corners[rises], corners[falls]])
    share = (levels[level] - points[below, 2]) / (points[above, 2] - points[below, 2])
    ends = points[below, :2] + share[..., None] * (points[above, :2] - points[below, :2])
    keys, node = np.unique(((below * len(points) + above) * len(levels) + level).ravel(), return_inverse=True)
    outline = connected_components(len(keys), *node.reshape(2, -1))[node[: len(row)]]
    centre = sum_rows_by_group(outline, ends.mean(axis=0)) / np.bincount(outline)[:, None]
    start, stop = ends - centre[outline]
    area = np.abs(sum_by_group(outline, start[:, 0] * stop[:, 1] - start[:, 1] * stop[:, 0])) / 2
    length, level_of_outline = lengths(stop - start), np.empty(len(area), int)
    level_of_outline[outline] = level
    thickness = 4 * area / sum_by_group(outline, length).clip(1e-300)
    return Outlines(cut[row], outline, length, level_of_outline, centre, area, thickness)
