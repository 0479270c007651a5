import math

import numpy as np
import pytest
from manifold3d import Manifold

import topple
from rolling_oracle import load_that_topples, tilt_that_topples
from shapes import arrays, turned
from topple.balance.stability import judge_stability
from topple.report.sentences import margin_in_words


def block(size, at):
    return Manifold.cube(size).translate(at)


def stool(short_mm):
    legs = [
        block((30, 30, 430 - short_mm * (x == y == 0)), (x, y, short_mm * (x == y == 0)))
        for x in (0, 270)
        for y in (0, 270)
    ]
    return arrays(sum(legs, block((300, 300, 30), (0, 0, 420))))


def on_uneven_feet(seed):
    chance = np.random.default_rng(seed)
    points = np.vstack(
        [chance.normal(size=(14, 3)) * [9, 9, 0.3], chance.uniform(-9, 9, (6, 3)) + np.array([0, 0, 40])]
    ) - [
        0,
        0,
        25,
    ]
    return judge_stability(points, judge_stability(points, np.eye(3), 5, 10).end_frame, 5, 10)


@pytest.mark.parametrize("seed", range(8))
def test_tilts_and_pushes_agree_with_rolling_in_small_steps(seed):
    rest, azimuths = on_uneven_feet(seed), np.arange(11.0, 360, 60)
    points = rest.points @ rest.frame.T
    assert rest.feet.tilts_deg(azimuths) == pytest.approx([tilt_that_topples(points, a) for a in azimuths], abs=0.05)
    assert rest.feet.arms(azimuths) == pytest.approx([load_that_topples(points, a, True) for a in azimuths], abs=0.02)


@pytest.mark.parametrize("seed", range(30))
def test_the_tip_angle_and_the_push_are_the_least_of_a_fine_sweep(seed):
    feet, sweep = on_uneven_feet(seed).feet, np.arange(0, 360, 0.05)
    assert feet.to_fall.tilt.value == pytest.approx(feet.tilts_deg(sweep).min(), abs=0.02)
    assert feet.to_fall.arm.value == pytest.approx(feet.arms(sweep).min(), abs=0.01)


@pytest.mark.parametrize("short_mm", [0.001, 0.05, 0.3, 1, 3])
def test_a_short_leg_costs_no_more_than_the_slope_that_it_makes(short_mm):
    level, uneven = topple.check(stool(0)), topple.check(turned(stool(short_mm), "z", 31))
    assert 0 <= level.tip_angle_deg - uneven.tip_angle_deg + 0.02 <= 0.04 + 1.5 * math.degrees(short_mm / 270)
    assert not uneven.leans


def test_a_wobble_lifts_no_foot():
    level, uneven = (topple.check(stool(short), tests=["tilt=20"]) for short in (0, 0.3))
    assert uneven.passes
    assert uneven.tests[0]["achieved"] == pytest.approx(level.tests[0]["achieved"], abs=0.1)
    assert len(uneven.support_polygon) >= 4


def test_a_pin_under_a_corner_tilts_a_column_by_its_own_slope():
    column = block((20, 20, 200), (0, 0, 0.08)) + block((0.4, 0.4, 1), (0, 0, 0))
    level = math.degrees(math.atan(10 / 100))
    assert level - math.degrees(0.08 / 19.6) - 0.01 < topple.check(arrays(column)).tip_angle_deg < level


@pytest.mark.parametrize(("gap_mm", "leans"), [(2, False), (12, True)])
def test_a_dresser_that_has_tipped_onto_its_drawer_fails_every_test(gap_mm, leans):
    dresser = arrays(block((600, 400, 800), (0, 0, 0)) + block((500, 310, 150), (50, -300, gap_mm)))
    result = topple.check(dresser, mass_g="20kg", weights=[(30_000, (300, -280, 170))], tests=["tilt=0.1", "push=1N"])
    assert result.settle_angle_deg == pytest.approx(math.degrees(math.atan(gap_mm / 300)))
    assert ([each["achieved"] for each in result.tests], result.passes, result.leans) == ([0, 0], False, leans)


@pytest.mark.parametrize("sides", [24, 96, 720])
def test_round_wheels_carry_a_cart_only_under_their_axles(sides):
    wheel = Manifold.cylinder(20, 60, -1, sides, True).rotate((90, 0, 0))
    wheels = [wheel.translate((x, y, 60)) for x in (-200, 200) for y in (-290, 290)]
    cart = arrays(sum(wheels, block((420, 570, 1340), (-210, -285, 60))))
    result = topple.check(cart, mass_g="25kg", tests=["push=35.5N@1400"])
    assert (result.tests[0]["achieved"], result.passes) == (pytest.approx(25 * 9.80665 * 200 / 1400), False)
    assert result.margin == pytest.approx(200, abs=0.3)


def test_a_small_margin_beside_a_large_tip_angle_is_explained():
    assert ["rocks onto" in margin_in_words(topple.check(stool(short))) for short in (0, 3)] == [False, True]
