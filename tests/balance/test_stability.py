import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manifold3d import Manifold
from scipy.spatial import ConvexHull

import topple
from shapes import BOX_TIP_DEG, arrays, ball, box, leaning, pebble, turned
from topple.balance import settle
from topple.balance.polygons import convex_hull_2d
from topple.balance.stability import judge_stability
from topple.geometry.transforms import transform_points


def centred(mesh):
    return mesh[0] - topple.mass_properties(*mesh).center_of_mass


@pytest.mark.parametrize(
    ("offset", "verdict"), [(0, "stands"), (10, "stands"), (18, "precarious"), (-19.9, "precarious")]
)
@pytest.mark.parametrize("spin", [0, 37.3])
def test_a_flat_base_follows_the_closed_form(offset, verdict, spin):
    result = topple.check(turned(leaning(offset), "z", spin))
    assert result.verdict == verdict
    assert result.tip_angle_deg == pytest.approx(np.degrees(np.arctan((10 - abs(offset) / 2) / 30)), abs=1e-9)
    assert result.margin == pytest.approx(10 - abs(offset) / 2)
    assert len(result.support_polygon) == 4


def test_it_falls_the_way_that_it_leans():
    result = topple.check(leaning(30))
    assert (result.verdict, result.tip_angle_deg, result.falls_towards) == ("tips", None, "right (+X)")
    assert result.settle_angle_deg == pytest.approx(np.degrees(np.arctan(2)))
    assert result.margin == pytest.approx(-5)


@pytest.mark.parametrize(("lean", "verdict"), [(3, "stands"), (10, "stands"), (10.1, "tips")])
def test_a_box_rocks_back_within_the_lean_limit(lean, verdict):
    result = topple.check(turned(box(), "y", lean))
    assert (result.verdict, result.settle_angle_deg) == (verdict, pytest.approx(lean))
    assert result.tip_angle_deg in (None, pytest.approx(BOX_TIP_DEG))


@pytest.mark.parametrize(
    "mesh", [arrays(Manifold.cylinder(30, 0, 10, 24)), turned(box((20, 20, 20)), "x", 45), leaning(20)]
)
def test_a_perfect_balance_is_not_rest(mesh):
    assert topple.check(mesh).verdict == "tips"


@given(st.integers(0, 999))
def test_rounding_in_a_flat_base_changes_little(seed):
    vertices, faces = box()
    noise = 10.0 ** -(4 + seed % 6)
    vertices[:, 2] += np.random.default_rng(seed).normal(size=8) * noise
    # A slightly skew tilt reaches a raised corner late, which costs an angle of the order of its square root.
    assert topple.check((vertices, faces)).tip_angle_deg == pytest.approx(BOX_TIP_DEG, abs=12 * noise**0.5)


@pytest.mark.parametrize(
    ("up", "tip"), [("y", 10 / 15), ("-y", 10 / 15), ("x", 15 / 10), ("-x", 15 / 10), ("-z", 1 / 3)]
)
def test_any_axis_can_be_up(up, tip):
    result = topple.check(box(), up=up)
    assert result.tip_angle_deg == pytest.approx(np.degrees(np.arctan(tip)))
    axis = "xyz".index(up[-1])
    assert np.array(result.support_polygon)[:, axis] == pytest.approx([20, 30, 60][axis] * ("-" in up), abs=1e-9)


@given(st.integers(0, 9999))
def test_settling_ends_on_a_facet_under_the_centre_and_never_climbs(seed):
    points = centred(pebble(seed))
    stability = judge_stability(points, np.eye(3), 5, 0)
    hull, down = ConvexHull(points), -stability.end_frame[2]
    facet = (hull.equations[:, :3] @ down).argmax()
    assert hull.equations[facet, :3] == pytest.approx(down, abs=1e-8)
    assert (np.linalg.solve(points[hull.simplices[facet]].T, down) > 0).all()
    placements = [stability.placement(share) for share in np.linspace(0, 1, 25)]
    assert (np.diff([placement[2, 3] for placement in placements]) < 1e-9).all()
    assert [transform_points(placement, points)[:, 2].min() for placement in placements] == pytest.approx(
        [0] * 25, abs=1e-7
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_tip_angle_agrees_with_brute_force(seed):
    points = centred(pebble(seed, 200))
    stability = judge_stability(points, judge_stability(points, np.eye(3), 5, 10).end_frame, 5, 10)
    x, y, z = (points @ stability.end_frame.T).T
    rocks = np.radians(np.linspace(0.001, 10, 400))

    def survives(azimuth):
        ahead = x * np.cos(azimuth) + y * np.sin(azimuth)
        touching = (np.outer(np.sin(rocks), ahead) - np.outer(np.cos(rocks), z)).argmax(axis=1)
        return np.degrees(np.arctan2(ahead, -z)[touching] - rocks).max()

    assert survives(np.radians(stability.azimuth_deg)) == pytest.approx(stability.tip_angle_deg, abs=0.04)
    assert min(map(survives, np.radians(np.arange(0, 360, 0.5)))) > stability.tip_angle_deg - 0.04


def test_rolling_in_stages_gives_the_same_rest(monkeypatch):
    points = turned(ball(subdivisions=5), "xy", (5, 9))[0] * [1, 1.2, 1.4] + [1, 0.5, -2]
    staged = judge_stability(points, np.eye(3), 5, 10)
    monkeypatch.setattr(settle, "_MANY_POINTS", 10**9)
    assert staged.settle_angle_deg > 30
    assert staged.end_frame == pytest.approx(judge_stability(points, np.eye(3), 5, 10).end_frame, abs=1e-6)


@given(st.integers(0, 999), st.sampled_from([5, 60, 3000]))
def test_outlines_agree_with_qhull(seed, count):
    points = np.random.default_rng(seed).normal(size=(count, 2))
    assert sorted(convex_hull_2d(points)) == sorted(ConvexHull(points).vertices)
