from xml.etree import ElementTree

import pytest
from PySide6.QtWidgets import QApplication

from driving import CTRL, SHIFT, Key, click, hover, press, roll, type_into
from pixels import is_colour, pixels
from topple.hanoi import Solution, solve
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.theme import theme
from topple.ui.widgets import dialogs


@pytest.fixture
def tab(window):
    return window.hanoi


@pytest.fixture
def page(tab):
    return tab.explanations.recursion


def lit_line(page):
    return page.code.listing[page.code.lit].code.strip()


def shape_at(page, *path):
    QApplication.processEvents()
    return next(each for each in page.tree.shapes() if each.node.path == path)


def test_stepping_into_lights_each_line_and_the_board_follows(tab, page):
    tab.set_puzzle(solve(1))
    click(page.buttons["Restart"])
    seen = []
    for _ in range(7):
        press(Key.Key_F7)
        seen.append((len(page.stack.frames), lit_line(page), tab.board.scene.position))
    assert seen == [
        (1, "if n = 0: return", "A"),
        (1, "hanoi(n-1, src, via, dst)", "A"),
        (2, "if n = 0: return", "A"),
        (1, "move n from src to dst", "A"),
        (1, "hanoi(n-1, via, dst, src)", "B"),
        (2, "if n = 0: return", "B"),
        (1, "return", "B"),
    ]
    press(Key.Key_F7)
    assert page.remark.text() == "Every call has returned."
    assert not page.buttons["Into"].isEnabled()


def test_over_and_out_skip_whole_calls_and_back_undoes_them(tab, page):
    tab.set_puzzle(solve(64))
    for key in (Key.Key_F10, Key.Key_F7, Key.Key_F7, Key.Key_F8):
        press(key)
    assert (tab.transport.step, lit_line(page)) == (2**63 - 1, "move n from src to dst")
    press(Key.Key_F9)
    assert tab.board.scene.position == "B" * 64
    press(Key.Key_F7, SHIFT)
    assert tab.transport.step == 2**63 - 1
    press(Key.Key_Right)
    assert (len(page.stack.frames), lit_line(page)) == (64, "move n from src to dst")


def test_a_solution_with_no_calls_says_so_and_steps_by_moves(tab, page):
    tab.set_puzzle(Solution("CADA", "BBBB", pegs=4))
    press(Key.Key_F7)
    assert (tab.transport.step, page.code.lit, page.tree.isVisible()) == (1, None, False)
    assert "no calls" in page.remark.text()


def test_a_pointer_on_the_stack_does_not_hold_the_code(page):
    hover(page.stack.viewport(), page.stack.row_box(0).center())
    press(Key.Key_F7)
    assert lit_line(page) == "hanoi(n-1, via, dst, src)"


def test_clicking_a_call_in_the_tree_lights_it_and_dims_those_before(tab, page):
    tab.set_puzzle(solve(3))
    click(page.tree, shape_at(page, 0, 2).box.center())
    assert (tab.transport.step, page.stack.describe_row(1)) == (4, "hanoi(2, C, B, A): just called; steps 4 to 7")
    picture = pixels(page.tree.grab().toImage())
    for phase, colour in ((0, theme().hover), (2, disk_colour(2, 3))):
        box = shape_at(page, 0, phase).box.toRect()
        assert is_colour(picture[box.top() : box.bottom(), box.left() : box.right()], colour, 2).mean() > 0.4


def test_the_tree_of_64_disks_zooms_to_a_base_case_and_follows_the_slider(tab, page):
    tab.set_puzzle(solve(64), 2**62 + 1)
    roll(page.tree, 1, shape_at(page, 0, 2).box.center())
    assert page.tree.shapes()[0].text == "63 C→B"
    for _ in range(2):
        click(page.tree.close_up)
    type_into(tab.transport.entry, "2^63 + 2")
    base_case = [each for each in page.tree.shapes() if not each.node.disk][3]
    click(page.tree, base_case.box.center())
    assert tab.transport.step == 2**63 + 3
    assert page.remark.text().startswith("The base case")


def test_f2_keeps_the_page_open_and_f7_brings_it_back(tab, page):
    press(Key.Key_F2)
    assert page.isVisible()
    press(Key.Key_F2, SHIFT)
    assert not page.isVisible()
    press(Key.Key_F7)
    assert (page.isVisible(), tab.transport.step) == (True, 1)


@pytest.mark.parametrize("rules", ["classic", "cyclic"])
def test_nothing_is_clipped_in_a_small_window(tab, page, qtbot, rules):
    tab.set_puzzle(solve(8, rules=rules))
    tab.window().resize(830, 560)
    qtbot.waitUntil(lambda: page.height() < 340)
    QApplication.processEvents()
    assert page.rect().contains(page.stack.geometry())
    assert page.stack.y() > page.remark.geometry().bottom() > page.code.geometry().bottom()
    assert all(each.width() >= each.sizeHint().width() for each in page.buttons.values())


def test_a_drawing_has_the_tree_as_text_and_no_buttons(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: tmp_path / "a.svg")
    press(Key.Key_S, CTRL)
    text = "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert "5C→B" in "".join(text.split())
    assert "Restart" not in text
    assert "Close-up" not in text
