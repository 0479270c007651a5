"""Runs a reader in a child process, because a compiled library may crash and cannot otherwise be cancelled.

The parent writes the file's bytes into a temporary folder and runs this module there. The child writes back the
pickled mesh, or the pickled ToppleError.
"""

import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.refusals import damaged, needs_extra
from topple.geometry.mesh import Mesh

_TIMEOUT_SECONDS = 600
_INPUT_FILE, _OUTPUT_FILE = "source", "answer"


def read_in_child_process(parse: Callable[[bytes], Mesh], data: bytes, *, format_name: str, library: str) -> Mesh:
    """Return `parse(data)`, computed in a child process, which finds `parse` by its module and name.

    Raises ToppleError if the optional `library` is not installed, or the child refuses the file, crashes or times out.
    """
    if not find_spec(library):
        raise needs_extra(format_name)
    with tempfile.TemporaryDirectory(prefix="topple-") as folder:
        Path(folder, _INPUT_FILE).write_bytes(data)
        command, quiet = [sys.executable, "-P", "-m", __name__, parse.__module__, parse.__name__], subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet) as child:
            try:
                _wait_for_exit(child)
            finally:
                child.kill()
        if child.returncode:
            raise damaged(f"the {format_name} reader cannot make sense of it")
        outcome: Mesh | ToppleError = pickle.loads(Path(folder, _OUTPUT_FILE).read_bytes())
    if isinstance(outcome, ToppleError):
        raise outcome
    return outcome


def _wait_for_exit(child: "subprocess.Popen[bytes]") -> None:
    """Wait until the child ends. Raises if the work is cancelled or the time limit passes first."""
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    while child.poll() is None:
        checkpoint()
        if time.monotonic() > deadline:
            raise ToppleError(f"Reading it passed the limit of {_TIMEOUT_SECONDS // 60} minutes; export it as STL.")
        time.sleep(0.01)


def _child_main(module: str, function: str) -> None:
    """Parse the input file, write the outcome, and exit without running the library's destructors."""
    parse = getattr(import_module(module), function)
    outcome: Mesh | ToppleError
    try:
        outcome = parse(Path(_INPUT_FILE).read_bytes())
    except ToppleError as error:
        outcome = error
    Path(_OUTPUT_FILE).write_bytes(pickle.dumps(outcome))
    os._exit(0)


if __name__ == "__main__":
    _child_main(*sys.argv[1:])
