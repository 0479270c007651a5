"""Makes up questions about the classic solution, each with its answer and the reason for it."""

import random
from collections.abc import Callable
from itertools import permutations
from typing import NamedTuple

from topple.hanoi.debugger import Debugger, call_text
from topple.hanoi.learn.scenes import Scene, Script
from topple.hanoi.restore import restore_rows
from topple.hanoi.rules import Move, top_disk, why_illegal
from topple.hanoi.solution import Solution, solve
from topple.hanoi.towers import Call

_OPTIONS = 4


class Question(NamedTuple):
    """A question about a step of a puzzle. `asked` is the board until it is answered, and `lit` the disks after."""

    kind: str
    puzzle: Solution
    step: int
    asked: Scene
    options: tuple[str, ...]
    answer: str
    reason: str
    lit: range | None = None

    def asking(self, held: str | None = None, remark: str = "") -> Script:
        """Return the board that asks the question, which has no slider to give the answer away."""
        return Script(self.puzzle, (self.asked._replace(held=held, remark=remark or self.asked.remark),))

    def explaining(self, given: str) -> Script:
        """Return the whole solution, with the verdict on an answer and the reason at the question's step."""
        scenes = []
        for step in range(self.puzzle.total_moves + 1):
            move = self.puzzle.move_at(step)
            scenes.append(Scene(self.puzzle.position_at(step), move, move.in_words() if move else "Solved"))
        verdict, tone = ("Right", "good") if given == self.answer else ("Not quite. The answer is", "bad")
        scene = scenes[self.step]
        arrow = scene.arrow if self.kind == "move" else None
        scenes[self.step] = Scene(scene.position, arrow, f"{verdict}: {self.answer}", tone, self.reason, self.lit)
        return Script(self.puzzle, tuple(scenes), self.step)

    def take_peg(self, held: str | None, peg: str) -> str | Script:
        """Return the answer that choosing a peg gives, or else the board to show while the question stays open."""
        position = self.asked.position
        if self.kind == "disk":
            return _on_peg(peg)
        if self.kind != "move" or held == peg:
            return self.asking()
        if held is None:
            return self.asking(peg) if top_disk(position, peg) else self.asking(remark=f"Peg {peg} is empty.")
        if reason := why_illegal(position, held, peg):
            return self.asking(remark=reason)
        return _move_text(position, held, peg)


def make_question(kind: str, disks: int, rng: random.Random) -> Question:
    """Return a question of one of KINDS about a tower of three or more disks."""
    puzzle = solve(disks, "A", rng.choice("BC"))
    return _MAKERS[kind](puzzle, rng.randrange(1, puzzle.total_moves - 1), rng)


def _on_peg(peg: str) -> str:
    return f"On peg {peg}"


def _move_text(position: str, source: str, target: str) -> str:
    return f"Disk {top_disk(position, source)} from {source} to {target}"


def _setting(puzzle: Solution) -> str:
    return f"The tower goes from A to {puzzle.goal[0]} in the fewest moves, {puzzle.total_moves}."


def _next_move(puzzle: Solution, step: int, rng: random.Random) -> Question:
    position, stop = puzzle.position_at(step), Debugger(puzzle).at_move(step)
    move = stop.item
    assert isinstance(move, Move)
    legal = [_move_text(position, *way) for way in permutations("ABC", 2) if not why_illegal(position, *way)]
    waiting = [frame.call for frame in stop.frames if frame.phase < 2]  # Those whose largest disk has yet to move.
    needs = "".join(f", so disk {call.high} must go to {call.target}" for call in waiting[1:])
    reason = f"Disk {waiting[0].high} is the largest that is not on the goal{needs}. Nothing is in that disk's way."
    asked = Scene(position, None, "Which move is next?", remark=f"{_setting(puzzle)} Make the move, or choose it.")
    answer = _move_text(position, move.source, move.target)
    return Question("move", puzzle, step, asked, tuple(legal), answer, reason)


