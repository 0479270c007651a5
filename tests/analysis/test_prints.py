from dataclasses import replace

import pytest

import topple
from shapes import ball, box, flipped, leaning, together, turned
from topple.analysis.mass.body import make_body
from topple.analysis.settings.declared import Settings
from topple.analysis.shape.model import make_model
from topple.geometry.mesh import Mesh
from topple.geometry.print_objects import Modifier, PrintObject
from topple.solid import layers

PRINT = {"wall_mm": 1, "infill_percent": 20, "density": 1}
SIDE = 2 * (1 + layers._ANCHOR_MM)  # What two walls take from the width of a core.
CORE_AREA = (20 - SIDE) * (30 - SIDE)


def grams(volume, core):
    return (volume - 0.8 * core) / 1000


def with_modifiers(*modifiers, **settings):
    mesh = Mesh(*box(), objects=(PrintObject("Box", 0, None, modifiers),))
    settings = Settings(**PRINT | settings)
    return make_body(make_model(mesh, settings), settings)


@pytest.mark.parametrize("scale", [1, 40])
def test_a_box_has_its_own_top_and_bottom_at_any_size(scale):
    result = topple.check(box(), **PRINT, top_mm=3.1, bottom_mm=0.4, scale=scale)
    volume, height = 36000 * scale**3, 60 * scale
    core = (20 * scale - SIDE) * (30 * scale - SIDE) * (height - 3.5)
    assert result.mass_g == pytest.approx(grams(volume, core), rel=1e-4)
    centre = grams(volume * height / 2, core * (height - 2.7) / 2) / result.mass_g
    assert result.center_of_mass == pytest.approx([10 * scale, 15 * scale, centre], rel=1e-4)


def test_inertia_is_that_of_a_box_less_its_core():
    result = topple.check(box(), **PRINT)
    spread = grams(36000 * (30**2 + 60**2), CORE_AREA * 58 * ((30 - SIDE) ** 2 + 58**2)) / 12
    assert result.inertia_kg_m2[0][0] == pytest.approx(spread * 1e-9, rel=1e-4)


def test_the_top_is_where_the_up_axis_points():
    up, down = (topple.check(box(), **PRINT, top_mm=5, up=up).center_of_mass[2] for up in ("z", "-z"))
    assert up > 31
    assert up + down == pytest.approx(60)


def test_a_thin_leg_is_solid_unless_small_areas_are_left_alone():
    mesh = together(box(), box((10, 10, 60), (40, 0, 0)))
    stock, plain = (topple.check(mesh, **PRINT, solid_area_mm2=area).mass_g for area in (None, 0))
    assert stock == pytest.approx(grams(42000, CORE_AREA * 58), rel=1e-4)
    assert plain == pytest.approx(grams(42000, (CORE_AREA + (10 - SIDE) ** 2) * 58), rel=1e-4)


def test_the_skin_of_a_ledge_reaches_under_the_wall_above_it():
    mesh = together(box((40, 30, 20.3)), box())  # They overlap, and the buried faces get no wall.
    core = (30 - SIDE) * ((40 - SIDE) * 18.3 + (20 - SIDE / 2 - layers._WIDE_GROWTH_MM - layers._ANCHOR_MM))
    assert topple.check(mesh, **PRINT).mass_g == pytest.approx(grams(36000 + 12180, core + CORE_AREA * 38.7), rel=1e-3)


def test_a_cavity_gets_walls():
    mesh = together(box((60, 60, 60)), flipped(box((20, 20, 20), (20, 20, 20))))
    skin = (20 + 2 * (layers._WIDE_GROWTH_MM + layers._ANCHOR_MM)) ** 2
    core = (60 - SIDE) ** 2 * 58 - (20 + SIDE) ** 2 * 20 - 2 * skin
    assert topple.check(mesh, **PRINT).mass_g == pytest.approx(grams(60**3 - 20**3, core), rel=1e-3)


def test_full_infill_beyond_a_plane():
    low = topple.check(box(), **PRINT, solid_beyond=(0, 0, -1, -21.2))
    side = topple.check(box(), **PRINT, solid_beyond=(1, 0, 0, 10))
    assert low.mass_g == pytest.approx(grams(36000, CORE_AREA * 37.8), rel=0.003)
    assert side.mass_g == pytest.approx(grams(36000, CORE_AREA * 29), rel=0.003)


