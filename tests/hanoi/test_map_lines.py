import random
from itertools import pairwise, product

import pytest

from topple.hanoi import Solution, solve
from topple.hanoi.map_lines import largest_moves, legs_of, split_legs
from topple.hanoi.sierpinski import GridBounds, Triangle, grid_point_of, ternary_digits, triangles_in

WHOLE = Triangle(4)
POSITIONS = list(map("".join, product("ABC", repeat=4)))


@pytest.mark.parametrize(("rules", "allowed"), [("cyclic", ("AB", "BC", "CA")), ("adjacent", ("AB", "BC"))])
def test_the_edges_are_the_legal_moves(rules, allowed):
    legal = [
        (grid_point_of(position), grid_point_of(position[:top] + target + position[top + 1 :]))
        for position in POSITIONS
        for source, target in allowed
        if (top := position.rfind(source)) > position.rfind(target)
    ]
    drawn = [edge for triangle in triangles_in(WHOLE, WHOLE.bounds, 1) for edge in largest_moves(triangle, rules)]
    assert sorted(drawn) == sorted(legal)


@pytest.mark.parametrize("rules", ["classic", "cyclic", "adjacent"])
def test_the_route_holds_every_move_in_view(rules):
    chance = random.Random(0)
    for start in POSITIONS:
        solution = Solution(start, "CCCC", 3, rules)
        points = [grid_point_of(solution.position_at(step)) for step in range(solution.total_moves + 1)]
        moves = set(enumerate(pairwise(points)))
        for bounds in (
            WHOLE.bounds,
            GridBounds(*sorted(chance.sample(range(12), 2)), *sorted(chance.sample(range(12), 2))),
        ):
            drawn = {(leg.first, leg.ends) for leg in split_legs(legs_of(solution), rules, bounds, 0)}
            assert {(step, ends) for step, ends in moves if all(map(bounds.holds, ends))} <= drawn <= moves


def test_ternary_digits_count_the_adjacent_moves():
    solution = solve(4, "A", "C", rules="adjacent")
    assert [int(ternary_digits(solution.position_at(step)), 3) for step in range(81)] == list(range(81))
