import json
import random

import pytest
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QCursor, QGuiApplication, QScreen
from PySide6.QtWidgets import QApplication

from driving import CTRL, Key, choose, click, drag, press, type_into
from topple.hanoi import solve
from topple.hanoi.learn.progress import Progress
from topple.ui.preferences import Preferences
from topple.ui.window import Window

RIGHT = {
    "order": "call, move, call",
    "base": "n = 0: return",
    "first": "src, via, dst",
    "move": "src to dst",
    "second": "via, dst, src",
}


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch):
    """Return a function that closes the last window, and starts another with the same preferences."""
    windows, seeded = [], random.Random(3)
    monkeypatch.setattr("topple.ui.hanoi_tab.learn.Random", lambda: seeded)

    def start():
        if windows:
            windows[-1].close()
        windows.append(window := Window(Preferences(tmp_path)))
        qtbot.addWidget(window)
        with qtbot.waitExposed(window):
            window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return window.hanoi

    return start


def drag_disk(tab, source, target):
    QApplication.processEvents()
    y = tab.board.disk_box(1).center().y()
    drag(tab.board, QPointF(tab.board.peg_x(source), y), QPointF(tab.board.peg_x(target), y))


def press_pegs(pegs):
    for peg in pegs:
        press(getattr(Key, f"Key_{peg}"))


def tab_to(widget):
    for _ in range(50):
        if widget.hasFocus():
            return
        press(Key.Key_Tab)
    pytest.fail(f"Tab never reaches {widget.accessibleName()}")


def option(learn, is_right=True):
    return next(each for each in learn.answering.options if (each.text() == learn.question.answer) == is_right)


def test_a_first_start_is_calm_and_later_ones_come_back(start):
    assert start().caption.text().startswith("Drag the slider")
    tab = start()  # Nothing was touched, so it is as calm as before.
    assert tab.caption.text().startswith("Drag the slider")
    assert (tab.explanations.isVisible(), tab.ruler.isVisible(), tab.board.scene.arrow) == (False, False, None)
    assert not any(map(tab.explanations.is_built, ("learn", "binary", "map", "story")))
    offered = [each for each in tab.explanations.switch.buttons.values() if each.isVisible()]
    assert min(offered, key=lambda each: each.x()).text() == "Binary"
    slider = tab.transport.slider
    drag(slider, QPointF(slider.x_of(0), 14), QPointF(slider.x_of(49), 14))
    assert (tab.caption.text(), tab.ruler.isVisible()) == ("Move disk 2 from A to B", True)
    tab = start()
    assert (tab.transport.step, tab.explanations.shown) == (49, "")
    type_into(tab.puzzle.disks, "64")
    type_into(tab.transport.entry, "2^63 + 1")
    press(Key.Key_F3)
    tab = start()
    assert (tab.solution, tab.transport.step, tab.explanations.shown) == (solve(64), 2**63 + 1, "binary")


def test_a_released_version_s_preferences_keep_their_page_and_their_records(start, tmp_path):
    (tmp_path / "preferences.json").write_text(json.dumps({"window": "AdnQyw==", "best with 6 disks": [70, 95]}))
    tab = start()
    assert tab.explanations.shown == "recursion"
    click(tab.play_button)
    assert tab.play.best.text() == "Your best: 70 moves in 1:35"


def test_yesterday_s_game_does_not_bind_a_pasted_list(start):
    tab = start()
    press_pegs("AB")
    click(tab.play.solve)
    tab = start()
    assert tab.solution.start == "AAAAAB"
    QGuiApplication.clipboard().setText("A C\nA B\nC B")
    press(Key.Key_V, CTRL)
    assert tab.reviewed.solves


def test_a_move_is_answered_by_dragging_and_an_illegal_one_is_not_counted(start):
    tab = start()
    click(tab.learn_button)
    learn = tab.explanations.learn
    click(learn.steps.buttons["answer"])
    position, move = tab.board.scene.position, learn.question.puzzle.move_at(learn.question.step)
    drag_disk(tab, next(peg for peg in "ABC" if peg != position[-1]), position[-1])
    assert learn.progress.asked == 0
    drag_disk(tab, move.source, move.target)
    assert (learn.progress.right, tab.board.scene.arrow) == (1, move)


