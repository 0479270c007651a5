"""The axis that a point on a surface stands for: that of a round face or a round rim, or a straight edge."""

import math
from typing import NamedTuple

import numpy as np

from topple.analysis.shape.picking import nearest_face
from topple.geometry.arrays import Bools, Floats, Ints, connected_components, lengths
from topple.geometry.transforms import normalize_rows
from topple.solid.edges import find_edges
from topple.solid.prisms import area_vectors

_CREASE_COSINE = math.cos(math.radians(33))  # Faces that meet more sharply have an edge between them.
_ROUNDNESS = 0.01  # Of the radius: how far a round face's vertices may be from their circle.
_LEAST_ON_A_RIM = 10  # Corners. With fewer it is a polygon, whose edges count.
_WIDER = 3  # A face that is so many times as wide as a fillet's is no part of it.


class Axis(NamedTuple):
    point: Floats
    direction: Floats  # A unit vector.
    gap: float = 0.0  # How far the edge that gives it is from the point that was asked about.


def axis_at(vertices: Floats, faces: Ints, point: Floats) -> tuple[Axis | None, Floats]:
    """Return the axis at a point of a welded surface, or None if it has no edge and is not round; and its normal."""
    corners = vertices[faces]
    vectors, face, edges = area_vectors(corners), nearest_face(vertices, faces, point), find_edges(faces)
    normals, one, other = normalize_rows(vectors), edges.one // 3, edges.other // 3
    is_soft = np.abs(np.einsum("ij,ij->i", normals[one], normals[other])) > _CREASE_COSINE

    def patch(is_allowed: Bools) -> Bools:
        joins = is_soft & is_allowed[one] & is_allowed[other]
        groups = connected_components(len(faces), one[joins], other[joins])
        found: Bools = groups == groups[face]
        return found

    widths = lengths(vectors) / lengths(corners - np.roll(corners, 1, axis=1)).max(axis=1).clip(1e-300)
    smooth = patch(np.ones(len(faces), bool))
    for chosen in (smooth, patch(widths < _WIDER * widths[face])):
        _, spreads, ways = np.linalg.svd(normals[chosen] - normals[chosen].mean(axis=0), full_matrices=False)
        is_curved = len(spreads) == 3 and spreads[1] > max(1e-3, 10 * spreads[2])
        if is_curved and (axis := _round_about(vertices[np.unique(faces[chosen])], ways[2])):
            return axis, normals[face]
    sides = np.concatenate([edges.one[~is_soft], edges.other[~is_soft], edges.odd_sides])
    sides = sides[smooth[sides // 3]]
    ends = np.column_stack([faces[sides // 3, sides % 3], faces[sides // 3, (sides + 1) % 3]])
    return _nearest_edge(vertices, ends, point) if len(ends) else None, normals[face]


def _nearest_edge(vertices: Floats, ends: Ints, point: Floats) -> Axis:
    """Return the line of the nearest of some edges (n, 2), or the axis of the circle that it is a piece of."""
    starts, spans = vertices[ends[:, 0]], vertices[ends[:, 1]] - vertices[ends[:, 0]]
    shares = (((point - starts) * spans).sum(axis=1) / (spans * spans).sum(axis=1).clip(1e-300)).clip(0, 1)
    gaps = lengths(starts + shares[:, None] * spans - point)
    nearest, loops = gaps.argmin(), connected_components(len(vertices), ends[:, 0], ends[:, 1])
    rim = vertices[loops == loops[ends[nearest, 0]]]
    if len(rim) >= _LEAST_ON_A_RIM and lengths(spans[nearest]) < lengths(np.ptp(rim, axis=0)) / 3:
        square_to_it = np.linalg.svd(rim - rim.mean(axis=0), full_matrices=False)[2][2]
        if axis := _round_about(rim, square_to_it, may_taper=False):
            return axis
    return Axis(starts[nearest] + spans[nearest] / 2, spans[nearest] / lengths(spans[nearest]), float(gaps[nearest]))


def _round_about(points: Floats, direction: Floats, may_taper: bool = True) -> Axis | None:
    """Return the axis in a direction of the cylinder or cone that some points lie on, or None if there is none."""
    middle, across = points.mean(axis=0), np.linalg.svd(direction[None])[2][1:]
    size = np.abs(points - middle).max()
    flat, heights = (points - middle) @ across.T / size, (points - middle) @ direction / size
    terms = np.column_stack([2 * flat, np.vander(heights, 3 if may_taper else 1)])
    fit = np.linalg.lstsq(terms, (flat * flat).sum(axis=1), rcond=1e-6)[0]
    radii = np.sqrt((terms[:, 2:] @ fit[2:] + fit[:2] @ fit[:2]).clip(0))
    is_round = np.abs(lengths(flat - fit[:2]) - radii).max() < _ROUNDNESS * min(radii.max(), 1)
    return Axis(middle + size * fit[:2] @ across, direction) if is_round else None
