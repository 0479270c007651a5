from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QScrollArea

from driving import CTRL, SHIFT, Key, choose, click, drag, drop, press, type_into
from topple.ui.widgets import dialogs


@pytest.fixture
def tab(window):
    return window.hanoi


def test_text_grows_with_the_window_and_on_request(tab, qtbot, window):
    def size():
        return tab.explanations.recursion.font().pixelSize()

    usual = size()
    window.resize(1600, 1000)
    qtbot.waitUntil(lambda: size() > 1.15 * usual)
    grown, panel = size(), tab.explanations.width()
    press(Key.Key_Equal, CTRL)
    assert size() > grown
    qtbot.waitUntil(lambda: tab.explanations.width() > panel)
    window.resize(830, 560)
    qtbot.waitUntil(lambda: size() == usual and window.width() == 830)


def test_the_splitter_is_remembered(tab, window):
    handle, before = tab.projector.splitter.handle(1), tab.explanations.width()
    drag(handle, QPointF(2, 50), QPointF(-150, 50))
    assert tab.explanations.width() > before + 100
    assert window.preferences.get("explanation share", 0.0) == pytest.approx(tab.explanations.width() / tab.width())


def test_the_list_of_keys_fits_a_laptop_and_scrolls(window, qtbot):
    press(Key.Key_F1)
    dialog = window.findChild(QDialog)
    bar = dialog.findChild(QScrollArea).verticalScrollBar()
    qtbot.waitUntil(bar.isVisible)
    assert dialog.width() <= 1366
    assert dialog.height() <= 700
    QTest.keyClick(dialog.focusWidget(), Key.Key_PageDown)
    assert bar.value() > 0


@pytest.mark.parametrize("modifier", [[], [SHIFT]])
def test_tab_reaches_every_control(tab, modifier):
    reached = set()
    for _ in range(60):
        press(Key.Key_Tab, *modifier)
        reached.add(QApplication.focusWidget())
    wanted = {tab.puzzle.disks, tab.puzzle.rules, tab.puzzle.goal, tab.play_button, tab.transport.slider}
    assert wanted | {tab.explanations.recursion.stack} <= reached


def test_each_view_keeps_its_key_when_another_is_hidden(tab):
    choose(tab.puzzle.rules, "5 pegs")
    press(Key.Key_F3)
    assert tab.explanations.shown == "recursion"
    press(Key.Key_F5)
    assert tab.explanations.shown == "story"


def test_letters_move_disks(tab):
    press(Key.Key_A)
    press(Key.Key_C)
    assert tab.board.scene.position == "AAAAAC"


def test_a_picture_carries_its_step_and_the_dialog_keeps_its_folder(tab, tmp_path, monkeypatch):
    suggested = []
    monkeypatch.setattr(dialogs, "ask_to_save", lambda _, __, path, ___: suggested.append(path) or tmp_path / "a.svg")
    type_into(tab.transport.entry, "49")
    press(Key.Key_S, CTRL)
    press(Key.Key_S, CTRL)
    assert "Step 49 of 63" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert tab.picture.isAncestorOf(tab.ruler)
    assert suggested[1].parent == tmp_path


def paste(text):
    QGuiApplication.clipboard().setText(text)
    press(Key.Key_V, CTRL)


def test_a_guessed_size_does_not_carry_over_and_a_set_one_holds(tab):
    two, three = "A C\nA B\nC B", "A B\nA C\nB C\nA B\nC A\nC B\nA B"
    for text, disks in ((two, 2), (three, 3)):
        paste(text)
        assert (len(tab.reviewed.start), tab.reviewed.solves) == (disks, True)
    type_into(tab.puzzle.disks, "4")
    assert (len(tab.reviewed.start), tab.reviewed.solves) == (4, False)
    paste(three)
    assert (len(tab.reviewed.start), tab.reviewed.solves) == (4, False)


def test_a_refused_list_clears_the_last_and_a_click_keeps_it(tab, tmp_path):
    paste("A C\nA B\nC B")
    click(tab.board, tab.board.disk_box(1).center())
    assert tab.reviewed
    assert not tab.is_playing
    (tmp_path / "empty.txt").write_text("Nothing here")
    drop(tab.window(), tmp_path / "empty.txt")
    assert (tab.reviewed.legal, tab.caption.text()) == ([], "No moves were read")
