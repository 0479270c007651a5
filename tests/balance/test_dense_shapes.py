"""The short cuts for finely meshed shapes give the answers of closed forms and of the long way round."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from rolling_oracle import tilt_that_topples
from topple.balance import basins, hull, tilt
from topple.balance.poses import find_poses
from topple.balance.stability import judge_stability
from topple.balance.tilt import AZIMUTHS_DEG, find_support_hull


def ring(count, radius, z):
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles), np.full(count, float(z))])


def cone(count):
    return np.vstack([ring(count, 20, -15), [0, 0, 45]])


def ellipsoid(count, radii):
    z, angles = np.linspace(-1, 1, count), np.arange(count) * np.pi * (3 - 5**0.5)
    return np.column_stack([np.sqrt(1 - z * z) * np.cos(angles), np.sqrt(1 - z * z) * np.sin(angles), z]) * radii


def lying_cylinder(count):
    return np.vstack([ring(count, 10, z) for z in (-30, -7, 12, 30)])[:, [2, 0, 1]]


BODIES = {
    "cone": cone(3000),
    "chamfered": np.vstack([ring(900, 10, -20), ring(700, 15, -19.6), ring(800, 30, -12), [0, 0, 40]]) - [2, 1, 0],
    "lying": lying_cylinder(400),
    "smooth": ellipsoid(12_000, [30, 25, 8]) - [1, 2, 0],
    "outrigger": np.vstack([ring(4, 5, -20), [[40, 3, -17], [0, 0, 30]]]),
    "blade": np.array(
        [[x, 0, -20] for x in range(-9, 10, 3)] + [[30, 0, -19], [0, 9, -19.9], [0, -9, -19.9], [0, 0, 9]]
    ),
}


@pytest.mark.parametrize("name", BODIES)
@pytest.mark.parametrize("seed", range(3))
def test_tip_angles_agree_with_rolling_in_small_steps(name, seed):
    turn = Rotation.random(rng=seed).as_matrix() if seed else np.eye(3)
    points = BODIES[name] @ turn
    points = points.astype(np.float32).astype(float) if seed == 2 else points
    frame, azimuths = judge_stability(points, turn, 5, 10).end_frame, np.arange(7.0, 360, 72)
    found = find_support_hull(points, frame, np.radians(10)).tilts_deg(azimuths)
    for azimuth, tilt_deg in zip(azimuths, found, strict=True):
        assert tilt_that_topples(points @ frame.T, azimuth) == pytest.approx(tilt_deg, abs=0.05)


def test_a_flat_foot_needs_no_hull(monkeypatch):
    monkeypatch.delattr("scipy.spatial.ConvexHull")
    points = np.vstack([cone(15_000), ring(100, 19, -14)])
    expected = np.degrees(np.arctan(20 * np.cos(np.pi / 15_000) / 15))
    assert judge_stability(points, np.eye(3), 5, 10).tip_angle_deg == pytest.approx(expected, abs=1e-9)


def test_a_fine_cone_lands_on_its_base_by_its_solid_angle_in_little_memory():
    tracemalloc.start()
    try:
        downs, shares = basins.find_basins(cone(15_000))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert shares[downs[:, 2] < -0.999].sum() == pytest.approx((1 - 15 / 25) / 2, abs=1e-5)
    assert peak < 100e6


@pytest.mark.parametrize("centre", [(0, 0, 0), (3, 1, 25), (6, -2, -10), (0.1, 0, 42)])
def test_looking_up_an_edge_gives_the_basins_of_trying_each(centre, monkeypatch):
    points = np.vstack([cone(300), ellipsoid(300, [22, 9, 12]) - [0, 0, 8]]) - centre
    monkeypatch.setattr(basins, "_HUB", 10**9)
    tried = basins.find_basins(points)
    monkeypatch.setattr(basins, "_HUB", 5)
    monkeypatch.setattr(basins, "_BATCH", 50)
    looked_up = basins.find_basins(points)
    assert looked_up.downs == pytest.approx(tried.downs)
    assert looked_up.probabilities == pytest.approx(tried.probabilities, abs=1e-7)


@pytest.mark.parametrize("radii", [(30, 20, 12), (30, 20, 0.5)])
def test_thinning_a_dense_hull_moves_no_probability_by_a_hundredth(radii, monkeypatch):
    """The body is small, to be quick, so the limits are scaled: it is cut back ten times as far as a real one."""
    points = np.minimum(ellipsoid(6000, radii), [24, 99, 99]) + np.multiply(radii, [0.05, 0.1, 0.15])
    exact = find_poses(points, 10)
    monkeypatch.setattr(hull, "_DENSE_COUNT", hull._DENSE_COUNT / 10)
    monkeypatch.setattr(hull, "_COARSENESS", hull._COARSENESS * 10)
    assert len(hull.thin_dense_hull(points)) < len(points) / 2
    thinned = find_poses(points, 10)
    for pose in exact:
        same = [other for other in thinned if np.dot(other.down, pose.down) > np.cos(np.radians(3))]
        assert sum(other.probability for other in same) == pytest.approx(pose.probability, abs=0.01)


def test_hull_vertices_are_picked_unless_the_hull_is_dense():
    cloud = np.random.default_rng(0).normal(size=(60_000, 3))
    assert hull.hull_vertex_indices(cloud).tolist() == ConvexHull(cloud).vertices.tolist()
    assert len(hull.hull_vertex_indices(np.vstack([ellipsoid(60_000, 9), cloud[:100]]))) == 60_100


@pytest.mark.parametrize("seed", range(3))
def test_points_that_a_near_one_keeps_off_the_floor_change_no_tip_angle(monkeypatch, seed):
    points = ellipsoid(60_000, [40, 35, 8])
    points[:, 2] += 0.8 * np.sin(points[:, 0] / 2 + seed) * np.cos(points[:, 1] / 3)
    quick = judge_stability(points, np.eye(3), 5, 10).feet
    monkeypatch.setattr(tilt, "_MANY_POINTS", len(points))
    plain = judge_stability(points, np.eye(3), 5, 10).feet
    assert len(quick.points) > 2000
    assert quick.tilts_deg(AZIMUTHS_DEG) == pytest.approx(plain.tilts_deg(AZIMUTHS_DEG), abs=1e-6)
