import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from manifold3d import Manifold, Mesh64
from scipy.spatial.transform import Rotation

import topple
from shapes import BOX_TIP_DEG, arrays, ball, box, flipped, leaning, pebble, soup, together, turned, without
from topple import ToppleError
from topple.solid.build import solidify

SMALL = box((10, 15, 15), (5, 7.5, 30))
SHEET = np.array([[0, 0, -9.0], [5, 0, -9], [0, 5, -9]]), np.array([[0, 1, 2]])


def manifold(mesh):
    return Manifold(Mesh64(np.array(mesh[0], float), np.array(mesh[1], np.uint64)))


def some_flipped(mesh, which):
    faces = mesh[1].copy()
    faces[which] = faces[which, ::-1]
    return mesh[0], faces


def bottomless(mesh):
    return without(mesh, lambda corners: (corners[..., 2] == corners[..., 2].min()).all(axis=1))


def sides_meshed_apart(gap):
    """Each side of the box is divided in its own way, so that their rims meet in T-junctions."""
    sides = []
    for number, (axis, at) in enumerate([(0, 0), (0, 20), (1, 0), (1, 30), (2, 0), (2, 60)]):
        fine = arrays(manifold(box()).refine(number + 2))
        side = without(fine, lambda corners, axis=axis, at=at: ~np.isclose(corners[..., axis], at).all(axis=1))
        sides.append((side[0] + np.eye(3)[axis] * gap * (1 if at else -1), side[1]))
    return together(*sides)


@pytest.mark.parametrize(
    ("mesh", "volume", "confidence", "word"),
    [
        (soup(box()), 36000, "exact", None),
        (flipped(box()), 36000, "exact", None),
        ((np.vstack([box()[0], [[0, 0, -99]]]), box()[1]), 36000, "exact", None),
        (together(box(), flipped(SMALL)), 33750, "exact", None),
        (together(flipped(box()), SMALL), 33750, "exact", None),
        (together(box(), flipped(SMALL), box((6, 8, 8), (7, 10, 35))), 34134, "exact", "separate"),
        (together(box(), box(at=(20, 30, 0))), 72000, "exact", None),
        (together(box(), box(at=(20, 5, 5))), 72000, "exact", None),
        (together(box(), flipped(box(at=(40, 0, 0)))), 72000, "repaired", "inside-out"),
        (together(box(), flipped(box(at=(20, 0, 0)))), 72000, "repaired", "inside-out"),
        (together(box(), flipped(box(at=(0, 0, 60)))), 72000, "repaired", "inside-out"),
        (some_flipped(box(), [0, 3, 4, 9, 10, 11, 7]), 36000, "repaired", "wrong way"),
        (some_flipped(together(flipped(box()), SMALL), [3]), 33750, "repaired", "wrong way"),
        (bottomless(box()), 36000, "repaired", "1 hole"),
        (bottomless(box((120, 120, 0.5))), 7200, "uncertain", "1 hole"),
        (without(box((40, 40, 5)), lambda corners: np.ptp(corners[..., 2], axis=1) == 0), 8000, "uncertain", "2 holes"),
        (box((1000, 1000, 0.02)), 20000, "exact", None),
        (together(box(), (box()[0], box()[1][:5])), 36000, "repaired", "5 duplicate"),
        (together(box(), box()), 36000, "repaired", "12 duplicate"),
        (together(box(), flipped(box())), 36000, "repaired", "double-sided"),
        (together(box(), flipped(SMALL), SMALL), 36000, "repaired", "where parts touch"),
        (together(SMALL, box(), flipped(SMALL)), 36000, "repaired", "where parts touch"),
        (flipped(together(box(), flipped(SMALL), SMALL)), 36000, "repaired", "where parts touch"),
        (together(box(), box(at=(40, 0, 0)), flipped(box(at=(40, 0, 0)))), 72000, "repaired", "double-sided"),
        (together(box(), SHEET), 36000, "repaired", "sheet"),
        (together(box(), box((0.005,) * 3, (0, 0, -9))), 36000, "repaired", "speck"),
        (together(box(), (np.array([[0, 0, 0], [0, 0, 60], [-3, -3, 30.0]]), SHEET[1])), 36000, "repaired", "sheet"),
        (sides_meshed_apart(0), 36000, "repaired", "seam"),
    ],
)
def test_each_kind_of_fault(mesh, volume, confidence, word):
    found = topple.mass_properties(*mesh)
    assert (found.volume, found.confidence) == (pytest.approx(volume, rel=1e-9), confidence)
    assert word in " ".join(found.warnings) if word else not found.warnings


