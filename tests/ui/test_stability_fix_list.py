"""The list of applied fixes, and exporting from it."""

import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

import topple
from driving import CTRL, Key, click, drop, press, settled, turn_to, type_into
from shapes import leaning, write
from topple.fixes import proposals
from topple.ui.stability_tab import outputs


@pytest.fixture
def fix(qtbot, tab, tmp_path, run):
    """The Fix page of a reopened study, which has a base of 70 by 3 mm under a block of 60 mm."""
    model, study = write(tmp_path / "lean.stl", leaning(21)), tmp_path / "lean.topple"
    typed = ["--base-size", "70", "--base-thickness", "3"]
    run("fix", model, "--method", "base", *typed, "-o", tmp_path / "first.stl", "--save-study", study)
    drop(tab.window(), study)
    settled(qtbot, tab)
    turn_to(tab, tab.panel.fix_page)
    settled(qtbot, tab)
    return tab.panel.fix


def titles(fix):
    return [" ".join(row.title.text().split()) for row in fix.applied.rows if row.isVisible()]


def test_a_fix_is_changed_removed_and_brought_back(qtbot, tab, fix):
    assert titles(fix) == ["1. 70 mm round base"]
    click(fix.applied.rows[0].change)
    assert fix.controls.numbers["base_size_mm"].value() == 70
    type_into(fix.controls.numbers["base_size_mm"], "80")
    qtbot.waitUntil(fix.apply.isEnabled, timeout=60_000)
    click(fix.apply)
    assert settled(qtbot, tab).size == pytest.approx([80, 80, 62.7], abs=0.4)
    assert titles(fix) == ["1. 80 mm round base"]
    click(fix.applied.rows[0].remove)
    assert (settled(qtbot, tab).verdict, titles(fix)) == ("tips", [])
    press(Key.Key_Z, CTRL)
    assert (settled(qtbot, tab).verdict, titles(fix)) == ("stands", ["1. 80 mm round base"])


def test_a_new_height_is_the_figures_and_is_worked_out_in_the_background(qtbot, tab, fix, monkeypatch):
    threads, propose = set(), proposals.propose
    monkeypatch.setattr(proposals, "propose", lambda *given: threads.add(threading.current_thread()) or propose(*given))
    assert tab.view.bar.height_mm.value() == 60
    type_into(tab.view.bar.height_mm, "30")
    assert settled(qtbot, tab).size == pytest.approx([70, 70, 32.7], abs=0.4)
    assert tab.view.bar.height_mm.value() == 30
    assert threads
    assert threading.main_thread() not in threads
    type_into(tab.view.bar.height_mm, "400")
    tab.controller.cancel()
    settled(qtbot, tab)
    assert tab.view.bar.height_mm.value() == 30
    type_into(tab.view.bar.height_mm, "400")
    qtbot.waitUntil(lambda: tab.controller.document.is_evaluated, timeout=60_000)
    assert not tab.controller.state.check.result.stands
    assert "no longer enough" in fix.applied.rows[0].problem.text()


def test_export_takes_what_is_being_typed_and_remembers_its_folder(qtbot, tab, fix, tmp_path, monkeypatch):
    (folder := tmp_path / "prints").mkdir()
    offered = []
    monkeypatch.setattr(outputs, "ask_to_save", lambda _, __, path, ___: offered.append(path) or folder / "o.stl")
    (field := tab.view.bar.height_mm).setFocus()
    field.selectAll()
    QTest.keyClicks(field, "40")
    press(Key.Key_E, CTRL)
    settled(qtbot, tab)
    assert topple.check(folder / "o.stl").size == pytest.approx([70, 70, 42.7], abs=0.4)
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("30, 400", True))
    click(fix.heights)
    settled(qtbot, tab)
    assert [path.parent for path in offered] == [tmp_path, folder]
    assert topple.check(folder / "o-30mm.stl").size == pytest.approx([70, 70, 32.7], abs=0.4)
    assert "At 400 mm: As it is, it does not stand." in tab.banner.message.text()
    assert "At 30 mm" not in tab.banner.message.text()
