import pytest

from driving import Key, choose, click, press, type_into
from pixels import is_colour, pixels
from topple.ui.theme import theme


@pytest.fixture
def tab(window):
    return window.hanoi


@pytest.fixture
def story(tab):
    assert tab.explanations.story.scroll_area.widget() is None  # Nothing is built until it is shown.
    click(tab.explanations.switch.buttons["story"])
    return tab.explanations.story.contents


@pytest.mark.parametrize("disks", [1, 8, 64])
def test_the_chart_marks_the_current_size(tab, story, disks):
    type_into(tab.puzzle.disks, str(disks))
    image = pixels(story.chart.grab().toImage())
    bars = [story.chart.bar_box(n).center() for n in range(1, len(story.chart.counts) + 1)]
    assert [n for n, at in enumerate(bars, 1) if is_colour(image[int(at.y()), int(at.x())], theme().accent)] == [disks]
    assert story.chart.title.endswith(f"= {2**disks - 1:,}")


def test_the_round_follows_the_disk_and_turns_with_the_size(tab, story):
    tab.take_focus()
    press(Key.Key_Right)
    assert (story.round.peg, set(story.round.arrows)) == ("C", {"AC", "CB", "BA"})
    type_into(tab.puzzle.disks, "5")
    assert set(story.round.arrows) == {"AB", "BC", "CA"}
    assert story.habit.text().endswith("As 5 is odd: A→B→C→A.")


def test_a_game_hides_the_round(tab, story):
    assert story.round.arrows
    click(tab.play_button)
    assert (story.round.arrows, "→" in story.habit.text()) == ((), False)


def test_each_set_of_rules_has_its_own_story(tab, story):
    for rules, formula in (("Cyclic", "Q(n)"), ("Adjacent", "3T(n−1) + 2"), ("4 pegs", "2T(k)")):
        choose(tab.puzzle.rules, rules)
        assert formula in story.formula.text()
        assert story.chart.counts[5] == tab.transport.total
        assert story.round.isVisible() == (rules != "4 pegs")
