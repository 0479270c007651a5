import pytest

import topple
from shapes import ball, box, leaning, write
from topple.fixes.combine import method_named
from topple.fixes.options import FixOptions
from topple.fixes.registry import METHODS
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import run_fix
from topple.studies.study_file import save_study

EGG = ball(subdivisions=3)[0] * [1, 1, 1.6], ball(subdivisions=3)[1]


def test_every_listed_method_loads_and_can_be_joined():
    assert set(method_named("+".join(METHODS.keys() - {"auto"})).keys) == METHODS.keys() - {"auto"}


def test_a_method_that_falls_short_names_a_pair_that_trims_less_than_flatten_alone(run, tmp_path):
    source = write(tmp_path / "egg.stl", EGG)
    alone = run("fix", source, "--method=fill", "--min-angle=12", "-o", tmp_path / "out.3mf", "--json")
    assert (alone.code, alone.objects[0]["instead"], "try --method flatten+fill" in alone.err) == (
        1,
        "flatten+fill",
        True,
    )
    pair, flat = (topple.fix(source, method, min_angle_deg=12) for method in ("fill+flatten", "flatten"))
    assert pair.reached
    assert pair.result.size[2] > flat.result.size[2]


def test_a_weighted_base_holds_washers():
    options = {"base_size_mm": 25, "min_angle_deg": 25}
    alone, weighted = (topple.fix(box((10, 10, 70)), method, **options) for method in ("base", "base+ballast"))
    assert (alone.reached, alone.instead, weighted.reached) == (False, "base+ballast", True)
    assert "washer" in weighted.description


def test_an_unknown_method_in_a_pair_lists_the_methods():
    with pytest.raises(topple.ToppleError, match=r"one of auto, .*base, flatten"):
        topple.fix(box(), "base+glue")


@pytest.mark.parametrize(
    ("model", "method", "options", "settings"),
    [
        (leaning(30), "base", {"base_shape": "hex", "base_recess": "magnet-6x2", "separate_base": True}, {}),
        (leaning(30), "prop", {"prop_rod_mm": 3}, {}),
        (leaning(20), "hollow", {}, {"material": "resin", "min_angle_deg": 4}),
        (box((30, 30, 90)), "ballast", {"ballast_form": "coins"}, {"material": "resin", "min_angle_deg": 19.5}),
        (EGG, "flatten+hollow", {}, {"min_angle_deg": 12}),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_saved_study_gives_the_same_result_again(tmp_path, model, method, options, settings):
    before = evaluate_study(*open_study(write(tmp_path / "in.stl", model), settings))
    outcome = run_fix(before, method, FixOptions(**options))
    save_study(outcome.study, tmp_path / "in.topple")
    again = topple.check(tmp_path / "in.topple")
    assert (again.mass_g, again.tip_angle_deg) == pytest.approx((outcome.result.mass_g, outcome.result.tip_angle_deg))


@pytest.mark.parametrize("slicer", ["prusa", "bambu", "orca", "cura"])
def test_a_fill_reads_back_to_the_same_verdict_for_each_slicer(tmp_path, slicer):
    fixed = topple.fix(box(), "fill", tmp_path / "out.3mf", min_angle_deg=23, infill_percent=10, slicer=slicer)
    again = topple.check(tmp_path / "out.3mf", min_angle_deg=23)
    assert (again.verdict, again.tip_angle_deg) == ("stands", pytest.approx(fixed.result.tip_angle_deg, abs=0.6))
    assert slicer in fixed.file_notes[0].lower()


def test_it_says_how_the_fix_stands_in_other_builds(tmp_path):
    fixed = topple.fix(leaning(30), "base", tmp_path / "out.stl", infill_percent=30)
    solid, light = (topple.check(tmp_path / "out.stl", infill_percent=each).tip_angle_deg for each in (None, 10))
    assert f"{solid:.1f}° if printed solid and at {light:.1f}° with 10% infill" in fixed.description
    assert "If printed solid, it would be precarious." in topple.fix(leaning(16), "fill").warnings