def test_each_material_has_its_share_of_the_core():
    parts = {"Foot": box((20, 30, 20)), "Top": box((20, 30, 40), (0, 0, 20))}
    result = topple.check(parts, **PRINT, part_materials={"Foot": 3})
    assert result.mass_g == pytest.approx(3 * grams(12000, CORE_AREA * 19) + grams(24000, CORE_AREA * 39), rel=0.003)


def test_the_later_of_two_infill_modifiers_counts():
    full, empty = Modifier(*box((40, 40, 31), (-5, -5, -1)), 100), Modifier(*box((40, 40, 11), (-5, -5, -1)), 0)
    air = CORE_AREA * (9 + 0.8 * 29)
    assert with_modifiers(full, empty).grams == pytest.approx(36 - air / 1000, rel=0.003)
    assert with_modifiers(empty, full).grams == pytest.approx(grams(36000, CORE_AREA * 29), rel=0.003)
    assert with_modifiers(empty, infill_percent=100).grams == pytest.approx(36 - CORE_AREA * 9 / 1000, rel=0.003)
    assert with_modifiers(full, ignore_project=True).grams == pytest.approx(grams(36000, CORE_AREA * 58), rel=1e-4)


def test_a_modifier_thickens_the_wall():
    thick = Modifier(*box((40, 40, 31), (-5, -5, -1)), wall_mm=3)
    core = (CORE_AREA + (16 - SIDE) * (26 - SIDE)) * 29
    assert with_modifiers(thick).grams == pytest.approx(grams(36000, core), rel=0.003)


def test_turning_weights_and_a_fill_do_not_slice_again(monkeypatch):
    settings = Settings(**PRINT)
    model = make_model(Mesh(*ball()), settings)
    light = make_body(model, settings).grams
    monkeypatch.setattr(layers, "cut_faces", None)
    changed = replace(settings, turn_deg=(9, 0, 0), weights=[(1, (0, 0, 0))], solid_beyond=(0, 0, 1, 0))
    assert make_body(model, changed).grams > light + 5


@pytest.mark.parametrize("limit", ["_MOST_CUTS", "_LONGEST_OUTLINE"])
def test_a_mesh_too_intricate_to_slice_gets_walls_that_thicken_on_slopes(monkeypatch, limit):
    monkeypatch.setattr(layers, limit, 10)
    result = topple.check(turned(box((40, 40, 40)), "x", 45), **PRINT | {"wall_mm": 2})
    assert result.mass_g == pytest.approx(grams(64000, 36 * (38 - 2 * 2**0.5) ** 2), rel=0.01)


def test_a_print_with_no_room_for_infill_is_solid():
    for settings in ({"scale": 1e-3}, {"wall_mm": 1e6}, {"top_mm": 1e6}):
        result = topple.check(box(), **PRINT | settings, solid_beyond=(0, 0, 1, 0))
        assert result.mass_g == pytest.approx(result.volume / 1000)


def test_a_print_within_the_error_of_its_limit_is_too_close_to_call():
    angle = topple.check(box(), **PRINT).tip_angle_deg
    for spare, is_close in ((-2, False), (-0.1, True), (0.1, True), (2, False)):
        assert topple.check(box(), **PRINT, min_angle_deg=angle + spare).too_close_to_call == is_close
    assert not topple.check(box(), min_angle_deg=angle - 0.1).too_close_to_call
    assert not topple.check(box(), infill_percent=100, min_angle_deg=angle - 0.1).too_close_to_call


def test_a_print_that_only_just_tips_is_too_close_to_call():
    just, clearly = (topple.check(leaning(offset), **PRINT) for offset in (20.1, 24))
    assert (just.verdict, just.too_close_to_call, clearly.too_close_to_call) == ("tips", True, False)


@pytest.mark.parametrize("method", ["fill", "ballast"])
def test_a_fix_aims_past_the_error(method):
    result = topple.fix(leaning(18), method, **PRINT).result
    assert (result.verdict, result.too_close_to_call) == ("stands", False)
    assert 5.2 <= result.tip_angle_deg <= 7.5


def test_a_base_grows_when_its_usual_size_is_within_the_error():
    usual = topple.fix(leaning(18), "base", **PRINT).result.tip_angle_deg
    result = topple.fix(leaning(18), "base", **PRINT, min_angle_deg=usual - 0.1).result
    assert (result.verdict, result.too_close_to_call) == ("stands", False)
    assert usual + 0.2 <= result.tip_angle_deg <= usual + 2.5
