"""Results as CSV, a row for each file, or for each object of a file that has several."""

from collections.abc import Iterable

from topple.analysis.result import Outcome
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
)  # New columns go last, so that none moves.
_VECTORS = ("size", "center_of_mass")


def csv_table(outcomes: Iterable[Outcome]) -> bytes:
    columns = [f"{key}_{axis}" for key in _VECTORS for axis in "xyz"]
    rows = []
    for outcome, result in ((each, own) for each in outcomes for own in each.rows):
        row: dict[str, object] = {"error": outcome.error}
        if result:
            row |= result.to_dict() | dict(zip(columns, result.size + result.center_of_mass, strict=True))
            row["warnings"] = " ".join(result.warnings)
            row["suggestions"] = "; ".join(suggestion_as_option(each).removeprefix("--") for each in result.suggestions)
            row["assumed"] = " ".join(result.assumed)
        rows.append(row | {"file": outcome.file})
    return csv_bytes(["file", *_KEYS, *columns, *_KEYS_AFTER, *_KEYS_LAST], rows)
