import hashlib
import math
import re
from datetime import datetime
from xml.etree import ElementTree

import numpy as np
import pytest

import topple
from shapes import box, leaning, pebble, together, write
from topple.geometry.transforms import euler_angles, rotation_to_floor
from topple.studies.document import Document
from topple.studies.evaluate import evaluate_study, open_study

CHEST = box((400, 600, 1000))
WITH_DRAWER = together(CHEST, box((300, 600, 100), (400, 0, 30)), box((300, 600, 100), (-300, 0, 30)))


def outcomes(model, *tests, **options):
    return topple.check(model, tests=tests, **options).tests


def test_a_box_meets_the_closed_forms():
    tilt, share, force, low = outcomes(CHEST, "tilt=20", "push=25%", "push=19N", "push=25%@500", mass_g="10kg")
    assert (tilt["achieved"], tilt["passed"]) == (pytest.approx(math.degrees(math.atan(0.4))), True)
    assert (share["required"], share["achieved"], share["passed"]) == (25, pytest.approx(20), False)
    assert (force["achieved"], force["passed"], low["achieved"]) == (
        pytest.approx(2 * 9.80665),
        True,
        pytest.approx(40),
    )
    assert np.abs(tilt["direction"]) == pytest.approx([1, 0, 0], abs=1e-9)


def test_a_weight_counts_and_turns_the_worst_direction():
    (push,) = outcomes(CHEST, "push=10N", mass_g=10_000, weights=[(10_000, (200, 700, 500))])
    assert (push["achieved"], push["towards"]) == (pytest.approx(20 * 9.80665 * 0.1), "back (+Y)")


def test_rocking_onto_a_drawer_earns_nothing():
    result = topple.check(WITH_DRAWER, tests="tilt=28")
    assert result.tip_angle_deg > 28 > result.tests[0]["achieved"] == result.lift_angle_deg
    assert (result.stands, result.passes) == (True, False)


def test_a_model_that_leans_or_tips_fails_every_test():
    caught = together(box((10, 30, 40)), box((60, 30, 10), (5, 0, 8)))
    assert [each["passed"] for model in (caught, leaning(30)) for each in outcomes(model, "tilt=0.1", "push=0.1%")] == [
        False
    ] * 4


@pytest.mark.parametrize("seed", range(4))
def test_the_worst_direction_is_no_better_than_any_other(seed):
    down = topple.poses(pebble(seed))[0].down
    result = topple.check(pebble(seed), turn_deg=euler_angles(rotation_to_floor(np.array(down))), tests=["tilt=1"])
    points = pebble(seed)[0] - result.center_of_mass
    feet = points[points @ down > (points @ down).max() - 1e-6]
    level = np.cross(down, np.random.default_rng(0).normal(size=(100_000, 3)))
    level /= np.linalg.norm(level, axis=1, keepdims=True)
    brute = np.degrees(np.arctan2((level @ feet.T).max(axis=1), feet[0] @ down))
    assert result.tests[0]["achieved"] == pytest.approx(brute.min(), abs=0.02)


@pytest.mark.parametrize(
    "text", ["tilt", "tilt=x", "tilt=10@5", "push=250", "push=5%@", "shake=3", "tilt=95", "push=-1N"]
)
def test_a_test_that_makes_no_sense_is_refused(run, tmp_path, text):
    done = run("check", write(tmp_path / "a.stl", CHEST), "--test", text)
    assert (done.code, "test" in done.err) == (2, True)


def test_the_exit_code_the_text_and_a_study_follow_the_tests(run, tmp_path):
    path = write(tmp_path / "a.stl", CHEST)
    assert run("check", path, "--test=tilt=10").code == 0
    done = run("check", path, "--test=tilt=10", "--test=push=25%@1200")
    assert (done.code, "Failed: push at 1.2 m, 25% of its weight. A foot lifts at 16.67%" in done.out) == (1, True)
    assert "above the top" in done.out
    options = {"tests": ["push=25%"], "part_masses": {"Model": "2kg"}, "moves": {"Model": (1, 2, 3)}}
    Document(evaluate_study(*open_study(path, options))).save(study := tmp_path / "a.topple")
    assert topple.check(study).to_dict() | {"file": ""} == topple.check(path, **options).to_dict() | {"file": ""}


def test_the_report_has_what_a_reviewer_needs(run, tmp_path):
    path, page = write(tmp_path / "a.stl", CHEST), tmp_path / "a.html"
    run("check", path, "--test=tilt=25", "--mass=12kg", "--report", page)
    text = re.sub(r"<[^>]+>", " ", page.read_text("utf-8"))
    inertia, sideways = 12 * (0.6**2 + 1) / 12, math.degrees(math.atan(0.6))
    wanted = [hashlib.sha256(path.read_bytes()).hexdigest(), f"Topple {topple.__version__}", "known to weigh 12 kg"]
    wanted += [
        f"{datetime.now().astimezone():%Y-}",
        "Failed",
        f"{inertia:.4g}",
        f"back (+Y)  {sideways:.1f}°",
        "size: A4",
    ]
    assert [each for each in wanted if each not in text] == []
    assert "PLA" not in text
    assert '<p class="verdict tips"><b>Failed</b>' in page.read_text("utf-8")


def test_urdf_blocks_of_several_files_are_labelled(run, tmp_path):
    one, other = (write(tmp_path / name, CHEST) for name in ("a--b.stl", "c.stl"))
    text = run("check", one, other, "--urdf").out
    assert len(ElementTree.fromstring(f"<robot>{text}</robot>")) == 2
    assert [each.rpartition("/")[2] for each in re.findall("<!-- (.*) -->", text.replace("\\", "/"))] == [
        "a- -b.stl",
        "c.stl",
    ]
    assert run("check", one, "--urdf").out.startswith("<inertial>")
