import json
import shutil

import pytest

from shapes import ball, leaning, write
from topple import ToppleError
from topple.analysis.check import check_model
from topple.analysis.model import load_mesh, make_model
from topple.analysis.settings import Settings
from topple.studies.study import load_study, replay, save_study

# As version 1 wrote it. Every later release must open this, and get the same model.
VERSION_1 = """{"format": "topple-study", "version": 1,
"model": {"relative_path": "models/lean.stl", "path": "lean.stl", "sha256": null},
"fixes": [
 {"settings": {"up": "z", "height_mm": 120.0, "turn_deg": [0, 0, 90]}, "method": "flatten",
  "fix": {"lean_x_deg": 0.0, "lean_y_deg": 0.0, "depth": 20.0}},
 {"settings": {}, "method": "base", "fix": {"x": 0.0, "y": 0.0, "diameter": 200.0, "thickness": 5.0, "sink": 1.0}},
 {"settings": {}, "method": "ballast", "fix": {"material": "lead", "pockets": [[0.0, -10.0, 20.0, 10.0, 10.0]]}},
 {"settings": {}, "method": "fill",
  "fix": {"x": 0, "y": 0, "z": -1, "offset": -9.0, "reach": 9.0, "wall_mm": 0.9, "infill_percent": 15.0}}],
"settings": {"up": null, "units": null, "height_mm": null, "turn_deg": [0.0, 0.0, 0.0], "only": [], "without": [],
 "material": "oak", "density": null, "part_materials": [["Model", 2.0]], "wall_mm": 1.0, "infill_percent": 100.0,
 "solid_beyond": [0, 0, -1, -9], "weights": [[7.0, [1.0, 2.0, 3.0]]], "min_angle_deg": 10.0, "lean_limit_deg": 8.0,
 "push_height_mm": 50.0, "friction": 0.3}}"""


@pytest.fixture
def saved(tmp_path):
    (folder := tmp_path / "work" / "models").mkdir(parents=True)
    write(folder / "lean.stl", leaning(30))
    (path := folder.parent / "lean.topple").write_text(VERSION_1)
    save_study(load_study(path)[0], path)
    return path


def test_version_1_opens_whole(saved):
    again = load_study(saved)
    saved.write_text(VERSION_1)
    study, _ = load_study(saved)
    assert again == (study, "")
    assert study.settings == Settings(**json.loads(VERSION_1)["settings"])
    result = check_model(make_model(replay(load_mesh(study.path), study.steps), study.settings), study.settings).result
    volume = 2400 * 99 + 3.14159 * (100**2 * 5 - 5**2 * 10)
    assert (result.size, result.mass_g) == (pytest.approx([200, 200, 104]), pytest.approx(volume / 500 + 7, rel=1e-3))


def test_a_folder_can_be_moved_whole(saved, tmp_path):
    moved = shutil.move(saved.parent, tmp_path / "elsewhere")
    study, remark = load_study(moved / saved.name)
    assert (study.path, remark) == (moved / "models" / "lean.stl", "")


def test_a_changed_or_moved_model_is_named(saved):
    model = write(saved.parent / "models" / "lean.stl", ball())
    assert "lean.stl has changed" in load_study(saved)[1]
    model.unlink()
    with pytest.raises(ToppleError, match=r"lean\.stl, has been moved"):
        load_study(saved)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "newer"),
        ('"depth": 20.0', '"depth": NaN', "damaged"),
        ('"depth": 20.0', '"depth": "x"', "damaged"),
        ("}", "", "damaged"),
    ],
)
def test_a_bad_study_is_refused(saved, old, new, cause):
    saved.write_text(saved.read_text().replace(old, new))
    with pytest.raises(ToppleError, match=cause):
        load_study(saved)
