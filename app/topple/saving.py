"""Writing a file so that nothing is lost."""

import os
from collections.abc import Iterable
from pathlib import Path

from topple.errors import ToppleError


def check_target(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a target that cannot be written, or that is one of the inputs under any name."""
    if path.is_dir():
        raise ToppleError(f"{path} is a folder; give a file name.")
    if not path.parent.is_dir():
        raise ToppleError(f"The folder {path.parent} does not exist; make it, or choose another.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise ToppleError(f"{path} is the input, which Topple never replaces; choose another name.")


def save(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> None:
    """Write through a temporary file, so that `path` holds either all the old or all the new content."""
    temporary = path.parent / f".topple-{os.urandom(6).hex()}.tmp"
    try:
        check_target(path, inputs)
        try:
            with temporary.open("xb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise ToppleError(f"Cannot write {path} ({error.strerror}); choose another place.") from error
