"""Judging tip tests. A test is passed if no foot lifts, so rocking onto something else earns nothing.

With the plumb line a margin m inside what carries weight, and the centre of mass at a height h, a foot lifts at a tilt
of atan(m / h), or under a level push of W m / H at a height H. The body is taken to be kept from sliding.
"""

from collections.abc import Collection
from typing import Any

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.settings.tip_tests import SIDES, TipTest, parse_test
from topple.analysis.verdict.sides import side_with_axes
from topple.balance.stability import Stability
from topple.balance.tilt import Limits, Minimum
from topple.common.number_format import format_length, format_mass
from topple.geometry.transforms import azimuth_vector

GRAVITY = 9.80665
_AT_THE_FOOT = 0.02  # Of the height.
_ROUNDING = 1e-7  # What is achieved may be short of what is required by this share.


def first_lift(stability: Stability) -> Limits:
    """Return the least tilt and push that lift a foot. Both are 0 if it tips, leans, or has lifted one already."""
    if stability.feet and stability.is_on_its_feet:
        return stability.feet.to_lift
    none = Minimum(0.0, stability.settle_azimuth_deg if stability.feet else stability.azimuth_deg)
    return Limits(none, none)


def limit_of(test: TipTest, stability: Stability) -> Minimum:
    """Return the tilt, or the push's moment arm, that lifts a foot towards a test's side or else the worst one."""
    feet, is_tilt = stability.feet, test.unit == "deg"
    if test.side is None or not (feet and stability.is_on_its_feet):
        return first_lift(stability).tilt if is_tilt else first_lift(stability).arm
    measure, azimuth = feet.tilts_deg if is_tilt else feet.arms, SIDES[test.side]
    return Minimum(float(measure(np.array([azimuth]), to_lift=True)[0]), azimuth)


def judge_tests(body: Body, stability: Stability) -> list[dict[str, Any]]:
    """Return the outcome of each test in the settings, as a result lists it."""
    return [_judge(parse_test(each), body, stability) for each in body.settings.tests]


def loads_remarks(body: Body, outcomes: Collection[dict[str, Any]], top_mm: float) -> list[str]:
    """Return a warning for each push that is above the model or at its very foot, and for a mass that is a guess."""
    pushes = [(each["test"], each["height_mm"]) for each in outcomes if each["height_mm"]]
    said = [f"The test {test} pushes above the top of the model." for test, at in pushes if at > 1.001 * top_mm]
    said += [
        f"The test {test} pushes only {format_length(at)} above the floor; check that height's unit."
        for test, at in pushes
        if at < _AT_THE_FOOT * top_mm
    ]
    if is_mass_assumed(body):
        guess = format_mass(body.grams)
        said.append(f"A push in newtons depends on the mass, and {guess} is that of solid PLA; give the real one.")
    return said


def is_mass_assumed(body: Body) -> bool:
    """Return whether a test depends on the body's mass, though nothing has been said of what it is made of."""
    return is_solid_plastic(body) and any(parse_test(each).unit == "N" for each in body.settings.tests)


def is_solid_plastic(body: Body) -> bool:
    """Return whether it is weighed as solid PLA only because neither the user nor its file has said otherwise."""
    given = body.settings
    is_said = given.mass_g or given.part_masses or given.material or given.density or given.part_materials
    return not (is_said or given.printing or body.scales.links or body.model.mesh.is_gcode)


def _judge(test: TipTest, body: Body, stability: Stability) -> dict[str, Any]:
    achieved, azimuth = limit_of(test, stability)
    height = None if test.unit == "deg" else test.height_mm or stability.extent.height * body.millimetres
    if height is not None:
        achieved *= body.millimetres / height * (100 if test.unit == "%" else body.grams / 1000 * GRAVITY)
    direction = azimuth_vector(azimuth) @ stability.frame
    return {
        "test": str(test),
        "required": test.required,
        "achieved": achieved,
        "passed": bool(achieved >= test.required * (1 - _ROUNDING)),
        "unit": test.unit,
        "height_mm": height,
        "side": test.side,
        "direction": direction.tolist(),
        "towards": side_with_axes(azimuth, direction),
    }
