"""Holds the pseudocode of each kind of call, and says which line a call is on."""

from collections.abc import Sequence
from typing import NamedTuple

from topple.hanoi.debugger import is_base_case
from topple.hanoi.solution import Frame, Solution
from topple.hanoi.towers import Call, disks_to_park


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
PARKING = (
    Line("hanoi(n, src, dst, via, free):", ""),
    Line("  if n = 0: return", "base case"),
    Line("  k = best number to park", ""),
    Line("  hanoi(k, src, via, dst, free)", "clear the way"),
    Line("  if n = 1 or no peg is free:", ""),
    Line("    move disk from src to dst", "move the disk"),
    Line("  else: hanoi(n-k, src, dst, free)", "a peg fewer"),
    Line("  hanoi(k, via, dst, src, free)", "rebuild"),
    Line("  return", "done"),
)
_K_LINE = 2


def listing_of(frames: Sequence[Frame], index: int) -> Listing:
    """Return the pseudocode of one of the calls on a stack. A base case, which fits any, keeps its caller's."""
    if frames[0].call.spares[1:]:
        return PARKING
    frame = frames[index - 1] if is_base_case(frames[index].call) else frames[index]
    return STOPOVER if frame.phases == 5 else DIRECT


def with_value_of_k(listing: Listing, call: Call) -> Listing:
    """Return a listing that says, beside the line that chooses k, what it is in a call. Others come back unchanged."""
    if listing is not PARKING or is_base_case(call):
        return listing
    disks = call.high - call.low
    line = Line(listing[_K_LINE].code, f"k = {disks_to_park(disks, len(call.spares) + 2)} of {disks}")
    return (*listing[:_K_LINE], line, *listing[_K_LINE + 1 :])


def longest_listing(solution: Solution) -> Listing:
    """Return the longest pseudocode that a solution's calls may have."""
    return PARKING if solution.pegs > 3 else DIRECT if solution.rules == "classic" else STOPOVER


def line_number(frame: Frame, listing: Listing = DIRECT) -> int:
    """Return the index, in its listing, of the line that a call is on."""
    if listing is not PARKING:
        return frame.phase + 2
    moves_one_disk = frame.call.high == frame.call.low + 1 or not frame.call.spares[1:]
    return (1, 3, 5 if moves_one_disk else 6, 7, 8)[frame.phase + 1]
