import random

import pytest
from PySide6.QtCore import QPointF, QRectF

from driving import CTRL, Key, choose, click, drag, press, type_into
from pixels import is_colour, pixels
from topple.hanoi import solve
from topple.hanoi.game import random_puzzle
from topple.ui.hanoi_tab.disk_colours import disk_colour
from topple.ui.theme import theme


@pytest.fixture
def tab(window):
    return window.hanoi


def peg(tab, name):
    return QPointF(tab.board.peg_x(name), tab.board.disk_box(len(tab.solution.start), name).center().y())


def test_a_game_with_the_mouse(tab):
    type_into(tab.puzzle.disks, "2")
    drag(tab.board, peg(tab, "A"), peg(tab, "B"))
    assert (tab.is_playing, tab.board.scene.position, tab.play.game.grades) == (True, "AB", ("neutral",))
    drag(tab.board, peg(tab, "A"), peg(tab, "B"))
    assert tab.caption.text() == "Disk 2 cannot go on disk 1, which is smaller."
    click(tab.play.undo)
    for name in "AC" + "AB":
        click(tab.board, peg(tab, name))
    assert tab.play.score.text().split("   ·   ") == ["2 moves made", "1 left", "minimum 3"]
    drag(tab.board, peg(tab, "C"), peg(tab, "B"))
    assert tab.caption.text() == "Solved in 3 moves, the minimum! A new best."
    click(tab.play.again)
    assert tab.play.best.text().startswith("Your best: 3 moves")


def test_taking_over_with_the_keys_and_handing_back(tab):
    type_into(tab.transport.entry, "49")
    for key in (Key.Key_3, Key.Key_2, Key.Key_H):
        press(key)
    assert (tab.play.marks.text(), tab.explanations.shown) == ("✗", "map")
    assert tab.board.scene.arrow == (1, "B", "C")
    chart = tab.explanations.map.chart
    click(chart, chart.pixel_of((0, 0)))
    assert tab.is_playing
    press(Key.Key_Z, CTRL)
    press(Key.Key_Y, CTRL)
    click(tab.play.solve)
    assert (tab.is_playing, tab.board.scene.position, tab.transport.total - tab.transport.step) == (False, "BBAAAB", 15)


def press_pegs(names):
    for name in names.replace(" ", ""):
        press(getattr(Key, f"Key_{name}"))


@pytest.mark.parametrize(("rules", "moves"), [("Cyclic", 15), ("Adjacent", 13), ("4 pegs", 5), ("6 pegs", 5)])
def test_other_rules_are_played_by_their_hints(tab, rules, moves):
    type_into(tab.puzzle.disks, "3")
    choose(tab.puzzle.rules, rules)
    click(tab.play_button)
    assert "press A, B, C" in tab.caption.text()
    for _ in range(moves):
        press(Key.Key_H)
        press_pegs("".join(tab.board.scene.arrow[1:]))
    assert tab.caption.text() == f"Solved in {moves} moves, the minimum!"
    assert is_colour(pixels(tab.play.marks.grab().toImage()), theme().stands).sum() > 400 * 5


def test_a_record_is_for_its_own_rules(tab):
    tab.set_puzzle(solve(2, rules="cyclic"))
    click(tab.play_button)
    press_pegs("AC")
    assert tab.caption.text() == "From A, a disk may only go to B."
    press_pegs("AB BC AB CA AB")
    assert tab.caption.text() == "Solved in 5 moves, the minimum! A new best."
    tab.set_puzzle(solve(2))
    click(tab.play_button)
    assert not tab.play.best.text()


def test_solving_from_here_keeps_the_rules(tab):
    tab.set_puzzle(solve(12, pegs=5))
    click(tab.play_button)
    press_pegs("AB AC AD BD")
    assert "at most" in tab.play.score.text()
    assert tab.play.marks.text() == "· · · ·"
    click(tab.play.solve)
    assert (tab.board.scene.position, tab.solution.pegs) == ("AAAAAAAAADCD", 5)
    press(Key.Key_End)
    assert tab.board.scene.position == "B" * 12


def test_a_tower_on_the_wrong_peg(tab):
    tab.set_puzzle(solve(2))
    click(tab.play_button)
    press_pegs("AB AC BC")
    assert tab.caption.text() == "A perfect tower, but on the wrong peg: the goal is B"


@pytest.mark.parametrize("disks", [3, 8, 64])
def test_a_random_goal_stays_on_show_above_the_pegs(tab, disks):
    tab.set_puzzle(puzzle := random_puzzle(disks, random.Random(1)))
    click(tab.play_button)
    image, picture = pixels(tab.board.grab().toImage()), tab.board.goal_picture
    for disk, box in picture.disks.items():
        assert is_colour(
            image[int(box.center().y()), int(box.left()) + 1 : int(box.right())], disk_colour(disk, disks)
        ).any()
        assert picture.bases[puzzle.goal[-disk]].left() < box.center().x() < picture.bases[puzzle.goal[-disk]].right()
        assert picture.card.bottom() < tab.board.disk_box(disk).top()
    assert QRectF(tab.board.rect()).contains(picture.card)


def test_a_game_takes_no_room_from_the_pegs(tab):
    height = tab.board.height()
    click(tab.play_button)
    click(tab.play.hint)
    assert tab.board.height() >= height
