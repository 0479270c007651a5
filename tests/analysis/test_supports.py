import numpy as np
import pytest
from manifold3d import Manifold

import topple
from miniatures import knight, rod, supports_for, tilted, union
from shapes import arrays, box, soup, together


def figure():
    return tilted(knight())


def overlapping(solids):
    return together(*map(arrays, solids))


def fused(solids):
    return arrays(union(solids))


def options(mesh, **settings):
    return [each["option"] for each in topple.check(mesh, **settings).suggestions]


@pytest.mark.parametrize("style", [{}, {"has_raft": False, "has_balls": True}])
@pytest.mark.parametrize(
    ("save", "tolerance"),
    [
        (lambda supports: soup(overlapping([*supports, *figure()])), 1e-9),
        (lambda supports: overlapping([union(supports), *figure()]), 1e-9),
        (lambda supports: fused([*supports, *figure()]), 0.005),
    ],
    ids=["primitives", "two shells", "fused"],
)
def test_the_figure_is_offered_and_weighs_what_it_did_alone(save, tolerance, style):
    mesh, alone = save(supports_for(figure(), **style)), topple.check(overlapping(figure()))
    assert options(mesh)[0] == "without-supports"
    freed = topple.check(mesh, without_supports=True)
    assert freed.volume == pytest.approx(alone.volume, rel=max(tolerance, 1e-3))
    assert freed.center_of_mass == pytest.approx(alone.center_of_mass, abs=0.05)
    assert freed.size == pytest.approx(alone.size, rel=2 * tolerance)
    assert any("tilted" in each and "resting poses" in each for each in freed.warnings)
    assert "without-supports" not in [each["option"] for each in freed.suggestions]


def test_shells_keep_their_names_and_the_offer_ends_when_the_supports_are_off():
    mesh = overlapping([*supports_for(figure()), *figure()])
    kept = topple.check(mesh, shells=True, without_supports=True).parts
    assert len(kept) == 2
    assert "without-supports" in options(mesh, shells=True)
    assert "without-supports" not in options(mesh, shells=True, only=kept)


def ring(count, radius):
    return radius * np.exp(2j * np.pi * np.arange(count) / count)


def base():
    return Manifold.cylinder(2, 25, 25, 32)


LOOKALIKES = {
    "temple": lambda: [
        base(),
        *(rod((at.real, at.imag, 1), (at.real, at.imag, 31), 1.2, 0.8) for at in ring(12, 20)),
        Manifold.cylinder(10, 25, 1, 32).translate((0, 0, 30)),
    ],
    "spider on a base": lambda: [
        base(),
        *(rod((at.real, at.imag, 1), (at.real / 5, at.imag / 5, 18 + at.real / 6), 0.5, 1) for at in ring(8, 20)),
        Manifold.sphere(8, 24).translate((0, 0, 20)),
    ],
    "house on stilts": lambda: [
        base(),
        *(rod((at.real, at.imag, 1), (at.real, at.imag, 25 + at.real / 2), 0.8) for at in ring(10, 14)),
        Manifold.cube((40, 40, 8), center=True).rotate((0, -26.6, 0)).translate((0, 0, 26)),
    ],
    "figure in the grass": lambda: [
        *knight(),
        *(rod((at.real, at.imag, 1), (at.real, at.imag, 9 + at.real / 3), 0.5, 0.1) for at in ring(20, 9)),
    ],
}


@pytest.mark.parametrize("save", [overlapping, fused])
@pytest.mark.parametrize("name", LOOKALIKES)
def test_legs_and_columns_are_no_supports(name, save):
    assert "without-supports" not in options(save(LOOKALIKES[name]()))


def test_a_model_without_supports_stays_whole_and_says_so():
    result = topple.check(box(), without_supports=True)
    assert result.volume == pytest.approx(36000)
    assert "No raft and supports were found" in result.warnings[0]
