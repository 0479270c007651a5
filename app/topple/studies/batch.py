"""Checking many files at once, each in a process that can crash without harm to the rest."""

import os
import signal
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topple.analysis.result import Outcome
from topple.analysis.settings import Settings
from topple.common.choices import MODEL_SUFFIXES
from topple.common.errors import ToppleError, error_message
from topple.common.number_format import format_count
from topple.common.progress import checkpoint
from topple.common.saving import save

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


Task = Callable[[str], Outcome]


def find_models(names: Iterable[str]) -> list[str]:
    """Files as they are given, and the models in and under folders, by name. Hidden ones are passed over."""
    files = []
    for name in names:
        found = []
        for folder, folders, inside in os.walk(name, onerror=lambda error: found.append(error.filename)):  # noqa: B023
            checkpoint()
            folders[:] = sorted(each for each in folders if not each.startswith((".", "__MACOSX")))
            models = [each for each in sorted(inside) if each.lower().endswith(MODEL_SUFFIXES) and each[0] != "."]
            found += [str(Path(folder, each)) for each in models]
        files += found or [name]
    return files


def check_file(file: str, settings: Settings, with_pictures: bool = False) -> Outcome:
    from topple.analysis.check import check_model
    from topple.analysis.model import open_model

    try:
        check = check_model(open_model(file, settings), settings)
        if not with_pictures:
            return Outcome(file, check.result)
        from topple.report.pictures import pictures_of

        return Outcome(file, check.result, pictures=pictures_of(check))
    except Exception as error:  # noqa: BLE001 - One file must not stop the rest.
        return Outcome(file, error=error_message(error))


def copy_standing(outcomes: Iterable[Outcome], folder: Path) -> str:
    """Copy the models that stand, replacing nothing, and say what was done."""
    standing = [Path(o.file) for o in outcomes if o.result and o.result.stands and not o.result.too_close_to_call]
    for source in standing:
        checkpoint("Copying")
        names = (f"{source.stem}-{number}{source.suffix}" if number > 1 else source.name for number in count(1))
        try:
            save(next(folder / name for name in names if not (folder / name).exists()), source.read_bytes())
        except OSError as error:
            raise ToppleError(f"Cannot copy {source} ({error.strerror}); check the folder again.") from error
    remark = " A .gltf file also needs its .bin file." * any(path.suffix.lower() == ".gltf" for path in standing)
    return f"Copied {format_count(len(standing), 'model')} to {folder}.{remark}"


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_all(task: Task, files: Sequence[str], jobs: int) -> Generator[tuple[int, Outcome], None, None]:
    """Each file's index and outcome, as they come. Closing the generator stops the work at once."""
    from multiprocessing import get_context
    from multiprocessing.connection import wait

    context, waiting = get_context("spawn"), list(reversed(range(len(files))))
    workers: dict[Any, Any] = {}
    busy: dict[Any, int] = {}

    def retire(pipe: Any) -> None:
        process = workers.pop(pipe)
        process.kill()
        process.join()
        pipe.close()

    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                if not (pipe := next((each for each in workers if each not in busy), None)):
                    pipe, far_end = context.Pipe()
                    process = context.Process(target=_serve, args=(far_end, task), daemon=True)
                    process.start()
                    workers[pipe] = process
                    far_end.close()
                busy[pipe] = waiting.pop()
                with suppress(OSError):  # If it has died, reading from it says so.
                    pipe.send(files[busy[pipe]])
            checkpoint()
            ready: list[Any] = wait(list(busy), timeout=0.05)
            for pipe in ready:
                index = busy.pop(pipe)
                try:
                    outcome = pipe.recv()
                except (EOFError, OSError):
                    retire(pipe)
                    outcome = Outcome(
                        files[index], error="Checking it crashed, perhaps for lack of memory; try it alone."
                    )
                yield index, outcome
    finally:
        for pipe in list(workers):
            retire(pipe)


def _serve(pipe: "Connection", task: Task) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when to stop.
    with suppress(EOFError, OSError):
        while True:
            pipe.send(task(pipe.recv()))
