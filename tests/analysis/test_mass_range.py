import math

import pytest
from pytest import approx

import topple
from shapes import box, together, write
from topple.analysis.verdict.mass_range import MassRange
from topple.report.loads import cells_of_case, mass_range_in_words
from topple.report.sentences import explanation, headline
from topple.studies.document import Document
from topple.studies.evaluate import evaluate_study, open_study

CHEST = box((400, 600, 1000))
G = 9.80665


def solved(at, *tests, **options):
    return topple.check(CHEST, mass_g=10_000, weights=[("?", at)], tests=tests, **options)


@pytest.mark.parametrize(("side", "margin"), [("left", 150), ("right", 250), ("front", 400), ("BACK", 200)])
def test_a_test_with_a_side_meets_the_closed_forms(side, margin):
    tests = [f"push=10N@800:{side}", f"tilt=20:{side}"]
    push, tilt = topple.check(CHEST, mass_g=10_000, weights=[(10_000, (100, 500, 500))], tests=tests).tests
    assert push["achieved"] == approx(20 * G * margin / 800)
    assert tilt["achieved"] == approx(math.degrees(math.atan(margin / 500)))
    assert (tilt["passed"], tilt["towards"].split()[0]) == (margin > 150, side.lower())


def test_a_side_is_no_way_round_a_fall_and_an_unknown_one_is_refused():
    assert not topple.check(CHEST, mass_g=1, weights=[(9, (900, 300, 500))], tests=["tilt=1:left"]).tests[0]["passed"]
    with pytest.raises(topple.ToppleError, match="front, back, left, right"):
        topple.check(CHEST, tests=["tilt=5:north"])


def test_the_greatest_payload_passes_and_a_little_more_does_not():
    slope = math.tan(math.radians(5))
    result = solved((700, 300, 900))
    assert result.mass_range_g == [0, approx(10_000 * (200 - 500 * slope) / (300 + 900 * slope), rel=1e-4)]
    most = result.mass_range_g[1]
    assert (result.passes, result.mass_g) == (True, approx(10_000 + most))
    assert not topple.check(CHEST, mass_g=10_000, weights=[(most * 1.0002, (700, 300, 900))]).passes


def test_the_least_counterweight_has_no_upper_limit():
    assert solved((200, 300, 20), "push=50N").mass_range_g == [approx(50_000 / G * 5 - 10_000, rel=1e-4), None]


def test_a_narrow_range_between_two_falls_is_found():
    slope = math.tan(math.radians(21.7))
    result = topple.check(
        CHEST, mass_g=1000, weights=[(9000, (700, 300, 500)), ("?", (-1300, 300, 500))], tests=["tilt=21.7"]
    )
    ends = [10_000 * (650 - x) / (x + 1300) for x in (400 - 500 * slope, 500 * slope)]
    assert result.mass_range_g == approx(ends, rel=1e-4)


def test_no_mass_will_do(run, tmp_path):
    assert solved((200, 300, 1000), "tilt=30").mass_range_g is None
    done = run("check", write(tmp_path / "chest.stl", CHEST), "--weight", "?@200,300,1000", "--test", "tilt=30")
    assert (done.code, "There is no mass at that place" in done.out) == (1, True)


def test_the_weight_goes_with_its_part():
    parts = {"Case": CHEST, "Drawer": box((300, 500, 100), (50, 50, 800))}
    options = {"mass_g": 10_000, "moves": {"Drawer": (300, 0, 0)}}
    carried = topple.check(parts, part_weights=[("Drawer", ("?", (300, 300, 900)))], **options).mass_range_g
    assert carried == topple.check(parts, weights=[("?", (600, 300, 900))], **options).mass_range_g
    with pytest.raises(topple.ToppleError, match="left out"):
        topple.check(parts, part_weights=[("Drawer", ("?", (300, 300, 900)))], without="Drawer")


