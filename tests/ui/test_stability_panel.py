from dataclasses import replace

import pytest
from manifold3d import Manifold
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from driving import CTRL, SHIFT, Key, click, drop, open_and_check, opened, press, settled, turn_to, type_into
from pixels import is_colour, pixels
from shapes import arrays, box, close_call, leaning, without, write
from topple.geometry.arrays import concatenate_meshes
from topple.geometry.mesh import Mesh, Part
from topple.geometry.print_objects import PrintObject, PrintSetup
from topple.studies import evaluate
from topple.ui.theme import theme

SETUP = PrintSetup(source="the project", material="PETG", density=1.3, wall_mm=1.2, infill_percent=20, top_mm=0.8)
BLOCK_AND_LEANER = box((20, 20, 20), (200, 0, 0)), leaning(30)


@pytest.fixture
def project(qtbot, tab, tmp_path, monkeypatch):
    """A project of a block and a leaner, opened and checked."""
    parts = tuple(Part(name, 12, group=index) for index, name in enumerate(("Block", "Leaner")))
    objects = PrintObject("Block", 0, SETUP), PrintObject("Leaner", 1, replace(SETUP, infill_percent=40))
    mesh = Mesh(*concatenate_meshes(BLOCK_AND_LEANER), parts, "mm", up_declared=True, objects=objects)
    monkeypatch.setattr(evaluate, "load_mesh", lambda _: mesh)
    return open_and_check(qtbot, tab, write(tmp_path / "plate.stl", box()))


def click_name(names, name):
    click(names.viewport(), names.visualItemRect(names.rows[name]).center())


def is_red(widget):
    return is_colour(pixels(widget.grab().toImage()), theme().tips_wash, 2).mean() > 0.5


@pytest.mark.parametrize(
    ("tilt", "answer", "up", "headline"),
    [(-90, "Use Y up", "y", "Stands"), (-90, "Keep Z up", "z", "Tips over"), (30, "Turn it upright", "z", "Stands")],
)
def test_a_doubt_about_up_comes_before_a_quiet_verdict(qtbot, tab, tmp_path, tilt, answer, up, headline):
    cone = arrays(Manifold.cylinder(40, 20, 0, 32).rotate((tilt, 0, 0)))
    open_and_check(qtbot, tab, write(tmp_path / "cone.stl", cone))
    panel = tab.panel
    assert panel.verdict.headline.text() == "Tips over, if Z is up"
    assert not is_red(panel.verdict)
    assert not panel.overview.fix_button.isVisible()
    assert panel.suggestions.geometry().bottom() < panel.verdict.y()
    click(panel.suggestions.buttons[answer])
    assert (settled(qtbot, tab).up, panel.verdict.headline.text()) == (up, headline)
    assert is_red(panel.verdict) == panel.overview.fix_button.isVisible() == (headline != "Stands")
    assert not panel.suggestions.isVisible()


def test_both_sizes_share_a_row_before_the_check_and_the_keyboard_reaches_them(qtbot, tab, tmp_path):
    drop(tab.window(), write(tmp_path / "metres.stl", box((0.02, 0.03, 0.06))))
    settled(qtbot, tab)
    metres, height, keep = tab.panel.suggestions.buttons.values()
    assert metres.parent() is height.parent()
    press(Key.Key_Backtab)
    assert QApplication.focusWidget() is keep
    press(Key.Key_Backtab)
    assert QApplication.focusWidget() is height
    press(Key.Key_Return)
    settled(qtbot, tab)
    assert tab.controller.state.body.size == pytest.approx([25, 37.5, 75])


def test_each_object_is_listed_with_its_verdict_and_can_be_chosen(qtbot, tab, project):
    objects = tab.panel.overview.objects
    assert {name: row.text(1) for name, row in objects.rows.items()} == {
        "Block": f"Stands, {project.objects[0].tip_angle_deg:.1f}°",
        "Leaner": "Tips over",
    }
    assert objects.current_name == project.object == "Leaner"
    click_name(objects, "Block")
    assert settled(qtbot, tab).object == "Block"
    assert tab.panel.verdict.subject.text() == "Block, one of 2 objects (1 may not stand)"
    grouping = opened(tab, tab.panel.model).grouping
    assert list(tab.panel.model.parts.rows) == ["Block", "Leaner"]
    for name, count in (("together", 0), ("separate", 2), ("objects", 2)):
        click(grouping.buttons[name])
        assert len(settled(qtbot, tab).objects) == count
        assert grouping.buttons[name].isChecked()


