import io

import numpy as np
import pytest
from PIL import Image

from shapes import ball
from topple.report.render import camera_rotation, render


def test_a_ball_is_a_disc_lit_from_the_upper_left():
    vertices, faces = ball(subdivisions=4)
    picture, _, pixel = render(vertices @ camera_rotation(-32, 19).T, faces, 100)
    image = np.array(Image.open(io.BytesIO(picture))).astype(float)
    assert image[..., 3].sum() / 255 * pixel**2 == pytest.approx(np.pi * 400, rel=0.01)
    assert image[30, 30, 0] > image[75, 60, 0] + 50
