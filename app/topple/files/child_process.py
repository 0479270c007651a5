"""Runs a reader in a child process, because a compiled library may crash and cannot otherwise be cancelled.

The parent writes the file's bytes into a temporary folder and runs this module there. The child writes back the
pickled answer, or the pickled ToppleError.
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
from typing import TypeVar

from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.refusals import damaged, needs_extra

_TIMEOUT_SECONDS = 600
T = TypeVar("T")
_INPUT_FILE, _ARGUMENTS_FILE, _OUTPUT_FILE = "source", "arguments", "answer"
# The child gets the parent's import path first, so that it finds Topple wherever the parent did.
_START = f"import sys; sys.path[:] = sys.argv[3:]; import {__name__} as own; own.serve(*sys.argv[1:3])"


def read_in_child_process(parse: Callable[..., T], data: bytes, *more: object, format_name: str, library: str) -> T:
    """Return `parse(data, *more)`, computed in a child process, which finds `parse` by its module and name.

    Raises ToppleError if the optional `library` is not installed, or the child refuses the file, crashes or times out.
    """
    if not find_spec(library):
        raise ToppleError(
            f"{needs_extra(format_name)}. If {library} will not install, it is not built for this Python; "
            "export the model as STL."
        )
    with tempfile.TemporaryDirectory(prefix="topple-") as folder:
        Path(folder, _INPUT_FILE).write_bytes(data)
        Path(folder, _ARGUMENTS_FILE).write_bytes(pickle.dumps(more))
        import_path = [str(Path(each).absolute()) for each in sys.path]
        with subprocess.Popen(
            [sys.executable, "-P", "-c", _START, parse.__module__, parse.__name__, *import_path],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child:
            try:
                _wait_for_exit(child)
            finally:
                child.kill()
        if child.returncode:
            raise damaged(f"the {format_name} reader cannot make sense of it")
        outcome: T | ToppleError = pickle.loads(Path(folder, _OUTPUT_FILE).read_bytes())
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


def serve(module: str, function: str) -> None:
    """In the child, parse the input file, write the outcome, and exit without running the library's destructors."""
    parse = getattr(import_module(module), function)
    outcome: object
    try:
        outcome = parse(Path(_INPUT_FILE).read_bytes(), *pickle.loads(Path(_ARGUMENTS_FILE).read_bytes()))
    except ToppleError as error:
        outcome = error
    Path(_OUTPUT_FILE).write_bytes(pickle.dumps(outcome))
    os._exit(0)
