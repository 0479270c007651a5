"""Geometry that a reader skips is reported, and files that lose nothing get no note."""

import pytest

from model_files import Gltf, exported, mesh_xml, model_xml, seeds, threemf
from shapes import box
from topple.files.read import parse_mesh

OBJ, OFF, PLY = exported("obj") + b"\n", exported("off").rstrip() + b"\n", exported("ply", encoding="ascii").rstrip()
HIDDEN = {"extensions": {"KHR_node_visibility": {"visible": False}}}
MESH = mesh_xml(box())


def gltf(nodes, roots, meshes=1, mode=None):
    made = Gltf()
    primitives = [made.primitive(), *([] if mode is None else [made.primitive() | {"mode": mode}])]
    return made.text(meshes=[{"primitives": primitives}] * meshes, nodes=nodes, scenes=[{"nodes": roots}])


def with_ninth_vertex(data):
    """The text of the box, with another vertex in front of its first face."""
    return data.replace(b"\n3 ", b"\n99 99 99\n3 ", 1).replace(b"vertex 8", b"vertex 9").replace(b"\n8 12", b"\n9 12")


def ply_with_edge(edge):
    header = b"element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header"
    return with_ninth_vertex(PLY).replace(b"end_header", header) + b"\n" + edge


CASES = [
    (".obj", OBJ + b"v 9 9 99\nl 1 -1\np 9\nf 2 9\nl 1 2 3\n", "Lines and points", 3),
    (".obj", OBJ + b"cstype bezier\ncurv 0 1 1 2\n", "Lines and points", 1),
    (".obj", OBJ + b"cstype bspline\nsurf\t0 1 0 1 1 2 3 4\n", "Free-form", 1),
    (".off", with_ninth_vertex(OFF).replace(b"9 12", b"9 13") + b"2 0 8\n", "Lines and points", 1),
    (".off", OFF + b"3 0 1 2\n", "Faces past the count", 1),
    (".ply", ply_with_edge(b"0 8"), "Lines and points", 1),
    (".ply", with_ninth_vertex(PLY).replace(b"face 12", b"face 13") + b"\n1 8", "Lines and points", 1),
    (".gltf", gltf([{"mesh": 0}], [0], mode=0), "Sets of lines", 1),
    (".gltf", gltf([{"mesh": 0}, HIDDEN | {"children": [2, 3]}, {"mesh": 0}, {"mesh": 0}], [0, 1]), "Hidden", 2),
    (".gltf", gltf([{"mesh": 0}, {"mesh": 1}], [0], meshes=3), "Objects that the file does not place", 2),
    (".3mf", threemf([MESH, MESH]), "Objects that the file does not place", 1),
    (".3mf", threemf([MESH, MESH], '<item objectid="1"/><item objectid="2" printable="0"/>'), "Unprinted", 1),
    (".3mf", threemf([MESH, "<v:levelset/>"], '<item objectid="1"/><item objectid="2"/>'), "Objects that are not", 1),
]
QUIET = [
    *seeds(),
    (".obj", OBJ + b"l 1 2 -1\np 3\nv 9 9 99\nlod 3\n"),
    (".off", OFF + b"0 1\n"),
    (".ply", ply_with_edge(b"0 1")),
    (".gltf", gltf([{"mesh": 0}, HIDDEN, {"name": "Camera"}], [0, 1])),
    (".gltf", gltf([{"mesh": 0, "extensions": {"MSFT_lod": {"ids": [1]}}}, {"mesh": 1}], [0], meshes=2)),
]


@pytest.mark.parametrize(("suffix", "data", "what", "count"), CASES, ids=[f"{case[0]} {case[2]}" for case in CASES])
def test_what_is_left_out_is_named_and_counted(read, suffix, data, what, count):
    result = read(suffix, data)
    (warning,) = result.warnings
    assert warning.startswith(what)
    assert warning.endswith(f"left out; the file has {count}.")
    assert result.volume == pytest.approx(36000)
    assert result.confidence == ("uncertain" if what in ("Free-form", "Objects that are not") else "exact")


@pytest.mark.parametrize(("suffix", "data"), QUIET, ids=[case[0] for case in QUIET])
def test_a_file_that_loses_nothing_is_quiet(suffix, data):
    assert parse_mesh(data, suffix).notes == ()


def test_a_rough_mesh_beside_a_slice_stack_is_uncertain(read):
    model = model_xml([MESH], '<item objectid="1"/>').replace("<object ", '<object s:meshresolution="lowres" ')
    result = read(".3mf", threemf([], others={"3D/3dmodel.model": model}))
    assert (result.confidence, len(result.warnings)) == ("uncertain", 1)
