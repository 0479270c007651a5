"""A fix is a request. The oracle is the same fix, asked for afresh of the model with the new settings."""

import json

import pytest
from pytest import approx

import topple
from model_files import named_solids
from shapes import box, leaning, write
from topple import ToppleError
from topple.fixes.options import FixOptions
from topple.studies.document import Document
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import export_study, run_fix

TYPED = {"base_size_mm": 70, "base_thickness_mm": 3}


@pytest.fixture
def model(tmp_path):
    return write(tmp_path / "lean.stl", leaning(21))


def evaluated(document):
    document.accept(document.job()())
    return document.evaluation


def apply(document, method, **options):
    document.apply_fix(run_fix(document.evaluation, method, FixOptions(**options)), document.evaluation)
    return evaluated(document)


def fixed(path, method, settings=(), **options):
    document = Document(evaluate_study(*open_study(path, dict(settings))))
    apply(document, method, **options)
    return document


def figures(result):
    return approx([result.mass_g, result.tip_angle_deg, *result.size, *result.center_of_mass], rel=1e-4, abs=1e-3)


def assert_same(result, other):
    assert figures(result).expected == figures(other)


@pytest.mark.parametrize(
    "changes",
    [{"height_mm": 30}, {"turn_deg": (0, 3, 40)}, {"material": "steel"}, {"wall_mm": 1.2}, {"min_angle_deg": 20}],
    ids=lambda changes: next(iter(changes)),
)
@pytest.mark.parametrize("options", [{}, TYPED], ids=["automatic", "typed"])
def test_the_window_a_saved_study_and_a_fresh_fix_agree(model, tmp_path, changes, options):
    document, fresh = fixed(model, "base", **options), topple.fix(model, "base", **options, **changes).result
    document.save(before := tmp_path / "before.topple")
    document.edit(changes)
    document.save(waiting := tmp_path / "waiting.topple")
    for result in (evaluated(document).result, topple.check(before, **changes), topple.check(waiting)):
        assert_same(result, fresh)
    assert document.is_saved
    assert document.is_evaluated
    document.move(-1)
    assert_same(evaluated(document).result, topple.check(before))


def test_a_study_opens_with_its_dimensions_and_the_same_setting_changes_nothing(model, tmp_path):
    fixed(model, "base", {"height_mm": 60}).save(path := tmp_path / "s.topple")
    content = json.loads(path.read_text())
    content["fixes"][0]["fix"] |= {"diameter": 99, "corners": []}
    path.write_text(json.dumps(content))
    assert [topple.check(path, **each).size[0] for each in ({}, {"height_mm": 60})] == approx([99, 99], abs=0.1)


def test_height_is_the_figures_own(model):
    document = fixed(model, "base", **TYPED)
    document.edit({"height_mm": 30})
    after = evaluated(document)
    assert (after.figure.height_mm, document.settings.height_mm) == approx((30, 30))
    assert after.result.size == approx([70, 70, 33 - after.study.steps[0].fix.sink], abs=0.1)


def test_a_fix_that_cannot_be_made_is_left_out_and_comes_back(model, tmp_path):
    document = fixed(model, "hollow", hollow_wall_mm=1.5)
    document.edit({"height_mm": 6})
    small = evaluated(document).result
    assert (small.stands, small.volume) == (False, approx(topple.check(model, height_mm=6).volume))
    document.save(path := tmp_path / "s.topple")
    assert any("left out" in each for each in topple.check(path).warnings)
    assert topple.check(path, height_mm=60).stands


def test_a_typed_base_that_has_become_too_small_says_so(model):
    document = fixed(model, "base", **TYPED)
    document.edit({"height_mm": 130, "min_angle_deg": 30})
    result = evaluated(document).result
    assert not result.stands
    assert any("no longer enough" in each for each in result.warnings)
    document.edit({"height_mm": 200, "min_angle_deg": 1})
    assert any("sticks out" in each for each in evaluated(document).result.warnings)


