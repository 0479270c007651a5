import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manifold3d import CrossSection
from scipy.spatial.transform import Rotation
from trimesh.remesh import subdivide

import topple
from shapes import arrays, box, flipped, soup, together


def hollow_tower(wall):
    """A closed sheet-metal box, 1 m tall."""
    return together(box((300, 300, 1000)), flipped(box(np.array([300, 300, 1000]) - 2 * wall, (wall,) * 3)))


def panel(wall):
    return box((400, wall, 1000))


def cup(wall):
    outline = [(0, 0), (150, 0), (200, 1000), (200 - wall, 1000), (150 - wall, wall), (0, wall)]
    return arrays(CrossSection([outline]).revolve(12))


def cracked(mesh, patch, width, chance):
    """Each patch of faces is moved as a whole, by up to `width` along each axis."""
    vertices, faces = soup(mesh)
    return vertices + chance.uniform(-width, width, (patch.max() + 1, 3))[np.repeat(patch, 3)], faces


def flat_patches(mesh):
    a, b, c = mesh[0][mesh[1]].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    planes = np.column_stack([normals, (normals * a).sum(axis=1)]).round(4) + 0.0
    return np.unique(planes, axis=0, return_inverse=True)[1].ravel()


@pytest.mark.parametrize("shape", [hollow_tower, panel, cup])
@pytest.mark.parametrize("patches", ["flat", "triangles", "random"])
@given(seed=st.integers(0, 9999))
def test_seams_far_narrower_than_the_thinnest_wall_never_change_the_answer(shape, patches, seed):
    chance = np.random.default_rng(seed)
    wall, share = 10 ** chance.uniform(-1, 0.5), 10 ** chance.uniform(-4, -2.3)
    whole = shape(wall)
    count = len(whole[1])
    patch = {"flat": flat_patches(whole), "triangles": np.arange(count), "random": chance.integers(0, 4, count)}
    whole = Rotation.random(rng=chance).apply(whole[0]), whole[1]
    expected = topple.mass_properties(*whole)
    found = topple.mass_properties(*cracked(whole, patch[patches], share * wall, chance))
    # Each face of a wall moves by up to √3 times the width. What is left is the rounding of the weld.
    assert found.volume == pytest.approx(expected.volume, rel=4 * share + 1e-3)
    assert found.center_of_mass == pytest.approx(expected.center_of_mass, abs=1000 * (4 * share + 1e-3))
    assert found.confidence != "uncertain"


@pytest.mark.parametrize("shape", [hollow_tower, panel, cup])
@given(seed=st.integers(0, 9999))
def test_nor_do_narrow_seams_between_faces_that_are_meshed_apart(shape, seed):
    chance = np.random.default_rng(seed)
    wall = 10 ** chance.uniform(-1, 0.5)
    whole, parts = shape(wall), []
    patch = flat_patches(whole)
    for number in range(patch.max() + 1):
        part = whole[0] + chance.uniform(-1e-3, 1e-3, 3) * wall, whole[1][patch == number]
        for _ in range(chance.integers(3)):
            part = subdivide(*part)
        parts.append(part)
    found = topple.mass_properties(*together(*parts))
    assert found.volume == pytest.approx(topple.mass_properties(*whole).volume, rel=0.01)


def test_a_leaning_sheet_metal_tower_with_seams_stands_on_its_plinth():
    vertices, faces = hollow_tower(0.4)
    tower, plinth = (vertices + np.outer(vertices[:, 2], [0.36, 0, 0]), faces), box((300, 300, 30), (0, 0, -29.8))
    whole = topple.check(together(tower, plinth))
    found = topple.check(together(cracked(tower, flat_patches(tower), 1e-3, np.random.default_rng(0)), plinth))
    assert (found.verdict, found.confidence) == ("stands", "repaired")
    assert (found.volume, found.tip_angle_deg) == pytest.approx((whole.volume, whole.tip_angle_deg), rel=2e-3)


def test_a_weld_that_moves_the_result_much_is_uncertain():
    """The two large faces of a panel lie well outside its narrow ones, so the weld makes it thinner."""
    vertices, faces = soup(panel(1))
    across = vertices[faces][..., 1]
    vertices[:, 1] += np.repeat(np.where(np.ptp(across, axis=1) == 0, across[:, 0] - 0.5, 0), 3) * 0.4
    found = topple.mass_properties(vertices, faces)
    assert found.confidence == "uncertain"
    assert "cracks are wide" in found.warnings[0]
