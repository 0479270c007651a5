"""Tells whose a file is, from the names that Moodle, Canvas and Google Classroom give to what is handed in."""

import re
from collections.abc import Collection
from typing import NamedTuple

_MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")
_CANVAS = re.compile(r"([^\W\d_][^_]*)_(?:LATE_|late_)?(\d+)_(?:\d+_|(?:text|link)\.html)")
_SUFFIX = re.compile(r"(?<=.)\.[A-Za-z0-9]{1,5}$")


class Student(NamedTuple):
    """A student's name, and the number by which the school's system tells namesakes apart, if it gave one."""

    name: str
    number: str = ""


def split_suffix(name: str) -> tuple[str, str]:
    """Return a file's name without its suffix, and the suffix in lower case. "Ann B. Lee" has none."""
    found = _SUFFIX.search(name)
    return (name[: found.start()], found[0].lower()) if found else (name, "")


def is_from_a_course(name: str) -> bool:
    """Return whether a file or folder is named as Moodle or Canvas name them."""
    return bool(_MOODLE.match(name) or _CANVAS.match(name))


def students_of(files: Collection[str], folders: Collection[str]) -> dict[str, Student]:
    """Return the student for each name of a file or folder at the top of a class."""
    plain = {name: split_suffix(name)[0] for name in files} | {name: name for name in folders}
    students = {name: Student(stem) for name, stem in plain.items()}
    # Classroom joins the student and the title with a dash. The title is the side that is the same for all.
    pairs = {name: stem.split(" - ", 1) for name, stem in plain.items() if " - " in stem}
    kinds = [len({pair[side] for pair in pairs.values()}) for side in (0, 1)]
    if min(kinds) == 1 < max(kinds):
        students |= {name: Student(pair[kinds[0] == 1]) for name, pair in pairs.items()}
    canvas = {name: Student(*found.groups()) for name in plain if (found := _CANVAS.match(name))}
    if len(canvas) == 1 or len({each.name for each in canvas.values()}) > 1:  # Not lab_3_1_ann and lab_3_2_bob.
        students |= canvas
    return students | {name: Student(*found.groups()) for name in plain if (found := _MOODLE.match(name))}
