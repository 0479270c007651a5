"""Law 5: a fix starts from the body that `check` judges, and its written file gives its result and passes its tests."""

from tempfile import mkdtemp

import pytest
from hypothesis import assume, event, given
from hypothesis import strategies as st
from pytest import approx

import topple
from answers import answered, arguments_for, assert_alike, command, grams_of, opened
from drawn_settings import DECLARED, as_arguments, law, mixes, over
from specimens import CLIP, KIT, MESH, MINIATURE, PLATE, PROJECT
from topple.fixes.options import FixOptions
from topple.studies.fixing import run_fix

# Fixes are slow, so each method meets the settings that are hardest for it. The rest are drawn.
TRIALS = [
    (MESH, "base", ["part_masses"]),
    (MESH, "hollow", ["part_masses"]),
    (MESH, "base", ["tests"]),
    (MESH, "base", ["shells", "part_masses", "part_materials"]),
    (MESH, "ballast", ["density"]),
    (MESH, "fill", ["wall_mm", "top_mm", "bottom_mm"]),
    (KIT, "base", ["mass_g"]),
    (KIT, "prop", ["part_materials"]),
    (KIT, "flatten", ["turn_deg", "density"]),
    (KIT, "base", ["part_materials", "without"]),
    (PLATE, "base", ["separate", "weights"]),
    (MESH, "base", ["part_weights", "moves"]),
    (PROJECT, "base", ["part_masses"]),
    (CLIP, "base", ["wall_mm", "part_masses"]),
    (MINIATURE, "base", ["without_supports"]),
]


def demands_of(mix):
    return {name: value for name, value in mix.items() if DECLARED[name].group == DECLARED["tests"].group}


@pytest.mark.parametrize(
    ("specimen", "method", "always"),
    TRIALS,
    ids=[f"{each.name}-{how}-{'+'.join(names)}" for each, how, names in TRIALS],
)
@law(2)
@given(data=st.data())
def test_a_fix_holds_when_its_file_is_checked(specimen, written, tmp_path, method, always, data):
    mix = data.draw(mixes(specimen, always, never=["min_angle_deg", "units"], most=3))
    before = answered(written, mix)
    if "tests" not in always:  # Or a model that stands would need no fix.
        mix["min_angle_deg"] = min((before["tip_angle_deg"] or 3) + 1, 60)
    output = f"{mkdtemp(dir=tmp_path)}/fixed{data.draw(st.sampled_from(['.3mf', '.glb']))}"
    code, fixed = command("fix", *arguments_for(written, mix), "--method", method, "-o", output)
    assume(code != 2)
    event("reached", fixed["reached"])
    result = fixed["result"]
    assert result["mass_g"] - fixed["added_g"] == approx(before["mass_g"], rel=0.005)
    assert code == int(not fixed["reached"])
    if not fixed["reached"]:
        return
    for part, grams in mix.get("part_masses", {}).items():
        if grams_of(before | {"objects": []}, part) == approx(grams):  # It is on, and in the object that is fixed.
            assert grams_of(result, part) == approx(grams, rel=1e-3)
    assert not [part for part in result["parts"] if part.startswith("Density")]
    code, again = command("check", output, *fixed["check_options"], *as_arguments(demands_of(mix)))
    assert "error" not in again
    assert_alike(again, result, share=0.005, degrees=0.1, in_place=False)
    assert code == 0


@over(MESH, KIT, CLIP)
@law(2)
@given(data=st.data())
def test_a_fix_holds_in_the_window_and_in_a_saved_study(specimen, written, tmp_path, data):
    mix = data.draw(mixes(specimen, ["part_masses"], never=["min_angle_deg", "units"], most=2)) | {"min_angle_deg": 35}
    answered(written, mix)
    document = opened(written, mix)
    outcome = run_fix(document.evaluation, "base", FixOptions())
    assume(outcome.study)
    document.apply_fix(outcome, document.evaluation)
    document.save(tmp_path / "fixed.topple")
    for result in (document.job()().result, topple.check(tmp_path / "fixed.topple")):
        assert_alike(result.to_dict(), outcome.result.to_dict(), share=0.005, degrees=0.1)
