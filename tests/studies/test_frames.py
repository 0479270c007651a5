import csv

import pytest
import trimesh

import topple
from animated_files import about_z, crane, crane_centre
from topple.analysis.shape import prepare
from topple.common.assets import RESOURCES
from topple.studies.document import Document
from topple.studies.evaluate import evaluate_study, open_study

ACTOR = RESOURCES / "samples" / "actor.glb"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "crane.glb").write_bytes(crane())
    return tmp_path / "crane.glb"


def test_frames_are_evenly_spaced_and_end_with_the_clip(run, path):
    done = run("frames", path, "--fps=1.25", "--json")
    lower, still = done.objects[0]["animations"]
    assert (done.code, [each["time_s"] for each in lower["frames"]]) == (0, [0, 0.8, 1.6, 2])
    assert (lower["best_time_s"], lower["worst_time_s"], still["duration_s"]) == (0, 2, 0.5)
    assert [len(each.frames) for each in topple.frames(path, animation="Lower", fps=30)] == [61]


@pytest.mark.parametrize("model", ["crane", "actor"])
def test_every_frame_agrees_with_check_and_one_at_rest_equals_it(path, model):
    model = ACTOR if model == "actor" else path
    (animation,) = topple.frames(model, animation=1, fps=3)
    first, rest = animation.frames[0], topple.check(model)
    assert (first.tip_angle_deg, *first.center_of_mass) == pytest.approx(
        (rest.tip_angle_deg, *rest.center_of_mass), abs=1e-5
    )
    for frame in animation.frames:
        result = topple.check(model, animation=1, time_s=frame.time_s)
        assert (frame.verdict, frame.tip_angle_deg) == (result.verdict, pytest.approx(result.tip_angle_deg, abs=0.02))
        assert frame.center_of_mass == pytest.approx(result.center_of_mass, abs=2e-4 * max(result.size))


def test_the_sample_loses_its_balance_partway_and_is_repaired_only_a_few_times(monkeypatch):
    made, make = [], prepare.make_model
    monkeypatch.setattr(prepare, "make_model", lambda *given: made.append(1) or make(*given))
    (bow,) = topple.frames(ACTOR, animation="Bow", fps=20)
    assert [bow.frames[each].verdict for each in (0, 36, -1)] == ["stands", "tips", "stands"]
    assert len(made) <= 4


def test_parts_that_come_apart_or_vanish_are_weighed_rightly(tmp_path):
    leaves = (1, "translation", [0, 0.9, 1], [[0.05, 1, 0.05], [0.05, 1, 0.05], [2, 1, 0]])
    vanishes = (
        (1, "scale", [0, 1], [[1, 1, 1], [0, 0, 0]], "STEP"),
        (1, "translation", [0, 1], [[0, 1, 0], [3, -1, 0]], "STEP"),
    )
    (tmp_path / "crane.glb").write_bytes(crane(("Leaves", leaves), ("Vanishes", *vanishes)))
    left, gone = (each.frames[-1] for each in topple.frames(tmp_path / "crane.glb", fps=2))
    assert left.center_of_mass == pytest.approx(crane_centre([2, 1.5, 0]), abs=1e-5)
    assert (gone.verdict, gone.center_of_mass) == ("stands", pytest.approx([0, 0.5, 0], abs=1e-5))


def test_a_height_gives_every_frame_the_same_scale(path):
    (lower,) = topple.frames(path, animation=1, fps=1, height_mm=100, only=["Arm"])
    assert [each.center_of_mass[1] for each in lower.frames[::2]] == pytest.approx([150, 100])
    document = Document(evaluate_study(*open_study(path, {"height_mm": 100})))
    document.edit({"animation": "Lower", "time_s": 2})
    assert document.job()().result.size[1] == pytest.approx(52.5)


def test_a_frame_is_sized_fixed_saved_and_exported(path, tmp_path):
    pose = {"animation": "Lower", "time_s": 1.9, "height_mm": 60}
    fixed = topple.fix(path, "base", tmp_path / "out.stl", **pose)
    assert fixed.file_notes == ["It holds one pose, Lower at 1.9 s, and no rig."]
    assert trimesh.load_mesh(tmp_path / "out.stl").extents[0] > 55
    document = Document(evaluate_study(*open_study(path, pose)))
    document.save(tmp_path / "pose.topple")
    assert topple.check(tmp_path / "pose.topple").center_of_mass == document.evaluation.result.center_of_mass


def test_the_table_and_the_report_keep_names_as_text(run, tmp_path):
    (tmp_path / "a.glb").write_bytes(crane(("=<b>", (1, "rotation", [0, 1], [about_z(0), about_z(90)]))))
    table, page = tmp_path / "a.csv", tmp_path / "a.html"
    assert "Steadiest at 0 s" in run("frames", tmp_path / "a.glb", "--fps=4", "--csv", table, "--report", page).out
    rows = list(csv.DictReader(table.open(encoding="utf-8-sig")))
    assert [(row["animation"], row["time_s"]) for row in rows[-2:]] == [("'=<b>", "0.75"), ("'=<b>", "1.0")]
    text = page.read_text("utf-8")
    assert ("=&lt;b&gt;" in text, "=<b>" in text, text.count('class="curve"')) == (True, False, 1)


@pytest.mark.parametrize(
    ("option", "said"), [("--fps=9000", "past the limit of 20,000"), ("--fps=0", "must be a number")]
)
def test_too_many_frames_are_refused(run, path, option, said):
    done = run("frames", path, option)
    assert (done.code, said in done.err) == (2, True)


def test_a_model_without_clips_is_refused(run):
    assert "no animation clips" in run("frames", RESOURCES / "samples" / "crystal.stl").err
