"""Works out the moves from a trace of calls, such as hanoi(3, A, C, B), where the moves themselves are not printed."""

import re
from typing import NamedTuple

from topple.hanoi.lists.entries import Line, ListedMove, MoveList

_ARGUMENT = r"""\s*(?:\w+\s*[=:]\s*)?['"]?(\w+)['"]?\s*"""
_CALL = re.compile(rf"(.*?)\(\s*(?:\w+\s*[=:]\s*)?(\d{{1,4}})\s*,{_ARGUMENT},{_ARGUMENT},{_ARGUMENT}\)")
_DOUBT = "It prints calls and no moves, so each call is taken to make its move between its own two calls."


class _Call(NamedTuple):
    line: int
    disks: int
    pegs: tuple[str, ...]


def split_off_trace(lines: list[Line]) -> tuple[MoveList, list[Line]]:
    """Return the moves that a trace implies, and the lines without it. A trace counts down from its first call."""
    found = {line: match for line in lines if "(" in line.text and (match := _CALL.match(line.text[:200]))}
    words = {line: re.findall(r"[^\W\d]+", match[1]) for line, match in found.items()}
    entering = next(iter(words.values()), None)  # A line for a return has other words.
    calls = [
        _Call(line.number, int(match[2]), tuple(name.lower() for name in match.groups()[2:]))
        for line, match in found.items()
        if words[line] == entering
    ]
    if len(calls) < 3 or not entering or calls[1].disks != calls[0].disks - 1:
        return MoveList([], []), lines
    # The second call goes to the same target as its caller, which shows which argument that is.
    second = [call for call in calls if call.disks == calls[1].disks][:2][-1]
    target = 2 if second.pegs[2] == calls[0].pegs[2] else 1
    entries: list[ListedMove] = []
    waiting: list[_Call] = []  # Calls that have not yet moved their disk.
    line = calls[0].line
    for call in [*calls, _Call(0, calls[0].disks + 1, ())]:
        is_first_call = bool(waiting) and waiting[-1].line == line and call.disks < waiting[-1].disks
        while waiting and not is_first_call and waiting[-1].disks <= call.disks + 1:
            done = waiting.pop()
            entries += [ListedMove(line, done.disks, done.pegs[0], done.pegs[target])] if done.disks else []
        waiting.append(call)
        line = call.line
    return MoveList(entries, [], [_DOUBT]), [line for line in lines if line not in found]
