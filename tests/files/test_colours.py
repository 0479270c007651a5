"""Colours and textures. Each file's colours follow from its positions, so a face or a corner out of order shows."""

import io
import zipfile
from pathlib import Path

import DracoPy
import numpy as np
import pytest

from animated_files import about_z, clip
from cad_files import Fbx
from model_files import Gltf, exported, source
from shapes import box
from topple import ToppleError, check
from topple.analysis.shape.kits import load_kit
from topple.analysis.shape.posing import posed_mesh
from topple.files.colours import side_files
from topple.files.read import read_mesh
from topple.studies.targets import check_summary_target

IMAGE = b"\x89PNG and no more"
CUBE, FACES = box((1, 1, 1), (0, 0, 0))
DART = np.array([[0, 0, 0], [0.5, 0.25, 0], [1, 0, 0], [0.5, 1, 0]])  # A fan from its first corner folds over.


def opened(folder, name, content, others=None):
    for each, data in {name: content, **(others or {})}.items():
        (folder / each).parent.mkdir(parents=True, exist_ok=True)
        (folder / each).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_mesh(folder / name)


def rows(pattern, values):
    return "".join(pattern.format(*each) for each in values)


def assert_coloured_by_position(mesh):
    assert mesh.appearance().is_coloured.all()
    assert np.allclose(mesh.appearance().colours, 255 * np.abs(mesh.vertices[mesh.faces]), atol=1)


def assert_mapped_by_position(mesh):
    """The file has u = x and, counted from the bottom of the image, v = y."""
    own, corners = mesh.appearance(), mesh.vertices[mesh.faces]
    assert ([each.data for each in own.textures], own.remarks) == ([IMAGE], ())
    assert (own.texture_of_face == 0).all()
    assert np.allclose(own.uvs, np.stack([corners[..., 0], 1 - corners[..., 1]], axis=-1), atol=1e-6)


def coloured_glb(animated=False):
    gltf = Gltf()
    meshes = [{"primitives": [gltf.primitive((CUBE, FACES), COLOR_0=gltf.array(CUBE))]}]
    nodes = [{"name": "Right", "mesh": 0}, {"name": "Left", "mesh": 0, "scale": [-1, 1, 1]}]
    clips = [clip(gltf, "Turn", (0, "rotation", [0, 1], [about_z(0), about_z(90)]))] if animated else []
    return gltf.glb(meshes=meshes, nodes=nodes, animations=clips)


def textured_gltf(uri="skin.png", material=None, **attributes):
    gltf, attributes["TEXCOORD_0"] = Gltf(), CUBE[:, :2] * [1, -1] + [0, 1]
    arrays = {name: gltf.array(each) for name, each in attributes.items()}
    primitive = gltf.primitive((CUBE, FACES), **arrays) | {"material": 0}
    return gltf.text(
        meshes=[{"primitives": [primitive]}],
        materials=[material or {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        textures=[{"source": 0}],
        images=[{"uri": uri}],
    )


def test_colours_follow_mirrors_selections_moves_and_kits(tmp_path):
    mesh = opened(tmp_path, "pair.glb", coloured_glb())
    shuffled = mesh.rearranged(np.random.default_rng(0).permutation(24), mesh.parts)
    moved = mesh.with_parts_moved({"Left": np.diag([-1.0, -1, 1, 1])})
    kit = load_kit([tmp_path / "pair.glb"] * 2)
    for each in (mesh, mesh.only(["Left"]), mesh.part_alone("Left"), shuffled.only(["Left"]).compact(), moved, kit):
        assert_coloured_by_position(each)


def test_a_pose_keeps_the_colours(tmp_path):
    mesh = opened(tmp_path, "pair.glb", coloured_glb(animated=True))
    posed = posed_mesh(mesh, mesh.clips[0], 1)
    assert np.array_equal(posed.faces, mesh.faces)
    assert np.allclose(posed.appearance().colours, 255 * np.abs(mesh.vertices[mesh.faces]))


def test_gltf_factors_are_light_and_transforms_apply(tmp_path):
    transform = {"offset": [0, 1], "rotation": np.pi / 2, "scale": [2, 3]}
    use = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    older = {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.2159, 0, 1, 1], "diffuseTexture": use}}
    mesh = opened(tmp_path, "a.gltf", textured_gltf(material={"extensions": older}), {"skin.png": IMAGE})
    x, y, _ = np.moveaxis(mesh.vertices[mesh.faces], -1, 0)
    assert (mesh.appearance().colours == (128, 0, 255)).all()
    assert np.allclose(mesh.appearance().uvs, np.stack([3 * (1 - y), 1 - 2 * x], axis=-1), atol=1e-6)


