import csv

import numpy as np
import pytest

import topple
from model_files import Gltf, named_solids
from shapes import box, flipped, leaning, without
from topple.report.sentences import headline
from topple.studies.edits import edit_study
from topple.studies.evaluate import evaluate_study, open_study

FOOT, POLE = box((100, 100, 10)), box((10, 10, 200), (45, 45, 0))  # The pole goes through the foot.
LAMP = {"Foot": FOOT, "Pole": POLE}


def masses(result):
    return [each["mass_g"] for each in result.part_figures]


@pytest.mark.parametrize(
    ("text", "grams"), [("27.2kg", 27200), ("250", 250), (250, 250), ("2 LB", 907.18474), ("5mg", 0.005)]
)
def test_a_known_mass_of_the_whole_keeps_the_centre_and_takes_weights_on_top(text, grams):
    plain, known = topple.check(LAMP), topple.check(LAMP, mass_g=text)
    assert (known.mass_g, known.center_of_mass) == (pytest.approx(grams), pytest.approx(plain.center_of_mass))
    assert topple.check(LAMP, mass_g=text, weights=[(7, (0, 0, 0))]).mass_g == pytest.approx(grams + 7)


@pytest.mark.parametrize("text", ["heavy", "3 stone", "-1", "0", "1,5kg"])
def test_a_mass_that_makes_no_sense_is_refused(text):
    with pytest.raises(topple.ToppleError, match="mass"):
        topple.check(LAMP, mass_g=text)


def test_known_masses_add_up_even_where_parts_overlap():
    result = topple.check(LAMP, part_masses={"Foot": "3kg", "Pole": 1000})
    assert (result.mass_g, masses(result)) == (pytest.approx(4000), pytest.approx([3000, 1000]))
    assert result.center_of_mass[2] == pytest.approx((3 * 5 + 100) / 4)


def test_the_other_parts_weigh_by_density_or_share_what_is_left():
    by_density = topple.check(LAMP, density=2, part_masses={"Pole": 100})
    assert by_density.mass_g == pytest.approx(100 + 2 * 99, rel=1e-3)
    shared = topple.check(LAMP, mass_g=500, part_masses={"Pole": 100})
    assert (shared.mass_g, shared.center_of_mass[2]) == pytest.approx((500, (400 * 5 + 100 * 100) / 500), rel=1e-3)
    with pytest.raises(topple.ToppleError, match="add up to 600 g"):
        topple.check(LAMP, mass_g=500, part_masses={"Pole": 600})


def test_a_shade_without_thickness_has_its_known_mass():
    shade = np.array([[50, 0, 200], [250, 0, 200], [250, 100, 200], [50, 100, 200.0]]), np.array([[0, 1, 2], [0, 2, 3]])
    options = {"part_masses": {"Foot": 100, "Pole": 100, "Shade": 400}}
    result = topple.check(LAMP | {"Shade": shade}, **options)
    assert (result.verdict, result.center_of_mass[0]) == ("tips", pytest.approx((200 * 50 + 400 * 150) / 600))
    assert topple.fix(LAMP | {"Shade": shade}, "base", **options).result.mass_g > 600


def test_a_sub_assembly_shares_its_mass_less_that_of_a_part_in_it(tmp_path):
    gltf = Gltf()
    nodes = [{"name": "Motor", "children": [1, 2, 3]}] + [
        {"name": f"P{i}", "mesh": 0, "translation": [40 * i, 0, 0]} for i in range(4)
    ]
    (path := tmp_path / "a.glb").write_bytes(gltf.glb(meshes=[{"primitives": [gltf.primitive()]}], nodes=nodes))
    result = topple.check(path, units="mm", density=1, part_masses={"Motor": 100, "P0": 20})
    assert (masses(result), result.mass_g) == (pytest.approx([20, 40, 40, 36]), pytest.approx(136))


