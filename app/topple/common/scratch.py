"""Temporary folders that remove themselves."""

import os
import weakref
from contextlib import suppress
from pathlib import Path

# A child process may be killed at any moment. So its parent names a place for its folders, and removes that.
PLACE_VARIABLE = "TOPPLE_SCRATCH"


class ScratchFolder:
    """A new, private folder, which is removed when nothing refers to this object any more, or at exit."""

    def __init__(self) -> None:
        from tempfile import mkdtemp

        self.path = Path(mkdtemp(prefix="topple-", dir=os.environ.get(PLACE_VARIABLE)))
        self.remove = weakref.finalize(self, _remove, self.path)


def scratch_for_child() -> ScratchFolder | None:
    """Return a place for a child's folders, or None if the system has none, which most work never needs."""
    with suppress(OSError):
        return ScratchFolder()
    return None


def _remove(path: Path) -> None:
    from shutil import rmtree

    rmtree(path, ignore_errors=True)
