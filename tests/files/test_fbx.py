import math

import numpy as np
import pytest

from cad_files import Fbx
from shapes import box
from topple import ToppleError
from topple.files.read import parse_mesh

pytest.importorskip("ufbx")


def parse(fbx):
    return parse_mesh(fbx.text().encode(), ".fbx")


def test_what_is_hidden_or_has_no_surface_is_left_out_and_reported():
    fbx = Fbx()
    fbx.box("Shown", fbx.node("Group"))
    hidden = fbx.node("Hidden", properties={"Visibility": 0})
    fbx.box("Grandchild", fbx.node("Child", hidden))
    fbx.box("Independent", hidden, {"Visibility Inheritance": 0})
    fbx.hidden_layer(fbx.box("Layered"))
    fbx.line(fbx.node("Guide"))
    mesh = parse(fbx)
    assert sorted(mesh.part_names) == ["Independent", "Shown"]
    assert mesh.notes == ("Hidden objects are left out; the file has 2.", "Curves are left out; the file has 1.")
    assert mesh.confidence == "exact"


def test_a_wholly_hidden_file_is_called_so():
    fbx = Fbx()
    fbx.box("Crate", properties={"Visibility": 0})
    with pytest.raises(ToppleError, match="hidden"):
        parse(fbx)


def test_a_nurbs_surface_is_weighed(read):
    fbx = Fbx()
    fbx.nurbs_cylinder(fbx.node("Drum", properties={"Lcl Translation": "5,0,0"}), radius=2, height=6)
    result = read(".fbx", fbx.text())
    assert result.volume == pytest.approx(math.pi * 2**2 * 6, rel=0.002)
    assert result.center_of_mass == pytest.approx([5, 3, 0], abs=1e-3)


def test_a_trimmed_nurbs_surface_is_refused_alone_and_is_a_doubt_among_meshes():
    fbx = Fbx()
    fbx.nurbs_cylinder(fbx.add("Geometry", "", "TrimNurbsSurface", parent=fbx.node("Base")), radius=2, height=6)
    with pytest.raises(ToppleError, match="NURBS"):
        parse(fbx)
    fbx.box("Figure")
    mesh = parse(fbx)
    assert (mesh.part_names, mesh.confidence) == (["Figure"], "uncertain")
    assert "NURBS" in mesh.notes[0]


@pytest.mark.parametrize(
    ("beyond", "before", "after"), [("C", 0, 40), ("R", 30, 10), ("M", 10, 30), ("A", -10, 50)], ids=str
)
def test_a_curve_goes_on_past_its_keys_as_the_file_says(read, beyond, before, after):
    fbx = Fbx()
    fbx.take("Slide", fbx.box("Block"), "Lcl Translation", "X", [1, 2], [0, 40], beyond, span_s=(0, 4))
    places = [read(".fbx", fbx.text(), animation=1, time_s=at).center_of_mass[0] - 10 for at in (0.75, 1.5, 2.25)]
    assert places == pytest.approx([before, 20, after], abs=1e-3)


def test_a_shape_key_moves_each_vertex_by_its_own_weight(read):
    fbx, top = Fbx(), np.flatnonzero(box()[0][:, 2] > 0)
    percents = np.where(box()[0][top, 0] > 0, 50, 10)
    channel = fbx.blend_shape(fbx.box("Block") + 1, top, (0, 0, 30), percents)
    fbx.take("Swell", channel, "DeformPercent", "DeformPercent", [0, 1], [0, 100])
    result = read(".fbx", fbx.text("Blender (stable FBX IO) - 4.4.0 - 5.12.3"), animation=1, time_s=1)
    assert (result.size[2], result.volume) == pytest.approx((75, 20 * 30 * (63 + 75) / 2))
