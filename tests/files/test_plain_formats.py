import io
import re
import struct

import numpy as np
import pytest

from model_files import exported
from shapes import ball, box
from topple.common.errors import ToppleError
from topple.files import stl, text
from topple.files.read import parse_mesh, read_mesh

MESH = box(at=(0.5, 0.5, 0.5))
BINARY, STL, OBJ, OFF = (exported(kind, MESH) for kind in ("stl", "stl_ascii", "obj", "off"))
PLY = exported("ply", MESH, encoding="ascii")
SAVED = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "utf-16 without a mark": lambda data: data.decode().encode("utf-16-be"),
    "tabs and indents": lambda data: data.replace(b" ", b" \t").replace(b"\n", b" \n  "),
    "blank lines": lambda data: data.replace(b"\n", b"\n\n"),
    "no last line end": bytes.rstrip,
    "decimal commas": lambda data: re.sub(rb"(?<=\d)\.(?=\d)", b",", data),
}


def assert_is_the_box(result):
    assert (result.volume, result.confidence, result.warnings) == (pytest.approx(36000), "exact", [])
    assert result.center_of_mass == pytest.approx([10.5, 15.5, 30.5])


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize(
    ("suffix", "data"), [(".stl", STL), (".obj", OBJ), (".off", OFF), (".ply", PLY)], ids=lambda x: x[:4]
)
def test_text_however_it_was_saved(read, suffix, data, way):
    assert_is_the_box(read(suffix, SAVED[way](data)))


@pytest.mark.parametrize(
    "data",
    [
        b"solid but binary".ljust(80) + BINARY[80:],
        b"solid but binary".ljust(80) + BINARY[80:] + b"\n",
        *(BINARY[:80] + struct.pack("<I", count) + BINARY[84:] for count in (0, 5, 36)),
        BINARY + b"made by some exporter" * 9,
        BINARY + bytes(500),
        BINARY[:80] + bytes(4) + BINARY[84:] + b"\n",
        STL.upper(),
        STL.replace(b"solid ", b"solid vertex caf\xe9 "),
        STL[: STL.index(b"endsolid")],
        STL.replace(b"\n", b" "),
        *(STL.replace(b"end", b"End" + gap) for gap in (b" ", b"\t ", b"_")),
        STL[: STL.index(b"endsolid")].replace(b"end", b"end "),
    ],
    ids=range(16),
)
def test_stl_as_exporters_write_it(read, data):
    assert_is_the_box(read(".STL", data))


def test_each_solid_of_an_stl_is_a_part(read):
    other = exported("stl_ascii", box(at=(50, 0, 0)))
    both = STL.replace(b"solid ", b"solid Left", 1) + b"\n" + other.replace(b"solid ", b"solid Right", 1)
    assert read(".stl", both).parts == ["Left", "Right"]
    assert_is_the_box(read(".stl", both, only="Left"))


@pytest.mark.parametrize(
    "data",
    [
        re.sub(rb"(?m)^(v .*)", rb"\1 1 0 0.5 # red", b"mtllib gone.mtl\n" + OBJ),
        re.sub(rb"(?m)^f (\d+) (\d+) (\d+)", rb"vt 0 0\nf \1/1/1 \2//1 \\\n \3/1\nl 1 2", OBJ),
        re.sub(rb" (\d)(?= \d\b|$)", lambda m: b" %d" % (int(m[1]) - 9), OBJ, flags=re.M),
        b"# C:\\models\\\n" + OBJ[OBJ.index(b"v ") :],
    ],
    ids=["colours", "continued", "negative", "backslash"],
)
def test_obj_as_exporters_write_it(read, data):
    assert_is_the_box(read(".obj", data))


