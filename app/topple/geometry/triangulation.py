"""Cutting polygons in space into triangles. A fan does for a convex one; a concave one needs care."""

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, ragged_indices
from topple.geometry.transforms import horizontal_axes

_BLOCK = 1 << 16


def triangulate(vertices: Floats, corners: Ints, counts: Ints) -> Ints:
    """`corners` lists the vertices of each polygon in turn. One of n corners gives the next n - 2 faces."""
    if (counts == 3).all():
        return corners.reshape(-1, 3)
    firsts = np.cumsum(counts) - counts
    blocks = []
    for start in range(0, len(counts), _BLOCK):
        checkpoint()
        blocks.append(_cut(vertices, corners, firsts[start : start + _BLOCK], counts[start : start + _BLOCK]))
    return np.concatenate(blocks)


def _cut(vertices: Floats, corners: Ints, firsts: Ints, counts: Ints) -> Ints:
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
        if len(cut := _cut_concave(vertices[ring].astype(float), normals[index])) == sizes[index]:
            faces[starts[index] : starts[index] + sizes[index]] = ring[cut]
    return faces


def _cut_concave(points: Floats, normal: Floats) -> Ints:
    from manifold3d import triangulate as clip_ears

    flat = (points - points[0]) @ horizontal_axes(-normal / np.linalg.norm(normal)).T
    return np.asarray(clip_ears([flat], allow_convex=False), np.int64)
