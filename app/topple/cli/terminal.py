"""What differs between the terminals and shells of Linux, macOS and Windows."""

import codecs
import errno
import glob
import io
import os
import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from topple.common.windows_files import is_windows

_PLAIN = {"°": " deg", "×": "x", "−": "-", "–": "-", "³": "^3", "²": "^2", "…": "...", "·": "-", "µ": "u", "→": "->"}
_ERRORS = "topple-plain"
_BAR_WIDTH = 30


def prepare_streams() -> None:
    """Make printing safe where there is no console, as under pythonw, or where its code page lacks a character.

    On Windows a pipe or a file gets UTF-8, as Python's choice is a code page that cannot spell most names.
    """
    codecs.register_error(_ERRORS, _plain_stand_in)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8", errors=_ERRORS))  # noqa: SIM115, PTH123
        elif isinstance(stream, io.TextIOWrapper):
            wants_utf8 = is_windows() and not stream.isatty() and not os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding="utf-8" if wants_utf8 else None, errors=_ERRORS)


def is_closed_pipe(error: BaseException) -> bool:
    """Return whether an error from printing means that the reader has gone. Windows reports that as EINVAL."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (is_windows() and is_invalid)


def is_full_disk(error: BaseException) -> bool:
    """Return whether an error means that there is no room for the output."""
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def stop_printing() -> None:
    """Send standard output nowhere, so that nothing more is flushed into a closed pipe or a full disk."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def expand_patterns(names: Iterable[str]) -> list[str]:
    """Return the names with patterns such as `*.stl` expanded, which Windows' shells leave to the program.

    A name that exists is never a pattern, and one that matches nothing is kept, so that it gets its own error.
    """

    def expand(name: str) -> list[str]:
        if os.path.lexists(name) or not {"*", "?"} & set(name):
            return [name]
        return sorted(glob.glob(name.replace("[", "[[]"), recursive=True)) or [name]  # noqa: PTH207

    return [found for name in names for found in expand(name)]


def quote_for_shell(words: Iterable[str]) -> str:
    """Return words as they must be typed. On Windows that is double quotes, which cmd and PowerShell both take."""
    if not is_windows():
        return shlex.join(words)
    return " ".join(
        word if re.fullmatch(r"[\w=\\/:-]+", word) else '"' + word.replace('"', '""') + '"' for word in words
    )


def printable(text: str) -> str:
    """Return text from a file or its name, without control characters that would steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)


def _plain_stand_in(error: UnicodeError) -> tuple[str, int]:
    """Spell a character in ASCII: as people would type it, or without its accent, or else by its number."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _PLAIN.get(character) or bare or character.encode("ascii", "backslashreplace").decode(), error.start + 1


@contextmanager
def printing(may_stop: bool) -> Iterator[None]:
    """If `may_stop`, a reader that closes the pipe only ends the printing, as there are still files to write."""
    try:
        yield
    except OSError as error:
        if not (may_stop and is_closed_pipe(error)):
            raise
        stop_printing()


def show_progress(done: int | None, total: int) -> None:
    """Draw a bar, on a terminal only. None wipes the bar, so that a line can be printed."""
    if sys.stderr.isatty():
        bar = "" if done is None else f"[{'#' * (_BAR_WIDTH * done // total):.<{_BAR_WIDTH}}] {done:,} of {total:,}"
        print(f"\r{bar:<{_BAR_WIDTH + 26}}\r", end="", file=sys.stderr, flush=True)
