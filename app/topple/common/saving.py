"""Writing a file so that nothing is lost."""

import os
from collections.abc import Iterable
from pathlib import Path

from topple.common.errors import ToppleError

Stamp = tuple[int, int] | None


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a target that cannot be written, or that is one of the inputs under any name."""
    if path.exists() and not path.is_file():
        raise ToppleError(f"{path} is a folder, a pipe or a device; give the name of a file.")
    if not path.parent.is_dir():
        raise ToppleError(f"The folder {path.parent} does not exist; make it, or choose another.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise ToppleError(f"{path} is the input, which Topple never replaces; choose another name.")


def save(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    """Write through a temporary file, so that `path` holds either all the old or all the new content."""
    try:
        check_target(path, inputs)
        real = Path(os.path.realpath(path))  # A link stays a link.
        temporary = real.parent / f".topple-{os.urandom(6).hex()}.tmp"
        try:
            with temporary.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if real.exists():
                temporary.chmod(real.stat().st_mode)
            temporary.replace(real)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise ToppleError(f"Cannot write {path} ({error.strerror}); choose another place.") from error


def file_stamp(path: Path) -> Stamp:
    """Return a file's time and size, which change when it is saved; None if it cannot be seen."""
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_mtime_ns, facts.st_size
