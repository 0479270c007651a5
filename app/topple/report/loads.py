"""Tip tests and parts, in words and as rows."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from topple.analysis.shape.linkage import Linkage
from topple.analysis.verdict.mass_range import Limits
from topple.analysis.verdict.result import Result
from topple.common.choices import MILLIMETRES
from topple.common.number_format import (
    format_count,
    format_first,
    format_length,
    format_mass,
    format_number,
    format_si,
    format_volume,
)
from topple.report.sentences import format_point, headline

Test = Mapping[str, Any]  # One of a result's `tests`.
TEST_COLUMNS = ("Test", "Required", "Achieved", "Towards", "Outcome")
CASE_COLUMNS = ("Load case", "Outcome", "Closest call")
JOINT_COLUMNS = ("Joint", "Kind", "Axis", "Through", "Limits", "Rides on")
PART_COLUMNS = ("Part", "Volume", "Mass", "Centre")
HOW_TESTS_ARE_JUDGED = (
    "A test is passed if no foot lifts, with the model kept from sliding. One that leans or tips fails."
)


def amount(value: float, unit: str) -> str:
    """Return a tilt, a force, or a share of the weight."""
    if unit == "N":
        return format_si(value, "N")
    return f"{format_number(round(value, 2), 4)}{'°' if unit == 'deg' else '%'}"


def name_of_test(test: Test) -> str:
    """Return the kind of test, with its side if it has one, and a push's height."""
    side = f" to the {test['side']}" if test.get("side") else ""
    return f"Tilt{side}" if test["unit"] == "deg" else f"Push{side} at {format_length(test['height_mm'])}"


def cells_of_test(test: Test) -> tuple[str, ...]:
    """Return a row under `TEST_COLUMNS`."""
    of_weight = " of its weight" if test["unit"] == "%" else ""
    required, achieved = (amount(test[key], test["unit"]) for key in ("required", "achieved"))
    return name_of_test(test), required + of_weight, achieved, test["towards"], "Passed" if test["passed"] else "Failed"


def sentence_of_test(test: Test) -> str:
    """Return what was required, what was achieved, and the worst direction."""
    name, required, achieved, towards, outcome = cells_of_test(test)
    lifts = f"A foot lifts at {achieved}" if test["achieved"] else "It does not stand squarely to begin with, and goes"
    return f"{outcome}: {name.lower()}, {required}. {lifts} towards the {towards}."


def tests_in_brief(result: Result) -> str:
    """Return a sentence that counts the tests that fail, or says why it fails without one; nothing if it has none."""
    failed, count = sum(not each["passed"] for each in result.tests), len(result.tests)
    if not count:
        return ""
    if failed:
        return "It fails its test." if count == 1 else f"It fails {failed} of {format_count(count, 'test')}."
    passes = (
        "It passes its test" if count == 1 else "It passes both tests" if count == 2 else f"It passes all {count} tests"
    )
    if result.passes:
        return f"{passes}."
    if others := [each.object or "" for each in result.objects if not all(test["passed"] for test in each.tests)]:
        return f"{passes}, but {format_first(others, 3)} {'does' if len(others) == 1 else 'do'} not."
    return (
        f"{passes}, but {'is not steady enough for a strict check' if result.stands else 'misses the minimum angle'}."
    )


def cells_of_case(result: Result) -> tuple[str, str, str]:
    """Return a row under `CASE_COLUMNS`: the test with the least to spare, unless the tip angle has less."""
    return result.case or "", headline(result, brief=True), _closest_call(result)


def _closest_call(result: Result) -> str:
    if (angle := result.tip_angle_deg) is None:
        return "It falls by itself"
    if test := min(result.tests, key=lambda each: each["achieved"] / each["required"], default=None):
        is_closer = test["achieved"] * result.min_angle_deg <= angle * test["required"]
        if is_closer or not test["passed"]:
            return f"{amount(test['achieved'], test['unit'])}, needs {amount(test['required'], test['unit'])}"
    if not result.stands:
        angle = math.floor(round(angle * 10, 6)) / 10  # Rounded down, or it could seem to be enough.
    minimum = f", minimum {result.min_angle_deg:g}°" if result.tests or not result.stands else ""
    return f"Tips at {angle:.1f}°{minimum}"


