"""Triangles are made ready for drawing, with normals that keep sharp creases and coarser copies of large meshes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import (
    Floats,
    Ints,
    bounds,
    connected_components,
    lengths,
    run_starts,
    sort_with_order,
    subsample,
    sum_rows_by_group,
)
from topple.geometry.transforms import normalize_rows
from topple.solid.edges import find_edges
from topple.solid.paint import Coat, Paint
from topple.solid.prisms import area_vectors
from topple.solid.weld import is_nondegenerate

_CREASE_COSINE = math.cos(math.radians(33))  # Faces that meet more sharply are not shaded across.
_BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Surface:
    """A mesh to draw, with a normal at each position. It is in single precision, as a graphics card takes it."""

    positions: Floats
    normals: Floats
    faces: Ints
    coat: Coat | None = None  # Its own colours, if it has any.


class RayHit(NamedTuple):
    """The point (3,) at which a ray meets a surface, and the unit normal there, which faces the ray."""

    point: Floats
    normal: Floats


class Decimation(NamedTuple):
    """How a mesh is reduced. It holds for any pose of that mesh."""

    cluster: Ints | None  # The cluster that each vertex is merged into, or None if none is merged.
    used: Ints  # The clusters that are left as vertices.
    faces: Ints
    paint: Paint | None

    def vertices_for(self, vertices: Floats) -> Floats:
        """Return the reduced mesh's vertices, given the full one's."""
        if self.cluster is None:
            return vertices
        means: Floats = sum_rows_by_group(self.cluster, vertices) / np.bincount(self.cluster)[:, None]
        return means[self.used]


class SurfaceMaker:
    """Makes smoothly shaded surfaces of no more than about `most` triangles, for a mesh in any of its poses.

    They are only for drawing: figures always come from the full mesh.
    """

    def __init__(self, vertices: Floats, faces: Ints, most: int, paint: Paint | None = None) -> None:
        self.decimation = reduced = find_decimation(vertices, faces, most, paint)
        normals = normalize_rows(_area_vectors(reduced.vertices_for(vertices), reduced.faces))
        self._groups = _smooth_corners(reduced.faces, normals)
        self._coat = Coat.of(reduced.paint, self._groups) if reduced.paint else None

    def surface(self, vertices: Floats) -> Surface:
        """Return the surface with the mesh's vertices at these places. It has a normal for each smoothing group."""
        vertices, faces, groups = self.decimation.vertices_for(vertices), self.decimation.faces, self._groups
        vectors = _area_vectors(vertices, faces)
        positions = np.zeros((groups.max(initial=-1) + 1, 3), np.float32)
        positions[groups] = vertices[faces.ravel()]
        sums = sum(sum_rows_by_group(groups[corner::3], vectors, len(positions)) for corner in range(3))
        normals = normalize_rows(np.asarray(sums)).astype(np.float32)
        if coat := self._coat:
            return Surface(positions[coat.sources], normals[coat.sources], coat.faces, coat)
        return Surface(positions, normals, groups.reshape(-1, 3).astype(np.uint32))


def make_surface(vertices: Floats, faces: Ints, most: int, paint: Paint | None = None) -> Surface:
    """Return a smoothly shaded surface of no more than about `most` triangles."""
    return SurfaceMaker(vertices, faces, most, paint).surface(vertices)


def _area_vectors(vertices: Floats, faces: Ints) -> Floats:
    checkpoint()
    blocks = (faces[start : start + _BLOCK] for start in range(0, len(faces) + 1, _BLOCK))
    return np.concatenate([area_vectors(vertices.take(block, axis=0)) for block in blocks])


def flat_surface(triangles: Floats) -> Surface:
    """Return a surface of loose triangles (n, 3, 3), each shaded flat."""
    normals = np.repeat(normalize_rows(area_vectors(triangles)), 3, axis=0).astype(np.float32)
    faces = np.arange(len(normals), dtype=np.uint32).reshape(-1, 3)
    return Surface(triangles.reshape(-1, 3).astype(np.float32), normals, faces)


