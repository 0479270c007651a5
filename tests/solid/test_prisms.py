import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import topple
from shapes import box, flipped, pebble, soup
from topple.solid import weld


def by_tetrahedra(vertices, faces):
    """Volume, centre and inertia of a convex body, from tetrahedra about its mean vertex."""
    apex = vertices.mean(axis=0)
    corners = vertices[faces] - apex
    volumes, sums = np.abs(np.linalg.det(corners)) / 6, corners.sum(axis=1)
    centre = volumes @ sums / 4 / volumes.sum()
    second = (
        np.einsum("t,tci,tcj->ij", volumes, corners, corners) + np.einsum("t,ti,tj->ij", volumes, sums, sums)
    ) / 20
    second -= volumes.sum() * np.outer(centre, centre)
    return volumes.sum(), centre + apex, np.trace(second) * np.eye(3) - second


def test_a_skew_tetrahedron_has_its_centre_at_the_mean_of_its_corners():
    found = topple.mass_properties(
        [(0, 0, 0), (5, 0, 1), (0, 4, 2), (1, 1, 6)], [(0, 2, 1), (0, 1, 3), (1, 2, 3), (0, 3, 2)]
    )
    assert found.center_of_mass == pytest.approx([1.5, 1.25, 2.25], abs=1e-13)
    assert found.volume == pytest.approx(106 / 6)


@pytest.mark.parametrize("mesh", [box(), flipped(box()), soup(box())])
def test_a_box(mesh):
    found = topple.mass_properties(*mesh)
    assert (found.volume, found.area, found.confidence) == (
        pytest.approx(36000),
        pytest.approx(7200),
        "exact",
    )
    assert found.inertia == pytest.approx(np.diag([4500, 4000, 1300]) * 3000, abs=1e-6)


@given(st.integers(0, 999), st.integers(-8, 8), st.sampled_from([0, 1e3, 1e8]))
def test_exact_at_any_scale_and_offset(seed, exponent, offset):
    vertices, faces = pebble(seed)
    scale = 10.0**exponent
    vertices = (vertices + offset) * scale
    volume, centre, inertia = by_tetrahedra(vertices, faces)
    found = topple.mass_properties(vertices, faces)
    assert found.volume == pytest.approx(volume, rel=1e-12, abs=0)
    assert found.center_of_mass == pytest.approx(centre, rel=1e-14, abs=1e-12 * scale)
    assert np.abs(found.inertia - inertia).max() < 1e-11 * inertia.max()


def test_welding_is_exact_even_when_all_hashes_clash(monkeypatch):
    monkeypatch.setattr(weld, "_MIXER", np.uint64(0))
    vertices, faces = soup(box())
    vertices[0] = np.where(vertices[0] == 0, -0.0, vertices[0])
    welded, numbers = weld.weld(vertices, faces)
    assert len(welded) == 8
    assert (welded[numbers] == vertices[faces]).all()
