import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import topple
from project_files import prusa_project
from shapes import arrays, ball, box, flipped, leaning, together, turned, without, write
from topple.common.assets import RESOURCES

CONE = arrays(Manifold.cylinder(30, 0, 10, 32))
DINOSAUR = RESOURCES / "samples" / "dinosaur-small-feet.stl"
MESSY = together(
    without(leaning(30), lambda corners: (corners[..., 2] == 60).all(axis=1)), flipped(ball(12, (38, 15, 50)))
)


@pytest.mark.parametrize("method", ["base", "flatten"])
@pytest.mark.parametrize(
    "model", [leaning(30), CONE, ball(), MESSY, DINOSAUR], ids=["leaning", "cone", "ball", "messy", "dinosaur"]
)
def test_the_written_file_reaches_the_target(tmp_path, method, model):
    assert topple.fix(model, method, tmp_path / "out.stl", min_angle_deg=9).reached
    result, mesh = topple.check(tmp_path / "out.stl"), trimesh.load_mesh(tmp_path / "out.stl")
    assert 9 <= result.tip_angle_deg <= (11 if method == "flatten" else 41)
    assert (result.settle_angle_deg, result.confidence) == (pytest.approx(0, abs=0.01), "exact")
    assert (mesh.is_watertight, mesh.body_count, mesh.bounds[0, 2]) == (True, 1, pytest.approx(0, abs=1e-6))


def test_a_ball_loses_the_cap_that_the_closed_form_gives():
    fixed = topple.fix(ball(subdivisions=5), "flatten", min_angle_deg=20)
    assert 40 - fixed.result.size[2] == pytest.approx(20 * (1 - np.cos(np.radians(20.4))), abs=0.08)


@pytest.mark.parametrize("suffix", [".stl", ".3mf", ".obj", ".glb"])
def test_every_format_opens_at_the_right_size_and_way_up(tmp_path, suffix):
    lying = leaning(30)[0][:, [0, 2, 1]] / 10, leaning(30)[1]
    fixed = topple.fix(lying, "base", tmp_path / f"out{suffix}", up="y", units="cm")
    result = topple.check(tmp_path / f"out{suffix}")
    assert (result.mass_g, result.tip_angle_deg) == pytest.approx(
        (fixed.result.mass_g, fixed.result.tip_angle_deg), rel=1e-4
    )
    assert 44.6 < result.mass_g < 54


def test_fill_is_written_as_a_modifier(run, tmp_path):
    source, out = write(tmp_path / "in.stl", box()), tmp_path / "out.3mf"
    (said,) = run("fix", source, "--method=fill", "--infill=10", "--min-angle=23", "-o", out, "--json").objects
    assert "100% infill below" in said["description"]
    (again,) = run("check", out, *said["check_options"], "--json").objects
    assert 23 <= again["tip_angle_deg"] <= 25
    assert (again["volume"], again["warnings"]) == (
        pytest.approx(36000),
        [],
    )
    assert run("fix", source, "--method=fill", "-o", tmp_path / "out.stl").code == 2


def test_weights_follow_the_model_through_a_fix():
    fixed = topple.fix(box(at=(100, 0, 7)), "base", weights=[(200, (135, 15, 67))])
    assert fixed.result.mass_g > 244
    assert fixed.result.stands
    assert fixed.result.center_of_mass[0] == pytest.approx(25 * 200 / fixed.result.mass_g, abs=0.5)


@pytest.mark.parametrize(("method", "suffix"), [("ballast", "stl"), ("fill", "3mf"), ("flatten", "obj")])
def test_a_method_that_cannot_says_so_and_writes_nothing(run, tmp_path, method, suffix):
    done = run(
        "fix", write(tmp_path / "in.stl", box()), "--method", method, "--min-angle=75", "-o", tmp_path / f"out.{suffix}"
    )
    assert (done.code, [path.name for path in tmp_path.iterdir()]) == (1, ["in.stl"])
    assert "the best angle is" in done.err


