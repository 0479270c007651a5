import gc
import os
import subprocess
import sys
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMessageBox

import topple
from driving import (
    CTRL,
    SHIFT,
    Key,
    choose,
    click,
    drag,
    drop,
    open_and_check,
    opened,
    press,
    settled,
    turn_to,
    type_into,
)
from model_files import exported
from pixels import is_colour, pixels
from shapes import BOX_TIP_DEG, box, close_call, leaning, without, write
from topple.studies import evaluate
from topple.ui.application import report_errors_in
from topple.ui.preferences import Preferences
from topple.ui.stability_tab import outputs
from topple.ui.stability_tab.model_view import HIGHLIGHT
from topple.ui.theme import theme
from topple.ui.window import Window


@pytest.fixture
def path(qtbot, tab, tmp_path):
    """The box, opened and checked."""
    open_and_check(qtbot, tab, write(tmp_path / "box.stl", box()))
    return tmp_path / "box.stl"


@pytest.fixture
def saving_as(monkeypatch, tmp_path):
    def name(file):
        monkeypatch.setattr(outputs, "ask_to_save", lambda *_: tmp_path / file)
        return tmp_path / file

    return name


def on_model(tab, *point):
    """The pixel of a point on the floor's axes, which start under the centre of mass."""
    return tab.view.viewport.project(np.array([point], float))[0]


def click_row(view, row):
    click(view.viewport(), view.visualRect(view.model().index(row, 0)).center())


def test_the_falling_dinosaur_is_fixed_exported_and_stands(qtbot, tab, saving_as):
    click(tab.welcome.samples["dinosaur-small-feet"])
    settled(qtbot, tab)
    click(tab.panel.check_button)
    assert settled(qtbot, tab).verdict == "tips"
    click(tab.panel.overview.fix_button)
    settled(qtbot, tab)
    fix = tab.panel.fix
    assert sum(bool(offer.outcome.study) for offer in fix.queue.offers.values()) >= 3
    fix.list.scrollToItem(fix.list.rows["prop"])
    click_row(fix.list, fix.list.row(fix.list.rows["prop"]))
    assert tab.view.viewport.item.stage.display is fix.queue.offers["prop"].preview.stage.display
    assert tab.panel.verdict.headline.text() == "With this fix: stands"
    press(Key.Key_E, CTRL)
    assert "only a preview" in tab.banner.message.text()
    click(fix.apply)
    settled(qtbot, tab)
    assert not tab.banner.isVisible()
    assert settled(qtbot, tab).stands
    press(Key.Key_Z, CTRL)
    qtbot.waitUntil(fix.apply.isEnabled, timeout=60_000)
    assert tab.controller.state.tips
    click(fix.apply)
    fixed, study = settled(qtbot, tab), saving_as("dino.topple")
    press(Key.Key_S, CTRL)
    out = saving_as("dino.stl")
    click(fix.export)
    settled(qtbot, tab)
    result = open_and_check(qtbot, tab, out)
    assert (result.verdict, result.confidence, result.tip_angle_deg) == ("stands", "exact", pytest.approx(11, abs=1))
    drop(tab.window(), study)
    assert settled(qtbot, tab) == replace(fixed, file=str(study))


def test_clicking_a_finding_shows_where(qtbot, tab, tmp_path):
    open_and_check(
        qtbot, tab, write(tmp_path / "open.stl", without(box(), lambda corners: (corners[..., 2] == 60).all(axis=1)))
    )
    assert not is_colour(pixels(tab.view.viewport.grab().toImage()), HIGHLIGHT, 50).any()
    click(opened(tab, tab.panel.repairs).list.rows[0])
    assert is_colour(pixels(tab.view.viewport.grab().toImage()), HIGHLIGHT, 50).sum() > 1000


def test_size_parts_and_their_materials(qtbot, tab, tmp_path):
    solids = {b"<b>Box": box(), b"Ground": box((200, 200, 1), (0, 0, -1))}
    (tmp_path / "two.stl").write_bytes(
        b"\n".join(exported("stl_ascii", m).replace(b"solid ", b"solid " + n) for n, m in solids.items())
    )
    open_and_check(qtbot, tab, tmp_path / "two.stl")
    section = opened(tab, tab.panel.model)
    click_row(section.parts, 0)
    choose(section.part.material.name, "Steel")
    assert settled(qtbot, tab).mass_g == pytest.approx(36 * 7.85 + 40 * 1.24)
    click(section.alone)
    assert (settled(qtbot, tab).parts, settled(qtbot, tab).tip_angle_deg) == (["<b>Box"], pytest.approx(BOX_TIP_DEG))
    click(section.parts.viewport(), QPoint(10, 10))
    assert settled(qtbot, tab).parts == ["<b>Box"]
    assert "Every part is switched off" in tab.banner.message.text()
    choose(tab.view.units, "cm")
    assert settled(qtbot, tab).mass_g == pytest.approx(36000 * 7.85)
    tab.controller.edit(height_mm=30)
    assert settled(qtbot, tab).size == pytest.approx([10, 15, 30])
    press(Key.Key_Z, CTRL)
    assert settled(qtbot, tab).units == "cm"


