"""What a fix must reach: the minimum angle and every test, all expressed as angles that a search can compare.

A foot lifts under a push F at a height H, on a body of weight W whose centre of mass is at a height h, just as it does
under a tilt of atan(F H / (W h)).
"""

import math

import numpy as np

from topple.analysis.verdict.check import Check
from topple.analysis.verdict.result import Result
from topple.analysis.verdict.tests import GRAVITY
from topple.common.choices import TARGETS_DEG
from topple.geometry.arrays import Floats

_LITTLE_DEG = 2.0  # A print can differ from its model by about this much.


def meets_target(result: Result) -> bool:
    """Return whether the model is steady and passes its tests."""
    return result.is_steady and result.passes


def target_deg(check: Check) -> float:
    """Return the tilt that the body must survive to reach its minimum angle and pass its tests."""
    return float(_test_deg(check, check.result.min_angle_deg))


def target_rise_deg(check: Check, grams: Floats, centre_heights: Floats, lift: float = 0.0) -> Floats:
    """Return how far the target rises (n) with other masses (n) and heights of the centre (n), and a higher top."""
    return _test_deg(check, check.result.min_angle_deg, grams, centre_heights, lift) - target_deg(check)


def spare_deg(check: Check, rocks: bool = False) -> float:
    """Return the degrees by which the body passes its target, however its mesh is read; negative if it falls short.

    It goes on falling for a body that tips, leans or `rocks`, so that a search can tell which is nearest to standing.
    """
    result = check.result
    if result.tip_angle_deg is None or result.leans or rocks:
        overhang = abs(math.degrees(math.atan2(result.margin, check.stability.extent.centre_height)))
        return -overhang - 0.01 - target_deg(check)
    spare = (check.least_tip_angle_deg or 0.0) - result.min_angle_deg
    return min(spare, (result.lift_angle_deg or 0.0) - float(_test_deg(check, 0))) if result.tests else spare


def _test_deg(
    check: Check, least_deg: float, grams: Floats | None = None, centre_heights: Floats | None = None, lift: float = 0.0
) -> Floats:
    """Return the tilt that is as hard as the hardest test, or `least_deg` if that is more."""
    extent, angle = check.stability.extent, np.array(least_deg)
    newtons = (check.body.grams if grams is None else grams) / 1000 * GRAVITY
    for test in check.result.tests:
        tilt = test["required"]
        if height := test["height_mm"]:
            height += lift if math.isclose(height, extent.height) else 0
            moment = test["required"] / (100 if test["unit"] == "%" else newtons) * height
            tilt = np.degrees(np.arctan2(moment, extent.centre_height if centre_heights is None else centre_heights))
        angle = np.maximum(angle, tilt)
    return angle


def steadier_target_deg(result: Result) -> float | None:
    """Return the next usual target for a model that meets its own by little, or would not do for a shelf; else None."""
    angle = result.tip_angle_deg or 0
    if not meets_target(result) or angle >= max(result.min_angle_deg + _LITTLE_DEG, min(TARGETS_DEG.values())):
        return None
    return min((each for each in TARGETS_DEG.values() if each > angle), default=None)
