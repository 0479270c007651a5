"""These functions make and measure convex polygons in the plane."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, lengths

Point = Sequence[float]
_FEW = 64  # Up to this many points, plain Python beats arrays.
_MANY = 2000  # With more, it pays to discard inner points before sorting.
_SLIVER = 1e-9  # A polygon narrower than this share of its length may be a line but for rounding.
_MOST_ROUNDS = 30  # Of pruning. Plain Python finishes the rare chain that sheds only a few points a round.


class NearestEdge(NamedTuple):
    """The place on a polygon's boundary that is nearest to the origin."""

    margin: float  # The distance to it, which is negative if the origin is outside.
    point: Floats  # (2,)


def convex_hull_2d(points: Floats, tolerance: float = 0.0) -> Ints:
    """Return the indices of the hull's corners among points (n, 2), anticlockwise; one or two if it has no area.

    A corner within `tolerance` of the line between its neighbours is left out.
    """
    if len(points) <= _FEW:
        listed = sorted((x, y, i) for i, (x, y) in enumerate(points.tolist()))
        ring = np.array([c[2] for c in _half_hull(listed)[:-1] + _half_hull(listed[::-1])[:-1] or listed[:1]], int)
    else:
        order = np.arange(len(points)) if len(points) <= _MANY else _quickhull(points)
        order = order[np.lexsort(points[order].T[::-1])]
        order = order[np.append(True, np.diff(points[order], axis=0).any(axis=1))]
        lower, upper = _pruned_half_hull(points, order), _pruned_half_hull(points, order[::-1])
        ring = np.append(lower[:-1], upper[:-1]) if len(order) > 1 else order
    if tolerance > 0 and len(ring) > 2:
        ring = ring[_sharp_corners(points[ring], tolerance)]
    return ring[:1] if len(ring) == 2 and math.dist(*points[ring].tolist()) <= tolerance else ring


def nearest_edge(polygon: Floats) -> NearestEdge:
    """Return how far the origin is inside an anticlockwise convex polygon (n, 2), and the nearest boundary point."""
    if len(polygon) > _FEW:
        ends = np.roll(polygon, -1, axis=0)
        places = _nearest_on_segments(polygon, ends)
        nearest = places[lengths(places).argmin()].tolist()
        inside = bool((_cross(ends - polygon, -polygon) > 0).all())
    else:
        corners = polygon.tolist()
        sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
        nearest = min((_nearest_on_segment(a, b, (0, 0)) for a, b in sides), key=lambda p: math.hypot(*p))
        inside = len(corners) > 2 and all(_orientation(a, b, (0, 0)) > 0 for a, b in sides)
    return NearestEdge(math.hypot(*nearest) * (1 if inside else -1), np.array(nearest))


def extreme_corners(polygon: Floats, angles: Floats) -> Ints:
    """Return the corner of an anticlockwise convex polygon (n, 2) that lies farthest towards each angle, in radians."""
    if len(polygon) <= _FEW:
        farthest: Ints = (np.array([np.cos(angles), np.sin(angles)]).T @ polygon.T).argmax(axis=1)
        return farthest
    x, y = (np.roll(polygon, -1, axis=0) - polygon).T
    return (_sectors(np.arctan2(-x, y), angles) + 1) % len(polygon)


def distances_beyond(polygon: Floats, points: Floats) -> Floats:
    """Return at least how far each point (m, 2) is outside an anticlockwise convex polygon (n, 2), or 0 inside it.

    It is the distance to the side that hides the point from the polygon's middle.
    """
    middle = polygon.mean(axis=0)
    polygon, points = polygon - middle, points - middle
    side = _sectors(np.arctan2(polygon[:, 1], polygon[:, 0]), np.arctan2(points[:, 1], points[:, 0]))
    starts, ends = polygon[side] - points, polygon[(side + 1) % len(polygon)] - points
    has_inside = nearest_edge(polygon).margin > _SLIVER * np.abs(polygon).max()
    inside = (_cross(starts, ends) > 0) & has_inside
    return np.where(inside, 0.0, lengths(_nearest_on_segments(starts, ends)))


