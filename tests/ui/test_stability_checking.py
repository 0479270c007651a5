import threading

import numpy as np
import pytest
from PySide6.QtCore import QAbstractAnimation, QPoint, Qt

from driving import choose, click, drag, drop, open_and_check, roll, settled
from pixels import is_clay, is_colour, pixels
from shapes import BOX_TIP_DEG, ball, box, leaning, write
from topple.common.progress import checkpoint
from topple.ui.stability_tab import model_view, state
from topple.ui.theme import theme


def seen(tab):
    return pixels(tab.view.viewport.grab().toImage())


def test_checking_draws_the_marks_through_the_model(qtbot, tab, tmp_path):
    drop(tab.window(), write(tmp_path / "box.stl", box()))
    assert settled(qtbot, tab) is None
    assert is_clay(seen(tab)).mean() > 0.05
    assert not is_colour(seen(tab), "#ffd23f").any()
    click(tab.panel.check_button)
    assert settled(qtbot, tab).tip_angle_deg == pytest.approx(BOX_TIP_DEG)
    assert tab.panel.verdict.headline.text() == "Stands"
    centre, hidden_corner = tab.view.viewport.project(np.array([[0, 0, 30], [-10, 15, 0]]))
    rows, columns = np.nonzero(is_colour(seen(tab), "#ffd23f"))
    assert (columns.mean(), rows.mean()) == pytest.approx((centre.x(), centre.y()), abs=2)
    x, y = round(hidden_corner.x()), round(hidden_corner.y())
    assert not is_clay(seen(tab)[y - 1 : y + 1, x - 1 : x + 1]).all()
    assert tab.panel.overview.plot.polygon.polygon().boundingRect().getRect() == pytest.approx((-10, -15, 20, 30))


@pytest.mark.parametrize(
    ("sample", "headline"),
    [
        ("dinosaur-big-feet", "Stands"),
        ("dinosaur-small-feet", "Tips over"),
        ("leaning-tower", "Precarious"),
        ("roly-poly", "Stands"),
        ("dresser", "Stands"),
    ],
)
def test_the_samples_teach_what_they_promise(qtbot, tab, sample, headline):
    click(tab.welcome.samples[sample])
    settled(qtbot, tab)
    click(tab.panel.check_button)
    assert settled(qtbot, tab).confidence == "exact"
    assert tab.panel.verdict.headline.text() == headline


def test_a_fall_is_shown_and_can_be_replayed(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "lean.stl", leaning(30)))
    fall = tab.view.fall
    fall.setCurrentTime(fall.duration() - 1)
    lying_top = np.nonzero(is_clay(seen(tab)))[0].min()
    qtbot.waitUntil(lambda: fall.state() == QAbstractAnimation.State.Stopped)
    assert np.nonzero(is_clay(seen(tab)))[0].min() < lying_top - 50
    click(tab.view.replay)
    assert fall.state() == QAbstractAnimation.State.Running


def test_a_change_of_setting_checks_again(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "box.stl", box()))
    choose(tab.view.up, "Y")
    assert settled(qtbot, tab).tip_angle_deg == pytest.approx(np.degrees(np.arctan(10 / 15)))


def test_orbit_pan_and_zoom(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "box.stl", box()))
    view, before = tab.view.viewport, is_clay(seen(tab))
    roll(view, -3)
    assert is_clay(seen(tab)).sum() < 0.6 * before.sum()
    drag(view, QPoint(100, 100), QPoint(200, 100), button=Qt.MouseButton.RightButton)
    assert np.nonzero(is_clay(seen(tab)))[1].mean() - np.nonzero(before)[1].mean() == pytest.approx(100, abs=12)
    azimuth = view.opts["azimuth"]
    drag(view, QPoint(100, 100), QPoint(200, 100))
    assert view.opts["azimuth"] == pytest.approx(azimuth - 40)


def test_after_an_orbit_the_detail_comes_back_by_itself_and_is_never_stale(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "ball.stl", ball(subdivisions=6)))
    view = tab.view.viewport
    roll(view, -1)
    coarse = seen(tab)
    qtbot.waitUntil(lambda: not view.item.camera_moving)
    drawn_ahead = seen(tab)
    view.update()
    assert (drawn_ahead == seen(tab)).all()
    assert (drawn_ahead != coarse).any()
    roll(view, -1)
    qtbot.waitUntil(lambda: not view.item.camera_moving)
    view.fit()
    assert is_clay(seen(tab)).sum() > 1.2 * is_clay(drawn_ahead).sum()


def test_a_bad_file_leaves_the_model(qtbot, tab, tmp_path):
    before = open_and_check(qtbot, tab, write(tmp_path / "box.stl", box()))
    (tmp_path / "bad.stl").write_bytes(b"")
    drop(tab.window(), tmp_path / "bad.stl")
    assert settled(qtbot, tab) is before
    assert tab.banner.isVisible()
    assert "bad.stl" in tab.banner.message.text()


def test_slow_work_shows_progress_and_can_be_cancelled(qtbot, tab, tmp_path, monkeypatch):
    stopped = threading.Event()

    def endless(*_):
        try:
            while True:
                checkpoint("Reading")
        finally:
            stopped.set()

    monkeypatch.setattr(state, "make_display_mesh", endless)
    drop(tab.window(), write(tmp_path / "box.stl", box()))
    qtbot.waitUntil(tab.progress.isVisible)
    click(tab.progress.cancel)
    qtbot.waitUntil(stopped.is_set)
    assert tab.controller.state is None
    assert not tab.progress.isVisible()


def test_without_opengl_there_is_still_a_verdict(qtbot, window, tmp_path, monkeypatch):
    monkeypatch.setattr(model_view, "opengl_support", lambda: "none")
    tab = window.stability()
    assert open_and_check(qtbot, tab, write(tmp_path / "lean.stl", leaning(30))).verdict == "tips"
    assert tab.view.notice.isVisible()
    assert is_colour(pixels(tab.panel.overview.plot.grab().toImage()), theme().tips).any()


def test_the_view_follows_the_theme(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "box.stl", box()))
    tab.window().choose_theme("dark")
    assert seen(tab)[2, 2].max() < 60


def test_files_that_fit_together_open_as_one_figure(tab, qtbot, tmp_path):
    drop(
        tab.window(),
        write(tmp_path / "a.stl", box((10, 10, 40))),
        write(tmp_path / "b.stl", box((60, 10, 10), (0, 0, 40))),
    )
    qtbot.waitUntil(lambda: tab.controller.state is not None)
    assert tab.controller.state.body.model.parts == ("a", "b")
    click(tab.banner.action)
    qtbot.waitUntil(lambda: len(tab.batch.outcomes) == 2, timeout=30_000)
