import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from topple.balance import polygons

ANGLES = np.arange(5000) * 2 * np.pi / 5000
OUTLINES = {
    "circle": (20 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])).astype(np.float32).astype(float),
    "grid": np.indices((60, 60)).reshape(2, -1).T.repeat(2, axis=0) - 70.0,
    "cloud": np.random.default_rng(0).normal(size=(9000, 2)),
    "shadowed arc": np.array([[x, x * x] for x in np.linspace(0, 1, 500)] + [[1.1, -50]]),
    "line": np.outer(np.arange(100), [1.0, 2.0]),
    "dot": np.ones((100, 2)),
}


@pytest.mark.parametrize("name", OUTLINES)
@pytest.mark.parametrize("tolerance", [0, 2e-5, 0.01])
def test_large_polygons_come_out_as_in_plain_python(name, tolerance, monkeypatch):
    points = OUTLINES[name]
    polygon = points[polygons.convex_hull_2d(points, tolerance)]
    margin = polygons.nearest_edge(polygon).margin
    monkeypatch.setattr(polygons, "_FEW", 10**9)
    assert polygon.tolist() == points[polygons.convex_hull_2d(points, tolerance)].tolist()
    assert margin == pytest.approx(polygons.nearest_edge(polygon).margin)


@pytest.mark.parametrize("seed", range(40))
def test_extremes_and_distances_hold_on_polygons_whose_sides_are_straight_but_for_rounding(seed):
    rng = np.random.default_rng(seed)
    turn = Rotation.from_rotvec([0, 0, rng.uniform(0, 7)]).as_matrix()[:2, :2]
    grid = np.indices((12, 1 + seed % 2 * 5)).reshape(2, -1).T
    polygon = (points := grid @ turn)[polygons.convex_hull_2d(points)]
    angles = rng.uniform(-7, 7, 200)
    reaches = polygon @ [np.cos(angles), np.sin(angles)]
    assert reaches[polygons.extreme_corners(polygon, angles), range(200)] == pytest.approx(reaches.max(axis=0))
    probes = rng.integers(-5, 20, (300, 2))
    true = np.hypot(*(probes - probes.clip(0, grid.max(axis=0))).T)
    assert (polygons.distances_beyond(polygon, probes @ turn) >= true - 1e-9).all()
