"""Finds what each student of a class has handed in, in files, folders and zips."""

import io
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from topple.common.choices import LIST_SUFFIXES, ZIP_SUFFIX
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.zips import Member, check_unpacked_size, is_zip, on_disk, open_zip
from topple.hanoi.documents import MAX_FILE_BYTES, read_stream, read_text
from topple.hanoi.students import Student, is_from_a_course, split_suffix, students_of

MAX_ENTRIES = 50_000  # Files and folders that are looked at, so that a whole disk is refused quickly.
MAX_UNPACKED_BYTES = 200_000_000  # Of the lists in the zips of a class, together.
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini"}
_TABLE_OF_MARKS = re.compile(rb"(\xef\xbb\xbf)?student[,;]file[,;]verdict[,;]")
_KINDS = f"{', '.join(LIST_SUFFIXES)} or no suffix"
_SHOWN_WORK = (".png", ".jpg", ".jpeg", ".heic", ".gif", ".pdf", ".doc", ".odt", ".pages")
_NAMES_SHOWN = 3

Reader = Callable[[], str]
Files = dict[Path, Reader | None]  # None for a file of a kind that is not read.


@dataclass(frozen=True)
class Submission:
    """A list that is to be marked. `read` returns its text, or raises ToppleError."""

    student: str
    file: str
    read: Reader
    path: Path | None = None  # It may go through a zip.
    folder: Path | None = None  # The student's own folder, if the list was found in one.
    number: str = ""  # The student's number in Moodle or Canvas.


@dataclass(frozen=True)
class Submissions:
    """The lists in name order, and sentences about any files that were passed over."""

    lists: Sequence[Submission]
    notes: Sequence[str] = ()

    @property
    def paths(self) -> list[Path]:
        """The files on the disk that the lists come from."""
        return [on_disk(each.path) for each in self.lists if each.path]


def find_submissions(paths: Sequence[Path]) -> Submissions:
    """Return the files that are named, and the lists in the folders and zips. Raises ToppleError if there are none."""
    found: list[Submission] = []
    finder, stems = _Finder(), Counter(path.stem for path in set(paths))
    named = students_of([path.name for path in paths], ())
    for path in paths:
        if os.path.isdir(path) or is_zip(path):  # noqa: PTH112 - Path.is_dir raises if access is denied.
            lists = _by_student(*finder.search(path))
            if paths[1:]:
                name = named[path.name].name if is_zip(path) else path.absolute().name
                lists = [replace(each, student=f"{name}/{each.student}") for each in lists]
                lists = lists or [Submission(name, str(path), partial(_refuse_other_kinds, []), path)]
            found += lists
        else:  # As in */output.txt, a name that several share does not tell whose it is.
            student = named[path.name] if stems[path.stem] == 1 else Student(str(path))
            found.append(Submission(student.name, str(path), partial(read_text, path), path, None, student.number))
    lists = sorted({each.file: each for each in found}.values(), key=lambda each: (each.file.casefold(), each.file))
    if not lists:
        raise ToppleError(f"There are no lists of moves in {paths[0]}; they must have {_KINDS}.")
    return Submissions(lists)


def may_be_list(name: str) -> bool:
    """Return whether a file's name is of a kind that is read."""
    return split_suffix(name)[1] in ("", *LIST_SUFFIXES)


class _Finder:
    """Lists the files of folders and zips, and keeps count of what it unpacks."""

    def __init__(self) -> None:
        self._unpacked = 0

    def search(self, path: Path) -> tuple[Path, Files, list[Path]]:
        """Return the top of a class, the files under it, and its sub-folders, which may be empty."""
        if is_zip(path):
            files = self._unzip(path)
            return _inside_wrappers(path, files), files, []
        files, folders = {}, []
        for each, is_folder in _walk(path):
            if is_folder:
                folders += [each] if each.parent == path else []
            elif is_zip(each):
                files |= self._unzip_students(each, partial(self._unzip, each))
            elif not _is_table_of_marks(each):
                files[each] = partial(read_text, each) if may_be_list(each.name) else None
        top = _inside_wrappers(path, files) if len(folders) < 2 else path
        is_course = top != path and any(is_from_a_course(each.relative_to(top).parts[0]) for each in files)
        return (top, files, []) if is_course else (path, files, folders)

    def _unzip(self, path: Path, inner: str = "") -> Files:
        """Return the files in a zip and in the zips in it, or with `inner`, just those in the zip of that name."""
        files: Files = {}
        with open_zip(path, MAX_UNPACKED_BYTES, [inner]) as members:
            kept = {
                name: member
                for name, member in members.items()
                if name.startswith(inner) and _CLUTTER.isdisjoint(name.split("/"))
            }
            wanted = {name for name, each in kept.items() if may_be_list(Path(name).name)}
            self._unpacked += sum(kept[name].size for name in wanted if kept[name].size <= MAX_FILE_BYTES)
            check_unpacked_size(self._unpacked, MAX_UNPACKED_BYTES)
            for name, member in kept.items():
                if name.lower().endswith(ZIP_SUFFIX) and not inner:
                    files |= self._unzip_students(path / name, partial(self._unzip, path, f"{name}/"))
                else:
                    files[path / name] = _unpack(member, name) if name in wanted else None
        return files

    def _unzip_students(self, path: Path, unzip: Callable[[], Files]) -> Files:
        """Return the files in one student's zip. If it is bad, that is said in the student's row alone."""
        try:
            return unzip() or {path: None}
        except ToppleError as error:
            return {path: partial(_refuse, str(error))}


