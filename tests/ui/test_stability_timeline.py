import numpy as np
import pytest
from PySide6.QtCore import QPointF

from driving import CTRL, Key, choose, click, drag, open_and_check, press, settled, turn_to, type_into
from pixels import pixels
from shapes import box, write


@pytest.fixture
def timeline(qtbot, tab):
    click(tab.welcome.samples["actor"])
    settled(qtbot, tab)
    return tab.view.timeline


def on_track(timeline, share):
    return QPointF(timeline.track.x_of(share * timeline.track.total), timeline.track.height() - 14)


def filled(qtbot, timeline):
    qtbot.waitUntil(timeline.best.isEnabled, timeout=60_000)
    return timeline.track.frames


def test_dragging_changes_the_verdict_live_while_the_camera_and_the_feet_stay(qtbot, tab, timeline):
    viewport, live = tab.view.viewport, []
    tab.controller.aim(5)
    click(tab.panel.check_button)
    assert settled(qtbot, tab).stands

    def heel():
        state = tab.controller.state
        corners = state.check.stability.footprint.polygon
        return viewport.project(np.append(corners[corners[:, 1].argmax()], 0)[None] * [0, 1, 0])[0]

    before, camera, heel_before = pixels(viewport.grabFramebuffer()), viewport.matrices()[0], heel()
    tab.view.frame_shown.connect(lambda _: live.append(tab.panel.verdict.headline.text()))
    tab.controller._put_off.setInterval(600_000)
    drag(timeline.track, on_track(timeline, 0.1), on_track(timeline, 0.6))
    qtbot.waitUntil(lambda: "Tips over" in live, timeout=60_000)
    assert not tab.controller.state.tips
    tab.controller.check()
    result = settled(qtbot, tab)
    assert (result.verdict, result.animation, result.time_s) == ("tips", "Bow", pytest.approx(1.8, abs=0.04))
    assert (pixels(viewport.grabFramebuffer()) != before).any()
    assert viewport.matrices()[0] == pytest.approx(camera)
    assert (heel() - heel_before).manhattanLength() < 8
    press(Key.Key_Z, CTRL)
    assert settled(qtbot, tab).animation is None


def test_the_track_fills_and_the_buttons_and_keys_go_to_its_frames(qtbot, tab, timeline):
    choose(timeline.clip, "Bow")
    frames = filled(qtbot, timeline)
    click(timeline.best)
    assert settled(qtbot, tab).tip_angle_deg == pytest.approx(max(each.tip_angle_deg or 0 for each in frames), abs=0.02)
    click(timeline.worst)
    assert settled(qtbot, tab).verdict == "tips"
    assert len(timeline.trail(tab.controller.state)) > 10
    timeline.track.setFocus()
    press(Key.Key_End)
    press(Key.Key_Left)
    assert settled(qtbot, tab).time_s == pytest.approx(89 / 30)
    press(Key.Key_Space)
    qtbot.waitUntil(lambda: not timeline.playback.direction)
    assert settled(qtbot, tab).time_s == 3
    assert timeline.track.frames is frames


def test_a_frame_becomes_a_figurine_and_other_files_have_no_timeline(qtbot, tab, timeline, tmp_path):
    click(timeline.track, on_track(timeline, 0.6))
    settled(qtbot, tab)
    type_into(tab.view.bar.height_mm, "50")
    assert settled(qtbot, tab).size[1] == pytest.approx(50)
    turn_to(tab, tab.panel.fix_page)
    qtbot.waitUntil(tab.panel.fix.apply.isEnabled, timeout=60_000)
    click(tab.panel.fix.apply)
    first = settled(qtbot, tab)
    assert (first.stands, timeline.isVisible()) == (True, True)
    turn_to(tab, tab.panel.result_page)
    click(timeline.track, on_track(timeline, 0.4))
    second, (step,) = settled(qtbot, tab), tab.controller.state.study.steps
    assert (second.stands, step.settings.time_s) == (True, pytest.approx(0.4 * timeline._times[-1], abs=0.1))
    assert second.center_of_mass != first.center_of_mass
    tab.outputs.may_discard = lambda: True
    open_and_check(qtbot, tab, write(tmp_path / "box.stl", box()))
    assert not timeline.isVisible()