@pytest.mark.usefixtures("project")
def test_a_projects_settings_are_shown_overruled_and_restored(qtbot, tab):
    click_name(tab.panel.overview.objects, "Block")
    as_in_project, made = settled(qtbot, tab), opened(tab, tab.panel.material)
    assert (made.material.name.value(), made.material.density.value(), made.infill.value()) == ("PETG", 1.3, 20)
    assert (made.origin.text(), made.restore.isEnabled()) == ("From the project.", False)
    click(made.layers.header)
    assert made.top.value() == 0.8
    type_into(made.bottom, "5")
    settled(qtbot, tab)
    assert tab.controller.state.body.settings.printing[:4] == (1.2, 20, 0.8, 5)
    assert "your changes" in made.origin.text()
    click(made.build.buttons["solid"])
    assert settled(qtbot, tab).mass_g == pytest.approx(8 * 1.3)
    click(made.restore)
    assert settled(qtbot, tab) == as_in_project
    click(made.ignore, QPoint(6, made.ignore.height() // 2))
    assert settled(qtbot, tab).mass_g == pytest.approx(8 * 1.24)


def test_the_part_list_and_the_view_share_a_selection(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "two.stl", concatenate_meshes(BLOCK_AND_LEANER)))
    assert ["separate pieces" in row.text() for row in tab.panel.overview.warnings.rows] == [True]
    section = opened(tab, tab.panel.model)
    click(section.shells, QPoint(6, section.shells.height() // 2))
    settled(qtbot, tab)
    click_name(section.parts, "Shell 2")
    assert tab.view.selection.name == "Shell 2"
    tab.view.selection.select("Shell 1")
    assert section.parts.current_name == "Shell 1"
    tab.view.selection.clear()
    assert (section.parts.current_name, section.alone.isEnabled()) == (None, False)


def test_repairs_fold_into_a_line_but_a_close_call_stays_in_sight(qtbot, tab, tmp_path):
    tab.controller.aim(5)
    open_and_check(qtbot, tab, write(tmp_path / "lid.stl", without(box(), lambda at: (at[..., 2] == 60).all(axis=1))))
    panel = tab.panel
    assert (panel.repairs.header.text(), panel.repairs.is_open, panel.overview.warnings.rows) == ("1 repair", False, [])
    open_and_check(qtbot, tab, write(tmp_path / "open.stl", close_call()))
    turn_to(tab, panel.model_page)
    assert panel.verdict.words.isVisible()
    assert "and then it would" in panel.verdict.words.text()


def test_pages_have_shortcuts_and_a_hidden_one_does_no_work(qtbot, tab, tmp_path, monkeypatch):
    open_and_check(qtbot, tab, write(tmp_path / "lean.stl", leaning(30)))
    shown, panel = [], tab.panel
    monkeypatch.setattr(panel.pose, "show_state", shown.append)
    opened(tab, panel.pose)
    settled(qtbot, tab)
    press(Key.Key_F, CTRL | SHIFT)
    settled(qtbot, tab)
    assert panel.fix.is_previewing()
    assert panel.fix.list.hasFocus()
    press(Key.Key_R, CTRL | SHIFT)
    tab.controller.edit(height_mm=100)
    settled(qtbot, tab)
    assert (len(shown), panel.fix.queue.offers) == (1, {})
    press(Key.Key_M, CTRL | SHIFT)
    settled(qtbot, tab)
    assert len(shown) == 2


@pytest.mark.usefixtures("project")
def test_nothing_is_clipped_in_a_small_window(qtbot, tab):
    tab.window().resize(830, 560)
    qtbot.waitUntil(lambda: tab.window().height() == 560)
    for section in tab.panel.sections:
        section.unfold()
        settled(qtbot, tab)
        for _ in range(3):  # A layout asks for its parent's.
            QApplication.processEvents()
        for each in (*tab.panel.findChildren(QLabel), *tab.panel.findChildren(QAbstractButton)):
            if each.isVisible():
                assert each.mapTo(tab.panel, each.rect().topRight()).x() < tab.panel.width(), each.text()
                if each.hasHeightForWidth() and getattr(each, "wordWrap", bool)():
                    assert each.height() >= each.heightForWidth(each.width()), each.text()
                else:
                    assert each.width() >= each.sizeHint().width(), each.text()
