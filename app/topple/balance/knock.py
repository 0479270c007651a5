"""The least knock: how far the centre of mass must rise for a settled body to go over, in the easiest direction.

Turning towards one azimuth, the centre is highest when it is right above a pivot. As the azimuth changes, that
height is least where the pivot passes from one vertex to the next, and the body goes over the edge between them. So
a sweep of azimuths gives pairs of pivots, and each pair names the exact azimuth to try next. The height also
jumps, where another vertex comes down in time to catch the body, so finer sweeps around the lowest follow too.
A least rise that lies at such a jump is found to within a few percent; any other is exact.
"""

import math
from typing import NamedTuple

import numpy as np

from topple.balance.polygons import outward_normals
from topple.balance.stability import Stability
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, lengths, subsample

_SWEEP = np.radians(np.arange(0.0, 360.0, 15.0))
_MOST_POINTS = 1500  # Of the feet, and of the whole body, for the search. The answer comes from all the points.
_FINER_STEPS, _AROUND, _VALLEYS = np.radians([3, 0.6]), np.array([-4, -3, -2, -1, 1, 2, 3, 4]), 2
_MOST_PIVOTS = 300  # On a smooth body the steps shrink for ever, and the height has long stopped changing.
_WORTH_TRYING = 0.995  # An edge is tried if it may need less than this share of the least rise so far.


class _Barriers(NamedTuple):
    """For each azimuth, the greatest height that the centre passes through, and the pivot under it then."""

    azimuths: Floats
    heights: Floats
    pivots: Floats


def least_rise(stability: Stability) -> float:
    """Return the least rise of the centre of mass that takes a body over, in its unit. It is 0 if the body tips."""
    if (feet := stability.feet) is None:
        return 0.0
    points, start = stability.points @ stability.frame.T, stability.extent.centre_height
    few, few_feet = points, subsample(feet.points, _MOST_POINTS)
    if len(points) > 2 * _MOST_POINTS:
        corners = subsample(stability.footprint.corners, _MOST_POINTS) @ stability.frame.T
        few = np.vstack([corners, few_feet, subsample(points, _MOST_POINTS)])

    def barriers(azimuths: Floats, among: Floats = few, toes: Floats = few_feet) -> _Barriers:
        return _with_early_summits(_find_barriers(among, azimuths, feet.lean_limit), toes, feet.lean_limit)

    found = barriers(np.concatenate([_SWEEP, [math.radians(stability.azimuth_deg)], _side_azimuths(stability)]))
    for step in _FINER_STEPS:
        lowest = found.azimuths[np.argsort(found.heights)[:_VALLEYS], None]
        more = barriers(np.append(_promising_azimuths(found, start), lowest + step * _AROUND))
        found = _Barriers(*(np.concatenate(pair) for pair in zip(found, more, strict=True)))
    if few is not points:
        found = barriers(found.azimuths[[found.heights.argmin()]], points, feet.points)
    return max(float(found.heights.min()) - start, 0.0)


def _side_azimuths(stability: Stability) -> Floats:
    """Return the azimuths square to the footprint's nearest sides, which are the first edges that it turns about."""
    if len(polygon := stability.footprint.polygon) < 2:
        return np.zeros(0)
    normals = outward_normals(polygon)
    x, y = normals[np.argsort((normals * polygon).sum(axis=1))[: len(_SWEEP)]].T
    azimuths: Floats = np.arctan2(y, x)
    return azimuths


def _find_barriers(points: Floats, azimuths: Floats, lean_limit: float) -> _Barriers:
    """From the lean limit, turn until the centre is above the pivot, and look again until the pivot stays the same."""
    cos, sin, columns = np.cos(azimuths), np.sin(azimuths), np.ascontiguousarray(points.T)
    # For each azimuth, the axes of the view from the side: ahead and down.
    views = np.zeros((len(azimuths), 2, 3))
    views[:, 0, 0], views[:, 0, 1], views[:, 1, 2] = cos, sin, -1
    rising, turned = np.arange(len(azimuths)), np.full(len(azimuths), lean_limit)
    downs, chosen = np.array([math.sin(lean_limit), math.cos(lean_limit)]) @ views, np.zeros(len(azimuths), int)
    for _ in range(_MOST_PIVOTS):
        checkpoint()
        lowest = chosen[rising] = (downs @ columns).argmax(axis=1)
        seen = views @ points.take(lowest, axis=0)[:, :, None]
        above_pivot = np.arctan2(seen[:, 0, 0], seen[:, 1, 0])
        if not len(on := (above_pivot > turned).nonzero()[0]):
            break
        rising, turned, views = rising[on], above_pivot[on], views.take(on, axis=0)
        downs = (seen.take(on, axis=0).transpose(0, 2, 1) @ views)[:, 0]
    pivots = points.take(chosen, axis=0)
    return _Barriers(azimuths, np.hypot(pivots[:, 0] * cos + pivots[:, 1] * sin, pivots[:, 2]), pivots)


def _with_early_summits(found: _Barriers, feet: Floats, lean_limit: float) -> _Barriers:
    """Raise the barriers where the centre was higher still before the lean limit, above one of the feet."""
    if found.heights.min() * math.cos(lean_limit) >= -feet[:, 2].min():  # No early summit can be so high.
        return found
    ahead, below = np.array([np.cos(found.azimuths), np.sin(found.azimuths)]).T @ feet[:, :2].T, -feet[:, 2]
    squares = (ahead * ahead + below * below) * ((ahead >= 0) & (ahead <= below * math.tan(lean_limit)))
    heights = np.sqrt(squares.max(axis=1))
    if not (is_higher := heights > found.heights).any():
        return found
    pivots = np.where(is_higher[:, None], feet[squares.argmax(axis=1)], found.pivots)
    return _Barriers(found.azimuths, np.maximum(found.heights, heights), pivots)


def _promising_azimuths(found: _Barriers, start: float) -> Floats:
    """Return the azimuths square to the edges between neighbouring pivots, where those may beat the least so far."""
    order = (found.azimuths % math.tau).argsort()
    ring = found.pivots.take(np.concatenate([order, order[:1]]), axis=0)
    pivots, along = ring[:-1], ring[1:] - ring[:-1]
    share = -(pivots * along).sum(axis=1) / ((along * along).sum(axis=1) + 1e-300)
    nearest = pivots + along * share[:, None]  # To the centre of mass, on the line of each edge.
    is_lower = lengths(nearest) - start < _WORTH_TRYING * (found.heights.min() - start)
    x, y, _ = nearest[is_lower & (share > 0) & (share < 1)].T
    azimuths: Floats = np.arctan2(y, x)
    is_new = (np.cos(azimuths[:, None] - found.azimuths) < 1 - 1e-12).all(axis=1)
    return azimuths.compress(is_new)
