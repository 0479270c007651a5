"""These functions make and measure convex polygons in the plane."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topple.geometry.arrays import Floats, Ints

Point = Sequence[float]
_FEW = 64  # Up to this many points, plain Python beats arrays.


class NearestEdge(NamedTuple):
    """The place on a polygon's boundary that is nearest to the origin."""

    margin: float  # The distance to it, which is negative if the origin is outside.
    point: Floats  # (2,)


def convex_hull_2d(points: Floats, tolerance: float = 0.0) -> Ints:
    """Return the indices of the hull's corners among points (n, 2), anticlockwise; one or two if it has no area.

    A corner within `tolerance` of the line between its neighbours is left out.
    """
    candidates = np.arange(len(points)) if len(points) <= _FEW else _quickhull(points)
    listed = sorted((x, y, i) for (x, y), i in zip(points[candidates].tolist(), candidates.tolist(), strict=True))
    ring = _half_hull(listed)[:-1] + _half_hull(listed[::-1])[:-1] or listed[:1]
    index = 0
    while index < len(ring) and len(ring) > 2:
        before, corner, following = ring[index - 1], ring[index], ring[(index + 1) % len(ring)]
        if math.dist(corner[:2], _nearest_on_segment(before, following, corner)) <= tolerance:
            del ring[index]
        else:
            index += 1
    if len(ring) == 2 and math.dist(ring[0][:2], ring[1][:2]) <= tolerance:
        del ring[1]
    return np.array([corner[2] for corner in ring], int)


def nearest_edge(polygon: Floats) -> NearestEdge:
    """Return how far the origin is inside an anticlockwise convex polygon (n, 2), and the nearest boundary point."""
    corners = polygon.tolist()
    sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
    nearest = min((_nearest_on_segment(a, b, (0, 0)) for a, b in sides), key=lambda p: math.hypot(*p))
    inside = len(corners) > 2 and all(_orientation(a, b, (0, 0)) > 0 for a, b in sides)
    return NearestEdge(math.hypot(*nearest) * (1 if inside else -1), np.array(nearest))


def outward_normals(polygon: Floats) -> Floats:
    """Return the outward unit normal (n, 2) of each side of an anticlockwise polygon of two or more corners.

    Side i runs from corner i to corner i + 1.
    """
    along = np.roll(polygon, -1, axis=0) - polygon
    normals: Floats = along[:, ::-1] * [1, -1] / np.hypot(*along.T)[:, None]
    return normals


def _orientation(a: Point, b: Point, c: Point) -> float:
    """Return twice the signed area of the triangle a, b, c, which is positive if it runs anticlockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _nearest_on_segment(a: Point, b: Point, point: Point) -> tuple[float, float]:
    """Return the point of the segment from a to b that is nearest to `point`."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    along = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
    along = min(max(along, 0), 1)
    return a[0] + along * dx, a[1] + along * dy


def _half_hull(points: list[tuple[float, float, int]]) -> list[tuple[float, float, int]]:
    """Return the lower hull of sorted points, or the upper if they are reversed (Andrew's monotone chain)."""
    chain: list[tuple[float, float, int]] = []
    for point in points:
        while len(chain) > 1 and _orientation(chain[-2], chain[-1], point) <= 0:
            chain.pop()
        chain.append(point)
    return chain


def _quickhull(points: Floats) -> Ints:
    """Return the indices of a few of the points (n, 2) that include all the hull's corners."""
    x, y = np.ascontiguousarray(points.T)
    slanted = x + 0.318 * y  # Not along an axis, where many points would tie.
    left, right, everything = int(slanted.argmin()), int(slanted.argmax()), np.arange(len(x))
    found, waiting = [left, right], [(left, right, everything), (right, left, everything)]
    while waiting:
        a, b, among = waiting.pop()
        beyond = (x[among] - x[a]) * (y[b] - y[a]) - (y[among] - y[a]) * (x[b] - x[a])
        outside = among[beyond > 0]
        if len(outside) <= _FEW // 4:
            found += outside.tolist()
        else:
            farthest = int(among[beyond.argmax()])
            found.append(farthest)
            waiting += [(a, farthest, outside), (farthest, b, outside)]
    return np.array(found)