def sample_surface(surface: Surface, count: int) -> Floats:
    """Return points (count, 3) spread evenly over a surface, the same each time."""
    corners, shares = spread_over(surface.positions.astype(float), surface.faces, count)
    points: Floats = np.einsum("nk,nki->ni", shares, surface.positions[corners])
    return points


def spread_over(vertices: Floats, faces: Ints, count: int) -> tuple[Ints, Floats]:
    """Return evenly spread points as the three vertices (count, 3) around each, and their shares (count, 3) in it."""
    areas = np.cumsum(lengths(area_vectors(vertices[faces])))
    chosen = np.searchsorted(areas, (np.arange(count) + 0.5) / count * areas[-1])
    u, v = np.outer([0.7548776662, 0.5698402910], np.arange(count)) % 1  # A sequence that fills a square evenly.
    root = np.sqrt(u)
    return faces[chosen], np.column_stack([1 - root, root * v, root * (1 - v)])


def first_hit(surface: Surface, start: Floats, direction: Floats) -> RayHit | None:
    """Return where a ray first meets the surface, or None if it misses."""
    corners = surface.positions[surface.faces] - start
    sides = np.cross(corners, corners[:, [1, 2, 0]]) @ direction
    pierced = corners[((sides >= 0).all(axis=1) | (sides <= 0).all(axis=1)) & (sides.sum(axis=1) != 0)]
    normals = normalize_rows(area_vectors(pierced))
    distances = (normals * pierced[:, 0]).sum(axis=1) / (normals @ direction)
    if not (distances > 0).any():
        return None
    nearest = np.where(distances > 0, distances, np.inf).argmin()
    return RayHit(start + distances[nearest] * direction, normals[nearest] * -np.sign(normals[nearest] @ direction))


def _smooth_corners(faces: Ints, normals: Floats) -> Ints:
    """Return a group number for each corner (3 m,). A group shares a vertex and is not parted by a crease."""
    edges = find_edges(faces)
    cosines = np.einsum("ij,ij->i", normals.take(edges.one // 3, 0), normals.take(edges.other // 3, 0))
    soft = ~edges.clash & (cosines > _CREASE_COSINE)
    tails = np.concatenate([edges.one[soft], edges.other[soft]])
    heads = np.roll(tails - tails % 3 + (tails + 1) % 3, len(tails) // 2)
    return connected_components(faces.size, tails, heads)


def decimate(vertices: Floats, faces: Ints, most: int) -> tuple[Floats, Ints]:
    """Return the vertices and faces of a mesh reduced to about `most` faces; a smaller one is returned as it is."""
    reduced = find_decimation(vertices, faces, most)
    return reduced.vertices_for(vertices), reduced.faces


def find_decimation(vertices: Floats, faces: Ints, most: int, paint: Paint | None = None) -> Decimation:
    """Return how to reduce a mesh, and its paint, to about `most` faces.

    The vertices in each cell of a grid are merged. That is far quicker than collapsing edges, but the result need not
    be closed.
    """
    if len(faces) <= most:
        return Decimation(None, faces[:0, 0], faces, paint)
    sample = subsample(faces, 20_011)
    area = lengths(area_vectors(vertices[sample])).sum() * len(faces) / len(sample)
    low, high = bounds(vertices)
    cell = max(math.sqrt(3 * area / most), (high - low).max() / 4000)
    keys, order = sort_with_order(((vertices - low) / cell).astype(np.int64) @ np.array([1, 1 << 12, 1 << 24]))
    cluster = np.empty(len(vertices), np.int32)
    cluster[order] = np.cumsum(run_starts(keys)) - 1
    checkpoint()
    merged = cluster.take(faces)
    if not len(rows := np.flatnonzero(is_nondegenerate(merged))):
        rows = subsample(np.arange(len(faces)), most)
        return Decimation(None, faces[:0, 0], faces[rows], paint and paint.of_faces(rows))
    used, corners = np.unique(merged[rows], return_inverse=True)
    kept = corners.reshape(-1, 3).astype(np.int32)
    return Decimation(cluster, used, kept, paint and paint.merged(faces, cluster, rows))
