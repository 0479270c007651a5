"""Tells the puzzle's story under each set of rules: how to play, how the moves add up, and where it came from."""

from typing import NamedTuple

from topple.hanoi.rules import PEGS, is_tower, third_peg
from topple.hanoi.solution import Solution
from topple.hanoi.steps import format_duration
from topple.hanoi.towers import move_count, tower_call

_LEGEND_DISKS = 64
_LARGEST_WORKED_COUNT = 10**7  # Sums of longer numbers do not fit on a line.
_EXTRA_RULES = {
    "classic": "",
    "cyclic": " Here a disk may only go from A to B, from B to C, or from C to A.",
    "adjacent": " Here a disk may only go to the next peg, never straight between A and C.",
}


class TowerPuzzle(NamedTuple):
    """A whole tower that is to go from `source` to `target`."""

    disks: int
    source: str
    target: str
    pegs: int = 3
    rules: str = "classic"

    def moves_for(self, disks: int) -> int:
        """Return how many moves the same puzzle takes with a number of disks."""
        return move_count(tower_call(disks, self.source, self.target, self.pegs), self.rules)


class Recurrence(NamedTuple):
    """Why a tower takes the moves that it does: the reason, the formula that follows, and what that comes to."""

    reason: str
    formula: str
    outcome: str


def tower_puzzle(solution: Solution) -> TowerPuzzle:
    """Return the solution's own puzzle if it moves a whole tower, and otherwise a tower of the same size and rules."""
    target = solution.goal[0] if is_tower(solution.goal) else "B"
    source = solution.start[0] if is_tower(solution.start) and is_tower(solution.goal) else target
    if source == target:
        source = next(peg for peg in PEGS if peg != target)
    return TowerPuzzle(len(solution.start), source, target, solution.pegs, solution.rules)


def rules_text(solution: Solution) -> str:
    """Return the rules for a first-time player."""
    aim = f"Bring all the disks to peg {solution.goal[0]}" if is_tower(solution.goal) else "Reach the goal position"
    return f"{aim}. Move one top disk at a time, and never put it on a smaller one.{_EXTRA_RULES[solution.rules]}"


def recurrence(puzzle: TowerPuzzle) -> Recurrence:
    """Return the recurrence that counts a puzzle's moves."""
    if puzzle.pegs > 3:
        proof = "Bousch proved it shortest in 2014." if puzzle.pegs == 4 else "It is the shortest way known."
        return Recurrence(
            "Park the top k disks, move the rest with one peg fewer, in S(n−k) moves, and put the k back on top.",
            "T(n) = 2T(k) + S(n−k), for the best k",
            f"This is the method of Frame and Stewart (1941). {proof}",
        )
    if puzzle.rules == "cyclic":
        return Recurrence(
            "A tower takes Q(n) moves to go one peg on, and R(n) to go two, with a stop for the largest disk.",
            "Q(n) = 2R(n−1) + 1\nR(n) = 2R(n−1) + Q(n−1) + 2",
            f"In the long run, each disk multiplies the moves by {_with_no_break_spaces('1 + √3')}, about 2.73.",
        )
    if puzzle.rules == "adjacent":
        return Recurrence(
            "From end to end the largest disk moves twice, and the smaller ones must cross three times.",
            "T(n) = 3T(n−1) + 2",
            f"Add 1 to each side: T(n) + 1 triples with every disk. So {_with_no_break_spaces('T(n) = 3ⁿ − 1')}, "
            "or half of that to or from B.",
        )
    return Recurrence(
        "The smaller disks must all get off the largest, it moves once, and they all climb back on.",
        "T(n) = 2T(n−1) + 1",
        f"Add 1 to each side: T(n) + 1 doubles with every disk, from {_with_no_break_spaces('T(0) + 1 = 1')}. "
        f"After n doublings, {_with_no_break_spaces('T(n) = 2ⁿ − 1')}.",
    )


def worked_count(puzzle: TowerPuzzle) -> str:
    """Return the number of moves for the puzzle's own size, worked out from one disk fewer where that is short."""
    disks, moves = puzzle.disks, puzzle.moves_for(puzzle.disks)
    if (puzzle.pegs, puzzle.rules) != (3, "classic"):
        return f"{puzzle.source} to {puzzle.target}, n = {disks}: {moves:,} {'move' if moves == 1 else 'moves'}"
    working = f"2 × {puzzle.moves_for(disks - 1):,} + 1 = " if moves < _LARGEST_WORKED_COUNT else ""
    return f"T({disks}) = {working}{moves:,}"


def smallest_disk_round(puzzle: TowerPuzzle) -> str:
    """Return the three pegs in the order in which disk 1 goes round them, or "" if it keeps to no round."""
    if puzzle.pegs > 3 or puzzle.rules == "adjacent":
        return ""
    if puzzle.rules == "cyclic":
        return "ABC"
    spare = third_peg(puzzle.source, puzzle.target)
    return puzzle.source + (puzzle.target + spare if puzzle.disks % 2 else spare + puzzle.target)


def smallest_disk_text(puzzle: TowerPuzzle, names_round: bool = True) -> str:
    """Return the habit of disk 1, or "" if it has none. Without `names_round`, its direction is left to the reader."""
    if puzzle.pegs > 3:
        return ""
    if puzzle.rules == "adjacent":
        return "Disk 1 shuttles between A and C. Before it turns back at an end, one larger disk moves."
    if puzzle.rules == "cyclic":
        return "Disk 1 always goes A→B→C→A, for odd or even n. After one or two of its moves, a larger disk moves."
    habit = (
        "When a whole tower moves, disk 1 makes every second move, always the same way round. "
        "It sets off for the goal if n is odd, and for the spare peg if n is even."
    )
    if not names_round:
        return habit
    pegs = smallest_disk_round(puzzle)
    return f"{habit} As {puzzle.disks} is {'odd' if puzzle.disks % 2 else 'even'}: {'→'.join(pegs + pegs[0])}."


def legend_text(puzzle: TowerPuzzle) -> str:
    """Return the puzzle's origin and its legend, with how long the legend's tower and this one would take."""
    classic = format_duration(2**_LEGEND_DISKS - 1)
    text = (
        "Édouard Lucas published the puzzle in 1883, with a made-up legend: the world will end when priests in "
        f"Benares have moved 64 golden disks. At one move a second that is {classic}"
    )
    if (puzzle.pegs, puzzle.rules) != (3, "classic"):
        change = f"with {puzzle.pegs} pegs" if puzzle.pegs > 3 else "by these rules"
        return f"{text}; {change}, {format_duration(puzzle.moves_for(_LEGEND_DISKS))}."
    if puzzle.disks == _LEGEND_DISKS:
        return f"{text}."
    return f"{text}; a tower of {puzzle.disks} takes {format_duration(puzzle.moves_for(puzzle.disks))}."


def _with_no_break_spaces(formula: str) -> str:
    """Return a formula with spaces at which no line will break."""
    return formula.replace(" ", "\N{NO-BREAK SPACE}")
