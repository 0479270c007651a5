from PySide6.QtCore import QAbstractAnimation, QPointF

from driving import CTRL, SHIFT, Key, choose, click, drag, press, roll, type_into
from pixels import is_colour, pixels
from topple.hanoi import position_at
from topple.ui.hanoi_tab.board import disk_colour


def handle(slider, step, off=0):
    return QPointF(slider.x_of(step) + off, 14)


def test_dragging_the_slider_draws_that_step(window):
    assert (window.windowTitle(), window.tabs.currentIndex()) == ("Topple", 0)
    tab, slider = window.hanoi, window.hanoi.transport.slider
    drag(slider, handle(slider, 0), handle(slider, 49))
    assert tab.caption.text() == "Move disk 2 from A to B"
    image = pixels(tab.board.grab().toImage())
    for disk, peg in zip(range(6, 0, -1), "BBAAAC", strict=True):
        row = image[round(tab.board.disk_box(disk).center().y())]
        assert is_colour(row[round(tab.board.peg_x(peg)) - 16], disk_colour(disk, 6))


def test_every_step_of_64_disks_is_in_reach(window):
    tab, slider = window.hanoi, window.hanoi.transport.slider
    type_into(tab.puzzle.disks, "64")
    assert "585 billion years" in tab.transport.remark.text()
    type_into(tab.transport.entry, "2^63")
    press(Key.Key_Right)
    roll(slider, 2)
    click(slider, handle(slider, slider.step, 3))
    assert slider.step == 2**63 + 3
    drag(slider, handle(slider, slider.step), handle(slider, slider.step, 60), CTRL | SHIFT)
    assert tab.board.scene.position == position_at(64, 2**63 + 13)
    drag(slider, handle(slider, slider.step), handle(slider, slider.step, 100), SHIFT)
    assert 0 < slider.x_of(slider.step) - slider.x_of(2**63) < 1.1
    for key, step in (
        (Key.Key_End, 2**64 - 1),
        (Key.Key_Left, 2**64 - 2),
        (Key.Key_Home, 0),
        (Key.Key_PageUp, 2**60),
    ):
        press(key)
        assert slider.step == step


def test_a_bad_entry_changes_nothing(window):
    transport = window.hanoi.transport
    type_into(transport.entry, "7")
    type_into(transport.entry, "soon")
    assert transport.step == 7
    assert "from 0 to 63" in transport.remark.text()


def test_playing_both_ways(window, qtbot):
    tab = window.hanoi
    choose(tab.puzzle.goal, "C")
    choose(tab.transport.speed, "10,000")
    press(Key.Key_Space)
    qtbot.waitUntil(lambda: tab.board.scene.position == "CCCCCC")
    click(tab.transport.backwards)
    qtbot.waitUntil(lambda: tab.board.scene.position == "AAAAAA")
    assert tab.transport.direction == 0


def test_input_cuts_an_animation_short(window):
    press(Key.Key_Right)
    assert window.hanoi.board.animation.state() == QAbstractAnimation.State.Running
    press(Key.Key_End)
    assert window.hanoi.board.animation.state() == QAbstractAnimation.State.Stopped
