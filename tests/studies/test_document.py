"""The open study, driven as the window drives it, but with each result arriving only when the test says so."""

import numpy as np
import pytest

import topple
from model_files import named_solids
from shapes import box, leaning, write
from topple import ToppleError
from topple.fixes.options import FixOptions
from topple.studies.document import Document
from topple.studies.edits import switch_parts
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import run_fix

PARTS = {"Post": box(), "Hat": box((20, 30, 40), (0, 0, 60))}


def opened(path, **options):
    return Document(evaluate_study(*open_study(path, options)))


def evaluated(document):
    document.accept(document.job()())
    return document.evaluation


def apply(document, method):
    document.apply_fix(
        run_fix(document.evaluation, method, FixOptions(ballast="tungsten", ballast_form="bar")), document.evaluation
    )


@pytest.fixture
def two_parts(tmp_path):
    (path := tmp_path / "two.stl").write_bytes(named_solids(PARTS))
    return path


def test_a_fix_counts_before_its_result_arrives(tmp_path):
    document = opened(write(tmp_path / "lean.stl", leaning(30)))
    apply(document, "base")
    assert not document.is_saved
    document.save(tmp_path / "lean.topple")
    assert document.is_saved
    assert topple.check(tmp_path / "lean.topple").tip_angle_deg == evaluated(document).result.tip_angle_deg >= 5


def test_undo_and_redo_go_one_edit_at_a_time_while_a_result_is_awaited(two_parts):
    document = opened(two_parts)
    document.edit({"density": 2})
    evaluated(document)
    document.edit({"density": 3})
    document.move(-1)
    assert document.study.settings.density == 2
    document.move(1)
    assert evaluated(document).result.mass_g == pytest.approx(180)


def test_the_edits_of_a_drag_are_undone_together(two_parts):
    document, drag = opened(two_parts), object()
    for angle in (1, 2, 3):
        document.edit({"turn_deg": (angle, 0, 0)}, drag)
    document.move(-1)
    assert (document.is_saved, document.can_move(-1)) == (True, False)


def test_an_edit_that_fails_is_taken_back_alone(two_parts):
    document = opened(two_parts)
    document.edit({"density": 2})
    document.edit({"without": list(PARTS)})
    with pytest.raises(ToppleError, match="Every part"):
        evaluated(document)
    document.reject()
    assert (evaluated(document).result.mass_g, document.can_move(1)) == (pytest.approx(120), False)


def test_a_fix_found_for_an_earlier_study_is_not_applied(tmp_path):
    document = opened(write(tmp_path / "lean.stl", leaning(30)))
    outcome = run_fix(document.evaluation, "base", FixOptions())
    document.edit({"height_mm": 300})
    document.apply_fix(outcome, document.evaluation)
    assert (document.study.steps, document.study.settings.height_mm) == ((), 300)


def test_ballast_is_worked_out_again_for_a_new_height(tmp_path):
    document = opened(path := write(tmp_path / "lean.stl", leaning(18)))
    apply(document, "ballast")
    evaluated(document)
    document.edit({"height_mm": 120})
    large, (pocket,) = evaluated(document), document.study.steps[0].fix.pockets
    fresh = topple.fix(path, "ballast", ballast="tungsten", ballast_form="bar", height_mm=120).result
    assert (large.result.mass_g, large.result.tip_angle_deg) == pytest.approx((fresh.mass_g, fresh.tip_angle_deg))
    across, long = pocket.diameter - 0.4, pocket.height - 0.6
    said = " ".join(large.fix_sentences)
    assert f"bar {across:.3g} mm across and {long:.3g} mm long ({np.pi / 4 * across**2 * long * 0.0193:.3g} g)" in said


def test_a_base_raises_the_pause_for_earlier_ballast(tmp_path):
    document = opened(write(tmp_path / "lean.stl", leaning(18)))
    apply(document, "ballast")
    (before,) = evaluated(document).body.pauses_mm
    document.apply_fix(run_fix(document.evaluation, "base", FixOptions(base_shape="round")), document.evaluation)
    after = evaluated(document)
    assert after.body.pauses_mm == pytest.approx([before + after.result.size[2] - 60], abs=0.1)


def test_switching_a_part_off_moves_neither_the_rest_nor_the_weights(two_parts):
    document = opened(two_parts, units="in", height_mm=200, weights=[(5, (40, 60, 120))])
    document.edit(switch_parts(document.study.settings, document.evaluation.mesh, {"Post": True, "Hat": False}))
    body = evaluated(document).body
    assert (body.size, body.weights[0].position) == (pytest.approx([40, 60, 120]), (40, 60, 120))
    document.edit({"height_mm": 60})
    assert evaluated(document).body.weights[0].position == pytest.approx((20, 30, 60))


def test_a_part_that_is_missing_for_a_moment_keeps_its_material(two_parts):
    document = opened(two_parts, density=1, part_materials={"Hat": 10})
    for parts, grams in (({"Post": box()}, 36), (PARTS, 276)):
        two_parts.write_bytes(named_solids(parts))
        document.reread()
        result = evaluated(document).result
        assert result.mass_g == pytest.approx(grams)
        assert any("no part named 'Hat'" in warning for warning in result.warnings) == ("Hat" not in parts)
