"""Judging the other reasonable readings of a repaired mesh or a print, to see whether the verdict is a close call."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.balance.hull import convex_hull
from topple.balance.stability import Stability, judge_stability
from topple.geometry.arrays import Floats, subsample
from topple.geometry.transforms import azimuth_vector
from topple.solid.prisms import centre_of_mass, point_moments
from topple.solid.solid import Solid

_SLIGHT_LOSS = 0.1  # Of the volume. A reading that takes away less is not worth the cost of a hull.
_HULL_SAMPLE = 10_007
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
    solid = body.solid
    by_shape = body.own_grams - sum(each[0, 0] for each in body.scales.links.values())  # A link has its inertial.
    density = by_shape / solid.volume
    for doubt in solid.doubts if by_shape > 1e-9 * body.own_grams else ():
        if _is_possible(solid, doubt.change):
            # What infill or materials make uneven goes in step with the volume, or it would swamp a light remainder.
            own = (body.moments - _weight_moments(body)) * by_shape / body.own_grams
            uneven = own - density * solid.moments
            lost = max(-doubt.change[0, 0] / solid.volume, 0)
            yield doubt.reason, body.moments + density * doubt.change - lost * uneven
    yield from _print_errors(body, stability)


def _is_possible(solid: Solid, change: Floats) -> bool:
    """Return whether a change leaves a real body: what remains must have mass, and its centre within the hull.

    A dent that is deeper than a flat thing is thick, for one, takes away what was never there.
    """
    if change[0, 0] > -_SLIGHT_LOSS * solid.volume:
        return True
    if (rest := solid.moments + change)[0, 0] <= 0:
        return False
    points = np.vstack([centre_of_mass(rest), subsample(solid.vertices, _HULL_SAMPLE)])
    return 0 not in convex_hull(points).facets


def _weight_moments(body: Body) -> Floats:
    """Return the moments (4, 4) of the added weights, in the solid's coordinates."""
    places = np.reshape([weight.position for weight in body.weights], (-1, 3)) / body.scale - body.solid.origin
    return point_moments(places, np.array([weight.grams for weight in body.weights]))


def _print_errors(body: Body, stability: Stability) -> Iterator[tuple[str, Floats]]:
    """Yield the moments with the print's centre moved by the estimate's error, and with its mass changed by that.

    The centre moves straight down, down and away from the fall, and up and to each other side. Only infill is in
    doubt, so the error dwindles as the print nears solid.
    """
    printing, air = body.settings.printing, body.solid_moments[0, 0] - body.grams
    if not printing or not printing.infill_percent or air <= 0:
        return
    doubt = min(air / body.own_grams, 1)
    added = _weight_moments(body)
    own, height = body.moments - added, body.solid.size[body.sizing.up_index]
    for turn, aside, rise in ((0, 1, 1), (180, 1, -1), (90, 1, 1), (270, 1, 1), (0, 0, -1)):
        shift = aside * _SIDEWAYS_ERROR * azimuth_vector(stability.azimuth_deg + turn) + [0, 0, rise * _UPWARD_ERROR]
        move = np.eye(4)
        move[1:, 0] = shift @ body.frame * height * doubt
        yield "A slicer may put the centre of mass slightly elsewhere", move @ own @ move.T + added
    if body.weights:
        for sign, word in ((1, "heavier"), (-1, "lighter")):
            yield f"A slicer may make the print a little {word}", own * (1 + sign * _MASS_ERROR * doubt) + added
