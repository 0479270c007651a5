import pytest
from PySide6.QtWidgets import QMessageBox

from driving import CTRL, Key, choose, click, drop, press
from topple.hanoi import moves, solve
from topple.ui.hanoi_tab import marking
from topple.ui.widgets import dialogs


def best(disks, goal="C"):
    return [move.in_words() for move in moves(disks, "A", goal)]


@pytest.fixture
def tab(window):
    return window.hanoi


@pytest.fixture
def page(tab, qtbot, tmp_path):
    (folder := tmp_path / "class").mkdir()
    lists = {"ann": best(3), "bob": best(3, "B"), "cy": ["My moves", *best(3)[:3], *best(3)[4:]], "dee": ["<b>Oops"]}
    for name, lines in lists.items():
        (folder / f"{name}.txt").write_text("\n".join(lines))
    drop(tab.window(), folder)
    assert tab.marking.worker.busy
    qtbot.waitUntil(lambda: not tab.marking.worker.busy)
    return tab.marking


def click_row(rows, index):
    click(rows.viewport(), rows.row_box(index).center())


def test_each_student_has_a_row_and_a_verdict(tab, page):
    assert (page.students.count, page.card.headline.text(), page.file_name.text()) == (4, "Correct", "ann.txt")
    assert "3 disks, goal C" in page.notes.text()
    click_row(page.students, 1)
    assert (page.card.headline.text(), tab.board.scene.position) == ("Wrong peg", "BBB")
    assert "target and spare swapped" in page.card.bug.text()
    click_row(page.students, 3)
    assert (page.card.headline.text(), tab.reviewed.legal, page.lines.lines) == ("Not read", [], ["<b>Oops"])
    assert (tab.caption.text(), tab.board.scene.arrow) == ("No moves were read", None)
    assert (page.card.student.text(), page.tally.text()) == ("dee", "1 of 4 correct, 1 not read")
    press(Key.Key_Down, CTRL)
    assert page.file_name.text() == "ann.txt"


def test_the_lines_and_the_slider_follow_each_other(tab, page):
    click_row(page.students, 2)
    assert (tab.transport.step, page.lines.lit, list(page.lines.faults)) == (3, 4, [4])
    tab.transport.go_to(0)
    assert page.lines.lit == 1
    click_row(page.lines, 2)
    assert (tab.transport.step, page.lines.lit) == (1, 2)


def test_another_goal_marks_all_again_and_keeps_the_student(tab, page, qtbot):
    click_row(page.students, 1)
    choose(tab.puzzle.goal, "B")
    qtbot.waitUntil(lambda: not page.worker.busy)
    assert [mark.verdict for mark in page.marked.marks[:2]] == ["wrong_peg", "correct"]
    assert (page.file_name.text(), page.card.headline.text()) == ("bob.txt", "Correct")


def test_the_marks_are_saved_but_never_over_a_list(page, tmp_path, monkeypatch):
    targets = [tmp_path / "class" / "ann.txt", tmp_path / "marks.csv"]
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: targets.pop(0))
    click(page.save)
    assert "is an input" in page.notes.text()
    click(page.save)
    assert len((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()) == 5


def test_the_verdict_is_never_squeezed(page, window, qtbot):
    click_row(page.students, 2)
    texts = page.findings, page.card.expectation, page.card.remarks
    for size in ((1600, 1000), (900, 560)):
        window.resize(*size)
        qtbot.waitUntil(lambda size=size: window.width() == size[0])
        qtbot.waitUntil(lambda: all(each.height() >= each.heightForWidth(each.width()) for each in texts))


def test_closing_drops_work_that_is_under_way(tab, page, tmp_path):
    drop(tab.window(), tmp_path / "class")
    page.close_button.click()
    assert (page.is_open, page.worker.busy, tab.reviewed) == (False, False, None)


def test_a_pasted_list_is_marked_under_the_rules_that_are_set(tab):
    choose(tab.puzzle.rules, "Cyclic")
    tab.paste_list("\n".join(move.in_words() for move in solve(3, "A", "C", rules="cyclic").moves()))
    assert (tab.marking.card.headline.text(), tab.solution.rules) == ("Correct", "cyclic")
    tab.paste_list("\n".join(best(3)))
    assert "may only go to B" in tab.marking.findings.text()


def test_an_earlier_game_does_not_set_the_size(tab):
    tab.puzzle.disks.setValue(5)
    click(tab.play_button)
    tab.paste_list("\n".join(best(3)))
    assert (tab.marking.card.headline.text(), tab.solution.start) == ("Correct", "AAA")


def test_one_click_settles_a_guess_and_colour_codes_are_not_shown(tab):
    choose(tab.puzzle.goal, "C")
    names = {"A": "home", "B": "storage", "C": "away"}
    tab.paste_list("\n".join(f"\x1b[32m{names[a]} -> {names[b]}\x1b[0m" for _, a, b in moves(3, "A", "C")))
    page = tab.marking
    assert (page.card.headline.text(), page.lines.lines[0]) == ("Wrong peg?", "home -> away")
    click(page.accept)
    assert (page.card.headline.text(), tab.reviewed.solves) == ("Correct", True)
    click(page.reject)
    assert page.card.headline.text() == "Wrong peg"


def test_any_verdict_is_overruled_for_that_student_alone(page):
    for index, settle, verdict in ((3, page.accept, "Correct"), (0, page.reject, "Not accepted")):
        click_row(page.students, index)
        assert not settle.isVisible()
        click(page.card.overrule)
        click(settle)
        assert page.card.headline.text() == verdict
    assert [mark.verdict for mark in page.marked.marks] == ["rejected", "wrong_peg", "unfinished", "correct"]


def test_a_teachers_own_verdicts_are_not_lost_without_a_question(tab, page, monkeypatch, tmp_path):
    buttons = QMessageBox.StandardButton
    answers = [buttons.Cancel, buttons.Cancel, buttons.Cancel, buttons.Save]
    monkeypatch.setattr(marking, "ask_whether_to_save", lambda *_: answers.pop(0))
    monkeypatch.setattr(dialogs, "ask_to_save", lambda *_: tmp_path / "marks.csv")
    click(page.card.overrule)
    click(page.reject)
    click(page.close_button)
    tab.paste_list("A->C")
    assert (tab.window().close(), page.students.count) == (False, 4)
    click(page.close_button)
    assert (answers, page.is_open, "rejected" in (tmp_path / "marks.csv").read_text("utf-8")) == ([], False, True)


def is_in_view(rows, index):
    return rows.viewport().rect().contains(rows.row_box(index).center().toPoint())


def test_the_class_scrolls_under_a_resting_pointer(tab, qtbot, tmp_path):
    for number in range(40):
        (tmp_path / f"s{number:02}.txt").write_text("\n".join(best(3)))
    tab.open_lists(sorted(tmp_path.glob("s*.txt")))
    page = tab.marking
    qtbot.waitUntil(lambda: not page.worker.busy)
    click_row(page.students, 0)
    press(Key.Key_Up, CTRL)
    assert (page.students.current, page.card.student.text(), is_in_view(page.students, 39)) == (0, "s39", True)


def test_the_doubted_line_is_in_view(tab, qtbot):
    tab.puzzle.disks.setValue(4)
    tab.paste_list("\n".join(["Move disk 4 from A to B", *["Some words."] * 60, *best(4, "B")]))
    page = tab.marking
    qtbot.waitUntil(lambda: page.lines.isVisible())
    assert (page.selected.unsure, page.lines.faults[0][0], is_in_view(page.lines, 0)) == (True, "unsure", True)
