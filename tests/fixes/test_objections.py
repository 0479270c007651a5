import pytest

import topple
from shapes import ball, box, leaning, together
from topple.fixes.ballast import Ballast, Pocket
from topple.fixes.flatten import Flatten
from topple.fixes.objections import objection_to
from topple.fixes.options import FixOptions
from topple.fixes.prop import Prop, Strut
from topple.studies.evaluate import open_study
from topple.studies.fixing import editable_for, evaluate_to_fix

# It is 30 deep, and centred on the origin once it is editable: its trunk runs from y = -5 to 15.
NOSED = together(box((20, 20, 100)), box((6, 11, 6), (7, -10, 80)))


def objection(fix, model=NOSED, **options):
    return objection_to(fix, editable_for(evaluate_to_fix(open_study(model, {}))), FixOptions(**options))


@pytest.mark.parametrize(
    ("fix", "words"),
    [
        (Flatten(0, -3, 1), ""),
        (Flatten(0, -25, 4), "leans it over by 25°"),
        (Flatten(0, 0, 12), "cuts away 12%"),
        (Prop((Strut(0, 13, 15, 0, 20, 0),), 3), ""),
        (Prop((Strut(0, -12, 82, 0, -25, 0),), 3), "to its head"),
        (Ballast("steel", (Pocket(0, 5, 10, 3, 2),), "shot"), "pause for only 0.045 g"),
        (Ballast("steel", (Pocket(0, 5, 10, 10, 10),), "shot"), ""),
    ],
)
def test_what_ruins_a_figure_is_named(fix, words):
    said = objection(fix)
    assert (words in said, bool(said)) == (True, bool(words))


def test_a_slight_lean_may_still_cut_off_a_nose():
    grazing = together(box((20, 20, 40)), box((6, 70, 6), (7, -69, 10)))
    assert "more than its soles" in objection(Flatten(0, -9, 2), grazing)


def test_a_prop_may_go_wherever_the_user_puts_it():
    assert objection(Prop((Strut(0, -12, 82, 0, -25, 0),), 3), prop_at=(10, -7, 82)) == ""


def test_a_method_that_is_named_still_does_it_but_warns():
    drastic, gentle = (topple.fix(each, "flatten", min_angle_deg=10) for each in (leaning(45), ball()))
    assert (drastic.reached, gentle.warnings) == (True, [])
    assert any("a base" in each for each in drastic.warnings)