@pytest.mark.usefixtures("path")
def test_a_print_and_its_inertia(qtbot, tab):
    section = opened(tab, tab.panel.material)
    click(section.build.buttons["hollow"])
    settled(qtbot, tab)
    type_into(section.wall, "2")
    type_into(section.material.density, "1")
    assert settled(qtbot, tab).mass_g == pytest.approx(36 - 16 * 26 * 56 / 1000, rel=0.005)
    click(opened(tab, tab.panel.inertia).copy_urdf)
    assert '<mass value="0.0127' in QGuiApplication.clipboard().text()


@pytest.mark.usefixtures("path")
def test_a_weight_is_placed_moved_scaled_and_removed(qtbot, tab):
    section = opened(tab, tab.panel.weights)
    click(section.place)
    click(tab.view.viewport, on_model(tab, 10, 0, 45))
    settled(qtbot, tab)
    assert tab.controller.settings.weights_on_parts[0].weight.position == pytest.approx((20, 15, 45), abs=0.3)
    type_into(section.grams, "44.64")
    type_into(section.position[0], "50")
    assert (settled(qtbot, tab).verdict, settled(qtbot, tab).center_of_mass[0]) == ("tips", pytest.approx(30))
    tab.controller.edit(height_mm=120)
    assert tab.controller.settings.weights_on_parts[0].weight.position[0] == 100
    click(section.remove)
    assert settled(qtbot, tab).stands


@pytest.mark.usefixtures("path")
def test_the_tilt_table_and_the_minimum(qtbot, tab):
    section = opened(tab, tab.panel.tilt)
    assert min(section.polar.angles) == pytest.approx(BOX_TIP_DEG)
    section.slider.setFocus()
    for _ in range(18):
        press(Key.Key_PageUp)
    assert section.outcome.text() == "At 18.0° it holds."
    press(Key.Key_PageUp)
    assert section.outcome.text() == "At 19.0° it goes over."
    assert tab.view.viewport.item.stage.tilt[2, 2] == pytest.approx(np.cos(np.radians(19)))
    click(section.polar, section.polar.point_at(270, 20))
    assert section.outcome.text() == "At 19.0° it holds."
    type_into(tab.view.bar.target.angle, "15")
    assert settled(qtbot, tab).min_angle_deg == 15


@pytest.mark.usefixtures("path")
def test_turning_and_undoing(qtbot, tab):
    section = opened(tab, tab.panel.pose)
    settled(qtbot, tab)
    click(tab.view.bar.ways_up)
    settled(qtbot, tab)
    tab.view.up_strip.chances.menu().actions()[0].trigger()
    assert settled(qtbot, tab).tip_angle_deg == pytest.approx(np.degrees(np.arctan(1.5)))
    press(Key.Key_Z, CTRL)
    assert settled(qtbot, tab).tip_angle_deg == pytest.approx(BOX_TIP_DEG)
    click(section.face)
    click(tab.view.viewport, on_model(tab, 0, -15, 30))
    assert settled(qtbot, tab).tip_angle_deg == pytest.approx(np.degrees(np.arctan(10 / 15)))
    click(section.reset)
    settled(qtbot, tab)
    drag(tab.view.viewport, QPoint(300, 200), QPoint(300, 300), CTRL)
    assert settled(qtbot, tab).verdict == "tips"
    click(section.adopt)
    assert (settled(qtbot, tab).verdict, settled(qtbot, tab).settle_angle_deg) == ("stands", pytest.approx(0, abs=1e-6))


def test_the_prisms_add_up(qtbot, tab):
    click(tab.welcome.samples["crystal"])
    settled(qtbot, tab)
    click(tab.panel.check_button)
    settled(qtbot, tab)
    section = opened(tab, tab.panel.explain)
    section.slider.setFocus()
    press(Key.Key_End)
    so_far, whole = section.figures.values, tab.panel.overview.figures.values
    assert "subtracts" in so_far["Prism"].text()
    assert so_far["Volume so far"].text() == whole["Volume"].text()
    assert so_far["Centre so far"].text() == whole["Centre of mass"].text()


