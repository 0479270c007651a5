import numpy as np
import pytest
from PySide6.QtCore import QPoint

from driving import CTRL, Key, click, drag, open_and_check, press, settled
from pixels import pixels
from shapes import box, together, write
from topple.geometry.transforms import transform_points


@pytest.fixture
def pair(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "pair.stl", together(box(), box((20, 20, 20), (19, 0, 0)))))
    return tab


def place(tab, *point):
    view = tab.view.viewport
    return view.project(
        transform_points(view.item.stage.placement, np.array([point]) - tab.controller.state.body.solid.origin)
    )[0]


def click_small_box(qtbot, tab):
    click(tab.view.viewport, place(tab, 39, 10, 10))
    settled(qtbot, tab)


def test_a_click_lights_a_shell_and_one_edit_switches_it_off(qtbot, pair):
    selection, names = pair.view.selection, []
    selection.selected.connect(names.append)
    click_small_box(qtbot, pair)
    assert not pair.controller.can_move(-1)
    image = pixels(pair.view.viewport.grabFramebuffer())
    lit, plain = (image[at.y(), at.x()] for at in (place(pair, *at).toPoint() for at in ((39, 10, 10), (20, 15, 50))))
    assert lit[2] > lit[0]
    assert plain[2] < plain[0]
    click(selection.off_button)
    assert settled(qtbot, pair).volume == pytest.approx(36000)
    assert (names, selection.chip.isVisible()) == (["Shell 2", ""], False)
    press(Key.Key_Z, CTRL)
    assert settled(qtbot, pair).parts == ["Model"]


def test_delete_switches_off_all_but_the_last_part(qtbot, pair):
    click_small_box(qtbot, pair)
    pair.view.viewport.setFocus()
    press(Key.Key_Delete)
    assert settled(qtbot, pair).parts == ["Shell 1"]
    pair.view.selection.select("Shell 1")
    settled(qtbot, pair)
    press(Key.Key_Delete)
    assert (settled(qtbot, pair).parts, pair.banner.isVisible()) == (["Shell 1"], False)


def test_escape_and_a_click_on_nothing_clear_it(qtbot, pair):
    for clear in (lambda: press(Key.Key_Escape), lambda: click(pair.view.viewport, QPoint(3, 100))):
        click_small_box(qtbot, pair)
        assert pair.view.selection.name == "Shell 2"
        clear()
        assert pair.view.selection.name == ""


def test_a_drag_or_an_answer_to_a_question_selects_nothing(qtbot, pair):
    points = []
    pair.view.ask_for_point(lambda point, _: points.append(point))
    click_small_box(qtbot, pair)
    drag(pair.view.viewport, place(pair, 39, 5, 5), place(pair, 39, 15, 15))
    settled(qtbot, pair)
    assert (len(points), pair.view.selection.name) == (1, "")
