import numpy as np
import trimesh

from topple.solid.paint import CLAY, Image, Paint, transfer_paint
from topple.solid.surface import make_surface

IMAGE = Image(np.zeros((1, 1, 4), np.uint8))


def mapped(vertices, faces, offsets=0):
    """Paint whose texture coordinates are x and y."""
    uv = (vertices[faces][..., :2] + offsets).astype(np.float32)
    return Paint(np.full((len(faces), 3, 4), 255, np.uint8), uv, np.zeros(len(faces), int), (IMAGE,))


def test_paint_passes_to_smaller_shuffled_and_flipped_triangles_but_not_to_new_ones():
    ball, chance = trimesh.creation.icosphere(1), np.random.default_rng(0)
    finer = ball.subdivide().subdivide()
    vertices = np.vstack([finer.vertices, np.eye(3) * 3])
    faces = np.vstack([chance.permutation(finer.faces)[:, ::-1], len(finer.vertices) + np.arange(3)])
    paint = transfer_paint(mapped(ball.vertices, ball.faces), (ball.vertices, ball.faces), (vertices, faces))
    assert np.allclose(paint.uv[:-1], vertices[faces[:-1]][..., :2], atol=1e-5)
    assert paint.image.tolist() == [0] * len(finer.faces) + [-1]
    assert (paint.colours[-1] == CLAY).all()


def test_of_a_face_with_a_colour_on_each_side_the_outer_is_shown():
    ball = trimesh.creation.icosphere(2)
    order = np.random.default_rng(0).permutation(2 * len(ball.faces))
    both, is_outer = np.vstack([ball.faces, ball.faces[:, ::-1]])[order], order < len(ball.faces)
    paint = Paint.plain(np.where(is_outer[:, None], 200, 10).repeat(4, axis=1).astype(np.uint8))
    assert (transfer_paint(paint, (ball.vertices, both), (ball.vertices, both[: len(ball.faces)])).colours == 200).all()


def test_a_coarse_surface_keeps_its_texture_in_place_and_its_seams():
    ball = trimesh.creation.icosphere(5)
    offsets = 10.0 * (ball.triangles_center[:, 2] > 0.3)[:, None, None]
    surface = make_surface(ball.vertices, ball.faces, 2000, mapped(ball.vertices, ball.faces, offsets))
    assert len(surface.faces) < 3000
    errors = (surface.coat.uv - surface.positions[:, :2])[surface.faces]
    patches = 10 * np.round(errors[:, :1, :1] / 10)
    assert set(patches.ravel()) == {0, 10}
    assert np.abs(errors - patches).max() < 0.1
