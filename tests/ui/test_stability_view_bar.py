from itertools import combinations

import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from driving import click, drop, type_into
from pixels import is_colour, pixels
from shapes import box, write
from topple.ui.stability_tab.markers import Marks


@pytest.fixture
def checked(tab, qtbot, tmp_path):
    drop(tab.window(), write(tmp_path / "box.stl", box()))
    qtbot.waitUntil(lambda: tab.controller.state is not None)
    click(tab.panel.check_button)
    qtbot.waitUntil(lambda: tab.controller.state.check is not None)
    return tab


def choose_from(menu, text):
    menu.popup(menu.parent().mapToGlobal(menu.parent().rect().bottomLeft()))
    click(menu, menu.actionGeometry(next(each for each in menu.actions() if each.text() == text)).center())


def test_a_height_is_typed_picked_and_taken_back(checked, qtbot):
    bar, own = checked.view.bar, checked.controller.state.body.height_mm
    for act, height in (
        (lambda: type_into(bar.height_mm, "90"), 90),
        (lambda: choose_from(bar.heights.menu(), "32 mm"), 32),
        (lambda: choose_from(bar.heights.menu(), "As in the file"), own),
    ):
        act()
        qtbot.waitUntil(lambda height=height: checked.controller.state.check.result.size[2] == pytest.approx(height))
        assert bar.height_mm.value() == height


def test_a_marker_can_be_hidden(checked, qtbot):
    def shows_centre():
        return is_colour(pixels(checked.view.viewport.grab().toImage()), "#ffd23f").any()

    qtbot.waitUntil(shows_centre)
    choose_from(checked.view.bar.show_menu.menu(), "Centre of mass")
    qtbot.waitUntil(lambda: not shows_centre())


def test_labels_of_symbols_in_one_place_keep_apart_and_in_view(qapp):
    image, view = QImage(300, 200, QImage.Format.Format_RGB32), QRectF(0, 0, 300, 200)
    with QPainter(image) as painter:
        marks = Marks(painter, None)
        for index in range(5):
            marks.label(QPointF(280, 100 + index), f"label {index}")
        boxes = marks.paint_labels(view)
    assert len(boxes) == 5
    assert all(map(view.contains, boxes))
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