def _next_call(puzzle: Solution, step: int, rng: random.Random) -> Question:
    debugger = Debugger(puzzle)
    caller = debugger.at_move(step | 1).frames[-1]  # At an odd step, a disk larger than 1 moves.
    call, has_moved = caller.call, rng.random() < 0.5
    inner = debugger.body_of(call).items[2 * has_moved]
    assert isinstance(inner, Call)
    step, smaller = (step | 1) + 1 if has_moved else caller.first, f"hanoi({inner.high}, "
    wrong = [f"{smaller}{', '.join(pegs)})" for pegs in permutations("ABC")]
    wrong.remove(answer := call_text(inner))
    event = f"has just moved disk {call.high}" if has_moved else "has just been called"
    remark = f"{call_text(call)} {event}: src is {call.source}, dst is {call.target} and via is {call.spares}."
    job = f"rebuilds on disk {call.high}" if has_moved else f"clears the way for disk {call.high}"
    way = f"from via ({inner.source}) to dst" if has_moved else f"from src ({inner.source}) to via"
    reason = f"{call_text(call)} now {job}: what is smaller goes {way} ({inner.target})."
    asked = Scene(puzzle.position_at(step), None, "Which call is next?", "", remark, range(1, call.high + 1))
    options = tuple(sorted([answer, *rng.sample(wrong, _OPTIONS - 1)]))
    return Question("call", puzzle, step, asked, options, answer, reason, range(1, call.high))


def _where_is_disk(puzzle: Solution, step: int, rng: random.Random) -> Question:
    disks = len(puzzle.start)
    disk = rng.randrange(2, disks + 1)
    rows = restore_rows(disks, step, "A", puzzle.goal[0])[: disks - disk + 1]
    placings = " ".join(
        f"Disk {row.disk} is going from {row.source} to {row.target}; its bit is {row.bit}, so it is on {row.peg}."
        for row in rows
    )
    lit = range(disk, disk + 1)
    remark = f"{_setting(puzzle)} This is step 0. Choose a peg."
    asked = Scene(puzzle.start, None, f"Where is disk {disk} at step {step}?", "", remark, lit)
    reason = f"{step} is {step:0{disks}b} in binary. {placings}"
    return Question("disk", puzzle, step, asked, tuple(map(_on_peg, "ABC")), _on_peg(rows[-1].peg), reason, lit)


def _which_step(puzzle: Solution, step: int, rng: random.Random) -> Question:
    disks = len(puzzle.start)
    readings = " ".join(
        f"Disk {row.disk} {'went' if row.bit else 'has yet to go'} from {row.source} to {row.target} (bit {row.bit})."
        for row in restore_rows(disks, step, "A", puzzle.goal[0])
    )
    others = rng.sample([each for each in range(1, puzzle.total_moves) if each != step], _OPTIONS - 1)
    asked = Scene(puzzle.position_at(step), None, "Which step is this position?", remark=_setting(puzzle))
    options = tuple(f"Step {each}" for each in sorted([step, *others]))
    reason = f"{readings} In binary, {step:0{disks}b} is {step}."
    return Question("step", puzzle, step, asked, options, f"Step {step}", reason)


_MAKERS: dict[str, Callable[[Solution, int, random.Random], Question]] = {
    "move": _next_move,
    "call": _next_call,
    "disk": _where_is_disk,
    "step": _which_step,
}
KINDS = tuple(_MAKERS)
_BITS = (
    "Write the step in binary: a bit for each disk, largest first. At first src is A and dst is the goal. With a 0, "
    "the disk is still on src, and the smaller ones are going from src to via. With a 1, it is on dst, and they are "
    "going from via to dst."
)
HOW_TO = {
    "move": "Find the largest disk that is not on the goal. What is in its way, and where must that go?",
    "call": "hanoi(n, src, dst, via) first calls hanoi(n-1, src, via, dst), then moves disk n, and lastly calls "
    "hanoi(n-1, via, dst, src).",
    "disk": _BITS,
    "step": _BITS,
}
