import random
from functools import cache
from itertools import permutations, product

import pytest

from topple import ToppleError
from topple.hanoi import Solution, search, solve
from topple.hanoi.game import new_game, record_key
from topple.hanoi.gathering import gather_by_parking
from topple.hanoi.towers import move_count

ALLOWED = {"cyclic": {"AB", "BC", "CA"}, "adjacent": {"AB", "BA", "BC", "CB"}}
VARIANTS = [(3, "classic"), (3, "cyclic"), (3, "adjacent"), (4, "classic"), (5, "classic"), (6, "classic")]


def legal_moves(position, pegs, rules):
    return {
        (source, target): position[:top] + target + position[top + 1 :]
        for source, target in permutations("ABCDEF"[:pegs], 2)
        if (top := position.rfind(source)) > position.rfind(target)
        and source + target in ALLOWED.get(rules, [source + target])
    }


@cache
def distances_to(goal, pegs, rules):
    """Search breadth first, backwards along the moves, as the cyclic ones are one-way."""
    sources = {}
    for position in map("".join, product("ABCDEF"[:pegs], repeat=len(goal))):
        for following in legal_moves(position, pegs, rules).values():
            sources.setdefault(following, []).append(position)
    found, queue = {goal: 0}, [goal]
    for position in queue:
        for other in sources[position]:
            if other not in found:
                found[other] = found[position] + 1
                queue.append(other)
    return found


def assert_solves(solution):
    position = solution.start
    for move in solution.moves():
        assert position.rfind(move.source) == len(position) - move.disk
        position = legal_moves(position, solution.pegs, solution.rules)[move.source, move.target]
    assert position == solution.goal == solution.position_at(solution.total_moves)


@pytest.mark.parametrize(("pegs", "rules"), VARIANTS)
@pytest.mark.parametrize("peg", "ABC")
def test_the_way_from_any_position_is_the_shortest(pegs, rules, peg):
    goal = peg * (5 if pegs == 3 else 4)
    distances = distances_to(goal, pegs, rules)
    for start in random.Random(0).sample(sorted(distances), 243):
        solution = Solution(start, goal, pegs, rules)
        assert solution.total_moves == distances[start]
        assert solution.find(solution.position_at(distances[start] // 2)) == distances[start] // 2
        assert_solves(solution)


@pytest.mark.parametrize("pegs", [4, 5, 6])
def test_beyond_the_search_the_way_is_legal_and_not_called_shortest(pegs):
    chance = random.Random(pegs)
    for _ in range(5):
        solution = Solution("A" + "".join(chance.choices("ABCDEF"[:pegs], k=15)), "B" * 16, pegs)
        assert not solution.is_proved_shortest
        assert_solves(solution)


@pytest.mark.parametrize("pegs", [4, 5, 6])
def test_parking_loses_nothing_along_the_frame_stewart_solution(pegs):
    tower = solve(12, pegs=pegs)
    for step in range(tower.total_moves):
        plan = gather_by_parking(tower.position_at(step), "B", pegs)
        assert sum(move_count(item, "classic") for item in plan) <= tower.total_moves - step


@pytest.mark.parametrize(("pegs", "rules"), VARIANTS)
@pytest.mark.parametrize("can_search", [True, False])
def test_every_grade_is_true_and_hints_reach_the_goal(pegs, rules, can_search, monkeypatch):
    if not can_search:
        monkeypatch.setattr(search, "_MOST_POSITIONS", 40)
    chance, distances = random.Random(1), distances_to("CCCC", pegs, rules)
    for _ in range(10):
        game = new_game(solve(4, "A", "C", pegs=pegs, rules=rules))
        while game.moves_left:
            before, wanders = game, game.moves_made < 25 and chance.random() < 0.4
            move = chance.choice(list(legal_moves(game.position, pegs, rules))) if wanders else game.hint[1:]
            game = game.with_move(*move)
            change = distances[game.position] - distances[before.position]
            truth = {-1: "best", 0: "neutral"}.get(change, "back")
            assert game.grades[-1] in ([truth] if can_search or pegs == 3 else [truth, "unknown"])
            assert not game.way.is_shortest or game.moves_left == distances[game.position]
            assert wanders or game.moves_left < before.moves_left
        assert game.position == "CCCC"


@pytest.mark.parametrize(("rules", "reason"), [("cyclic", "only go to B"), ("adjacent", "only go to B")])
def test_a_forbidden_move_is_refused(rules, reason):
    with pytest.raises(ToppleError, match=reason):
        new_game(solve(3, rules=rules)).with_move("A", "C")


def test_a_tower_on_the_way_is_not_on_the_wrong_peg():
    assert new_game(solve(1, "A", "B")).with_move("A", "C").is_on_wrong_peg
    assert not new_game(solve(1, "A", "C", rules="adjacent")).with_move("A", "B").is_on_wrong_peg


def test_each_puzzle_keeps_its_own_record():
    keys = {record_key(solve(3, "A", goal, pegs=pegs, rules=rules)) for pegs, rules in VARIANTS for goal in "BC"}
    assert len(keys) == 8
    assert record_key(solve(3, "A", "C")) == "best with 3 disks"
    assert record_key(solve(3, "ABC", "C")) is None
