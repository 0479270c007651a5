from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication

from driving import CTRL, SHIFT, Key, choose, click, drag, drop, hover, press, roll, type_into
from pixels import is_colour, pixels
from topple.hanoi import position_at
from topple.hanoi.sierpinski import grid_point_of
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.hanoi_tab.setup import PuzzleDialog
from topple.ui.theme import theme
from topple.ui.widgets import dialogs


@pytest.fixture
def tab(window):
    return window.hanoi


def peg(tab, name):
    return QPointF(tab.board.peg_x(name), tab.board.disk_box(len(tab.solution.start), name).center().y())


def test_pointing_at_a_call_lights_its_disks_and_clicking_jumps(tab, qtbot):
    type_into(tab.transport.entry, "35")
    stack = tab.explanations.recursion.stack

    def shows_disk(disk):
        at = (tab.board.disk_box(disk).center() - QPointF(25, 0)).toPoint()
        return is_colour(pixels(tab.board.grab().toImage())[at.y(), at.x()], disk_colour(disk, 6))

    assert shows_disk(6)
    hover(stack.viewport(), stack.row_box(1).center())
    qtbot.waitUntil(lambda: not shows_disk(6))
    assert shows_disk(5)
    assert stack.accessibleDescription() == "hanoi(5, C, B, A): clear the way; steps 32 to 63"
    click(stack.viewport(), stack.row_box(2).center())
    assert tab.transport.step == 32
    stack.setFocus()
    press(Key.Key_Return, SHIFT)
    assert tab.transport.step == 47


def test_the_ruler_zooms_down_to_single_moves_of_64_disks(tab):
    type_into(tab.puzzle.disks, "64")
    type_into(tab.transport.entry, "2^62")
    roll(tab.ruler, 70, QPointF(tab.transport.slider.x_of(2**62), 20))
    assert tab.ruler.span == 15
    image = pixels(tab.ruler.grab().toImage())
    assert is_colour(image, disk_colour(63, 64), 1).any()
    assert is_colour(image, disk_colour(1, 64), 1).any()
    click(tab.ruler, QPointF(tab.ruler.width() - 2, 20))
    assert 0 < tab.transport.step - 2**62 < 16


def test_the_map_is_exact_at_64_disks(tab):
    type_into(tab.puzzle.disks, "64")
    type_into(tab.transport.entry, "12345678901234567890")
    click(tab.explanations.switch.buttons["map"])
    chart, following = tab.explanations.map.chart, position_at(64, 12345678901234567891)
    roll(chart, 200, chart.pixel_of(grid_point_of(tab.board.scene.position)))
    drag(chart, chart.pixel_of(grid_point_of(following)), chart.rect().center())
    assert is_colour(pixels(chart.grab().toImage()), theme().accent).sum() > 300
    click(chart, chart.pixel_of(grid_point_of(following)))
    assert tab.transport.step == 12345678901234567891
    aside = following[:-1] + ({"A", "B", "C"} - {position_at(64, tab.transport.step + d)[-1] for d in (-1, 0, 1)}).pop()
    click(chart, chart.pixel_of(grid_point_of(aside)))
    assert (tab.solution.start, tab.transport.step) == (aside, 0)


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


def test_any_start_and_goal(tab):
    press(Key.Key_E, CTRL)
    dialog = tab.findChild(PuzzleDialog)
    type_into(dialog.start, "AXB")
    assert "one letter from A to C" in dialog.problem.text()
    dialog.goal.setText("baa")
    type_into(dialog.start, "ABB")
    assert (tab.transport.total, tab.puzzle.disks.value(), tab.puzzle.goal.currentText()) == (5, 3, "Custom")


def test_a_pasted_or_dropped_list(tab, tmp_path):
    QGuiApplication.clipboard().setText("1 A C\n1 C B\n2 A C\n3 A C")
    press(Key.Key_V, CTRL)
    click(tab.marking.to_wasted)
    assert tab.caption.text() == "Move disk 1 from C to B: wasted"
    click(tab.marking.to_illegal)
    assert (tab.board.scene.position, tab.caption.text()) == (
        "ACB",
        "Illegal: Disk 3 cannot go on disk 2, which is smaller.",
    )
    (tmp_path / "out.txt").write_text("0-1\n0-2\n1-2\n")
    drop(tab.window(), tmp_path / "out.txt")
    assert "solves the puzzle in 3 moves" in tab.marking.findings.text()


def test_other_rules_hide_what_does_not_apply(tab):
    click(tab.explanations.switch.buttons["map"])
    choose(tab.puzzle.rules, "5 pegs")
    assert (tab.transport.total, tab.board.scene.pegs, tab.explanations.shown) == (15, 5, "recursion")
    press(Key.Key_End)
    assert tab.transport.step == 15
    assert not tab.explanations.switch.buttons["map"].isVisible()
    assert "proved shortest only for 4" in tab.remark.text()


def test_copying_and_saving(tab, tmp_path, monkeypatch):
    type_into(tab.transport.entry, "49")
    press(Key.Key_C, CTRL)
    assert QGuiApplication.clipboard().text() == "BBAAAC"
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: tmp_path / "step.svg")
    press(Key.Key_S, CTRL)
    assert "hanoi(6, A, B, C)" in "".join(ElementTree.parse(tmp_path / "step.svg").getroot().itertext())
