import re

import DracoPy
import meshopt
import numpy as np
import pytest

import topple
from model_files import Gltf, collada, exported, mesh_xml, model_xml, source, threemf
from shapes import box, together
from topple.files import child_process
from topple.files.read import side_files

CUT = box((10, 10, 10), (15, 0, 0))  # Half of it is in the box.


def test_gltf_nodes_mirror_and_instance_and_lines_are_ignored(read):
    gltf = Gltf()
    lines = gltf.primitive(box(at=(0, -500, 0))) | {"mode": 1}
    nodes = [
        {"name": "Both", "children": [1, 2], "translation": [0, 0, 100]},
        {"name": "Mirrored", "mesh": 0, "scale": [-2, 1, 1]},
        {"name": "Turned", "mesh": 0, "rotation": [0, 0.5**0.5, 0, 0.5**0.5]},
        {"name": "Not in the scene", "mesh": 0},
    ]
    images = [{"uri": "gone.png"}]
    data = gltf.glb(
        meshes=[{"primitives": [gltf.primitive(), lines]}], nodes=nodes, scenes=[{"nodes": [0]}], images=images
    )
    result = read(".glb", data)
    assert (result.units, result.up, result.parts, result.confidence) == ("m", "y", ["Mirrored", "Turned"], "exact")
    assert result.volume == pytest.approx(108000)
    assert result.center_of_mass == pytest.approx(np.average([[-20, 15, 130], [30, 15, 90]], 0, [2, 1]))


@pytest.mark.parametrize("total", [1, 1.7])
def test_a_skin_is_posed_by_its_joints_alone(read, total):
    """Viewers rescale weights that do not add up to 1."""
    gltf, on_top = Gltf(), box()[0][:, 2] > 0
    joints, weights = gltf.array(np.outer(on_top, [1, 0, 0, 0]), "<u2"), gltf.array([[total, 0, 0, 0]] * 8)
    bind = np.eye(4)
    bind[3, 2] = -60
    skins = [{"joints": [1, 2], "inverseBindMatrices": gltf.array([np.eye(4), bind])}]
    nodes = [{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"children": [2]}, {"translation": [0, 0, 90]}]
    meshes = [{"primitives": [gltf.primitive(JOINTS_0=joints, WEIGHTS_0=weights)]}]
    assert read(".gltf", gltf.text(meshes=meshes, nodes=nodes, skins=skins)).size == pytest.approx([20, 30, 90])


def test_morph_targets_and_instances_on_the_gpu(read):
    gltf = Gltf()
    meshes = [
        {
            "primitives": [gltf.primitive() | {"targets": [{"POSITION": gltf.array(box()[0] * [1, 0, 0])}]}],
            "weights": [0.5],
        }
    ]
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": gltf.array([[0, 0, 0], [0, 70, 0]])}}}
    assert read(".glb", gltf.glb(meshes=meshes, nodes=[{"mesh": 0, "extensions": copies}])).size == [30, 100, 60]


def test_gltf_integers_may_be_written_as_decimals(read):
    gltf = Gltf()
    data = gltf.text(meshes=[{"primitives": [gltf.primitive()]}], nodes=[{"children": [1]}, {"mesh": 0}])
    assert read(".gltf", re.sub(rb"(?<=[ \[])\d+(?=[,}\]])", rb"\g<0>.0", data)).volume == pytest.approx(36000)


def test_draco(read):
    gltf = Gltf()
    gltf.json["accessors"].append({"componentType": 5126, "count": 8, "type": "VEC3"})
    packing = {"bufferView": gltf.view(DracoPy.encode(*box())), "attributes": {"POSITION": 0}}
    primitive = {"attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": packing}}
    assert read(".glb", gltf.glb(meshes=[{"primitives": [primitive]}])).volume == pytest.approx(36000, rel=1e-3)