def test_only_the_object_that_carries_it_counts():
    both = together(CHEST, box((10, 10, 1000), (3000, 0, 0)))
    found = topple.check(both, separate=True, weights=[("?", (700, 300, 900))]).mass_range_g
    assert found == topple.check(CHEST, weights=[("?", (700, 300, 900))]).mass_range_g


def test_what_cannot_solve_for_a_mass_says_so():
    with pytest.raises(topple.ToppleError, match="Only one mass"):
        topple.check(CHEST, weights=[("?", (0, 0, 0)), ("?", (1, 1, 1))])
    with pytest.raises(topple.ToppleError, match="Only a check"):
        topple.fix(CHEST, "base", weights=[("?", (0, 0, 0))])


def test_the_limit_holds_in_the_pose_that_is_worst_with_that_mass():
    """Unloaded, the slide's longer travel is the worse. The payload overhangs the other way."""
    parts = {"Case": CHEST, "Beam": box((100, 100, 20), (150, 250, 1000))}
    options = {
        "part_masses": {"Case": 10_000, "Beam": 1000},
        "slides": {"Beam": ((1, 0, 0), (-300, 200))},
        "tests": ["tilt=5"],
    }
    slope = math.tan(math.radians(5))

    def most_at(shift):
        holding = 10_000 * (200 - 500 * slope) + 1000 * (200 - shift - 1010 * slope)
        return holding / (400 + shift - 200 + 1020 * slope)

    solved = topple.check(parts, part_weights=[("Beam", ("?", (600, 300, 1020)))], worst=True, **options)
    assert topple.check(parts, worst=True, **options).joints == {"Beam": approx(-300)}
    assert solved.mass_range_g == [0, approx(most_at(200), rel=2e-4)]
    assert (solved.joints, solved.passes) == ({"Beam": approx(200)}, True)


def test_a_limit_holds_all_round_a_hinge():
    parts = {"Case": CHEST, "Arm": box((600, 20, 20), (200, 290, 1000))}
    options = {"mass_g": 10_000, "hinges": {"Arm": ((200, 300, 0), (0, 0, 1), (40, 250))}, "tests": ["push=5N"]}

    def most(**pose):
        return topple.check(parts, part_weights=[("Arm", ("?", (800, 300, 1020)))], **options, **pose).mass_range_g[1]

    assert most(worst=True) == approx(min(most(joints={"Arm": angle}) for angle in (40, 90, 180, 250)), rel=1e-3)


@pytest.mark.parametrize(("tilt", "governs"), [(5, "minimum angle of 10° governs"), (15, "The tests govern")])
def test_a_document_takes_the_load_that_passes_overall(tilt, governs):
    def most(degrees):
        slope = math.tan(math.radians(degrees))
        return 10_000 * (200 - 500 * slope) / (300 + 900 * slope)

    options = {"mass_g": 10_000, "min_angle_deg": 10, "tests": [f"tilt={tilt}"]}
    document = Document(evaluate_study(*open_study(CHEST, options)))
    document.edit({"weights": [("?", (700, 300, 900))]})
    found = document.job()()
    assert found.result.passes
    assert 0 <= most(max(tilt, 10)) - found.result.solved_mass_g < 1
    assert found.result.mass_range_g == [0, approx(most(tilt), abs=1)]
    assert governs in mass_range_in_words(found.result, found.limits)


def test_a_case_names_the_minimum_angle_that_fails_it():
    assert cells_of_case(solved((700, 300, 900), "tilt=5", min_angle_deg=10))[2] == "Tips at 5.0°, minimum 10°"


def test_a_range_is_rounded_inwards_unless_nothing_would_be_left():
    assert MassRange(1234.1, 28_826.0).rounded_inwards() == (1235, 28_820)
    assert MassRange(1234.1, 1234.7).rounded_inwards() == (1234.1, 1234.7)


