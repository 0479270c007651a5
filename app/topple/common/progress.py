"""Lets slow work say what it is doing and be stopped, without passing a callback through every function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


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
