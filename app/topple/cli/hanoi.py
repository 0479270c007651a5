"""Implements `topple hanoi`, which shows a step, lists the moves, or reviews a list of moves."""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path

from topple.common.errors import ToppleError
from topple.hanoi.notation import read_moves
from topple.hanoi.review import read_stream, read_text, review
from topple.hanoi.rules import PEGS, Move
from topple.hanoi.shortest import distance
from topple.hanoi.solution import Solution, has_classic_rules, solve
from topple.hanoi.steps import format_duration, parse_step
from topple.hanoi.towers import RULES


def run(arguments: list[str]) -> int:
    """Run the command with the arguments that follow `hanoi`, and return its exit code."""
    parser = ArgumentParser(
        "topple hanoi",
        description="Show any step of the Tower of Hanoi. A position is a peg letter for each disk, largest first.",
    )
    parser.add_argument("disks", type=int, metavar="DISKS", help="1 to 1000")
    what = parser.add_mutually_exclusive_group().add_argument
    what("--step", default="0", metavar="K", help="such as 49, 1,000, 2**63, 0b1101 or 50%% (0)")
    what("--find", metavar="POSITION", help="the step at which this position comes up")
    what("--moves", action="store_true", help="print every move, one a line")
    what("--review", metavar="FILE", help="find the first illegal and wasted moves in a list; - is standard input")
    parser.add_argument("--from", dest="start", default="A", metavar="PEG|POSITION", help="the start (A)")
    parser.add_argument("--to", dest="goal", metavar="PEG|POSITION", help="the goal (B)")
    parser.add_argument("--pegs", type=int, default=3, metavar="N", help="3 to 6")
    parser.add_argument("--rules", choices=RULES, default="classic")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args(arguments)
    goal = "B" if options.goal is None else options.goal
    solution = solve(options.disks, options.start, goal, pegs=options.pegs, rules=options.rules)
    if options.review is not None:
        return _print_review(options.review, solution, options.goal is not None, options.json)
    if options.moves:
        sys.stdout.writelines(f"{json.dumps(_move_as_dict(m)) if options.json else m}\n" for m in solution.moves())
        return 0
    step = parse_step(options.step, solution.total_moves) if options.find is None else solution.find(options.find)
    if step is None:
        raise ToppleError("The solution does not pass through that position; to go on from it, give it as --from.")
    print(_step_as_json(solution, step) if options.json else _step_in_words(solution, step))
    return 0


def _move_as_dict(move: Move | None) -> dict[str, object] | None:
    return None if move is None else {"disk": move.disk, "from": move.source, "to": move.target}


def _step_as_json(solution: Solution, step: int) -> str:
    return json.dumps(
        {
            "disks": len(solution.start),
            "step": str(step),
            "total_moves": str(solution.total_moves),
            "position": solution.position_at(step),
            "next_move": _move_as_dict(solution.move_at(step)),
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


def _print_review(file: str, solution: Solution, has_goal: bool, as_json: bool) -> int:
    """Review the moves in a file, or - for standard input. Returns 0 if they solve the puzzle, and otherwise 1."""
    if not has_classic_rules(solution):
        raise ToppleError("Lists are reviewed with three pegs and the classic rules; leave out --pegs and --rules.")
    text = read_stream(sys.stdin.buffer) if file == "-" else read_text(Path(file))
    reviewed = review(read_moves(text, solution.start), solution.start, solution.goal if has_goal else None)
    fields = {
        "solves": reviewed.solves,
        "goal": reviewed.goal,
        "position": reviewed.position_at(reviewed.total_moves),
        "legal_moves": reviewed.total_moves,
        "minimum_moves": str(distance(reviewed.start, reviewed.goal)),
        "first_illegal_move": reviewed.total_moves + 1 if reviewed.illegal else None,
        "first_wasted_move": None if reviewed.wasted_step is None else reviewed.wasted_step + 1,
        "remarks": reviewed.in_words(),
    }
    print(json.dumps(fields) if as_json else "\n".join([*reviewed.in_words(), f"The goal is {reviewed.goal}."]))
    return int(not reviewed.solves)
