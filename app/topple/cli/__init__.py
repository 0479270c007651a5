"""The `topple` command: picks the subcommand, and turns errors into messages and exit codes."""

import atexit
import gc
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from topple.cli.terminal import expand_patterns, is_closed_pipe, is_full_disk, prepare_streams, printable, stop_printing
from topple.common.errors import ToppleError, error_message

COMMANDS = ("check", "poses", "fix", "frames", "hanoi")
ERROR, INTERRUPTED = 2, 130
_OBJECTS_PER_COLLECTION = 100_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit code."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    command = words.pop(0) if words and words[0] in COMMANDS else "window"
    # Our matrices are thin. More BLAS threads only cost start-up time, and fight with --jobs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    if arguments is None and command != "window":  # The process is ours, and short-lived.
        _collect_garbage_seldom()
    try:
        code: int = import_module(f"topple.cli.{command}").run(words)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:  # noqa: BLE001 - The one place where errors become messages.
        if is_closed_pipe(error):  # The reader has seen enough. But 0 must not claim that a model stands.
            stop_printing()
            return 0 if command == "hanoi" else ERROR
        if is_full_disk(error):
            stop_printing()
            complain("The output cannot be written, as the disk is full; free some space, or send it elsewhere.")
        else:
            complain(error_message(error))
        return ERROR
    return code


def _collect_garbage_seldom() -> None:
    """Spare the collector its passes over the loaded modules, as they load and at exit, which find next to nothing."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)


def one_model(names: list[str], together: bool) -> list[str] | str:
    """Return the one file that names or patterns stand for or, if they are to be taken together, the list of them."""
    first, *more = expand_patterns(names)
    if more and not together:
        raise ToppleError(f"{' '.join(names[:3])} makes {1 + len(more):,} files; give one, or add --together.")
    return [first, *more] if more else first


def complain(message: str) -> None:
    print(f"topple: {printable(message)}", file=sys.stderr)


def refuse(file: str, why: str, as_json: bool) -> int:
    """Say why a file cannot be used, also as JSON if that is asked for, and return the exit code."""
    complain(f"{file}: {why}")
    if as_json:
        print(json.dumps({"file": file, "error": why}), flush=True)
    return ERROR