def test_a_changed_file_is_read_again_and_a_half_written_one_does_no_harm(qtbot, tab, path):
    choose(tab.view.units, "cm")
    before, view = settled(qtbot, tab), tab.view.viewport
    drag(view, QPoint(100, 100), QPoint(200, 100), button=Qt.MouseButton.RightButton)
    camera = view.matrices()[0]
    with qtbot.waitSignal(tab.controller.failed):
        path.write_bytes(exported("stl", leaning(30))[:300])
    assert settled(qtbot, tab) is before
    with qtbot.waitSignal(tab.controller.reloaded):
        write(path, leaning(30))
    assert (settled(qtbot, tab).verdict, settled(qtbot, tab).units) == ("tips", "cm")
    assert view.matrices()[0] == pytest.approx(camera)


@pytest.mark.usefixtures("path")
@pytest.mark.parametrize(
    ("answer", "closes", "saves"), [("Cancel", False, False), ("Discard", True, False), ("Save", True, True)]
)
def test_closing_with_unsaved_work_asks(qtbot, tab, saving_as, answer, closes, saves):
    type_into(tab.view.bar.height_mm, "90")
    settled(qtbot, tab)
    study = saving_as("box.topple")
    QTimer.singleShot(0, lambda: click(QApplication.activeModalWidget().button(QMessageBox.StandardButton[answer])))
    assert (tab.window().close(), study.exists()) == (closes, saves)


def test_a_folder_fills_a_table_that_sorts_opens_and_is_saved(qtbot, tab, tmp_path, saving_as):
    (folder := tmp_path / "herd").mkdir()
    for name, offset in (("a", 0), ("b", 30), ("c", 18)):
        write(folder / f"{name}.stl", leaning(offset))
    drop(tab.window(), folder)
    qtbot.waitUntil(lambda: not tab.batch.worker.busy, timeout=60_000)
    table = tab.batch.table
    click(table.header().viewport(), QPoint(table.columnViewportPosition(2) + 20, 8))
    assert [table.model().index(row, 0).data() for row in range(3)] == ["b.stl", "c.stl", "a.stl"]
    press(Key.Key_F6, SHIFT)
    assert table.model().index(0, 0).data() == "a.stl"
    click_row(table, 1)
    assert settled(qtbot, tab).verdict == "precarious"
    for action, name in zip(tab.batch.saving.menu().actions(), ("all.csv", "all.html"), strict=True):
        saving_as(name)
        action.trigger()
        settled(qtbot, tab)
        assert "b.stl" in (tmp_path / name).read_text("utf-8")


@pytest.mark.usefixtures("path")
def test_a_report_of_the_open_model(qtbot, tab, saving_as):
    page = saving_as("box.html")
    press(Key.Key_R, CTRL)
    settled(qtbot, tab)
    assert "It tips at a tilt of 18.4°" in page.read_text("utf-8")


def test_only_the_latest_model_shows_and_the_others_are_freed(qtbot, tab, path):
    earlier = weakref.ref(tab.controller.state.body.model)
    for offset in range(6):
        drop(tab.window(), write(path.with_name(f"{offset}.stl"), leaning(offset)))
        tab.window().tabs.setCurrentIndex(offset % 2)
    settled(qtbot, tab)
    click(tab.panel.check_button)
    assert settled(qtbot, tab).margin == pytest.approx(7.5)
    tab.view.grab()
    gc.collect()
    assert earlier() is None


@pytest.mark.parametrize("stored", ["{oops", "[]", '{"window": "!!", "theme": 5, "recent": [1], "explanation": "x"}'])
def test_damaged_preferences_do_not_stop_the_start(qtbot, tmp_path, stored):
    (tmp_path / "preferences.json").write_text(stored)
    qtbot.addWidget(window := Window(Preferences(tmp_path)))
    qtbot.addWidget(first := Window(Preferences(tmp_path / "none")))
    assert window.hanoi.explanations.shown in (first.hanoi.explanations.shown, "recursion")


