import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manifold3d import Manifold
from scipy.sparse.csgraph import connected_components

from shapes import arrays, box, flipped, pebble, together
from topple.solid.build import solidify
from topple.solid.contacts import join_touching


def hull(mesh):
    return Manifold.hull_points(mesh[0])


@pytest.mark.parametrize(("bottom", "top", "pieces"), [(0.5, 20.5, 1), (1, 20, 1), (0.5, 19.9, 2), (1.1, 19.9, 402)])
def test_thin_pillars_join_two_slabs_if_they_reach_them(bottom, top, pieces):
    pillars = [box((0.05, 0.05, top - bottom), (5 * i + 1, 5 * j + 1, bottom)) for i, j in np.ndindex(20, 20)]
    solid = solidify(*together(box((100, 100, 1)), box((100, 100, 5), (0, 0, 20)), *pillars))
    assert solid.pieces == pieces
    assert any("separate pieces" in finding.text for finding in solid.findings) == (pieces > 1)


def test_pieces_are_numbered_by_volume_and_keep_their_cavities():
    bubble, rattle = flipped(box((0.1,) * 3, (1, 1, 1))), box((2, 2, 2), (9, 9, 30))
    solid = solidify(*together(box((5, 5, 5), (50, 0, 0)), box(), bubble, flipped(box((10,) * 3, (5, 5, 25))), rattle))
    volumes = np.bincount(solid.piece[solid.shell], np.linalg.det(solid.vertices[solid.faces]) / 6)
    assert volumes == pytest.approx([36000 - 1000 - 0.001, 125, 8], abs=1e-6)


def test_interlocked_rings_are_two_pieces():
    ring = Manifold.cylinder(2, 10, 10, 24, center=True) - Manifold.cylinder(2, 8, 8, 24, center=True)
    assert solidify(*together(arrays(ring), arrays(ring.rotate((90, 0, 0)).translate((9, 0, 0))))).pieces == 2


@given(st.integers(0, 9999))
def test_contacts_are_those_that_booleans_find(seed):
    chance = np.random.default_rng(seed)
    parts = [(v + chance.uniform(0, 70, 3), f) for v, f in (pebble(seed + i, 10) for i in range(8))]
    solids = [hull(part) for part in parts]
    cross = [[not any(s.is_empty() for s in (a ^ b, a - b, b - a)) for a in solids] for b in solids]
    expected = connected_components(np.array(cross), directed=False)[1]
    found = join_touching(*together(*parts), np.repeat(np.arange(8), [len(f) for _, f in parts]), 1e-5)
    assert ((found[:, None] == found) == (expected[:, None] == expected)).all()
