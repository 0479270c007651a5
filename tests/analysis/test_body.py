from xml.etree import ElementTree

import numpy as np
import pytest

import topple
from model_files import exported
from shapes import BOX_TIP_DEG, ball, box, flipped, leaning, together, turned


def test_units_height_and_material():
    assert topple.check(box()).mass_g == pytest.approx(36 * 1.24)
    assert topple.check(box(), units="in", density=2).mass_g == pytest.approx(72 * 25.4**3)
    scaled = topple.check(box(at=(1, 0, 0)), height_mm=60, up="y", units="ft", material="Steel")
    assert (scaled.units, scaled.size, scaled.mass_g) == ("mm", [40, 60, 120], pytest.approx(288 * 7.85))
    assert scaled.center_of_mass == pytest.approx([22, 30, 60])


@pytest.mark.parametrize(("wall", "infill"), [(0.2, 0), (4, 0), (10.5, 0)])
def test_a_hollow_box_follows_the_closed_form(wall, infill):
    core = max(20 - 2 * wall, 0) * (30 - 2 * wall) * (60 - 2 * wall)
    result = topple.check(box(), wall_mm=wall, infill_percent=infill, density=1)
    assert 1000 * result.mass_g == pytest.approx(36000 - core * (1 - infill / 100), rel=0.005)
    assert result.center_of_mass == pytest.approx([10, 15, 30], abs=0.1)


def test_a_thin_fin_is_solid_and_buried_surfaces_get_no_wall():
    ball_volume = topple.mass_properties(*ball(subdivisions=4)).volume
    mesh = together(ball(subdivisions=4), ball(8), box((2, 30, 40), (60, -15, -20)))
    result, shell = topple.check(mesh, wall_mm=2, infill_percent=0, density=1), ball_volume * (1 - 0.9**3)
    assert 1000 * result.mass_g == pytest.approx(shell + 2400, rel=0.01)
    assert result.center_of_mass[0] == pytest.approx(61 * 2400 / (shell + 2400), abs=0.15)
    assert result.solid_center_of_mass[0] == pytest.approx(61 * 2400 / (ball_volume + 2400), abs=0.02)


def test_a_hollow_has_even_walls_on_slopes():
    result = topple.check(turned(box((40, 40, 40)), "x", 45), wall_mm=2, infill_percent=0, density=1)
    assert result.mass_g == pytest.approx(64 - 36**3 / 1000, rel=0.01)


def test_full_infill_below_a_height():
    result = topple.check(box(), wall_mm=1, infill_percent=0, density=1, solid_beyond=(0, 0, -1, -21))
    assert 1000 * result.mass_g == pytest.approx(36000 - 18 * 28 * 38, rel=0.005)


def test_where_parts_overlap_the_denser_counts(tmp_path):
    solids = {b"Top": box(), b"Foot": box((20, 30, 20), (0, 0, -10))}
    text = b"\n".join(exported("stl_ascii", mesh).replace(b"solid ", b"solid " + name) for name, mesh in solids.items())
    (path := tmp_path / "lamp.stl").write_bytes(text)
    result = topple.check(path, density=1, part_materials={"Foot": 8})
    assert (result.mass_g, result.center_of_mass[2]) == pytest.approx((126, 30 * 35 / 126), rel=1e-3)
    assert topple.check(path, density=8, part_materials={"Foot": 1}).mass_g == pytest.approx(294, rel=1e-3)
    with pytest.raises(topple.ToppleError, match="its parts are: Top, Foot"):
        topple.check(path, only="foot")


def test_weights_move_the_centre_even_out_of_the_hull():
    low = topple.check(box(), density=1, weights=[(36, (10, 15, 0))])
    assert low.tip_angle_deg == pytest.approx(np.degrees(np.arctan(10 / 15)))
    assert low.inertia_kg_m2[0][0] == pytest.approx((36 * (30**2 + 60**2) / 12 + 72 * 15**2) * 1e-9)
    assert topple.check(box(), weights=[(900, (200, 15, 60))]).verdict == "tips"


def test_inertia_in_real_units_and_as_urdf():
    result = topple.check(turned(box(), "z", 30), units="cm", density=1)
    assert result.principal_moments_kg_m2 == pytest.approx(np.array([0.13, 0.4, 0.45]) * 36 / 12)
    assert np.abs(result.principal_axes[2]) == pytest.approx([0.75**0.5, 0.5, 0])
    block = ElementTree.fromstring(result.to_urdf())
    assert float(block.find("mass").get("value")) == pytest.approx(36)
    assert float(block.find("origin").get("xyz").split()[2]) == pytest.approx(0.3)
    assert float(block.find("inertia").get("ixy")) == pytest.approx(0.15 * 0.5 * 0.75**0.5)


def test_push_energy_and_sliding():
    weight = 0.036 * 9.80665
    top, low = (topple.check(box(), density=1, push_height_mm=height) for height in (None, 10))
    assert (top.push_force_n, low.push_force_n) == pytest.approx((weight / 6, weight))
    assert (top.slides_first, low.slides_first) == (False, True)
    assert top.topple_energy_j == pytest.approx(weight * (np.hypot(10, 30) - 30) / 1000)
    assert topple.check(leaning(30)).push_force_n == 0


def test_turning_is_the_same_as_turning_the_mesh():
    assert topple.check(turned(box(), "x", -40), turn_deg=(40, 0, 70)).tip_angle_deg == pytest.approx(BOX_TIP_DEG)


@pytest.mark.parametrize(
    "options",
    [
        {"density": -1},
        {"min_angle_deg": float("nan")},
        {"min_angle_deg": None},
        {"infill_percent": 101},
        {"wall_mm": 0},
        {"units": "yards"},
        {"material": "cheese"},
        {"weights": [(1, (0, 0))]},
        {"weights": 5},
        {"height_mm": "9 kg"},
    ],
    ids=str,
)
def test_nonsense_is_refused(options):
    with pytest.raises(topple.ToppleError):
        topple.check(box(), **options)


def test_a_lighter_part_inside_a_denser_one_is_named_unless_it_has_a_cavity():
    foam, tag = box((10, 10, 10), (5, 5, 50)), box((5, 5, 5), (20, 0, 0))
    buried = topple.check({"Case": box(), "Foam": foam, "Tag": tag}, part_materials={"Case": "steel"})
    assert [each for each in buried.warnings if "no effect (Foam)" in each]
    cavity, core = flipped(box((10, 10, 10), (5, 5, 20))), box((10, 10, 9), (5, 5, 20))
    cut = topple.check({"Case": together(box(), cavity), "Foam": core}, part_materials={"Case": 8, "Foam": 1})
    assert (cut.mass_g, [each for each in cut.warnings if "no effect" in each]) == (pytest.approx(281, rel=1e-3), [])
