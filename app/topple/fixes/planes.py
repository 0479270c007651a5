"""Estimating the effect of adding or taking away all the mass that lies beyond a plane."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from topple.analysis.verdict.check import Check
from topple.fixes.search import tip_angle_estimator
from topple.geometry.arrays import Floats, sum_by_group, sum_rows_by_group
from topple.geometry.transforms import azimuth_vector

_STOPS = 48


class Sweep(NamedTuple):
    """A plane that moves through a body against its normal. The arrays have an entry for each stop."""

    normal: Floats
    offsets: Floats  # The mass that changes is where a point dotted with the normal passes this.
    grams: Floats
    angles_deg: Floats


def sweep_planes(check: Check, points: Floats, grams: Floats, slants_deg: Sequence[float]) -> Iterator[Sweep]:
    """Yield a sweep for each direction at each slant from straight up. Each point's mass changes by its `grams`."""
    body, estimate = check.body, tip_angle_estimator(check)
    for slant in slants_deg:
        for azimuth in range(0, 360, 15 if slant % 180 else 360):
            aside, up = round(math.sin(math.radians(slant)), 12), round(math.cos(math.radians(slant)), 12)
            normal = azimuth_vector(azimuth) * aside + np.array([0, 0, up])
            along = points @ normal
            stop = np.floor((along.max() - along) / (np.ptp(along) or 1) * (_STOPS - 1e-9)).astype(int)
            added = np.cumsum(sum_by_group(stop, grams, _STOPS))
            moments = np.cumsum(sum_rows_by_group(stop, grams[:, None] * points, _STOPS), axis=0)
            centres = (body.grams * body.centre + moments) / (body.grams + added)[:, None]
            offsets = along.max() - np.ptp(along) * np.arange(1, _STOPS + 1) / _STOPS
            yield Sweep(normal, offsets, added, estimate(centres, body.grams + added))
