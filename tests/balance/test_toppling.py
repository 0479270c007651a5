import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manifold3d import Manifold

import topple
from shapes import arrays, ball, box, pebble, turned
from topple.balance.knock import least_rise
from topple.balance.slope import roll_on_slope
from topple.balance.stability import judge_stability
from topple.geometry.transforms import transform_points


def at_rest(mesh):
    points = mesh[0] - topple.mass_properties(*mesh).center_of_mass
    return judge_stability(points, judge_stability(points, np.eye(3), 5, 10).end_frame, 5, 10)


def rise_by_brute_force(rest):
    """Turn in small steps towards many azimuths, and note the highest centre up to the first peak past 10 degrees."""
    points, turns = rest.points @ rest.frame.T, np.radians(np.arange(0, 180, 0.25))
    rises = []
    for azimuth in np.radians(np.arange(0, 360, 0.25)):
        ahead = points[:, :2] @ [np.cos(azimuth), np.sin(azimuth)]
        heights = (np.outer(np.sin(turns), ahead) - np.outer(np.cos(turns), points[:, 2])).max(axis=1)
        peak = 40 + np.argmax(np.diff(heights[40:], append=0) < 0)
        rises.append(heights[: peak + 1].max() - heights[0])
    return min(rises)


@pytest.mark.parametrize("seed", range(12))
def test_the_least_knock_is_the_least_in_any_direction(seed):
    rest = at_rest(pebble(seed, 14))
    # The sweep can miss the bottom of a sharp valley by 0.02 mm.
    assert least_rise(rest) == pytest.approx(rise_by_brute_force(rest), rel=0.03, abs=0.02)


def test_the_least_knock_need_not_be_towards_the_tip_angle():
    """Guards that come down after 9 degrees add nothing to the tilt that it survives, and half to the knock."""
    post, guards = Manifold.cube((20, 20.6, 200), True), Manifold.cube((50, 1, 1), True).translate((0, 0, -97.1))
    rest = at_rest(turned(arrays(post + guards), "z", 7))
    height = rest.extent.centre_height
    assert (rest.azimuth_deg % 180, least_rise(rest)) == pytest.approx((7, np.hypot(10.3, height) - height), rel=1e-3)


def test_a_weighted_ball_of_many_points_must_be_turned_upside_down():
    points = ball(subdivisions=5)[0] + [0, 0, 15]
    assert least_rise(judge_stability(points, np.eye(3), 5, 10)) == pytest.approx(30, rel=0.02)


@given(st.floats(0, 360))
def test_a_box_on_a_slope_falls_when_its_plumb_line_leaves_its_base(azimuth):
    rest = at_rest(turned(box(), "z", 13))
    cos, sin = np.abs([np.cos(np.radians(azimuth - 13)), np.sin(np.radians(azimuth - 13))])
    expected = np.degrees(np.arctan(1 / max(cos / 10, sin / 15) / 30))
    assert rest.feet.tilts_deg(np.array([azimuth])) == pytest.approx([expected])
    assert [roll_on_slope(rest, azimuth, expected + step).angle_deg > 10 for step in (-0.01, 0.01)] == [False, True]


@pytest.mark.parametrize("seed", range(5))
def test_the_tilt_table_goes_over_at_the_tip_angle(seed):
    rest = at_rest(pebble(seed, 200))
    points = rest.points @ rest.frame.T
    holding, falling = (roll_on_slope(rest, rest.azimuth_deg, rest.tip_angle_deg + step) for step in (-0.01, 0.01))
    assert holding.angle_deg <= 10 < falling.angle_deg
    assert transform_points(falling.motion, points)[:, 2].min() == pytest.approx(points[:, 2].min())
