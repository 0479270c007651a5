import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import topple
from shapes import ball, box, pebble
from topple.balance.basins import find_basins
from topple.balance.settle import settle
from topple.geometry.transforms import euler_angles, euler_matrix


def centred(mesh):
    return mesh[0] - topple.mass_properties(*mesh).center_of_mass


@given(st.integers(0, 999))
def test_a_box_lands_on_each_side_by_its_solid_angle(seed):
    def share(a, b, away):
        return np.arctan(a * b / (away * np.sqrt(a * a + b * b + away * away))) / np.pi

    turn = Rotation.random(rng=seed) if seed else Rotation.identity()
    poses = topple.poses((turn.apply(box()[0]), box()[1]))
    shares = np.repeat([share(15, 30, 10), share(10, 30, 15), share(10, 15, 30)], 2)
    assert [pose.probability for pose in poses] == pytest.approx(shares, abs=1e-6)
    assert [pose.tip_angle_deg for pose in poses[::2]] == pytest.approx(
        np.degrees(np.arctan([1.5, 2 / 3, 1 / 3])), abs=0.01
    )
    assert abs(turn.inv().apply(poses[0].down)[0]) == pytest.approx(1)


@pytest.mark.parametrize(("seed", "corners"), [(1, 30), (2, 200), (5, 6)])
def test_basins_agree_with_settling_from_evenly_spread_directions(seed, corners):
    points, starts = centred(pebble(seed, corners)), ball(1, subdivisions=3)[0]
    downs, shares = find_basins(points)
    ends = [(roll := settle(points, start)[-1]).down_after(roll.angle) for start in starts]
    assert np.bincount((ends @ downs.T).argmax(axis=1), minlength=len(downs)) / len(starts) == pytest.approx(
        shares, abs=0.02
    )


def test_a_ball_ends_and_poses_within_the_lean_limit_are_merged():
    poses = topple.poses(ball())
    downs = np.array([pose.down for pose in poses])
    assert sum(pose.probability for pose in poses) == pytest.approx(1)
    assert np.triu(downs @ downs.T, 1).max() < np.cos(np.radians(10))


@pytest.mark.parametrize("place", [(0, 0, -19), (0, 0, -90)])
def test_a_heavy_weight_inside_or_outside(place):
    poses = topple.poses(ball(), weights=[(500, place)])
    assert sum(pose.probability for pose in poses) == pytest.approx(1)
    assert (poses[0].down[2] < -0.98) == (place[2] == -19)


@given(st.tuples(*[st.sampled_from([-170, -90, 0, 33, 90])] * 3))
def test_angles_and_rotations_convert_both_ways(degrees):
    matrix = Rotation.from_euler("xyz", degrees, degrees=True).as_matrix()
    assert euler_matrix(degrees) == pytest.approx(matrix)
    assert euler_matrix(euler_angles(matrix)) == pytest.approx(matrix, abs=1e-8)
