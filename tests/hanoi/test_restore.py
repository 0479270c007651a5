from itertools import accumulate, permutations

import pytest

from topple.hanoi import moves, position_at
from topple.hanoi.restore import explain_counting, explain_next_move, explain_row, gray_code, moving_disk, restore_rows
from topple.hanoi.rules import apply_move


@pytest.mark.parametrize(("source", "target"), list(permutations("ABC", 2)))
@pytest.mark.parametrize("disks", [1, 2, 5, 6])
def test_each_row_is_a_stretch_of_the_replayed_moves(disks, source, target):
    played = list(moves(disks, source, target))
    positions = list(accumulate(played, apply_move, initial=source * disks))
    for step, position in enumerate(positions):
        rows = restore_rows(disks, step, source, target)
        assert "".join(row.peg for row in rows) == position
        assert "".join(str(row.bit) for row in rows) == f"{step:0{disks}b}"
        for row in rows:
            first = step - row.step
            assert positions[first].endswith(row.source * row.disk)
            assert positions[first + 2 * row.pivot - 1].endswith(row.target * row.disk)
            assert played[first + row.pivot - 1] == (row.disk, row.source, row.target)
            assert {row.source, row.target, row.spare} == set("ABC")


def test_the_lowest_0_the_lowest_1_and_gray_code_all_name_the_disk_that_moves():
    for step, move in enumerate(moves(7)):
        number = step + 1
        assert moving_disk(step) == move.disk == (number & -number).bit_length()
        assert gray_code(step) ^ gray_code(number) == 1 << (move.disk - 1)


def test_64_disks_are_exact():
    step = 12345678901234567890
    assert "".join(row.peg for row in restore_rows(64, step, "A", "C")) == position_at(64, step, "A", "C")


def test_the_words_for_step_49():
    six, _, four, _, _, one = map(explain_row, restore_rows(6, 49, "A", "B"))
    assert all(part in six for part in ("move 32 of 63", "it is on B", "from C to B", "49 − 32 = 17"))
    assert all(part in four for part in ("from A to B", "Step 1 is too early", "still on A", "from A to C"))
    assert "from A to C in one move" in one
    assert "Disk 2 moves next" in explain_next_move(6, 49)
    assert "50 = 110010" in explain_counting(6, 49)
    assert "solved" in explain_next_move(6, 63)
