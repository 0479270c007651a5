import json
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QMessageBox

import topple
from driving import CTRL, Key, click, drop, open_and_check, press, settled, type_into
from shapes import box, write
from topple.ui.preferences import Preferences
from topple.ui.stability_tab import outputs
from topple.ui.stability_tab.welcome import sample_path
from topple.ui.window import Window

WORK_UNTIL_KILLED = """
import sys
from pathlib import Path
from topple.ui.application import make_application
from topple.ui.preferences import Preferences
from topple.ui.window import Window

app, window = make_application(), Window(Preferences(Path(sys.argv[1])))
tab = window.stability()
tab.controller.opened.connect(lambda: tab.controller.edit(density=3))
tab.open_paths([Path(sys.argv[2])])
app.exec()
"""


@pytest.fixture
def start(qtbot, tmp_path):
    """Starts another window, with the preferences of the first."""
    windows = []

    def started():
        windows.append(made := Window(Preferences(tmp_path / "preferences")))
        with qtbot.waitExposed(made):
            made.show()
        return made

    yield started
    for each in windows:
        if each._stability:
            each._stability.may_close = lambda: True
        each.close()
        each.deleteLater()


@pytest.fixture
def questions(monkeypatch):
    asked = []
    discard = QMessageBox.StandardButton.Discard
    monkeypatch.setattr(outputs, "ask_whether_to_save", lambda _, question: asked.append(question) or discard)
    return asked


@pytest.fixture
def study(monkeypatch, tmp_path):
    monkeypatch.setattr(outputs, "ask_to_save", lambda *_: tmp_path / "work.topple")
    return tmp_path / "work.topple"


def copies(tmp_path):
    return list((tmp_path / "preferences" / "unsaved").glob("*.topple"))


def test_the_title_the_recent_files_and_the_copy_follow_the_work(qtbot, window, tab, tmp_path, study):
    open_and_check(qtbot, tab, model := write(tmp_path / "box.stl", box()))
    assert window.windowHandle().title() == "box.stl – Topple"
    tab.controller.edit(density=3)
    assert window.windowHandle().title() == "box.stl* – Topple"
    qtbot.waitUntil(lambda: bool(copies(tmp_path)))
    press(Key.Key_S, CTRL)
    assert window.windowHandle().title() == "work.topple – Topple"
    assert window.preferences.recent_files() == [study, model]
    qtbot.waitUntil(lambda: not copies(tmp_path))


def test_work_is_offered_back_after_a_kill_and_to_one_window_only(qtbot, start, tmp_path, questions):
    model = write(tmp_path / "box.stl", box())
    with subprocess.Popen([sys.executable, "-c", WORK_UNTIL_KILLED, tmp_path / "preferences", model]) as other:
        try:
            qtbot.waitUntil(lambda: bool(copies(tmp_path)), timeout=120_000)
            assert not start().recovery.isVisible()
        finally:
            other.kill()
    undecided = start()
    assert "box.stl" in undecided.recovery.message.text()
    assert not start().recovery.isVisible()
    assert undecided.close()
    click((window := start()).recovery.restore)
    result = settled(qtbot, window.stability())
    assert (result.file, result.mass_g) == (str(model), pytest.approx(topple.check(model, density=3).mass_g))
    assert window.windowHandle().title() == "box.stl* – Topple"
    assert (window.recovery.isVisible(), len(copies(tmp_path)), window.preferences.recent_files()) == (
        False,
        1,
        [model],
    )
    assert window.close()
    assert (len(questions), list((tmp_path / "preferences" / "unsaved").iterdir())) == (1, [])


def test_a_copy_that_cannot_be_restored_is_kept_until_it_is_discarded(qtbot, start, tmp_path):
    (tmp_path / "preferences" / "unsaved").mkdir(parents=True)
    (tmp_path / "preferences" / "unsaved" / "left.topple").write_text("{")
    click((window := start()).recovery.restore)
    settled(qtbot, window.stability())
    assert "damaged" in window.stability().banner.message.text()
    assert copies(tmp_path)
    click(window.recovery.discard)
    assert (window.recovery.isVisible(), copies(tmp_path)) == (False, [])


def test_it_starts_on_the_tab_and_with_the_target_that_it_was_left_with(qtbot, start, tmp_path, questions):
    first = start()
    assert first.tabs.currentIndex() == 0
    drop(first, write(tmp_path / "box.stl", box()))
    settled(qtbot, first.stability())
    type_into(first.stability().view.bar.target.angle, "17")
    assert first.close()
    second = start()
    assert (second.tabs.currentIndex(), second.stability().controller.settings.min_angle_deg) == (1, 17)
    second.tabs.setCurrentIndex(0)
    assert (start().tabs.currentIndex(), questions) == (0, [])


@pytest.mark.parametrize("more", [{}, {"target_deg": 500.0, "tab": 3}])
def test_preferences_of_1_1_and_impossible_ones_start_as_usual(start, tmp_path, more):
    (tmp_path / "preferences").mkdir()
    (tmp_path / "preferences" / "preferences.json").write_text(json.dumps({"recent": ["old.stl"], **more}))
    window = start()
    assert (window.tabs.currentIndex(), window.stability().controller.settings.min_angle_deg) == (0, 10)
    assert [path.name for path in window.preferences.recent_files()] == ["old.stl"]


def test_a_lost_model_is_reported_and_no_study_is_saved_until_it_is_back(qtbot, tab, tmp_path, study):
    open_and_check(qtbot, tab, model := write(tmp_path / "box.stl", box()))

    def said(words):
        qtbot.waitUntil(lambda: words in tab.banner.message.text(), timeout=30_000)

    model.rename(aside := tmp_path / "aside.stl")
    said("box.stl has been moved or deleted")
    press(Key.Key_S, CTRL)
    said("not saved")
    model.write_bytes(b"")
    said("as it was before")
    press(Key.Key_S, CTRL)
    said("not saved")
    assert not study.exists()
    aside.replace(model)
    said("read again")
    press(Key.Key_S, CTRL)
    assert topple.check(study).stands


def test_suggestions_and_clips_are_not_asked_about_but_a_typed_size_is(qtbot, tab, tmp_path, questions):
    drop(tab.window(), write(tmp_path / "metres.stl", box((0.02, 0.03, 0.06))))
    settled(qtbot, tab)
    click(next(button for text, button in tab.panel.suggestions.buttons.items() if "mm" in text))
    settled(qtbot, tab)
    assert tab.controller.settings.height_mm
    open_and_check(qtbot, tab, sample_path("actor"))
    tab.view.timeline.clip.setCurrentIndex(1)
    tab.view.timeline.clip.activated.emit(1)
    settled(qtbot, tab)
    assert tab.controller.settings.animation
    assert (tab.may_close(), tab.window().isWindowModified(), questions) == (True, False, [])
    tab.controller.edit(height_mm=61)
    tab.controller.edit(up="x")
    assert (tab.may_close(), len(questions)) == (True, 1)
