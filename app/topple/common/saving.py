"""Writing a file so that nothing is lost."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from topple.common.errors import ToppleError
from topple.common.windows_files import fault_in_name, is_held_open

Stamp = tuple[int, int] | None


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a target that cannot be written, or that is one of the inputs under any name. It is left as it is."""
    with _temporary_for(path, inputs) as (temporary, _), temporary.open("xb"):
        pass


def save(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    """Write through a temporary file, so that `path` holds either all the old or all the new content."""
    with _temporary_for(path, inputs) as (temporary, real):
        with temporary.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if real.exists():
            temporary.chmod(real.stat().st_mode)
        temporary.replace(real)


def save_as_new(path: Path, content: bytes) -> Path:
    """Write a file that the user has not named, under a numbered name if that one is taken, and return its path."""
    save(free := unused_path(path), content)
    return free


def unused_path(path: Path, taken: Collection[Path] = ()) -> Path:
    """Return the path or, if it exists or is `taken`, the first like it with a number that is neither."""
    numbered = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(each for each in numbered if each not in taken and not each.exists())


@contextmanager
def _temporary_for(path: Path, inputs: Iterable[Path]) -> Iterator[tuple[Path, Path]]:
    """Give an unused name beside the target, and the target with its links followed. Failures get a message."""
    if fault := fault_in_name(path.name):
        raise ToppleError(f"Cannot write {path}, as {fault}; choose another name.")
    try:
        if path.exists() and not path.is_file():
            raise ToppleError(f"{path} is a folder, a pipe or a device; give the name of a file.")
        if not path.parent.is_dir():
            raise ToppleError(f"The folder {path.parent} does not exist; make it, or choose another.")
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise ToppleError(f"{path} is an input, which Topple never replaces; choose another name.")
        if is_held_open(path):
            raise ToppleError(f"{path} is open in another program; close it there, or choose another name.")
        if path.exists():  # It may be read-only.
            path.open("r+b").close()
        real = Path(os.path.realpath(path))
        temporary = real.parent / f".topple-{os.urandom(6).hex()}.tmp"
        try:
            yield temporary, real
        finally:
            with suppress(OSError):
                temporary.unlink()
    except OSError as error:
        raise ToppleError(f"Cannot write {path} ({error.strerror}); choose another name or place.") from error


def file_stamp(path: Path) -> Stamp:
    """Return a file's time and size, which change when it is saved; None if it cannot be seen."""
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_mtime_ns, facts.st_size


def file_sha256(path: Path) -> str | None:
    """Return the hash of a file's content, or None if it cannot be read."""
    import hashlib

    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None
