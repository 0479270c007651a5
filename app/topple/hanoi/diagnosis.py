"""Says what a list should have done where it first goes wrong, and which bug would explain it."""

from dataclasses import dataclass

from topple.common.number_format import format_count
from topple.hanoi.bugs import Bug, find_bugs
from topple.hanoi.review import Review
from topple.hanoi.rules import Move, is_tower
from topple.hanoi.solution import Solution, is_classic_puzzle, stack_at
from topple.hanoi.towers import Call


@dataclass(frozen=True)
class Diagnosis:
    """After `step` right moves, `expected` should come, or nothing if it is None.

    `call` names the call that makes that move, if the puzzle is one of whole towers. `bugs` are alternatives.
    """

    step: int
    expected: Move | None
    call: str
    bugs: list[Bug]

    def expectation(self) -> str:
        """Return a sentence that gives the expected move and its call."""
        if not (move := self.expected):
            return f"The goal is reached after {format_count(self.step, 'move')}, and the list should end there."
        sentence = f"Move {self.step + 1:,} should take disk {move.disk} from {move.source} to {move.target}"
        return f"{sentence}, in {self.call}." if self.call else f"{sentence}."

    def in_words(self) -> list[str]:
        """Return the expectation, and then a line for each bug."""
        return [self.expectation()] + [
            f"{'Or' if index else 'Likely bug'}: {bug.name[0].lower()}{bug.name[1:]}. {bug.description}"
            for index, bug in enumerate(self.bugs)
        ]


def diagnose(reviewed: Review) -> Diagnosis | None:
    """Return the diagnosis of a list, or None if it is a shortest solution."""
    if reviewed.solves and reviewed.wasted_step is None:
        return None
    step = reviewed.total_moves if reviewed.wasted_step is None else reviewed.wasted_step
    expected = Solution(reviewed.position_at(step), reviewed.goal, rules=reviewed.rules).move_at(0)
    solution = Solution(reviewed.start, reviewed.goal, rules=reviewed.rules)
    # Between towers there is one shortest way, so the right moves so far are the recursion's own.
    is_recursion = is_tower(solution.start) and is_classic_puzzle(solution)
    call = _name_call(solution, step) if is_recursion and expected else ""
    return Diagnosis(step, expected, call, bugs_for(reviewed, reviewed.goal))


def bugs_for(reviewed: Review, goal: str) -> list[Bug]:
    """Return the bugs that would print a list if it was meant to reach `goal`. Only classic towers have any."""
    start = reviewed.start
    if not (is_tower(start) and is_tower(goal)) or start == goal or reviewed.rules != "classic":
        return []
    return find_bugs(reviewed.listing.entries, len(start), start[0], goal[0])


def _name_call(solution: Solution, step: int) -> str:
    """Return the call that makes the move after `step` moves, and where it was called from."""
    *callers, frame = stack_at(solution, step)
    if not callers:
        return f"{_call_text(frame.call)}, the outermost call"
    which = "second" if callers[-1].phase else "first"
    return f"{_call_text(frame.call)}, the {which} call of {_call_text(callers[-1].call)}"


def _call_text(call: Call) -> str:
    """Return a call in a form that does not depend on the order of a student's arguments."""
    return f"hanoi({call.high}, {call.source} to {call.target})"
