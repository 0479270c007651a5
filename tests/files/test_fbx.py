import math

import pytest

from cad_files import Fbx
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
