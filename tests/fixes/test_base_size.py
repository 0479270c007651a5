import numpy as np
import pytest
from manifold3d import Manifold

from shapes import arrays
from topple.fixes.base_shapes import enclosing_centre
from topple.fixes.options import FixOptions
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import run_fix


def base_under(stance, wings):
    figure = Manifold.cube((stance, 14, 50), True).translate((0, 0, 75))
    figure += Manifold.cube((wings, 3, 3), True).translate((0, 0, 90))
    for side in (-1, 1):
        figure += Manifold.cube((8, 8, 60), True).translate((side * (stance / 2 - 4), 0, 30))
    opened = open_study(arrays(figure), {"up": "z", "units": "mm", "min_angle_deg": 10})
    proposal = run_fix(evaluate_study(*opened), "base", FixOptions()).proposal
    assert proposal.reaches
    return np.ptp(proposal.fix.outline, axis=0)


def test_the_stances_middle_is_that_of_the_smallest_circle():
    assert enclosing_centre(np.array([[-4, -3], [4, -3], [0, 5], [1, 1.0]]) + 7) == pytest.approx([7, 7], abs=0.01)


def test_wings_do_not_widen_a_base():
    assert base_under(24, 170) == pytest.approx(base_under(24, 30))


def test_a_wide_stance_gets_an_oval_that_is_little_wider():
    length, width = base_under(60, 30)
    assert 60 < length <= 70
    assert width < 0.7 * length
