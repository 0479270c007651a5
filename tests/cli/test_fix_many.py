import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import trimesh

import topple
from shapes import box, leaning, write
from topple.cli import main
from topple.ui.stability_tab.welcome import sample_path


def fix(capsys, *words):
    code = main(["fix", *map(str, words), "--json", "--jobs", "1"])
    return code, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def beside(*models):
    mesh = trimesh.util.concatenate([trimesh.Trimesh(*each) for each in models])
    return np.array(mesh.vertices), np.array(mesh.faces)


def block(size, centre):
    mesh = trimesh.creation.box(size).apply_translation(centre)
    return mesh.vertices, mesh.faces


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def test_each_comes_out_standing_at_the_height_and_a_bad_one_stops_nothing(capsys, folder):
    write(folder / "tiny.stl", (box()[0] / 100, box()[1]))
    write(folder / "falls.stl", leaning(30))
    write(folder / "loose.stl", beside(block((30, 30, 40), (0, 0, 20)), block((10, 10, 10), (21, 0, 30))))
    (folder / "a&amp;b.stl").write_text("junk")
    code, (bad, *rows) = fix(capsys, folder, "-o", folder.parent / "out", "--height", 75, "--up", "z")
    assert (code, bool(bad["error"]), len(rows)) == (2, True, 3)
    for row in rows:
        mesh = trimesh.load(row["output"])
        assert (mesh.is_watertight, mesh.body_count) == (True, 1)
        assert 73 <= mesh.extents[2] <= 81
        assert topple.check(row["output"]).is_steady
    sheet = (folder.parent / "out/review.html").read_text(encoding="utf-8")
    assert (sheet.count("<img"), "a&amp;amp;b.stl" in sheet, "a&amp;b" in sheet) == (9, True, False)


def test_it_is_turned_upright_and_loses_its_crumbs_before_it_gets_its_height(capsys, folder):
    figure = trimesh.load(sample_path("dinosaur-big-feet"), force="mesh")
    tall, shape = figure.extents[2], figure.extents / figure.extents[2]
    crumb = block(np.full(3, tall / 200), figure.bounds[1] + tall / 3)
    vertices, faces = beside((figure.vertices, figure.faces), crumb)
    write(folder / "lying.stl", (vertices[:, [0, 2, 1]] * [1, 1, -1], faces))
    _, [row] = fix(capsys, folder, "-o", folder.parent / "out", "--height", 75)
    assert len(row["preparation"]) == 2
    assert "It was turned" in row["warnings"][0]
    assert sorted(trimesh.load(row["output"]).extents) == pytest.approx(sorted(75 * shape), rel=0.02)
    _, [row] = fix(capsys, folder, "-o", folder.parent / "out", "--height", 75, "--as-is")
    assert row["preparation"] == []


def test_nothing_is_replaced_and_names_do_not_collide(capsys, folder):
    (folder / "more").mkdir()
    inputs = [write(folder / "king.stl", box()), write(folder / "more/King.stl", leaning(5))]
    write(folder / "king-fixed.stl", box())
    (folder / "review.html").write_text("mine")
    before = {each: each.read_bytes() for each in folder.rglob("*.*")}
    code, rows = fix(capsys, *inputs, "-o", folder, "--up", "z")
    assert (code, [Path(row["output"]).name for row in rows]) == (0, ["king-fixed-2.stl", "King-2.stl"])
    assert {each: each.read_bytes() for each in before} == before
    assert (folder / "review-2.html").exists()


def test_a_second_run_passes_over_the_results_of_the_first(capsys, folder):
    write(folder / "a.stl", box())
    for name in ("a.3mf", "a-2.3mf"):
        _, rows = fix(capsys, folder, "-o", folder / "ready", "--format", "3mf")
        assert [row["output"] for row in rows] == [str(folder / "ready" / name)]


def test_a_zip_of_several_and_a_method_that_is_not_enough(capsys, folder):
    with zipfile.ZipFile(folder / "set.zip", "w") as archive:
        archive.write(write(folder / "a.ply", box()), "a.ply")
        archive.write(write(folder / "b.ply", leaning(60)), "b.ply")
    code, rows = fix(capsys, folder / "set.zip", "-o", folder / "out", "--method", "hollow", "--up", "z")
    assert (code, [row["reached"] for row in rows]) == (1, [True, False])
    assert sorted(each.name for each in (folder / "out").iterdir()) == ["a.stl", "review.html"]


def test_each_object_of_a_file_gets_a_file(capsys, folder):
    write(folder / "two.stl", beside(block((20, 20, 30), (0, 0, 15)), block((20, 20, 40), (90, 0, 20))))
    code, rows = fix(capsys, folder, "-o", folder.parent / "out", "--separate")
    assert (code, sorted(trimesh.load(row["output"]).extents[2] for row in rows)) == (0, [30, 40])


def test_a_size_that_is_guessed_is_a_warning(capsys, folder):
    write(folder / "tiny.stl", (box()[0] / 100, box()[1]))
    _, [row] = fix(capsys, folder, "-o", folder.parent / "out")
    assert "size is a guess" in row["warnings"][0]
    assert trimesh.load(row["output"]).extents.max() > 5


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["-o", "out.stl"], "written to a folder"),
        (["-o", "out", "--save-study", "a.topple"], "for one model"),
        (["-o", "out", "--method", "glue"], "method"),
    ],
)
def test_a_bad_request_is_refused_before_anything_is_made(capsys, folder, monkeypatch, words, said):
    monkeypatch.chdir(folder.parent)
    write(folder / "a.stl", box())
    assert main(["fix", "in", *words]) == 2
    assert said in capsys.readouterr().err
    assert list(folder.parent.iterdir()) == [folder]


def test_the_height_is_that_of_the_model_once_it_is_turned(capsys, folder):
    write(folder / "lying.stl", block((30, 60, 20), (0, 0, 10)))
    _, [row] = fix(capsys, folder, "-o", folder.parent / "out", "--height", 90, "--up", "z", "--turn", "90,0,0")
    assert trimesh.load(row["output"]).extents == pytest.approx([45, 30, 90])


@pytest.mark.parametrize(("size", "height", "is_warned"), [(900, 75, False), (10, 900, True)])
def test_the_warning_about_a_large_print_goes_by_the_size_written(capsys, folder, size, height, is_warned):
    write(folder / "a.stl", block((size,) * 3, (0, 0, 0)))
    _, [row] = fix(capsys, folder, "-o", folder.parent / "out", "--height", height)
    assert any("most printers" in each for each in row["warnings"]) == is_warned
