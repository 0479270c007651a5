"""Saves the puzzle and the step that a user was at, so that the next start comes back to them."""

from collections.abc import Mapping
from contextlib import suppress

from topple.common.errors import ToppleError
from topple.hanoi.solution import Solution, solve

FIRST_PUZZLE = solve(6)


def place_fields(puzzle: Solution, step: int) -> dict[str, object]:
    """Return a puzzle and a step as plain JSON."""
    return {"start": puzzle.start, "goal": puzzle.goal, "pegs": puzzle.pegs, "rules": puzzle.rules, "step": step}


def read_place(saved: Mapping[str, object], most_disks: int) -> tuple[Solution, int]:
    """Return a saved puzzle and step, or the start of FIRST_PUZZLE if they are missing or damaged."""
    match saved:
        case {"start": str(start), "goal": str(goal), "pegs": int(pegs), "rules": str(rules), "step": int(step)}:
            with suppress(ToppleError):
                if len(start) <= most_disks:
                    puzzle = solve(len(start), start, goal, pegs=pegs, rules=rules)
                    return puzzle, min(max(step, 0), puzzle.total_moves)
    return FIRST_PUZZLE, 0
