"""Listing and reading a zip as it was downloaded, within limits that apply before anything is unpacked.

A file in a zip is named by a path that goes through it, as in `download.zip/files/pawn.stl`.
"""

import re
import stat
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING

from topple.common.choices import ZIP_SUFFIX
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.windows_files import is_held_open, why_unreadable

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

MAX_FILES = 50_000
MAX_ZIP_DEPTH = 3  # A zip, in a zip, in a zip.
_BLOCK_BYTES = 1 << 20
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800  # Bits of an entry's flags.
_STORED, _DEFLATED = 0, 8  # The methods for which zipfile bounds what one read unpacks.
_DAMAGED = "The zip is damaged or cut off; download it again."


@dataclass(frozen=True)
class Member:
    """A file in an open zip."""

    _archive: "ZipFile"
    _entry: "ZipInfo"

    @property
    def size(self) -> int:
        """How many bytes it unpacks to. No more than these are ever written."""
        return self._entry.file_size

    def copy_to(self, target: IO[bytes]) -> None:
        """Unpack it into a stream. Raises ToppleError if it is encrypted or damaged."""
        if self._entry.flag_bits & _ENCRYPTED:
            raise ToppleError("The zip is encrypted; unpack it with its password, and open what is inside.")
        if self._entry.compress_type not in (_STORED, _DEFLATED):
            raise ToppleError("The zip is packed by an unusual method; unpack it, and open what is inside.")
        for block in self._blocks():
            checkpoint("Unpacking")
            target.write(block)

    def _blocks(self) -> Iterator[bytes]:
        with _refusing_damage(), self._archive.open(self._entry) as stream:
            while block := stream.read(_BLOCK_BYTES):
                yield block


def is_zip(path: Path) -> bool:
    """Return whether a path is that of a zip on the disk."""
    with suppress(OSError):
        return path.suffix.lower() == ZIP_SUFFIX and path.is_file()
    return False


def on_disk(path: Path) -> Path:
    """Return the zip that a path goes through, or else the path itself."""
    return next(filter(is_zip, path.parents), path)


def name_in_zip(path: Path) -> str:
    """Return the part of a path that is inside a zip, with forward slashes; it is empty if the path is in none."""
    return "/".join(path.parts[len(on_disk(path).parts) :])


def check_unpacked_size(count: int, most_bytes: int) -> None:
    """Raise ToppleError if unpacking so many bytes would be past the limit."""
    if count > most_bytes:
        raise ToppleError(
            f"The zip would unpack to {count:,} bytes, past the limit of {most_bytes:,}; "
            "unpack it yourself, and open a smaller file."
        )


@contextmanager
def open_zip(path: Path, most_bytes: int, towards: Collection[str] | None = None) -> Iterator[dict[str, Member]]:
    """Give the files in a zip by name, in order, without folders, links, hidden files and `__MACOSX`.

    A name is relative and has no `..`, so it can be joined to a folder. A zip inside is listed as a folder would be;
    with `towards`, only if one of those names is in it. Such zips may unpack to `most_bytes` together. The caller
    checks the sizes of the files that it wants with `check_unpacked_size`.
    """
    from tempfile import TemporaryFile
    from zipfile import ZipFile

    members: dict[str, Member] = {}
    file_count = inner_bytes = 0

    def add(stream: IO[bytes], prefix: str, depth: int) -> None:
        nonlocal file_count, inner_bytes
        with _refusing_damage():
            archive = stack.enter_context(ZipFile(stream))
        if (file_count := file_count + len(archive.infolist())) > MAX_FILES:
            raise ToppleError(f"The zip holds more than {MAX_FILES:,} files; unpack it, and open those that you need.")
        found = {prefix + name: Member(archive, each) for each in archive.infolist() if (name := _safe_name(each))}
        zips = [name for name in found if name.lower().endswith(ZIP_SUFFIX) and depth < MAX_ZIP_DEPTH]
        inner = {
            name: found.pop(name)
            for name in zips
            if towards is None or any(each.startswith(f"{name}/") for each in towards)
        }
        members.update(found)
        check_unpacked_size(inner_bytes := inner_bytes + sum(each.size for each in inner.values()), most_bytes)
        for name, member in inner.items():
            member.copy_to(copy := stack.enter_context(TemporaryFile()))  # noqa: SIM115 - The stack closes it.
            add(copy, f"{name}/", depth + 1)

    with ExitStack() as stack:
        try:
            add(stack.enter_context(path.open("rb")), "", 1)
        except OSError as error:
            raise (ToppleError(why_unreadable(path, error)) if is_held_open(path) else cannot_unpack(error)) from error
        yield dict(sorted(members.items()))


def cannot_unpack(error: OSError) -> ToppleError:
    """Return the error for a zip that the system would not read, or find room for."""
    return ToppleError(
        f"The zip cannot be unpacked ({error.strerror}); check its permissions, and the room for temporary files."
    )


def _safe_name(entry: "ZipInfo") -> str:
    """Return an entry's name as a relative path that any system allows; it is empty if the entry is to be ignored."""
    name = entry.filename
    if not entry.flag_bits & _NAMED_IN_UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 and does not say so.
            name = name.encode("cp437").decode()
    parts = [re.sub(r'[\x00-\x1f<>:"|?*]', "_", each) for each in re.split(r"[/\\]", name) if each.strip(". ")]
    is_file = not name.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16)
    return "/".join(parts) if is_file and not any(each.startswith((".", "__MACOSX")) for each in parts) else ""


@contextmanager
def _refusing_damage() -> Iterator[None]:
    from zipfile import BadZipFile

    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError) as error:
        raise ToppleError(_DAMAGED) from error
