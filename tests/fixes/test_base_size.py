import numpy as np
import pytest
from manifold3d import Manifold

from shapes import arrays
from topple.fixes.base_shapes import enclosing_centre
from topple.fixes.options import FixOptions
from topple.fixes.soles import find_soles
from topple.studies.evaluate import evaluate_study, open_study
from topple.studies.fixing import editable_for, run_fix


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


@pytest.mark.parametrize("seed", range(8))
def test_no_circle_about_another_centre_is_smaller(seed):
    chance = np.random.default_rng(seed)
    points = chance.normal(size=(seed**2 + 1, 2)).round(seed % 3)  # Rounded ones repeat, and lie in line.
    centre = enclosing_centre(points)
    others = centre + chance.normal(size=(2000, 2)) * 10 ** chance.uniform(-4, 0, (2000, 1))
    radii = np.linalg.norm(points - np.vstack([centre, others])[:, None], axis=2).max(axis=1)
    assert radii[0] <= radii.min() + 1e-9


def test_a_fine_mesh_has_the_soles_of_a_coarse_one():
    figure = Manifold.cube((40, 14, 40)).translate((0, 0, 60)) + Manifold.cube((8, 8, 60))
    figure += Manifold.cube((8, 8, 58)).translate((32, 0, 2))
    coarse, fine = (
        editable_for(evaluate_study(*open_study(arrays(each), {}))) for each in (figure, figure.refine_to_length(0.3))
    )
    assert fine.whole.is_large
    wanted, found = (find_soles(each, 1, 0.045) for each in (coarse, fine))
    assert (found.sink, *np.ptp(found.hull, axis=0)) == pytest.approx((wanted.sink, 40, 8))


def test_wings_do_not_widen_a_base():
    assert base_under(24, 170) == pytest.approx(base_under(24, 30))


def test_a_wide_stance_gets_an_oval_that_is_little_wider():
    length, width = base_under(60, 30)
    assert 60 < length <= 70
    assert width < 0.7 * length
