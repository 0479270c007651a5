"""Traces the binary restore of `classic.position_at` disk by disk, and puts each row of the trace into words."""

from typing import NamedTuple

from topple.hanoi.rules import third_peg

_LONGEST_WRITTEN_BITS = 12  # Longer numbers would bury a sentence.


class RestoreRow(NamedTuple):
    """The sub-puzzle that places a disk: disks 1 to `disk` go from `source` to `target`, and are `step` moves in."""

    disk: int
    source: str
    target: str
    spare: str
    step: int

    @property
    def pivot(self) -> int:
        """The number of the sub-puzzle's middle move, which is the only one that its largest disk makes."""
        return 1 << (self.disk - 1)

    @property
    def bit(self) -> int:
        """The disk's bit of the step: 1 if it has made its move, and otherwise 0."""
        return self.step >> (self.disk - 1)

    @property
    def peg(self) -> str:
        """The peg that the disk is on."""
        return self.target if self.bit else self.source


def restore_rows(disks: int, step: int, source: str, target: str) -> list[RestoreRow]:
    """Return the sub-puzzle of each disk after `step` moves, largest disk first."""
    rows, spare = [], third_peg(source, target)
    for disk in range(disks, 0, -1):
        rows.append(row := RestoreRow(disk, source, target, spare, step))
        if row.bit:
            source, spare, step = spare, source, step - row.pivot
        else:
            target, spare = spare, target
    return rows


def moving_disk(step: int) -> int:
    """Return the disk that moves after `step` moves, which is the place of the step's lowest 0 bit."""
    return (step ^ (step + 1)).bit_length()


def gray_code(step: int) -> int:
    """Return a step in reflected Gray code, in which each move changes only the bit of the disk that moved."""
    return step ^ (step >> 1)


def explain_start(first: RestoreRow) -> str:
    """Return what is known before any disk is placed."""
    return (
        f"Start with empty pegs. In the whole puzzle src is {first.source}, dst {first.target} and via {first.spare}. "
        "A puzzle's largest disk moves just once, halfway through. The top bit of the step says which half we are in."
    )


def explain_row(row: RestoreRow) -> str:
    """Return why a row's disk is on its peg, and which sub-puzzle that leaves to the smaller disks."""
    disk, source, target, spare, step = row
    if disk == 1:
        state = (
            f"made (its bit is 1), so it is on {target}"
            if row.bit
            else f"still to come (its bit is 0), so it is on {source}"
        )
        return f"Disk 1 goes from {source} to {target} in one move. That move is {state}. Every disk is now in place."
    is_short = disk <= _LONGEST_WRITTEN_BITS
    middle = f"on move {row.pivot:,} of {2 * row.pivot - 1:,}" if is_short else "halfway through"
    now = f"Step {step:,}" if is_short else "The step"
    puzzle = f"Disks 1–{disk} are going from {source} to {target}, and disk {disk} crosses {middle}."
    if not row.bit:
        return (
            f"{puzzle} {now} is too early (its bit is 0), so it is still on {source}. "
            f"The rest are clearing the way, from {source} to {spare}."
        )
    left = f", and are at step {step:,} − {row.pivot:,} = {step - row.pivot:,} of that" if is_short else ""
    return (
        f"{puzzle} By {now.lower() if is_short else 'now'} it has crossed (its bit is 1), so it is on {target}. "
        f"The rest are following it, from {spare} to {target}{left}."
    )


def state_row(row: RestoreRow) -> str:
    """Return where a row's bit puts its disk, with no word of moves that are still to come."""
    return f"The bit of disk {row.disk} is {row.bit}, so it goes on {'dst' if row.bit else 'src'}, which is {row.peg}."


def explain_next_move(disks: int, step: int) -> str:
    """Return how the bits name the disk that moves next."""
    disk = moving_disk(step)
    if disk > disks:
        return "Every bit is 1: each disk has made its move, and the puzzle is solved."
    return f"Disk {disk} moves next: it has the lowest 0. Drag the slider, and watch each bit place its disk."


def explain_counting(disks: int, step: int) -> str:
    """Return how Gray code, and moves that are counted from 1, name the same disk as the lowest 0 does."""
    is_written = disks <= _LONGEST_WRITTEN_BITS and moving_disk(step) <= disks
    number = f"{step + 1:,} = {step + 1:0{disks}b}" if is_written else "step + 1"
    return (
        "In Gray code only the bit of the disk that moves changes. "
        f"Many texts count moves from 1 and use the lowest 1 of the move's number, {number}. "
        "They agree, as adding 1 turns the lowest 0 into the lowest 1."
    )
