from xml.etree import ElementTree

import pytest

from driving import click, drag, roll, type_into
from pixels import is_colour, pixels
from topple.hanoi import position_at, solve
from topple.hanoi.sierpinski import grid_point_of
from topple.ui.theme import theme
from topple.ui.widgets.pictures import save_picture


@pytest.fixture
def tab(window):
    return window.hanoi


def test_the_map_is_exact_at_64_disks(tab):
    type_into(tab.puzzle.disks, "64")
    type_into(tab.transport.entry, "12345678901234567890")
    click(tab.explanations.switch.buttons["map"])
    chart, following = tab.explanations.map.chart, position_at(64, 12345678901234567891)
    roll(chart, 200, chart.pixel_of(grid_point_of(tab.board.scene.position)))
    drag(chart, chart.pixel_of(grid_point_of(following)), chart.rect().center())
    assert is_colour(pixels(chart.grab().toImage()), theme().accent).sum() > 150
    click(chart, chart.pixel_of(grid_point_of(following)))
    assert tab.transport.step == 12345678901234567891
    aside = following[:-1] + ({"A", "B", "C"} - {position_at(64, tab.transport.step + d)[-1] for d in (-1, 0, 1)}).pop()
    click(chart, chart.pixel_of(grid_point_of(aside)))
    assert (tab.solution.start, tab.transport.step) == (aside, 0)


def show_map(tab, solution, step=0):
    tab.set_puzzle(solution, step)
    click(tab.explanations.switch.buttons["map"])
    return tab.explanations.map.chart


def is_blue_between(chart, one, other):
    """Return whether the edge between two positions is a part of the route, looking a third of the way along it."""
    at = ((chart.pixel_of(grid_point_of(one)) * 2 + chart.pixel_of(grid_point_of(other))) / 3).toPoint()
    colour = chart.grab().toImage().pixelColor(at)
    return colour.blue() - colour.red() > 50


@pytest.mark.parametrize("rules", ["classic", "cyclic", "adjacent"])
def test_the_way_ahead_is_hidden_in_a_game(tab, rules):
    solution = solve(2, "A", "C", rules=rules)
    chart, route = show_map(tab, solution, 1), [solution.position_at(step) for step in range(3)]
    assert is_blue_between(chart, *route[1:])
    click(tab.play_button)
    assert not is_blue_between(chart, *route[1:])


def test_the_ternary_counter_counts_the_steps(tab):
    show_map(tab, solve(64, "A", "C", rules="adjacent"), 3**40 + 8)
    counter = tab.explanations.map.counter
    assert (counter.isVisible(), int(counter.digits, 3), counter.moving) == (True, 3**40 + 8, 3)


def test_a_click_keeps_the_rules(tab):
    chart = show_map(tab, solve(2, rules="cyclic"))
    click(chart, chart.pixel_of(grid_point_of("CC")))
    assert (tab.solution.start, tab.solution.rules, tab.transport.total) == ("CC", "cyclic", 7)


def test_a_drawing_has_lines_and_not_copied_pictures(tab, tmp_path):
    chart = show_map(tab, solve(4, rules="cyclic"))
    for widget in (chart, tab.board):
        save_picture(widget, tmp_path / "view.svg")
        tags = {each.tag.split("}")[1] for each in ElementTree.parse(tmp_path / "view.svg").iter()}
        assert "text" in tags
        assert "image" not in tags
