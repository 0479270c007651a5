"""A fix keeps parts and known masses, meets the tests, and its written file gives its result again."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import topple
from shapes import box, leaning, write
from topple.common.errors import ToppleError
from topple.files.write import encode_model
from topple.fixes import export
from topple.fixes.options import FixOptions
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import export_study, run_fix
from topple.studies.study_file import load_study, save_study

GADGET = {"Body": box((20, 30, 60)), "Battery": box((8, 10, 20), (6, 10, 36)), "Cap": box((10, 10, 6), (5, 10, 60))}
# Studies of that gadget, with the answers that release 1.1.0 gave when it saved them.
SAVED = [json.loads(line) for line in Path(__file__).with_name("studies_of_1_1.jsonl").read_text().splitlines()]


@pytest.fixture
def gadget(tmp_path):
    (path := tmp_path / "in.obj").write_bytes(encode_model(".obj", GADGET))
    return path


def figures(result):
    return {each["part"]: each for each in result.part_figures}


@pytest.mark.parametrize("method", ["base", "flatten", "prop", "hollow", "ballast", "fill"])
def test_every_method_keeps_names_and_leaves_a_known_mass_whole(gadget, method):
    made = {"part_masses": {"Battery": 3}, "part_materials": {"Cap": "oak"}}
    fixed = topple.fix(
        gadget, method, min_angle_deg=topple.check(gadget, **made).tip_angle_deg + 0.3, hollow_wall_mm=3.5, **made
    )
    assert (fixed.reached, fixed.result.parts) == (True, list(GADGET))
    battery = figures(fixed.result)["Battery"]
    assert (battery["mass_g"], battery["volume"]) == pytest.approx((3, 1600), rel=1e-5)


def test_parts_of_one_material_keep_their_names(gadget):
    assert topple.fix(gadget, "base", min_angle_deg=25).result.parts == list(GADGET)


@pytest.mark.parametrize("method", ["flatten", "hollow", "ballast"])
def test_a_model_that_is_all_of_known_mass_cannot_be_cut(method):
    fixed = topple.fix({"Module": leaning(15)}, method, part_masses={"Module": 30}, min_angle_deg=12)
    assert not fixed.reached
    assert "never cut" in fixed.description


@pytest.mark.parametrize("options", [{}, {"separate_base": True}, {"base_recess": "magnet-6x2"}])
def test_a_base_under_a_known_mass_is_a_part_with_a_name_of_its_own(options):
    fixed = topple.fix({"Base": leaning(30)}, "base", part_masses={"Base": 1}, **options)
    assert (fixed.reached, fixed.result.parts) == (True, ["Base", "Base 2"])
    assert fixed.result.mass_g - fixed.added_g == pytest.approx(1)
    assert figures(fixed.result)["Base"]["volume"] == pytest.approx(36000, rel=1e-5)


def test_a_known_mass_of_the_whole_gives_the_density_of_what_is_added():
    fixed = topple.fix(leaning(30), "base", mass_g=72)
    assert fixed.result.mass_g == pytest.approx(fixed.result.volume * 72 / 36000)


@pytest.mark.parametrize("method", ["base", "flatten", "prop", "hollow", "ballast", "fill", "flatten+ballast"])
@pytest.mark.parametrize("test", ["tilt=14.5", "push=13%", "push=0.057N"])
def test_a_steady_model_that_fails_a_test_is_fixed_to_pass_it(method, test):
    model, made = leaning(5), {"infill_percent": 15} if method == "fill" else {}
    test = "push=0.02N" if method == "fill" and test.endswith("N") else test
    before = topple.check(model, tests=[test], **made)
    assert (before.is_steady, before.passes) == (True, False)
    fixed = topple.fix(model, method, tests=[test], **made)
    is_possible = (method, test) != ("hollow", "push=0.057N")  # A lighter model is easier to push over.
    assert fixed.reached == fixed.result.tests[0]["passed"] == is_possible


def test_a_test_that_cannot_be_met_exits_with_1(run, tmp_path):
    done = run("fix", write(tmp_path / "in.stl", box()), "--method=hollow", "--test=tilt=60", "-o", tmp_path / "o.stl")
    assert (done.code, (tmp_path / "o.stl").exists()) == (1, False)
    assert "cannot pass the test tilt=60" in done.err


@pytest.mark.parametrize("suffix", [".stl", ".obj", ".glb", ".3mf"])
@pytest.mark.parametrize(
    "options",
    [
        "--infill=10 --top=0.8 --bottom=4 --solid-area=5 --material=PETG --test=push=20% --strict",
        "--mass=300 --part-mass=Battery=45 --part-material=Cap=steel --weight=5@0,0,50",
        "--part-mass=Body=2 --infill=20 --slicer=bambu",
        "--only=Body --part-material=Body=steel",
    ],
)
def test_the_written_file_gives_the_result_again(run, gadget, suffix, options):
    out = gadget.with_name(f"out{suffix}")
    (said,) = run("fix", gadget, "--method=base", "--min-angle=25", *options.split(), "-o", out, "--json").objects
    done = run("check", out, *said["check_options"], "--json")
    (again,), fixed = done.objects, said["result"]
    assert (done.code, again["min_angle_deg"], len(again["tests"])) == (0, 25, len(fixed["tests"]))
    assert again["mass_g"] == pytest.approx(fixed["mass_g"], rel=0.005)
    assert again["tip_angle_deg"] == pytest.approx(fixed["tip_angle_deg"], abs=0.1)


def test_a_separate_base_can_be_exported_by_itself(gadget):
    before = evaluate_study(*open_study(gadget, {}))
    study = run_fix(before, "base", FixOptions(separate_base=True)).study
    alone = evaluate_study(replace(study, settings=replace(study.settings, only=["Base"])), before.source)
    export_study(alone, out := gadget.with_name("out.stl"))
    assert topple.check(out).volume == pytest.approx(alone.result.volume, rel=1e-5)
    assert sorted(each.name for each in gadget.parent.iterdir()) == ["in.obj", "out.stl"]


@pytest.mark.parametrize("failing", ["save", "save_as_new"])
def test_a_figure_and_its_base_are_both_written_or_neither(gadget, monkeypatch, failing):
    def refuse(*_):
        raise ToppleError("The disk is full.")

    (out := gadget.with_name("out.stl")).write_text("as it was")
    monkeypatch.setattr(export, failing, refuse)
    with pytest.raises(ToppleError, match="full"):
        topple.fix(gadget, "base", out, separate_base=True)
    assert (sorted(each.name for each in gadget.parent.iterdir()), out.read_text()) == (
        ["in.obj", "out.stl"],
        "as it was",
    )


def test_a_saved_fix_keeps_its_parts_and_its_answer(gadget):
    made = {"part_masses": {"Battery": 20}, "part_materials": {"Cap": "steel"}, "min_angle_deg": 20}
    fixed = run_fix(evaluate_study(*open_study(gadget, made)), "base", FixOptions())
    save_study(fixed.study, path := gadget.with_suffix(".topple"))
    again = topple.check(path)
    assert (again.parts, figures(again)["Battery"]["mass_g"]) == (list(GADGET), pytest.approx(20))
    np.testing.assert_allclose(again.center_of_mass, fixed.result.center_of_mass, atol=1e-6)


@pytest.mark.parametrize("saved", SAVED, ids=range(len(SAVED)))
def test_a_study_of_1_1_keeps_its_answer_also_when_saved_again(gadget, saved):
    (path := gadget.with_suffix(".topple")).write_text(json.dumps(saved["study"]))
    for _ in range(2):
        result = topple.check(path)
        assert result.parts == saved["parts"]
        assert (result.mass_g, result.tip_angle_deg) == pytest.approx(
            (saved["mass_g"], saved["tip_angle_deg"]), rel=1e-4
        )
        save_study(load_study(path).study, path)
