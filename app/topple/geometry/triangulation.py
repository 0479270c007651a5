"""Polygons in space are cut into triangles. A fan does for a convex one; a concave one needs ear clipping."""

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, ragged_indices
from topple.geometry.transforms import horizontal_axes

_BLOCK = 1 << 16


def triangulate(vertices: Floats, corners: Ints, counts: Ints) -> Ints:
    """Return the faces (m, 3) of polygons, in order. A polygon of n corners gives n - 2 faces.

    `corners` lists the vertex indices of each polygon in turn, and `counts` says how many each has.
    """
    if (counts == 3).all():
        return corners.reshape(-1, 3)
    firsts = np.cumsum(counts) - counts
    blocks = []
    for start in range(0, len(counts), _BLOCK):
        checkpoint()
        blocks.append(
            _triangulate_block(vertices, corners, firsts[start : start + _BLOCK], counts[start : start + _BLOCK])
        )
    return np.concatenate(blocks)


def _triangulate_block(vertices: Floats, corners: Ints, firsts: Ints, counts: Ints) -> Ints:
    """Return the faces of the polygons that start at `firsts`: as fans, but cut again where a fan folds over."""
    sizes = (counts - 2).clip(0)
    polygon, place = ragged_indices(sizes)
    first = firsts[polygon]
    faces: Ints = corners[np.column_stack([first, first + place + 1, first + place + 2])]
    a, b, c = vertices[faces.T].astype(float)
    vectors = np.cross(b - a, c - a)
    normals = np.column_stack([np.bincount(polygon, column, len(counts)) for column in vectors.T])
    folded = np.unique(polygon[np.einsum("ij,ij->i", vectors, normals[polygon]) < 0])
    starts = np.cumsum(sizes) - sizes
    quads = folded[counts[folded] == 4]  # The other diagonal is the only other choice.
    for offset, chosen in enumerate(([1, 2, 3], [1, 3, 0])):
        faces[starts[quads] + offset] = corners[firsts[quads, None] + chosen]
    for index in folded[counts[folded] > 4]:
        checkpoint()
        ring = corners[firsts[index] : firsts[index] + counts[index]]
        if len(cut := _triangulate_concave(vertices[ring].astype(float), normals[index])) == sizes[index]:
            faces[starts[index] : starts[index] + sizes[index]] = ring[cut]
    return faces


def _triangulate_concave(points: Floats, normal: Floats) -> Ints:
    """Return the faces of one polygon (n, 3) as indices of its points, by ear clipping in the plane of `normal`."""
    from manifold3d import triangulate as clip_ears

    flat = (points - points[0]) @ horizontal_axes(-normal / np.linalg.norm(normal)).T
    return np.asarray(clip_ears([flat], allow_convex=False), np.int64)


def triangulate_corners(vertices: Floats, corners: Ints, counts: Ints) -> Ints:
    """Return the faces that `triangulate` gives, but as places in `corners`, to look up what else a corner has."""
    places = np.arange(len(corners))
    return places.reshape(-1, 3) if (counts == 3).all() else triangulate(vertices[corners], places, counts)