def outward_normals(polygon: Floats) -> Floats:
    """Return the outward unit normal (n, 2) of each side of an anticlockwise polygon of two or more corners.

    Side i runs from corner i to corner i + 1.
    """
    along = np.concatenate([polygon[1:], polygon[:1]]) - polygon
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


def _sectors(spokes: Floats, angles: Floats) -> Ints:
    """Return for each angle the last spoke before it. The spokes go once round anticlockwise, but for rounding."""
    steps = (np.diff(spokes, prepend=spokes[0]) + math.pi / 2) % math.tau - math.pi / 2
    after: Ints = np.searchsorted(np.maximum.accumulate(steps.cumsum()), (angles - spokes[0]) % math.tau, "right")
    return after - 1


def _cross(one: Floats, other: Floats) -> Floats:
    """Return the cross product of each pair of vectors (n, 2)."""
    return one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]


def _nearest_on_segments(starts: Floats, ends: Floats) -> Floats:
    """Return the point (n, 2) of each segment that is nearest to the origin."""
    along = ends - starts
    shares = -np.einsum("ij,ij->i", starts, along) / np.einsum("ij,ij->i", along, along).clip(1e-300)
    nearest: Floats = starts + along * shares.clip(0, 1)[:, None]
    return nearest


def _sharp_corners(polygon: Floats, tolerance: float) -> list[int]:
    """Return the corners that stay when each in turn is dropped if it is within `tolerance` of the line past it."""
    count, corners, kept = len(polygon), polygon.tolist(), list[int]()
    is_sharp = [False] * count  # Between its own two neighbours.
    if count > _FEW:
        before, after = (np.roll(polygon, shift, axis=0) - polygon for shift in (1, -1))
        is_sharp = (lengths(_nearest_on_segments(before, after)) > tolerance).tolist()
    for index, corner in enumerate(corners):
        if index % _MANY == _MANY - 1:
            checkpoint()
        is_known = is_sharp[index] and index + 1 < count and kept and kept[-1] == index - 1
        if not is_known and len(kept) + count - index > 2:
            last, following = corners[kept[-1] if kept else -1], corners[index + 1 if index + 1 < count else kept[0]]
            if math.dist(corner, _nearest_on_segment(last, following, corner)) <= tolerance:
                continue
        kept.append(index)
    return kept


def _pruned_half_hull(points: Floats, chain: Ints) -> Ints:
    """Return the half hull of a sorted chain of distinct points, by dropping all its dents at once in each round."""
    for _ in range(_MOST_ROUNDS):
        checkpoint()
        at = points.take(chain, axis=0)
        dents = np.flatnonzero(_cross(at[1:-1] - at[:-2], at[2:] - at[:-2]) <= 0)
        if not len(dents):
            return chain
        chain = np.delete(chain, dents + 1)
    listed = [(x, y, i) for (x, y), i in zip(points[chain].tolist(), chain.tolist(), strict=True)]
    return np.array([corner[2] for corner in _half_hull(listed)])


def _half_hull(points: list[tuple[float, float, int]]) -> list[tuple[float, float, int]]:
    """Return the lower hull of sorted points, or the upper if they are reversed (Andrew's monotone chain)."""
    chain: list[tuple[float, float, int]] = []
    for point in points:
        while len(chain) > 1 and _orientation(chain[-2], chain[-1], point) <= 0:
            chain.pop()
        chain.append(point)
    return chain


def _quickhull(points: Floats) -> Ints:
    """Return the indices of some of the points (n, 2) that include all the hull's corners."""
    x, y = np.ascontiguousarray(points.T)
    slanted = x + 0.318 * y  # Not along an axis, where many points would tie.
    left, right, everything = int(slanted.argmin()), int(slanted.argmax()), np.arange(len(x))
    found, waiting = [left, right], [(left, right, everything), (right, left, everything)]
    while waiting:
        checkpoint()
        a, b, among = waiting.pop()
        beyond = (x[among] - x[a]) * (y[b] - y[a]) - (y[among] - y[a]) * (x[b] - x[a])
        outside = among[beyond > 0]
        if len(outside) <= _MANY // 4:
            found += outside.tolist()
        else:
            farthest = int(among[beyond.argmax()])
            found.append(farthest)
            waiting += [(a, farthest, outside), (farthest, b, outside)]
    return np.array(found)
