"""Colours and decoded textures on triangles, and how they pass to other triangles. They are only for drawing."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from topple.common.progress import checkpoint
from topple.geometry.appearance import Wrap
from topple.geometry.arrays import (
    Bools,
    Floats,
    Ints,
    connected_components,
    diagonal,
    lengths,
    subsample,
    sum_rows_by_group,
)
from topple.geometry.transforms import rotation_to_floor
from topple.solid.neighbours import nearest_neighbours
from topple.solid.prisms import area_vectors
from topple.solid.weld import weld

Bytes = NDArray[np.uint8]
CLAY = (226, 211, 192, 255)
_SAME = 1e-6  # Of the size: positions that differ by the rounding to single precision.
_ON_SURFACE = 1.5e-3  # Of the size: a little more than the widest crack that is welded.
_CANDIDATES = 12  # Nearby triangles, among which the one under a point is sought.
_COPIES = 4  # Of one face, among which the one to show is chosen.
# The directions from which a face's outer side is told.
_VIEWS = np.array([each for each in product((-1.0, 0, 1), repeat=3) if any(each)])
_VIEW_CELLS = 100  # Across the model. The marks fill a picture of so many.
_MARKS = 60_000  # Points spread over large triangles, so that they are found from anywhere on them.
_BLOCK = 1 << 13


@dataclass(frozen=True, eq=False)
class Image:
    """A decoded texture: sRGB and alpha (height, width, 4). Its first row is at v = 0."""

    pixels: Bytes
    cutoff: float = 0  # Where alpha, from 0 to 1, is less, the surface is cut out.
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")  # Along u and along v.

    def at(self, uv: Floats) -> Bytes:
        """Return the texels (n, 4) at coordinates (n, 2)."""
        size = np.array(self.pixels.shape[1::-1])
        wrapped = {"repeat": uv % 1, "mirror": 1 - np.abs(uv % 2 - 1), "clamp": uv.clip(0, 1)}
        inside = np.column_stack([wrapped[wrap][:, axis] for axis, wrap in enumerate(self.wrap)])
        column, row = (inside * size).astype(int).clip(0, size - 1).T
        texels: Bytes = self.pixels[row, column]
        return texels


@dataclass(frozen=True, eq=False)
class Paint:
    """How each of m faces looks: the colours of its corners, times its image if it has one."""

    colours: Bytes  # (m, 3, 4): sRGB and alpha.
    uv: Floats  # (m, 3, 2)
    image: Ints  # (m,): an index into `images`, or -1.
    images: tuple[Image, ...] = ()

    @classmethod
    def plain(cls, colours: Bytes) -> "Paint":
        """Return the paint that gives each face one of the colours (m, 4)."""
        count = len(colours)
        return cls(np.repeat(colours[:, None], 3, axis=1), np.zeros((count, 3, 2), np.float32), np.full(count, -1))

    def of_faces(self, rows: Ints | Bools) -> "Paint":
        """Return a copy with only some faces."""
        return Paint(self.colours[rows], self.uv[rows], self.image[rows], self.images)

    def at(self, rows: Ints, shares: Floats) -> tuple[Floats, Bools]:
        """Return the sRGB colours (n, 3) from 0 to 1 at barycentric points of faces, and which are not cut out."""
        colours, uv = ((shares[:, None] @ each[rows])[:, 0] for each in (self.colours, self.uv))
        colours, is_there = colours.clip(0, 255) / 255, np.ones(len(rows), bool)
        for number, image in enumerate(self.images):
            own = self.image[rows] == number
            colours[own] *= image.at(uv[own]) / 255
            is_there[own] = colours[own, 3] >= image.cutoff
        return colours[:, :3], is_there

    def wedges(self, places: Ints) -> Ints:
        """Return a number for each corner (3 m,), the same for those that share one of `places` and look alike."""
        keys = np.empty((places.size, 3))
        keys[:, 0] = places.ravel() + np.repeat(self.image + 1, 3) * float(places.size)
        keys[:, 1] = self.uv.reshape(-1, 2) @ np.array([1, 1000 * np.pi])
        keys[:, 2] = np.ascontiguousarray(self.colours).view(np.uint32).ravel()
        return weld(keys, np.arange(len(keys), dtype=np.int32).reshape(-1, 3))[1].ravel()

    def merged(self, faces: Ints, cluster: Ints, rows: Ints) -> "Paint":
        """Return the paint of the `rows` of faces that are left when each cluster of vertices becomes one.

        Corners are averaged within a cluster, but never across a seam, so that a texture keeps its detail.
        """
        wedges, clusters = self.wedges(faces).reshape(-1, 3), cluster.take(faces)
        checkpoint()
        is_inside = clusters == np.roll(clusters, 1, axis=1)
        joined = connected_components(int(wedges.max()) + 1, wedges[is_inside], np.roll(wedges, 1, axis=1)[is_inside])
        groups = joined.take(wedges)
        counts = np.bincount(groups.ravel())[groups[rows], None]
        colours, uv = (
            sum_rows_by_group(groups.ravel(), each.reshape(groups.size, -1))[groups[rows]] / counts
            for each in (self.colours.astype(np.float32), self.uv)
        )
        return Paint(colours.round().astype(np.uint8), uv.astype(np.float32), self.image[rows], self.images)


class Coat(NamedTuple):
    """Paint as a graphics card takes it: by vertex, with the faces in one run for each image."""

    sources: Ints  # The smoothing group that each of its n vertices is a copy of.
    faces: Ints
    colours: Bytes  # (n, 4)
    uv: Floats  # (n, 2)
    runs: tuple[tuple[Image | None, int, int], ...]  # Each with its first face and its number of faces.

    @classmethod
    def of(cls, paint: Paint, groups: Ints) -> "Coat":
        """Return the coat of a surface whose corners (3 m,) are in these smoothing groups."""
        wedges = paint.wedges(groups)
        corners = np.empty(wedges.max() + 1, np.int32)
        corners[wedges] = np.arange(len(wedges))
        order = np.argsort(paint.image, kind="stable")
        runs = np.column_stack(np.unique(paint.image[order], return_index=True, return_counts=True)).tolist()
        return cls(
            groups[corners],
            wedges.reshape(-1, 3)[order].astype(np.uint32),
            paint.colours.reshape(-1, 4)[corners],
            paint.uv.reshape(-1, 2)[corners].astype(np.float32),
            tuple((paint.images[number] if number >= 0 else None, first, count) for number, first, count in runs),
        )


def transfer_paint(paint: Paint, source: tuple[Floats, Ints], target: tuple[Floats, Ints]) -> Paint:
    """Return the paint of the target's faces, given that of the source's. Those that lie on none of them are clay."""
    (source_vertices, source_faces), (vertices, faces), size = source, target, diagonal(target[0])
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(faces), _BLOCK)]
    if len(faces) == len(source_faces) and all(
        np.abs(vertices[faces[block]] - source_vertices[source_faces[block]]).max() <= _SAME * size for block in blocks
    ):
        return paint
    marks, owners = _marks(source_vertices, source_faces)
    centres = sum(vertices[corner] for corner in faces.T) / np.array(3.0)
    gaps, nearest = nearest_neighbours(marks, centres, _COPIES)
    rows, is_off = owners[nearest[:, 0]], np.zeros(len(faces), bool)
    is_copy = gaps <= _SAME * size
    if len(doubled := np.flatnonzero(is_copy[:, 1])):
        # SketchUp writes each face twice, in a colour for either side. The first copy that faces outwards is seen.
        copies = owners[nearest[doubled]]
        theirs = area_vectors(source_vertices[source_faces[copies.ravel()]]).reshape(*copies.shape, 3)
        is_inward = np.vecdot(theirs, _open_ways(centres[doubled], subsample(marks, 3 * _MARKS))[:, None]) < 0
        ranks = np.where(is_copy[doubled], copies + is_inward * len(source_faces), np.inf)
        rows[doubled] = copies[np.arange(len(copies)), ranks.argmin(axis=1)]
    if len(changed := np.flatnonzero(gaps[:, 0] > _SAME * size)):
        candidates = owners[nearest_neighbours(marks, centres[changed], _CANDIDATES)[1]]
        for start in range(0, len(changed), _BLOCK):
            checkpoint()
            own, near = changed[start : start + _BLOCK], candidates[start : start + _BLOCK]
            misses = _misses(source_vertices[source_faces[near]], vertices[faces[own]])
            rows[own] = near[np.arange(len(own)), misses.argmin(axis=1)]
            is_off[own] = misses.min(axis=1) > _ON_SURFACE * size
    moved = paint.of_faces(rows)
    for block in blocks:
        checkpoint()
        shares = barycentric(source_vertices[source_faces[rows[block]]][:, None], vertices[faces[block]])
        shares = np.where(np.abs(shares - shares.round()) < 1e-3, shares.round(), shares)  # Keep wedges together.
        moved.colours[block] = (shares @ moved.colours[block]).round().clip(0, 255)
        moved.uv[block] = shares @ moved.uv[block]
    moved.colours[is_off], moved.uv[is_off] = CLAY, 0
    return replace(moved, image=np.where(is_off, -1, moved.image))


def _open_ways(places: Floats, marks: Floats) -> Floats:
    """Return a vector (n, 3) from each place towards where least of a surface, given by points on it, is in the way."""
    points = np.vstack([places, marks])
    ways, cell = np.zeros_like(places), (diagonal(points) or 1) / _VIEW_CELLS
    for frame in (rotation_to_floor(each / np.linalg.norm(each)) for each in _VIEWS):
        checkpoint()
        seen = points @ frame.T
        column, row = ((seen[:, :2] - seen[:, :2].min(axis=0)) / cell).astype(int).T
        cells, nearest = column * (row.max() + 1) + row, np.full((column.max() + 1) * (row.max() + 1), -np.inf)
        np.maximum.at(nearest, cells, seen[:, 2])
        cover = (nearest[cells] - seen[:, 2])[: len(places)]
        ways += np.outer(1 / (1 + cover / cell), frame[2])
    return ways


def barycentric(triangles: Floats, points: Floats) -> Floats:
    """Return the share (..., 3) that each corner of triangles (..., 3, 3) has in the foot of a point (..., 3)."""
    a, b, c = np.moveaxis(triangles, -2, 0)
    normals = np.cross(b - a, c - a)
    normals /= (normals**2).sum(axis=-1, keepdims=True).clip(1e-300)
    second, third = (((points - a) * np.cross(*pair)).sum(axis=-1) for pair in ((c - a, normals), (normals, b - a)))
    return np.stack([1 - second - third, second, third], axis=-1)


def _misses(candidates: Floats, triangles: Floats) -> Floats:
    """Return how far (n, k) each of the triangles (n, 3, 3) is from lying on each of its candidates (n, k, 3, 3)."""
    centres, corners = triangles.mean(axis=1)[:, None], triangles[:, None]
    shares = barycentric(candidates, centres).clip(0)
    feet = ((shares / shares.sum(axis=-1, keepdims=True))[..., None, :] @ candidates)[..., 0, :]
    heights = barycentric(candidates[:, :, None], corners) @ candidates - corners
    misses: Floats = np.linalg.norm(feet - centres, axis=-1) + np.linalg.norm(heights, axis=-1).mean(axis=-1) / 2
    return misses


def _marks(vertices: Floats, faces: Ints) -> tuple[Floats, Ints]:
    """Return the centre of each face and more points on the large ones, and the face that each is on."""
    triangles = vertices[faces]
    areas = lengths(area_vectors(triangles))
    counts = (areas / (areas.sum() or 1) * _MARKS).astype(int)
    owners = np.repeat(np.arange(len(faces)), counts)
    u, v = np.outer([0.7548776662, 0.5698402910], np.arange(len(owners))) % 1  # A sequence that fills a square evenly.
    shares = np.column_stack([1 - np.sqrt(u), np.sqrt(u) * v, np.sqrt(u) * (1 - v)])
    more = (shares[:, None] @ triangles[owners])[:, 0]
    return np.vstack([triangles.mean(axis=1), more]), np.concatenate([np.arange(len(faces)), owners])
