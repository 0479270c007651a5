from driving import click, open_and_check, turn_to
from pixels import is_colour, pixels
from shapes import box, together, write
from topple.ui.stability_tab.scenes import HIGHLIGHT


def test_the_preview_of_a_join_shows_the_loose_piece(qtbot, tab, tmp_path):
    open_and_check(qtbot, tab, write(tmp_path / "hat.stl", together(box((40, 40, 30)), box((20, 20, 10), (0, 0, 31)))))
    assert not is_colour(pixels(tab.view.viewport.grabFramebuffer()), HIGHLIGHT, 40).any()
    turn_to(tab, tab.panel.fix_page)
    fix = tab.panel.fix
    click(fix.join)
    qtbot.waitUntil(lambda: not fix.queue.is_pending("join"), timeout=60_000)
    assert fix.list.rows["join"].text().startswith("Join: 2 pieces joined")
    assert is_colour(pixels(tab.view.viewport.grabFramebuffer()), HIGHLIGHT, 40).sum() > 500