def test_an_unexpected_error_is_shown_and_logged_and_the_work_survives(qtbot, tab, path, monkeypatch):
    monkeypatch.setattr("sys.excepthook", None)
    report_errors_in(tab.window())
    monkeypatch.setattr(evaluate, "check_objects", lambda *_: 1 / 0)
    choose(tab.view.up, "Y")
    assert (settled(qtbot, tab).up, tab.view.up.value()) == ("z", "z")
    assert "ZeroDivisionError" in tab.window().banner.message.text()
    assert "Traceback" in (path.parent / "preferences" / "errors.log").read_text()


def test_an_odd_size_is_pointed_out_and_enter_checks(qtbot, tab, tmp_path):
    drop(tab.window(), write(tmp_path / "metres.stl", box((0.02, 0.03, 0.06))))
    settled(qtbot, tab)
    assert "only 0.06 mm" in tab.panel.suggestions.buttons["Use metres"].accessibleDescription()
    press(Key.Key_Return)
    assert settled(qtbot, tab).stands
    choose(tab.view.units, "m")
    settled(qtbot, tab)
    assert not tab.panel.suggestions.isVisible()


@pytest.fixture
def results_held(monkeypatch):
    """Once this is called, no check ends until the event that it returns is set."""
    released, check = threading.Event(), evaluate.check_objects

    def hold():
        monkeypatch.setattr(evaluate, "check_objects", lambda *given: released.wait(60) and check(*given))
        return released

    yield hold
    released.set()


def test_a_fix_is_saved_and_guarded_from_the_moment_that_it_is_applied(qtbot, tab, tmp_path, saving_as, results_held):
    open_and_check(qtbot, tab, write(tmp_path / "lean.stl", leaning(30)))
    turn_to(tab, tab.panel.fix_page)
    settled(qtbot, tab)
    released, study = results_held(), saving_as("lean.topple")
    click(tab.panel.fix.apply)
    cancel = QMessageBox.StandardButton.Cancel
    QTimer.singleShot(0, lambda: click(QApplication.activeModalWidget().button(cancel)))
    assert not tab.window().close()
    tab.window().activateWindow()
    qtbot.waitUntil(tab.window().isActiveWindow)
    press(Key.Key_S, CTRL)
    assert tab.controller.state.tips
    released.set()
    assert topple.check(study).stands


@pytest.mark.usefixtures("path")
def test_undo_during_a_check_takes_back_one_edit(qtbot, tab, results_held):
    choose(tab.view.units, "cm")
    settled(qtbot, tab)
    released = results_held()
    choose(tab.view.up, "Y")
    tab.window().activateWindow()
    press(Key.Key_Z, CTRL)
    released.set()
    assert (settled(qtbot, tab).units, settled(qtbot, tab).up, tab.view.up.value()) == ("cm", "z", "z")
    press(Key.Key_Y, CTRL)
    assert settled(qtbot, tab).up == "y"


def test_a_close_call_is_amber(qtbot, tab, tmp_path):
    tab.controller.aim(5)
    assert open_and_check(qtbot, tab, write(tmp_path / "open.stl", close_call())).verdict == "stands"
    assert tab.panel.verdict.headline.text() == "Too close to call"
    assert is_colour(pixels(tab.panel.verdict.grab().toImage()), theme().precarious_wash, 2).mean() > 0.5


def test_quitting_after_a_fix_prints_nothing(tmp_path):
    script = """
import sys
from PySide6.QtCore import QTimer
from topple.cli import main
from topple.ui.window import Window

def drive(window):
    tab = window.stability()
    if tab.controller.state and not tab.controller.worker.busy:
        if not tab.panel.fix.is_in_sight:
            tab.panel.show_page(tab.panel.fix_page)
        elif not tab.panel.fix.is_previewing():
            pass
        elif tab.controller.settings.infill_percent is None:
            tab.panel.fix.apply.click()
            tab.controller.move(-1)  # Or the fix would be worked out again, and no other would be offered.
            tab.controller.edit(min_angle_deg=50, infill_percent=15)
        else:
            tab.may_close = lambda: print(len(tab.panel.fix.queue.offers)) or True
            return window.close()
    QTimer.singleShot(100, lambda: drive(window))

Window.show = lambda window: (window.setVisible(True), QTimer.singleShot(0, lambda: drive(window)))
sys.exit(main(sys.argv[1:]))
"""
    command = [sys.executable, "-c", script, write(tmp_path / "lean.stl", leaning(30))]
    own = {**os.environ, "XDG_CONFIG_HOME": str(tmp_path)}
    done = subprocess.run(command, env=own, capture_output=True, text=True, timeout=120, check=True)
    assert int(done.stdout) > 0
    assert "nanobind" not in done.stderr
