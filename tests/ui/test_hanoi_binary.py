import pytest
from PySide6.QtCore import QPointF

from driving import SHIFT, Key, click, press, type_into
from pixels import is_colour, pixels
from topple.ui.hanoi_tab.board import disk_colour
from topple.ui.theme import theme


@pytest.fixture
def tab(window):
    click(window.hanoi.explanations.switch.buttons["binary"])
    return window.hanoi


@pytest.fixture
def binary(tab):
    return tab.explanations.binary


def disks_on_board(tab):
    image = pixels(tab.board.grab().toImage())
    return [disk for disk in range(6, 0, -1) if is_colour(image, disk_colour(disk, 6), 4).sum() > 20]


def test_clicking_a_bit_flips_it(tab, binary):
    for disk in (6, 5, 1):
        click(binary.bits, binary.bits.bit_box(disk).center())
    assert tab.transport.step == 49
    click(binary.table.viewport(), binary.table.cells(1).bit.center())
    assert tab.transport.step == 33
    binary.table.setFocus()
    press(Key.Key_Down)
    press(Key.Key_Return, SHIFT)
    assert tab.transport.step == 41


def test_the_board_fills_one_disk_at_a_time(tab, binary):
    type_into(tab.transport.entry, "49")
    click(binary.forward)
    assert disks_on_board(tab) == []
    for _ in range(2):
        press(Key.Key_BracketRight)
    assert (disks_on_board(tab), binary.bits.lit, binary.code.lit) == ([6, 5], 5, range(3, 5))
    assert "from C to B" in binary.remark.text()
    click(binary.forward)
    assert (disks_on_board(tab), binary.code.lit) == ([6, 5, 4], range(1, 3))
    press(Key.Key_BracketLeft)
    assert (disks_on_board(tab), binary.forward.text()) == ([6, 5], "Place disk 4")
    click(binary.show_all)
    assert len(disks_on_board(tab)) == 6


@pytest.mark.parametrize("key", [Key.Key_Right, Key.Key_F5, Key.Key_F2, Key.Key_A])
def test_a_clicked_row_empties_the_board_only_until_something_else_happens(tab, binary, key):
    click(binary.table.viewport(), binary.table.cells(0).puzzle.center())
    assert disks_on_board(tab) == [6]
    tab.take_focus()
    press(key)
    assert (len(disks_on_board(tab)), binary.table.placed) == (6, None)


def test_the_row_being_placed_stays_in_view(tab, binary):
    type_into(tab.puzzle.disks, "64")
    tab.take_focus()
    press(Key.Key_BracketLeft)
    assert binary.table.viewport().rect().contains(binary.table.row_box(62).center().toPoint())
    click(binary.show_all)
    assert binary.table.row_box(0).topLeft() == QPointF(0, 0)


def test_gray_code_and_counting_from_1_are_folded_away(tab, binary):
    type_into(tab.transport.entry, "49")
    assert "Disk 2 moves next" in binary.remark.text()
    assert "Gray" not in binary.remark.text()
    assert not binary.counting.isVisible()
    assert is_colour(pixels(binary.bits.grab().toImage()), theme().accent, 1).any()
    folded = binary.bits.height()
    click(binary.more.header)
    assert "50 = 110010" in binary.counting.text()
    assert binary.bits.height() == 2 * folded
