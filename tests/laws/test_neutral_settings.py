"""Law 1: a setting at its neutral value changes nothing."""

from hypothesis import given
from hypothesis import strategies as st

from answers import answered, asked, assert_alike, roughly
from drawn_settings import DECLARED, law, mixes, over
from specimens import GCODE, KIT, MESH, PROJECT, SPECIMENS


def neutral_settings(specimen, mix, result):
    yield {"moves": {specimen.parts[-1]: (0, 0, 0)}}
    yield {"shells": True}
    if not specimen.objects and "separate" not in mix:
        yield {"together": True}
    if specimen is not GCODE:
        yield {"weights": [(0, result["center_of_mass"])]}


@over(*SPECIMENS)
@law(2)
@given(data=st.data())
def test_a_neutral_setting_changes_nothing(specimen, written, data):
    mix = data.draw(mixes(specimen))
    result = answered(written, mix)
    for neutral in neutral_settings(specimen, mix, result):
        if not neutral.keys() & mix.keys():
            assert_alike(asked(written, mix | neutral), result, **roughly(result))


@over(*SPECIMENS)
@law(1)
@given(data=st.data())
def test_spelling_out_the_defaults_changes_nothing(specimen, written, data):
    mix = data.draw(mixes(specimen, always=["tests"]))
    defaults = {name: each.default for name, each in DECLARED.items()}
    assert asked(written, defaults | mix) == answered(written, mix)


@over(MESH, KIT, PROJECT)
@law(2)
@given(data=st.data())
def test_a_move_of_nothing_leaves_a_height_its_meaning(specimen, written, data):
    mix = data.draw(mixes(specimen, always=["height_mm", "without"], never=["moves"], most=1))
    assert_alike(asked(written, mix | {"moves": {"Foot": (0, 0, 0)}}), answered(written, mix))
