"""Parts that are measured together each get their own figures."""

import numpy as np
import pytest
import trimesh

from topple.analysis.shape.part_shapes import measure_parts
from topple.solid.prisms import centre_of_mass, inertia_tensor, point_moments


def measured(*meshes):
    whole = trimesh.util.concatenate(meshes)
    ends = np.cumsum([len(each.faces) for each in meshes])
    return list(measure_parts(np.array(whole.vertices), np.split(np.array(whole.faces), ends[:-1])))


def test_closed_parts_of_any_size_and_either_way_round_agree_with_trimesh():
    random = np.random.default_rng(0)
    meshes = [trimesh.creation.icosphere(level) for level in (0, 1, 6, 2, 0)] + [trimesh.creation.cone(1, 3)]
    meshes = [trimesh.Trimesh(m.vertices @ (np.eye(3) + random.random((3, 3)) / 3) + 90, m.faces) for m in meshes]
    inverted = trimesh.Trimesh(meshes[-1].vertices, meshes[-1].faces[:, ::-1])
    for shape, mesh in zip(measured(*meshes, inverted), [*meshes, meshes[-1]], strict=True):
        assert shape.is_closed
        assert (shape.moments[0, 0], shape.area) == pytest.approx((mesh.volume, mesh.area))
        assert centre_of_mass(shape.moments) == pytest.approx(mesh.center_mass)
        assert inertia_tensor(shape.moments) == pytest.approx(mesh.moment_inertia, abs=1e-4)


def test_an_open_part_is_a_point_and_a_sheet_has_no_volume():
    box = trimesh.creation.box(bounds=[[0, 0, 0], [2, 2, 2]])
    is_top = box.face_normals[:, 2] > 0.5
    cup, lid = measured(*(trimesh.Trimesh(box.vertices, box.faces[rows]) for rows in (~is_top, is_top)))
    # The cup's surface has its middle at a height of 0.8, so a pyramid of 1.6 is missing under the rim.
    height = (8 * 1 - 1.6 * 1.7) / 6.4
    assert cup.moments == pytest.approx(point_moments(np.array([[1, 1, height]]), np.array([6.4])))
    assert not (cup.is_closed or lid.is_closed or lid.moments.any())
    assert lid.middle == pytest.approx([1, 1, 2])
