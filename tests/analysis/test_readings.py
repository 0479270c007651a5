import pytest
import trimesh
from manifold3d import Manifold

import topple
from shapes import arrays, without
from topple.solid.build import solidify
from topple.solid.prisms import centre_of_mass


def bottomless(mesh):
    return without(mesh, lambda corners: (corners[..., 2] == 0).all(axis=1))


def hob(thickness, is_wedge):
    slab = Manifold.cube((600, 500, thickness / 4 if is_wedge else thickness))
    return arrays(Manifold.batch_hull([slab, Manifold.cube((50, 500, 2 * thickness))]) if is_wedge else slab)


@pytest.mark.parametrize("printing", [{}, {"wall_mm": 1, "infill_percent": 15}])
@pytest.mark.parametrize("is_wedge", [False, True])
@pytest.mark.parametrize("thickness", [10, 14, 17, 50])
def test_a_flat_thing_with_no_bottom_is_no_close_call(thickness, is_wedge, printing):
    result = topple.check(bottomless(hob(thickness, is_wedge)), **printing)
    assert (result.verdict, result.too_close_to_call) == ("stands", False)


def test_read_as_a_skin_it_has_the_centre_of_its_surface():
    mesh = bottomless(hob(50, is_wedge=True))
    solid = solidify(*mesh)
    (change,) = (each.change for each in solid.doubts if "skins" in each.reason)
    assert centre_of_mass(solid.moments + change) + solid.origin == pytest.approx(trimesh.Trimesh(*mesh).centroid)


def test_a_skin_that_would_really_tip_is_still_a_close_call():
    """A thin blade weighs little beside a solid foot, but outweighs a foot that is only a skin."""
    blade = Manifold.cube((300, 15, 1)).rotate((0, -40, 0)).translate((92, 42, 5))
    mesh = bottomless(arrays(Manifold.cube((100, 100, 10)) + blade))
    assert trimesh.Trimesh(*mesh).centroid[0] > 100
    assert "thin skins, and then it would tip over" in topple.check(mesh).warnings[0]
