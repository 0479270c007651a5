import numpy as np
import pytest
import trimesh
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driving import CTRL, Key, choose, click, drag, open_and_check, press, settled, turn_to, type_into
from model_files import named_solids
from shapes import box
from topple.geometry.transforms import transform_points
from topple.ui.stability_tab.timeline.track import outcome


@pytest.fixture
def cabinet(qtbot, tab, tmp_path):
    parts = {"Case": box((400, 200, 600)), "Door": box((400, 40, 200), (0, -40, 400))}
    parts["Knob"] = box((40, 20, 40), (330, -60, 500))
    (tmp_path / "cabinet.stl").write_bytes(named_solids(parts))
    open_and_check(qtbot, tab, tmp_path / "cabinet.stl")
    tab.controller.edit(up="z", units="mm", part_masses={"Case": "10kg", "Door": "8kg", "Knob": "100g"})
    tab.view.viewport.look_from("Front")
    settled(qtbot, tab)
    return tab.view.timeline


def click_at(qtbot, tab, point, keys=Qt.KeyboardModifier.NoModifier):
    view, origin = tab.view.viewport, tab.controller.state.body.solid.origin
    (pixel,) = view.project(transform_points(view.item.stage.placement, np.array([point]) - origin))
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, keys, pixel.toPoint())
    return settled(qtbot, tab)


def on_track(timeline, share):
    return QPointF(timeline.track.x_of(share * timeline.track.total), timeline.track.height() - 14)


def filled(qtbot, timeline):
    qtbot.waitUntil(lambda: len(timeline.track.frames) == timeline.track.total + 1, timeout=60_000)
    return timeline.track.frames


def test_a_door_gets_a_hinge_and_swings_until_the_verdict_changes(qtbot, tab, cabinet):
    click_at(qtbot, tab, (200, -40, 480))
    click_at(qtbot, tab, (350, -60, 520), Qt.KeyboardModifier.ShiftModifier)
    click(tab.view.selection.hinge_button)
    assert click_at(qtbot, tab, (12, -40, 500)).verdict != "tips"
    hinge = tab.controller.settings.given_joints["Door+Knob"]
    assert (hinge.point[:2], hinge.axis) == ((0, -40), (0, 0, -1))
    frames, live = filled(qtbot, cabinet), []
    for frame in frames:
        angle = np.radians(frame.joints["Door+Knob"])
        out = 8 * (200 * np.sin(angle) - 20 * np.cos(angle)) + 0.1 * (350 * np.sin(angle) + 10 * np.cos(angle))
        assert (frame.verdict == "tips") == (10 * 100 - 8.1 * 40 - out < 0)
    cabinet.live.shown.connect(live.append)
    tab.controller._put_off.setInterval(600_000)
    drag(cabinet.track, on_track(cabinet, 0), on_track(cabinet, 0.8))
    qtbot.waitUntil(lambda: bool(live) and live[-1].check.result.joints == {"Door+Knob": 88}, timeout=60_000)
    assert tab.panel.verdict.headline.text() == "Tips over"
    tab.controller.check()
    assert (settled(qtbot, tab).joints, cabinet.track.frames is frames) == ({"Door+Knob": 88}, True)
    moved, made = (each.display.still.positions + each.body.solid.origin for each in (live[-1], tab.controller.state))
    assert np.linalg.norm(moved[:, None] - made, axis=2).min(axis=0).max() < 0.01
    press(Key.Key_Z, CTRL)
    assert settled(qtbot, tab).joints == {"Door+Knob": 0}


def test_a_pattern_lights_up_and_its_slide_is_changed_and_removed(qtbot, tab, cabinet):
    turn_to(tab, tab.panel.model_page)
    section = tab.panel.model
    type_into(section.pattern, "*o*")
    settled(qtbot, tab)
    assert [item.text(0) for item in section.parts.selectedItems()] == ["Door", "Knob"]
    assert tab.view.viewport.item.stage.layers
    click(section.joint.slide)
    click_at(qtbot, tab, (200, -40, 480))
    type_into(section.joint.limits[1], "20 cm")
    settled(qtbot, tab)
    type_into(cabinet.value, "150")
    assert settled(qtbot, tab).size[1] == pytest.approx(410)
    type_into(section.joint.limits[1], "100")
    assert settled(qtbot, tab).joints == {"*o*": 100}
    click(section.joint.reverse)
    assert settled(qtbot, tab).size[1] == pytest.approx(200)
    click(section.joint.remove)
    assert (settled(qtbot, tab).joints, cabinet.isVisible()) == ({}, False)


