"""Law 4: a frame agrees with `check` at that time. A saved study, the command, Python and the window agree."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import topple
from answers import answered, arguments_for, assert_alike, command, opened
from drawn_settings import DECLARED, law, mixes, over, values
from specimens import ANIMATED_MINIATURE, CLIP, SPECIMENS
from topple.studies.evaluate import evaluate_study, read_source


def plain(result):
    """Return a result as JSON would give it, without the name by which its file was opened."""
    return json.loads(json.dumps(result), object_hook=lambda each: each | {"file": None} if "file" in each else each)


def edited(document, changes):
    """Make an edit as the window does, and return whether it was accepted."""
    try:
        document.edit(changes)
    except topple.ToppleError:
        return False
    try:
        document.accept(document.job()())
    except topple.ToppleError:
        document.reject()
        return False
    return True


def assert_as_if_read_afresh(document):
    fresh = evaluate_study(document.study, read_source(document.study, document.evaluation.source.name))
    assert document.evaluation.result.parts == fresh.result.parts
    assert_alike(document.evaluation.result.to_dict(), fresh.result.to_dict())


@over(*SPECIMENS)
@law(2)
@given(data=st.data())
def test_python_the_command_the_window_and_a_saved_study_agree(specimen, written, tmp_path, data):
    mix = data.draw(mixes(specimen, always=["tests"], most=5))
    result, document = answered(written, mix), opened(written, {})
    assert plain(command("check", *arguments_for(written, mix))[1]) == plain(result)
    assert edited(document, mix)
    assert_alike(document.evaluation.result.to_dict(), result)
    document.save(tmp_path / "saved.topple")
    assert plain(topple.check(tmp_path / "saved.topple").to_dict()) == plain(document.evaluation.result.to_dict())


@over(*SPECIMENS)
@law(1)
@given(data=st.data())
def test_edits_and_undos_leave_nothing_stale(specimen, written, data):
    document = opened(written, {})
    # A lone example would be Hypothesis's simplest, and so the same settings for every specimen.
    for name in Random(f"{specimen.name} {data.draw(st.integers())}").sample(list(DECLARED), 5):
        if edited(document, {name: data.draw(values(name, specimen), name)}):
            assert_as_if_read_afresh(document)
    document.move(-1)
    document.accept(document.job()())
    assert_as_if_read_afresh(document)


@over(*SPECIMENS)
@law(1)
@given(data=st.data())
def test_each_setting_of_the_shape_is_obeyed_by_a_model_that_is_already_open(specimen, written, data):
    document = opened(written, {})
    for name in (name for name, each in DECLARED.items() if each.group == DECLARED["up"].group):
        before = document.study
        if edited(document, {name: data.draw(values(name, specimen), name)}) and document.study != before:
            assert_as_if_read_afresh(document)
            document.move(-1)


@pytest.mark.parametrize(
    ("specimen", "setting"),
    [(CLIP, "wall_mm"), (CLIP, "moves"), (CLIP, "separate"), (ANIMATED_MINIATURE, "without_supports")],
    ids=lambda each: getattr(each, "name", each),
)
@law(2)
@given(data=st.data())
def test_a_frame_agrees_with_the_check_at_its_time(specimen, written, setting, data):
    """A height is that of one pose, which the frames take from the time that they are given."""
    mix = data.draw(mixes(specimen, [setting], ["animation", "time_s"])) | {"animation": "Swing", "time_s": 1}
    answered(written, mix)
    try:
        (animation,) = topple.frames(written.model, fps=1, **mix)
    except topple.ToppleError:
        if "separate" in mix:
            return  # Frames may refuse to follow loose pieces, but not drop the setting.
        raise
    for frame in animation.frames[1:2] if "height_mm" in mix else animation.frames[1:]:
        result = answered(written, mix | {"time_s": frame.time_s})
        assert frame.center_of_mass == approx(result["center_of_mass"], abs=1e-3 * max(result["size"]))
        assert (frame.verdict, frame.tip_angle_deg) == (result["verdict"], approx(result["tip_angle_deg"], abs=0.05))
