"""Offers the menus from which a student writes the recursion, and runs it up to its first illegal move."""

from collections.abc import Mapping
from itertools import accumulate, permutations
from typing import NamedTuple

from topple.common.number_format import format_count
from topple.hanoi.debugger import Body, Debugger, Path, Stop, call_text
from topple.hanoi.learn.scenes import Scene, Script
from topple.hanoi.program import FIRST, MOVE, Program, Roles
from topple.hanoi.rules import Move, apply_move, top_disk, why_illegal
from topple.hanoi.solution import Solution, solve
from topple.hanoi.towers import Call

PUZZLE = solve(3)  # Enough to tell every wrong program from a right one.
_LEAF_WIDTH = 100  # So wide that the one step which the tree adds to each call does not show.
_NAMES = ("src", "dst", "via")
_BASES: dict[str, tuple[Roles, ...] | None] = {
    "n = 1: return": (),
    "n = 1: move src to via, return": ((0, 2),),
    "n = 1: move src to dst, return": (MOVE,),
    "n = 0: return": None,
}
_ORDERS = {
    "move, call, call": ("move", "first", "second"),
    "call, move, call": ("first", "move", "second"),
    "call, call, move": ("first", "second", "move"),
}
_ARGUMENTS = {", ".join(_NAMES[role] for role in roles): roles for roles in permutations(range(3))}
_WAYS = {" to ".join(_NAMES[role] for role in roles): roles for roles in permutations(range(3), 2)}
# The entries of each menu. A student starts with the first of each.
MENUS = {
    "base": list(_BASES),
    "order": list(_ORDERS),
    "first": list(_ARGUMENTS),
    "move": list(_WAYS),
    "second": list(_ARGUMENTS),
}


def program_from(choices: Mapping[str, str]) -> Program:
    """Return the program that has an entry chosen from each of MENUS."""
    first, second = _ARGUMENTS[choices["first"]], _ARGUMENTS[choices["second"]]
    return Program(_ORDERS[choices["order"]], first, second, _WAYS[choices["move"]], _BASES[choices["base"]])


class ProgramDebugger(Debugger):
    """Finds the calls and stops of a student's program in place of the solution's."""

    def __init__(self, program: Program, puzzle: Solution) -> None:
        super().__init__(puzzle)
        self.program = program
        self._top = Body(self._top.items, (0, self.body_of(self._outermost).offsets[-1]))

    @property
    def _outermost(self) -> Call:
        call = self._top.items[0]
        assert isinstance(call, Call)
        return call

    def body_of(self, call: Call | None) -> Body:
        if call is None:
            return self._top
        items = self.program.expand(call)
        counts = (1 if isinstance(item, Move) else self.body_of(item).offsets[-1] for item in items)
        return Body(tuple(items), tuple(accumulate(counts, initial=0)))


class EvenDebugger(Debugger):
    """Has a program's stops, but gives sibling calls equal widths in the call tree.

    The tree places a call by its moves, so a wrong program's calls that make none would lie on top of each other.
    """

    def __init__(self, real: ProgramDebugger) -> None:
        super().__init__(real.solution)
        self._real = real

    def body_of(self, call: Call | None) -> Body:
        items = self._real.body_of(call).items
        widths = (0 if isinstance(item, Move) else _LEAF_WIDTH << item.high for item in items)
        return Body(items, tuple(accumulate(widths, initial=0)))

    def stop(self, path: Path) -> Stop:
        return self._real.stop(path)

    def at_move(self, step: int) -> Stop:
        return self._real.at_move(step)


class Run(NamedTuple):
    """What a program does. The last scene of `script` says how it ended."""

    program: Program
    debugger: Debugger
    script: Script
    solves: bool

    def line_at(self, step: int) -> str:
        """Return the line that makes the move after `step` moves, or "" for none. At a fault, return the suspect."""
        if self.script.scenes[step].tone == "bad":
            return _suspect(self.program)[0]
        frames = self.debugger.at_move(step).frames
        if not frames:
            return ""
        return "base" if frames[-1].call.high == 1 and self.program.base is not None else "move"


def run_program(program: Program, puzzle: Solution = PUZZLE) -> Run:
    """Return a program's run on a tower, with the slider at its first illegal move or else at its end."""
    debugger, position = ProgramDebugger(program, puzzle), puzzle.start
    scenes: list[Scene] = []
    while isinstance(move := (stop := debugger.at_move(len(scenes))).item, Move):
        if reason := _why_impossible(position, move):
            caption = f"Illegal: {move.in_words().replace('Move', 'move')}"
            remark = f"{reason} That was in {call_text(stop.frames[-1].call)}.\n{_suspect(program)[1]}"
            scenes.append(Scene(position, move, caption, "bad", remark))
            break
        scenes.append(Scene(position, move, move.in_words(), remark=f"In {call_text(stop.frames[-1].call)}."))
        position = apply_move(position, move)
    else:
        scenes.append(_ending(program, position, puzzle, len(scenes)))
    return Run(
        program, EvenDebugger(debugger), Script(puzzle, tuple(scenes), len(scenes) - 1), scenes[-1].tone == "good"
    )


def _why_impossible(position: str, move: Move) -> str:
    """Return why the disk that a program names cannot make its move, or "" if it can."""
    disk, source, target = move
    if position[-disk] != source:
        return f"Disk {disk} is on {position[-disk]}, not on {source}."
    if (top := top_disk(position, source)) != disk:
        return f"Disk {disk} is still under disk {top}."
    return why_illegal(position, source, target)


def _suspect(program: Program) -> tuple[str, str]:
    """Return the line to look at first in a wrong program, and a question that leads to its cure."""
    if program.body[0] == "move":
        return "move", "What must happen before the largest disk can move? Look at the order of the lines."
    if program.base is not None and tuple(program.base) != (MOVE,):
        return "base", "What must happen to a single disk? Look at the base case."
    if program.move != MOVE:
        return "move", "From which peg to which must disk n go? Look at the move."
    if program.first != FIRST:
        return "first", "Where must the smaller disks wait while disk n moves? Look at the first call."
    if program.body[1] != "move":
        return "move", "When is the way clear for disk n? Look at the order of the lines."
    return "second", "Where are the smaller disks waiting, and where must they end up? Look at the second call."


def _ending(program: Program, position: str, puzzle: Solution, moves: int) -> Scene:
    if position == puzzle.goal:
        remark = "Clear the way, move the largest, rebuild. Drag the slider to watch your calls at work."
        return Scene(position, None, f"Your program solves it, in {format_count(moves, 'move')}", "good", remark)
    remark = f"Every move was legal, but the tower is not on {puzzle.goal[0]}.\n{_suspect(program)[1]}"
    return Scene(position, None, "Your program ends, but not at the goal", "bad", remark)
