import pytest

import topple
from shapes import box, write
from topple.common.errors import ToppleError
from topple.common.units import read_quantity


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("27.2 KG", "g", 27200),
        ("16oz", "g", 453.59237),
        ("250", "g", 250),
        ('3"', "mm", 76.2),
        ("-30 cm", "m", -0.3),
        ("1 mm", "um", 1000),
        ("10 lbf", "N", 44.482216),
        ("10 lb", "N", 44.482216),
        ("2 cm2", "mm²", 200),
        ("7850 kg/m^3", "g/cm³", 7.85),
        ("10°", "degrees", 10),
    ],
)
def test_a_quantity_is_converted(text, unit, value):
    assert read_quantity(text, unit) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "unit"),
    [("3 kg", "mm"), ("1,5", "mm"), ("1/8 in", "mm"), ("5 ft 3", "mm"), ("10 kg", "N"), ("1 MN", "N"), ("3 mm", "")],
)
def test_nothing_is_half_read(text, unit):
    with pytest.raises(ToppleError, match="Write a number"):
        read_quantity(text, unit)


def test_options_and_keywords_take_units(run, tmp_path):
    path = write(tmp_path / "box.stl", box())
    plain = topple.check(path, height_mm=75, weights=[(12000, (1, 2, 3))], tests=["push=44.482216152605N@50"])
    typed = run("check", path, "--height=7.5cm", "--weight=12kg@1,2,3", "--test=push=10lbf@5cm", "--json")
    assert typed.objects == [plain.to_dict()]
    assert topple.check(path, height_mm="7.5 cm", weights=[("12 kg", (1, 2, 3))], tests=["push=10 lbf@5 cm"]) == plain


@pytest.mark.parametrize("option", ["--height=3kg", "--weight=3cm@1,2,3", "--weight=3@1cm,2,3", "--test=push=1N@2kg"])
def test_a_wrong_unit_is_refused(run, tmp_path, option):
    done = run("check", write(tmp_path / "box.stl", box()), option)
    assert (done.code, done.out) == (2, "")
    assert "write" in done.err.lower()
