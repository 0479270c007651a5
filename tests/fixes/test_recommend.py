import math

import numpy as np
import pytest

import topple
from shapes import ball, box, leaning, together, turned


def animal(*legs):
    """A body 120 long and 16 wide, on legs at these places along it."""
    return together(box((120, 16, 22), (0, 0, 30)), *(box((6, 4, 31), (x, 6, 0)) for x in legs))


DOG = animal(15, 99)
BUST = together(box((50, 14, 30), (-25, -7, 0)), box((14, 14, 22), (-7, -7, 29)), box((34, 40, 50), (-17, -30, 50)))


def underside(fixed):
    return fixed.vertices[fixed.vertices[:, 2] < 1e-6, :2]


def test_a_figure_that_falls_gets_a_base_and_loses_nothing():
    fixed = topple.fix(leaning(30), "auto", min_angle_deg=10)
    assert (fixed.reached, "base" in fixed.description) == (True, True)
    assert fixed.result.volume > topple.check(leaning(30)).volume


def test_a_sole_that_is_slightly_off_is_only_trimmed():
    fixed = topple.fix(turned(box((20, 20, 100)), "y", 3.5), "auto", min_angle_deg=10)
    assert (fixed.reached, "trim" in fixed.description) == (True, True)
    assert fixed.result.volume == pytest.approx(40_000, rel=0.02)


def test_a_model_that_stands_is_left_alone_unless_something_is_asked_for():
    assert topple.fix(box(), "auto").added_g == 0
    assert topple.fix(box(), "auto", base_shape="hex").description.startswith("A hexagonal base")
    assert "prop" in topple.fix(box((30, 30, 60)), "auto", prop_at=(30, 15, 40)).description


def test_it_is_not_joined_with_other_methods():
    with pytest.raises(topple.ToppleError, match="give it alone"):
        topple.fix(box(), "auto+base")


@pytest.mark.parametrize("heading", [0, 35, 90])
def test_a_long_animal_gets_a_light_oval_that_lies_along_it(heading):
    fixed = topple.fix(turned(DOG, "z", heading), "auto", min_angle_deg=10)
    cos, sin = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    along, across = np.ptp(underside(fixed) @ [[cos, -sin], [sin, cos]], axis=0)
    assert (fixed.reached, "oval" in fixed.description, "prop" in fixed.description) == (True, True, False)
    assert along > 90 > 2 * across - 10
    assert fixed.added_g < 0.3 * topple.check(DOG).mass_g


def test_an_animal_that_would_hang_from_one_leg_gets_a_strut_too():
    assert "A prop" in topple.fix(animal(10), "auto", min_angle_deg=10).description


def test_a_given_size_is_still_round():
    assert np.ptp(underside(topple.fix(DOG, "base", base_size_mm=110)), axis=0) == pytest.approx([110, 110])


def test_a_bust_gets_a_plinth_under_the_whole_of_its_chest():
    fixed = topple.fix(BUST, "base", min_angle_deg=10)
    assert "plinth" in fixed.description
    assert fixed.result.size[2] > 109
    assert np.ptp(underside(fixed), axis=0).min() > math.hypot(50, 14)


@pytest.mark.parametrize(("model", "size"), [(box((5, 5, 50)), [25, 25]), (DOG, [60, 35]), (ball(), [25, 25])])
def test_a_miniature_gets_a_standard_base(model, size):
    fixed = topple.fix(model, "auto", height_mm=28, min_angle_deg=10)
    assert np.ptp(underside(fixed), axis=0) == pytest.approx(size, abs=0.01)


@pytest.mark.parametrize("product", [{"mass_g": 40}, {"height_mm": 900}])
def test_a_product_gets_a_plate_or_a_counterweight_and_no_pause(product):
    cabinet = box((30, 40, 100))
    plate, weight = (
        topple.fix(cabinet, each, min_angle_deg=18, density=0.3, **product) for each in ("auto", "ballast")
    )
    assert (plate.reached, "base plate" in plate.description) == (True, True)
    assert plate.result.size[2] < 1.03 * product.get("height_mm", 100)
    assert (weight.pauses_mm, "shot" in weight.description) == ([], False)
    assert (weight.reached, "counterweight" in weight.description) == (True, True)


def test_a_fix_for_filament_holds_with_the_usual_infill(tmp_path):
    """Its thin mast is all wall, so it is more top-heavy as a print than as a solid."""
    model = together(ball(20, (0, 0, 20)), box((2, 20, 60), (-1, -10, 35)))
    for material in ("PLA", "resin"):
        assert topple.fix(model, "flatten", tmp_path / f"{material}.stl", min_angle_deg=10, material=material).reached
    filament, solid = (topple.check(tmp_path / f"{each}.stl", infill_percent=15) for each in ("PLA", "resin"))
    assert filament.tip_angle_deg >= 10 > solid.tip_angle_deg


def test_a_door_on_a_hinge_is_not_joined_on():
    cabinet = {"Case": box((600, 300, 1800)), "Door": box((600, 20, 1700), (0, -25, 50))}
    hinge = {"hinges": {"Door": ((0, -25, 0), (0, 0, -1), (0, 120))}, "joints": {"Door": 90}}
    assert "joined" in topple.fix(cabinet, "auto", min_angle_deg=15).description
    fixed = topple.fix(cabinet, "auto", min_angle_deg=15, **hinge)
    assert (fixed.reached, "base" in fixed.description, "joined" in fixed.description) == (True, True, False)
