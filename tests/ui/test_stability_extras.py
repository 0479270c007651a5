from PySide6.QtCore import QPoint

from driving import click, open_and_check, settled
from pixels import pixels
from shapes import box, write
from topple.geometry.arrays import concatenate_meshes


def pink(tab):
    red, green, blue = pixels(tab.view.viewport.grabFramebuffer()).astype(int)[..., :3].transpose(2, 0, 1)
    return int(((red - green > 80) & (blue - green > 30)).sum())


def test_a_floor_is_shown_left_out_and_put_back(qtbot, tab, tmp_path):
    mesh = concatenate_meshes([box((10, 10, 40), (35, 35, 0.1)), box((80, 80, 0.2))])
    open_and_check(qtbot, tab, write(tmp_path / "floor.stl", mesh))
    assert pink(tab) > 2000
    assert tab.panel.verdict.headline.text() == "Stands, with the floor"
    click(tab.panel.suggestions.buttons["Leave out the floor"])
    assert settled(qtbot, tab).size[0] == 10
    assert pink(tab) < 50
    tab.panel.show_page(tab.panel.model_page)
    qtbot.waitUntil(tab.panel.model.left_out["without_floor"].isVisible)
    click(tab.panel.model.left_out["without_floor"], QPoint(8, 8))
    assert settled(qtbot, tab).size[0] == 80


def test_only_the_weightiest_offer_is_blue_and_it_can_be_declined(qtbot, tab, tmp_path):
    vertices, faces = concatenate_meshes([box((10, 10, 40), (35, 35, 0.1)), box((80, 80, 0.2))])
    open_and_check(qtbot, tab, write(tmp_path / "floor.stl", (vertices / 1000, faces)))

    def blue():
        return [text for text, each in tab.panel.suggestions.buttons.items() if "primary" in each.property("role")]

    assert blue() == ["Leave out the floor"]
    click(tab.panel.suggestions.buttons["Keep it"])
    assert (blue(), tab.panel.verdict.headline.text()) == (["Use metres"], "Stands")