# The drawer clears the floor by 20, so once it is 114 out it catches the chest within the lean limit.
CAUGHT = {
    "Case": box((40, 600, 500), (0, 0, 0)),
    "Plinth": box((400, 600, 10)),
    "Drawer": box((340, 500, 100), (60, 50, 20)),
}
KNOWN = {"part_masses": {"Case": 1e-3, "Plinth": 9000, "Drawer": 1e-3}}
LOAD = {"part_weights": {"Drawer": ("?", (300, 300, 120))}}
SLIDE = {"slides": {"Drawer": ((1, 0, 0), (0, 300))}}


def test_a_drawer_that_would_catch_the_chest_carries_no_more_for_it():
    slope = math.tan(math.radians(5))
    most = 9000 * (200 - 5 * slope) / (200 + 120 * slope)
    for pose in ({"joints": {"Drawer": 300}}, {"worst": True}):
        result = topple.check(CAUGHT, **KNOWN, **LOAD, **SLIDE, **pose)
        assert result.mass_range_g == [0, approx(most, rel=1e-3)]
        assert "keeps its feet down at a tilt of 5°" in mass_range_in_words(result)
    moved = topple.check(CAUGHT, **KNOWN, **LOAD, moves={"Drawer": (300, 0, 0)})
    assert (moved.mass_range_g, moved.leans) == ([0, approx(9000, rel=1e-3)], False)


def test_a_pose_in_which_it_lies_on_its_drawer_is_worse_than_any_in_which_it_stands():
    low = CAUGHT | {"Drawer": box((340, 500, 100), (60, 50, 12))}
    result = topple.check(low, **KNOWN, **SLIDE, part_weights={"Drawer": (12_000, (300, 300, 120))}, worst=True)
    assert (result.leans, result.caught_by) == (True, "Drawer")


@pytest.mark.parametrize(("grams", "words"), [(8900, "A foot lifts at 0.9°"), (12_000, "It has lifted a foot")])
def test_a_drawer_that_just_clears_the_floor_hides_no_fall(grams, words):
    low = CAUGHT | {"Drawer": box((340, 500, 100), (60, 50, 10.5)), "Plinth": box((400, 600, 10), (0, 0, 8))}
    low |= {"Case": box((400, 600, 8)), "Mast": box((10, 10, 500), (0, 0, 18))}
    given = {"part_masses": KNOWN["part_masses"] | {"Mast": 1e-3}, "moves": {"Drawer": (0, 0, -7)}, **SLIDE}
    result = topple.check(low, **given, part_weights={"Drawer": (grams, (300, 300, 137))}, worst=True)
    assert (result.verdict, result.leans, result.is_steady, headline(result)) == (
        "stands",
        False,
        False,
        "A foot lifts",
    )
    assert words in explanation(result)
    fixed = topple.fix(low, "auto", **given, part_weights={"Drawer": (grams, (300, 300, 137))}, worst=True)
    assert any("add a tilt test" in each for each in fixed.warnings)


def test_a_limit_says_when_it_rests_on_solid_plastic():
    assert "solid PLA, 298 kg" in mass_range_in_words(topple.check(CHEST, weights=[("?", (700, 300, 900))]))
    assert "PLA" not in mass_range_in_words(solved((700, 300, 900)))


def test_the_closest_call_may_be_the_minimum_angle():
    result = topple.check(CHEST, tests=["tilt=5"], min_angle_deg=21)
    assert cells_of_case(result)[2] == "Tips at 21.8°, minimum 21°"
    assert cells_of_case(topple.check(CHEST, tests=["tilt=20"]))[2] == "21.8°, needs 20°"


@pytest.mark.parametrize(
    ("joint", "is_warned"),
    [
        (SLIDE, False),
        ({"slides": {"Drawer": ((1, 0, 0), (0, 300_000))}}, True),
        ({"hinges": {"Drawer": ((400, 0, 90_000), (0, 0, 1), (0, 90))}}, False),
        ({"hinges": {"Drawer": ((400_000, 0, 0), (0, 0, 1), (0, 90))}}, True),
    ],
)
def test_a_joint_in_another_unit_is_warned_of(joint, is_warned):
    assert (
        any("check that its lengths are in mm" in each for each in topple.check(CAUGHT, **joint).warnings) == is_warned
    )
