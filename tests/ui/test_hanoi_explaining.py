from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication

from driving import CTRL, SHIFT, Key, choose, click, drop, hover, press, roll, type_into
from pixels import is_colour, pixels
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.hanoi_tab.setup import PuzzleDialog
from topple.ui.widgets import dialogs


@pytest.fixture
def tab(window):
    return window.hanoi


def test_pointing_at_a_call_lights_its_disks_and_clicking_jumps(tab, qtbot):
    type_into(tab.transport.entry, "35")
    stack = tab.explanations.recursion.stack

    def shows_disk(disk):
        at = (tab.board.disk_box(disk).center() - QPointF(25, 0)).toPoint()
        return is_colour(pixels(tab.board.grab().toImage())[at.y(), at.x()], disk_colour(disk, 6))

    assert shows_disk(6)

    def is_lit_by_pointing():  # The rows may still be laid out, and Qt drops a move to where the pointer is.
        for row in (0, 1):
            hover(stack.viewport(), stack.row_box(row).center())
        return not shows_disk(6)

    qtbot.waitUntil(is_lit_by_pointing)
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
