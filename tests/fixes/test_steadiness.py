import numpy as np
import pytest

import topple
from shapes import box, close_call, together, turned, write
from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.transforms import affine_matrix, euler_matrix, transform_points
from topple.solid.prisms import point_moments


def test_a_doubt_moves_as_the_volumes_that_it_stands_for():
    random = np.random.default_rng(0)
    points, volumes = random.normal(size=(5, 3)), random.normal(size=5)
    matrix = affine_matrix(2 * euler_matrix((10, 20, 30)), np.array([1.0, -2, 3]))
    moved = AlternativeMoments("", point_moments(points, volumes)).transformed(matrix)
    assert moved.change == pytest.approx(point_moments(transform_points(matrix, points), 8 * volumes))


@pytest.mark.parametrize("method", ["base", "flatten", "ballast", "fill"])
def test_a_close_call_is_fixed_until_every_reading_stands(method):
    before, fixed = topple.check(close_call()), topple.fix(close_call(), method)
    assert (before.stands, before.too_close_to_call) == (True, True)
    assert (fixed.reached, fixed.result.is_steady) == (True, True)
    assert "already" not in fixed.description


def test_the_doubts_follow_a_model_that_is_turned_moved_and_scaled():
    vertices, faces = turned(close_call(), "x", -90)
    plain = topple.fix(close_call(), "flatten")
    other = topple.fix((vertices / 10 + [30, -7, 5], faces), "flatten", up="y", units="cm")
    assert other.description == plain.description
    assert other.result.tip_angle_deg == pytest.approx(plain.result.tip_angle_deg, abs=0.02)


def test_a_model_that_leans_is_made_to_stand_upright(run, tmp_path):
    caught = together(box((10, 30, 40)), box((60, 30, 10), (5, 0, 8)))
    assert topple.check(caught).leans
    (said,) = run(
        "fix", write(tmp_path / "in.stl", caught), "--method=base", "-o", tmp_path / "o.stl", "--json"
    ).objects
    assert said["fix"]
    assert topple.check(tmp_path / "o.stl").is_steady
