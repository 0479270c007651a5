import io
import math
import zipfile

import pytest

import topple
from gcode_files import DIALECTS, E_PER_MM, LAYER, WIDTH, Printer, tube

GRAMS_PER_MM = WIDTH * LAYER * 1.24 / 1000
TUBE_GRAMS = 80 * 160 * GRAMS_PER_MM


@pytest.fixture
def check(tmp_path):
    def call(data, name="print.gcode", **options):
        (tmp_path / name).write_bytes(data)
        return topple.check(tmp_path / name, **options)

    return call


def is_the_tube(result):
    assert result.mass_g == pytest.approx(TUBE_GRAMS, rel=1e-4)
    assert result.center_of_mass == pytest.approx([60, 60, 20], abs=0.01)
    assert result.tip_angle_deg == pytest.approx(math.degrees(math.atan(10.25 / 20)), abs=0.05)
    return True


@pytest.mark.parametrize("dialect", ["prusa", "bambu", "cura"])
@pytest.mark.parametrize("modes", [{}, {"relative_e": False}, {"relative": True}])
def test_a_tube_is_weighed_without_its_waste(check, dialect, modes):
    result = check(tube(dialect, **modes))
    assert is_the_tube(result)
    assert (result.confidence, result.assumed, result.warnings) == ("exact", [], [])


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
        lambda data: data.replace(b"\nG1", b"\n  N12 G01").replace(b" Y", b"Y").rstrip(),
        lambda data: data.replace(b"\nG1 X", b" ; X99 E99\ng1 x"),
    ],
)
def test_how_the_text_is_saved_makes_no_difference(check, change):
    assert is_the_tube(check(change(tube(waste=False).replace(b"1.75\n", b"1.75\n\n"))))


def test_a_leaning_print_tips(check):
    assert check(tube(shift=0.2)).verdict == "tips"


@pytest.mark.parametrize("form", ["I-10 J0", "R10"])
def test_arcs_are_weighed_along_their_curve(check, form):
    printer = Printer()
    printer.lines.append(DIALECTS["prusa"][1])
    for number in range(1, 41):
        printer.travel((10, 0, LAYER * number))
        printer.move((-10, 0, LAYER * number), 10 * math.pi * E_PER_MM, "G3", form)
    result = check(printer.data())
    assert result.mass_g == pytest.approx(400 * math.pi * GRAMS_PER_MM, rel=1e-4)
    assert result.center_of_mass == pytest.approx([0, 20 / math.pi, 5], abs=0.01)


def test_each_filament_has_its_own_density(check):
    lines = tube(waste=False).split(b";LAYER_CHANGE")
    lines[80] += b"T1\n"
    result = check(b";LAYER_CHANGE".join(lines) + b"; filament_density = 1,3\n")
    assert result.mass_g == pytest.approx(TUBE_GRAMS / 1.24 * 2, rel=1e-4)
    assert result.center_of_mass[2] == pytest.approx(25, abs=0.01)


@pytest.mark.parametrize("label", ["; printing object {} id:0 copy 0", "EXCLUDE_OBJECT_START NAME={}", ";MESH:{}"])
def test_labelled_objects_are_judged_apart(check, label):
    printer = Printer()
    for number in range(160):
        for name, x in (("Upright", 0), ("Leaning", 40 + 0.2 * number)):
            printer.lines += [label.format(name), DIALECTS["prusa"][1]]
            printer.square(x, 0, LAYER * (number + 1), 20)
    result = check(printer.data())
    assert {each.object: each.verdict for each in result.objects} == {"Upright": "stands", "Leaning": "tips"}
    assert check(printer.data(), together=True).stands


def test_a_sliced_plate_in_a_3mf_is_read(check):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("3D/3dmodel.model", "<model><resources/><build/></model>")
        archive.writestr("Metadata/plate_1.gcode", tube("bambu"))
    assert is_the_tube(check(buffer.getvalue(), "plate.gcode.3mf"))


def test_without_labels_it_warns_of_supports(check):
    result = check(tube("plain", waste=False))
    assert is_the_tube(result)
    assert result.confidence == "uncertain"
    assert "does not label its supports" in result.warnings[0]


@pytest.mark.parametrize(
    ("data", "options", "said"),
    [
        (b"G28\nG1 X10 Y10\nG1 E5\n", {}, "no extrusions"),
        (b"GCDE\x01\0\0\0\x01\0" + bytes(40), {}, "Convert binary G-code"),
        (b"G90\nG1 X1,5 E1\n", {}, "Line 2"),
        (tube(layers=2), {"infill_percent": 20}, "already has its walls"),
    ],
    ids=["empty", "binary", "number", "infill"],
)
def test_what_cannot_be_weighed_is_refused(check, data, options, said):
    with pytest.raises(topple.ToppleError, match=said):
        check(data, **options)


def test_it_cannot_be_fixed(run, tmp_path):
    (tmp_path / "print.gcode").write_bytes(tube(shift=0.2))
    outcome = run("fix", tmp_path / "print.gcode", "--method=base", "-o", tmp_path / "out.stl")
    assert (outcome.code, "sliced from" in outcome.err, (tmp_path / "out.stl").exists()) == (2, True, False)