def test_a_speck_or_a_sheet_is_no_foot():
    assert topple.check(together(box(), SHEET)).tip_angle_deg == pytest.approx(BOX_TIP_DEG)


@pytest.mark.parametrize("gap", [0.01, 0.2])
def test_sides_that_do_not_quite_meet(gap):
    assert topple.mass_properties(*sides_meshed_apart(gap)).volume == pytest.approx(36000, rel=0.3 * gap)


def test_hairline_cracks_are_welded_but_a_narrow_gap_between_solids_stays():
    vertices, faces = soup(ball())
    cracked = topple.mass_properties(vertices + np.random.default_rng(0).normal(size=vertices.shape) * 1e-3, faces)
    assert cracked.volume == pytest.approx(topple.mass_properties(*ball()).volume, rel=1e-4)
    assert "cracks" in cracked.warnings[0]
    assert topple.mass_properties(*together(box(), box(at=(20.02, 0, 0)))).volume == pytest.approx(72000)


def test_an_open_tube_keeps_its_bore():
    tube = Manifold.cylinder(30, 10, 10, 40) - Manifold.cylinder(30, 6, 6, 40)
    walls = without(arrays(tube), lambda corners: np.ptp(corners[..., 2], axis=1) == 0)
    assert topple.mass_properties(*walls).volume == pytest.approx(tube.volume())


@given(st.integers(0, 9999))
def test_overlapping_parts_count_once(seed):
    chance = np.random.default_rng(seed)
    parts = [(v + chance.normal(size=3) * 8, f) for v, f in (pebble(seed + i) for i in range(3))]
    parts.append(box(chance.uniform(5, 40, 3), chance.normal(size=3) * 5))
    whole = sum(map(manifold, parts), Manifold())
    found, exact = topple.mass_properties(*together(*parts)), topple.mass_properties(*arrays(whole))
    assert found.volume == pytest.approx(whole.volume(), rel=1e-3)
    assert found.center_of_mass == pytest.approx(exact.center_of_mass, abs=0.02)
    assert found.inertia == pytest.approx(exact.inertia, abs=2e-3 * exact.inertia.max())
    assert found.area == pytest.approx(whole.surface_area(), rel=0.03)


def test_a_surface_that_passes_through_itself():
    """A bar bent into a ring of one and a quarter turns covers the ring once."""
    bar = Manifold.cube((4, 1, 4)).refine_to_length(0.01 * 30).translate((20, 0, 0))
    (radius, along, z), faces = arrays(bar)[0].T, arrays(bar)[1]
    fine = arrays(manifold((np.column_stack([radius, along * 100, z]), faces)).refine_to_length(1))
    radius, angle, z = fine[0].T * np.array([[1], [2.5 * np.pi / 100], [1]])
    ring = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), z])
    assert topple.mass_properties(ring, fine[1]).volume == pytest.approx(np.pi * (24**2 - 20**2) * 4, rel=2e-3)


@given(st.integers(0, 9999), st.sampled_from([1e-6, 1, 1e5]))
def test_place_turn_scale_and_order_do_not_matter(seed, scale):
    chance = np.random.default_rng(seed)
    messy = together(bottomless(box()), flipped(SMALL), some_flipped(ball(9, (20, 15, 50), 2), [1, 5]), SHEET)
    turn, shift = Rotation.random(rng=chance), chance.normal(size=3) * 1e4
    expected = topple.mass_properties(*messy)
    found = topple.mass_properties((turn.apply(messy[0]) + shift) * scale, chance.permutation(messy[1]))
    assert found.volume / scale**3 == pytest.approx(expected.volume, rel=1e-3)
    assert turn.inv().apply(found.center_of_mass / scale - shift) == pytest.approx(expected.center_of_mass, abs=0.03)
    assert found.confidence == expected.confidence