@pytest.mark.parametrize(
    "name", ["maps/my%20skin.png", "MAPS\\My Skin.PNG", "C:\\Users\\art\\my skin.png", "../my skin.png", "my skin.tga"]
)
def test_a_texture_is_found_below_the_folder_however_it_is_spelled(tmp_path, name):
    others = {"model/maps/my skin.png": IMAGE, "my skin.png": b"outside"}
    assert_mapped_by_position(opened(tmp_path, "model/a.gltf", textured_gltf(name), others))


def test_a_texture_outside_the_folder_is_missing(tmp_path):
    for name in ("../skin.png", str(tmp_path / "skin.png")):
        own = opened(tmp_path, "model/a.gltf", textured_gltf(name), {"skin.png": IMAGE}).appearance()
        assert (own.textures, own.remarks) == (
            (),
            ("The texture skin.png is not in the model's folder or below; put it there.",),
        )


def test_a_huge_texture_a_damaged_material_and_a_changed_file_give_remarks(tmp_path, monkeypatch):
    monkeypatch.setattr(side_files, "MAX_SIDE_BYTES", 4)
    assert "too large" in opened(tmp_path, "a.gltf", textured_gltf(), {"skin.png": IMAGE}).appearance().remarks[0]
    broken = textured_gltf(material={"pbrMetallicRoughness": {"baseColorTexture": {"index": 7}}})
    assert "damaged" in opened(tmp_path, "a.gltf", broken).appearance().remarks[0]
    mesh = read_mesh(tmp_path / "a.gltf")
    (tmp_path / "a.gltf").write_bytes(b"{}")
    assert "changed" in mesh.appearance().remarks[0]


OBJ = "mtllib old name.mtl\nusemtl skin\n" + rows("v {0} {1} {2}\nvt {0} {1}\n", CUBE)
OBJ += rows("f {0}/{0} {1}/{1}/1 {2}/{2}/\n", FACES + 1)
MTL = {"a.mtl": "newmtl other\nnewmtl skin\nKd 0 0 0\nmap_Kd -s 1 1 1 -bm 0.5 my skin.png\n", "my skin.png": IMAGE}


def test_obj_with_a_renamed_mtl(tmp_path):
    assert_mapped_by_position(opened(tmp_path, "a.obj", OBJ, MTL))


@pytest.mark.parametrize("image", ["textures/Skin_albedo.jpg", "a_diffuse.png"])
def test_an_image_that_no_material_names_is_found_by_its_own_name(tmp_path, image):
    others = {"a.mtl": "newmtl skin\nKd 1 1 1\n", "textures/skin_normal.png": b"another"}
    assert not opened(tmp_path, "a.obj", OBJ, others).appearance().textures
    assert_mapped_by_position(opened(tmp_path, "a.obj", OBJ, {image: IMAGE}))
    assert_mapped_by_position(opened(tmp_path, "a.dae", collada("TEXCOORD", "").replace('"m"', '"m" name="skin"')))


def test_black_vertex_colours_do_not_hide_a_texture(tmp_path):
    mesh = opened(tmp_path, "a.gltf", textured_gltf(COLOR_0=0 * CUBE), {"skin.png": IMAGE})
    assert_mapped_by_position(mesh)
    assert (mesh.appearance().colours == 255).all()


def test_draco_colours_go_by_the_width_of_their_accessor(tmp_path):
    gltf = Gltf()
    gltf.json["accessors"] += [
        {"componentType": 5123, "count": 8, "type": "VEC3", "normalized": True},
        {"componentType": 5126, "count": 8, "type": "VEC3"},
    ]
    packed = DracoPy.encode(CUBE, FACES, generic_attributes={0: (65535 * CUBE).astype(np.uint32)})
    attributes = {"COLOR_0": 0, "POSITION": 1}
    packing = {"KHR_draco_mesh_compression": {"bufferView": gltf.view(packed), "attributes": attributes}}
    data = gltf.glb(meshes=[{"primitives": [{"attributes": attributes, "extensions": packing}]}])
    assert_coloured_by_position(opened(tmp_path, "a.glb", data))


