from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog

import topple
from driving import CTRL, Key, choose, click, drag, open_and_check, press, settled, turn_to, type_into
from pixels import is_colour, pixels
from shapes import box, leaning, write
from topple.ui.viewport.item import SECTION


@pytest.fixture
def fix(qtbot, tab, tmp_path):
    """The Fix page of a block that falls, once its first offer has arrived."""
    open_and_check(qtbot, tab, write(tmp_path / "lean.stl", leaning(21)))
    turn_to(tab, tab.panel.fix_page)
    assert tab.panel.fix.list.method == "auto"
    choose_row(tab.panel.fix, "base")
    ready(qtbot, tab.panel.fix)
    return tab.panel.fix


def choose_row(fix, method):
    fix.list.scrollToItem(fix.list.rows[method])
    click(fix.list.viewport(), fix.list.visualItemRect(fix.list.rows[method]).center())


def ready(qtbot, fix):
    qtbot.waitUntil(lambda: not fix.queue.is_pending(fix.list.method), timeout=60_000)
    return fix.offer


def test_offers_arrive_one_by_one_in_rows_that_stay_put(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "lean.stl", leaning(21)))
    fix, seen = tab.panel.fix, []
    fix.queue.changed.connect(lambda _: seen.append((len(fix.queue.offers), fix.list.height())))
    turn_to(tab, tab.panel.fix_page)
    settled(qtbot, tab)
    assert sorted({count for count, _ in seen}) == list(range(len(fix.list.rows) + 1))
    assert len({height for _, height in seen}) == 1
    assert tab.view.bar.target.angle.value() == 10
    assert all(offer.outcome.result.tip_angle_deg >= 10 for offer in fix.queue.offers.values() if offer.preview)


def test_an_option_recomputes_only_its_own_row_and_a_use_all(qtbot, tab, fix):
    settled(qtbot, tab)
    before = dict(fix.queue.offers)
    choose(fix.controls.choices["base_shape"], "Square")
    type_into(fix.controls.numbers["base_size_mm"], "60")
    assert ready(qtbot, fix).outcome.description.startswith("A square base, 60 mm")
    assert [method for method, offer in fix.queue.offers.items() if offer is not before[method]] == ["base"]
    type_into(tab.view.bar.target.angle, "tabletop game")
    settled(qtbot, tab)
    choose_row(fix, "flatten")
    assert ready(qtbot, fix).outcome.result.min_angle_deg == 20
    assert tab.controller.settings.min_angle_deg == 20


def test_dragging_the_figure_moves_it_on_its_base_and_changes_the_angle(qtbot, tab, fix):
    tab.view.viewport.look_from("Front")
    before, (start,) = fix.offer, tab.view.viewport.project(np.array([[0, 0, 28.0]]))
    drag(tab.view.viewport, start, start + QPointF(30, 0))
    after = ready(qtbot, fix)
    assert (after.base.diameter, after.base.y) == (before.base.diameter, pytest.approx(before.base.y, abs=0.2))
    assert after.base.x < before.base.x - 2
    assert after.outcome.result.tip_angle_deg < before.outcome.result.tip_angle_deg - 1
    assert f"{after.outcome.result.tip_angle_deg:.1f}°" in tab.panel.verdict.words.text()


def test_a_click_places_the_prop(qtbot, tab, fix):
    choose_row(fix, "prop")
    click(fix.controls.place)
    tab.view.viewport.look_from("Front")
    click(tab.view.viewport, tab.view.viewport.project(np.array([[12, -15, 50.0]]))[0])
    top = ready(qtbot, fix).outcome.proposal.fix.struts[0]
    assert (top.y, top.z) == pytest.approx((-15, 50), abs=3)


def test_a_section_shows_the_hollow_after_apply(qtbot, tab, fix):
    def cut_pixels():
        return is_colour(pixels(tab.view.viewport.grabFramebuffer()), SECTION, 4).sum()

    press(Key.Key_K, CTRL)
    tab.view.viewport.look_from("Front")
    solid = cut_pixels()
    choose_row(fix, "hollow")
    ready(qtbot, fix)
    click(fix.apply)
    assert settled(qtbot, tab).stands
    assert 1000 < cut_pixels() < 0.8 * solid
    click(fix.section)
    assert cut_pixels() < 50


def test_resin_is_offered_no_fill(qtbot, tab, fix):
    click(fix.build.buttons["resin"])
    qtbot.waitUntil(fix.list.rows["fill"].isHidden, timeout=60_000)
    assert (tab.controller.settings.material, fix.queue.is_pending("fill")) == ("resin", False)


def test_a_model_that_stands_can_have_a_base_anyway(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "box.stl", box()))
    turn_to(tab, tab.panel.fix_page)
    fix = tab.panel.fix
    assert (fix.list.isVisible(), fix.export.isVisible()) == (False, True)
    click(fix.anyway)
    assert ready(qtbot, fix).base


def test_a_row_that_would_ruin_the_figure_says_why_it_is_not_offered(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "lean.stl", leaning(45)))
    turn_to(tab, tab.panel.fix_page)
    fix = tab.panel.fix
    assert ready(qtbot, fix).preview
    assert fix.list.currentItem().text().startswith("Recommended")
    choose_row(fix, "flatten")
    assert ready(qtbot, fix).preview is None
    assert fix.list.currentItem().text().startswith("Flatten: Not offered. That ")
    assert not fix.apply.isEnabled()


def test_the_table_delivers_what_it_judged_and_shows_the_new_verdicts(qtbot, tab, tmp_path, monkeypatch):
    for name, (vertices, faces) in {"a": box(), "b": leaning(30)}.items():
        write(tmp_path / f"{name}.stl", (vertices / 100, faces))
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(Path(url.toLocalFile())))
    batch = tab.batch
    tab.open_paths([tmp_path], {"up": "z"})
    for height in (75.0, 32.0):  # The second time, it starts from the originals again.
        (folder := tmp_path / f".{height:g}").mkdir()
        batch.start([tmp_path], batch.task.with_options(height_mm=height))
        qtbot.waitUntil(lambda: not batch.worker.busy, timeout=60_000)
        assert [each.result.stands for each in batch.outcomes] == [True, False]
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_, folder=folder: str(folder))
        click(batch.make_ready)
        qtbot.waitUntil(lambda: not batch.worker.busy, timeout=60_000)
        assert [each.file for each in batch.outcomes] == [str(folder / "a.stl"), str(folder / "b.stl")]
        for outcome in batch.outcomes:
            written = topple.check(outcome.file)
            assert written.is_steady
            assert 0.97 * height <= written.height_mm <= height + 6
            assert outcome.result.tip_angle_deg == pytest.approx(written.tip_angle_deg)
        assert "2 of 2 models ready" in tab.banner.message.text()
    tab.banner.action.click()
    assert opened == [folder / "review.html"]


def test_a_row_keeps_what_fixing_said_and_its_picture_fits_under_an_error(qtbot, tab, tmp_path, monkeypatch):
    (tmp_path / "a.stl").write_text("junk")
    write(tmp_path / "b.stl", (box()[0] / 100, box()[1]))
    tab.open_paths([tmp_path])
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "ready"))
    qtbot.waitUntil(lambda: not tab.batch.worker.busy, timeout=60_000)
    click(tab.batch.make_ready)
    qtbot.waitUntil(lambda: not tab.batch.worker.busy, timeout=60_000)
    table, rows = tab.batch.table, tab.batch.table.model()
    assert "size is a guess" in rows.index(1, rows.columnCount() - 1).data()
    assert table.visualRect(rows.index(1, 0)).height() >= table.iconSize().height()
