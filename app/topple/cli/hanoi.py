"""Implements `topple hanoi`, which shows a step, lists the moves, or marks lists of moves."""

import json
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from topple.common.errors import ToppleError
from topple.hanoi.assignment import Assignment
from topple.hanoi.rules import PEGS, move_fields
from topple.hanoi.solution import Solution, solve
from topple.hanoi.steps import format_duration, parse_step
from topple.hanoi.towers import RULES


def run(arguments: list[str]) -> int:
    """Run the command with the arguments that follow `hanoi`, and return its exit code."""
    options = _parse(arguments)
    goal = "B" if options.goal is None else options.goal
    solution = solve(options.disks, options.start, goal, pegs=options.pegs, rules=options.rules)
    if options.review is not None:
        from topple.cli.hanoi_review import run_review

        if solution.pegs != 3:
            raise ToppleError("Lists are reviewed with three pegs; leave out --pegs.")
        assignment = Assignment(solution.start, None if options.goal is None else solution.goal, rules=solution.rules)
        return run_review(options.review, assignment, options.csv, options.json)
    if options.moves:
        sys.stdout.writelines(f"{json.dumps(move_fields(m)) if options.json else m}\n" for m in solution.moves())
        return 0
    step = parse_step(options.step, solution.total_moves) if options.find is None else solution.find(options.find)
    if step is None:
        raise ToppleError("The solution does not pass through that position; to go on from it, give it as --from.")
    print(_step_as_json(solution, step) if options.json else _step_in_words(solution, step))
    return 0


def _parse(arguments: list[str]) -> Namespace:
    parser = ArgumentParser(
        "topple hanoi",
        description="Show any step of the Tower of Hanoi. A position is a peg letter for each disk, largest first.",
    )
    parser.add_argument("disks", type=int, metavar="DISKS", help="1 to 1000").required = False  # See below.
    what = parser.add_mutually_exclusive_group().add_argument
    what("--step", default="0", metavar="K", help="such as 49, 1,000, 2**63, 0b1101 or 50%% (0)")
    what("--find", metavar="POSITION", help="the step at which this position comes up")
    what("--moves", action="store_true", help="print every move, one a line")
    what("--review", nargs="+", metavar="FILE_OR_FOLDER", help="mark lists of moves; - is standard input")
    parser.add_argument("--csv", type=Path, metavar="OUT.csv", help="with --review, write a row for each list")
    parser.add_argument("--from", dest="start", default="A", metavar="PEG|POSITION", help="the start (A)")
    parser.add_argument("--to", dest="goal", metavar="PEG|POSITION", help="the goal (B)")
    parser.add_argument("--pegs", type=int, default=3, metavar="N", help="3 to 6")
    parser.add_argument("--rules", choices=RULES, default="classic")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    if options.disks is None and options.review and options.review[1:]:  # As in `--review FILE DISKS`.
        with suppress(ValueError):
            options.disks = int(options.review.pop())
    if options.disks is None:
        parser.error("the following arguments are required: DISKS")
    if options.csv and not options.review:
        parser.error("--csv writes the marks of --review; give both")
    return options


def _step_as_json(solution: Solution, step: int) -> str:
    return json.dumps(
        {
            "disks": len(solution.start),
            "step": str(step),
            "total_moves": str(solution.total_moves),
            "position": solution.position_at(step),
            "next_move": move_fields(solution.move_at(step)),
            "proved_shortest": solution.is_proved_shortest,
        }
    )


def _step_in_words(solution: Solution, step: int) -> str:
    """Return the lines that show a step: the position, each peg's disks, the next move and the time left."""
    position, move, total = solution.position_at(step), solution.move_at(step), solution.total_moves
    lines = [f"Step {step:,} of {total:,}: {position}"]
    for peg in PEGS[: solution.pegs]:
        lines.append(" ".join([f"  {peg} |", *(str(len(position) - i) for i, p in enumerate(position) if p == peg)]))
    lines.append(
        f"{move.in_words()}. {format_duration(total - step)} left at one move a second." if move else "Solved."
    )
    if not solution.is_proved_shortest:
        lines.append("This is the Frame-Stewart solution, which is proved shortest only for 4 pegs.")
    return "\n".join(lines)
