"""Runs a reader in a child process, because a compiled library may crash and cannot otherwise be cancelled."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import TypeVar

from topple.common.errors import ToppleError
from topple.common.processes import Crashed, call_in_process
from topple.files.refusals import damaged, needs_extra

T = TypeVar("T")
_TIMEOUT_MINUTES = 10


def read_in_child_process(parse: Callable[..., T], data: bytes, *more: object, format_name: str, library: str) -> T:
    """Return `parse(data, *more)`, computed in a child process, which finds `parse` by its module and name.

    Raises ToppleError if the optional `library` is not installed, or the child refuses the file, crashes or times out.
    """
    if not find_spec(library):
        raise ToppleError(
            f"{needs_extra(format_name)}. If {library} will not install, it is not built for this Python; "
            "export the model as STL."
        )
    try:
        outcome = call_in_process(partial(parse, data, *more), 60 * _TIMEOUT_MINUTES)
    except TimeoutError:
        raise ToppleError(f"Reading it passed the limit of {_TIMEOUT_MINUTES} minutes; export it as STL.") from None
    if isinstance(outcome, Crashed):
        raise damaged(f"the {format_name} reader cannot make sense of it")
    return outcome