def test_a_cavity_whose_faces_point_every_way_is_a_guess():
    hollow = together(ball(), flipped(ball(15)))
    assert topple.mass_properties(*some_flipped(hollow, slice(None, None, 2))).confidence == "uncertain"


@given(st.integers(0, 9999))
def test_a_part_that_fills_a_cavity_exactly_keeps_its_volume(seed):
    host, core, bubble = box((200, 200, 200), (-100, -100, -100)), pebble(seed), box((9, 9, 9), (85, 85, 85))
    vertices, faces = together(host, flipped(core), core, flipped(bubble))
    found = topple.mass_properties(vertices, np.random.default_rng(seed).permutation(faces))
    assert (found.volume, found.confidence) == (pytest.approx(200**3 - 9**3), "repaired")


def test_a_double_sided_part_that_sticks_out_of_another_is_kept():
    peg = box((10, 10, 30), (5, 5, 35))
    assert topple.mass_properties(*together(box(), peg, flipped(peg))).volume == pytest.approx(36500, rel=1e-3)


def test_faces_that_touch_are_no_surface():
    assert topple.mass_properties(*together(box(), box(at=(20, 5, 5)))).area == pytest.approx(14400 - 2750, rel=0.01)


def test_a_large_ragged_hole_is_uncertain():
    torn = without(ball(), lambda corners: corners[:, 0, 2] + 12 * np.sin(corners[:, 0, 0] / 4) > 0)
    assert topple.mass_properties(*torn).confidence == "uncertain"


def test_doubt_that_could_change_the_verdict_is_too_close_to_call():
    near, clear = (topple.check(bottomless(leaning(offset))) for offset in (14.74, 5))
    assert (near.too_close_to_call, near.confidence, clear.too_close_to_call) == (True, "uncertain", False)
    assert near.warnings[0].startswith("Too close to call. The holes")
    assert not topple.check(leaning(14.74)).too_close_to_call


@pytest.mark.parametrize("mesh", [SHEET, turned(SHEET, "xy", (20, 30)), together(SHEET, flipped(SHEET))])
def test_a_sheet_alone_is_refused(mesh):
    with pytest.raises(ToppleError, match="no volume"):
        topple.check(mesh)


@given(st.integers(0, 99999))
def test_any_tangle_of_triangles_gives_an_answer_or_a_refusal(seed):
    chance = np.random.default_rng(seed)
    vertices = chance.integers(0, 3, (12, 3)).astype(float)
    try:
        result = topple.check((vertices, chance.integers(0, 12, (chance.integers(1, 60), 3))))
    except ToppleError as error:
        assert "no volume" in str(error)
    else:
        assert 0 < result.volume <= 8.1
        assert (np.abs(np.array(result.center_of_mass) - 1) <= 1.01).all()


def hair_cards(count):
    """Bent strips of two quads, crowded about the top of the box."""
    chance = np.random.default_rng(0)
    root, along, across, bend = chance.normal(size=(4, count, 1, 3))
    step, side = np.repeat([0, 0.5, 1], 2)[:, None], np.tile([-0.4, 0.4], 3)[:, None]
    corners = root * 2 + [10, 15, 60] + 6 * step * along + 3 * step**2 * bend + side * across
    return together(*((card, np.array([[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4]])) for card in corners))


def test_cards_that_meet_by_chance_do_not_grow_into_one_shell():
    solid = solidify(*together(box(), flipped(box((5, 5, 5), (5, 5, 5))), hair_cards(1500)))
    volumes = np.bincount(solid.shell, np.linalg.det(solid.vertices[solid.faces]) / 6)
    assert np.bincount(solid.shell).max() < 200
    assert volumes.min() == pytest.approx(-125)
