"""The laws for a joint's value. Hinges and slides themselves are drawn by all the others."""

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import topple
from answers import answered, asked, assert_alike
from drawn_settings import between, law, mixes, over
from specimens import KIT, MESH, PROJECT

MOVING = ["moves", "hinges", "slides"]


@over(MESH, KIT, PROJECT)
@law(2)
@given(data=st.data())
def test_a_joint_at_rest_changes_nothing_and_a_slide_is_a_move(specimen, written, data):
    mix, part, way = data.draw(mixes(specimen, never=MOVING)), specimen.parts[-1], data.draw(between(1, 9))
    assert_alike(asked(written, mix | {"hinges": {part: ((1, 2, 3), (1, 1, 0), (-9, 9))}}), answered(written, mix))
    slid = asked(written, mix | {"slides": {part: ((0, 2, 0), (0, 9))}, "joints": {part: way}})
    assert_alike(slid, answered(written, mix | {"moves": {part: (0, way, 0)}}))


@over(MESH, KIT)
@law(2)
@given(data=st.data())
def test_a_frame_of_a_sweep_agrees_with_check(specimen, written, data):
    mix = data.draw(mixes(specimen, always=["hinges", "part_weights"], never=["slides"], most=2))
    answered(written, mix)
    frame = topple.frames(written.model, fps=0.5, **written.needs | mix)[0].frames[-1]
    result = asked(written, mix | {"joints": frame.joints})
    assert frame.center_of_mass == approx(result["center_of_mass"], abs=1e-3 * max(result["size"]))
    assert frame.tip_angle_deg == approx(result["tip_angle_deg"], abs=0.02)
