from itertools import islice, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topple import ToppleError
from topple.hanoi import move_at, moves, position_at


@pytest.mark.parametrize(("source", "target"), list(permutations("ABC", 2)))
@pytest.mark.parametrize("disks", [1, 2, 3, 8])
def test_restore_and_recursion_agree_with_real_stacks(disks, source, target):
    stacks = {peg: list(range(disks, 0, -1)) if peg == source else [] for peg in "ABC"}
    listed = list(moves(disks, source, target))
    for step, move in enumerate([*listed, None]):
        where = {disk: peg for peg, stack in stacks.items() for disk in stack}
        assert position_at(disks, step, source, target) == "".join(where[d] for d in range(disks, 0, -1))
        assert move_at(disks, step, source, target) == move
        if move:
            assert stacks[move.source].pop() == move.disk
            assert all(below > move.disk for below in stacks[move.target])
            stacks[move.target].append(move.disk)
    assert len(listed) == 2**disks - 1
    assert len(stacks[target]) == disks


@given(st.integers(0, 2**200 - 1))
def test_each_disk_circles_at_its_own_rate(step):
    position = position_at(200, step)
    for disk in range(1, 201):
        times_moved = (step + 2 ** (disk - 1)) // 2**disk
        assert position[-disk] == "ABC"[times_moved * (-1) ** (200 - disk) % 3]


def test_a_thousand_disks_stream():
    assert list(islice(moves(1000), 8)) == [move_at(1000, step) for step in range(8)]


@pytest.mark.parametrize(
    "arguments", [(0, 0), (1001, 0), (3, 8), (3, -1), (3, 1.0), (3, 0, "A", "A"), (3, 0, "A", "D")]
)
def test_nonsense_is_refused(arguments):
    with pytest.raises(ToppleError):
        position_at(*arguments)
