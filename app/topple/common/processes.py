"""Calls functions in child processes, which may crash or be stopped without harm.

`multiprocessing` is not used, as its workers run the caller's script again unless that has a `__main__` guard, and
as it cannot wait for more than about 60 of them on Windows.
"""

import math
import operator
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.scratch import PLACE_VARIABLE, ScratchFolder, scratch_for_child

T = TypeVar("T")
R = TypeVar("R")
_POLL_SECONDS = 0.05
# The child gets the parent's import path first, so that it finds Topple wherever the parent did.
_START = f"import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); import {__name__} as own; own.serve()"


class Crashed:
    """Stands for the answer of a process that died."""


class CannotStartError(ToppleError):
    """A child process could not be started, which says nothing about the input."""


def core_count() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def call_in_process(function: Callable[[], R], timeout_s: float = math.inf) -> R | Crashed:
    """Return what a picklable function returns in a child process. It raises as `map_in_processes` does."""
    return dict(map_in_processes(operator.call, [function], 1, timeout_s))[0]


def map_in_processes(
    task: Callable[[T], R], items: Sequence[T], jobs: int, timeout_s: float = math.inf
) -> Generator[tuple[int, R | Crashed], None, None]:
    """Yield each item's index and answer as they come. Closing the generator stops the work at once.

    The task, the items and the answers are pickled, so the task must be a function of some module. Raises any
    ToppleError that the task raises, CannotStartError, or TimeoutError if the whole takes longer than `timeout_s`.
    """
    waiting, answers = SimpleQueue[tuple[int, T]](), SimpleQueue[tuple[int, Any]]()
    for numbered in enumerate(items):
        waiting.put(numbered)
    workers = [_Worker(task, waiting, answers) for _ in range(min(jobs, len(items)))]
    try:
        left, deadline = len(items), time.monotonic() + timeout_s
        while left:
            checkpoint()
            if time.monotonic() > deadline:
                raise TimeoutError
            try:
                index, answer = answers.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if isinstance(answer, ToppleError):
                raise answer
            left -= 1
            yield index, answer
    finally:
        for worker in workers:
            worker.stop()


class _Worker:
    """A thread that feeds items to one process, and starts another if that one dies."""

    def __init__(
        self, task: Callable[[T], R], waiting: SimpleQueue[tuple[int, T]], answers: SimpleQueue[tuple[int, Any]]
    ) -> None:
        self._task, self._waiting, self._answers = task, waiting, answers
        self._process: subprocess.Popen[bytes] | None = None
        self._scratch: ScratchFolder | None = None
        self._is_stopped, self._lock = False, threading.Lock()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
            if self._process:
                self._process.kill()
        self._thread.join()

    def _run(self) -> None:
        with suppress(Empty):
            while not self._is_stopped:
                index, item = self._waiting.get_nowait()
                try:
                    if not self._process:
                        self._start_process()
                    self._answers.put((index, self._ask(item)))
                except Exception as error:  # noqa: BLE001 - However it failed, the caller is waiting for an answer.
                    self._end_process()
                    self._answers.put((index, error if isinstance(error, CannotStartError) else Crashed()))
        self._end_process()

    def _start_process(self) -> None:
        """Start a child, and wait until it has loaded the task."""
        try:
            with self._lock:
                if self._is_stopped:
                    return
                self._scratch = scratch_for_child()
                place = {PLACE_VARIABLE: str(self._scratch.path)} if self._scratch else {}
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env={"OPENBLAS_NUM_THREADS": "1", **os.environ, **place},
                    start_new_session=True,  # So that Ctrl+C stops only the parent, which then stops the child.
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            self._ask(sys.path, self._task)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            why = getattr(error, "strerror", None) if self._process is None else "it ended without an answer"
            raise CannotStartError(
                f"Topple cannot start a second process with {sys.executable} ({why}); "
                "close other programs, or install Topple again."
            ) from error

    def _ask(self, *messages: object) -> Any:
        """Send messages to the child, and return its reply."""
        assert self._process and self._process.stdin and self._process.stdout
        for message in messages:
            pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def _end_process(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()
        if self._scratch:
            self._scratch.remove()


def serve() -> None:
    """In the child, answer the parent's items until its pipe closes."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the replies.
    task, answer = pickle.load(requests), None  # The first reply only says that the child is ready.
    while True:
        pickle.dump(answer, replies)
        replies.flush()
        if not requests.peek(1):  # type: ignore[union-attr]
            os._exit(0)  # Some libraries crash in their destructors.
        try:
            answer = None  # Free the last one first.
            answer = task(pickle.load(requests))
        except ToppleError as error:
            answer = error
