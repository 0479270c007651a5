"""A zip gives what its files give when they are unpacked by hand."""

import gc
import io
import json
import math
import pickle
import tempfile
import zipfile

import pytest
import trimesh

import topple
from topple import ToppleError
from topple.cli import main
from topple.common import zips
from topple.files import archives
from topple.files.colours.side_files import SideFiles
from topple.studies.batch import find_models
from topple.studies.evaluate import open_study
from topple.studies.study_file import save_study

TIP_DEG = math.degrees(math.atan(10 / 30))


def block(kind="stl", size=(20, 20, 60), at=(0, 0, 0)):
    data = trimesh.creation.box(size).apply_translation(at).export(file_type=kind)
    return data.encode() if isinstance(data, str) else data


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def download(tmp_path, scratch):
    def write(files):
        (path := tmp_path / "download.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
        return path

    return write


@pytest.mark.parametrize(
    "files",
    [
        {"files/pawn.stl": block(), "__MACOSX/files/._pawn.stl": b"\0\5\26\7", "README.txt": b"Hello"},
        {"source/pawn.zip": zipped({"pawn.stl": block()}), "textures/wood.png": b""},
        {"STL/Pawn.STL": block(), "OBJ format/pawn.obj": b"unread", "pawn_0.2mm_PLA.gcode": b"unread"},
        {"../../up\\pawn.stl": block()},
    ],
)
def test_one_model_opens_and_leaves_nothing_behind(download, scratch, tmp_path, files):
    result = topple.check(path := download(files))
    assert (result.file, result.tip_angle_deg, result.warnings) == (str(path), pytest.approx(TIP_DEG), [])
    gc.collect()
    assert set(tmp_path.rglob("*")) == {path, scratch}


def test_models_of_one_name_in_different_folders_are_all_kept(download):
    names = ["bishop/model.obj", "knight_stl/model.stl", "pawn_stl/model.stl", "rook/model.stl"]
    path = download(dict.fromkeys(names, b""))
    assert list(archives.models_in_zip(path)) == [path / name for name in names]


def test_side_files_stay_for_as_long_as_the_source(download, scratch):
    files = {f"a/{name}": data for name, data in trimesh.creation.box().scene().export(file_type="gltf").items()}
    opened = open_study(download(files | {"a/maps/skin.png": b"skin", "b/other.png": b"", "a/run.exe": b""}), {})
    gc.collect()
    assert {each.name for each in scratch.rglob("?*.*")} == {name[2:] for name in files} | {"skin.png"}
    del opened
    gc.collect()
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("name", ["pig skin.png", "../textures/pig%20skin.png", "C:/art/pig%20skin.tga"])
def test_a_texture_may_be_anywhere_in_the_zip_but_not_above_a_loose_file(download, tmp_path, name):
    model = "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 9 0 0\nv 0 9 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    files = {"source/a.obj": model, "source/a.mtl": f"newmtl m\nmap_Kd {name}\n", "textures/pig skin.png": b"skin"}
    opened = open_study(path := download(files), {})
    assert [each.data for each in opened.source.mesh.appearance().textures] == [b"skin"]
    with zipfile.ZipFile(path) as archive:
        archive.extractall(tmp_path / "loose")
    loose = open_study(tmp_path / "loose/source/a.obj", {}).source.mesh.appearance()
    assert (loose.textures, "pig skin" in loose.remarks[0]) == ((), True)


def test_a_child_process_finds_textures_elsewhere_in_the_zip(download, monkeypatch):
    unpacked = archives.unpack([download({"source/a.obj": block("obj"), "textures/a.png": b"skin"}) / "source/a.obj"])
    sent = pickle.dumps(SideFiles(unpacked.paths[0]))
    monkeypatch.setattr(archives, "_origins", {})
    assert pickle.loads(sent).read("a.png", "texture") == b"skin"


def test_a_damaged_texture_is_left_out(download, scratch):
    data = zipped({"pawn.obj": block("obj"), "skin.png": b"all the pixels"}, zipfile.ZIP_STORED)
    opened = open_study(download(data.replace(b"all the", b"not the")), {})
    assert [each.name for each in opened.source.unpacked.path.rglob("?*.*")] == ["pawn.obj"]


def test_several_models_fill_the_table_and_the_workers_leave_nothing_behind(download, scratch, capsys):
    path = download({"a.stl": block(), "more.zip": zipped({"b.stl": block(size=(20, 20, 20))})})
    assert main(["check", str(path), "--json"]) == 0
    rows = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert {row["file"]: row["tip_angle_deg"] for row in rows} == pytest.approx(
        {str(path / "a.stl"): TIP_DEG, str(path / "more.zip/b.stl"): 45}
    )
    assert not list(scratch.iterdir())
    assert find_models([str(path.parent)], ["b.*"]) == [str(path / "a.stl")]
    with pytest.raises(ToppleError, match=r"holds 2 models; name one, as in download\.zip/a\.stl"):
        topple.check(path)


def test_a_kit_opens_as_one_figure_and_its_study_moves_with_the_zip(download, tmp_path):
    path = download({"legs.stl": block(size=(20, 20, 30)), "top.stl": block(size=(20, 20, 30), at=(0, 0, 30))})
    assert find_models([str(path)]) == [str(path)]
    assert topple.check(path).tip_angle_deg == pytest.approx(TIP_DEG)
    save_study(open_study(path, {"height_mm": 120}).study, study := tmp_path / "kit.topple")
    assert "scratch" not in study.read_text()
    (moved := tmp_path / "moved").mkdir()
    path.rename(moved / path.name)
    result = topple.check(study.rename(moved / study.name))
    assert (result.height_mm, result.tip_angle_deg) == pytest.approx((120, TIP_DEG))
    assert not any("changed" in each for each in result.warnings)


def encrypted():
    data = bytearray(zipped({"pawn.stl": block()}))
    data[data.rindex(b"PK\1\2") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, "is empty"),
        (encrypted(), "encrypted"),
        (zipped({"pawn.stl": block()})[:-30], "damaged or cut off"),
        (zipped({"a.obj": b"v 0 0 0"}, zipfile.ZIP_STORED).replace(b"v 0", b"v 1"), "damaged or cut off"),
        (zipped({"pawn.stl": block()}, zipfile.ZIP_BZIP2), "unusual method"),
        ({"notes.txt": b""}, "holds no model"),
        ({"source/pawn.blend": b""}, "pawn.blend.*Blender"),
        ({"pawn.stl": b""}, "pawn.stl: The file is empty"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"pawn.stl": block()})})})}, "another archive, c.zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_gets_a_clear_message(download, files, words):
    with pytest.raises(ToppleError, match=words):
        topple.check(download(files))


