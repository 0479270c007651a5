"""Writes CSV that a spreadsheet opens in the right encoding, and of which it runs nothing."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence


def csv_bytes(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """Return a table with a heading. A row's other keys are left out, and its missing ones are empty."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows([_guard_formula(row.get(column)) for column in columns] for row in rows)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")  # The mark tells Excel the encoding.


def _guard_formula(value: object) -> object:
    """Return a cell, with a quote in front if it is a text that begins like a formula."""
    if isinstance(value, str) and (value.lstrip().startswith(tuple("=+-@")) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return value
