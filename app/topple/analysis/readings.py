"""Judging the other reasonable readings of a repaired mesh, to find out whether the verdict is a close call."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from topple.analysis.body import Body
from topple.balance.stability import Stability, judge_stability
from topple.solid.prisms import centre_of_mass

_NEGLIGIBLE_SHIFT = 1e-5  # Of the size.
_SAFETY = 5  # A reading is judged unless the angle has this many times its swing to spare.


class Reading(NamedTuple):
    reason: str
    stability: Stability


def other_readings(body: Body, stability: Stability) -> Iterator[Reading]:
    """Yield how the body would behave under each doubt that moves its centre of mass enough to matter."""
    settings, grams_per_volume = body.settings, body.own_grams / body.solid.volume
    spare = abs((stability.tip_angle_deg or settings.min_angle_deg) - settings.min_angle_deg)
    for doubt in body.solid.doubts:
        other = body.moments + doubt.change * grams_per_volume
        if other[0, 0] <= 0:
            continue
        shift = (centre_of_mass(other) - centre_of_mass(body.moments)) * body.scale
        distance = math.hypot(*shift)
        swing = math.degrees(math.atan2(distance, stability.extent.centre_height))
        if distance >= _NEGLIGIBLE_SHIFT * body.solid.diagonal * body.scale and _SAFETY * swing >= spare:
            points = stability.points - shift
            yield Reading(
                doubt.reason, judge_stability(points, body.frame, settings.min_angle_deg, settings.lean_limit_deg)
            )
