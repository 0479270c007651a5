import math

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import topple
from shapes import arrays, box, leaning, together, turned
from topple.common.assets import RESOURCES

STRIDING = together(box((6, 10, 30)), box((6, 10, 30), (44, 0, 0)), box((50, 40, 12), (0, 0, 30)))


def solid_of(fixed):
    return trimesh.Trimesh(fixed.vertices, fixed.faces, process=False)


def underside(fixed):
    return fixed.vertices[fixed.vertices[:, 2] < 1e-6, :2]


def is_inside(fixed, *points):
    """Solid angles, summed face by face."""
    windings = []
    for point in points:
        a, b, c = (fixed.vertices[fixed.faces] - point).transpose(1, 0, 2)
        x, y, z = (np.linalg.norm(each, axis=1) for each in (a, b, c))
        below = x * y * z + (a * b).sum(1) * z + (b * c).sum(1) * x + (c * a).sum(1) * y
        windings.append(np.arctan2((a * np.cross(b, c)).sum(1), below).sum() / (2 * math.pi))
    return [each > 0.5 for each in windings]


@pytest.mark.parametrize("shape", ["round", "oval", "square", "hex", "outline"])
def test_every_shape_carries_the_whole_of_every_sole_and_is_symmetric(shape):
    fixed = topple.fix(STRIDING, "base", base_shape=shape, base_thickness_mm=3, min_angle_deg=10)
    corners = [(x, y, 2.9) for x in (-25.3, 25.3) for y in (-20.3, -9.7)]
    assert all(is_inside(fixed, *corners))
    assert (fixed.reached, solid_of(fixed).body_count, fixed.warnings) == (True, 1, [])
    assert underside(fixed)[:, 0].min() == pytest.approx(-underside(fixed)[:, 0].max(), abs=0.05)


@pytest.mark.parametrize(
    ("shape", "area"), [("round", math.pi * 20**2), ("square", 40**2), ("hex", math.sqrt(3) / 2 * 40**2)]
)
def test_a_given_size_and_thickness_add_the_prism_of_the_closed_form(shape, area):
    sizes = {"base_size_mm": 40, "base_thickness_mm": 3, "base_bevel_mm": 0}
    fixed = topple.fix(box((8, 8, 50)), "base", base_shape=shape, density=1, **sizes)
    sunk = 64 * (53 - fixed.result.size[2])
    assert fixed.added_g * 1000 == pytest.approx(3 * area - sunk, rel=0.003)


def test_a_bevel_takes_off_the_ring_of_the_closed_form():
    plain, bevelled = (
        topple.fix(box((8, 8, 50)), "base", base_size_mm=40, base_thickness_mm=3, base_bevel_mm=bevel)
        for bevel in (0, 2)
    )
    assert plain.result.volume - bevelled.result.volume == pytest.approx(2 * math.pi * (20 - 2 / 3) * 2, rel=0.01)


def test_a_standard_size_and_one_that_is_too_small():
    assert topple.fix(leaning(30), "base", standard_base=True).result.size[1] in (50, 60)
    assert not topple.fix(box((4, 4, 60)), "base", base_size_mm=9, min_angle_deg=30).reached
    assert "sticks out" in " ".join(topple.fix(STRIDING, "base", base_size_mm=45).warnings)


def test_moving_the_figure_costs_what_the_geometry_says():
    options = {"base_size_mm": 40, "base_thickness_mm": 2, "density": 1}
    result = topple.fix(box((8, 8, 50)), "base", base_offset_mm=(10, 0), **options).result
    x, _, z = result.center_of_mass
    assert result.tip_angle_deg == pytest.approx(math.degrees(math.atan2(10 - x, z)), abs=0.05)


def test_what_is_in_the_recess_counts_and_must_fit():
    options = {"base_size_mm": 40, "base_thickness_mm": 4}
    plain, weighted = (
        topple.fix(box((8, 8, 50)), "base", base_recess=each, **options) for each in (None, "us-quarter")
    )
    hole = math.pi / 4 * 24.66**2 * 1.95 * 1.24 / 1000
    assert weighted.added_g - plain.added_g == pytest.approx(5.67 - hole, abs=0.02)
    assert weighted.pauses_mm == []
    with pytest.raises(topple.ToppleError, match=r"recess needs a base at least 28\.3 mm across"):
        topple.fix(box((8, 8, 50)), "base", base_recess="us-quarter", base_size_mm=25)


def test_a_drain_hole_goes_through_and_the_hole_of_a_ring_does_not():
    drained = Manifold.cube((14, 14, 60)) - Manifold.cube((10, 10, 54)).translate((2, 2, 3))
    drained -= Manifold.cylinder(5, 1.5, -1, 24).translate((9, 7, -1))
    fixed = topple.fix(arrays(drained), "base", min_angle_deg=15)
    assert is_inside(fixed, (2, 0, 0.1), (2, 0, 2), (-2, 0, 0.1)) == [False, False, True]
    assert solid_of(fixed).body_count == 1
    tube = Manifold.cube((14, 14, 60)) - Manifold.cylinder(70, 3, -1, 24).translate((7, 7, -1))
    assert is_inside(topple.fix(arrays(tube), "base", min_angle_deg=15), (0, 0, 0.1)) == [True]


def test_a_separate_base_is_written_beside_the_figure_and_replaces_nothing(tmp_path):
    (tmp_path / "out-base.stl").write_text("mine")
    fixed = topple.fix(leaning(30), "base", tmp_path / "out.stl", separate_base=True)
    figure, base = (trimesh.load_mesh(tmp_path / name) for name in ("out.stl", "out-base-2.stl"))
    assert [(each.is_watertight, each.bounds[0, 2]) for each in (figure, base)] == [
        (True, pytest.approx(0, abs=1e-5))
    ] * 2
    assert figure.volume + base.volume == pytest.approx(fixed.result.volume, rel=1e-3)
    assert (fixed.file_notes, (tmp_path / "out-base.stl").read_text()) == (["The base is in out-base-2.stl."], "mine")
    assert fixed.warnings == []


def test_a_tilted_statue_is_laid_flat_on_its_base():
    fixed = topple.fix(turned(box((80, 30, 40)), "y", 20), "base", base_thickness_mm=3)
    assert fixed.result.size[2] == pytest.approx(43, abs=0.3)
    assert "turned by 20.0°" in fixed.description


def test_thin_ankles_and_joins_get_a_warning():
    def stalked(width):
        return together(box((width, width, 12), (10 - width / 2, 10 - width / 2, 0)), box((20, 20, 20), (0, 0, 12)))

    assert "under 2 mm thick" in " ".join(topple.fix(stalked(1.5), "base").warnings)
    assert topple.fix(stalked(1.5), "base", up="z", material="resin").warnings == []
    assert topple.fix(stalked(3), "base", up="z").warnings == []


def test_the_recommended_fix_braces_no_head():
    bowing = {"animation": "Bow", "time_s": 1.8, "height_mm": 50, "min_angle_deg": 10}
    fixed = topple.fix(RESOURCES / "samples" / "actor.glb", "auto", **bowing)
    assert (fixed.reached, "prop" in fixed.description) == (True, False)
