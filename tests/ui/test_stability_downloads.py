"""A download in the window: its zip, and the strip of ways up."""

import math
import threading
import zipfile

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage

from driving import CTRL, Key, choose, click, drop, open_and_check, press, settled
from shapes import box, write
from topple.geometry.transforms import euler_matrix
from topple.report import render
from topple.studies.batch import CheckTask
from topple.ui.stability_tab import outputs


@pytest.fixture
def strip(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "box.stl", box((20, 30, 60))))
    return tab.view.up_strip


def zip_of(folder, **meshes):
    with zipfile.ZipFile(path := folder / "download.zip", "w") as archive:
        for name, mesh in meshes.items():
            archive.write(file := write(folder / f"{name}.stl", mesh), f"files/{name}.stl")
            file.unlink()
    return path


def drawn_aspect(card):
    image = card.icon().pixmap(card.iconSize()).toImage()
    sides = range(image.width())
    return np.divide(*np.ptp([(y, x) for x in sides for y in sides if image.pixelColor(x, y).alpha()], axis=0))


def test_each_picture_shows_what_a_click_on_it_gives(qtbot, tab, strip):
    click(tab.view.bar.ways_up)
    heights = set()
    for card in strip.cards:
        settled(qtbot, tab)
        said, aspect = card.text(), drawn_aspect(card)
        click(card)
        result = settled(qtbot, tab)
        narrowest = min({20, 30, 60} - {round(result.height_mm)})
        assert f"Tips at {math.degrees(math.atan(narrowest / result.height_mm)):.1f}°" in said
        assert (aspect > 1.5) == (round(result.height_mm) == 60)
        assert [each.isChecked() for each in strip.cards] == [each is card for each in strip.cards]
        heights.add(round(result.height_mm))
    assert len(heights) > 1


def test_the_strip_works_by_keyboard_and_follows_the_axes(qtbot, tab, strip):
    press(Key.Key_U, CTRL)
    settled(qtbot, tab)
    for keys, chosen in (([Key.Key_Right, Key.Key_Return], 1), ([Key.Key_3], 2), ([Key.Key_Left, Key.Key_Space], 1)):
        for key in keys:
            press(key)
        settled(qtbot, tab)
        assert [card.isChecked() for card in strip.cards] == [index == chosen for index in range(4)]
    press(Key.Key_Escape)
    assert (strip.isVisible(), tab.view.bar.ways_up.hasFocus()) == (False, True)
    choose(tab.view.up, "Z")
    settled(qtbot, tab)
    click(tab.view.bar.ways_up)
    settled(qtbot, tab)
    assert [card.text() for card in strip.cards if card.isChecked()] == ["Z up (now)\nTips at 18.4°"]
    chances = [float(each.text().partition("%")[0]) for each in strip.chances.menu().actions()]
    assert (len(chances), sum(chances)) == (6, pytest.approx(100, abs=3))


def test_pictures_are_drawn_off_the_windows_thread_and_only_while_the_strip_shows(qtbot, tab, strip, monkeypatch):
    threads, draw = [], render.thumbnail
    monkeypatch.setattr(render, "thumbnail", lambda *given: threads.append(threading.current_thread()) or draw(*given))
    choose(tab.view.up, "Y")
    settled(qtbot, tab)
    assert not threads
    click(tab.view.bar.ways_up)
    settled(qtbot, tab)
    assert len(threads) == 4
    assert threading.main_thread() not in threads


def test_a_model_in_a_zip_is_saved_beside_the_zip_and_read_again_when_that_changes(qtbot, tab, tmp_path, monkeypatch):
    offered = []
    monkeypatch.setattr(outputs, "ask_to_save", lambda _, __, path, ___: offered.append(path))
    assert open_and_check(qtbot, tab, zip_of(tmp_path, pawn=box((20, 30, 60)))).height_mm == pytest.approx(60)
    tab.outputs.export()
    tab.outputs.save_study()
    assert offered == [tmp_path / "pawn-solid", tmp_path / "pawn"]
    with qtbot.waitSignal(tab.controller.reloaded):
        zip_of(tmp_path, pawn=box((20, 30, 40)))
    assert settled(qtbot, tab).height_mm == pytest.approx(40)


