"""How deep inside a solid the nodes of a cubic grid lie, and the surface of all that is deeper than a wall.

The surface comes from marching tetrahedra. Every cube is cut into the same six, so it is always closed.
"""

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, ragged_indices
from topple.solid.core import surface_discs
from topple.solid.neighbours import nearest_neighbours
from topple.solid.overlap import TOUCHING
from topple.solid.rays import cast_grid
from topple.solid.solid import Solid

_INSIDE_NODES, _MOST_NODES, _DISCS = 50_000, 3_000_000, 30_000
_FINE_NODES, _FINE_DISCS = 700_000, 60_000
_DIAGONAL = math.sqrt(3)  # In cells: the longest edge of a tetrahedron.
_TETRAHEDRA = np.array(
    [np.cumsum([[0, 0, 0], *np.eye(3, dtype=int)[[*axes]]], axis=0) for axes in permutations(range(3))]
)
# By how many corners are deep, and with those first: the edges on which each triangle's corners lie.
_CUTS = {
    1: [[(0, 1), (0, 2), (0, 3)]],
    2: [[(0, 2), (0, 3), (1, 3)], [(0, 2), (1, 3), (1, 2)]],
    3: [[(0, 3), (1, 3), (2, 3)]],
}


@dataclass(frozen=True, eq=False)
class DepthGrid:
    """Positions are in the file's coordinates."""

    corner: Floats
    cell: float
    depths: Floats  # (nx, ny, nz). Negative outside, and capped a little past the depth that was asked for.
    surface: Floats  # (n, 3): the points from which depths are measured.
    spacing: float  # Between those.

    def nodes_between(self, least: float, most: float = math.inf) -> Floats:
        """Return the nodes (n, 3) whose depth is in a range."""
        nodes: Floats = self.corner + np.argwhere((self.depths >= least) & (self.depths <= most)) * self.cell
        return nodes

    def level_for(self, wall: float) -> float:
        """Return the depth at the nodes that keeps a wall between them too, and between the surface's points."""
        return math.sqrt(wall**2 + (_DIAGONAL * self.cell / 2) ** 2 + self.spacing**2 / 2)

    def surface_at(self, level: float) -> tuple[Floats, Ints]:
        """Return the closed, outward-facing surface of what is deeper than a level."""
        values, shape = (self.depths - level).ravel(), self.depths.shape
        strides = np.array([shape[1] * shape[2], shape[2], 1])
        is_deep = self.depths > level
        deep = sum(
            is_deep[x : x + shape[0] - 1, y : y + shape[1] - 1, z : z + shape[2] - 1] for x, y, z in np.ndindex(2, 2, 2)
        )
        corners = ((np.argwhere(deep % 8 > 0) @ strides)[:, None, None] + _TETRAHEDRA @ strides).reshape(-1, 4)
        corners = np.take_along_axis(corners, np.argsort(values[corners] <= 0, axis=1, kind="stable"), axis=1)
        counts = (values[corners] > 0).sum(axis=1)
        ends = np.concatenate([corners[counts == count][:, cuts].reshape(-1, 3, 2) for count, cuts in _CUTS.items()])
        keys, numbers = np.unique(ends[..., 0] * values.size + ends[..., 1], return_inverse=True)
        inner, outer = np.divmod(keys, values.size)
        start, end = (np.column_stack(np.unravel_index(each, shape)) for each in (inner, outer))
        share = (values[inner] / (values[inner] - values[outer])).clip(0.01, 0.99)
        faces = numbers.reshape(-1, 3).astype(np.int32)
        a, b, c = (start + end)[faces.T]  # The edges' middles never make a sliver, so they tell which way is out.
        is_inward = (np.cross(b - a, c - a) * (end - start)[faces[:, 0]]).sum(axis=1) < 0
        faces[is_inward] = faces[is_inward, ::-1]
        return self.corner + (start + (end - start) * share[:, None]) * self.cell, faces


def measure_depths(solid: Solid, deepest: float, fine_cell: float = 0) -> DepthGrid:
    """Return the depths in a solid, as far down as `deepest`. The grid is refined towards `fine_cell`, if given."""
    checkpoint("Measuring the inside")
    count = np.clip(solid.volume / fine_cell**3, _INSIDE_NODES, _FINE_NODES) if fine_cell else _INSIDE_NODES
    cell = max(solid.volume / count, float(np.prod(solid.size + solid.size.max() / 50)) / _MOST_NODES) ** (1 / 3)
    rods = cast_grid(solid.vertices, solid.faces, cell, np.eye(3)).inside(TOUCHING * solid.diagonal)
    corner = rods.starts.min(axis=0, initial=0 if not len(rods.starts) else np.inf) - np.array([1, 1, 1.5]) * cell
    starts, ends = (rods.starts - corner) / cell, (rods.ends - corner) / cell
    first = np.column_stack([np.rint(starts[:, :2]), np.ceil(starts[:, 2])]).astype(int)
    rod, step = ragged_indices(np.ceil(ends[:, 2]).astype(int) - first[:, 2])
    nodes = first[rod] + np.outer(step, [0, 0, 1])
    surface, _, spacing = surface_discs(solid, _DISCS if count == _INSIDE_NODES else _FINE_DISCS)
    cap = deepest + 3 * cell + spacing
    depths = np.full(nodes.max(axis=0, initial=0) + 2, -_DIAGONAL * cell)
    depths[tuple(nodes.T)] = nearest_neighbours(surface, corner + nodes * cell, 1, cap)[0][:, 0].clip(max=cap)
    return DepthGrid(corner + solid.origin, cell, depths, surface + solid.origin, spacing)
