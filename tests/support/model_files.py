"""The 20 x 30 x 60 box in each format, put together without any of Topple's code."""

import base64
import io
import json
import struct
import zipfile

import numpy as np
import trimesh

from gcode_files import tube
from shapes import box

CORE = "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
PRODUCTION = "http://schemas.microsoft.com/3dmanufacturing/production/2015/06"


def exported(kind, mesh=None, **options):
    data = trimesh.Trimesh(*(mesh or box()), process=False).export(file_type=kind, **options)
    return data.encode() if isinstance(data, str) else data


def named_solids(meshes):
    """A text STL with a solid for each name."""
    return b"\n".join(
        exported("stl_ascii", mesh).replace(b"solid ", b"solid " + name.encode()) for name, mesh in meshes.items()
    )


class Gltf:
    def __init__(self):
        self.json, self.data = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}, b""

    def view(self, data):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)})
        self.data += data + bytes(-len(data) % 4)
        return len(self.json["bufferViews"]) - 1

    def array(self, rows, kind="<f4"):
        rows = np.array(rows, kind).reshape(len(rows), -1)
        self.json["accessors"].append(
            {
                "bufferView": self.view(rows.tobytes()),
                "componentType": {"<f4": 5126, "<u2": 5123}[kind],
                "count": len(rows),
                "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]],
            }
        )
        return len(self.json["accessors"]) - 1

    def primitive(self, mesh=None, **attributes):
        vertices, faces = mesh or box()
        return {
            "attributes": {"POSITION": self.array(vertices), **attributes},
            "indices": self.array(faces.ravel(), "<u2"),
        }

    def text(self, uri=None, **top):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps({**self.json, "buffers": [{"uri": uri, "byteLength": len(self.data)}], **top}).encode()

    def glb(self, **top):
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.data)}], **top}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        return struct.pack("<4s2I", b"glTF", 2, 12 + len(chunks)) + chunks


def mesh_xml(mesh, extra=""):
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in mesh[0])
    triangles = "".join(f"<triangle v3='{c}' v1='{a}' v2 = '{b}' pid='1'></triangle>" for a, b, c in mesh[1])
    return f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles>{extra}</mesh>"


def model_xml(objects, items="", attributes=""):
    resources = "".join(f'<object id="{number}">{body}</object>' for number, body in enumerate(objects, 1))
    opening = f'<model xmlns="{CORE}" xmlns:p="{PRODUCTION}" {attributes}>'
    return f"{opening}<resources>{resources}</resources><build>{items}</build></model>"


def threemf(objects, items='<item objectid="1"/>', attributes="", others=None):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, text in {"3D/3dmodel.model": model_xml(objects, items, attributes), **(others or {})}.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def collada(nodes='<node><instance_geometry url="#box"/></node>', asset="", libraries=""):
    vertices, faces = box()
    corners = " ".join(f"0 {index}" for index in faces.ravel())
    return f"""<?xml version="1.0"?><COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema"><asset>{asset}</asset>
<library_geometries><geometry id="box"><mesh>{source("points", vertices)}
<vertices id="corners"><input semantic="POSITION" source="#points"/></vertices>
<polylist material="gone"><input semantic="NORMAL" source="#gone" offset="0"/>
<input semantic="VERTEX" source="#corners" offset="1"/><vcount>{"3 " * 12}</vcount><p>{corners}</p></polylist>
</mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="all">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#all"/></scene></COLLADA>""".encode()


def source(name, rows):
    numbers = " ".join(map(str, np.ravel(rows)))
    access = f'<technique_common><accessor count="{len(rows)}" stride="{np.size(rows[0])}"/></technique_common>'
    return f'<source id="{name}"><float_array>{numbers}</float_array>{access}</source>'


def seeds():
    """A sound file for each of Topple's own parsers."""
    gltf = Gltf()
    scene = {
        "meshes": [{"primitives": [gltf.primitive()]}],
        "nodes": [{"children": [1], "scale": [1, 2, 3]}, {"mesh": 0}],
    }
    return [
        (".stl", exported("stl")),
        (".stl", exported("stl_ascii")),
        (".obj", exported("obj")),
        (".off", exported("off")),
        (".ply", exported("ply")),
        (".ply", exported("ply", encoding="ascii")),
        (".gltf", gltf.text(**scene)),
        (".glb", gltf.glb(**scene)),
        (".3mf", threemf([mesh_xml(box())])),
        (".dae", collada()),
        (".urdf", robot()),
        (".gcode", tube(layers=3) + b"G2 X5 Y5 I2 J1 E1\nT0\n; printing object A\nG1 X9 E1\n"),
    ]


def link(name, shape='<box size="0.1 0.1 0.1"/>', at="0 0 0", kilograms=None, centre="0 0 0", extra=""):
    visual = f'<visual><origin xyz="{at}"/><geometry>{shape}</geometry>{extra}</visual>' if shape else ""
    mass = f'<origin xyz="{centre}"/><mass value="{kilograms}"/><inertia ixx="0.002" iyy="0.003" izz="0.004"/>'
    return f'<link name="{name}">{visual}{"" if kilograms is None else f"<inertial>{mass}</inertial>"}</link>'


def joint(name, kind, parent, child, at="0 0 0", axis="0 0 1", extra=""):
    ends = f'<parent link="{parent}"/><child link="{child}"/><origin xyz="{at}" rpy="0 0 0"/>'
    return f'<joint name="{name}" type="{kind}">{ends}<axis xyz="{axis}"/><limit lower="-2" upper="2"/>{extra}</joint>'


def urdf(*elements):
    return f'<?xml version="1.0"?><robot name="test">{"".join(elements)}</robot>'.encode()


def robot():
    """A base of 4 kg, a boom of 1 kg, a slide that follows the boom, and 1 kg with no shape on that slide."""
    red = '<material name="red"><color rgba="1 0 0 1"/></material>'
    return urdf(
        link("base", '<box size="0.6 0.6 0.1"/>', "0 0 0.05", 4, "0 0 0.02", red),
        link("boom", '<cylinder radius="0.02" length="0.4"/>', "0 0 0.2", 1, "0 0 0.3"),
        link("load", "", kilograms=1),
        joint("lift", "revolute", "base", "boom", "0 0 0.1", "0 1 0"),
        joint("reach", "prismatic", "boom", "load", "0 0 0.5", extra='<mimic joint="lift" multiplier="0.1"/>'),
    )