def test_a_click_selects_while_a_test_is_shown(qtbot, tab, cabinet):
    tab.controller.edit(tests=["push=5N"])
    tab.panel.tilt.unfold()
    settled(qtbot, tab)
    assert tab.view._special
    click_at(qtbot, tab, (200, -40, 480))
    assert (tab.view.selection.name, len(tab.view.viewport.item.stage.layers)) == ("Door", 1)


def test_the_dresser_has_a_worst_pose_and_a_track_that_passes_and_fails(qtbot, tab):
    click(tab.welcome.samples["dresser"])
    settled(qtbot, tab)
    timeline = tab.view.timeline
    click(timeline.search)
    worst = settled(qtbot, tab)
    assert (worst.mass_g, worst.stands) == (pytest.approx(30_000), False)
    assert worst.joints == {"Door": pytest.approx(90, abs=6), "Top drawer": 0.35, "Bottom drawer": 0.35}
    assert (timeline.note.isVisible(), "a search, not a proof" in timeline.note.text()) == (True, True)
    assert tab.panel.verdict.headline.text() == "Precarious"
    choose(timeline.clip, "Rest pose")
    tab.controller.edit(tests=[f"tilt={settled(qtbot, tab).tip_angle_deg - 1}"])
    choose(timeline.clip, "Top drawer")
    settled(qtbot, tab)
    frames = filled(qtbot, timeline)
    assert [outcome(frames[step])[1] for step in (0, -1)] == ["Passed", "Failed"]


def test_the_search_frees_a_joint_that_was_dragged(qtbot, tab):
    click(tab.welcome.samples["dresser"])
    settled(qtbot, tab)
    timeline = tab.view.timeline
    choose(timeline.clip, "Top drawer")
    settled(qtbot, tab)
    drag(timeline.track, on_track(timeline, 0), on_track(timeline, 0.2))
    assert settled(qtbot, tab).joints["Top drawer"] == pytest.approx(0.07)
    click(timeline.search)
    worst = settled(qtbot, tab)
    assert worst.joints["Top drawer"] == 0.35
    assert timeline.note.text() not in worst.warnings


def test_the_search_puts_a_joint_that_it_moved_on_the_track(qtbot, tab):
    click(tab.welcome.samples["dresser"])
    settled(qtbot, tab)
    tab.controller.edit(slides={"Top drawer": ((0, 0, 1), (0, 0.35)), "Bottom drawer": ((0, 0, -1), (0, 0.01))})
    settled(qtbot, tab)
    choose(tab.view.timeline.clip, "Bottom drawer")
    settled(qtbot, tab)
    click(tab.view.timeline.search)
    joints = settled(qtbot, tab).joints
    assert (joints["Bottom drawer"], joints[tab.view.timeline.joint.name] > 0) == (0, True)


def test_a_dragged_joint_is_drawn_coarse(qtbot, tab, tmp_path):
    ball = trimesh.creation.icosphere(6, 80).apply_translation((200, 100, 700))
    path = tmp_path / "lamp.glb"
    trimesh.Scene({"Case": trimesh.Trimesh(*box((400, 200, 600))), "Ball": ball}).export(path)
    open_and_check(qtbot, tab, path)
    tab.controller.edit(up="z", units="mm", slides={"Ball": ((1, 0, 0), (0, 100))})
    settled(qtbot, tab)
    timeline, item, drawn = tab.view.timeline, tab.view.viewport.item, []
    tab.controller._put_off.setInterval(600_000)
    timeline.live.shown.connect(lambda _: drawn.append((item.is_moving, len(item.stage.display.moving.faces))))
    drag(timeline.track, on_track(timeline, 0), on_track(timeline, 0.5))
    qtbot.waitUntil(lambda: bool(drawn), timeout=60_000)
    assert all(is_moving and count < len(ball.faces) / 3 for is_moving, count in drawn)


def test_a_step_of_a_drag_lays_nothing_out_again(qtbot, tab):
    class Counter(QObject):
        def eventFilter(self, _, event):
            requests.append(event.type() == QEvent.Type.LayoutRequest)
            return False

    click(tab.welcome.samples["dresser"])
    settled(qtbot, tab)
    timeline, requests = tab.view.timeline, []
    tab.controller._put_off.setInterval(600_000)
    timeline.track.moved.emit(1)
    QApplication.processEvents()
    timeline.installEventFilter(counter := Counter())
    timeline.track.moved.emit(2)
    QApplication.processEvents()
    timeline.removeEventFilter(counter)
    assert (timeline.track.step, any(requests)) == (2, False)
