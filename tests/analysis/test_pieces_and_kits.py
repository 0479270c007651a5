import json

import pytest

import topple
from shapes import ball, box, leaning, together, write
from topple.analysis.shape.kits import is_kit
from topple.studies.evaluate import open_study
from topple.studies.study_file import save_study

BLOCK = box((20, 20, 20), (150, 0, 0))


def moved(mesh, by):
    return mesh[0] + by, mesh[1]


def test_loose_pieces_weigh_and_stand_as_they_do_alone():
    plate = together(leaning(30), BLOCK, moved(BLOCK, (-300, 40, 0)))
    whole, apart = topple.check(plate), topple.check(plate, separate=True)
    assert (whole.verdict, [each["option"] for each in whole.suggestions]) == ("stands", ["separate"])
    assert topple.check(plate, together=True).suggestions == []
    for found, mesh in zip(apart.objects, (leaning(30), BLOCK, BLOCK), strict=True):
        alone = topple.check(mesh)
        assert (found.verdict, found.mass_g) == (alone.verdict, pytest.approx(alone.mass_g))
    assert (apart.object, apart.verdict) == ("Piece 1", "tips")


def test_pieces_that_stand_need_no_suggestion_and_parts_keep_their_names():
    parts = {"Left": box(), "Right": BLOCK}
    assert topple.check(parts).suggestions == []
    assert [each.object for each in topple.check(parts, separate=True).objects] == ["Left", "Right"]


def test_a_floating_detail_is_no_object():
    vertices, faces = ball()
    corner = 0.9 * vertices.max(axis=0) + 0.1 * vertices.min(axis=0)
    assert topple.check(together((vertices, faces), box((0.3, 0.3, 0.3), corner)), separate=True).objects == []


def test_a_fix_is_for_the_least_stable_piece():
    fixed = topple.fix(together(box((90, 90, 90), (150, 0, 0)), leaning(30)), "base", separate=True)
    assert fixed.reached
    assert "This is Piece 2 alone, one of 2 objects." in fixed.warnings


@pytest.fixture
def kit(tmp_path):
    return [
        write(tmp_path / "legs.stl", box((10, 10, 40))),
        write(tmp_path / "head.stl", box((60, 10, 10), (0, 0, 40))),
    ]


def test_files_together_are_one_body(kit, run, tmp_path):
    assert [json.loads(line)["verdict"] for line in run("check", *kit, "--json").out.splitlines()] == ["stands"] * 2
    result = json.loads(run("check", *kit, "--together", "--json").out)
    assert (result["verdict"], result["volume"], result["parts"]) == ("tips", pytest.approx(10_000), ["legs", "head"])
    save_study(open_study(kit, {"without": ["legs"]}).study, tmp_path / "kit.topple")
    assert topple.check(tmp_path / "kit.topple").volume == pytest.approx(6000)
    assert run("fix", *kit, "--together", "--method", "base", "-o", kit[1]).code == 2


def test_only_files_that_fit_together_are_a_kit(kit, tmp_path):
    assert is_kit(kit)
    for other in (box((30, 30, 30)), box((30, 30, 60), (-5, -5, -10)), box((10, 10, 10), (0, 0, 70))):
        assert not is_kit([kit[0], write(tmp_path / "other.stl", other)])
