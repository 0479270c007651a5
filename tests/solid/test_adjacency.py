import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

import topple
from shapes import ball, pebble


def adjacency(vertices, faces):
    matrix = np.zeros((len(vertices),) * 2, int)
    matrix[faces, np.roll(faces, 1, axis=1)] = 1
    return matrix


def cycles(faces):
    return {tuple(np.roll(face, -face.argmin())) for face in np.asarray(faces)}


@given(st.integers(0, 999))
def test_faces_are_recovered_however_many_waists_there_are(seed):
    """A peak on a face leaves that face's three points mutually adjacent, with no face between them."""
    chance, (vertices, faces) = np.random.default_rng(seed), pebble(seed, 8)
    for _ in range(seed % 12):
        a, b, c = faces[index := chance.integers(len(faces))]
        peak = len(vertices)
        vertices = np.vstack([vertices, vertices[[a, b, c]].mean(axis=0) * 1.02])
        faces = np.vstack([np.delete(faces, index, 0), [[a, b, peak], [b, c, peak], [c, a, peak]]])
    assert cycles(topple.faces_from_adjacency(vertices, adjacency(vertices, faces))) == cycles(faces)


def test_a_ring_and_a_ball():
    ring = trimesh.creation.torus(10, 3, 8, 3)
    for vertices, faces in ((ring.vertices, ring.faces), ball(subdivisions=1)):
        assert cycles(topple.faces_from_adjacency(vertices, adjacency(vertices, faces))) == cycles(faces)


@pytest.mark.parametrize(
    ("matrix", "word"), [(np.ones((7, 7)), "ambiguous"), (np.eye(7, k=1), "two triangles"), (np.ones((3, 7)), "shape")]
)
def test_what_cannot_be_decided_is_said(matrix, word):
    with pytest.raises(topple.ToppleError, match=word):
        topple.faces_from_adjacency(np.random.default_rng(0).normal(size=(7, 3)), matrix)
