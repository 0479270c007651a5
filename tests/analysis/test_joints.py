"""Joints against closed forms."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import topple
from model_files import named_solids
from shapes import box
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.model import load_mesh
from topple.geometry.joints import Joint, Mimic
from topple.studies.edits import edit_study
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.source import Source
from topple.studies.study import Study

PARTS = {
    "Case": box((100, 80, 200)),
    "Door": box((100, 4, 180), (0, -6, 10)),
    "Door knob": box((10, 10, 10), (80, -18, 100)),
}
MASSES = {"Case": 700, "Door": 200, "Door knob": 100}
HINGE = ((0, 0, 0), (0, 0, -1), (0, 170))


@pytest.fixture
def cabinet(tmp_path):
    (path := tmp_path / "cabinet.stl").write_bytes(named_solids(PARTS))
    return path


def swung(point, degrees):
    (x, y, z), c, s = point, math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([c * x + s * y, c * y - s * x, z])


def centre(degrees, pulled=0):
    door, knob = swung((50, -4, 100), degrees), swung((85, -13 - pulled, 105), degrees)
    return 0.7 * np.array([50, 40, 100]) + 0.2 * door + 0.1 * knob


@pytest.mark.parametrize("name", ["Door*", "Door+Door knob"])
def test_a_hinge_swings_all_that_it_names(cabinet, name):
    result = topple.check(cabinet, part_masses=MASSES, hinges={name: HINGE}, joints={name: 60})
    assert result.center_of_mass == approx(centre(60))
    assert result.joints == {name: 60}


def test_a_joint_rides_on_the_one_that_carries_its_part(cabinet):
    joints = {"hinges": {"Door*": HINGE}, "slides": {"Door knob": ((0, -5, 0), (0, 30))}}
    result = topple.check(cabinet, part_masses=MASSES, **joints, joints={"Door*": 90, "door knob": 20})
    assert result.center_of_mass == approx(centre(90, 20))


def test_a_moved_part_and_its_weight_go_with_the_joint(cabinet):
    more = {"moves": {"Door knob": (0, -20, 0)}, "part_weights": [("Door", (1000, (90, -4, 50)))]}
    result = topple.check(cabinet, part_masses=MASSES, hinges={"Door*": HINGE}, joints={"Door*": 40}, **more)
    assert result.center_of_mass == approx((centre(40, 20) + swung((90, -4, 50), 40)) / 2)


def test_a_height_is_that_of_the_rest_pose(cabinet):
    result = topple.check(cabinet, height_mm=400, slides={"Door": ((0, 0, 1), (0, 500))}, joints={"Door": 120})
    assert result.size == approx([200, 196, 500])


def test_resizing_keeps_the_joints_in_place(cabinet):
    joints = {"hinges": {"Door*": ((5, -4, 0), *HINGE[1:])}, "slides": {"Door knob": ((0, -1, 0), (0, 30))}}
    study, source, _ = open_study(cabinet, joints | {"joints": {"Door*": 70, "Door knob": 30}})
    small, large = (evaluate_study(each, source).result for each in (study, edit_study(study, source, {"scale": 3})))
    assert large.center_of_mass == approx(3 * np.array(small.center_of_mass))
    assert large.joints == approx({"Door*": 70, "Door knob": 90})


def test_a_joint_that_is_taken_away_takes_its_value_along(cabinet):
    study, source, _ = open_study(cabinet, {"hinges": {"Door": HINGE}, "joints": {"Door": 70}})
    assert evaluate_study(edit_study(study, source, {"hinges": ()}), source).result.joints == {}


def with_own_joints(path, *joints, **options):
    return evaluate_study(Study(None, Settings(**options)), Source(replace(load_mesh(path), joints=joints))).result


SWING = Joint(name="swing", kind="hinge", axis=(0, 0, -1), low=0, high=170, parts=("Door",))
PULL = Joint(name="pull", kind="slide", axis=(0, -1, 0), low=0, high=50, parts=("Door knob",), parent="swing")


def test_a_files_joint_may_mimic_another_at_any_size(cabinet):
    pull = replace(PULL, mimic=Mimic("swing", 0.25, 5))
    result = with_own_joints(cabinet, pull, SWING, part_masses=MASSES, joints={"swing": 60}, scale=2)
    assert result.center_of_mass == approx(2 * centre(60, 20))
    assert result.joints == approx({"swing": 60, "pull": 40})
    with pytest.raises(topple.ToppleError, match="follows 'swing'"):
        with_own_joints(cabinet, pull, SWING, joints={"pull": 6})


def test_a_loop_in_a_file_is_refused(cabinet):
    with pytest.raises(topple.ToppleError, match="loop: swing rides on pull, which rides on swing"):
        with_own_joints(cabinet, replace(SWING, parent="pull"), PULL)
    with pytest.raises(topple.ToppleError, match="loop: swing mimics swing"):
        with_own_joints(cabinet, replace(SWING, mimic=Mimic("swing")))


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"hinges": {"Door": HINGE}, "joints": {"Lid": 1}}, "no joint named 'Lid'; its joints are: Door"),
        ({"joints": {"Door": 1}}, "a hinge or a slide first"),
        ({"hinges": {"Door": HINGE}, "joints": {"Door": 171}}, "from 0° to 170°"),
        ({"slides": {"Door": ((1, 0, 0), (5, 9))}, "joints": {"Door": 1}}, "from 5 mm to 9 mm"),
        ({"slides": {"Door": ((0, 0, 0), (0, 9))}}, "no length"),
        ({"hinges": {"Door+Lid": HINGE}}, "no part named 'Lid'"),
        ({"hinges": {"Door*": HINGE, "Case+Door": HINGE}}, "loop: both carry 'Door'"),
        ({"hinges": {"Door": HINGE}, "slides": {"Door": HINGE[1:]}}, "both a hinge and a slide"),
        ({"hinges": {"Door": HINGE[1:]}}, "Give a hinge as"),
    ],
)
def test_bad_joints_are_refused_with_the_reason(cabinet, options, reason):
    with pytest.raises(topple.ToppleError, match=reason):
        topple.check(cabinet, **options)


def test_an_assembly_is_not_warned_that_it_is_in_pieces(cabinet):
    def is_warned(**options):
        return any("separate pieces" in each for each in topple.check(cabinet, **options).warnings)

    assert is_warned()
    assert not is_warned(part_masses=MASSES)
    assert not is_warned(hinges={"Door": HINGE})