def test_a_texture_from_a_zip_in_a_zip_colours_the_pictures(qtbot, tab, tmp_path):
    (image := QImage(4, 4, QImage.Format.Format_RGB32)).fill(QColor("red"))
    image.save(str(tmp_path / "skin.png"))
    faces = "".join(f"f {a}/1 {b}/1 {c}/1\n" for a, b, c in ("132", "124", "143", "234"))
    with zipfile.ZipFile(inner := tmp_path / "inner.zip", "w") as archive:
        corners = "v 0 0 0\nv 30 0 0\nv 0 30 0\nv 0 0 30\nvt 0.5 0.5\n"
        archive.writestr("die.obj", f"mtllib die.mtl\n{corners}usemtl skin\n{faces}")
        archive.writestr("die.mtl", "newmtl skin\nmap_Kd maps/skin.png\n")
        archive.write(tmp_path / "skin.png", "maps/skin.png")
    with zipfile.ZipFile(path := tmp_path / "download.zip", "w") as archive:
        archive.write(inner, "source/die.zip")
    open_and_check(qtbot, tab, path)
    click(tab.view.bar.ways_up)
    settled(qtbot, tab)
    picture = tab.view.up_strip.cards[0].icon().pixmap(88).toImage()
    middle = picture.pixelColor(picture.rect().center())
    assert middle.red() > 60 + 2 * middle.green()


def test_a_zip_opens_as_a_kit_or_a_table_or_says_why_not(qtbot, tab, tmp_path):
    vertices, faces = box((20, 30, 60))
    path = zip_of(tmp_path, legs=(vertices, faces), top=(np.add(vertices, (0, 0, 60)), faces))
    assert open_and_check(qtbot, tab, path).height_mm == pytest.approx(120)
    (tmp_path / "more").mkdir()
    drop(tab.window(), zip_of(tmp_path / "more", king=box((20, 30, 60)), pawn=box((20, 30, 40))))
    qtbot.waitUntil(lambda: len(tab.batch.outcomes) == 2, timeout=60_000)
    assert [each.result.height_mm for each in tab.batch.outcomes] == pytest.approx([60, 40])
    drop(tab.window(), zip_of(tmp_path / "more"))
    settled(qtbot, tab)
    assert tab.banner.message.text() == "download.zip: The zip is empty; download it again."


def test_a_model_that_is_turned_upright_keeps_the_height_that_was_asked_for(qtbot, tab, tmp_path):
    vertices, faces = box((20, 20, 60))
    open_and_check(qtbot, tab, path := write(tmp_path / "a.stl", (vertices @ euler_matrix((25, 0, 0)).T, faces)))
    tab.controller.edit(height_mm=50)
    settled(qtbot, tab)
    click(tab.panel.suggestions.buttons["Turn it upright"])
    assert settled(qtbot, tab).volume == pytest.approx(50**3 / 9, rel=1e-3)
    assert tab.view.bar.height_mm.value() == pytest.approx(50)

    task = CheckTask({"height_mm": 50})
    task = task.following(str(path), task(path).result.suggestions[0])
    outcome = task(path)
    reopened = task.for_row(str(path), outcome.result)(path)
    assert [outcome.result.volume, reopened.result.volume] == pytest.approx([50**3 / 9] * 2, rel=1e-3)
    assert outcome.standing_height_mm == pytest.approx(50)


def test_a_model_from_a_zip_is_titled_with_the_zip(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, zip_of(tmp_path, scene=box((20, 30, 60))))
    assert tab.panel.name.text() == "download.zip/scene.stl"


@pytest.fixture
def red_model(tmp_path):
    (tmp_path / "a.mtl").write_text("newmtl m\nKd 1 0 0\n")
    path = write(tmp_path / "a.obj", box((20, 30, 60)))
    path.write_text("mtllib a.mtl\nusemtl m\n" + path.read_text())
    return path


def test_the_pictures_follow_plain_clay(qtbot, tab, red_model):
    def green():
        settled(qtbot, tab)
        image = tab.view.up_strip.cards[0].icon().pixmap(88).toImage()
        return image.pixelColor(image.rect().center()).green()

    open_and_check(qtbot, tab, red_model)
    click(tab.view.bar.ways_up)
    assert green() < 60
    tab.view.bar.clay.trigger()
    assert green() > 90


@pytest.mark.parametrize("save", ["report", "parts", "frames"])
def test_no_save_replaces_a_material_file(qtbot, tab, red_model, monkeypatch, save):
    open_and_check(qtbot, tab, red_model)
    monkeypatch.setattr(outputs, "ask_to_save", lambda *_: red_model.with_suffix(".mtl"))
    getattr(tab.outputs, save)()
    qtbot.waitUntil(lambda: not tab.outputs.busy)
    assert red_model.with_suffix(".mtl").read_text().startswith("newmtl")
