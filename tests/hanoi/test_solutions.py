import subprocess
import sys
from collections import deque
from functools import cache
from itertools import pairwise, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topple import ToppleError
from topple.hanoi import solve
from topple.hanoi.shortest import distance
from topple.hanoi.sierpinski import GridBounds, clip_segment, grid_point_of, position_near
from topple.hanoi.solution import large_moves, stack_at

ALLOWED = {"classic": None, "cyclic": {"AB", "BC", "CA"}, "adjacent": {"AB", "BA", "BC", "CB"}}
VARIANTS = [(3, "classic"), (3, "cyclic"), (3, "adjacent"), (4, "classic"), (5, "classic"), (6, "classic")]


@cache
def neighbours(position, pegs=3, rules="classic"):
    return {
        position[:top] + target + position[top + 1 :]: (len(position) - top, source, target)
        for source, target in permutations("ABCDEF"[:pegs], 2)
        if (top := position.rfind(source)) > position.rfind(target)
        and source + target in (ALLOWED[rules] or [source + target])
    }


def breadth_first(start, *variant):
    found, queue = {start: 0}, deque([start])
    while queue:
        position = queue.popleft()
        for other in neighbours(position, *variant).keys() - found.keys():
            found[other] = found[position] + 1
            queue.append(other)
    return found


def assert_scrubs(solution):
    positions = [solution.position_at(step) for step in range(solution.total_moves + 1)]
    legal = [neighbours(a, solution.pegs, solution.rules)[b] for a, b in pairwise(positions)]
    assert (positions[0], positions[-1]) == (solution.start, solution.goal)
    assert [*legal, None] == [*solution.moves(), None] == [solution.move_at(step) for step in range(len(positions))]
    assert list(map(solution.find, positions)) == list(range(len(positions)))
    assert sorted(large_moves(solution, 0, len(legal), 1)) == [(step, move[0]) for step, move in enumerate(legal)]
    return positions


@pytest.mark.parametrize("disks", range(1, 6))
def test_distances_agree_with_breadth_first_search_for_all_pairs(disks):
    for start in map("".join, product("ABC", repeat=disks)):
        assert all(distance(start, goal) == moves for goal, moves in breadth_first(start).items())


@given(st.integers(1, 6).flatmap(lambda n: st.tuples(*[st.text("ABC", min_size=n, max_size=n)] * 2)))
def test_any_puzzle_scrubs(ends):
    solution = solve(len(ends[0]), *ends)
    on_the_way = assert_scrubs(solution)
    assert {each for each in breadth_first(ends[0]) if solution.find(each) is not None} == set(on_the_way)


def test_the_largest_disk_may_move_twice():
    assert [move.disk for move in solve(3, "ABB", "BAA").moves()] == [3, 1, 2, 1, 3]


@pytest.mark.parametrize(("pegs", "rules"), VARIANTS)
@pytest.mark.parametrize(("source", "target"), ["AB", "AC", "CB"])
def test_other_rules_are_legal_and_shortest(pegs, rules, source, target):
    for disks in (1, 2, 5):
        solution = solve(disks, source, target, pegs=pegs, rules=rules)
        assert_scrubs(solution)
        assert solution.total_moves == breadth_first(solution.start, pegs, rules)[solution.goal]


@pytest.mark.parametrize("pegs", [4, 5, 6])
def test_frame_stewart_takes_the_best_split(pegs):
    @cache
    def least(disks, pegs):
        splits = (2 * least(k, pegs) + least(disks - k, pegs - 1) for k in range(1, disks))
        return 2**disks - 1 if pegs == 3 or disks < 2 else min(splits)

    assert [solve(n, pegs=pegs).total_moves for n in range(1, 65)] == [least(n, pegs) for n in range(1, 65)]


@pytest.mark.parametrize(("pegs", "rules"), VARIANTS)
def test_a_thousand_disks(pegs, rules):
    solution = solve(1000, "A", "C", pegs=pegs, rules=rules)
    step = solution.total_moves * 5 // 7
    position = solution.position_at(step)
    assert neighbours(position, pegs, rules)[solution.position_at(step + 1)] == solution.move_at(step)
    assert solution.find(position) == step


def test_the_stack_is_that_of_a_real_recursion():
    stacks = []

    def hanoi(n, source, target, spare, callers):
        if n:
            hanoi(n - 1, source, spare, target, [*callers, (n, source, target, spare, 0)])
            stacks.append([*callers, (n, source, target, spare, 1)])
            hanoi(n - 1, spare, target, source, [*callers, (n, source, target, spare, 2)])

    hanoi(5, "A", "B", "C", [])
    for step, stack in enumerate([*stacks, []]):
        frames = stack_at(solve(5), step)
        assert [(*frame.call[:4], frame.phase) for frame in frames] == stack
        assert all(f.first <= step < f.last == f.first + 2**f.call.high - 1 for f in frames)


def test_on_the_map_every_move_is_an_edge():
    positions = list(breadth_first("AAAA"))
    for position in positions:
        u, v = grid_point_of(position)
        steps = {(a - u, b - v) for a, b in map(grid_point_of, neighbours(position))}
        assert steps <= {(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)}
        assert position_near((u, v), 4) == position
    far = 2**63
    assert clip_segment((2 * far, 0), (0, 2 * far), GridBounds(far - 2, far + 9, far - 3, far + 5)) == (
        (far + 3, far - 3),
        (far - 2, far + 2),
    )


@pytest.mark.parametrize(
    "options",
    [{"pegs": 7}, {"pegs": 4, "rules": "cyclic"}, {"start": "AB"}, {"goal": "D"}, {"start": "ABC", "pegs": 4}],
)
def test_impossible_puzzles_are_refused(options):
    with pytest.raises(ToppleError):
        solve(3, **options)


def test_the_command(run):
    assert run("hanoi", 2, "--moves").out == "1 A C\n2 A B\n1 C B\n"
    (found,) = run("hanoi", 6, "--find", "bbaaac", "--json").objects
    assert (found["step"], found["total_moves"], found["next_move"]) == (
        "49",
        "63",
        {"disk": 2, "from": "A", "to": "B"},
    )
    assert run("hanoi", 3, "--find", "CCC").code == 2
    assert "proved shortest only for 4" in run("hanoi", 9, "--pegs", 5).out


def test_moves_stream_and_end_quietly_on_a_closed_pipe():
    command = [sys.executable, "-m", "topple", "hanoi", "64", "--moves"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "1 A C\n"
        child.stdout.close()
        assert (child.wait(30), child.stderr.read()) == (0, "")
