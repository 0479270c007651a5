"""Judging tip tests. A test is passed if no foot lifts, so rocking onto something else earns nothing.

With the plumb line a margin m inside what carries weight, and the centre of mass at a height h, a foot lifts at a tilt
of atan(m / h), or under a level push of W m / H at a height H. The body is taken to be kept from sliding.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.settings.tip_tests import TipTest, parse_test
from topple.analysis.verdict.sides import side_with_axes
from topple.balance.polygons import nearest_edge, outward_normals
from topple.balance.stability import Stability
from topple.geometry.arrays import Floats
from topple.geometry.transforms import azimuth_vector

GRAVITY = 9.80665
_ROUNDING = 1e-7  # What is achieved may be short of what is required by this share.


class Lift(NamedTuple):
    """Where a foot first lifts. A body that leans or tips has no margin."""

    margin: float
    azimuth_deg: float


def first_lift(stability: Stability) -> Lift:
    if stability.feet is None or stability.leans:
        return Lift(0.0, stability.azimuth_deg if stability.feet is None else stability.settle_azimuth_deg)
    margin, (x, y) = nearest_edge(stability.firm_polygon)
    is_inside = margin > 1e-9 * stability.extent.height
    return Lift(margin, math.degrees(math.atan2(y, x)) % 360) if is_inside else Lift(0.0, stability.azimuth_deg)


def lift_angles_deg(stability: Stability, azimuths_deg: Floats) -> Floats:
    """Return, for each azimuth, the tilt of the floor towards it at which a foot of a body that stays up lifts."""
    if len(polygon := stability.firm_polygon) < 3:
        return np.zeros(len(azimuths_deg))
    normals = outward_normals(polygon)
    ahead = np.array([azimuth_vector(each)[:2] for each in azimuths_deg]) @ normals.T
    reaches = np.where(ahead > 1e-12, (normals * polygon).sum(axis=1).clip(0) / ahead.clip(1e-12), np.inf).min(axis=1)
    degrees: Floats = np.degrees(np.arctan2(reaches, stability.extent.centre_height))
    return degrees


def judge_tests(body: Body, stability: Stability) -> list[dict[str, Any]]:
    """Return the outcome of each test in the settings, as a result lists it."""
    return [_judge(parse_test(each), body, stability) for each in body.settings.tests]


def loads_remarks(outcomes: Iterable[dict[str, Any]], top_mm: float) -> list[str]:
    """Return a warning for each push that is above the model."""
    above = (each for each in outcomes if (each["height_mm"] or 0) > 1.001 * top_mm)
    return [f"The test {each['test']} pushes above the top of the model." for each in above]


def _judge(test: TipTest, body: Body, stability: Stability) -> dict[str, Any]:
    margin, azimuth = first_lift(stability)
    height = None if test.unit == "deg" else test.height_mm or stability.extent.height * body.millimetres
    if height is None:
        achieved = (stability.lift_angle_deg or 0.0) if margin else 0.0
    else:
        achieved = margin * body.millimetres / height * (100 if test.unit == "%" else body.grams / 1000 * GRAVITY)
    direction = azimuth_vector(azimuth) @ stability.frame
    return {
        "test": str(test),
        "required": test.required,
        "achieved": achieved,
        "passed": bool(achieved >= test.required * (1 - _ROUNDING)),
        "unit": test.unit,
        "height_mm": height,
        "direction": direction.tolist(),
        "towards": side_with_axes(azimuth, direction),
    }
