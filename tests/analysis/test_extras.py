"""A floor, crumbs and a second skin are offered, and leaving them out gives the figure as it is by itself."""

import numpy as np
import pytest
from manifold3d import Manifold
from pytest import approx

import topple
from topple.geometry.arrays import concatenate_meshes
from topple.geometry.transforms import rotation_matrix


def arrays(solid):
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties[:, :3]), np.array(mesh.tri_verts, int)


def loose(*shells):
    return concatenate_meshes([arrays(each) if isinstance(each, Manifold) else each for each in shells])


def inside_out(solid):
    vertices, faces = arrays(solid)
    return vertices, faces[:, ::-1]


def figure(inset=0.0):
    leg = Manifold.cylinder(30, 5 - inset, -1, 32).translate((0, 0, inset))
    return leg + Manifold.sphere(12 - inset, 48).translate((2, 0, 36))


def slab(width, thickness, top=0.01):
    return Manifold.cube((width, width, thickness)).translate((-width / 2, -width / 2, top - thickness))


def uneven(solid, by):
    def wave(p):
        return p + np.outer((p[:, 2] < 1) * by * np.sin(p[:, 0] / 3) * np.cos(p[:, 1] / 4), (0, 0, 1))

    return solid.refine_to_length(2).warp_batch(wave)


def sheet(solid):
    vertices, faces = arrays(solid)
    return vertices, faces[vertices[faces, 2].min(axis=1) > -2]


def offered(mesh, **settings):
    return [each["option"] for each in topple.check(mesh, **settings).suggestions if "without" in each["option"]]


def assert_is_freed(mesh, option, alone, tolerance):
    before, after = topple.check(mesh), topple.check(mesh, **{option.replace("-", "_"): True})
    assert (before.suggestions[0]["option"], before.confidence) == (option, "uncertain")
    assert after.volume == approx(alone.volume, rel=tolerance)
    assert after.size == approx(alone.size, rel=2 * tolerance)
    assert not [each for each in after.suggestions if "without" in each["option"]]


def disc():
    return Manifold.cylinder(0.3, 30, -1, 40).translate((8, 0, -0.29))


FLOORS = {
    "fused": (lambda: arrays(figure() + slab(80, 0.2)), 0.002),
    "its own shell": (lambda: loose(figure(), slab(60, 0.4, top=0.2)), 1e-9),
    "round and off centre": (lambda: arrays(figure() + disc()), 0.002),
    "fine": (lambda: arrays(figure().refine(4) + slab(200, 0.5)), 0.002),
    "uneven": (lambda: arrays(uneven(figure() + slab(70, 1.5), 0.25)), 0.02),
    "open sheet": (lambda: sheet(figure() + slab(80, 5)), 0.002),
    "uneven sheet": (lambda: sheet(uneven(figure() + slab(80, 5), 0.3)), 0.02),
}


@pytest.mark.parametrize("tilt", [0, 0.5])
@pytest.mark.parametrize("name", FLOORS)
def test_a_floor_is_left_out(name, tilt):
    turn, (make, tolerance) = rotation_matrix(np.array([0.6, 0.8, 0]), tilt), FLOORS[name]
    (vertices, faces), (own, own_faces) = make(), arrays(figure())
    assert_is_freed((vertices @ turn.T, faces), "without-floor", topple.check((own @ turn.T, own_faces)), tolerance)


def pinhole(at):
    return Manifold.cylinder(3, 0.4, -1, 8).translate(at)


SKINS = {
    "inner": (lambda: arrays(figure() - figure(0.15)), 1e-9),
    "outline": (lambda: loose(figure(), inside_out(figure(-0.1))), 1e-9),
    "thick outline": (lambda: loose(figure(), inside_out(figure(-0.6))), 1e-9),
    "pinhole on top": (lambda: arrays(figure() - figure(0.2) - pinhole((2, 0, 46))), 0.002),
    "pinhole below": (lambda: arrays(figure() - figure(0.1) - pinhole((1, 0, -1))), 0.002),
    "pinhole, fine": (lambda: arrays((figure() - figure(0.15) - pinhole((2, 0, 46))).refine_to_length(0.7)), 0.002),
}


@pytest.mark.parametrize("name", SKINS)
def test_a_second_skin_is_left_out(name):
    make, tolerance = SKINS[name]
    assert_is_freed(make(), "without-inner-skin", topple.check(arrays(figure())), tolerance)


