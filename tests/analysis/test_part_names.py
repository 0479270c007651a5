import pytest

import topple
from model_files import Gltf, named_solids
from shapes import box, leaning, write

PARTS = {
    name: box(at=(40 * index, 0, 0))
    for index, name in enumerate(["Body", "Round_Shield", "shield*", "Wheel", "Wheel 2"])
}


@pytest.mark.parametrize(
    ("only", "parts"),
    [
        ("*Shield*", ["Round_Shield", "shield*"]),
        ("shield*", ["shield*"]),
        ("Wheel*", ["Wheel", "Wheel 2"]),
        ("B?dy", ["Body"]),
    ],
)
def test_a_pattern_takes_the_parts_that_fit_but_an_exact_name_comes_first(only, parts):
    assert topple.check(PARTS, only=[only]).parts == parts


def test_a_pattern_gives_materials():
    assert topple.check(PARTS, density=1, part_materials={"Wheel*": 2}).mass_g == pytest.approx(7 * 36)


def test_a_name_with_numbered_copies_says_how_to_take_them_all():
    assert "write 'Wheel*'" in topple.check(PARTS, without=["Wheel"]).warnings[0]
    assert "write" not in " ".join(topple.check(PARTS, without=["Wheel", "Wheel 2"]).warnings)


def test_a_pattern_that_fits_nothing_is_an_error_only_outside_a_batch(run, tmp_path):
    with pytest.raises(topple.ToppleError, match="no part like"):
        topple.check(PARTS, without=["*Sword*"])
    one, other = topple.check_many([PARTS, box()], jobs=1, without=["*Shield*"])
    assert (len(one.parts), other.warnings) == (3, ["No part is like '*Shield*'."])
    write(tmp_path / "a.stl", box())
    assert [run("check", each, "--without=*Shield*").code for each in (tmp_path, tmp_path / "a.stl")] == [0, 2]


def test_a_sub_assembly_is_chosen_by_its_name(tmp_path):
    gltf = Gltf()
    nodes = [
        {"name": "Cart", "children": [1, 4]},
        {"name": "Axle", "children": [2]},
        {"name": "Hub", "children": [3, 5]},
    ]
    nodes += [
        {"name": name, "mesh": 0, "translation": [40 * i, 0, 0]} for i, name in enumerate(["Left", "Tray", "Right"])
    ]
    (tmp_path / "a.glb").write_bytes(gltf.glb(meshes=[{"primitives": [gltf.primitive()]}], nodes=nodes))
    assert [topple.check(tmp_path / "a.glb", only=[name]).parts for name in ("Axle", "Hub", "Cart")] == [
        ["Left", "Right"],
        ["Left", "Right"],
        ["Left", "Right", "Tray"],
    ]


@pytest.mark.parametrize("name", ["UCX_Sign_01", "Sign-colonly", "Sign-convcolonly.001", "Sign_Collider"])
def test_a_collision_proxy_starts_switched_off(tmp_path, name):
    solids = {"Sign": leaning(30), "Flag": box((1, 1, 1), (40, 0, 59)), name: box((60, 30, 60))}
    (path := tmp_path / "sign.stl").write_bytes(named_solids(solids))
    result = topple.check(path, without=["Flag"])
    assert (result.verdict, result.parts, result.warnings[0]) == (
        "tips",
        ["Sign"],
        f"Collision proxies are switched off: {name}.",
    )
    assert topple.check(path, only=["*"]).stands


def test_a_folder_check_excludes_by_name_or_folder(run, tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("a.stl", "a_LOD1.stl", "old/b.stl"):
        write(tmp_path / name, box())
    done = run("check", tmp_path, "--exclude=*_lod*", "--exclude=old", "--json")
    assert [each["file"] for each in done.objects] == [str(tmp_path / "a.stl")]
    assert "Every file is excluded" in run("check", tmp_path, "--exclude=*").err
