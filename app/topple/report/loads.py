"""Tip tests and parts, in words and as rows."""

from collections.abc import Mapping
from typing import Any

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
from topple.report.sentences import format_point

Test = Mapping[str, Any]  # One of a result's `tests`.
TEST_COLUMNS = ("Test", "Required", "Achieved", "Worst direction", "Outcome")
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
    return "Tilt" if test["unit"] == "deg" else f"Push at {format_length(test['height_mm'])}"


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
