"""Holds the pseudocode of each kind of call, and says which line a call is on."""

from collections.abc import Sequence
from typing import NamedTuple

from topple.hanoi.debugger import is_base_case
from topple.hanoi.solution import Frame, Solution


class Line(NamedTuple):
    """A line of pseudocode, and the name of the phase that it carries out."""

    code: str
    phase_name: str


Listing = tuple[Line, ...]


def _listing(*body: tuple[str, str]) -> Listing:
    lines = [("if n = 0: return", "base case"), *body, ("return", "done")]
    return (Line("hanoi(n, src, dst, via):", ""), *(Line(f"  {code}", name) for code, name in lines))


DIRECT = _listing(
    ("hanoi(n-1, src, via, dst)", "clear the way"),
    ("move n from src to dst", "move the disk"),
    ("hanoi(n-1, via, dst, src)", "rebuild"),
)
STOPOVER = _listing(
    ("hanoi(n-1, src, dst, via)", "clear the way"),
    ("move n from src to via", "move halfway"),
    ("hanoi(n-1, dst, src, via)", "clear again"),
    ("move n from via to dst", "move the disk"),
    ("hanoi(n-1, src, dst, via)", "rebuild"),
)
PARKING = _listing(
    ("hanoi(top k, src, via)", "clear the way"),
    ("hanoi(the rest, src, dst)", "a peg fewer"),
    ("hanoi(top k, via, dst)", "rebuild"),
)


def listing_of(frames: Sequence[Frame], index: int) -> Listing:
    """Return the pseudocode of one of the calls on a stack. A base case, which fits any, keeps its caller's."""
    frame = frames[index - 1] if is_base_case(frames[index].call) else frames[index]
    call = frame.call
    return STOPOVER if frame.phases == 5 else PARKING if call.spares[1:] and call.high > call.low + 1 else DIRECT


def longest_listing(solution: Solution) -> Listing:
    """Return the longest pseudocode that a solution's calls may have."""
    return PARKING if solution.pegs > 3 else DIRECT if solution.rules == "classic" else STOPOVER


def line_number(frame: Frame) -> int:
    """Return the index, in its listing, of the line that a call is on."""
    return frame.phase + 2
