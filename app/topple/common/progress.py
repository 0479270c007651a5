"""Lets slow work say what it is doing and be stopped, without passing a callback through every function."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_POLL_SECONDS = 0.05  # How often a waiting thread looks whether it has been cancelled.


class Cancelled(BaseException):
    """Raised by a listener to stop the work. Like KeyboardInterrupt, it passes through error handlers."""


def checkpoint(stage: str = "") -> None:
    """Mark a place where the work may stop; `stage` names a new stage for the user."""
    if listener := _listener.get():
        listener(stage)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Call `listener` at each checkpoint that this thread passes."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def one_stage(stage: str) -> Iterator[None]:
    """Let everything inside count as this stage, whatever it calls itself."""
    outer = _listener.get() or (lambda _: None)
    with listening(lambda _: outer(stage)):
        yield


def run_abandonable(work: Callable[[], T]) -> T:
    """Return what `work` gives, passing checkpoints meanwhile. It is for a long library call that has none.

    The call runs in a thread, so it must release Python's lock, and change nothing that is shared. After Cancel or
    Ctrl+C it runs to its end unheeded, but does not keep the program from exiting.
    """
    results, errors = list[T](), list[BaseException]()
    done = threading.Event()

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:  # noqa: BLE001 - It is raised again in the caller's thread.
            errors.append(error)
        done.set()

    checkpoint()
    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    while not done.wait(_POLL_SECONDS):
        checkpoint()
    thread.join()
    if errors:
        raise errors.pop()
    return results[0]