def test_the_input_is_never_replaced(run, tmp_path):
    before = (path := write(tmp_path / "in.stl", leaning(30))).read_bytes()
    (tmp_path / "link.stl").hardlink_to(path)
    assert [run("fix", path, "--method=base", "-o", out).code for out in (path, tmp_path / "link.stl")] == [2, 2]
    assert path.read_bytes() == before


@pytest.mark.parametrize("suffix", [".3mf", ".obj", ".glb"])
def test_materials_and_weights_can_be_given_again(run, tmp_path, suffix):
    source = trimesh.Scene({"leg": trimesh.Trimesh(*box()), "arm": trimesh.Trimesh(*box((30, 30, 9), (15, 0, 51)))})
    source.export(tmp_path / "in.glb")
    options = ["--up=z", "--units=mm", "--part-material=arm=steel", "--weight=9@0,5,60", "--method=base", "--json"]
    (said,) = run("fix", tmp_path / "in.glb", *options, "-o", tmp_path / f"out{suffix}").objects
    (again,) = run("check", tmp_path / f"out{suffix}", *said["check_options"], "--json").objects
    assert again["tip_angle_deg"] == pytest.approx(said["result"]["tip_angle_deg"], abs=0.05)
    assert "fused" in run("fix", tmp_path / "in.glb", *options, "-o", tmp_path / "out.stl").objects[0]["warnings"][-1]


def test_a_fix_keeps_the_doubts_about_the_mesh_and_labels_them(run, tmp_path):
    cape = np.array([[1, 1, 61], [181, 1, 61], [181, 181, 91.0]]), np.array([[0, 1, 2]])
    path = write(tmp_path / "caped.stl", together(leaning(30), cape))
    before, fixed = topple.check(path), topple.fix(path, "base")
    assert before.confidence == fixed.result.confidence == "uncertain"
    assert fixed.warnings[: len(before.warnings)] == [f"Before the fix: {warning}" for warning in before.warnings]
    (said,) = run("fix", path, "--method=base", "-o", tmp_path / "out.stl", "--json").objects
    assert (said["warnings"], said["result"]) == (fixed.warnings, fixed.result.to_dict())


def test_python_says_that_a_fused_stl_tips(tmp_path):
    parts = {"Foot": box((20, 30, 10)), "Arm": (leaning(34)[0] + [0, 0, 10], leaning(34)[1])}
    fixed = topple.fix(parts, "base", tmp_path / "out.stl", part_materials={"Foot": "lead"})
    assert (fixed.result.verdict, topple.check(tmp_path / "out.stl").verdict) == ("stands", "tips")
    assert "fused, and made so it would tip over" in fixed.warnings[-1]


def test_the_plane_of_full_infill_keeps_its_side_when_the_model_is_moved():
    model = turned(box(at=(100, 0, 7)), "x", -90)
    made = {"up": "y", "wall_mm": 1, "infill_percent": 0, "density": 1, "solid_beyond": (0, -1, 0, -28)}
    result = topple.fix(model, "flatten", turn_deg=(0, 0, 40), **made).result
    core = 18 * 28 * 38
    assert result.mass_g == pytest.approx((36000 - core) / 1000, rel=0.01)
    assert result.center_of_mass[2] == pytest.approx((36000 * 30 - core * 40) / (36000 - core), rel=0.01)


def test_a_projects_modifier_follows_the_model_through_a_fix(tmp_path):
    heavy_top = box((40, 40, 31), (-5, -5, 30)), {"volume_type": "ParameterModifier", "fill_density": "100%"}
    (path := tmp_path / "in.3mf").write_bytes(prusa_project([({}, (box(), {}), heavy_top)]))
    before, fixed = topple.check(path), topple.fix(path, "base", min_angle_deg=20)
    assert before.center_of_mass[2] > 36
    assert fixed.result.mass_g - fixed.added_g == pytest.approx(before.mass_g, rel=0.002)
