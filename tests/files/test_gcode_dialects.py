"""What slicers and printers do beside plain moves, each against the same print written plainly."""

import math

import numpy as np
import pytest

import topple
from gcode_files import AREA, E_PER_MM, LAYER, WIDTH, Printer, tube
from topple.files.gcode.reader import read_gcode

WALL = ";TYPE:External perimeter"
SIZES = {"none": [], "prusa": [";HEIGHT:{}", ";WIDTH:{}"], "bambu": ["; LAYER_HEIGHT: {}", "; LINE_WIDTH: {}"]}


@pytest.fixture
def check(tmp_path):
    def call(data):
        (tmp_path / "print.gcode").write_bytes(data)
        return topple.check(tmp_path / "print.gcode")

    return call


def start(sizes="none", width=WIDTH):
    printer = Printer()
    printer.lines += [f"; layer_height = {LAYER}", WALL, *map(str.format, SIZES[sizes], (LAYER, width))]
    return printer


def foot(data):
    """The lowest z of a print, and the least and the greatest x there."""
    points = read_gcode(data).parts[0].deposit.outer_points
    low = points[points[:, 2] < points[:, 2].min() + 0.02]
    return [low[:, 2].min(), low[:, 0].min(), low[:, 0].max()]


def ring(printer, radius, z_at, steps=360):
    for step in range(steps + 1):
        angle = 2 * math.pi * step / steps
        to = (radius * math.cos(angle), radius * math.sin(angle), round(z_at(step / steps), 3))
        printer.move(to, bool(step) * 2 * math.pi * radius / steps * E_PER_MM)


@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize("bed", [-0.2, -0.1, 0.15, 0.6, 3])
def test_a_raft_or_a_z_offset_only_lifts_the_print(check, sizes, bed):
    printer = start(sizes)
    for number in range(80):
        printer.square(0, 0, bed + LAYER * (number + 1), 4)
    assert foot(printer.data()) == pytest.approx([bed, -WIDTH / 2, 4 + WIDTH / 2], abs=0.002)
    assert check(printer.data()).tip_angle_deg == pytest.approx(math.degrees(math.atan(2.25 / 10)), abs=0.05)


@pytest.mark.parametrize("sizes", ["prusa", "bambu"])
def test_a_stated_width_beats_the_one_from_the_volume(sizes):
    printer = start(sizes, 0.56)
    printer.square(0, 0, LAYER, 4)
    assert foot(printer.data()) == pytest.approx([0, -0.28, 4.28], abs=0.002)


@pytest.mark.parametrize(
    ("header", "bed"), [(";MINZ:0.25", 0), ("; first_layer_height = 0.25\n; z_offset = -0.1", -0.1)]
)
def test_a_first_layer_that_is_wider_on_purpose_keeps_its_height(header, bed):
    printer = start()
    printer.lines += [header, "M221 S200"]
    for number in range(4):
        printer.square(0, 0, bed + LAYER * (number + 1), 4)
        printer.lines.append("M221 S100")
    assert foot(printer.data()) == pytest.approx([bed, -WIDTH, 4 + WIDTH], abs=0.002)


def test_a_thick_overhang_does_not_reach_the_floor():
    printer = start("prusa")
    printer.square(0, 0, LAYER, 4)
    printer.lines += [";TYPE:Overhang perimeter", ";HEIGHT:0.5"]
    printer.square(-1, -1, 2 * LAYER, 6)
    assert foot(printer.data()) == pytest.approx([0, -0.25, 4.25], abs=0.002)


@pytest.mark.parametrize("sizes", SIZES)
@pytest.mark.parametrize("ramp", [1, 0.2], ids=["vase", "scarf"])
def test_climbing_beads_leave_the_foot_as_it_is(sizes, ramp):
    printer = start(sizes)
    ring(printer, 5, lambda _: 0.1 + LAYER)
    for number in range(1, 12):
        ring(printer, 5 + 0.3 * number, lambda along, n=number: 0.1 + LAYER * (n + min(along / ramp, 1)))
    assert foot(printer.data()) == pytest.approx([0.1, -5.25, 5.25], abs=0.005)
    points = read_gcode(printer.data()).parts[0].deposit.outer_points
    assert points.max(axis=0) == pytest.approx([8.55, 8.55, 3.1], abs=0.01)


