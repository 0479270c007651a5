"""Implements `topple hanoi --review`, which marks one list of moves or those of a class."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from topple.cli import ERROR, complain
from topple.cli.terminal import expand_patterns, printable
from topple.common.saving import check_target
from topple.hanoi.assignment import Assignment
from topple.hanoi.documents import read_stream
from topple.hanoi.mark_table import mark_fields, save_marks
from topple.hanoi.marking import ClassMarks, Mark, mark_class
from topple.hanoi.submissions import Submission, Submissions, find_submissions

_WIDEST_NAME = 40  # A longer name pushes its own row along, and not the whole table.


def run_review(names: Sequence[str], assignment: Assignment, table: Path | None, as_json: bool) -> int:
    """Mark files and folders. Returns 0 if all solve the puzzle, 2 if any cannot be read, and otherwise 1."""
    submissions = _find(names)
    if table:
        check_target(table, submissions.paths)
    marked = mark_class(submissions, assignment)
    if table:  # First, so that a reader who closes the pipe does not lose it.
        save_marks(table, marked)
    for mark in marked.marks:
        if mark.error:
            complain(mark.error if mark.submission.file in mark.error else f"{mark.submission.file}: {mark.error}")
    if as_json:
        lines = [json.dumps(mark_fields(mark, marked)) for mark in marked.marks]
    elif len(marked.marks) > 1:
        lines = _class_in_words(marked)
    else:
        lines = [*_list_in_words(marked.marks[0]), *marked.notes]
    sys.stdout.writelines(f"{printable(line)}\n" for line in lines)
    return max(int(not mark.review.solves) if mark.review else ERROR for mark in marked.marks)


def _find(names: Sequence[str]) -> Submissions:
    """Return the lists that the names stand for, with standard input first if one of them is -."""
    paths = [Path(name) for name in expand_patterns(names) if name != "-"]
    found = find_submissions(paths) if paths else Submissions([])
    piped = [Submission("-", "-", lambda: read_stream(sys.stdin.buffer))] if "-" in names else []
    return Submissions([*piped, *found.lists], found.notes)


def _list_in_words(mark: Mark) -> list[str]:
    if not (reviewed := mark.review):
        return []
    return [
        *reviewed.findings(),
        *(f"Unsure: {doubt}" for doubt in mark.doubts),
        *mark.remarks,
        *(mark.diagnosis.in_words() if mark.diagnosis else []),
        f"The goal is {reviewed.goal}.",
    ]


def _class_in_words(marked: ClassMarks) -> list[str]:
    """Return a table with a row for each list, then the tally and the notes."""
    rows = [("Student", "Verdict", "Detail")]
    rows += [
        (mark.submission.student, mark.headline, mark.error or " ".join(mark.doubts) or mark.summary)
        for mark in marked.marks
    ]
    names, verdicts = (min(max(len(row[index]) for row in rows), _WIDEST_NAME) for index in (0, 1))
    table = [f"{student:<{names}}  {verdict:<{verdicts}}  {detail}" for student, verdict, detail in rows]
    return [*table, "", f"{marked.tally()}.", *marked.notes]
