"""Drain holes: two ways out of each cavity, which end underneath or where they are least seen.

A channel follows the shortest path through the nodes of the depth grid that are deep enough to hide it, and then goes
straight out to the nearest point of the surface. How much that point shows is measured from a ring of views, level
with the model and above it.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
from manifold3d import Manifold

from topple.common.declarations import Kind, as_list
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.fixes.method import COORDINATE
from topple.fixes.polyhedron import Polyhedron
from topple.geometry.arrays import Floats, Ints, lengths
from topple.geometry.transforms import affine_matrix, normalize_rows, rotation_to_floor
from topple.solid.booleans import union
from topple.solid.depths import DepthGrid
from topple.solid.neighbours import nearest_neighbours
from topple.solid.rays import winding_at

Channel = tuple[tuple[float, ...], ...]  # Its corners, from within the cavity to the surface.

_COVER_MM = 0.8  # The least material beside a channel.
_MOST_NODES = 100_000
_ELEVATIONS_DEG, _AZIMUTHS = (0, 30, 60), 12
_HIDDEN = 0.4  # A hole that no view shows at more than this share of its full area counts as out of sight.
_DOWN = -0.93  # An outward direction whose z is less than this is made straight down.
_STEPS = [step for step in product((-1, 0, 1), repeat=3) if step > (0, 0, 0)]


class Channels(Kind):
    """A list of `Channel`s."""

    def check(self, value: Any) -> tuple[Channel, ...]:
        channels = tuple(
            tuple(tuple(map(COORDINATE.check, as_list(corner))) for corner in as_list(each)) for each in as_list(value)
        )
        if any(len(each) < 2 or each[-1] == each[-2] or {*map(len, each)} != {3} for each in channels):
            raise ToppleError("A drain's channel must be two or more different points.")
        return channels


class Drain(NamedTuple):
    channel: Channel
    shows: bool  # It can be seen, and the user did not put it there.


class _Outlets(NamedTuple):
    """The places where a hole could come out."""

    nodes: Ints
    points: Floats  # (n, 3), on the surface.
    exposure: Floats  # From 0, unseen, to 1, seen face on.


def plan_drains(cavities: Sequence[Polyhedron], grid: DepthGrid, diameter: float, wanted: Floats) -> list[list[Drain]]:
    """Return the drains of each cavity: two if there is room, and none if it is too narrow for the hole.

    Each of the points `wanted` (n, 3) gets a drain, from the cavity that is nearest to it.
    """
    from scipy.sparse.csgraph import dijkstra

    checkpoint("Placing the drain holes")
    least = diameter / 2 + _COVER_MM
    stride = max(1, int(np.ceil(((grid.depths >= least).sum() / _MOST_NODES) ** (1 / 3))))
    cells = np.argwhere(grid.depths[::stride, ::stride, ::stride] >= least)
    if not len(cells):
        return [[] for _ in cavities]
    nodes, graph = grid.corner + cells * stride * grid.cell, _graph(cells) * (stride * grid.cell)
    outlets = _outlets(nodes, grid, least + 1.5 * stride * grid.cell)
    routes = []
    for cavity in cavities:
        checkpoint()
        near = np.flatnonzero(((nodes >= cavity.bounds[0]) & (nodes <= cavity.bounds[1])).all(axis=1))
        within = near[winding_at(cavity.vertices, cavity.faces, nodes[near]) > 0] if len(near) else near
        routes.append(dijkstra(graph, False, within, True, min_only=True)[:2])
    ways = np.array([distances[outlets.nodes] for distances, _ in routes])
    given: list[list[int]] = [[] for _ in cavities]
    for point in wanted if np.isfinite(ways).any() else ():
        owner, outlet = np.unravel_index((lengths(outlets.points - point) + 0.01 * ways).argmin(), ways.shape)
        given[owner].append(int(outlet))
    heights = (outlets.points[:, 2] - grid.surface[:, 2].min()) / (height := np.ptp(grid.surface[:, 2]))
    costs = 4 * (outlets.exposure > _HIDDEN) + outlets.exposure + 2 * heights + 0.5 * ways / height
    return [
        [
            Drain(
                _channel(nodes[_path(before, outlets.nodes[each])], outlets.points[each], grid, least),
                each not in own and bool(outlets.exposure[each] > _HIDDEN),
            )
            for each in _choose(outlets.points, cost, own, diameter)
        ]
        for (_, before), cost, own in zip(routes, costs, given, strict=True)
    ]


def drill(channels: Sequence[Channel], diameter: float) -> Manifold:
    """Return the shape that the channels take out."""
    ball = Manifold.sphere(0.49 * diameter, 16)
    shapes = []
    for *inner, outlet in channels:
        shapes += [Manifold.batch_hull([ball.translate(a), ball.translate(b)]) for a, b in pairwise(inner)]
        shapes.append(straight_hole(np.array(inner[-1]), np.subtract(outlet, inner[-1]), diameter))
    return union(shapes)


def place_of(channel: Channel, growth: float = 1.0) -> str:
    """Return where a channel comes out, in words."""
    x, y, z = normalize_rows(np.subtract(channel[-1:], channel[-2]))[0]
    height = channel[-1][2] * growth
    if z < _DOWN and height < 1:
        return "in the underside"
    side = ("right" if x > 0 else "left") if abs(x) > abs(y) else "back" if y > 0 else "front"
    return f"{height:.0f} mm up facing {'down' if z < -0.7 else 'up' if z > 0.7 else f'the {side}'}"


def straight_hole(start: Floats, outward: Floats, diameter: float) -> Manifold:
    """Return a cylinder that goes a little past both ends of a vector."""
    reach = float(np.linalg.norm(outward))
    placement = affine_matrix(rotation_to_floor(-outward / reach).T, start - outward / reach * diameter / 2)
    return Manifold.cylinder(reach + diameter, diameter / 2, -1, 32).transform(placement[:3])


def _graph(cells: Ints) -> Any:
    """Return the sparse matrix of distances, in cells, between the cells (n, 3) that touch."""
    from scipy.sparse import csr_matrix

    numbers = np.full(cells.max(axis=0) + 3, -1, np.int32)
    numbers[tuple(cells.T + 1)] = np.arange(len(cells))
    others = np.array([numbers[tuple((cells + step).T + 1)] for step in _STEPS])
    step, first = np.nonzero(others >= 0)
    return csr_matrix((lengths(np.array(_STEPS, float))[step], (first, others[step, first])), (len(cells),) * 2)


def _outlets(nodes: Floats, grid: DepthGrid, farthest: float) -> _Outlets:
    """Return an outlet for each node that is near the surface."""
    distances, nearest = nearest_neighbours(grid.surface, nodes, 1, farthest)
    near = np.flatnonzero(np.isfinite(distances[:, 0]))
    points = grid.surface[nearest[near, 0]]
    outward = normalize_rows(points - nodes[near])
    is_down = outward[:, 2] < _DOWN
    points[is_down, :2], outward[is_down] = nodes[near[is_down], :2], (0, 0, -1)
    exposure = np.zeros(len(near))
    for view in _views():
        pixel = 3 * grid.spacing
        seen, asked = grid.surface @ view.T / pixel, points @ view.T / pixel
        corner = np.minimum(seen.min(axis=0), asked.min(axis=0, initial=np.inf))[:2]
        covered, looked_up = ((each[:, :2] - corner).astype(int) for each in (seen, asked))
        front = np.full(np.maximum(covered.max(axis=0), looked_up.max(axis=0, initial=0)) + 1, -np.inf)
        np.maximum.at(front, tuple(covered.T), seen[:, 2])
        is_clear = asked[:, 2] > front[tuple(looked_up.T)] - 4  # A slope rises a few pixels within one.
        exposure = np.maximum(exposure, is_clear * (outward @ view[2]))
    return _Outlets(near, points, exposure)


def _views() -> Iterator[Floats]:
    """Yield rotations (3, 3) whose last row points at someone who looks at the model on a shelf."""
    for up, around in product(np.radians(_ELEVATIONS_DEG), np.arange(_AZIMUTHS) * 2 * np.pi / _AZIMUTHS):
        yield rotation_to_floor(-np.array([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)]))


def _choose(points: Floats, costs: Floats, given: list[int], diameter: float) -> list[int]:
    """Return the given outlets, made up to two with the cheapest. The second lets air in, so it keeps its distance."""
    if len(given) > 1 or not np.isfinite(costs).any():
        return given
    first = given[0] if given else int(costs.argmin())
    apart = lengths(points - points[first]) / diameter
    costs = np.where(apart > 1.5, costs - 0.02 * apart.clip(max=6), np.inf)
    return [first, int(costs.argmin())] if np.isfinite(costs).any() else [first]


def _path(before: Ints, last: int) -> list[int]:
    """Return the nodes from the cavity to one, given the node before each."""
    path = [last]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return path[::-1]


def _channel(path: Floats, outlet: Floats, grid: DepthGrid, least: float) -> Channel:
    """Return a path (n, 3) and its outlet, less the corners that can be cut without coming near the surface."""

    def is_covered(start: Floats, end: Floats) -> bool:
        cells = np.rint((np.linspace(start, end, 4 * len(path)) - grid.corner) / grid.cell).astype(int)
        return bool((grid.depths[tuple(cells.T)] >= least).all())

    kept = [0]
    while (at := kept[-1]) < len(path) - 1:
        kept.append(next((to for to in range(len(path) - 1, at, -1) if is_covered(path[at], path[to])), at + 1))
    return tuple(tuple(corner) for corner in np.vstack([path[kept], outlet]).round(4).tolist())