@pytest.mark.parametrize("options", [{"mass_g": 300}, {"part_masses": {"Arm": 300}, "infill_percent": 20}])
def test_a_fix_starts_from_the_known_masses(options):
    parts = {"Foot": box((20, 30, 10)), "Arm": (leaning(34)[0] + [0, 0, 10], leaning(34)[1])}
    fixed = topple.fix(parts, "base", **options)
    assert fixed.result.mass_g - fixed.added_g == pytest.approx(topple.check(parts, **options).mass_g, rel=0.01)


def test_each_part_has_its_figures_however_it_is_spoilt():
    lidless = without(box(at=(40, 0, 0)), lambda corners: (corners[..., 2] == 60).all(axis=1))
    parts = {"Sound": box(), "Open": lidless, "Inverted": flipped(box(at=(80, 0, 0)))}
    result = topple.check(parts, height_mm=120, part_materials={"Open": "steel"})
    assert [(each["part"], each["volume"], *each["center_of_mass"]) for each in result.part_figures] == [
        pytest.approx((name, 8 * 36000, 20 + 80 * index, 30, 60)) for index, name in enumerate(parts)
    ]
    assert masses(result) == pytest.approx([288 * 1.24, 288 * 7.85, 288 * 1.24])


def test_a_moved_part_takes_its_mass_along_and_does_not_change_the_scale():
    halves = {"Low": box(), "High": box(at=(0, 0, 60))}
    result = topple.check(halves, height_mm=240, moves={"High": (30, 0, 50)})
    assert (result.size, result.center_of_mass) == (pytest.approx([70, 60, 290]), pytest.approx([35, 30, 145]))


def test_the_parts_go_into_a_table(run, tmp_path):
    (path := tmp_path / "lamp.stl").write_bytes(named_solids({"=Foot": FOOT, "Pole": POLE}))
    run("check", path, "--part-mass==Foot=3kg", "--move=Pole=10,0,0", "--parts-csv", tmp_path / "parts.csv")
    foot, pole = csv.DictReader((tmp_path / "parts.csv").open(encoding="utf-8-sig"))
    assert (foot["part"], float(foot["mass_g"]), float(pole["center_of_mass_x"])) == ("'=Foot", 3000, pytest.approx(60))


def test_a_known_mass_goes_with_several_materials():
    parts = {name: box(at=(20 * index, 0, 0)) for index, name in enumerate(["Motor", "Foot", "Shell"])}
    result = topple.check(parts, density=1, part_masses={"Motor": 100}, part_materials={"Foot": 3})
    assert (result.mass_g, masses(result)) == (pytest.approx(244), pytest.approx([100, 108, 36]))


@pytest.mark.parametrize("options", [{"mass_g": 900}, {"mass_g": 900, "part_masses": {"Door": 200}}])
def test_a_part_that_is_switched_off_takes_its_mass_with_it(options):
    study, source, _ = open_study({"Case": box(), "Door": box((20, 4, 60), (0, 30, 0))}, options)
    case, _ = (each["mass_g"] for each in evaluate_study(study, source).result.part_figures)
    opened = edit_study(study, source, {"without": ["Door"]})
    assert evaluate_study(opened, source).result.mass_g == pytest.approx(case)
    assert evaluate_study(edit_study(opened, source, {"without": []}), source).result.mass_g == pytest.approx(900)


def test_a_push_in_newtons_says_when_the_mass_is_a_guess():
    guessed, given = (topple.check(box(), tests=["push=0.01N"], **each) for each in ({}, {"mass_g": 50}))
    assert (headline(guessed), headline(given)) == ("Passed, if it is solid plastic", "Passed")
    assert ("mass" in guessed.assumed, len(guessed.warnings), given.warnings) == (True, 1, [])
    assert "only 0.9 mm" in topple.check(box(), tests=["push=13%@0.9"]).warnings[0]


def test_feet_and_inches_are_read_together():
    assert topple.check(box(), height_mm="3 ft 2 in").height_mm == pytest.approx(38 * 25.4)
