"""Law 2: a shift, a turn about the vertical, a mirror, other units or finer triangles change no verdict, angle or mass.

Law 8: a small change in the shape makes a small change in the tip angle, unless the model comes to rest elsewhere.
"""

from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from answers import answered, asked, assert_alike, bodies, roughly
from drawn_settings import between, law, mixes, over
from specimens import SPECIMENS, Form

# Another form would need other values for these.
IN_THE_FILES_AXES = ["up", "units", "turn_deg", "moves", "weights", "part_weights", "hinges", "slides"]
FORMS = st.builds(
    Form,
    shift=st.tuples(between(-300, 300), between(-300, 300)),
    turn_deg=between(17, 340),
    mirrored=st.booleans(),
    units=st.sampled_from(["in", "cm", "mm"]),
    finer=st.booleans(),
    skew=st.just((0, 0, 0)),
)


@over(*SPECIMENS)
@law(3)
@given(form=FORMS, data=st.data())
def test_the_same_body_in_another_form_gets_the_same_answer(specimen, written, tmp_path, form, data):
    never = IN_THE_FILES_AXES + ([] if form.units == "mm" and not specimen.clips else ["solid_beyond"])
    mix = data.draw(mixes(specimen, never=never))
    result = answered(written, mix)
    assert_alike(asked(specimen.write(tmp_path, form), mix), result, **roughly(result), in_place=False)


@over(*SPECIMENS)
@law(2)
@given(skew=st.tuples(*[between(-0.002, 0.002)] * 3), data=st.data())
def test_a_small_change_of_shape_changes_the_tip_angle_little(specimen, written, tmp_path, skew, data):
    """The feet stay level, so nothing turns the model or takes its raft away."""
    mix = data.draw(mixes(specimen, never=["up", "turn_deg", "without_supports", "moves", "hinges", "slides"]))
    before, after = answered(written, mix), asked(specimen.write(tmp_path, Form(skew=skew)), mix)
    assume(all(body["settle_angle_deg"] < 0.01 for body in bodies(before)))
    for one, other in zip(bodies(before), bodies(after), strict=True):
        assert (other["tip_angle_deg"] or 0) == approx(one["tip_angle_deg"], abs=0.5)
