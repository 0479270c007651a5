import json
from dataclasses import replace
from functools import partial

import pytest
from pytest import approx

import topple
from model_files import named_solids
from shapes import box
from topple.studies.cases import add_case, remove_case, rename_case
from topple.studies.document import Document
from topple.studies.evaluate import evaluate_study, open_study

PARTS = {"Case": box((400, 600, 1000)), "Drawer": box((400, 500, 200), (10, 50, 700))}
CASES = {
    "Shut": {"tests": ["tilt=10"]},
    "Child <on> it": {
        "moves": {"Drawer": (300, 0, 0)},
        "part_weights": [("Drawer", ("27kg", (400, 300, 900)))],
        "tests": ["push=40N:right"],
    },
}


@pytest.fixture
def model(tmp_path):
    (tmp_path / "dresser.stl").write_bytes(named_solids(PARTS))
    return tmp_path / "dresser.stl"


@pytest.fixture
def document(model):
    document = Document(evaluate_study(*open_study(model, {"mass_g": "60kg"})))
    document.revise(add_case)
    for index, (name, changes) in enumerate(CASES.items()):
        document.show_case(index)
        document.revise(partial(rename_case, name=name))
        document.edit(changes)
    return document


def test_each_case_is_the_check_with_its_options(run, model, document, tmp_path):
    alone = [topple.check(model, mass_g="60kg", **changes) for changes in CASES.values()]
    assert [each.passes for each in alone] == [True, False]
    document.show_case(0)
    document.revise(partial(replace, title="Dresser B", author="Test lab"))
    document.save(study := tmp_path / "dresser.topple")
    for result in (topple.check(model, mass_g="60kg", cases=CASES), topple.check(study), document.job()().overall):
        assert [(each.case, each.tests) for each in result.cases] == [
            (name, each.tests) for name, each in zip(CASES, alone, strict=True)
        ]
        assert (result.passes, result.case) == (False, "Child <on> it")
    done = run("check", study, "--report", tmp_path / "report.html")
    assert (done.code, "It fails 1 of 2 load cases." in done.out) == (1, True)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert (page.count('class="working"'), "<on>" in page, "<h1>Dresser B</h1>" in page) == (2, False, True)
    run("check", study, "--csv", tmp_path / "cases.csv")
    assert [line.rpartition(",")[2] for line in (tmp_path / "cases.csv").read_text("utf-8").splitlines()[1:]] == [
        *CASES
    ]
    assert run("check", study, "--case", "Shut").code == 0
    assert "'Shut', 'Child <on> it'" in run("check", study, "--case", "Open").err
    overridden = json.loads(run("check", study, "--test", "tilt=1", "--json").out)
    assert [each["tests"][0]["test"] for each in overridden["cases"]] == ["tilt=1"] * 2


def test_a_new_size_takes_the_weights_of_every_case_along(document):
    before = [each.tip_angle_deg for each in document.job()().cases]
    document.show_case(0)
    document.edit({"scale": 2})
    assert [each.tip_angle_deg for each in document.job()().cases] == approx(before)


def test_cases_are_removed_and_that_is_undone(document):
    document.revise(remove_case)
    assert (document.settings.tests, document.settings.moves) == (("tilt=10",), ())
    document.move(-1)
    assert [each.name for each in document.study.cases] == list(CASES)


def test_what_cannot_be_is_refused(model, document, tmp_path):
    with pytest.raises(topple.ToppleError, match="name of its own"):
        document.revise(partial(rename_case, name="Shut"))
    with pytest.raises(topple.ToppleError, match="but not material"):
        topple.check(model, cases={"Steel": {"material": "steel"}})
    document.save(tmp_path / "dresser.topple")
    with pytest.raises(topple.ToppleError, match="fixes and load cases"):
        topple.fix(tmp_path / "dresser.topple", "base")


def test_a_title_outlasts_a_fix(model, tmp_path, run):
    document = Document(evaluate_study(*open_study(model, {"min_angle_deg": 30})))
    document.revise(partial(replace, title="Dresser B"))
    document.save(tmp_path / "a.topple")
    assert (
        run(
            "fix",
            tmp_path / "a.topple",
            "--method=base",
            "-o",
            tmp_path / "b.stl",
            "--save-study",
            tmp_path / "b.topple",
        ).code
        == 0
    )
    assert open_study(tmp_path / "b.topple", {"height_mm": 900}).study.title == "Dresser B"


def test_each_case_has_its_own_joints(model):
    cases = {"Shut": {}, "Half": {"joints": {"Drawer": 150}}, "Worst": {"worst": True}}
    result = topple.check(model, slides={"Drawer": ((1, 0, 0), (0, 300))}, cases=cases)
    assert [each.joints["Drawer"] for each in result.cases] == approx([0, 150, 300])
