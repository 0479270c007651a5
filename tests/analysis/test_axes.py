import numpy as np
import pytest
from manifold3d import CrossSection, JoinType, Manifold

from topple.analysis.shape.axes import axis_at
from topple.geometry.transforms import euler_matrix
from topple.solid.booleans import to_arrays


def plate():
    return Manifold.cube((100, 60, 10)) - Manifold.cylinder(30, 5, 5, 32).translate((30, 20, -10))


def rounded():
    return Manifold.extrude(CrossSection.square((100, 60)).offset(5, JoinType.Round, quality=32), 40)


@pytest.mark.parametrize(
    ("solid", "clicked", "through", "direction"),
    [
        (plate, (70, 2, 10), (0, 0, 10), (1, 0, 0)),
        (plate, (99, 30, 10), (100, 0, 10), (0, 1, 0)),
        (plate, (35, 20, 5), (30, 20, 0), (0, 0, 1)),
        (plate, (37, 20, 10), (30, 20, 0), (0, 0, 1)),
        (lambda: Manifold.cylinder(50, 10, 5, 24), (7.5, 0, 25), (0, 0, 0), (0, 0, 1)),
        (rounded, (103.5, 63.5, 20), (100, 60, 0), (0, 0, 1)),
    ],
    ids=["long edge", "short edge", "bore", "rim", "cone", "fillet"],
)
def test_a_point_gives_the_axis_of_its_edge_or_round_face(solid, clicked, through, direction):
    (vertices, faces), turn = to_arrays(solid()), euler_matrix((20, 35, 50))
    axis, _ = axis_at(vertices @ turn.T, faces, turn @ clicked)
    assert np.cross(axis.direction @ turn, direction) == pytest.approx([0, 0, 0], abs=1e-4)
    assert np.cross(axis.point @ turn - through, direction) == pytest.approx([0, 0, 0], abs=0.01)


def test_a_ball_has_no_axis():
    assert axis_at(*to_arrays(Manifold.sphere(10, 48)), np.array([6.0, 8, 0]))[0] is None
