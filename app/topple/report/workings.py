"""The working behind each test, as HTML: a picture of the loads and the tipping edge, and the sum of their moments."""

import base64
import math
from html import escape

import numpy as np

from topple.analysis.settings.tip_tests import TipTest, parse_test
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.mass_range import LIMIT_DIGITS
from topple.analysis.verdict.moments import MomentSum, sum_moments
from topple.analysis.verdict.tests import GRAVITY, first_lift
from topple.common.number_format import format_mass, format_number
from topple.geometry.arrays import Floats
from topple.geometry.transforms import azimuth_vector, transform_points
from topple.report.loads import Test, amount, cells_of_test
from topple.report.painting import Decoder, paint_model
from topple.report.render import camera_rotation, render
from topple.solid.surface import find_decimation

_PIXELS = 340
_MAX_TRIANGLES = 60_000
_VIEW = camera_rotation(-72, 12)  # Nearly along the edge, so that the model goes over to the right.
_ARROW = 0.2  # Of the model's size.
_AGREES = 1e-3


def workings_of(check: Check, decode: Decoder | None = None, always: bool = False) -> str:
    """Return a block for each test. Without tests, a model with weights gets one for the tilt that lifts a foot."""
    if not (check.result.tests or check.body.weights or always):
        return ""
    solid = check.body.solid
    reduced = find_decimation(*solid.shown, _MAX_TRIANGLES, paint_model(check.body.model, decode).paint)
    vertices = transform_points(check.body.from_solid, reduced.vertices_for(solid.shown.vertices))
    blocks = []
    tests: list[Test | None] = [*check.result.tests] or [None]
    for test in tests:
        moments = sum_moments(check, parse_test(test["test"]) if test else TipTest(0, "deg"))
        placed = transform_points(moments.to_edge, vertices)
        arrows = _arrows(moments, test, placed)
        seen = np.vstack(
            [placed, *(each[1] for each in arrows), [each.place for each in moments.loads if each.grams > 0]]
        )
        rendering = render(seen @ _VIEW.T, reduced.faces, _PIXELS, reduced.paint)
        png = base64.b64encode(rendering.png).decode()
        marks = _marks(moments, arrows, rendering.top_left, rendering.pixel_size)
        caption = "The numbered loads, and the tipping edge as a thick line."
        blocks.append(
            f'<div class="working"><h4>{escape(_title(test))}</h4><figure>'
            f'<svg viewBox="0 0 {_PIXELS} {_PIXELS}" role="img" aria-label="{caption}">'
            f'<image width="100%" height="100%" href="data:image/png;base64,{png}"/>{marks}</svg>'
            f"<figcaption>{caption}</figcaption></figure>"
            f"<div>{_table(moments, test)}<p>{escape(_conclusion(check, moments, test))}</p></div></div>"
        )
    note = f"A load's arm is how far inside the tipping edge it is, and a push's is its height. g is {GRAVITY} m/s²."
    return f'{"".join(blocks)}<p class="muted hash">{note}</p>'


def _title(test: Test | None) -> str:
    if test is None:
        return "Moments about the weakest edge"
    name, required, _, _, outcome = cells_of_test(test)
    return f"{name}, {required}: {outcome.lower()}"


def _push_n(moments: MomentSum, test: Test) -> float:
    share = sum(each.newtons for each in moments.loads) / 100
    return float(test["required"] * (share if test["unit"] == "%" else 1))


def _figure(value: float) -> str:
    return format_number(value, 5)


def _table(moments: MomentSum, test: Test | None) -> str:
    """Return a row for each load, and their sums. A tilt also needs their heights."""
    is_push = test is not None and test["unit"] != "deg"
    size = max(float(np.abs(each.place).max()) for each in moments.loads)
    unit, factor = ("m", 1) if size > 0.3 else ("mm", 1000)
    head = ["Load", "Mass", "Weight W\nN", f"Arm a\n{unit}", f"W a\nN {unit}"]
    head += [] if is_push else [f"Height h\n{unit}", f"W h\nN {unit}"]
    rows = []
    for number, load in enumerate(moments.loads, 1):
        arm, height = (round(each / size, 9) * size * factor for each in (load.arm_m, load.height_m))
        mass = "−" * (load.grams < 0) + format_mass(abs(load.grams), LIMIT_DIGITS if load.is_added else 4)
        figures = load.newtons, arm, load.newtons * arm, height, load.newtons * height
        rows.append([f"{number}. {load.name}", mass, *map(_figure, figures)])
    grams, newtons = sum(each.grams for each in moments.loads), sum(each.newtons for each in moments.loads)
    holding, raised = moments.holding_nm * factor, moments.raised_nm * factor
    rows.append(["Sum", format_mass(grams), _figure(newtons), "", _figure(holding), "", _figure(raised)])
    if test and is_push:
        force, arm = _push_n(moments, test), -test["height_mm"] / 1000 * moments.squareness * factor
        rows.append(["Push", "", _figure(force), _figure(arm), _figure(force * arm)])
        rows.append(["Left to hold it down", "", "", "", _figure(holding + force * arm)])
    body = "".join(
        ('<tr class="sum">' if index >= len(moments.loads) else "<tr>")
        + "".join(f"<td>{escape(cell).replace('_', '_<wbr>')}</td>" for cell in row[: len(head)])
        + "</tr>"
        for index, row in enumerate(rows)
    )
    return f'<table class="overview"><thead><tr>{"".join(f"<th>{n}</th>" for n in head)}</tr></thead>{body}</table>'


