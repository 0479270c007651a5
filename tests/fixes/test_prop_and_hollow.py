import math

import numpy as np
import pytest
import trimesh
from scipy.spatial import KDTree

import topple
from shapes import ball, box, leaning, pebble, together
from topple.solid.build import solidify
from topple.solid.depths import measure_depths

GALLOWS = together(box((20, 30, 60)), box((90, 30, 15), (0, 0, 50)))


def test_a_prop_is_one_closed_strut_that_holds_the_overhang(tmp_path):
    fixed = topple.fix(GALLOWS, "prop", tmp_path / "out.stl", min_angle_deg=10)
    result, mesh = topple.check(tmp_path / "out.stl"), trimesh.load_mesh(tmp_path / "out.stl")
    assert (result.is_steady, mesh.is_watertight, mesh.body_count) == (True, True, 1)
    assert 10 <= result.tip_angle_deg < 16
    assert 0 < result.volume - topple.check(GALLOWS).volume < 0.02 * result.volume
    assert fixed.description.startswith("A prop, 2 mm thick")


def test_a_prop_goes_where_it_is_asked_to():
    moved = GALLOWS[0] + [100, 0, 5], GALLOWS[1]
    fixed = topple.fix(moved, "prop", prop_at=(180, 15, 55))
    feet = fixed.vertices[(fixed.vertices[:, 2] < 1e-6) & (fixed.vertices[:, 0] > -20)]
    assert feet[:, :2].mean(axis=0) == pytest.approx([35, 0], abs=3)


def test_a_rod_is_weighed_but_not_written_and_its_socket_is_wider(tmp_path):
    fixed = topple.fix(GALLOWS, "prop", tmp_path / "out.stl", prop_rod_mm=4)
    cut = float(fixed.description.partition("Cut ")[2].split()[0])
    socket = topple.check(GALLOWS).volume - trimesh.load_mesh(tmp_path / "out.stl").volume
    assert socket == pytest.approx(math.pi * 2.1**2 * (cut - 50), rel=0.03)
    assert fixed.added_g == pytest.approx((math.pi * 4 * cut * 1.18 - socket * 1.24) / 1000, rel=0.02)
    assert (fixed.reached, "not in the file" in fixed.file_notes[0]) == (True, True)


@pytest.mark.parametrize("seed", range(3))
def test_the_inner_surface_is_closed_and_keeps_the_wall_everywhere(seed):
    outside = trimesh.Trimesh(*together(pebble(seed)))
    outside.apply_scale(60 / outside.scale)
    grid = measure_depths(solidify(outside.vertices, outside.faces), 2)
    inner = trimesh.Trimesh(*grid.surface_at(grid.level_for(2)), process=False)
    assert (inner.is_watertight, inner.is_winding_consistent, inner.volume > 0) == (True, True, True)
    below_faces = (outside.triangles[:, 0] * outside.face_normals).sum(1) - inner.vertices @ outside.face_normals.T
    assert 2 <= below_faces.min(axis=1).min() <= below_faces.min(axis=1).max() < 2.6


def test_a_hollow_leaves_the_outside_as_it_was(tmp_path):
    assert topple.fix(leaning(22), "hollow", tmp_path / "out.stl", min_angle_deg=4, hollow_wall_mm=2).reached
    outside, cavity = sorted(trimesh.load_mesh(tmp_path / "out.stl").split(), key=lambda shell: -shell.volume)
    assert (outside.volume, len(outside.faces), cavity.volume < -3000) == (pytest.approx(36000), 12, True)
    assert KDTree(outside.sample(200_000)).query(cavity.vertices)[0].min() >= 2
    assert topple.check(tmp_path / "out.stl").tip_angle_deg >= 4


def test_a_resin_hollow_drains_through_two_holes():
    fixed = topple.fix(leaning(22), "hollow", material="resin", min_angle_deg=4)
    mesh = trimesh.Trimesh(fixed.vertices, fixed.faces, process=False)
    assert (fixed.reached, mesh.body_count, mesh.euler_number) == (True, 1, 0)  # Two holes into one space: a torus.


@pytest.mark.parametrize("infill", [None, 15])
def test_a_hollow_print_is_solid_around_its_cavity(tmp_path, infill):
    fixed = topple.fix(leaning(22), "hollow", tmp_path / "out.3mf", infill_percent=infill, min_angle_deg=4)
    assert (fixed.result.infill_percent, topple.check(tmp_path / "out.3mf").infill_percent) == (100, 100)


def test_what_is_too_thin_is_not_hollowed():
    fixed = topple.fix(ball(1), "hollow")
    assert (fixed.reached, fixed.description.startswith("It is nowhere thick enough")) == (False, True)
    assert np.isfinite(fixed.vertices).all()