@pytest.mark.parametrize(
    ("name", "extension", "sign"), [("a.vrm", "VRM", -1), ("a.vrm", "VRMC_vrm", 1), ("a.glb", "VRM", 1)]
)
def test_an_avatar_from_before_vrm_1_is_turned_to_face_the_front(tmp_path, name, extension, sign):
    gltf = Gltf()
    meshes = [{"primitives": [gltf.primitive((CUBE, FACES), COLOR_0=gltf.array(CUBE))]}]
    mesh = opened(tmp_path, name, gltf.glb(meshes=meshes, extensions={extension: {}}))
    assert mesh.vertices.mean(axis=0).tolist() == [sign / 2, 0.5, sign / 2]
    assert_coloured_by_position(mesh)


def test_a_check_reads_no_side_file_and_none_is_written_over(tmp_path, monkeypatch):
    opened(tmp_path, "a.obj", OBJ, MTL)
    for name in MTL:
        with pytest.raises(ToppleError, match="is an input"):
            check_summary_target(tmp_path / name, [tmp_path / "a.obj"])
    read, original = [], Path.open
    monkeypatch.setattr(Path, "open", lambda path, *a, **k: read.append(path.name) or original(path, *a, **k))
    check(tmp_path / "a.obj")
    assert set(read) & {"a.obj", *MTL} == {"a.obj"}


def test_obj_materials_follow_faces_that_are_sorted_into_parts(tmp_path):
    text = "mtllib a.mtl\n" + rows("v {} {} {}\n", DART)
    text += "g A\nusemtl red\nf 1//1 2//1 3//1 4//1\ng B\nusemtl blue\nf 1 2 4\ng A\nf -1 -2 -3\nusemtl gone\nf 1 2 3\n"
    own = opened(tmp_path, "a.obj", text, {"a.mtl": "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1"}).appearance()
    assert own.colours[:, 0].tolist() == [[255, 0, 0], [255, 0, 0], [0, 0, 255], [255] * 3, [0, 0, 255]]
    assert own.is_coloured.tolist() == [True, True, True, False, True]


@pytest.mark.parametrize("scale", [1, 255])
def test_obj_vertex_colours(tmp_path, scale):
    text = rows("v {} {} {} {} {} {}\n", np.hstack([DART, DART * scale])) + "f 1 2 3 4\n"
    assert_coloured_by_position(opened(tmp_path, "a.obj", text))


def ply(of_vertex, vertices, of_face, face):
    header = "ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement vertex 4\n"
    header += rows("property float {}\n", [[name] for name in f"x y z {of_vertex}".split()])
    header += f"element face 1\nproperty list uchar int vertex_indices\n{of_face}end_header\n"
    return header + "".join(" ".join(map(str, row)) + "\n" for row in [*vertices, [4, 0, 1, 2, 3, *face]])


def test_ply(tmp_path):
    assert_coloured_by_position(opened(tmp_path, "a.ply", ply("red green blue", np.hstack([DART, DART * 255]), "", [])))
    by_face = ply("", DART, "property list uchar float texcoord\n", [8, *DART[:, :2].ravel()])
    for text in (by_face, ply("s t", np.hstack([DART, DART[:, :2]]), "", [])):
        assert_mapped_by_position(opened(tmp_path, "a.ply", text, {"skin.png": IMAGE}))
    flat = ply("", DART, rows("property uchar {}\n", [["red"], ["green"], ["blue"]]), [9, 8, 7])
    assert (opened(tmp_path, "a.ply", flat).appearance().colours == (9, 8, 7)).all()


@pytest.mark.parametrize(
    ("header", "spare", "colour"),
    [
        (b"", 0xFC00, (255, 0, 0)),
        (b"COLOR=abc", 0x7C00, (0, 0, 255)),
        (b"COLOR=abc", 0x8000, b"abc"),
        (b"", 0x2020, ()),
    ],
)
def test_stl(tmp_path, header, spare, colour):
    data = bytearray(header.ljust(80) + exported("stl")[80:])
    data[132::50], data[133::50] = [spare & 255] * 12, [spare >> 8] * 12
    own = opened(tmp_path, "a.stl", bytes(data)).appearance()
    assert own.colours[own.is_coloured, 0].tolist() == ([list(colour)] * 12 if colour else [])


