"""Draws beads as a light surface, and finds the islands that they make on the bed.

The beads are sampled into a grid, and the surface is the boundary of the cells that they fill. Each corner is then
moved to the middle of the plastic in the cells around it, which removes the steps and keeps it within the print.
"""

from dataclasses import dataclass

import numpy as np

from topple.common.blocks import block_slices
from topple.common.progress import checkpoint
from topple.files.gcode.beads import Beads
from topple.files.gcode.modes import Role
from topple.geometry.arrays import Bools, Floats, Ints, connected_components

_MOST_CELLS, _MOST_ACROSS = 1_500_000, 300
_LEAST_CELL_MM = 0.5  # Wider than a usual bead, so that neighbours leave no gap.
_SKIN_MM = 0.15  # How far the surface lies beside the middle of the plastic: less than half a bead.


@dataclass(frozen=True, eq=False)
class Picture:
    """A closed surface, and the island of each face and each bead. Seen from above, islands do not touch."""

    vertices: Floats
    faces: Ints
    island_of_face: Ints
    island_of_bead: Ints


def draw_beads(beads: Beads, layer_mm: float, share: float) -> Picture:
    """Return the picture of some beads. `share` is their part of the whole file, and so of the detail."""
    low = np.minimum(beads.starts.min(axis=1), beads.ends.min(axis=1))
    size = (np.maximum(beads.starts.max(axis=1), beads.ends.max(axis=1)) - low).astype(float)
    cell = float(
        max(_LEAST_CELL_MM, 2.5 * layer_mm, size.max() / _MOST_ACROSS, np.cbrt(size.prod() / _MOST_CELLS / share))
    )
    low, shape = low - np.float32(1.25 * cell), (size / cell + 4).astype(int)
    strides = np.array([shape[1] * shape[2], shape[2], 1])
    is_seen = beads.roles != Role.SPARSE_INFILL
    sums = _sample(beads, is_seen if is_seen.any() else ~is_seen, low, cell, shape)
    is_full = sums[3] > 0
    quads, cells, normals = _boundary(is_full, strides)
    middles = (
        sums[:3].take(cells, 1) / sums[3].take(cells) + normals * np.array([[1], [1], [0]]) * _SKIN_MM / cell
    ) * cell + low[:, None]
    middles[2] += (normals[2] - 1) * layer_mm / 2
    uses = np.bincount(quads.ravel())
    corners = np.flatnonzero(uses)
    uses, quads = uses[corners], (np.cumsum(uses > 0, dtype=np.int32) - 1).take(quads)
    vertices = np.column_stack([np.bincount(quads.ravel(), np.repeat(row, 4)) / uses for row in middles])
    islands = _islands(is_full.reshape(shape).any(axis=2))
    of_bead = np.zeros(len(beads), np.int32)
    if islands.any():
        x, y = ((beads.ends[:2] - low[:2, None]) / cell).astype(np.int32)
        of_bead = islands[x, y]
    faces = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Picture(vertices, faces, np.repeat(islands.ravel()[cells // shape[2]], 2), of_bead)


def _sample(beads: Beads, chosen: Bools, low: Floats, cell: float, shape: Ints) -> Floats:
    """Return the sums (4, cells) of x, y, z and 1 over points along the chosen beads, measured in cells from `low`."""
    sums = np.zeros((4, shape.prod()), np.float32)
    for block in block_slices(len(beads), 1 << 14):
        checkpoint()
        at = np.flatnonzero(chosen[block]) + block.start
        starts, ends = ((each.take(at, 1) - low[:, None]) / cell for each in (beads.starts, beads.ends))
        counts = np.abs(ends - starts).max(axis=0).astype(np.int32) + 1
        steps = (ends - starts) / counts.astype("f4")
        along = (np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)).astype("f4") + 0.5
        points = np.repeat(starts, counts, 1) + np.repeat(steps, counts, 1) * along
        x, y, z = points.astype(np.int32)
        cells = (x * shape[1] + y) * shape[2] + z
        for total, values in zip(sums, (*points, np.ones_like(along)), strict=True):
            np.add.at(total, cells, values)
    return sums


def _boundary(is_full: Bools, strides: Ints) -> tuple[Ints, Ints, Floats]:
    """Return the corners (n, 4) of each square between a full cell and an empty one, that cell, and its normal."""
    quads, cells, normals, full = [], [], [], np.flatnonzero(is_full)
    for axis in range(3):
        out, u, v = np.roll(strides, -axis)
        for sign, corners in ((1, out + np.array([0, u, u + v, v])), (-1, np.array([0, v, u + v, u]))):
            cells.append(full[~is_full.take(full + sign * out)])
            quads.append(cells[-1][:, None] + corners)
            normals.append(np.repeat(sign * np.eye(3)[:, axis, None], len(cells[-1]), 1))
    return np.vstack(quads), np.concatenate(cells), np.hstack(normals)


def _islands(plan: Bools) -> Ints:
    """Return the island of each cell of a plan, numbered from 0 for the largest. Empty cells count to one nearby."""
    full, width = np.flatnonzero(plan), plan.shape[1]
    neighbours = full[:, None] + [1, width - 1, width, width + 1]
    one, way = np.nonzero(plan.ravel()[neighbours])
    island = connected_components(len(full), one, np.searchsorted(full, neighbours[one, way]))
    island = np.argsort(np.argsort(-np.bincount(island), kind="stable"))[island]
    # Infill that no skin covers is not drawn, but it lies after a wall of its own island in the same row.
    islands: Ints = island[(np.cumsum(plan.ravel()) - 1).clip(0)].astype(np.int32)
    for step in (1, width - 1, width, width + 1):
        for beside in (full - step, full + step):
            is_empty = ~plan.ravel()[beside]
            islands[beside[is_empty]] = island[is_empty]
    return islands.reshape(plan.shape)
