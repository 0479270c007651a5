import re
from itertools import permutations

import pytest

from topple.hanoi import solve
from topple.hanoi.story import TowerPuzzle, legend_text, rules_text, smallest_disk_round, tower_puzzle, worked_count

PAIRS = list(permutations("ABC", 2))


def played(disks, source, target, **rules):
    return list(solve(disks, source, target, **rules).moves())


def rhythm(moves):
    """A 1 for each move of disk 1, and an x for any other."""
    return "".join("1" if move.disk == 1 else "x" for move in moves)


@pytest.mark.parametrize(("source", "target"), PAIRS)
@pytest.mark.parametrize(("rules", "pattern"), [("classic", "1(x1)*"), ("cyclic", "11?(x11?)*")])
def test_the_smallest_disk_keeps_its_round(source, target, rules, pattern):
    for disks in range(1, 7):
        moves = played(disks, source, target, rules=rules)
        pegs = smallest_disk_round(TowerPuzzle(disks, source, target, 3, rules))
        assert all(move.source + move.target in pegs * 2 for move in moves if move.disk == 1)
        assert re.fullmatch(pattern, rhythm(moves))


@pytest.mark.parametrize(("source", "target"), PAIRS)
def test_between_adjacent_pegs_the_smallest_disk_shuttles(source, target):
    moves = played(4, source, target, rules="adjacent")
    path = "".join(move.target if move.disk == 1 else "x" for move in moves)
    assert path in "BCxBAx" * 20


def test_the_formulas_count_the_moves():
    def count(disks, target, **rules):
        return len(played(disks, "A", target, **rules))

    for n in range(2, 8):
        assert count(n, "B") == 2 * count(n - 1, "B") + 1 == 2**n - 1
        assert count(n, "C", rules="adjacent") == 2 * count(n, "B", rules="adjacent") == 3**n - 1
        q, r = (count(n - 1, target, rules="cyclic") for target in "BC")
        assert (count(n, "B", rules="cyclic"), count(n, "C", rules="cyclic")) == (2 * r + 1, 2 * r + q + 2)
        assert count(n, "B", pegs=4) == min(2 * count(k, "B", pegs=4) + count(n - k, "B") for k in range(1, n))
    cyclic = TowerPuzzle(1, "A", "B", 3, "cyclic")
    assert cyclic.moves_for(41) / cyclic.moves_for(40) == pytest.approx(1 + 3**0.5)


def test_the_words_follow_the_puzzle():
    assert worked_count(tower_puzzle(solve(6))) == "T(6) = 2 × 31 + 1 = 63"
    assert worked_count(tower_puzzle(solve(6, "A", "C", rules="cyclic"))) == "A to C, n = 6: 447 moves"
    assert legend_text(tower_puzzle(solve(3))).endswith("585 billion years; a tower of 3 takes 7 seconds.")
    assert legend_text(tower_puzzle(solve(3, pegs=4))).endswith("with 4 pegs, 5.1 hours.")  # 18,433 moves.
    assert "never straight between A and C" in rules_text(solve(3, rules="adjacent"))
    assert "goal position" in rules_text(solve(3, "ABB", "BAA"))


@pytest.mark.parametrize(("start", "goal"), [("ABB", "BAA"), ("ABC", "A"), ("B", "B"), ("A", "ABC")])
def test_any_puzzle_has_a_tower_to_tell_of(start, goal):
    puzzle = tower_puzzle(solve(3, start, goal))
    assert len(played(3, puzzle.source, puzzle.target)) == puzzle.moves_for(3) == 7