@pytest.mark.parametrize(
    "outline", [[(4, 0), (4, 1), (1, 1), (1, 4), (0, 4), (0, 0)], [(4, 0), (1, 1), (0, 4), (0, 0)]]
)
def test_concave_polygons_are_not_fanned(read, outline):
    n, (x, y) = len(outline), np.array(outline).T
    rings = [
        range(n, 0, -1),
        range(n + 1, 2 * n + 1),
        *((i + 1, (i + 1) % n + 1, (i + 1) % n + 1 + n, i + 1 + n) for i in range(n)),
    ]
    lines = [f"v {a} {b} {z}" for z in (0, 2) for a, b in outline] + ["f " + " ".join(map(str, ring)) for ring in rings]
    area, rim = (x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2, np.hypot(x - np.roll(x, 1), y - np.roll(y, 1)).sum()
    assert read(".obj", "\n".join(lines)).area == pytest.approx(2 * area + 2 * rim)


@pytest.mark.parametrize("letter", [b"o", b"g", b" g"])
def test_an_obj_name_may_hold_a_hash(letter):
    names = [b"Group#1", b"Group#2 # the second", b"Object #3", b"Plain #"]
    data = OBJ + b"".join(b"\n%b %b\nf 1 2 3 # a face" % (letter, name) for name in names)
    assert parse_mesh(data, ".obj").part_names[1:] == ["Group#1", "Group#2", "Object #3", "Plain"]


def test_obj_parts_and_what_comments_declare(read):
    ground = b"\no Ground\nv -99 -99 0\nv 99 -99 0\nv 0 99 0\nf -3 -2 -1\n"
    data = b"# File units = inches\n# up: z\no Box\n" + OBJ + ground
    result = read(".obj", data)
    assert (result.parts, result.units, result.up) == (["Box", "Ground"], "in", "z")
    assert_is_the_box(read(".obj", data, without=["Ground"]))
    assert (read(".obj", OBJ).up, read(".stl", STL).up, read(".stl", STL).units) == ("y", "z", "mm")


@pytest.mark.parametrize(("name", "order"), [("little", "<"), ("big", ">")])
@pytest.mark.parametrize("element", ["face", "tristrips"])
def test_binary_ply_with_uneven_lists(read, name, order, element):
    corners = [(x + 0.5, y + 0.5, z + 0.5) for x in (0, 20) for y in (0, 30) for z in (0, 60)]
    lists = [[0, 1, 3], [0, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    if element == "tristrips":
        lists = [[0, 1, 2, 3, 6, 7, 4, 5, 0, 1, -1, 0, 2, 4, 6], [1, 5, 3, 7]]
    header = f"""ply\nformat binary_{name}_endian 1.0\nelement vertex 8\nproperty uchar red\nproperty double x
property float y\nproperty float z\nelement {element} {len(lists)}\nproperty list uchar int vertex_index
property short flags\nend_header\n"""
    body = [struct.pack(f"{order}Bdff", 10, *corner) for corner in corners]
    body += [struct.pack(f"{order}B{len(each)}ih", len(each), *each, 7) for each in lists]
    assert_is_the_box(read(".ply", header.encode() + b"".join(body)))


@pytest.mark.parametrize("extra", [b" 255 0 0", b" 6 0 0 1 0 1 1", b" 0.5", b" 3 0 1 2"])
@pytest.mark.parametrize("lines", [1, 12])
def test_undeclared_numbers_after_a_ply_face_are_passed_over(read, extra, lines):
    assert_is_the_box(read(".ply", re.sub(rb"(?m)^3 \d \d \d$", lambda m: m[0] + extra, PLY, count=lines)))


def test_off_with_colours_and_comments(read):
    data = re.sub(rb"(?m)^(3 .*)", rb"\1 0.5 0 0", OFF).replace(b"OFF\n", b"# made up\nNCOFF ")
    assert_is_the_box(read(".off", data))


@pytest.mark.parametrize("kind", ["stl_ascii", "obj", "off", "ply"])
def test_the_size_of_the_blocks_does_not_matter(kind, monkeypatch):
    mesh = ball(subdivisions=1)
    data = exported(kind, mesh, **{"encoding": "ascii"} if kind == "ply" else {}).replace(b"\n", b"\r\n")
    monkeypatch.setattr(text, "_BLOCK_BYTES", 37)
    found = parse_mesh(data, f".{kind[:3]}")
    assert found.vertices[found.faces] == pytest.approx(mesh[0][mesh[1]], abs=1e-5)


@pytest.mark.parametrize("tail", [b"", b"\n"])
def test_a_large_binary_stl_is_read_whole_and_refused_if_it_shrinks_meanwhile(tmp_path, tail):
    records = np.zeros(70_001, stl.RECORD)
    records["corners"] = np.random.default_rng(0).random((len(records), 3, 3))
    data = b"solid".ljust(80) + struct.pack("<I", len(records)) + records.tobytes()
    (tmp_path / "large.stl").write_bytes(data + tail)
    mesh = read_mesh(tmp_path / "large.stl")
    assert np.array_equal(mesh.vertices[mesh.faces], records["corners"])
    with pytest.raises(ToppleError, match="ends before"):
        stl.read_large_stl(io.BytesIO(data[:-50]), len(data))
