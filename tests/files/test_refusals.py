import contextlib
import random
import re
import struct
import tracemalloc

import pytest

import topple
from model_files import Gltf, collada, exported, mesh_xml, seeds, threemf
from shapes import ball, box
from topple import ToppleError
from topple.files import refusals
from topple.files.read import read_mesh
from topple.geometry import mesh

STL, TEXT, OBJ, PLY = (exported(kind) for kind in ("stl", "stl_ascii", "obj", "ply"))
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def gltf(accessor=None, **top):
    made = Gltf()
    meshes = [{"primitives": [made.primitive()]}]
    made.json["accessors"][0] |= accessor or {}
    return made.text(meshes=meshes, **top)


def doubling(levels):
    return [{"mesh": 0}] + [{"children": [level, level]} for level in range(levels)]


CASES = [
    (".stl", b"", "empty"),
    (".obj", b"\xef\xbb\xbf \r\n", "empty"),
    (".stl", STL[:-70], "cut off"),
    (".stl", STL[:-100], "cut off"),
    (".stl", STL[:40], "cut off"),
    (".stl", TEXT[:-60], "cut off"),
    (".ply", PLY[:-9], "cut off"),
    (".ply", PLY[:40], "cut off"),
    (".ply", PLY.replace(b"vertex 8", b"vertex 99999999999"), "cut off"),
    (".off", exported("off")[:-17], "cut off"),
    (".obj", OBJ.rstrip()[:-2], "cut off"),
    (".glb", exported("glb")[:-50], "cut off"),
    (".glb", struct.pack("<4s4I", b"glTF", 1, 999, 2, 0) + b"{}", "glTF version 1"),
    (".gltf", gltf({"count": 7.5}), "damaged"),
    (".ply", exported("ply", encoding="ascii").replace(b"face 12", b"face 11"), "more numbers"),
    (".ply", exported("ply", encoding="ascii").replace(b"\n3 ", b"\n4 ", 1), "fewer numbers"),
    (".gltf", gltf()[:-50], "cut off"),
    (".gltf", gltf({"count": 999}), "cut off"),
    (".3mf", threemf([mesh_xml(box())])[:-50], "cut off"),
    (".dae", collada()[:-50], "cut off"),
    (".step", "ISO-10303-21;\nHEADER;", "cut off"),
    (".stl", "\n<!DOCTYPE html><html>", "web page"),
    (".glb", "version https://git-lfs.github.com/spec/v1\n", "LFS"),
    (".stl", b"PK\x03\x04" + bytes(99), "zip archive"),
    (".stl", "Just some words. " * 20, "not STL"),
    (".obj", TRIANGLE, "point cloud"),
    (".obj", TRIANGLE + "f 1 2 3", "flat"),
    (".obj", TRIANGLE + "f 1 2 99", "line 4 .* 99"),
    (".obj", TRIANGLE + "f 1 2 0", "line 4"),
    (".obj", TRIANGLE + "f 1 2 -4", "line 4 .* -4"),
    (".obj", TRIANGLE + "v 0 nan 0\nf 1 2 3", "Line 4 .* NaN"),
    (".obj", TRIANGLE + "v 0 0 -1.#IND00\nf 1 2 3", "Line 4 .* NaN"),
    (".obj", TRIANGLE + "v 1,234.5 0 0\nf 1 2 3", "Line 4 has '1,234.5'"),
    (".obj", TRIANGLE + "cstype bspline\nsurf 0 1 0 1 1 2 3\n", "NURBS"),
    (".stl", TEXT.replace(b"vertex 0.0", b"vertex inf", 1), "Line 4 .* NaN"),
    (".stl", STL[:96] + b"\xff" * 4 + STL[100:], "NaN"),
    (".blend", b"BLENDER", "not a supported format"),
    (".gltf", gltf(extensionsRequired=["VENDOR_new_geometry"]), "VENDOR_new_geometry"),
    (".gltf", gltf({"count": 10**12}), "limit"),
    (".gltf", gltf(nodes=doubling(60)), "triangles, past the limit"),
    (".gltf", gltf(nodes=[{"children": [0]}], scenes=[{"nodes": [0]}]), "contain themselves"),
    (".gltf", gltf(nodes=[{"mesh": 0}] + [{"children": [i]} for i in range(5000)]), "nested past the limit"),
    (".3mf", threemf([mesh_xml(box(), "<beamlattice/>")]), "lattice"),
    (".3mf", threemf([mesh_xml(box())], attributes='xmlns:o="x/booleanoperations" requiredextensions="o"'), "boolean"),
    (".3mf", threemf([mesh_xml(box()).replace('z="0.0"', "", 1)]), "lacks a number"),
    (".dae", b'<!DOCTYPE a [<!ENTITY b "c">]><COLLADA/>', "entities"),
]


