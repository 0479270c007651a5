from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

from driving import CTRL, SHIFT, Key, hover, press
from pixels import is_colour, pixels
from topple.hanoi import Solution, solve
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.theme import theme
from topple.ui.widgets import dialogs


@pytest.fixture
def tab(window):
    press(Key.Key_F2)
    return window.hanoi


def press_all(*keys):
    for key in keys:
        press(key)


def save_figure(monkeypatch, path):
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: path)
    press(Key.Key_S, CTRL | SHIFT)


@pytest.mark.parametrize("disks", [3, 64])
def test_a_tower_is_moved_in_three_steps(tab, disks):
    tab.set_puzzle(solve(disks))
    board, smaller, seen = tab.board, range(1, disks), []
    press_all(Key.Key_F10, Key.Key_F7, Key.Key_F7)
    assert tab.caption.text() == f"One call: move disks 1-{disks - 1} from A to C"
    for _ in range(3):
        assert board.call.roles == {"A": "src", "B": "dst", "C": "via"}
        seen.append(board.arrow)
        press(Key.Key_F8)
        assert len(seen) == 2 or board.moving_block == seen[-1]
        board.animation.setCurrentTime(board.animation.duration())
    assert seen == [(smaller, "A", "C"), (range(disks, disks + 1), "A", "B"), (smaller, "C", "B")]
    assert (board.arrow, board.scene.position) == (None, "B" * disks)


def test_the_block_is_outlined_and_passes_over_the_middle_peg_in_one_piece(tab):
    tab.set_puzzle(solve(3))
    board = tab.board
    press_all(Key.Key_F10, Key.Key_F7, Key.Key_F7)
    box = board.disk_box(2).toRect()
    beside = pixels(board.grab().toImage())[box.center().y(), box.right() : box.right() + 12]
    assert is_colour(beside[None], theme().accent, 10).any()
    press(Key.Key_F8)
    board.animation.setCurrentTime(board.animation.duration() // 2)
    picture = pixels(board.grab().toImage())
    for disk, peg in ((1, "B"), (2, "B"), (3, "A")):
        columns = is_colour(picture, disk_colour(disk, 3), 4).nonzero()[1]
        assert columns.mean() == pytest.approx(board.peg_x(peg), abs=4)


def test_the_slider_and_other_pages_have_the_plain_board(tab):
    tab.set_puzzle(solve(4))
    stack = tab.explanations.recursion.stack
    hover(stack.viewport(), stack.row_box(1).center())
    assert tab.board.call.roles == {"A": "src", "C": "dst", "B": "via"}
    press_all(Key.Key_F10, Key.Key_F7, Key.Key_Right)
    assert (tab.board.call, tab.caption.text()) == (None, tab.solution.move_at(1).in_words())
    press_all(Key.Key_F7, Key.Key_F4)
    stack.hovered.emit(-1)
    assert (tab.board.call, tab.caption.text()) == (None, tab.solution.move_at(2).in_words())


def test_four_pegs_light_the_move_line_along_the_slider(tab):
    code = tab.explanations.recursion.code
    for step in range(17):
        tab.set_puzzle(solve(6, pegs=4), step)
        assert code.listing[code.lit].code.strip() == "move disk from src to dst"


def test_the_tree_is_saved_alone_with_every_call_named(tab, tmp_path, monkeypatch):
    tab.set_puzzle(solve(5))
    save_figure(monkeypatch, tmp_path / "a.svg")
    text = "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert text.count("→") == 2**5 - 1
    assert not any(word in text for word in ("hanoi", "goal", "Close-up"))


def test_the_map_is_saved_alone_with_every_position(tab, tmp_path, monkeypatch):
    tab.set_puzzle(solve(2))
    press(Key.Key_F4)
    for name in ("a.svg", "a.png"):
        save_figure(monkeypatch, tmp_path / name)
    words = {each.strip() for each in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()}
    assert {a + b for a in "ABC" for b in "ABC"} <= words
    assert "Whole map" not in words
    assert QImage(str(tmp_path / "a.png")).pixelColor(0, 0).name() == theme().panel


def test_a_solution_with_no_calls_saves_no_tree(tab, tmp_path, monkeypatch):
    tab.set_puzzle(Solution("CADA", "BBBB", pegs=4))
    save_figure(monkeypatch, tmp_path / "a.png")
    assert tab.banner.isVisible()
    assert not (tmp_path / "a.png").exists()
