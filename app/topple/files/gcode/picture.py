"""Draws beads as a light surface, and finds the islands that they make on the bed.

The beads are sampled into a grid, and the surface is the boundary of the cells that they fill. Each corner is then
moved to the middle of the plastic in the cells around it, which removes the steps and keeps it within the print.
What roughness the grid leaves is smoothed away by Taubin's method, which does not shrink the surface.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from topple.common.blocks import block_slices
from topple.common.progress import checkpoint
from topple.files.gcode.beads import Beads
from topple.files.gcode.modes import Role
from topple.geometry.arrays import Bools, Floats, Ints, connected_components

_MOST_CELLS, _MOST_ACROSS = 1_500_000, 300
_LEAST_CELL_MM = 0.5  # Wider than a usual bead, so that neighbours leave no gap.
_SKIN_MM = 0.15  # How far the surface lies beside the middle of the plastic: less than half a bead.
_SMOOTHING = (1.0, -0.9, 1.0)  # How far each pass moves a corner towards the middle of the squares around it.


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
    vertices = np.column_stack([_smooth_corners(row, quads, uses) for row in middles])
    islands = _islands(is_full.reshape(shape).any(axis=2))
    of_bead = np.zeros(len(beads), np.int32)
    if islands.any():
        x, y = ((beads.ends[:2] - low[:2, None]) / cell).astype(np.int32)
        of_bead = islands[x, y]
    faces = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Picture(vertices, faces, np.repeat(islands.ravel()[cells // shape[2]], 2), of_bead)


def _smooth_corners(of_squares: Floats, quads: Ints, uses: Ints) -> Floats:
    """Return one coordinate of each corner, given that of each square and how many squares use each corner."""
    columns = np.ascontiguousarray(quads.T, np.intp)

    def around(values: Floats) -> Floats:
        means: Floats = sum(np.bincount(column, values, len(uses)) for column in columns) / uses
        return means

    corners = around(of_squares)
    for share in _SMOOTHING:
        corners += share * (around(corners.take(columns).mean(axis=0)) - corners)
    return corners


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
    """Return the corners (n, 4) of each square between a full cell and an empty one, that cell, and its normal.

    Where a wall is so thin that its two sides meet at a point of the grid, each side has its own corner there.
    One corner for both would pull them together into a pit.
    """
    around = is_full.astype(
        np.uint8
    )  # For each cell's lowest point, a bit for each of the eight cells that meet there.
    for axis, stride in enumerate(strides):
        around[stride:] |= around[:-stride] << (1 << axis)
    bit_of = {int(strides @ (bit >> np.arange(3) & 1)): bit for bit in range(8)}
    quads, sides, cells, normals, full = [], [], [], [], np.flatnonzero(is_full)
    for axis in range(3):
        out, u, v = np.roll(strides, -axis)
        for sign, corners in ((1, out + np.array([0, u, u + v, v])), (-1, np.array([0, v, u + v, u]))):
            cells.append(full[~is_full.take(full + sign * out)])
            quads.append(cells[-1][:, None] + corners)
            sides.append(_sides()[around.take(quads[-1]), [bit_of[each - sign * out] for each in corners]])
            normals.append(np.repeat(sign * np.eye(3)[:, axis, None], len(cells[-1]), 1))
    numbered = _renumbered(_renumbered(np.vstack(quads)) * 8 + np.vstack(sides))
    return numbered, np.concatenate(cells), np.hstack(normals)


@cache
def _sides() -> Ints:
    """Return a label for each of eight cells, for each way to fill them (256, 8). Empty neighbours share one."""
    bits = np.arange(8)
    is_empty, sides = (np.arange(256)[:, None] >> bits) & 1 == 0, np.tile(bits.astype(np.int8), (256, 1))
    for step in (1, 2, 4) * 4:
        sides = np.where(is_empty & is_empty[:, bits ^ step], np.minimum(sides, sides[:, bits ^ step]), sides)
    return sides


def _renumbered(numbers: Ints) -> Ints:
    """Return the numbers in the same order of size, from 0 and without gaps."""
    is_used = np.zeros(numbers.max() + 1, bool)
    is_used[numbers] = True
    return (np.cumsum(is_used, dtype=np.int32) - 1).take(numbers)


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
