"""What is said of a product, as against a figure to print."""

import re

import pytest

import topple
from model_files import named_solids
from shapes import box

PARTS = {"big_case": box((400, 200, 600)), "top_door": box((400, 20, 300), (0, -21, 200))}


@pytest.mark.parametrize(
    ("options", "is_offered"),
    [
        ({}, True),
        ({"mass_g": "90kg"}, False),
        ({"tests": ["tilt=5"]}, False),
        ({"slides": {"Door": ((0, -1, 0), (0, 100))}}, False),
    ],
)
def test_a_product_is_offered_no_height(options, is_offered):
    parts = {"Case": box((2000, 2000, 3500)), "Door": box((2000, 20, 900), (0, -20, 900))}
    assert any(each["option"] == "height" for each in topple.check(parts, **options).suggestions) == is_offered


def test_a_drawer_that_is_out_casts_no_doubt_on_the_size():
    parts = {"Case": box((2000, 2000, 2500)), "Drawer": box((900, 1900, 200), (500, 0, 900))}
    assert not topple.check(parts, moves={"Drawer": (0, -1500, 0)}).suggestions


def test_the_report_gives_the_joints_and_folds_a_trifle_in(run, tmp_path):
    parts = PARTS | {"pin": box((10, 10, 10), (200, -30, 300))}  # A tenth of it is in the door.
    (model := tmp_path / "case.stl").write_bytes(named_solids(parts))
    hinge, report = "top_door+pin=0,-21,0@0,0,-1@0,110", tmp_path / "report.html"
    run("check", model, "--hinge", hinge, "--test", "tilt=5", "--report", report)
    page = report.read_text("utf-8")
    assert "<td>top_door+pin</td><td>Hinge</td><td>0, 0, -1</td><td>0, -21, 0 mm</td><td>0° to 110°</td>" in page
    assert re.findall(r"<td>\d\. (.*?)</td>", page) == ["big_<wbr>case", "top_<wbr>door", "pin"]
    assert page.count('class="number"') == 3
    assert "From the left. It would go over most easily to the right of this picture." in page  # To its front.
