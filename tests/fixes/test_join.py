import json

import numpy as np
import pytest
import trimesh

import topple
from shapes import ball, box, flipped, leaning, together, write
from topple.cli import main
from topple.fixes.join import Join
from topple.fixes.loose import printed_pieces
from topple.fixes.options import FixOptions
from topple.fixes.registry import single_method
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import editable_for, evaluate_to_fix, export_study


def block(low, high):
    made = trimesh.creation.box(bounds=[low, high])
    return np.array(made.vertices), np.array(made.faces)


BODY = block((0, 0, 0), (30, 30, 40))
LOOSE = {
    "across a gap": block((31, 10, 25), (37, 20, 35)),
    "at a point": block((30, 30, 40), (36, 36, 46)),
    "along an edge": block((30, 10, 40), (36, 20, 46)),
    "along a whole edge": block((30, 0, 40), (36, 30, 46)),
    "thin as an eyebrow": block((10, -0.8, 30), (16, -0.5, 30.6)),
}


def editable(model, **options):
    return editable_for(evaluate_to_fix(open_study(model, options)))


@pytest.mark.parametrize("as_parts", [False, True])
@pytest.mark.parametrize("where", LOOSE)
def test_a_loose_piece_is_joined_by_little(where, as_parts, tmp_path):
    model = {"Body": BODY, "Arm": LOOSE[where]} if as_parts else together(BODY, LOOSE[where])
    assert printed_pieces(editable(model)).count == 2
    fixed = topple.fix(model, "join", tmp_path / "one.stl")
    written, before = trimesh.load(tmp_path / "one.stl"), trimesh.Trimesh(*together(BODY, LOOSE[where]), process=False)
    assert (fixed.reached, written.is_watertight, written.body_count) == (True, True, 1)
    assert 0.01 < written.volume - before.volume < 12
    assert written.extents == pytest.approx(before.extents, abs=1e-3)
    assert not any("fall off" in each for each in fixed.warnings)


@pytest.mark.parametrize(
    "other",
    [block((30, 10, 25), (37, 20, 35)), block((30.001, 10, 25), (37, 20, 35)), flipped(block([5] * 3, [9] * 3))],
)
def test_what_lies_face_to_face_or_is_a_cavity_is_not_loose(other):
    assert printed_pieces(editable(together(BODY, other))).count == 1
    assert topple.fix(together(BODY, other), "join").added_g == 0


def test_a_chain_is_joined_link_by_link_and_made_again_from_its_dimensions():
    solid = editable(together(BODY, *(block((10, 10, z), (20, 20, z + 5)) for z in (53, 41, 47))))
    trial = single_method("join").find(solid, FixOptions())
    assert [each.length for each in trial.fix.bridges] == pytest.approx([1, 1, 1], abs=0.01)
    again = Join.from_stored(json.loads(json.dumps(trial.fix.to_stored()))).apply(solid)
    assert (printed_pieces(again).count, again.whole.volume) == (1, pytest.approx(trial.editable.whole.volume))


@pytest.mark.parametrize("method", ["base+join", "auto"])
@pytest.mark.parametrize("figure", [leaning(30), box((40, 40, 60))])
def test_joining_comes_first_whether_or_not_it_stands(method, figure):
    fixed = topple.fix(together(figure, ball(3, figure[0][figure[0][:, 2].argmax()] + [0, 0, 5])), method)
    assert (fixed.reached, fixed.description.startswith("Its 2 pieces are joined")) == (True, True)


def test_an_export_in_pieces_counts_them_and_says_that_they_fall_off(tmp_path, capsys):
    write(tmp_path / "in.stl", together(BODY, LOOSE["across a gap"], LOOSE["at a point"]))
    main(["fix", str(tmp_path / "in.stl"), "--up=z", "--method=base", "-o", str(tmp_path / "out.stl"), "--json"])
    facts = json.loads(capsys.readouterr().out)
    assert (facts["pieces"], any("2 will fall off" in each for each in facts["warnings"])) == (3, True)


def test_an_export_tells_of_shells_that_only_lie_against_each_other(tmp_path):
    model = {"Body": box((30, 30, 40)), "Ear": box((5, 8, 8), (30.002, 10, 20))}
    said = " ".join(export_study(evaluate_study(*open_study(model, {})), tmp_path / "out.stl"))
    assert trimesh.load(tmp_path / "out.stl").body_count == 2
    assert "2 shells" in said
    assert "fall off" not in said