def test_the_path_is_finished_by_mouse_across_restarts(start):
    tab = start()
    click(tab.learn_button)
    for disks in (2, 3, 4):
        assert tab.board.scene.position == "A" * disks
        for move in solve(disks).moves():
            drag_disk(tab, move.source, move.target)
        click(tab.explanations.learn.next)
        tab = start() if disks == 2 else tab
    writing = tab.explanations.learn.writing
    click(writing.run)
    assert tab.caption.text() == "Illegal: move disk 3 from A to B"
    assert tab.remark.text().startswith("Disk 3 is still under disk 1.")
    for name in ("order", "base", "first"):
        choose(writing.menus[name], RIGHT[name])
    tab = start()
    learn = tab.explanations.learn
    click(learn.writing.run)
    assert (tab.transport.total, tab.board.scene.position, learn.next.isVisible()) == (2, "ACB", False)
    assert "Disk 1 is on B, not on A" in tab.remark.text()
    assert [each.text for each in learn.writing.tree.shapes()][:3] == ["3 A→B", "2 A→C", "2 A→B"]
    click(tab.ruler, QPointF(1, 20))
    assert tab.board.scene.position == "AAA"
    choose(learn.writing.menus["second"], RIGHT["second"])
    click(learn.writing.run)
    assert (tab.board.scene.position, tab.transport.total) == ("BBB", 7)
    click(learn.next)
    click(option(learn, is_right=False))
    assert tab.caption.text() == f"Not quite. The answer is: {learn.question.answer}"
    for _ in range(8):
        assert not learn.finished.isVisible()
        click(learn.next)
        assert not tab.transport.isVisible()
        click(option(learn))
        assert (tab.remark.text(), tab.transport.step) == (learn.question.reason, learn.question.step)
    learn = start().explanations.learn
    assert (learn.finished.isVisible(), learn.answering.score.text()) == (True, "Score: 8 of 9")
    click(learn.again)
    assert (learn.step, learn.progress.asked) == ("solve", 0)


def test_the_path_is_finished_by_keyboard_and_hints(start):
    tab = start()
    tab_to(tab.learn_button)
    press(Key.Key_Return)
    learn = tab.explanations.learn
    for disks in (2, 3, 4):
        press(Key.Key_H)
        assert (tab.caption.text().startswith(f"Hint: to bring disk {disks}"), tab.board.scene.arrow) == (True, None)
        for _ in range(4 * 2**disks):
            if tab.board.scene.arrow:
                press_pegs(tab.board.scene.arrow[1:])
            press(Key.Key_H)
        assert tab.board.scene.position == "B" * disks
        press(Key.Key_Return)
    for name, text in RIGHT.items():
        tab_to(menu := learn.writing.menus[name])
        for _ in range(menu.findText(text)):
            press(Key.Key_Down)
    tab_to(learn.writing.run)
    press(Key.Key_Return)
    for _ in range(8):
        press(Key.Key_Return)
        question = learn.question
        if question.kind == "move":
            press_pegs(question.puzzle.move_at(question.step)[1:])
        elif question.kind == "disk":
            press_pegs(question.answer[-1])
        else:
            press_pegs("AC")
            tab_to(option(learn))
            press(Key.Key_Return)
        assert (tab.caption.text(), tab.is_playing) == (f"Right: {question.answer}", False)
    assert learn.finished.isVisible()
    assert not tab.window().preferences.get("best with 3 disks", [])


def test_the_menus_fit_a_narrow_window(start, qtbot):
    tab = start()
    click(tab.learn_button)
    learn = tab.explanations.learn
    click(learn.steps.buttons["write"])
    click(learn.writing.run)
    tab.window().resize(830, 560)
    qtbot.waitUntil(lambda: learn.writing.width() <= learn.width() < 350)


def test_leaving_learn_goes_back_and_other_work_leaves_it(start):
    tab = start()
    type_into(tab.transport.entry, "49")
    press(Key.Key_F3)
    press(Key.Key_K, CTRL)
    click(tab.explanations.learn.steps.buttons["answer"])
    press(Key.Key_K, CTRL)
    assert (tab.solution, tab.transport.step, tab.explanations.shown) == (solve(6), 49, "binary")
    press(Key.Key_K, CTRL)
    QGuiApplication.clipboard().setText("A C\nA B\nC B")
    press(Key.Key_V, CTRL)
    assert (tab.is_learning, tab.explanations.shown, tab.reviewed.solves) == (False, "marking", True)
    press(Key.Key_K, CTRL)
    press(Key.Key_K, CTRL)
    assert (tab.explanations.shown, tab.reviewed.solves) == ("marking", True)
    press(Key.Key_K, CTRL)
    type_into(tab.puzzle.disks, "5")
    assert (tab.learn_button.isChecked(), tab.is_playing, len(tab.board.scene.position)) == (False, False, 5)


def test_the_next_question_is_unshaded_and_start_over_stays_clear_of_a_second_click(start):
    tab = start()
    click(tab.learn_button)
    learn = tab.explanations.learn
    learn.progress = Progress(towers=3, has_written=True, right=8, asked=8)
    learn.resume()
    click(learn.answering.options[0])
    QApplication.processEvents()
    place = learn.next.geometry()
    QCursor.setPos(learn.next.mapToGlobal(learn.next.rect().center()))
    learn.answering.options[1].setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    click(learn.next)
    QApplication.processEvents()
    assert (learn.again.isVisible(), learn.again.geometry().intersects(place)) == (True, False)
    assert not any(each.underMouse() for each in learn.answering.options)


def test_the_first_window_fits_a_small_screen_and_points_to_learn(start, monkeypatch):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(1280, 720))
    tab = start()
    assert (tab.window().height() <= 680, "Learn" in tab.caption.text()) == (True, True)
