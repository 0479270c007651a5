"""Says how a chosen call looks on the pegs: each peg's role, the disks that count as one block, and what moves next."""

from typing import NamedTuple

from topple.hanoi.debugger import BASE_TEST, Debugger, Stop, is_base_case
from topple.hanoi.rules import Move
from topple.hanoi.solution import Frame
from topple.hanoi.towers import Call


class Transfer(NamedTuple):
    """Some disks that go from one peg to another, one on top of the other."""

    disks: range
    source: str
    target: str


class CallView(NamedTuple):
    """A call at one of its lines. `transfer` is what that line moves, if anything, and `label` names those disks."""

    disks: range
    roles: dict[str, str]  # The name that the pseudocode has for each peg of the call.
    block: range  # The sub-tower that this line moves or has to leave alone; else the call's whole tower.
    transfer: Transfer | None
    label: str
    caption: str

    @property
    def moves_block(self) -> bool:
        """Whether the line is a call that moves the block, and not a single move."""
        return self.transfer is not None and self.transfer.disks == self.block


def view_of(debugger: Debugger, frame: Frame) -> CallView:
    """Return the view of a call on the stack, at the line that it is on."""
    call, item = frame.call, debugger.body_of(frame.call).item(frame.phase)
    disks, roles = _disks_of(call), _roles_of(call)
    if isinstance(item, Move):
        return _moving(item, disks)._replace(roles=roles, block=disks[:-1])
    if item is None:
        is_new = frame.phase == BASE_TEST
        caption = f"The task: {_errand(call)}" if is_new else f"Done: {_in_words(disks)} on {call.target}"
        return CallView(disks, roles, disks, None, "", caption if disks else "The base case: no disk to move")
    if is_base_case(item):
        return CallView(disks, roles, range(0), None, "", f"No disk to move from {item.source} to {item.target}")
    count = "n-1" if debugger.solution.pegs == 3 else "n-k" if frame.phase == 1 else "k"
    return _calling(item, count)._replace(disks=disks, roles=roles)


def view_between_calls(debugger: Debugger, stop: Stop) -> CallView:
    """Return the view of a stop at which no call is under way: before an outermost call or move, or at the end."""
    disks = range(1, len(debugger.solution.start) + 1)
    if isinstance(stop.item, Call):
        return _calling(stop.item, "n")
    return _moving(stop.item, disks) if stop.item else CallView(disks, {}, range(0), None, "", "Solved")


def transfer_between(before: str, after: str) -> Transfer | None:
    """Return the run of disks that has gone from one peg to another, if two positions differ in nothing else."""
    if len(before) != len(after):
        return None
    moved = [disk for disk in range(1, len(after) + 1) if before[-disk] != after[-disk]]
    ways = {(before[-disk], after[-disk]) for disk in moved}
    if len(ways) != 1 or moved[-1] - moved[0] >= len(moved):
        return None
    return Transfer(range(moved[0], moved[-1] + 1), *ways.pop())


def _moving(move: Move, disks: range) -> CallView:
    transfer = Transfer(range(move.disk, move.disk + 1), move.source, move.target)
    return CallView(disks, {}, range(0), transfer, f"disk {move.disk}", move.in_words())


def _calling(call: Call, count: str) -> CallView:
    disks = _disks_of(call)
    label = f"{count} = {len(disks)} {'disks' if disks[1:] else 'disk'}"
    transfer = Transfer(disks, call.source, call.target)
    return CallView(disks, _roles_of(call), disks, transfer, label, f"One call: {_errand(call)}")


def _disks_of(call: Call) -> range:
    return range(call.low + 1, call.high + 1)


def _roles_of(call: Call) -> dict[str, str]:
    return {call.source: "src", call.target: "dst", call.spares[0]: "via"} | dict.fromkeys(call.spares[1:], "free")


def _errand(call: Call) -> str:
    return f"move {_in_words(_disks_of(call))} from {call.source} to {call.target}"


def _in_words(disks: range) -> str:
    return f"disk {disks.start}" if len(disks) == 1 else f"disks {disks.start}-{disks.stop - 1}"