@pytest.mark.parametrize("name", ["pawn.stl", "inner.zip"])
def test_limits_apply_before_anything_is_unpacked(download, monkeypatch, name):
    monkeypatch.setattr(archives, "MAX_BYTES", 1000)
    monkeypatch.setattr(zips.Member, "copy_to", lambda *_: pytest.fail("It was unpacked."))
    with pytest.raises(ToppleError, match="1,001 bytes, past the limit"):
        topple.check(download({name: bytes(1001)}))
    monkeypatch.setattr(zips, "MAX_FILES", 1)
    with pytest.raises(ToppleError, match="more than 1 files"):
        topple.check(download({name: b"", "notes.txt": b""}))


def test_a_vrm_is_read_as_the_glb_that_it_is(tmp_path):
    (path := tmp_path / "avatar.vrm").write_bytes(block("glb", (0.2, 0.6, 0.2)))
    assert topple.check(path).tip_angle_deg == pytest.approx(TIP_DEG)


@pytest.mark.parametrize(
    ("suffix", "words"), [("blend", "Blender"), ("scad", "OpenSCAD"), ("usdz", "GLB"), ("vox", "MagicaVoxel")]
)
def test_other_formats_name_the_export_that_works(tmp_path, suffix, words):
    (path := tmp_path / f"model.{suffix}").write_bytes(b"anything")
    with pytest.raises(ToppleError, match=words):
        topple.check(path)


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        (trimesh.creation.capsule(1.2, 0.3), ["height", "units"]),
        (trimesh.creation.capsule(0.04, 0.01), ["units", "height"]),
        (trimesh.creation.box((0.8, 1.8, 0.4)), ["units", "height"]),
    ],
)
def test_a_life_size_figure_is_offered_a_height_before_metres(tmp_path, shape, options):
    shape.export(path := tmp_path / "model.obj")
    offered = [each["option"] for each in topple.check(path).suggestions]
    assert [each for each in offered if each in options] == options
