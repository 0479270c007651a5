import pytest
from pytest import approx

import topple
from model_files import named_solids
from shapes import box
from topple.fixes.options import FixOptions
from topple.studies.edits import edit_study
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import run_fix
from topple.studies.taking_back import take_back_last

PARTS = {"Case": box((40, 60, 100)), "Drawer": box((30, 50, 20), (45, 5, 0))}
LOAD = {"part_weights": [("Drawer", ("1kg", (60, 30, 20))), ("Drawer", (500, (50, 30, 20)))]}


def places(study, source):
    return [x for weight in evaluate_study(study, source).body.weights for x in weight.position]


def test_weights_move_with_their_part():
    result = topple.check(PARTS, part_masses={"Case": 400, "Drawer": 100}, moves={"Drawer": (10, 0, 0)}, **LOAD)
    assert result.mass_g == approx(2000)
    assert result.center_of_mass[0] == approx((400 * 20 + 100 * 70 + 1000 * 70 + 500 * 60) / 2000)


def test_they_are_left_out_with_it():
    assert topple.check(PARTS, without="Drawer", **LOAD).mass_g == topple.check(PARTS, without="Drawer").mass_g


def test_they_stay_with_its_object_though_another_is_nearer():
    over_the_case = {"Drawer": (1000, (20, 30, 100))}
    result = topple.check(PARTS, separate=True, density=1, part_weights=over_the_case)
    assert {each.object: each.mass_g for each in result.objects} == approx({"Case": 240, "Drawer": 1030})


def test_the_shell_that_was_nearest_carries_a_weight():
    (a, a_faces), (b, b_faces) = PARTS.values()
    whole = [*a, *b], [*a_faces, *(b_faces + len(a))]
    study, source, _ = open_study(whole, {"part_weights": {"Model": (5, (60, 30, 20))}})
    study = edit_study(study, source, {"shells": True, "moves": {"Shell 2": (300, 0, 0)}})
    assert places(study, source) == approx([360, 30, 20])
    study = edit_study(study, source, {"part_weights": {"Shell 2": (5, (60, 30, 20))}})
    assert places(edit_study(study, source, {"shells": False}), source) == approx([60, 30, 20])


def test_a_weight_still_goes_with_its_part_after_a_fix(tmp_path):
    (path := tmp_path / "post.stl").write_bytes(
        named_solids({"Post": box((10, 10, 100)), "Arm": box((20, 6, 6), (8, 2, 90))})
    )
    opened = open_study(path, {"part_weights": {"Arm": (5, (25, 5, 96))}, "moves": {"Arm": (0, 0, -20)}})
    fixed = run_fix(evaluate_study(*opened), "base", FixOptions()).study
    mesh = opened.source.mesh_of(fixed)
    x, y, z = mesh.vertices[mesh.faces_of("Arm")].max(axis=(0, 1))
    assert places(fixed, opened.source) == approx([x - 3, y - 3, z])
    moved = edit_study(fixed, opened.source, {"moves": {"Arm": (0, 0, -7)}})
    assert places(moved, opened.source) == approx([x - 3, y - 3, z - 7])


@pytest.mark.parametrize(("name", "said"), [("Door", "no part named"), ("*e*", "one place")])
def test_a_weight_needs_one_part(name, said):
    with pytest.raises(topple.ToppleError, match=said):
        topple.check(PARTS, part_weights={name: (5, (0, 0, 0))})


def test_a_weight_edited_after_a_fix_is_taken_back_through_a_joint(tmp_path):
    (path := tmp_path / "post.stl").write_bytes(
        named_solids({"Post": box((10, 10, 100)), "Arm": box((20, 6, 6), (8, 2, 90))})
    )
    posed = {"slides": {"Arm": ((0, 0, -1), (0, 30))}, "joints": {"Arm": 20}, "part_weights": {"Arm": (5, (25, 5, 96))}}
    opened = open_study(path, posed)
    fixed = run_fix(evaluate_study(*opened), "base", FixOptions()).study
    heavier = edit_study(fixed, opened.source, {"part_weights": {"Arm": (6, places(fixed, opened.source))}})
    ((_, weight),) = take_back_last(heavier, opened.source)[0].settings.weights_on_parts
    assert (weight.grams, *weight.position) == approx((6, 25, 5, 96))
