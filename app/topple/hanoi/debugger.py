"""Steps through the recursion line by line, as a debugger would, without running it.

A place in the run is a path: which item of the top level is under way, and then which line each call on the stack is
on. Paths compare in the order in which the run reaches them.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from topple.hanoi.rules import Move
from topple.hanoi.solution import Frame, Solution, top_level
from topple.hanoi.towers import Call, Item, expand_call, move_count

Path = tuple[int, ...]
BASE_TEST = -1  # The phase of a call that is testing for the base case. After its last item, a call returns.


class Stop(NamedTuple):
    """A line that is about to run, after `step` moves. `item` is the call or move on that line, if it has one."""

    path: Path
    step: int
    frames: list[Frame]
    item: Item | None


def is_base_case(call: Call) -> bool:
    """Return whether a call has no disks to move."""
    return call.high == call.low


def call_text(call: Call) -> str:
    """Return a call as it would be written, such as `hanoi(5, C, B, A)`."""
    return f"hanoi({disks_text(call)}, {call.source}, {call.target}, {call.spares})"


def disks_text(call: Call) -> str:
    """Return how many disks a call moves, or which ones, such as `4-6`, if the smallest are parked elsewhere."""
    return f"{call.low + 1}-{call.high}" if call.low and not is_base_case(call) else str(call.high - call.low)


def narrate(stop: Stop) -> str:
    """Return a short sentence that says what the line of a stop does."""
    if isinstance(stop.item, Move):
        return f"{stop.item.in_words()}{'' if stop.frames else ', between calls'}."
    if stop.item:
        return f"Call {call_text(stop.item)}{' and wait for it' if stop.frames else ''}."
    if not stop.frames:
        return "Every call has returned."
    call, count = stop.frames[-1].call, stop.frames[-1].call.high - stop.frames[-1].call.low
    if is_base_case(call):
        return "The base case: no disk to move, so return."
    if stop.frames[-1].phase == BASE_TEST:
        return f"n is {count}, not 0, so there is work to do."
    disks = f"Disk {call.high} is" if count == 1 else f"Disks {call.low + 1} to {call.high} are"
    return f"{disks} on {call.target}, so return."


class Body(NamedTuple):
    """The calls and moves that a call makes. `offsets` counts its moves before each of them, and lastly all."""

    items: tuple[Item, ...]
    offsets: tuple[int, ...]

    def item(self, phase: int) -> Item | None:
        """Return the call or move of a phase, or None for the base test and the return."""
        return self.items[phase] if 0 <= phase < len(self.items) else None


class Debugger:
    """Finds the stops of a solution's run, each in time proportional to the number of disks."""

    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self._top = _body([item for item in top_level(solution) if move_count(item, solution.rules)], solution.rules)
        self.has_calls = any(isinstance(item, Call) for item in self._top.items)

    def body_of(self, call: Call | None) -> Body:
        """Return the body of a call, or for None, the top level."""
        return self._top if call is None else _body_of_call(call, self.solution.rules)

    def stop(self, path: Path) -> Stop:
        """Return the stop at a path."""
        frames: list[Frame] = []
        step, item = self._top.offsets[path[0]], self._top.item(path[0])
        for phase in path[1:]:
            assert isinstance(item, Call)
            body = self.body_of(item)
            frames.append(Frame(item, step, step + body.offsets[-1], phase, len(body.items)))
            step, item = step + body.offsets[max(phase, 0)], body.item(phase)
        return Stop(path, step, frames, item)

    def at_move(self, step: int) -> Stop:
        """Return the stop at the move that comes after `step` moves, or the end of the run if there is none."""
        path, body = [], self._top
        while True:
            path.append(phase := bisect_right(body.offsets, step) - 1)
            if not isinstance(item := body.item(phase), Call):
                return self.stop(tuple(path))
            step, body = step - body.offsets[phase], self.body_of(item)

    def start(self) -> Stop:
        """Return the stop before anything has run."""
        return self.stop((0,))

    def entry(self, path: Path) -> Stop:
        """Return the first stop in the call that is made at a path."""
        return self.stop((*path, BASE_TEST))

    def exit(self, path: Path) -> Stop:
        """Return the last stop in the call that is made at a path."""
        return self.stop((*path, self.entry(path).frames[-1].phases or BASE_TEST))

    def step_into(self, stop: Stop) -> Stop:
        """Return the very next stop, or the same one at the end of the run."""
        return self.entry(stop.path) if isinstance(stop.item, Call) else self.step_over(stop)

    def step_over(self, stop: Stop) -> Stop:
        """Return the stop after the whole of this line has run."""
        if stop.item is None and not (stop.path[-1] == BASE_TEST and stop.frames[-1].phases):
            return self.step_out(stop)
        return self.stop(_shifted(stop.path, 1))

    def step_out(self, stop: Stop) -> Stop:
        """Return the stop after the innermost call has returned, or the same one if no call is under way."""
        return self.stop(_shifted(stop.path[:-1], 1)) if stop.frames else stop

    def step_back(self, stop: Stop) -> Stop:
        """Return the stop just before, or the same one at the start of the run."""
        if stop.path == (0,):
            return stop
        if stop.path[-1] == BASE_TEST:
            return self.stop(stop.path[:-1])
        before = self.stop(_shifted(stop.path, -1))
        return self.exit(before.path) if isinstance(before.item, Call) else before


def _body(items: Sequence[Item], rules: str) -> Body:
    return Body(tuple(items), tuple(accumulate((move_count(item, rules) for item in items), initial=0)))


@lru_cache(8192)
def _body_of_call(call: Call, rules: str) -> Body:
    return _body(() if is_base_case(call) else expand_call(call, rules), rules)


def _shifted(path: Path, lines: int) -> Path:
    return (*path[:-1], path[-1] + lines)
