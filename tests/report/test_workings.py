import re

import pytest
from pytest import approx

import topple
from shapes import box, together, write
from topple.analysis.settings.tip_tests import parse_test
from topple.analysis.verdict.moments import sum_moments
from topple.studies.evaluate import evaluate_study, open_study

PARTS = {"Case": box((400, 600, 1000)), "<Drawer>": box((400, 500, 200), (200, 50, 700))}
LOADED = {"part_masses": {"Case": "40kg"}, "part_weights": [("<Drawer>", ("5kg", (550, 300, 900)))]}
TESTS = ["tilt=5", "push=20N", "push=10%@300:back", "tilt=5:left"]
UNEVEN = together(
    box((400, 600, 900), (0, 0, 100)),
    *(box((20, 20, 100), (x, y, z)) for x, y, z in ((0, 0, 0), (380, 0, 0.4), (0, 580, 0), (380, 580, 0))),
)


@pytest.mark.parametrize("turn", [0, 30])
@pytest.mark.parametrize(("model", "options"), [(PARTS, LOADED), (UNEVEN, {"weights": [(9000, (0, 90, 900))]})])
def test_the_moments_add_up_to_what_is_judged(model, options, turn):
    check = evaluate_study(*open_study(model, options | {"tests": TESTS, "turn_deg": (0, 0, turn)})).check
    for test in check.result.tests:
        moments = sum_moments(check, parse_test(test["test"]))
        weight = sum(each.newtons for each in moments.loads)
        found = moments.tilt_deg if test["unit"] == "deg" else moments.push_n(test["height_mm"] / 1000)
        assert weight == approx(check.result.mass_g * 9.80665e-3)
        assert found * (100 / weight if test["unit"] == "%" else 1) == approx(test["achieved"], rel=1e-4)
        assert test["achieved"] > 0


def test_the_printed_lines_add_up_and_names_stay_text(tmp_path):
    page = tmp_path / "report.html"
    result = topple.check(PARTS, tests=["push=20N"], report=page, title="A <b>", author="Me & co", **LOADED)
    text = page.read_text("utf-8")
    rows = [re.findall("<td>(.*?)</td>", row) for row in re.findall("<tr.*?</tr>", text.split('class="working"')[1])]
    lines = [[float(cell.replace("−", "-")) for cell in row[2:]] for row in rows if row and re.match(r"\d\. ", row[0])]
    assert len(lines) >= 3
    assert all(weight * arm == approx(moment, rel=1e-3, abs=1e-3) for weight, arm, moment in lines)
    assert sum(line[2] for line in lines) == approx(result.tests[0]["achieved"], rel=1e-3)  # It pushes at 1 m.
    assert ("<h1>A &lt;b&gt;</h1>" in text, "By Me &amp; co" in text, "<Drawer>" in text) == (True, True, False)


def test_a_fall_has_a_negative_sum(run, tmp_path):
    chest, page = write(tmp_path / "chest.stl", PARTS["Case"]), tmp_path / "report.html"
    options = {"mass_g": 1000, "weights": [(1000, (700, 300, 0))]}
    check = evaluate_study(*open_study(chest, options)).check
    assert sum_moments(check, parse_test("tilt=5")).holding_nm == approx(9.80665 * (0.2 - 0.3))
    run("check", chest, "--mass=1000", "--weight=1000@700,300,0", "--report", page, "--title", "Chest")
    assert all(words in page.read_text("utf-8") for words in ("The sum is negative", "<h1>Chest</h1>"))