@pytest.mark.parametrize(("suffix", "data", "cause"), CASES, ids=[f"{case[0]} {case[2]}" for case in CASES])
def test_the_cause_and_the_remedy_are_named(read, suffix, data, cause):
    with pytest.raises(ToppleError, match=f"{cause}.*; "):
        read(suffix, data)


def test_what_an_archive_unpacks_to_is_limited_too(read, monkeypatch, tmp_path):
    topple.fix(ball(), "base", tmp_path / "packed.3mf")
    data = (tmp_path / "packed.3mf").read_bytes()
    monkeypatch.setattr(refusals, "MAX_BYTES", len(data))
    with pytest.raises(ToppleError, match="past the limit"):
        read(".3mf", data)


def nested(kind, depth):
    """The box at the bottom of so many levels."""
    if kind == "3mf":
        uses = [f'<components><component objectid="{i}"/></components>' for i in range(1, depth)]
        return ".3mf", threemf([mesh_xml(box()), *uses], f'<item objectid="{depth}"/>')
    nodes = [{"mesh": 0}] + [{"children": [i]} for i in range(depth - 1)]
    roots = [depth - 1] if kind == "gltf" else [depth // 2, depth - 1]
    return ".gltf", gltf(nodes=nodes, scenes=[{"nodes": roots}])


@pytest.mark.parametrize("kind", ["3mf", "gltf", "gltf with its lower half placed first"])
def test_the_limit_on_depth_is_exact(read, kind):
    assert read(*nested(kind, 200)).size == [20, 30, 60]
    with pytest.raises(ToppleError, match="past the limit of 200"):
        read(*nested(kind, 201))


def test_the_limit_on_placed_objects_is_exact(read, monkeypatch):
    def placed(count):
        nodes = [{"mesh": 0, "translation": [50 * i, 0, 0]} for i in range(count)]
        return ".gltf", gltf(nodes=[*nodes, {"children": list(range(count))}, {"name": "Camera"}])

    monkeypatch.setattr(refusals, "MAX_INSTANCES", 5)
    assert len(read(*placed(5)).parts) == 5
    with pytest.raises(ToppleError, match="places 6 objects"):
        read(*placed(6))


def test_empty_nodes_cost_nothing_however_often_they_are_placed(read):
    assert read(".gltf", gltf(nodes=[{}, *doubling(60)[1:], {"mesh": 0}])).size == [20, 30, 60]


@pytest.mark.parametrize("declared", [100_001, 0])
def test_an_stl_past_the_limit_is_refused_before_it_is_loaded(tmp_path, monkeypatch, declared):
    monkeypatch.setattr(mesh, "MAX_TRIANGLES", 100_000)
    (path := tmp_path / "large.stl").write_bytes(bytes(80) + struct.pack("<I", declared) + bytes(50 * 100_001))
    tracemalloc.start()
    try:
        with pytest.raises(ToppleError, match="100,001 triangles"):
            read_mesh(path)
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 5
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("suffix", "data"), seeds(), ids=lambda value: value[:4])
def test_a_mutated_file_gives_an_answer_or_a_refusal(read, suffix, data):
    assert read(suffix, data).confidence == "exact"
    chance, numbers = random.Random(0), list(re.finditer(rb"\d+", data))
    for _ in range(80):
        start = chance.randrange(len(data))
        end, patch = start + chance.randrange(4), chance.randbytes(chance.randrange(4))
        if numbers and chance.random() < 0.5:
            (start, end), patch = chance.choice(numbers).span(), chance.choice([b"-1", b"0", b"7", b"1e99", b"9" * 25])
        with contextlib.suppress(ToppleError):
            assert read(suffix, data[:start] + patch + data[end:]).volume > 0
