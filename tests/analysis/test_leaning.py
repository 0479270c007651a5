import numpy as np
import pytest
import trimesh

import topple
from model_files import named_solids
from shapes import BOX_TIP_DEG, ball, box, close_call, leaning, together, turned, write

DRESSER = {"Case": box(), "Drawer": box((10, 15, 10), (5, -15, 2))}
LOADED = "--weight=400@10,-12,8"


@pytest.fixture
def dresser(tmp_path):
    (path := tmp_path / "dresser.stl").write_bytes(named_solids(DRESSER))
    return path


def test_a_model_caught_by_its_drawer_leans_and_fails_only_if_strict(run, dresser):
    (said,) = run("check", dresser, LOADED, "--min-angle=1", "--json").objects
    assert (said["verdict"], said["leans"], said["caught_at_height"]) == ("stands", True, pytest.approx(2))
    assert said["settle_angle_deg"] == pytest.approx(np.degrees(np.arctan(2 / 15)))
    plain, strict = (run("check", dresser, LOADED, "--min-angle=1", *more) for more in ((), ["--strict"]))
    assert (plain.code, strict.code) == (0, 1)
    assert "LEANS\nIt tips by 7.6° towards the front (-Y), until its part Drawer reaches the floor" in plain.out


def test_a_foot_lifts_before_the_drawer_lets_it_fall():
    result = topple.check({"Case": box((60, 20, 60)), "Drawer": box((10, 15, 10), (25, -15, 2))})
    _, y, z = result.center_of_mass
    assert (result.leans, result.lift_angle_deg) == (False, pytest.approx(np.degrees(np.arctan(y / z))))
    assert result.tip_angle_deg == pytest.approx(np.degrees(np.arctan((20 - y) / z)))


def test_rounding_in_a_flat_base_is_no_rocking_but_a_ball_rocks_at_once():
    vertices, faces = trimesh.remesh.subdivide_to_size(*box(), 3)
    noisy = turned((vertices, faces), "x", 30)[0].astype(np.float32), faces
    assert topple.check(noisy, turn_deg=(-30, 0, 0)).lift_angle_deg == pytest.approx(BOX_TIP_DEG, abs=0.01)
    assert topple.check(ball(subdivisions=6), weights=[(99, (0, 0, -15))]).lift_angle_deg < 1
    assert topple.check(leaning(30)).lift_angle_deg is None


def test_close_calls_and_leans_have_their_own_counts(run, tmp_path):
    files = write(tmp_path / "open.stl", close_call()), write(tmp_path / "box.stl", box())
    tilted = write(tmp_path / "tilted.stl", turned(box(), "x", 5))
    assert "3 files: 1 standing, 1 leaning, 1 too close to call." in run("check", *files, tilted).out
    assert [run("check", file, "--strict").code for file in files] == [1, 0]


def test_a_figure_with_one_low_toe_is_not_said_to_be_past_its_feet(run, tmp_path):
    feet = box((2, 2, 9), (-20, 0, 0)), box((2, 2, 9), (20, 0, 1))
    figure = write(tmp_path / "figure.stl", together(*feet, box((42, 6, 60), (-20, 0, 8))))
    assert "It rocks off its lowest point and falls towards the back" in run("check", figure).out
    assert "5 mm past the part that touches" in run("check", write(tmp_path / "lean.stl", leaning(30))).out