def two_colours(header, offset):
    printer = start()
    printer.lines.insert(0, header)
    for number in range(40):
        printer.lines.append(f"T{number // 20}")
        x, y = np.multiply(offset, -(number // 20))
        printer.square(50 + x, 50 + y, LAYER * (number + 1), 20)
    return printer.data()


@pytest.mark.parametrize(
    ("header", "offset"),
    [
        ("; extruder_offset = 0x0,20x-1.5", (20, -1.5)),
        ("; extruder_offset = 0x2", (0, 0)),
        (";TARGET_MACHINE.NAME:Ultimaker S5", (22, 0)),
        (";TARGET_MACHINE.NAME:Ultimaker 3", (18, 0)),
    ],
)
def test_each_nozzle_prints_at_its_offset(check, header, offset):
    result = check(two_colours(header, offset))
    assert (result.center_of_mass, result.confidence) == (pytest.approx([60, 60, 5], abs=0.01), "exact")


def test_nozzles_whose_offsets_are_unknown_are_uncertain(check):
    result = check(two_colours(";TARGET_MACHINE.NAME:Another", (0, 0)))
    assert result.confidence == "uncertain"
    assert "how far apart their nozzles are" in result.warnings[0]


@pytest.mark.parametrize(
    ("line", "factor"),
    [
        ("; use_volumetric_e = 1", 1 / AREA),
        ("; use_volumetric_e = 0", 1),
        (";Filament Density #1: 2480.00", 2),
        ("M221 S95", 0.95),
        ("M221 T0 S112.5 ; flow", 1.125),
        ("M221 S50 T1", 1),
        ("M221 S90\nM221 S; push soft endstop status\nM221 Z0", 0.9),
    ],
)
def test_the_flow_and_the_unit_of_e_scale_the_mass(check, line, factor):
    plain = tube(layers=8)
    assert check(f"{line}\n".encode() + plain).mass_g == pytest.approx(check(plain).mass_g * factor, rel=1e-4)


PRUSA_HEADER = "; generated by PrusaSlicer 2.7.1\n; filament used [mm] = 33"


@pytest.mark.parametrize(
    ("dialect", "header", "ending", "confidence"),
    [
        ("cura", ";LAYER_COUNT:9", "", "uncertain"),
        ("cura", ";LAYER_COUNT:8", "", "exact"),
        ("cura", ";LAYER_COUNT:9", ";End of Gcode", "exact"),
        ("bambu", "; total layer number: 9", "", "uncertain"),
        ("bambu", "; total layer number: 8", "", "exact"),
        ("prusa", PRUSA_HEADER, "", "uncertain"),
        ("prusa", PRUSA_HEADER, "; prusaslicer_config = end", "exact"),
    ],
)
def test_a_file_that_is_cut_off_is_uncertain(check, dialect, header, ending, confidence):
    assert check(f"{header}\n".encode() + tube(dialect, layers=8) + ending.encode()).confidence == confidence


@pytest.mark.parametrize(
    "label",
    [
        "; printing object Figure id:0 copy 0\n; start printing object, unique label id: {}",
        ";PRINTING: NON-OBJECT\n;PRINTING_ID: -1\n;PRINTING: Figure\n;PRINTING_ID: {}",
    ],
    ids=["orca", "ideamaker"],
)
def test_copies_that_share_a_name_are_judged_apart(check, label):
    printer = start()
    for number in range(80):
        for copy, x in enumerate((0, 40 + 0.2 * number)):
            printer.lines.append(label.format(copy))
            printer.square(x, 0, LAYER * (number + 1), 8)
    objects = check(printer.data()).objects
    assert [(each.object[:6], each.verdict) for each in objects] == [("Figure", "stands"), ("Figure", "tips")]


def test_the_picture_of_a_thin_round_wall_has_no_pits():
    printer = start()
    for number in range(60):
        ring(printer, 10 + 0.1 * number, lambda _, n=number: LAYER * (n + 1), steps=90)
    mesh = read_gcode(printer.data())
    corners = mesh.vertices[mesh.faces]
    corners = corners[(np.abs(corners[..., 2] - 7.5) < 4).all(axis=1)]
    normals, (x, y, _) = np.cross(*(corners[:, 1:] - corners[:, :1]).transpose(1, 0, 2)), corners.mean(axis=1).T
    true = np.column_stack([x, y, -0.4 * np.hypot(x, y)])
    cosines = np.sum(normals * true, axis=1) / np.linalg.norm(normals, axis=1) / np.linalg.norm(true, axis=1)
    assert np.degrees(np.arccos(np.abs(cosines).min())) < 20