def _conclusion(check: Check, moments: MomentSum, test: Test | None) -> str:
    """Return the step from the sums to the figure that is judged."""
    if not check.stability.is_on_its_feet:
        why = "The sum is negative, so it goes over this edge" if moments.holding_nm < 0 else "Its feet are uneven"
        return f"{why} as it is put down. A foot lifts with no tilt or push."
    is_skew = abs(moments.skew_deg) >= 0.5
    skew = f" × cos {abs(moments.skew_deg):.1f}°" if is_skew else ""
    said = "It acts at an angle to the edge, so only a share of it counts. " if is_skew else ""
    if test is None or test["unit"] == "deg":
        found, unit = moments.tilt_deg, "deg"
        said += f"A foot lifts at a tilt of atan(ΣW a / (ΣW h{skew})) = {amount(found, unit)}"
    else:
        height, unit = test["height_mm"] / 1000, test["unit"]
        found = moments.push_n(height)
        said += f"A foot lifts at a push of {_figure(moments.holding_nm)} N m / ({_figure(height)} m{skew})"
        said += f" = {amount(found, 'N')}"
        if unit == "%":
            found *= 100 / sum(each.newtons for each in moments.loads)
            said += f", which is {amount(found, unit)} of its weight"
    judged = test["achieved"] if test else first_lift(check.stability).tilt.value
    if not math.isclose(found, judged, rel_tol=_AGREES):
        said += f". It first rolls on uneven feet to reach this edge, and is judged at {amount(judged, unit)}"
    return f"{said}; {amount(test['required'], unit)} is required." if test else f"{said}."


def _arrows(moments: MomentSum, test: Test | None, placed: Floats) -> list[tuple[str, Floats]]:
    """Return the label and the two ends (2, 3) of an arrow for each added weight, and for the push or the slope."""
    length, ahead = _ARROW * float(np.ptp(placed, axis=0).max()), azimuth_vector(moments.skew_deg)
    arrows = [
        (format_mass(each.grams, LIMIT_DIGITS), each.place + np.outer([1, 0.2], [0, 0, length]))
        for each in moments.loads
        if each.is_added
    ]
    if test is None:
        return arrows
    if test["unit"] == "deg":
        start = np.array([0.7 * length, -moments.edge_length_m / 2, 0])
        downhill = ahead - [0, 0, math.tan(math.radians(min(test["required"], 45)))]
        return [*arrows, (amount(test["required"], "deg"), start + np.outer([0, length], downhill))]
    height, middle = test["height_mm"] / 1000, (placed.min(axis=0) + placed.max(axis=0)) / 2
    behind = np.append(middle[:2], height) + ahead * (((placed - middle) @ ahead).min() - 0.5 * length)
    return [*arrows, (amount(_push_n(moments, test), "N"), behind - np.outer([length, 0], ahead))]


def _marks(moments: MomentSum, arrows: list[tuple[str, Floats]], top_left: Floats, pixel_size: float) -> str:
    """Return the SVG that is drawn over the model."""

    def project(points: Floats) -> Floats:
        pixels: Floats = (points @ _VIEW[:2].T - top_left) * [1, -1] / pixel_size
        return pixels

    (x, y), (far_x, far_y) = project(np.outer([-0.5, 0.5], [0, moments.edge_length_m, 0]))
    marks = [f'<path class="weak" d="M{x:.1f} {y:.1f}L{far_x:.1f} {far_y:.1f}"/>']
    for words, ends in arrows:
        (x, y), (to_x, to_y) = project(ends)
        turned = f"translate({x:.1f} {y:.1f}) rotate({math.degrees(math.atan2(to_y - y, to_x - x)):.1f})"
        reach = math.hypot(to_x - x, to_y - y)
        marks.append(f'<path class="arrow" transform="{turned}" d="M0 0H{reach:.1f}m-9 -6l9 6l-9 6"/>')
        marks.append(f'<text class="force" x="{(x + to_x) / 2:.1f}" y="{y - 9:.1f}">{escape(words)}</text>')
    for number, load in reversed(list(enumerate(moments.loads, 1))):
        if load.grams >= 0:
            x, y = project(load.place)
            marks.append(f'<circle class="centre" cx="{x:.1f}" cy="{y:.1f}" r="9"/>')
            marks.append(f'<text class="number" x="{x:.1f}" y="{y + 4.5:.1f}">{number}</text>')
    return "".join(marks)
