import random
import sys

import pytest

from topple.hanoi import Move, Solution, solve
from topple.hanoi.call_tree import (
    absolute_path,
    close_up,
    has_returned,
    is_under_way,
    lay_out,
    relative_path,
    root_showing,
    whole_tree,
)
from topple.hanoi.debugger import Debugger, narrate
from topple.hanoi.pseudocode import line_number, listing_of

PUZZLES = [
    solve(1),
    solve(4),
    solve(3, "A", "C", rules="cyclic"),
    solve(3, "A", "C", rules="adjacent"),
    solve(6, pegs=4),
    solve(7, pegs=6),
    solve(3, "ABB", "BAA"),
    solve(5, "CABAC", "BBCAA"),
    Solution("CABA", "BBBB", rules="cyclic"),
    Solution("BCAB", "CCCC", rules="adjacent"),
    Solution("CADA", "BBBB", pegs=4),
    Solution("CADA" * 3 + "EF", "B" * 14, pegs=6),
    solve(2, "AA", "AB"),
    solve(2, "A", "A"),
]


# The two functions have the lines of the pseudocode, except that the base case takes two.
def direct(n, src, dst, via, made):
    if n == 0:
        return
    direct(n - 1, src, via, dst, made)
    made.append((n, src, dst))
    direct(n - 1, via, dst, src, made)
    return


def stopover(n, src, dst, via, made):
    if n == 0:
        return
    stopover(n - 1, src, dst, via, made)
    made.append((n, src, via))
    stopover(n - 1, dst, src, via, made)
    made.append((n, via, dst))
    stopover(n - 1, src, dst, via, made)
    return


def traced(function, *arguments):
    """The moves made so far, and each call's arguments and line, at every line that Python runs."""
    made, lines, code = [], [], function.__code__

    def trace(frame, event, _):
        if event == "line" and frame.f_code is code and frame.f_lineno != code.co_firstlineno + 2:
            stack = []
            while frame.f_code is code:
                call = tuple(frame.f_locals[name] for name in ("n", "src", "dst", "via"))
                stack.insert(0, (call, max(1, frame.f_lineno - code.co_firstlineno - 1)))
                frame = frame.f_back
            lines.append((len(made), stack))
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        function(*arguments, made)
    finally:
        sys.settrace(before)
    return lines


def picture(debugger, root, columns, rows):
    nodes = lay_out(debugger, debugger.stop(root).item if root else None, columns, rows)
    return {absolute_path(each, root): each for each in nodes if each.call}


def run(debugger):
    stops = [debugger.start()]
    while (following := debugger.step_into(stops[-1])) != stops[-1]:
        stops.append(following)
    return stops


@pytest.mark.parametrize(("function", "rules"), [(direct, "classic"), (stopover, "adjacent")])
def test_stepping_into_follows_a_trace_of_the_real_function(function, rules):
    stops = run(Debugger(solve(4, "A", "C", rules=rules)))[1:-1]
    found = [(stop.step, [(each.call[:4], line_number(each)) for each in stop.frames]) for stop in stops]
    assert found == traced(function, 4, "A", "C", "B")


@pytest.mark.parametrize("solution", PUZZLES)
def test_the_run_makes_the_solutions_moves_on_the_lines_that_say_so(solution):
    debugger = Debugger(solution)
    stops = run(debugger)
    moving = [stop for stop in stops if isinstance(stop.item, Move)]
    assert [stop.item for stop in moving] == list(solution.moves())
    assert [*moving, stops[-1]] == [debugger.at_move(step) for step in range(solution.total_moves + 1)]
    for stop in stops:
        assert narrate(stop).endswith(".")
        if stop.frames:
            listing = listing_of(stop.frames, len(stop.frames) - 1)
            code = listing[line_number(stop.frames[-1], listing)].code.strip().removeprefix("else: ")
            assert code.startswith("move" if stop in moving else "hanoi" if stop.item else ("if", "return"))


@pytest.mark.parametrize("solution", PUZZLES)
def test_over_out_and_back_agree_with_single_steps(solution):
    debugger = Debugger(solution)
    stops = run(debugger)
    for index, stop in enumerate(stops):
        later, depth = stops[index + 1 :], len(stop.frames)
        assert debugger.step_back(stop) == stops[max(index - 1, 0)]
        assert debugger.step_over(stop) == next((each for each in later if len(each.frames) <= depth), stop)
        assert debugger.step_out(stop) == next((each for each in later if len(each.frames) < depth), stop)


@pytest.mark.parametrize("solution", PUZZLES)
def test_the_tree_has_every_call_and_knows_which_have_returned(solution):
    debugger = Debugger(solution)
    nodes = picture(debugger, whole_tree(debugger), 1000, 99)
    assert len({(each.row, each.centre) for each in nodes.values()}) == len(nodes)
    pictures = {root: picture(debugger, root, 1000, 99) for root in [whole_tree(debugger), *list(nodes)[:4]]}
    seen = set()
    for stop in run(debugger):
        stack = {stop.path[: depth + 1]: frame.call for depth, frame in enumerate(stop.frames)}
        seen |= set(stack)
        for root, shown in pictures.items():
            for path, node in shown.items():
                assert is_under_way(node, relative_path(root, stop.path)) == (stack.get(path) == node.call)
                assert has_returned(node, relative_path(root, stop.path)) == (path in seen and path not in stack)
    assert seen == set(nodes)


@pytest.mark.parametrize("solution", [solve(64), solve(64, rules="cyclic"), solve(64, pegs=4), solve(64, "ABCA" * 16)])
def test_any_call_of_64_disks_can_be_shown_in_a_small_picture(solution):
    debugger, chance = Debugger(solution), random.Random(1)
    for _ in range(20):
        stop = debugger.at_move(chance.randrange(solution.total_moves))
        nodes = picture(debugger, root_showing(debugger, stop, 60, 7), 60, 7)
        assert stop.path[:-1] in nodes
        assert len(nodes) <= 60 * 7
        assert all(0 < each.centre < 1 and each.row < 7 for each in nodes.values())
        near = picture(debugger, close_up(debugger, stop.step, 16, 7), 16, 7)
        assert stop.step in [debugger.stop(path).step for path, each in near.items() if not each.disk]


def test_stepping_over_half_of_64_disks_is_exact():
    debugger = Debugger(solve(64))
    stop = debugger.step_over(debugger.stop((0, 0)))
    assert (stop.step, narrate(stop)) == (2**63 - 1, "Move disk 64 from A to B.")
