"""Meshes for tests, as (vertices, faces), and files made from them."""

import numpy as np
import trimesh
from manifold3d import Manifold
from scipy.spatial.transform import Rotation

BOX_TIP_DEG = np.degrees(np.arctan(10 / 30))


def arrays(solid):
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts).astype(np.int64)


def box(size=(20, 30, 60), at=(0, 0, 0)):
    return arrays(Manifold.cube(size).translate(at))


def ball(radius=20, at=(0, 0, 0), subdivisions=3):
    mesh = trimesh.creation.icosphere(subdivisions, radius)
    return np.array(mesh.vertices) + at, np.array(mesh.faces)


def leaning(offset):
    """The box with its top pushed `offset` along x, which moves its centre by half as much."""
    vertices, faces = box()
    return vertices + np.outer(vertices[:, 2] / 60, [offset, 0, 0]), faces


def pebble(seed, count=30):
    return arrays(Manifold.hull_points(np.random.default_rng(seed).normal(size=(count, 3)) * [14, 10, 6]))


def flipped(mesh):
    return mesh[0], mesh[1][:, ::-1]


def together(*meshes):
    offsets = np.cumsum([0] + [len(vertices) for vertices, _ in meshes])
    return np.vstack([v for v, _ in meshes]), np.vstack(
        [f + offset for (_, f), offset in zip(meshes, offsets, strict=False)]
    )


def soup(mesh):
    return mesh[0][mesh[1]].reshape(-1, 3), np.arange(mesh[1].size).reshape(-1, 3)


def without(mesh, unwanted):
    """The mesh less the faces whose corners (n, 3, 3) the function picks."""
    return mesh[0], mesh[1][~unwanted(mesh[0][mesh[1]])]


def close_call():
    """A leaning box with no top, which only just stands, and would not if the missing top bulged."""
    return without(leaning(14.7), lambda corners: (corners[..., 2] == 60).all(axis=1))


def turned(mesh, axes, degrees):
    return Rotation.from_euler(axes, degrees, degrees=True).apply(mesh[0]), mesh[1]


def write(path, mesh, **options):
    """With trimesh, whose writers share nothing with Topple's readers."""
    trimesh.Trimesh(*mesh, process=False).export(path, **options)
    return path
