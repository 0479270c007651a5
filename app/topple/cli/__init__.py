"""The `topple` command: picks the subcommand, and turns errors into messages and exit codes."""

import io
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from topple.common.errors import error_message

COMMANDS = ("check", "poses", "fix", "hanoi")
ERROR, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words and words[0] in COMMANDS else "window"
    # Our matrices are thin. More BLAS threads only cost start-up time, and fight with --jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A file's name may not fit the terminal's encoding.
            stream.reconfigure(errors="backslashreplace")
    try:
        code: int = import_module(f"topple.cli.{command}").run(words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader has seen enough. But 0 must not claim that a model stands.
        stop_printing()
        return 0 if command == "hanoi" else ERROR
    except Exception as error:  # noqa: BLE001 - The one place where errors become messages.
        complain(error_message(error))
        return ERROR
    return code


def stop_printing() -> None:
    """Send standard output nowhere, so that nothing more is flushed into a pipe that has closed."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: str) -> None:
    print(f"topple: {printable(message)}", file=sys.stderr)


def refuse(file: str, why: str, as_json: bool) -> int:
    """Say why a file cannot be used, also as JSON if that is asked for, and return the exit code."""
    complain(f"{file}: {why}")
    if as_json:
        print(json.dumps({"file": file, "error": why}), flush=True)
    return ERROR


def printable(text: str) -> str:
    """Return text from a file or its name, without control characters that would steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)
