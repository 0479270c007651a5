"""Gives marks as the fields of JSON, and as CSV."""

from pathlib import Path

from topple.common.saving import save
from topple.common.spreadsheet import csv_bytes
from topple.hanoi.marking import ClassMarks, Mark
from topple.hanoi.rules import move_fields

# The first three are how `submissions` knows this table from a student's list.
_COLUMNS = (
    *("student", "file", "verdict", "solves", "disks", "goal", "legal_moves", "minimum_moves"),
    *("first_illegal_move", "first_wasted_move", "bugs", "diagnosis", "remarks", "notes", "error", "unsure"),
)


def mark_fields(mark: Mark, marked: ClassMarks) -> dict[str, object]:
    """Return one mark of a class as JSON gives it."""
    own = mark.submission
    fields: dict[str, object] = {"file": own.file, "student": own.student, "verdict": mark.verdict}
    fields["unsure"] = mark.unsure
    if not (reviewed := mark.review):
        fields |= {"remarks": mark.remarks} if mark.ruling else {}
        return {**fields, "solves": mark.solves, "error": mark.error}
    diagnosis = mark.diagnosis
    return {
        **fields,
        "solves": mark.solves,
        "disks": len(reviewed.start),
        "goal": reviewed.goal,
        "position": reviewed.position_at(reviewed.total_moves),
        "legal_moves": reviewed.total_moves,
        "minimum_moves": str(reviewed.distance(reviewed.start, reviewed.goal)),
        "first_illegal_move": reviewed.total_moves + 1 if reviewed.illegal else None,
        "first_wasted_move": None if reviewed.wasted_step is None else reviewed.wasted_step + 1,
        "expected_move": move_fields(diagnosis.expected) if diagnosis else None,
        "bugs": [bug.name for bug in diagnosis.bugs] if diagnosis else [],
        "diagnosis": diagnosis.in_words() if diagnosis else [],
        "remarks": [*reviewed.findings(), *mark.doubts, *mark.remarks],
        "notes": list(marked.notes),
    }


def save_marks(path: Path, marked: ClassMarks) -> None:
    """Write a CSV with a row for each list. Raises ToppleError if it cannot, or if `path` is one of the lists."""
    rows = [
        {
            key: (" or " if key == "bugs" else " ").join(value) if isinstance(value, list) else value
            for key, value in mark_fields(mark, marked).items()
        }
        for mark in marked.marks
    ]
    save(path, csv_bytes(_COLUMNS, rows), marked.submissions.paths)
