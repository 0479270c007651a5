"""Temporary folders that remove themselves, or that a later run removes if theirs was killed."""

import os
import sys
import weakref
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

# A child process may be killed at any moment. So its parent names a place for its folders, and removes that.
PLACE_VARIABLE = "TOPPLE_SCRATCH"
_PREFIX = "topple-"
_MARK = ".in-use"  # A file in each folder, held until the folder is removed or its process ends.


class ScratchFolder:
    """A new, private folder, which is removed when nothing refers to this object any more, or at exit."""

    def __init__(self) -> None:
        from tempfile import mkdtemp

        _clear_once()
        self.path = Path(mkdtemp(prefix=_PREFIX, dir=os.environ.get(PLACE_VARIABLE)))
        mark = (self.path / _MARK).open("wb", buffering=0)
        self.remove = weakref.finalize(self, _remove, self.path, mark)
        with suppress(OSError):  # Where files cannot be locked the mark stays empty, and other runs leave it alone.
            _hold(mark)
            mark.write(b"1")


def clear_abandoned_folders() -> None:
    """Remove the folders of runs that were killed. Those of running programs are left alone."""
    from tempfile import gettempdir

    with suppress(OSError):
        for folder in list(Path(os.environ.get(PLACE_VARIABLE) or gettempdir()).glob(f"{_PREFIX}*")):
            with suppress(OSError):
                if not folder.is_symlink() and (folder / _MARK).stat().st_size:
                    with (folder / _MARK).open("r+b") as mark:
                        _hold(mark)
                    (folder / _MARK).unlink()  # Windows refuses this while another program has it open.
                    _remove(folder, mark)


_clear_once = cache(clear_abandoned_folders)


def scratch_for_child() -> ScratchFolder | None:
    """Return a place for a child's folders, or None if the system has none, which most work never needs."""
    with suppress(OSError):
        return ScratchFolder()
    return None


def _hold(mark: IO[bytes]) -> None:
    """Lock an open file, or raise OSError if another has locked it. On Windows, being open is enough."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(mark, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(path: Path, mark: IO[bytes]) -> None:
    from shutil import rmtree

    mark.close()
    rmtree(path, ignore_errors=True)
