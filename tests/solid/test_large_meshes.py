"""Meshes of many blocks, against methods that take the whole array at once."""

import numpy as np
import pytest

from topple.common import blocks
from topple.solid import rays
from topple.solid.edges import find_edges, side_vertices
from topple.solid.prisms import areas_and_volumes, moments
from topple.solid.weld import duplicate_vertices, weld


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(blocks, "core_count", lambda: 2)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)


def ring(steps=270):
    """A torus with radii of 3 and 1, in 2 steps^2 triangles."""
    around, across = np.indices((steps, steps)).reshape(2, -1) * 2 * np.pi / steps
    radii = 3 + np.cos(across)
    a = np.arange(steps**2).reshape(steps, steps)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    vertices = np.column_stack([radii * np.cos(around), radii * np.sin(around), np.sin(across)])
    return vertices, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("count", [30, 3000, 300_000])
def test_welding_keeps_the_first_vertex_at_each_position(kind, count):
    random = np.random.default_rng(count)
    cells = random.integers(0, round(count ** (1 / 3)), (count, 3))
    points = np.where(cells == 0, random.choice([0.0, -0.0], cells.shape), cells).astype(kind)
    firsts = np.sort(np.unique(cells @ [1, 1000, 1000_000], return_index=True)[1])
    vertices, faces = weld(points, np.arange(count).reshape(-1, 3))
    assert np.array_equal(vertices, points[firsts])
    assert np.array_equal(vertices[faces.ravel()], points)
    assert np.array_equal(duplicate_vertices(points), np.setdiff1d(np.arange(count), firsts))


def test_welding_finds_the_one_repeat_in_a_mesh_that_is_otherwise_welded():
    vertices, faces = ring()
    split = faces.copy()
    split[-1, -1] = len(vertices)
    for given in ((vertices, faces), (np.vstack([vertices, vertices[faces[-1, -1]]]), split)):
        for result, expected, source in zip(weld(*given), (vertices, faces), given, strict=True):
            assert np.array_equal(result, expected)
            assert not np.shares_memory(result, source)


@pytest.mark.parametrize("is_damaged", [False, True])
def test_edges_agree_with_counting_the_sides(is_damaged):
    faces = np.random.default_rng(1).permutation(ring()[1])
    if is_damaged:
        faces = np.vstack([faces[100:-100], faces[-100:, ::-1], faces[500:600]])
    tails, heads = side_vertices(faces, np.arange(faces.size))
    keys = np.minimum(tails, heads) * 10**6 + np.maximum(tails, heads)
    _, edge, degrees = np.unique(keys, return_inverse=True, return_counts=True)
    edges = find_edges(faces)
    assert np.array_equal(np.sort(np.append(edges.one, edges.other)), np.flatnonzero(degrees[edge] == 2))
    assert np.array_equal(edge[edges.one], edge[edges.other])
    assert np.array_equal(edges.clash, tails[edges.one] == tails[edges.other])
    assert np.array_equal(np.sort(edges.odd_sides), np.flatnonzero(degrees[edge] != 2))
    assert np.array_equal(edges.odd_degree, degrees[edge[edges.odd_sides]])


def test_integrals_match_a_torus_and_do_not_depend_on_the_number_of_threads(monkeypatch):
    mesh = ring()
    matrix, (areas, volumes) = moments(*mesh), areas_and_volumes(*mesh)
    assert matrix == pytest.approx(6 * np.pi**2 * np.diag([1, 4.875, 4.875, 0.25]), rel=1e-3, abs=1e-9)
    assert areas.sum() == pytest.approx(12 * np.pi**2, rel=1e-3)
    assert volumes.sum() == pytest.approx(matrix[0, 0], rel=1e-12)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert np.array_equal(moments(*mesh), matrix)


def test_rays_hit_the_same_faces_when_those_between_the_rays_are_passed_over(monkeypatch):
    vertices, faces = ring()
    quick = rays.cast(vertices, faces, 5000)
    monkeypatch.setattr(rays, "_BLOCK", len(faces))
    plain = rays.cast(vertices, faces, 5000)
    assert np.array_equal(quick.faces, plain.faces)
    assert np.array_equal(quick.points, plain.points)
    assert quick.inside(0).volumes.sum() == pytest.approx(6 * np.pi**2, rel=0.01)


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5], [3, 4, 5, 0, 1, 2], [0, 1, 2, 2, 4, 5]])
def test_as_many_vertices_as_corners_need_not_be_loose_triangles(order):
    vertices, faces = np.vstack([np.eye(3), np.eye(3) * [1, 1, 2]]), np.reshape(order, (2, 3))
    welded, renumbered = weld(vertices, faces)
    assert np.array_equal(welded[renumbered], vertices[faces])
    assert len(welded) == len(np.unique(vertices[order], axis=0))