def test_a_pinhole_in_a_box_of_few_faces():
    hollow = Manifold.cube((20, 30, 50)) - Manifold.cube((19.7, 29.7, 49.7)).translate((0.15,) * 3)
    alone = topple.check(arrays(Manifold.cube((20, 30, 50))))
    assert_is_freed(arrays(hollow - pinhole((7, 9, 48))), "without-inner-skin", alone, 0.002)


@pytest.mark.parametrize("places", [[(1, 1, -6)], [(1, 1, -0.5)], [(30, 0, 20), (0, -9, -3), (0, 0, 70)]])
def test_crumbs_are_left_out(places):
    crumbs = [Manifold.cube((0.3,) * 3).translate(each) for each in places]
    assert_is_freed(loose(figure(), *crumbs), "without-crumbs", topple.check(arrays(figure())), 1e-9)


def test_a_crumb_that_changes_nothing_leaves_the_verdict_sure():
    alone = topple.check(arrays(figure()))
    result = topple.check(loose(figure(), Manifold.cube((0.3,) * 3).translate((0, 0, 70))))
    assert (result.confidence, result.tip_angle_deg) == (alone.confidence, approx(alone.tip_angle_deg, abs=0.05))
    assert [each["option"] for each in result.suggestions] == ["without-crumbs"]


def test_a_small_figure_beside_a_huge_prop_is_no_crumb():
    result = topple.check(loose(Manifold.cube((20, 20, 200)), Manifold.sphere(2, 48).translate((50, 0, 2))))
    assert "without-crumbs" not in [each["option"] for each in result.suggestions]


def vessel(radius, height, wall):
    return Manifold.cylinder(height, radius, -1, 48) - Manifold.cylinder(height, radius - wall, -1, 48).translate(
        (0, 0, wall)
    )


def open_base():
    vertices, faces = arrays(figure() + slab(50, 3))
    return vertices, faces[vertices[faces, 2].max(axis=1) > -2]


def legs():
    return [Manifold.cube((3, 3, 40)).translate((x, y, -40)) for x in (-30, 27) for y in (-30, 27)]


LOOKALIKES = {
    "base": lambda: arrays(figure() + slab(50, 3)),
    "thin base": lambda: arrays(figure() + slab(60, 1)),
    "base with no underside": open_base,
    "wide, thin base": lambda: arrays(figure() + slab(150, 1)),
    "table": lambda: loose(slab(80, 0.5), *legs()),
    "tray": lambda: arrays(vessel(60, 20, 0.6)),
    "vase": lambda: arrays(vessel(20, 80, 0.3)),
    "bottle": lambda: arrays(figure() - figure(0.25) - Manifold.cylinder(9, 3.5).translate((2, 0, 42))),
    "hollow print": lambda: arrays(figure() - figure(1.2)),
    "hollow print with a drain": lambda: arrays(figure() - figure(0.8) - pinhole((0, 0, -1))),
    "eyes": lambda: loose(figure(), *(Manifold.sphere(0.5, 12).translate((2, y, 36)) for y in (-12.6, 12.2))),
    "sign on a pole": lambda: arrays(slab(30, 0.2) + Manifold.cylinder(150, 1)),
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_what_belongs_to_the_thing_is_not_offered(name):
    assert offered(LOOKALIKES[name]()) == []


def test_all_three_are_left_out_together():
    mesh = loose((figure() + slab(80, 0.2)) - figure(0.15), Manifold.cube((0.3,) * 3).translate((0, 0, -5)))
    freed = topple.check(mesh, without_floor=True, without_crumbs=True, without_inner_skin=True)
    assert freed.volume == approx(figure().volume(), rel=0.005)


@pytest.mark.parametrize("setting", ["without_floor", "without_crumbs", "without_inner_skin"])
def test_a_clean_model_stays_whole_and_says_so(setting):
    result = topple.check(arrays(figure()), **{setting: True})
    assert result.volume == approx(figure().volume())
    assert [each for each in result.warnings if each.startswith("No ")]


@pytest.mark.parametrize("height", [20, 40, 60])
def test_the_quick_test_lets_a_small_floor_under_a_compact_figure_through(height):
    barrel = (
        Manifold.sphere(20, 48).scale((1, 1, height / 40)).translate((0, 0, height / 4)).trim_by_plane((0, 0, 1), 0)
    )
    assert offered(arrays(barrel + Manifold.cylinder(0.3, 32, -1, 48).translate((0, 0, -0.29)))) == ["without-floor"]
