import numpy as np
import pytest
from manifold3d import CrossSection, Manifold

from topple.solid.booleans import to_arrays
from topple.solid.sections import count_cuts, cross_sections, cut_faces


def test_a_finely_divided_section_keeps_its_area_and_its_spike():
    angles = np.linspace(0, 2 * np.pi, 4000, endpoint=False)
    outline = 10 * np.column_stack([np.cos(angles), np.sin(angles)])
    outline[1001] *= 1.5
    prism = to_arrays(CrossSection([outline]).extrude(1))
    (section,) = cross_sections(cut_faces(*prism, np.array([0.5])), 1, 0.002)
    assert (section.area(), section.bounds()[3]) == pytest.approx((100 * np.pi, 15), rel=1e-3)


@pytest.mark.parametrize(("segments", "error"), [(64, 0), (512, 0.05)])
def test_the_cuts_are_counted_or_closely_estimated(segments, error):
    ball, heights = to_arrays(Manifold.sphere(10, segments)), np.linspace(-9.9, 9.9, 38)
    assert count_cuts(*ball, heights) == pytest.approx(len(cut_faces(*ball, heights).plane), rel=error)
