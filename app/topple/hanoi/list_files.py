"""Tells files of moves from models."""

import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from topple.common.choices import LIST_SUFFIXES, MODEL_SUFFIXES

_MOST_FOLDERS = 500  # That are looked into, so that dropping a whole disk does not hold up the window.


def are_move_lists(paths: Sequence[Path]) -> bool:
    """Return whether some files, with those in and under any folders, include lists of moves and no models."""
    names = [path.name for path in paths if not path.is_dir()]
    if not all(name.lower().endswith(LIST_SUFFIXES) for name in names):
        return False
    for path in paths:
        names += [name for _, _, inside in islice(os.walk(path), _MOST_FOLDERS) for name in inside]
    names = [name.lower() for name in names]
    return any(name.endswith(LIST_SUFFIXES) for name in names) and not any(
        name.endswith(MODEL_SUFFIXES) for name in names
    )
