"""Quick poses against the full check, and the search for the worst pose against a fine grid."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

import topple
from model_files import joint, link, named_solids, urdf
from shapes import box
from topple.analysis.shape import model
from topple.studies.animation import frame_checker, sweeps_of
from topple.studies.evaluate import open_study

CRANE = {
    "Base": box((300, 200, 40), (-170, -90, 0)),
    "Arm post": box((40, 40, 300), (-20, -20, 45)),
    "Arm boom": box((30, 30, 200), (-15, -15, 380)),
    "Arm boom tip": box((20, 20, 100), (-10, -10, 600)),
}
MASSES = {"Base": 3000, "Arm post": 1000, "Arm boom": 700, "Arm boom tip": 500}
HINGES = {
    "Arm*": ((0, 0, 0), (0, 0, 1), (-130, 55)),
    "Arm boom*": ((0, 0, 360), (0, 1, 0), (-20, 100)),
    "Arm boom tip": ((0, 0, 590), (1, 0, 0), (-100, 100)),
}


def written(folder, parts):
    (path := folder / "model.stl").write_bytes(named_solids(parts))
    return path


def assert_frames_agree(path, options, fps=1.5):
    for sweep in topple.frames(path, fps=fps, **options):
        for frame in sweep.frames:
            result = topple.check(path, **options | {"joints": frame.joints})
            assert frame.center_of_mass == approx(result.center_of_mass, abs=0.02)
            assert frame.tip_angle_deg == approx(result.tip_angle_deg, abs=0.005)
            assert (frame.verdict, frame.leans) == (result.verdict, result.leans)
            assert frame.tests_passed == (all(each["passed"] for each in result.tests) if result.tests else None)


@pytest.mark.parametrize("made", [{"part_masses": MASSES}, {"mass_g": 5000, "scale": 1}, {"infill_percent": 10}])
def test_a_sweep_agrees_with_check(tmp_path, made):
    weights = {"part_weights": [("Arm boom", (300, (0, 20, 500)))], "weights": [(100, (50, 0, 40))]}
    hinges = dict(list(HINGES.items())[:2])
    options = {"hinges": hinges, "joints": {"Arm boom*": 50}, "tests": ["tilt=15"], **made, **weights}
    assert_frames_agree(written(tmp_path, CRANE), options, fps=1)


def test_a_sweep_through_another_part_agrees_with_check(tmp_path):
    path = written(tmp_path, {"Case": box((100, 100, 200)), "Drawer": box((80, 60, 50), (10, -70, 120))})
    assert_frames_agree(path, {"slides": {"Drawer": ((0, 1, 0), (0, 90))}})


def test_a_sweep_runs_from_limit_to_limit_and_says_where_a_test_fails(tmp_path):
    options = {"hinges": {"Arm boom*": HINGES["Arm boom*"]}, "part_masses": MASSES, "tests": ["tilt=32"]}
    (sweep,) = topple.frames(written(tmp_path, CRANE), fps=3, **options)
    assert [each.joints["Arm boom*"] for each in sweep.frames] == approx(range(-20, 101, 20))
    assert {each.tests_passed for each in sweep.frames} == {True, False}


def test_a_pose_needs_no_new_repair(tmp_path, monkeypatch):
    study, source, _ = open_study(written(tmp_path, CRANE), {"hinges": HINGES})
    checker, sweep = frame_checker(study, source), sweeps_of(study, source)[0]
    first = checker.check(sweep, 0).result
    monkeypatch.setattr(model, "make_solid", None)
    checker.check(sweeps_of(study, source)[1], 1.2)
    assert checker.check(sweep, 2).result.mass_g == approx(first.mass_g)


def on_a_grid(names, steps):
    """The crane's margins to its right, back, left and front, and its centre's height, in every pose of a grid."""
    grid = np.array([*itertools.product(*(np.linspace(*HINGES[name][2], steps) for name in names))])
    centre = np.zeros((len(grid), 3))
    for part, (vertices, _) in CRANE.items():
        at = np.tile(np.mean(vertices, axis=0), (len(grid), 1))
        for name, angles in reversed([*zip(names, grid.T, strict=True)]):
            if part.startswith(name.rstrip("*")):
                point, axis, _ = HINGES[name]
                at = Rotation.from_rotvec(np.outer(angles, axis), degrees=True).apply(at - point) + point
        centre += at * MASSES[part] / sum(MASSES.values())
    x, y, height = centre.T
    return np.array([130 - x, 110 - y, 170 + x, 90 + y]), height


@pytest.mark.parametrize(("count", "steps"), [(2, 400), (3, 70)])
def test_the_worst_pose_is_that_of_a_fine_grid(tmp_path, count, steps):
    hinges = dict(list(HINGES.items())[:count])
    options, (margins, height) = {"hinges": hinges, "part_masses": MASSES, "worst": True}, on_a_grid([*hinges], steps)
    path, least = written(tmp_path, CRANE), np.degrees(np.arctan2(margins.min(axis=0), height)).min()
    assert least - 0.03 < topple.check(path, **options).tip_angle_deg < least + 0.003
    (push,) = topple.check(path, **options, tests=["push=5%@500"]).tests
    assert push["achieved"] == approx(margins.min() / 5, rel=2e-3)


def test_the_worst_pose_may_be_one_of_the_feet(tmp_path):
    parts = {
        "Top": box((200, 100, 20), (0, 0, 100)),
        "Left": box((20, 100, 99)),
        "Leg": box((20, 100, 99), (180, 0, 0)),
    }
    path, slides = written(tmp_path, parts), {"Leg": ((-1, 0, 0), (0, 90))}
    grid = [topple.check(path, slides=slides, joints={"Leg": at}).tip_angle_deg for at in range(0, 91, 15)]
    assert topple.check(path, slides=slides, worst=True).tip_angle_deg == approx(min(grid), abs=0.01)
    assert min(grid) < grid[0] - 5


def test_the_search_leaves_a_joint_that_is_set_and_says_what_it_is(tmp_path):
    path = written(tmp_path, CRANE)
    result = topple.check(path, hinges=HINGES, joints={"arm*": 10}, worst=True)
    assert result.joints["Arm*"] == 10
    assert topple.check(path, hinges=HINGES, joints=result.joints).tip_angle_deg == result.tip_angle_deg
    (said,) = (each for each in result.warnings if "worst pose" in each)
    assert all(words in said for words in ("not searched: Arm* at 10°", "not a proof", "Collisions"))


def test_the_search_keeps_parts_out_of_the_floor(tmp_path):
    parts = CRANE | {"Arm boom tip": box((20, 20, 300), (-10, -10, 600))}
    hinges = {"Arm boom*": ((0, 0, 360), (0, 1, 0), (0, 180))}
    result = topple.check(written(tmp_path, parts), hinges=hinges, part_masses=MASSES, worst=True)
    assert result.stands
    assert result.joints["Arm boom*"] < 95


def test_a_model_without_joints_has_no_worst_pose(tmp_path):
    with pytest.raises(topple.ToppleError, match="no joints"):
        topple.check(written(tmp_path, CRANE), worst=True)


def test_wheels_and_trifles_stay_at_rest_and_links_may_overlap(tmp_path):
    def link(name, shape, kilograms, centre="0 0 0"):
        inertia = '<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>'
        visual = f'<visual><origin rpy="1.5708 0 0"/><geometry>{shape}</geometry></visual>'
        inertial = f'<inertial><origin xyz="{centre}"/><mass value="{kilograms}"/>{inertia}</inertial>'
        joined = f'<parent link="body"/><child link="{name}"/><axis xyz="0 1 0"/><origin xyz="{places.get(name)}"/>'
        joint = f'<joint name="{name}" type="continuous">{joined}</joint>' if name in places else ""
        return f'<link name="{name}">{visual}{inertial}</link>{joint}'

    wheels = {f"wheel{n}": f"{x} {y} -0.2" for n, (x, y) in enumerate(itertools.product((-0.1, 0.1), (-0.2, 0.2)))}
    places, disc = wheels | {"arm": "0 0 0.3", "flag": "0 0.1 0.2"}, '<cylinder radius="0.05" length="0.04"/>'
    links = [link("body", '<box size="0.4 0.4 0.4"/>', 10), *(link(name, disc, 1) for name in wheels)]
    links += [link("arm", disc, 2, "0 0 0.3"), link("flag", disc, 0.001, "0 0 0.02")]
    (path := tmp_path / "cart.urdf").write_text(f'<robot name="cart">{"".join(links)}</robot>')
    result = topple.check(path, worst=True)
    assert {name for name, value in result.joints.items() if value} == {"arm"}
    assert result.joints["arm"] == round(result.joints["arm"], 1)
    assert not [each for each in result.warnings if any(word in each for word in ("overlap", "wheel", "flag"))]


@pytest.mark.parametrize(("gap", "warns"), [(0, True), (2, False)])
def test_a_door_on_the_floor_is_named_as_a_foot(gap, warns):
    parts = {"Case": box((400, 200, 600)), "Door": box((400, 20, 500), (0, -21, gap))}
    result = topple.check(parts, hinges={"Door": ((0, -21, 0), (0, 0, -1), (0, 110))}, joints={"Door": 90})
    assert any("rests on Door" in each for each in result.warnings) == warns


@pytest.mark.parametrize("grams", [500, 9000])
def test_a_sketch_is_drawn_as_the_check_is(tmp_path, grams):
    options = {"hinges": HINGES, "part_masses": MASSES | {"Arm boom tip": grams}}
    study, source, _ = open_study(written(tmp_path, CRANE), options)
    poses, verdicts = frame_checker(study, source).poses, set()
    for angle in (0, 100, 0):
        full, sketch = poses.check({"Arm boom*": angle}, is_quick=True), poses.sketch({"Arm boom*": angle})
        verdicts.add(full.result.verdict)
        assert (sketch.result, sketch.stability.extent) == (full.result, approx(full.stability.extent))
        assert sketch.stability.placement(0.5) == approx(full.stability.placement(0.5))
        assert sketch.body.from_solid == approx(full.body.from_solid)
        corners = (np.unique(each.stability.footprint.polygon.round(6), axis=0) for each in (sketch, full))
        assert next(corners) == approx(next(corners))
    assert ("tips" in verdicts) == (grams == 9000)


def test_the_arm_of_a_robot_on_wheels_is_kept_out_of_the_floor(tmp_path):
    wheel = '<cylinder radius="0.05" length="0.02"/>'
    places = [f"{x} {y} -0.03" for x in (-0.3, 0.3) for y in (-0.3, 0.3)]
    data = urdf(
        link("base", '<box size="0.5 0.5 0.04"/>', kilograms=20),
        link("arm", '<box size="1.2 0.02 0.02"/>', "0.6 0 0", 2, "0.6 0 0"),
        *(link(f"wheel{n}", wheel, kilograms=0.1) for n in range(4)),
        joint("lift", "revolute", "base", "arm", "0 0 0.1").replace('axis xyz="0 0 1"', 'axis xyz="0 1 0"'),
        *(joint(f"spin{n}", "continuous", "base", f"wheel{n}", place) for n, place in enumerate(places)),
    )
    (path := tmp_path / "cart.urdf").write_bytes(data)
    result = topple.check(path, worst=True, tests=["tilt=5"])
    assert (result.settle_angle_deg, result.tests[0]["passed"]) == (approx(0, abs=1e-6), True)