def _inside_wrappers(top: Path, files: Files) -> Path:
    """Return the folder that the students are in, past any that hold nothing else, as Google Drive adds."""
    while len(names := {each.relative_to(top).parts[0] for each in files}) == 1:
        if is_from_a_course(name := names.pop()) or top / name in files:
            break
        top /= name
    return top


def _unpack(member: Member, name: str) -> Reader:
    stream = io.BytesIO()
    try:
        check_unpacked_size(member.size, MAX_FILE_BYTES)
        member.copy_to(stream)
    except ToppleError as error:
        return partial(_refuse, str(error))
    return lambda: read_stream(io.BytesIO(stream.getvalue()), name)


def _by_student(top: Path, files: Files, folders: list[Path]) -> list[Submission]:
    """Return each student's lists, or one that cannot be read for a student with none, so that nobody goes missing."""
    firsts = {path: path.relative_to(top).parts[0] for path in [*files, *folders]}
    below = {first for path, first in firsts.items() if path.parent != top} | {each.name for each in folders}
    below = {name for name in below if not name.lower().endswith(ZIP_SUFFIX)}
    students = students_of(set(firsts.values()) - below, below)
    if not any(files.values()) and not any(each.number for each in students.values()):
        return []
    handed_in: dict[Student, list[Path]] = defaultdict(list)
    for path, first in firsts.items():
        handed_in[students[first]].append(path)
    lists = []
    for (name, number), paths in handed_in.items():
        own = [
            Submission(name, str(path), read, path, None if path.parent == top else top / firsts[path], number)
            for path in paths
            if (read := files.get(path))
        ]
        if own[1:] and not number:  # The folder may be a group's, in which a picture is somebody's only file.
            stems = {Path(each.file).with_suffix("") for each in own}
            own += [
                replace(own[0], file=str(path), path=path, read=partial(_refuse_other_kinds, [path]))
                for path in paths
                if path.suffix.lower() in _SHOWN_WORK and path.with_suffix("") not in stems
            ]
        place = top / firsts[paths[0]]
        refuse = partial(_refuse_other_kinds, sorted(path for path in paths if path in files))
        lists += own or [Submission(name, str(place), refuse, place, None, number)]
    return lists


def _walk(folder: Path) -> Iterator[tuple[Path, bool]]:
    """Yield each path under a folder, and whether it is a folder, except what is hidden or made by tools."""
    count = 0
    for parent, folders, files in os.walk(folder):
        checkpoint("Looking for lists")
        for names in (folders, files):
            names[:] = [name for name in names if not name.startswith((".", "~$")) and name not in _CLUTTER]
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


def _refuse(message: str) -> str:
    raise ToppleError(message)


def _refuse_other_kinds(paths: Sequence[Path]) -> str:
    what = f"only {_some_names(paths)}; look at it yourself" if paths else "nor anything else"
    raise ToppleError(f"There is no list of moves, {what}. A list has {_KINDS}.")


def _some_names(paths: Sequence[Path]) -> str:
    more = f" and {len(paths) - _NAMES_SHOWN:,} more" if paths[_NAMES_SHOWN:] else ""
    return ", ".join(path.name for path in paths[:_NAMES_SHOWN]) + more


def passed_over(paths: Sequence[Path], reason: str) -> list[str]:
    """Return a note that names the first few files that were left out, or no note if there are none."""
    return [f"Passed over {_some_names(paths)} ({reason})."] if paths else []
