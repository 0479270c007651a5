"""Judging the other reasonable readings of a repaired mesh or a print, to see whether the verdict is a close call."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.balance.stability import Stability, judge_stability
from topple.geometry.arrays import Floats
from topple.geometry.transforms import azimuth_vector
from topple.solid.prisms import centre_of_mass, point_moments

_NEGLIGIBLE_SHIFT = 1e-5  # Of the size.
_SAFETY = 5  # A reading is judged unless the angle has this many times its swing to spare.
# How far a print's estimate is from PrusaSlicer's G-code; see docs/measurements.md. The centre's are of the height.
_SIDEWAYS_ERROR, _UPWARD_ERROR, _MASS_ERROR = 0.003, 0.006, 0.05


class Reading(NamedTuple):
    reason: str
    stability: Stability


def other_readings(body: Body, stability: Stability) -> Iterator[Reading]:
    """Yield how the body would behave under each doubt that moves its centre of mass enough to matter."""
    settings = body.settings
    spare = abs((stability.tip_angle_deg or settings.min_angle_deg) - settings.min_angle_deg)
    for reason, other in other_moments(body, stability):
        shift = (centre_of_mass(other) - centre_of_mass(body.moments)) * body.scale
        distance = math.hypot(*shift)
        swing = math.degrees(math.atan2(distance, stability.extent.centre_height))
        if distance >= _NEGLIGIBLE_SHIFT * body.solid.diagonal * body.scale and _SAFETY * swing >= spare:
            points = stability.points - shift
            yield Reading(reason, judge_stability(points, body.frame, settings.min_angle_deg, settings.lean_limit_deg))


def other_moments(body: Body, stability: Stability) -> Iterator[tuple[str, Floats]]:
    """Yield a reason and the body's moment matrix (4, 4) for each doubt about its mesh, and then about its print."""
    for doubt in body.solid.doubts:
        other = body.moments + doubt.change * body.own_grams / body.solid.volume
        if other[0, 0] > 0:
            yield doubt.reason, other
    yield from _print_errors(body, stability)


def _print_errors(body: Body, stability: Stability) -> Iterator[tuple[str, Floats]]:
    """Yield the moments with the print's centre moved by the estimate's error, and with its mass changed by that.

    The centre moves straight down, down and away from the fall, and up and to each other side. Only infill is in
    doubt, so the error dwindles as the print nears solid.
    """
    printing, air = body.settings.printing, body.solid_moments[0, 0] - body.grams
    if not printing or not printing.infill_percent or air <= 0:
        return
    doubt = min(air / body.own_grams, 1)
    places = np.reshape([weight.position for weight in body.weights], (-1, 3)) / body.scale - body.solid.origin
    added = point_moments(places, np.array([weight.grams for weight in body.weights]))
    own, height = body.moments - added, body.solid.size[body.sizing.up_index]
    for turn, aside, rise in ((0, 1, 1), (180, 1, -1), (90, 1, 1), (270, 1, 1), (0, 0, -1)):
        shift = aside * _SIDEWAYS_ERROR * azimuth_vector(stability.azimuth_deg + turn) + [0, 0, rise * _UPWARD_ERROR]
        move = np.eye(4)
        move[1:, 0] = shift @ body.frame * height * doubt
        yield "A slicer may put the centre of mass slightly elsewhere", move @ own @ move.T + added
    if body.weights:
        for sign, word in ((1, "heavier"), (-1, "lighter")):
            yield f"A slicer may make the print a little {word}", own * (1 + sign * _MASS_ERROR * doubt) + added