def test_a_second_base_replaces_the_first_and_the_other_fixes_stay(model):
    document = fixed(model, "base", **TYPED)
    apply(document, "prop", prop_at=(12, 0, 40))
    after = apply(document, "base", base_size_mm=90, base_thickness_mm=2)
    assert [step.request.method for step in after.study.steps] == ["base", "prop"]
    assert after.result.size == approx([90, 90, 62 - after.study.steps[0].fix.sink], abs=0.1)


def test_weights_and_materials_given_after_a_fix_stay_through_a_new_size_and_its_removal(tmp_path):
    parts = {"Post": box((10, 10, 100), (50, 20, 0)), "Arm": box((40, 6, 6), (58, 22, 90))}
    (path := tmp_path / "arm.stl").write_bytes(named_solids(parts))
    document = fixed(path, "base", **TYPED)
    mesh = document.evaluation.mesh
    document.edit({"weights": [(2, mesh.vertices[mesh.faces_of("Arm")].max(axis=(0, 1)))]})
    document.edit({"part_materials": {"Arm": 2.0}})
    evaluated(document)
    document.edit({"height_mm": 50})
    same = {"height_mm": 50, "weights": [(2, (49, 14, 48))], "part_materials": {"Arm": 2.0}}
    assert_same(evaluated(document).result, topple.fix(path, "base", **TYPED, **same).result)
    document.remove_fix(0)
    bare, expected = evaluated(document).result, topple.check(path, **same)
    assert [bare.mass_g, *bare.center_of_mass] == approx([expected.mass_g, *expected.center_of_mass])


def test_a_prop_stays_at_its_place_on_the_figure(model):
    document = fixed(model, "prop", prop_at=(30, 10, 50))
    document.edit({"height_mm": 120})
    assert_same(evaluated(document).result, topple.fix(model, "prop", prop_at=(60, 20, 100), height_mm=120).result)


def test_no_weight_is_placed_while_the_fixes_wait(model):
    document = fixed(model, "base")
    document.edit({"height_mm": 30})
    with pytest.raises(ToppleError, match="being worked out"):
        document.edit({"weights": [(1, (0, 0, 0))]})
    document.withdraw()
    assert document.is_evaluated


def test_the_command_saves_a_study_that_keeps_what_was_typed(model, tmp_path, run):
    out, study = tmp_path / "o.stl", tmp_path / "s.topple"
    assert run("fix", model, "--method", "base", "--base-size", "70", "-o", out, "--save-study", study).code == 0
    assert_same(topple.check(study), topple.check(out))
    assert run("fix", study, "--method", "base", "--height", "30", "-o", out).code == 0
    assert topple.check(out).size[0] == approx(70, abs=0.1)
    assert (
        run("fix", model, "--method", "base", "-o", tmp_path / "p.stl", "--save-study", tmp_path / "s.json").code == 2
    )
    assert not (tmp_path / "p.stl").exists()


def test_the_command_writes_several_heights(model, tmp_path, run):
    (taken := tmp_path / "o-30mm.stl").write_text("mine")
    typed = ["--base-size", "70", "--base-thickness", "3"]
    done = run("fix", model, "--method", "base", *typed, "--heights", "30,6cm", "-o", tmp_path / "o.stl", "--json")
    sizes = [topple.check(each["output"]).size for each in done.objects]
    assert sizes == [approx([70, 70, 32.7], abs=0.4), approx([70, 70, 62.7], abs=0.4)]
    assert (done.code, taken.read_text()) == (0, "mine")
    assert run("fix", model, "--method", "base", "--heights", "30,tall", "-o", tmp_path / "o.stl").code == 2


def test_an_export_names_the_masses_that_it_cannot_hold(model, tmp_path):
    def said(**settings):
        return " ".join(export_study(fixed(model, "base", settings).evaluation, tmp_path / "o.stl"))

    assert "cannot hold" not in said()
    assert "cannot hold the known masses or 1 weight" in said(mass_g=50, weights=[(1, (5, 5, 5))])
