"""Laws 4 and 7 for load cases, for a mass that is solved for, and for the moments in a report."""

from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from answers import answered, asked, assert_alike, bodies, opened
from drawn_settings import law, mixes, over, values
from specimens import CLIP, GCODE, KIT, MESH, SPECIMENS
from topple.analysis.settings.tip_tests import parse_test
from topple.analysis.verdict.moments import sum_moments


@over(*SPECIMENS)
@law(1)
@given(data=st.data())
def test_a_load_case_is_the_check_with_its_options(specimen, written, data):
    common = data.draw(mixes(specimen, never=["weights", "part_weights", "tests"], most=2))
    cases = {
        name: {key: data.draw(values(key, specimen)) for key in (name, "tests")} for name in ("weights", "part_weights")
    }
    together = answered(written, common | {"cases": cases})
    for result, own in zip(together["cases"], cases.values(), strict=True):
        alone = asked(written, common | own)
        assert_alike(result, alone)
        assert result["tests"] == alone["tests"]


@over(MESH, KIT, GCODE, CLIP)
@law(2)
@given(data=st.data())
def test_a_limit_passes_and_a_mass_just_beyond_it_does_not(specimen, written, data):
    mix = data.draw(mixes(specimen, never=["weights", "tests", "separate", "worst"], most=2))
    mix["tests"] = [data.draw(st.sampled_from(["tilt=3", "push=2%", "tilt=4:right"]))]
    place = tuple(each * specimen.mm for each in (data.draw(st.sampled_from([90, 200])), 5, 30))
    solved = answered(written, mix | {"weights": [("?", place)]})
    assume(solved["mass_range_g"] and not solved["objects"])
    least, most = solved["mass_range_g"]
    assume(most)

    def passes(grams):
        return asked(written, mix | {"weights": [(grams, place)]})["tests"][0]["passed"]

    assert [passes(least), passes((least + most) / 2), passes(most), passes(most * 1.001)] == [True, True, True, False]


@over(*SPECIMENS)
@law(2)
@given(data=st.data())
def test_the_moments_add_up_to_the_figure_that_is_judged(specimen, written, data):
    mix = data.draw(mixes(specimen, always=["tests"], most=3))
    assume(any(body["tests"][0]["achieved"] for body in bodies(answered(written, mix))))
    check = opened(written, mix).evaluation.check
    test = check.result.tests[0]
    moments = sum_moments(check, parse_test(test["test"]))
    weight = sum(each.newtons for each in moments.loads)
    found = moments.tilt_deg if test["unit"] == "deg" else moments.push_n(test["height_mm"] / 1000)
    assert sum(each.grams for each in moments.loads) == approx(check.result.mass_g)
    assert not test["achieved"] or found * (100 / weight if test["unit"] == "%" else 1) == approx(
        test["achieved"], rel=1e-3
    )
