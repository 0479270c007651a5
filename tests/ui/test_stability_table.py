import pytest
from manifold3d import Manifold

from driving import choose, click, drop
from pixels import is_colour, pixels
from shapes import arrays, box, write
from topple.ui.stability_tab.batch_rows import SUGGESTION, VERDICT
from topple.ui.theme import DARK


@pytest.fixture
def batch(tab, qtbot, tmp_path):
    (folder := tmp_path / "models").mkdir()
    write(folder / "box.stl", box((30, 30, 40)))
    write(folder / "cone.stl", arrays(Manifold.cylinder(40, 20, 0, 32).rotate((-90, 0, 0))))
    drop(tab.window(), folder)
    qtbot.waitUntil(lambda: len(tab.batch.outcomes) == 2 and not tab.batch.worker.busy, timeout=60_000)
    return tab.batch


def test_a_suggestion_is_one_click_and_outlasts_a_height_for_all(batch, qtbot, tab):
    table, model = batch.table, batch.table.model()
    assert [model.index(1, column).data() for column in (SUGGESTION, VERDICT, 3)] == [
        "Use Y up",
        "Tips over",
        "40 mm ?",
    ]
    click(table.viewport(), table.visualRect(model.index(1, SUGGESTION)).center())
    qtbot.waitUntil(lambda: batch.outcomes[1].result.stands)
    choose(batch.height_for_all, "All 75 mm tall")
    qtbot.waitUntil(lambda: len(batch.outcomes) == 2 and not batch.worker.busy, timeout=60_000)
    assert [(each.result.up, each.result.height_mm) for each in batch.outcomes] == [("z", 75), ("y", 75)]
    click(table.viewport(), table.visualRect(model.index(1, 0)).center())
    qtbot.waitUntil(lambda: tab.controller.state is not None)
    assert tab.controller.state.body.up == "y"


def test_rows_have_thumbnails_and_icons_that_follow_the_theme(batch, window):
    def cell(column):
        box = batch.table.visualRect(batch.table.model().index(0, column))
        return pixels(batch.table.viewport().grab(box).toImage())

    red, _, blue = cell(0).astype(int)[..., :3].transpose(2, 0, 1)
    assert (red - blue > 15).sum() > 300
    assert not is_colour(cell(VERDICT), DARK.stands).any()
    window.choose_theme("dark")
    assert is_colour(cell(VERDICT), DARK.stands).any()
