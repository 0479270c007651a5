import errno
from pathlib import Path

import pytest

from model_files import Gltf
from shapes import box, write
from topple.studies import evaluate
from topple.studies.study import Study
from topple.studies.study_file import save_study


@pytest.mark.parametrize("option", ["--csv", "--report"])
def test_neither_a_study_nor_a_buffer_is_replaced(run, tmp_path, option):
    gltf = Gltf()
    (model := tmp_path / "a.gltf").write_bytes(gltf.text("a.data", meshes=[{"primitives": [gltf.primitive()]}]))
    (buffer := tmp_path / "a.data").write_bytes(gltf.data)
    save_study(Study(model), study := tmp_path / "a.topple")
    for given, target in ((model, study), (model, buffer), (study, buffer), (tmp_path, buffer)):
        assert run("check", given, option, target).code == 2
    assert run("check", study).code == 0


def test_an_output_that_cannot_be_written_is_refused_before_the_work(run, tmp_path, monkeypatch):
    model, opening = write(tmp_path / "a.stl", box()), Path.open
    monkeypatch.setattr(evaluate, "load_mesh", lambda _: pytest.fail("The work was begun."))
    assert "too long" in run("check", model, "--csv", tmp_path / ("x" * 300 + ".csv")).err

    def read_only(path, mode="r", **more):
        if mode != "rb":
            raise OSError(errno.EROFS, "Read-only file system")
        return opening(path, mode, **more)

    monkeypatch.setattr(Path, "open", read_only)
    assert "Read-only" in run("check", model, "--report", tmp_path / "a.html").err
    assert "Read-only" in run("fix", model, "--method=base", "-o", tmp_path / "b.stl").err
