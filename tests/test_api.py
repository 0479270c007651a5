import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh

import topple
from shapes import BOX_TIP_DEG, box, leaning, write
from topple.analysis.settings.declared import Settings


def test_a_trimesh_brings_its_units():
    mesh = trimesh.Trimesh(*box())
    assert topple.check(mesh).tip_angle_deg == pytest.approx(BOX_TIP_DEG)
    mesh.units = "inches"
    assert topple.check(mesh, density=1).mass_g == pytest.approx(36 * 25.4**3)


def test_a_scene_and_named_arrays_have_parts():
    scene, mirrored = trimesh.Scene(), np.diag([-1.0, 1, 1, 1])
    scene.add_geometry(trimesh.Trimesh(*box()), node_name="Right")
    scene.add_geometry(trimesh.Trimesh(*box()), node_name="Left", transform=mirrored)
    scene.add_geometry(trimesh.PointCloud([[0, 0, -9]]))
    for model in (scene, {"Right": box(), "Left": trimesh.Trimesh(*box(at=(-20, 0, 0)))}):
        result = topple.check(model, density=1, part_materials={"Left": 3})
        assert (sorted(result.parts), result.center_of_mass) == (["Left", "Right"], pytest.approx([-5, 15, 30]))


@pytest.mark.parametrize(
    "model", [{}, trimesh.Scene(), {"a": 5}, {"a": (box()[0][:4], box()[1]), "b": box()}, 7], ids=range(5)
)
def test_what_is_no_model_is_refused(model):
    with pytest.raises(topple.ToppleError):
        topple.check(model)


@pytest.mark.parametrize(
    ("typed", "meant"), [("hieght_mm", "height_mm"), ("infill", "infill_percent"), ("balast", "ballast")]
)
def test_a_misspelt_keyword_names_the_nearest(typed, meant):
    for kind in (topple.ToppleError, TypeError):
        with pytest.raises(kind, match=f"did you mean '{meant}'"):
            topple.fix(box(), "base", **{typed: 5})


def test_editors_and_type_checkers_see_the_keywords(tmp_path):
    assert list(inspect.signature(topple.check).parameters) == [
        "model",
        *Settings.declarations(),
        "cases",
        "report",
        "title",
        "author",
    ]
    (script := tmp_path / "script.py").write_text(
        "import topple\n"
        "topple.check('a.stl', height_mm=5, part_materials={'a': 'oak'}, weights=[(1, (0, 0, 0))], only='a').stands\n"
        "topple.fix('a.stl', 'base', output='b.stl', standard_base=True, up='y').reached\n"
        "topple.check('a.stl', height=5)\n"
        "topple.fix('a.stl', 'base', wall_mm='thick')\n"
    )
    command = [sys.executable, "-m", "mypy", script]
    said = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=False).stdout
    assert [line.split("script.py:")[1][0] for line in said.splitlines() if ": error:" in line] == ["4", "5"]


def test_many_models_come_back_in_order_even_from_a_script_without_a_guard(tmp_path):
    path = write(tmp_path / "lean.stl", leaning(30))
    first, gone, last, mesh = topple.check_many([box(), "gone.stl", path, trimesh.Trimesh(*box())], density=2)
    assert (first, last, mesh) == (topple.check(box(), density=2), topple.check(path, density=2), first)
    assert isinstance(gone, topple.ToppleError)
    (script := tmp_path / "script.py").write_text("import topple\nprint(topple.check_many(['lean.stl'])[0].verdict)")
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True).split() == ["tips"]
