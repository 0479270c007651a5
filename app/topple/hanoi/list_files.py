"""Tells files of moves from models."""

import os
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from topple.common.choices import LIST_SUFFIXES, MODEL_SUFFIXES, ZIP_SUFFIX
from topple.common.errors import ToppleError
from topple.common.zips import is_zip, open_zip
from topple.hanoi.students import is_from_a_course

_MOST_FOLDERS = 500  # That are looked into, so that dropping a whole disk does not hold up the window.
_WITH_A_MODEL = ("readme", "licen", "attribution")  # How the texts in a model's download are named.


def are_move_lists(paths: Sequence[Path]) -> bool:
    """Return whether some files, with those in any folders and zips, include lists of moves and no models."""
    names = [path.name for path in paths if not path.is_dir() and not is_zip(path)]
    if not all(name.lower().endswith(LIST_SUFFIXES) for name in names):
        return False
    for path in paths:
        names += [name for _, _, inside in islice(os.walk(path), _MOST_FOLDERS) for name in inside]
        names += _names_in_zip(path) if is_zip(path) else []
    is_course = any(map(is_from_a_course, names))
    names = [name.lower() for name in names]
    has_lists = is_course or any(name.endswith(LIST_SUFFIXES) for name in names)
    return has_lists and not any(name.endswith(MODEL_SUFFIXES) for name in names)


def _names_in_zip(path: Path) -> list[str]:
    """Return the names in a zip without unpacking it, or none if it is damaged or may hold models in further zips."""
    with suppress(ToppleError), open_zip(path, 0, ()) as members:
        names = [name for name in members if not Path(name).name.lower().startswith(_WITH_A_MODEL)]
        if any(map(is_from_a_course, names)) or not any(name.lower().endswith(ZIP_SUFFIX) for name in names):
            return names
    return []
