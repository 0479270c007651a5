"""Finds the lists that a class has handed in, as files or as a folder for each student."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from topple.common.choices import LIST_SUFFIXES
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.hanoi.review import read_text

MAX_ENTRIES = 50_000  # Files and folders that are looked at, so that a whole disk is refused quickly.
_CLUTTER = ("__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini")
_TABLE_OF_MARKS = re.compile(rb"(\xef\xbb\xbf)?student[,;]file[,;]verdict[,;]")
_SUFFIXES = f"{', '.join(LIST_SUFFIXES[:-1])} or {LIST_SUFFIXES[-1]}"
_NAMES_SHOWN = 3


@dataclass(frozen=True)
class Submission:
    """A list that is to be marked. `read` returns its text, or raises ToppleError."""

    student: str
    file: str
    read: Callable[[], str]
    path: Path | None = None
    folder: Path | None = None  # The student's own folder, if the list was found in one.


@dataclass(frozen=True)
class Submissions:
    """The lists in name order, and sentences about any files that were passed over."""

    lists: Sequence[Submission]
    notes: Sequence[str] = ()

    @property
    def paths(self) -> list[Path]:
        return [each.path for each in self.lists if each.path]


def find_submissions(paths: Sequence[Path]) -> Submissions:
    """Return the files that are named, and the lists in and under the folders. Raises ToppleError if there are none."""
    found: list[Submission] = []
    others: list[Path] = []
    stems = Counter(path.stem for path in set(paths))
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises if access is denied.
            lists, loose = _search_folder(path, is_alone=len(paths) == 1)
            found += lists
            others += loose
        else:  # As in */output.txt, a name that several share does not tell whose it is.
            student = path.stem if stems[path.stem] == 1 else str(path)
            found.append(Submission(student, str(path), partial(read_text, path), path))
    lists = sorted({each.file: each for each in found}.values(), key=lambda each: (each.file.casefold(), each.file))
    if not lists:
        raise ToppleError(f"There are no lists of moves in {paths[0]}; their names must end in {_SUFFIXES}.")
    return Submissions(lists, passed_over(others, f"not {_SUFFIXES}"))


def _search_folder(folder: Path, is_alone: bool) -> tuple[list[Submission], list[Path]]:
    """Return a folder's lists, and its loose files that are neither a list nor of the same name as one.

    A sub-folder is a student's, and is returned even if it has no list, so that nobody goes missing.
    """
    lists, others, folders = [], [], set()
    for path, is_folder in _walk(folder):
        first, *below = path.relative_to(folder).parts
        if is_folder:
            folders.add(folder / first)
        elif path.suffix.lower() not in LIST_SUFFIXES:
            others += [] if below else [path]
        elif not _is_table_of_marks(path):
            student = first if below else path.stem
            student = student if is_alone else f"{folder.absolute().name}/{student}"
            lists.append(
                Submission(student, str(path), partial(read_text, path), path, folder / first if below else None)
            )
    students = {Path(each.file).stem for each in lists}
    empty = folders - {each.folder for each in lists} if lists else set() if is_alone else {folder}
    lists += [Submission(each.name, str(each), _refuse_empty_folder) for each in empty]
    return lists, sorted(path for path in others if path.stem not in students)


def _walk(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Yield each path under a folder, and whether it is a folder, except what is hidden or made by tools."""
    count = 0
    for parent, folders, files in os.walk(folder):
        checkpoint("Looking for lists")
        for names in (folders, files):
            names[:] = [name for name in names if not name.startswith(".") and name not in _CLUTTER]
            if (count := count + len(names)) > MAX_ENTRIES:
                raise ToppleError(f"{folder} holds over {MAX_ENTRIES:,} files; choose the folder of one class.")
            yield from ((Path(parent, name), names is folders) for name in names)


def _is_table_of_marks(path: Path) -> bool:
    """Return whether a file is the CSV of an earlier marking, which is often saved beside the lists."""
    try:
        if path.suffix.lower() != ".csv" or not path.is_file():
            return False
        with path.open("rb") as stream:
            return bool(_TABLE_OF_MARKS.match(stream.read(32)))
    except OSError:
        return False


def _refuse_empty_folder() -> str:
    raise ToppleError(f"There is no list of moves in this folder; its name must end in {_SUFFIXES}.")


def passed_over(paths: Sequence[Path], reason: str) -> list[str]:
    """Return a note that names the first few files that were left out, or no note if there are none."""
    names = ", ".join(path.name for path in paths[:_NAMES_SHOWN])
    more = f" and {len(paths) - _NAMES_SHOWN:,} more" if paths[_NAMES_SHOWN:] else ""
    return [f"Passed over {names}{more} ({reason})."] if paths else []
