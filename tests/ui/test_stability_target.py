import numpy as np
import pytest
from manifold3d import Manifold
from PySide6.QtCore import QPoint
from PySide6.QtGui import QPainter

from driving import CTRL, Key, click, drop, open_and_check, opened, press, settled, turn_to, type_into
from shapes import arrays, box, write
from topple.ui.stability_tab import markers


def tower(path, width):
    """Write a block that tips at atan(width / 100)."""
    return write(path, box((width, 40, 100)))


def test_the_bar_holds_the_target_of_the_verdict(qtbot, tab, tmp_path):
    result, target = open_and_check(qtbot, tab, tower(tmp_path / "a.stl", 14)), tab.view.bar.target
    assert (result.verdict, target.angle.text()) == ("precarious", "shelf, 10°")
    assert tab.panel.overview.fix_button.text() == "Make it steadier"
    type_into(target.angle, "shelf, 3°")
    assert (settled(qtbot, tab).verdict, target.angle.text()) == ("stands", "3°")
    target.uses.menu().actions()[1].trigger()
    assert (settled(qtbot, tab).min_angle_deg, target.angle.text()) == (15, "desk, 15°")
    press(Key.Key_Z, CTRL)
    assert (settled(qtbot, tab).min_angle_deg, target.angle.value()) == (3, 3)


def test_only_a_model_that_stands_by_little_is_offered_to_be_steadier(qtbot, tab, tmp_path):
    steadier = tab.panel.overview.fix_button
    assert open_and_check(qtbot, tab, tower(tmp_path / "wide.stl", 30)).stands
    assert not steadier.isVisible()
    assert open_and_check(qtbot, tab, tower(tmp_path / "a.stl", 19)).stands
    click(steadier)
    assert settled(qtbot, tab).min_angle_deg == 15
    assert tab.panel.fix.offer.outcome.result.tip_angle_deg >= 15


def test_the_table_follows_the_target_with_or_without_a_model_on_show(qtbot, tab, tmp_path):
    def verdicts():
        qtbot.waitUntil(lambda: not tab.batch.worker.busy and not tab.controller.busy, timeout=60_000)
        return [each.result.verdict for each in tab.batch.outcomes]

    (folder := tmp_path / "models").mkdir()
    tower(folder / "a.stl", 14), tower(folder / "b.stl", 30)
    drop(tab.window(), folder)
    assert verdicts() == ["precarious", "stands"]
    assert tab.batch.target.isVisible()
    type_into(tab.batch.target.angle, "5")
    assert verdicts() == ["stands", "stands"]
    table = tab.batch.table
    click(table.viewport(), table.visualRect(table.model().index(0, 0)).center())
    assert (settled(qtbot, tab).min_angle_deg, tab.batch.target.isVisible()) == (5, False)
    type_into(tab.view.bar.target.angle, "20")
    settled(qtbot, tab)
    assert verdicts() == ["precarious", "precarious"]


def test_resin_and_filament_are_one_choice_on_both_pages(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, tower(tmp_path / "a.stl", 30))
    click(opened(tab, tab.panel.material).build.buttons["resin"])
    assert (settled(qtbot, tab).infill_percent, tab.controller.settings.material) == (None, "resin")
    turn_to(tab, tab.panel.fix_page)
    assert tab.panel.fix.build.buttons["resin"].isChecked()
    click(tab.panel.fix.build.buttons["printed"])
    assert (settled(qtbot, tab).infill_percent, tab.controller.settings.material) == (15, "PLA")


def test_a_model_that_stands_is_hollowed_and_a_click_places_a_drain(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "a.stl", box((16, 16, 24))))
    fix = tab.panel.fix
    turn_to(tab, tab.panel.fix_page)
    click(fix.build.buttons["resin"])
    settled(qtbot, tab)
    click(fix.hollow)
    settled(qtbot, tab)
    assert "ml" in fix.details.text()
    click(fix.controls.place_drain)
    tab.view.viewport.look_from("Front")
    click(tab.view.viewport, tab.view.viewport.project(np.array([[2, -8, 15.0]]))[0])
    settled(qtbot, tab)
    assert fix.offer.outcome.proposal.fix.channels[0][-1] == pytest.approx((2, -8, 15), abs=1)
    click(fix.apply)
    assert settled(qtbot, tab).volume < 0.6 * 16 * 16 * 24
    assert "hollowed" in tab.panel.summary.text()
    assert "facing the front" in fix.details.text()
    assert not fix.hollow.isVisible()
    assert not fix.build.buttons["hollow"].isVisible()
    state, named = tab.controller.state, []
    with QPainter(picture := tab.view.viewport.grab()) as painter:
        marks = markers.Marks(painter, tab.view.viewport.project)
        marks.label = lambda at, text, on_left: named.append(at)
        markers.paint_drains(marks, state.body, state.placement())
    (clicked,) = tab.view.viewport.project(np.array([[2, -8, 15.0]]))
    assert len(named) == 2
    assert (named[0] - clicked).manhattanLength() < picture.height() / 15


def test_the_bottom_view_shows_the_underside_bare(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "a.stl", box((40, 40, 10))))
    (viewport := tab.view.viewport).look_from("Bottom")
    colour = viewport.grab().toImage().pixelColor(viewport.project(np.array([[9, 12, 0.0]]))[0].toPoint())
    assert colour.red() > colour.blue()


def test_a_thin_warning_stays_in_view_and_a_message_leaves_the_panel_in_place(qtbot, tab, tmp_path):
    tab.window().resize(1280, 720)
    finned = Manifold.cube((10, 10, 14)) + Manifold.cube((6, 0.2, 5)).translate((9, 5, 8))
    open_and_check(qtbot, tab, write(tmp_path / "a.stl", arrays(finned)))
    fix = tab.panel.fix
    turn_to(tab, tab.panel.fix_page)
    click(fix.build.buttons["resin"])
    settled(qtbot, tab)
    for press_next in (fix.anyway, fix.apply):
        click(press_next)
        settled(qtbot, tab)
        qtbot.waitUntil(lambda: fix.cautions.visibleRegion().boundingRect() == fix.cautions.rect())
        assert "mm tall" in fix.cautions.text()
        assert not fix.list.isVisible() or fix.list.geometry().bottom() < fix.apply.y()
    before = fix.export.mapTo(tab, QPoint())
    tab.banner.show_notice("Saved.")
    qtbot.waitUntil(lambda: tab.view.mapTo(tab, QPoint()).y() > 0)
    assert fix.export.mapTo(tab, QPoint()) == before
