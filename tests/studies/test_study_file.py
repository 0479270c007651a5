import json
import math
import shutil

import pytest

import topple
from shapes import ball, leaning, write
from topple import ToppleError
from topple.analysis.settings.declared import Settings
from topple.studies.study_file import load_study, save_study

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
    assert again == (study, ())
    assert study.settings == Settings(**json.loads(VERSION_1)["settings"])
    result = topple.check(saved)
    volume = 2400 * 99 + 3.14159 * (100**2 * 5 - 5**2 * 10)
    assert (result.size, result.mass_g) == (pytest.approx([200, 200, 104]), pytest.approx(volume / 500 + 7, rel=1e-3))


def test_a_folder_can_be_moved_whole(saved, tmp_path):
    moved = shutil.move(saved.parent, tmp_path / "elsewhere")
    study, remark = load_study(moved / saved.name)
    assert (study.path, remark) == (moved / "models" / "lean.stl", ())


def test_a_changed_or_moved_model_is_named(saved):
    model = write(saved.parent / "models" / "lean.stl", ball())
    assert "lean.stl has changed" in topple.check(saved).warnings[0]
    model.unlink()
    with pytest.raises(ToppleError, match=r"lean\.stl, has been moved"):
        load_study(saved)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 3', '"version": 4', "newer"),
        ('"diameter": 200.0', '"diameter": -5', "damaged. A base's diameter must be"),
        ('"sink": 1.0', '"sink": null', "damaged. The depth of the feet"),
        ('"lead"', '"cheese"', "damaged. There is no material"),
        ('"base"', '"glue"', "damaged. The method must be"),
        ('"friction"', '"fiction"', "damaged"),
        ('"depth": 20.0', '"depth": NaN', "damaged"),
        ('"depth": 20.0', '"depth": "x"', "damaged"),
        ("}", "", "damaged"),
    ],
)
def test_a_bad_study_is_refused(saved, old, new, cause):
    saved.write_text(saved.read_text().replace(old, new))
    with pytest.raises(ToppleError, match=cause):
        load_study(saved)


@pytest.mark.parametrize(("grams", "follows"), [(math.pi * 250 * 0.01134, True), (20, False)])
def test_the_ballast_of_version_1_keeps_its_answer_and_follows_the_size_or_says_not(saved, run, grams, follows):
    content = json.loads(VERSION_1)
    fix = {"material": "lead", "pockets": [[-10.0, 0.0, 10.0, 10.0, 10.0]]}
    content["fixes"] = [{"settings": {}, "method": "ballast", "fix": fix}]
    content["settings"] = {"density": 1, "weights": [[3, [0, 0, 0]], [grams, [-10.0, 0.0, 10.0]]]}
    saved.write_text(json.dumps(content))
    save_study(load_study(saved).study, saved)
    plastic = 36 - math.pi / 4
    assert topple.check(saved).mass_g == pytest.approx(plastic + 3 + grams, rel=1e-4)
    (large,) = run("check", saved, "--height=120", "--json", "--report", page := saved.with_suffix(".html")).objects
    assert large["mass_g"] == pytest.approx(8 * plastic + 3 + grams * (8 if follows else 1), rel=1e-4)
    assert ("does not follow a change of size" in page.read_text("utf-8")) != follows


def test_the_stored_keys_are_those_of_version_1_and_more(saved):
    old, new = json.loads(VERSION_1), json.loads(saved.read_text())
    assert new["settings"].items() >= old["settings"].items()
    for now, then in zip(new["fixes"], old["fixes"], strict=True):
        assert (now["method"], now["fix"]) == (then["method"], now["fix"] | then["fix"])


def test_the_commands_and_python_take_a_study_and_options_override_it(saved, run):
    (plain,) = run("check", saved, "--json").objects
    assert plain == topple.check(saved).to_dict()
    assert (plain["min_angle_deg"], plain["file"]) == (10, str(saved))
    assert run("check", saved, "--min-angle=89").code == 1
    assert topple.check(saved, height_mm=208).size == pytest.approx([400, 400, 208])
    assert [pose["down"] for pose in run("poses", saved, "--json").objects[0]["poses"]] == [
        pose.down for pose in topple.poses(saved)
    ]
    out = saved.with_suffix(".3mf")
    assert run("fix", saved, "--method=base", "--min-angle=72", "-o", out).code == 0
    assert topple.check(out).size[0] > 200
