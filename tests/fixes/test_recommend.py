import pytest

import topple
from shapes import box, leaning, turned


def test_a_figure_that_falls_gets_a_base_and_loses_nothing():
    fixed = topple.fix(leaning(30), "auto", min_angle_deg=10)
    assert (fixed.reached, "base" in fixed.description) == (True, True)
    assert fixed.result.volume > topple.check(leaning(30)).volume


def test_a_sole_that_is_slightly_off_is_only_trimmed():
    fixed = topple.fix(turned(box((20, 20, 100)), "y", 3.5), "auto", min_angle_deg=10)
    assert (fixed.reached, "trim" in fixed.description) == (True, True)
    assert fixed.result.volume == pytest.approx(40_000, rel=0.02)


def test_a_model_that_stands_is_left_alone_unless_a_base_is_asked_for():
    assert topple.fix(box(), "auto").added_g == 0
    assert topple.fix(box(), "auto", base_shape="hex").description.startswith("A hexagonal base")


def test_it_is_not_joined_with_other_methods():
    with pytest.raises(topple.ToppleError, match="give it alone"):
        topple.fix(box(), "auto+base")
