import re

import pytest
import trimesh

import topple
from topple.fixes.printability import weak_triangles
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import editable_for

BODY = trimesh.creation.box(bounds=[(0, 0, 0), (30, 30, 40)])
FINNED = {"Body": BODY, "Fin": trimesh.creation.box(bounds=[(29, 15, 20), (45, 15.5, 35)])}


def findings(**options):
    return evaluate_study(*open_study(FINNED, options)).print_findings


def test_a_fin_is_too_thin_by_its_process_and_size():
    (finding,) = findings(infill_percent=15)
    assert "under 0.8 mm" in finding.text
    assert (len(finding.triangles), finding.triangles[..., 1].min(), finding.triangles[..., 1].max()) == (4, 0, 0.5)
    assert not findings(infill_percent=15, height_mm=80)
    assert not findings(material="resin")
    assert "under 0.3 mm" in findings(material="resin", height_mm=20)[0].text


def test_the_height_that_is_advised_is_enough_and_little_more():
    advised = float(re.search(r"at least (\d+) mm tall", findings(infill_percent=15)[0].text)[1])
    assert 40 * 0.8 / 0.5 <= advised <= 75
    assert not findings(infill_percent=15, height_mm=advised)


def test_no_height_is_advised_that_a_printer_would_not_hold():
    foil = FINNED | {"Fin": trimesh.creation.box(bounds=[(29, 15, 20), (45, 15.06, 35)])}  # It needs 533 mm.
    (finding,) = evaluate_study(*open_study(foil, {"infill_percent": 15})).print_findings
    assert "Thicken them" in finding.text


@pytest.mark.parametrize("height_mm", [50, 100, 1300])
def test_claws_and_slivers_are_no_thin_places(height_mm):
    claws = {f"Claw {x}": trimesh.creation.cone(2, 9).apply_translation((x, 15, 39)) for x in range(3, 30, 4)}
    sliver = trimesh.creation.box(bounds=[(2, -0.03, 2), (28, -0.02, 38)])
    model = {"Body": BODY, "Sliver": sliver, **claws}
    assert not evaluate_study(*open_study(model, {"material": "resin", "height_mm": height_mm})).print_findings


def test_a_plain_check_does_not_look_but_a_fix_does():
    assert not findings()
    assert any("too thin" in each for each in topple.fix(FINNED, "base", base_shape="round").warnings)


def test_a_preview_marks_the_loose_piece_alone():
    model = {"Body": BODY, "Hat": trimesh.creation.box(bounds=[(10, 10, 41), (20, 20, 46)])}
    weak = weak_triangles(editable_for(evaluate_study(*open_study(model, {}))))
    assert (len(weak), weak[..., 2].min()) == (12, pytest.approx(41))
