import math
import zipfile

import numpy as np
import pytest

import topple
from model_files import exported, joint, link, robot, urdf
from shapes import box, write
from topple import ToppleError
from topple.files.read import parse_mesh, read_mesh, side_files

MESH = '<mesh filename="{}" scale="0.001 0.001 -0.001"/>'


def test_links_weigh_as_their_inertials_say(read):
    result = read(".urdf", robot())
    assert (result.mass_g, *result.center_of_mass) == pytest.approx([6000, 0, 0, 1.08 / 6])
    assert result.size == pytest.approx([0.6, 0.6, 0.5])  # The load is above the boom, and has no shape.
    assert result.confidence == "exact"


def test_a_robot_is_not_taken_for_solid_plastic(read):
    assert read(".urdf", robot(), tests=["push=1N"]).assumed == []


def test_holes_in_a_link_cast_no_doubt_on_its_inertial(tmp_path):
    vertices, faces = box((200, 200, 600))
    write(tmp_path / "cup.stl", (vertices, faces[vertices[faces].min(axis=1)[:, 2] < 600]))
    write(tmp_path / "flag.stl", (np.array([[0, 0, 600], [200, 0, 600], [0, 0, 1500]]), np.array([[0, 1, 2]])))
    shapes = {name: f'<mesh filename="{name}.stl" scale="0.001 0.001 0.001"/>' for name in ("cup", "flag")}
    links = (link(name, shape, kilograms=1, centre="0.1 0.1 0.3") for name, shape in shapes.items())
    (path := tmp_path / "a.urdf").write_bytes(urdf(*links, joint("j", "fixed", "cup", "flag")))
    result = topple.check(path, min_angle_deg=math.degrees(math.atan(1 / 3)) - 1e-3)
    assert (result.verdict, result.too_close_to_call) == ("stands", False)


def test_a_mimic_slide_carries_a_link_with_no_shape(read):
    result = read(".urdf", robot(), joints={"lift": 90})
    assert result.center_of_mass == pytest.approx([(0.3 + 0.5 + 0.1 * math.pi / 2) / 6, 0, 0.28 / 6])


@pytest.mark.parametrize(
    ("settings", "grams", "height"),
    [
        ({"only": ["base", "boom"]}, 5000, 0.48 / 5),
        ({"scale": 2}, 48_000, 2000 * 1.08 / 6),
        ({"units": "cm"}, 6000, 1.08 / 6),
        ({"mass_g": 3000}, 3000, 1.08 / 6),
        ({"part_masses": {"base": 2000}}, 4000, 1.1 / 4),
        ({"part_materials": {"base": 0.5}}, 20_000, 1.9 / 20),
    ],
)
def test_inertials_meet_the_settings(read, settings, grams, height):
    result = read(".urdf", robot(), **settings)
    assert (result.mass_g, result.center_of_mass[2]) == pytest.approx([grams, height])


@pytest.mark.parametrize(
    ("shape", "litres"),
    [
        ('<box size="0.1 0.2 0.3"/>', 6),
        ('<cylinder radius="0.1" length="0.2"/>', 2 * math.pi),
        ('<sphere radius="0.1"/>', 4 / 3 * math.pi),
        ('<capsule radius="0.1" length="0.2"/>', 10 / 3 * math.pi),
    ],
)
def test_a_link_without_an_inertial_says_how_it_is_weighed(read, shape, litres):
    result = read(".urdf", urdf(link("bare", shape)), density=2)
    assert (result.mass_g, result.confidence) == (pytest.approx(2000 * litres, rel=0.008), "exact")
    assert any("at 2 g/cm³: bare" in each for each in result.warnings)


def test_a_robot_is_not_fixed(tmp_path):
    (tmp_path / "arm.urdf").write_bytes(robot())
    with pytest.raises(ToppleError, match="would lose their masses"):
        topple.fix(tmp_path / "arm.urdf", "base")


def test_a_link_has_its_materials_colour():
    mesh = parse_mesh(robot(), ".urdf")
    assert (mesh.only(["base"]).appearance().colours == (255, 0, 0)).all()
    assert not mesh.only(["boom"]).appearance().is_coloured.any()


@pytest.mark.parametrize("name", ["package://arm/meshes/a.stl", "../meshes/a.STL", "file:///ws/arm/meshes/a.stl"])
def test_meshes_are_found_in_the_package_and_in_a_zip_of_it(tmp_path, name):
    files = {"arm/urdf/arm.urdf": urdf(link("a", MESH.format(name))), "arm/meshes/a.stl": exported("stl")}
    with zipfile.ZipFile(tmp_path / "arm.zip", "w") as archive:
        for each, data in files.items():
            archive.writestr(each, data)
        archive.extractall(tmp_path)
    plain = topple.check(tmp_path / "arm/meshes/a.stl")
    assert side_files(tmp_path / "arm/urdf/arm.urdf") == [tmp_path / "arm/meshes/a.stl"]
    for path in ("arm/urdf/arm.urdf", "arm.zip"):
        result = topple.check(tmp_path / path)
        assert (result.mass_g, result.confidence) == (pytest.approx(plain.mass_g), "exact")
        assert result.center_of_mass == pytest.approx(np.multiply(plain.center_of_mass, [1e-3, 1e-3, -1e-3]))


@pytest.mark.parametrize("name", ["gone.stl", "../outside.stl", "package://arm/../outside.stl", "{}/outside.stl"])
def test_a_mesh_that_is_not_in_the_package_is_named(tmp_path, name):
    (tmp_path / "outside.stl").write_bytes(exported("stl"))
    (path := tmp_path / "arm" / "arm.urdf").parent.mkdir()
    path.write_bytes(urdf(link("a", MESH.format(name.format(tmp_path)))))
    with pytest.raises(ToppleError, match=r"A mesh is missing: .*(gone|outside)\.stl"):
        read_mesh(path)


@pytest.mark.parametrize(
    ("elements", "reason"),
    [
        ([joint("j", "fixed", "a", "b"), joint("k", "fixed", "b", "a")], "loop: k, j"),
        ([joint("j", "fixed", "a", "b"), joint("k", "fixed", "a", "b")], "loop: both 'j' and 'k'"),
        ([joint("j", "revolute", "a", "b", axis="0 0 0")], "'j' has no length"),
        ([joint("j", "revolute", "a", "b", extra='<mimic joint="j"/>')], "loop"),
        ([joint("j", "fixed", "a", "c")], "no such link"),
        ([joint("j", "fixed", "a", "b", at="0 nan 0")], "should be like"),
        ([joint("j", "fixed", "a", "b", at="0 ${width} 0")], "expand it with `xacro"),
        (['<xacro:include filename="legs.xacro"/>'], "expand it with `xacro"),
        ([], "No joint connects the links a, b"),
    ],
)
def test_a_wrong_robot_is_refused_with_the_reason(elements, reason):
    with pytest.raises(ToppleError, match=reason):
        parse_mesh(urdf(link("a"), link("b"), *elements), ".urdf")