def meshopt_glb(extension, index_mode, **changes):
    """The box, with filtered positions, turned a quarter about z by a filtered quaternion."""
    gltf, (vertices, faces), version = Gltf(), box(), int(extension == "KHR")
    primitive, turn = gltf.primitive(), gltf.array([[0, 0, 0, 0]], "<u2")
    gltf.json["accessors"][turn] |= {"componentType": 5122, "normalized": True}
    streams = [
        (meshopt.encode_filter_exp(vertices, 16), "ATTRIBUTES", "EXPONENTIAL"),
        (faces.ravel().astype(np.uint16), index_mode, "NONE"),
        (meshopt.encode_filter_quat(np.array([[0, 0, 0.5**0.5, 0.5**0.5]]), 8, 16), "ATTRIBUTES", "QUATERNION"),
    ]
    gltf.data, views, name = b"", gltf.json["bufferViews"], f"{extension}_meshopt_compression"
    for index, (rows, mode, kind) in enumerate(streams):
        gltf.view(meshopt.encode_gltf_buffer(rows, mode, version))
        packing = views.pop() | {"count": len(rows), "byteStride": rows[0].nbytes, "mode": mode, "filter": kind}
        views[index] |= {"buffer": 1, "extensions": {name: packing | changes}}
    return gltf.glb(
        meshes=[{"primitives": [primitive]}],
        nodes=[{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": turn}}}}],
        buffers=[{"byteLength": len(gltf.data)}, {"byteLength": 999, "extensions": {name: {"fallback": True}}}],
        extensionsRequired=[name],
    )


@pytest.mark.parametrize("extension", ["EXT", "KHR"])
@pytest.mark.parametrize("index_mode", ["TRIANGLES", "INDICES"])
def test_meshopt(read, extension, index_mode):
    result = read(".glb", meshopt_glb(extension, index_mode))
    assert (result.confidence, result.center_of_mass) == ("exact", pytest.approx([-15, 10, 30], rel=1e-3))


@pytest.mark.parametrize(
    "changes", [{"byteLength": 9}, {"count": 3000}, {"count": 10**12}, {"byteStride": 7}, {"filter": "NEW"}], ids=str
)
def test_damaged_meshopt_is_refused(read, changes):
    with pytest.raises(topple.ToppleError, match="damaged"):
        read(".glb", meshopt_glb("EXT", "TRIANGLES", **changes))


def test_only_side_files_in_its_own_folder_are_read(read, tmp_path):
    gltf = Gltf()
    meshes = [{"primitives": [gltf.primitive()]}]
    (tmp_path / "my box.bin").write_bytes(gltf.data)
    assert read(".gltf", gltf.text("my%20box.bin", meshes=meshes)).volume == pytest.approx(36000)
    for uri in (f"../{tmp_path.name}/my box.bin", str(tmp_path / "my box.bin"), (tmp_path / "my box.bin").as_uri()):
        with pytest.raises(topple.ToppleError, match="outside its own folder"):
            read(".gltf", gltf.text(uri, meshes=meshes))
    with pytest.raises(topple.ToppleError, match=r"gone\.bin.*missing"):
        read(".gltf", gltf.text("gone.bin", meshes=meshes))


def test_side_files_are_the_buffers_that_a_gltf_names(tmp_path):
    gltf, buffers = Gltf(), [{}, {"uri": "sub/my%20box.bin"}, {"uri": "data:,"}]
    files = {"a.gltf": gltf.text(buffers=buffers), "a.GLB": gltf.glb(buffers=buffers)}
    for name, data in (files | {"a.obj": files["a.gltf"], "cut.gltf": b"{", "list.gltf": b"[]"}).items():
        (tmp_path / name).write_bytes(data)
        assert side_files(tmp_path / name) == ([tmp_path / "sub" / "my box.bin"] if name in files else [])
    assert side_files(tmp_path / "gone.gltf") == []


def test_3mf_units_components_and_other_models(read):
    use = '<components><component p:path="/3D/a.model" objectid="1" transform="-1 0 0 0 1 0 0 0 1 0 0 5"/></components>'
    item = '<item objectid="1" transform="0 1 0 -1 0 0 0 0 1 100 0 0"/>'
    others = {"3D/a.model": model_xml([mesh_xml(box())])}
    result = read(".3mf", threemf([use], item, 'unit="inch" requiredextensions="p"', others))
    assert (result.units, result.confidence, result.center_of_mass) == ("in", "exact", pytest.approx([85, -10, 35]))


@pytest.mark.parametrize(
    ("written", "instead"),
    [
        (r'( x="[^"]*")( y="[^"]*")', r"\2\1"),
        (r'( v2="[^"]*")( v3="[^"]*")', r"\2\1"),
        (r'( v3="[^"]*")', r'\1 pid="1" p1="2" p2="3"'),
        (r"(<vertex [^>]*)/>", r"\1></vertex>"),
        ('"', "'"),
        ("=", " = "),
    ],
)
def test_3mf_numbers_go_by_their_names_however_they_are_laid_out(read, written, instead):
    plain = re.sub(r"v3='(\d)' v1='(\d)' v2 = '(\d)'[^/]*/triangle>", r'v1="\2" v2="\3" v3="\1"/>', mesh_xml(box()))
    mesh, changes = re.subn(written, instead, plain)
    result = read(".3mf", threemf([mesh]))
    assert changes >= 8
    assert (result.size, result.warnings) == ([20, 30, 60], [])


@pytest.mark.parametrize(
    "resource",
    [
        '<m:colorgroup id="5"><m:color color="#808080" q:id="1"/></m:colorgroup>',
        '<s:slicestack id="5"><s:slice><s:vertices><s:vertex x="0" y="0"/></s:vertices></s:slice></s:slicestack>',
    ],
    ids=["undeclared prefix", "slice stack"],
)
def test_other_3mf_resources_are_passed_over(read, resource):
    model = model_xml([mesh_xml(box())], '<item objectid="1"/>').replace("<resources>", f"<resources>{resource}")
    result = read(".3mf", threemf([], others={"3D/3dmodel.model": model}))
    assert (result.size, result.warnings) == ([20, 30, 60], [])


def test_a_prusaslicer_project(read):
    volumes = "".join(
        f'<volume firstid="{12 * i}" lastid="{12 * i + 11}"><metadata key="volume_type" value="{kind}"/></volume>'
        for i, kind in enumerate(["ModelPart", "NegativeVolume", "ParameterModifier", "SupportBlocker"])
    )
    config = {"Metadata/Slic3r_PE_model.config": f'<config><object id="1">{volumes}</object></config>'}
    mesh = together(box(), CUT, box(at=(5, 5, -50)), box(at=(99, 0, 0)))
    assert read(".3mf", threemf([mesh_xml(mesh)], others=config)).volume == pytest.approx(35500)


@pytest.mark.parametrize("kind", ["anti_overhang_mesh", "cutting_mesh", "infill_mesh", "support_mesh"])
@pytest.mark.parametrize(
    "form",
    [
        '<metadatagroup><metadata name="cura:{}">{}</metadata></metadatagroup>',
        '<settings><setting key="{}">{}</setting></settings>',
    ],
    ids=["metadata", "settings"],
)
def test_curas_helpers_weigh_nothing(read, kind, form):
    objects = [form.format(kind, "False") + mesh_xml(box()), form.format(kind, "True") + mesh_xml(CUT)]
    group = '<components><component objectid="1"/><component objectid="2"/></components>'
    for data in (
        threemf(objects, '<item objectid="1"/><item objectid="2"/>'),
        threemf([*objects, group], '<item objectid="3"/>'),
    ):
        result = read(".3mf", data)
        assert (result.volume, result.warnings) == (
            pytest.approx(36000),
            ["Modifiers and supports weigh nothing; the file has 1."],
        )


PROJECTS = {
    "prusa": {"others": {"Metadata/Slic3r_PE.config": ""}},
    "bambu": {"others": {"Metadata/project_settings.config": "{}"}},
    "cura": {"attributes": 'xmlns:cura="http://software.ultimaker.com/xml/cura/3mf/2015/10"'},
}


def lowered(depth):
    return f'<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 {-depth}"/>'


@pytest.mark.parametrize("slicer", PROJECTS)
@pytest.mark.parametrize(("depth", "height"), [(12, 48), (1e-5, 60), (-5, 60), (70, 60)])
def test_nothing_below_a_slicers_bed_is_printed(read, slicer, depth, height):
    result = read(".3mf", threemf([mesh_xml(box())], lowered(depth), **PROJECTS[slicer]))
    assert (result.volume, result.confidence) == (pytest.approx(600 * height), "exact")
    assert result.warnings == (["The lowest 12 mm is below the slicer's bed, and is cut off."] if height < 60 else [])


@pytest.mark.parametrize(("application", "height"), [("PrusaSlicer-2.9.0", 48), ("Accurate CAD", 60)])
def test_a_plain_3mf_has_no_bed(read, application, height):
    named = f'<metadata name="Application">{application}</metadata><resources>'
    others = {
        "3D/3dmodel.model": model_xml([mesh_xml(box())], lowered(12)).replace("<resources>", named),
        "Metadata/Slic3r_PE_model.config": "<config/>",
    }
    assert read(".3mf", threemf([], others=others)).volume == pytest.approx(600 * height)


def test_a_part_below_the_bed_weighs_nothing_whatever_it_is_made_of(read):
    objects, items = [mesh_xml(box()), mesh_xml(box(at=(0, 0, -60)))], '<item objectid="1"/><item objectid="2"/>'
    data = threemf(objects, items, **PROJECTS["prusa"])
    assert read(".3mf", data, part_materials={"Part 2": "steel"}).center_of_mass == pytest.approx([10, 15, 30])
    assert read(".3mf", data, without=["Part 2"]).warnings == []
    with pytest.raises(topple.ToppleError, match="below the slicer's bed"):
        read(".3mf", data, only=["Part 2"])


@pytest.mark.parametrize(("kind", "volume"), [("negative_part", 36000), ("modifier_part", 36500)])
def test_bambu_parts_that_share_a_mesh_keep_their_own_types(read, kind, volume):
    parts = f'<part id="1"/><part id="2" subtype="normal_part"/><part id="2" subtype="{kind}"/>'
    uses = """<components><component objectid="1"/><component objectid="2"/>
    <component objectid="2" transform="1 0 0 0 1 0 0 0 1 0 0 30"/></components>"""
    config = {"Metadata/model_settings.config": f'<config><object id="3">{parts}</object></config>'}
    data = threemf([mesh_xml(box()), mesh_xml(CUT), uses], '<item objectid="3"/>', others=config)
    assert read(".3mf", data).volume == pytest.approx(volume)


def test_a_bambu_project_cuts_only_from_its_own_object(read):
    kinds = ["normal_part", "negative_part", "modifier_part"]
    parts = "".join(
        f'<part id="{i}" subtype="{kind}"><metadata key="name" value="{kind}"/></part>'
        for i, kind in enumerate(kinds, 1)
    )
    config = {"Metadata/model_settings.config": f'<config><object id="4">{parts}</object></config>'}
    uses = "<components>" + "".join(f'<component objectid="{i}"/>' for i in (1, 2, 3)) + "</components>"
    objects = [*map(mesh_xml, (box(), CUT, box(at=(0, 0, -50)))), uses, mesh_xml(box((2, 2, 2), (22, 0, 0)))]
    data = threemf(objects, '<item objectid="4"/><item objectid="5"/>', others=config)
    assert read(".3mf", data).volume == pytest.approx(35508)
    assert read(".3mf", data, without=["negative_part"]).volume == pytest.approx(36008)


def test_collada_units_axes_and_nodes(read):
    nodes = '<node><translate>0 0 9</translate><rotate>0 0 1 90</rotate><instance_node url="#inner"/></node>'
    library = '<node id="inner"><scale>2 1 1</scale><instance_geometry url="#box"/></node>'
    result = read(
        ".dae",
        collada(nodes, '<unit meter="0.01"/><up_axis>Z_UP</up_axis>', f"<library_nodes>{library}</library_nodes>"),
    )
    assert (result.units, result.up, result.center_of_mass) == ("cm", "z", pytest.approx([-15, 20, 39]))
    assert read(".dae", collada(asset='<unit meter="0.5"/>')).size == pytest.approx([10000, 15000, 30000])
    assert read(".dae", exported("dae")).volume == pytest.approx(36000)


def test_a_collada_skin(read):
    pairs = " ".join(f"{int(z > 0)} 0" for z in box()[0][:, 2])
    skin = f"""<library_controllers><controller id="skin"><skin source="#box">
    <source id="names"><Name_array>low high</Name_array></source>
    {source("binds", [np.eye(4)] * 2)}{source("shares", [[1]])}
    <joints><input semantic="JOINT" source="#names"/><input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
    <vertex_weights><input semantic="JOINT" offset="0"/><input semantic="WEIGHT" source="#shares" offset="1"/>
    <vcount>{"1 " * 8}</vcount><v>{pairs}</v></vertex_weights></skin></controller></library_controllers>"""
    nodes = """<node sid="low"><node sid="high"><translate>0 0 30</translate></node></node>
    <node><instance_controller url="#skin"/></node>"""
    assert read(".dae", collada(nodes, libraries=skin)).size == pytest.approx([20, 30, 90])


def test_fbx(read):
    vertices, faces = box()
    points, corners = (",".join(map(str, each.ravel())) for each in (vertices, faces ^ [0, 0, -1]))
    text = f"""; FBX 7.4.0 project file
FBXHeaderExtension: {{\n FBXVersion: 7400\n}}
GlobalSettings: {{\n Properties70: {{\n P: "UnitScaleFactor", "double", "Number", "",2.54\n }}\n}}
Objects: {{
 Geometry: 1, "Geometry::", "Mesh" {{\n Vertices: *24 {{\n a: {points}\n }}
 PolygonVertexIndex: *36 {{\n a: {corners}\n }}\n }}
 Model: 2, "Model::Crate", "Mesh" {{
 Properties70: {{\n P: "Lcl Translation", "Lcl Translation", "", "A",5,0,0\n }}\n }}
}}
Connections: {{\n C: "OO",2,0\n C: "OO",1,2\n}}
"""
    result = read(".fbx", text)
    assert (result.parts, result.units, result.center_of_mass) == (["Crate"], "in", pytest.approx([15, 15, 30]))
    with pytest.raises(topple.ToppleError, match="damaged"):
        read(".fbx", "nonsense")


def test_step(read):
    """A faceted solid, in centimetres."""
    entities = []

    def add(text):
        entities.append(f"#{len(entities) + 1}={text};")
        return f"#{len(entities)}"

    def triple(values):
        return "(" + ",".join(f"{value:.1f}" for value in values) + ")"

    vertices, faces = box()
    points, sides = [add(f"CARTESIAN_POINT('',{triple(vertex)})") for vertex in vertices], []
    for face in faces:
        normal = np.sign(np.cross(*(vertices[face[1:]] - vertices[face[0]])))
        axes = ",".join(add(f"DIRECTION('',{triple(each)})") for each in (normal, np.roll(normal, 1)))
        plane = add("PLANE(''," + add(f"AXIS2_PLACEMENT_3D('',{points[face[0]]},{axes})") + ")")
        loop = add(f"POLY_LOOP('',({','.join(points[i] for i in face)}))")
        sides.append(add("FACE_SURFACE('',(" + add(f"FACE_OUTER_BOUND('',{loop},.T.)") + f"),{plane},.T.)"))
    solid = add("FACETED_BREP(''," + add(f"CLOSED_SHELL('',({','.join(sides)}))") + ")")
    unit = add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.CENTI.,.METRE.))")
    space = add(
        f"(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(({unit}))REPRESENTATION_CONTEXT('',''))"
    )
    shape, use = add(f"FACETED_BREP_SHAPE_REPRESENTATION('',({solid}),{space})"), add("APPLICATION_CONTEXT('')")
    product = add("PRODUCT('Box','Box','',(" + add(f"PRODUCT_CONTEXT('',{use},'mechanical')") + "))")
    version, stage = (
        add(f"PRODUCT_DEFINITION_FORMATION('','',{product})"),
        add(f"PRODUCT_DEFINITION_CONTEXT('',{use},'design')"),
    )
    defined = add("PRODUCT_DEFINITION_SHAPE('',''," + add(f"PRODUCT_DEFINITION('','',{version},{stage})") + ")")
    add(f"SHAPE_DEFINITION_REPRESENTATION({defined},{shape})")
    header = (
        "HEADER;FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));"
    )
    result = read(".stp", "\n".join(["ISO-10303-21;", header, "ENDSEC;DATA;", *entities, "ENDSEC;END-ISO-10303-21;"]))
    assert (result.units, result.up, result.size) == ("mm", "z", pytest.approx([200, 300, 600]))


def test_a_missing_extra_gives_the_install_command(read, monkeypatch):
    monkeypatch.setattr(child_process, "find_spec", lambda _: None)
    with pytest.raises(topple.ToppleError, match=r"pip install .*\[formats\]"):
        read(".fbx", "anything")