def cases_in_brief(cases: Sequence[Result]) -> str:
    """Return a sentence that counts the load cases that fail."""
    if failed := sum(not each.passes for each in cases):
        return f"It fails {failed} of {format_count(len(cases), 'load case')}."
    return "It passes every load case."


def mass_range_in_words(result: Result, limits: Limits | None = None) -> str:
    """Return a sentence on the masses that will do for the weight that was solved for; nothing if none was."""
    if result.solved_mass_g is None:
        return ""
    takes = "keeps its feet down at" if result.has_doors else "survives"
    aim = "passes its tests" if result.tests else f"{takes} a tilt of {result.min_angle_deg:g}°"
    if result.mass_range_g is None:
        return f"There is no mass at that place with which it {aim}. The figures are without one."
    figures = f"The figures are with {_exact_mass(result.solved_mass_g)}."
    if "mass" in result.assumed:
        own = format_mass(result.mass_g - result.solved_mass_g, 2)
        figures += f" The limit rests on its being solid PLA, {own} without that weight; give its real mass."
    if limits and result.tests:
        angle = f"minimum angle of {result.min_angle_deg:g}°" + " with no foot lifted" * result.has_doors
        return f"{_what_governs(limits, angle)} {figures}"
    said = f"It {aim} with {_allowed(result.mass_range_g)} at that place. {figures}"
    return said if result.stands else f"{said} The limit is the tests' alone, and leaves out the minimum angle."


def _what_governs(limits: Limits, angle: str) -> str:
    """Return the masses that pass both the tests and the minimum angle, and which of the two sets the limit."""
    assert limits.tests
    tests, both = _allowed(limits.tests), limits.overall
    if not (both and limits.angle):
        return f"It passes its tests with {tests} at that place, but no such mass meets the {angle}."
    said = f"It passes with {_allowed(both)} at that place."
    if both == limits.angle == limits.tests:
        return f"{said} That holds for its tests and for the {angle}."
    if both == limits.tests:
        return f"{said} The tests govern; the {angle} alone would allow {_allowed(limits.angle)}."
    governs = "governs" if both == limits.angle else "governs one end"
    return f"{said} The {angle} {governs}; the tests alone would allow {tests}."


def _allowed(masses: Sequence[float | None]) -> str:
    least, most = masses
    bounds = [f"{word} {_exact_mass(grams)}" for word, grams in (("at least", least), ("at most", most)) if grams]
    return " and ".join(bounds) or ("any mass" if most is None else "no added mass")


def _exact_mass(grams: float) -> str:
    """Return a limit with all its digits, as a rounded one could be on the wrong side."""
    return f"{grams / 1000:.9g} kg" if grams >= 1000 else f"{grams:.9g} g"


def part_rows(result: Result) -> list[tuple[str, ...]]:
    """Return a row under `PART_COLUMNS` for each part that is not negative."""
    return [
        (
            each["part"],
            format_volume(each["volume"] * MILLIMETRES[result.units] ** 3),
            format_mass(each["mass_g"]),
            f"{format_point(each['center_of_mass'], max(result.size))} {result.units}",
        )
        for each in result.part_figures
        if each["center_of_mass"]
    ]


def joint_rows(linkage: Linkage, size: float) -> tuple[tuple[str, ...], ...]:
    """Return a row under `JOINT_COLUMNS` for each joint, with all of them at 0. `size` sets a place's digits."""
    rows = []
    for joint in linkage.joints:
        unit = linkage.unit_of(joint)
        limits = f"{format_number(joint.low)}{unit} to {format_number(joint.high)}{unit}"
        limits = f"Follows {joint.mimic.joint}" if joint.mimic else "None" if joint.is_endless else limits
        place = f"{format_point(joint.point, size)} {linkage.units}" if joint.kind == "hinge" else ""
        axis = ", ".join(format_number(round(each, 4)) for each in joint.axis)
        rows.append((joint.name, joint.kind.capitalize(), axis, place, limits, joint.parent or ""))
    return tuple(rows)
