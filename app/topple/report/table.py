"""Results as CSV, a row for each file, or for each object of a file that has several."""

from collections.abc import Iterable

from topple.analysis.verdict.result import Outcome
from topple.common.spreadsheet import csv_bytes
from topple.report.assumptions import suggestion_as_option

_KEYS = ("verdict", "tip_angle_deg", "settle_angle_deg", "mass_g", "volume", "units", "up", "push_force_n")
_KEYS_AFTER = ("falls_towards", "confidence", "too_close_to_call")
_KEYS_LAST = (
    "warnings",
    "error",
    "leans",
    "lift_angle_deg",
    "object",
    "suggestions",
    "assumed",
    "tests_passed",
    "tests_failed",
)  # New columns go last, so that none moves.
_MASS_RANGE = ("least_mass_g", "most_mass_g")
_VECTORS = ("size", "center_of_mass")


def csv_table(outcomes: Iterable[Outcome]) -> bytes:
    columns = [f"{key}_{axis}" for key in _VECTORS for axis in "xyz"]
    rows = []
    for outcome, result in ((each, own) for each in outcomes for own in each.rows_of_all_cases):
        row: dict[str, object] = {"error": outcome.error}
        if result:
            row |= result.to_dict() | dict(zip(columns, result.size + result.center_of_mass, strict=True))
            row["warnings"] = " ".join(result.warnings)
            row["suggestions"] = "; ".join(suggestion_as_option(each).removeprefix("--") for each in result.suggestions)
            row["assumed"] = " ".join(result.assumed)
            row |= dict(zip(_MASS_RANGE, result.mass_range_g or (), strict=False))
            for key, passed in (("tests_passed", True), ("tests_failed", False)):
                row[key] = " ".join(each["test"] for each in result.tests if each["passed"] == passed)
        rows.append(row | {"file": outcome.file})
    solved = _MASS_RANGE if any(row.get("solved_mass_g") is not None for row in rows) else ()
    return csv_bytes(["file", *_KEYS, *columns, *_KEYS_AFTER, *_KEYS_LAST, *_case_column(rows), *solved], rows)


def parts_table(outcomes: Iterable[Outcome]) -> bytes:
    """Return a table with a row for each part of each object."""
    centre = [f"center_of_mass_{axis}" for axis in "xyz"]
    rows = [
        part
        | dict(zip(centre, part["center_of_mass"] or (), strict=False))
        | {"file": outcome.file, "object": result.object, "units": result.units, "case": result.case}
        for outcome in outcomes
        for result in filter(None, outcome.rows_of_all_cases)
        for part in result.part_figures
    ]
    return csv_bytes(["file", "object", "part", "volume", "mass_g", *centre, "units", *_case_column(rows)], rows)


def _case_column(rows: Iterable[dict[str, object]]) -> list[str]:
    return ["case"] if any(row.get("case") for row in rows) else []