def threemf(resources, properties, of_object=""):
    mesh = "<vertices>" + rows('<vertex x="{}" y="{}" z="{}"/>', CUBE) + "</vertices><triangles>"
    mesh += rows('<triangle v1="{0}" v2="{1}" v3="{2}" ' + properties + "/>", FACES) + "</triangles>"
    model = f'<model><resources>{resources}<object id="1" {of_object}><mesh>{mesh}</mesh></object></resources>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("3D/3dmodel.model", model + '<build><item objectid="1"/></build></model>')
        archive.writestr("3D/Texture/skin.png", IMAGE)
    return buffer.getvalue()


def test_3mf(tmp_path):
    by_corner = 'p3="{2}" pid="5" p1="{0}" p2="{1}"'
    colours = rows('<m:color color="#{:02X}{:02x}{:02X}FF"/>', (CUBE * 255).astype(int))
    assert_coloured_by_position(
        opened(tmp_path, "a.3mf", threemf(f'<m:colorgroup id="5">{colours}</m:colorgroup>', by_corner))
    )
    group = '<m:texture2d id="4" path="/3D/Texture/skin.png"/><m:texture2dgroup id="5" texid="4">'
    group += rows('<m:tex2coord u="{}" v="{}"/>', CUBE) + "</m:texture2dgroup>"
    assert_mapped_by_position(opened(tmp_path, "a.3mf", threemf(group, by_corner)))
    base = '<basematerials id="5"><base displaycolor="#000000"/><base displaycolor="#090807"/></basematerials>'
    assert (opened(tmp_path, "a.3mf", threemf(base, "", 'pid="5" pindex="1"')).appearance().colours == (9, 8, 7)).all()


def collada(semantic, diffuse):
    return f"""<COLLADA><library_images><image id="i"><init_from>file:///C:/art/skin.png</init_from></image>
</library_images><effect id="e"><newparam sid="f"><surface><init_from>i</init_from></surface></newparam>
<newparam sid="s"><sampler2D><source>f</source></sampler2D></newparam><phong><diffuse>{diffuse}</diffuse></phong>
</effect><material id="m"><instance_effect url="#e"/></material>
<geometry id="g"><mesh>{source("p", DART)}{source("q", DART[::-1])}
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist material="slot"><input semantic="VERTEX" source="#v" offset="0"/>
<input semantic="{semantic}" source="#q" offset="1"/><vcount>4</vcount><p>0 3 1 2 2 1 3 0</p></polylist></mesh>
</geometry><visual_scene><node><instance_geometry url="#g"><instance_material symbol="slot" target="#m"/>
</instance_geometry></node></visual_scene></COLLADA>"""


def test_collada(tmp_path):
    assert_coloured_by_position(opened(tmp_path, "a.dae", collada("COLOR", "")))
    textured = collada("TEXCOORD", '<texture texture="s" texcoord="uv"/>')
    assert_mapped_by_position(opened(tmp_path, "a.dae", textured, {"skin.png": IMAGE}))
    plain = opened(tmp_path, "a.dae", collada("NORMAL", "<color>1 0.2 0 1</color>"))
    assert (plain.appearance().colours == (255, 51, 0)).all()


def test_fbx(tmp_path):
    pytest.importorskip("ufbx")
    fbx = Fbx()
    body = f"Vertices: *12 {{\na: {','.join(map(str, DART.ravel()))}\n}}\nPolygonVertexIndex: *4 {{\na: 0,1,2,-4\n}}\n"
    body += 'LayerElementUV: 0 {\nMappingInformationType: "ByPolygonVertex"\nReferenceInformationType: "Direct"\n'
    body += f"UV: *8 {{\na: {','.join(map(str, DART[:, :2].ravel()))}\n}}\n}}\n"
    fbx.add("Geometry", "", "Mesh", body, node := fbx.node("Dart"))
    colour = 'ShadingModel: "phong"\nProperties70: {\nP: "DiffuseColor", "Color", "", "A",1,0,0\n}\n'
    material = fbx.add("Material", "Skin", "", colour, node)
    assert (opened(tmp_path, "a.fbx", fbx.text()).appearance().colours == (255, 0, 0)).all()
    assert_mapped_by_position(opened(tmp_path, "b/a.fbx", fbx.text(), {"b/Skin_BaseColor.png": IMAGE}))
    fbx.property_links.append(
        (fbx.add("Texture", "", "", 'RelativeFilename: "..\\skin.png"\n'), material, "DiffuseColor")
    )
    assert_mapped_by_position(opened(tmp_path, "a.fbx", fbx.text(), {"skin.png": IMAGE}))
    with pytest.raises(ToppleError, match="is an input"):
        check_summary_target(tmp_path / "skin.png", [tmp_path / "a.fbx"])
