from topple.hanoi import moves
from topple.hanoi.notation import read_moves
from topple.hanoi.review import review


def test_the_first_wasted_and_the_first_illegal_move(run, tmp_path):
    (path := tmp_path / "moves.txt").write_text("my moves\nA->B\nA->C\nB->A\nA->B\nA->B\nB->C", "utf-16")
    done = run("hanoi", 3, "--review", path, "--to", "B", "--json")
    (said,) = done.objects
    assert (done.code, said["first_wasted_move"], said["first_illegal_move"], said["position"]) == (1, 3, 5, "ACB")
    assert said["remarks"][0] == "Move 5 (line 6) is illegal. Disk 3 cannot go on disk 1, which is smaller."


def test_either_of_two_shortest_ways_is_not_wasted():
    for text in ("BC AB CA", "AC BA CB"):
        assert review(read_moves(text), "AB", "BA").in_words() == ["It solves the puzzle in 3 moves, the minimum."]


def test_a_long_list_scrubs():
    done = review(read_moves("\n".join(map(str, moves(9)))), "A" * 9)
    assert [done.position_at(step) for step in (255, 256, 511)] == ["A" + "C" * 8, "B" + "C" * 8, "B" * 9]
