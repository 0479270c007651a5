"""Draws a check as inline SVG: the model from two sides, its footprint, and the tilt that it survives."""

import base64
import math
from html import escape

import numpy as np

from topple.analysis.settings.tip_tests import parse_test
from topple.analysis.verdict.check import Check
from topple.analysis.verdict.sides import side_name, side_with_axes
from topple.analysis.verdict.tests import limit_of
from topple.balance.tilt import AZIMUTHS_DEG
from topple.geometry.arrays import Floats, Ints, bounds
from topple.geometry.transforms import azimuth_vector, transform_points
from topple.report.painting import Decoder, paint_model
from topple.report.render import camera_rotation, render
from topple.report.sentences import margin_in_words
from topple.solid.paint import Paint
from topple.solid.surface import find_decimation

_PIXELS = 260
_MAX_TRIANGLES = 150_000


def pictures_of(check: Check, decode: Decoder | None = None) -> str:
    """Return the HTML `<figure>` elements that illustrate a check. They show textures if `decode` is given."""
    stability = check.stability
    reduced = find_decimation(*check.body.solid.shown, _MAX_TRIANGLES, paint_model(check.body.model, decode).paint)
    vertices = reduced.vertices_for(check.body.solid.shown.vertices)
    placed = transform_points(stability.placement() @ check.body.from_solid, vertices)
    figures = [
        (_model_view(check, placed @ view.T, reduced.faces, view, reduced.paint), caption)
        for view, caption in (
            (camera_rotation(-32, 19), "The centre of mass, its plumb line and the support polygon."),
            (camera_rotation(stability.azimuth_deg - 90, 4), _side_caption(check)),
        )
    ]
    arrow = " An arrow is a test's direction." if check.result.tests else ""
    figures.append((_footprint_view(check), f"From above. {margin_in_words(check.result)}{arrow}"))
    if stability.feet:
        figures.append(
            (
                _polar_plot(check, stability.feet.tilts_deg(AZIMUTHS_DEG)),
                "The tilt that it survives in each direction. The dashed ring is the minimum.",
            )
        )
    return "".join(
        f'<figure><svg viewBox="0 0 {_PIXELS} {_PIXELS}" role="img" aria-label="{escape(caption)}">{drawing}</svg>'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
        for drawing, caption in figures
    )


def _side_caption(check: Check) -> str:
    """Return the caption of the view that is square to the way in which it goes over."""
    goes = "goes over" if check.result.verdict == "tips" else "would go over most easily"
    return f"From the {side_name(check.stability.azimuth_deg - 90)}. It {goes} to the right of this picture."


def angles_by_direction(check: Check) -> tuple[tuple[str, float, float], ...]:
    """Return, for each of the eight sides, the tilt that lifts a foot and the one that topples it; none if it tips."""
    if check.stability.feet is None:
        return ()
    azimuths = np.arange(0.0, 360, 45)
    tips = check.stability.feet.tilts_deg(azimuths)
    lifts = np.minimum(check.stability.feet.tilts_deg(azimuths, to_lift=True), tips * check.stability.is_on_its_feet)
    names = (side_with_axes(each, azimuth_vector(each) @ check.stability.frame) for each in azimuths.tolist())
    return tuple(zip(names, lifts.tolist(), tips.tolist(), strict=True))


def _model_view(check: Check, camera_vertices: Floats, faces: Ints, view: Floats, paint: Paint | None) -> str:
    """Return SVG of the shaded model, with its support polygon, plumb line and centre of mass drawn over it."""
    rendering = render(camera_vertices, faces, _PIXELS, paint)

    def project(points: Floats) -> Floats:
        pixels: Floats = (points @ view[:2].T - rendering.top_left) * [1, -1] / rendering.pixel_size
        return pixels

    polygon = check.stability.footprint.polygon
    centre, foot = project(np.array([[0, 0, check.stability.extent.centre_height], [0, 0, 0]]))
    png = base64.b64encode(rendering.png).decode()
    return (
        f'<image width="100%" height="100%" href="data:image/png;base64,{png}"/>'
        + _svg_polygon("support", project(np.column_stack([polygon, np.zeros(len(polygon))])))
        + _svg_polygon("dashed", np.array([centre, foot]))
        + _svg_dot("centre", centre)
    )


def _footprint_view(check: Check) -> str:
    """Return SVG of the support polygon from above, with its weakest edge and the centre of mass."""
    footprint, reach = check.stability.footprint, max(check.result.size) / 40
    azimuths = {round(limit_of(parse_test(each["test"]), check.stability).azimuth_deg) for each in check.result.tests}
    low, high = bounds(np.vstack([footprint.polygon, [[-reach, -reach], [reach, reach]]]))

    def project(points: Floats) -> Floats:
        pixels: Floats = ((points - (low + high) / 2) / (high - low).max() * [0.8, -0.8] + 0.5) * _PIXELS
        return pixels

    return (
        _svg_polygon("support", project(footprint.polygon))
        + _svg_polygon("weak", project(footprint.edge_towards(check.stability.azimuth_deg)))
        + _svg_polygon("dashed", project(np.array([[0, 0], footprint.nearest])))
        + "".join(_svg_arrow(project(np.zeros(2)), each) for each in sorted(azimuths))
        + _svg_dot("centre", project(np.zeros(2)))
        + _svg_text("front", _PIXELS / 2, _PIXELS - 6)
    )


def _polar_plot(check: Check, angles: Floats) -> str:
    """Return SVG of the tip angle at each of AZIMUTHS_DEG, with the required angle as a dashed ring."""
    result, middle = check.result, _PIXELS / 2
    outer = 10 * math.ceil(max(float(angles.max()), result.min_angle_deg, 1) / 10)

    def project(azimuths_deg: Floats, degrees: Floats | float) -> Floats:
        turns = np.radians(azimuths_deg)
        pixels: Floats = middle + (np.array([np.cos(turns), -np.sin(turns)]) * degrees / outer * 105).T
        return pixels

    rings = [_svg_polygon("ring", project(AZIMUTHS_DEG[::3], outer * share)) for share in (0.5, 1)]
    labels = [_svg_text(f"{outer * share:g}°", middle, middle - 105 * share - 3) for share in (0.5, 1)]
    return (
        "".join([*rings, _svg_polygon("support", project(AZIMUTHS_DEG, angles)), *labels])
        + _svg_polygon("dashed", project(AZIMUTHS_DEG[::3], result.min_angle_deg))
        + _svg_dot("weakest", project(np.array(check.stability.azimuth_deg), result.tip_angle_deg or 0))
        + _svg_text("front", middle, _PIXELS - 6)
    )


def _svg_polygon(css_class: str, points: Floats) -> str:
    """Return a polygon through pixels (n, 2), or a polyline if there are fewer than three."""
    tag = "polygon" if len(points) > 2 else "polyline"
    return f'<{tag} class="{css_class}" points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())}"/>'


def _svg_arrow(start: Floats, azimuth_deg: float) -> str:
    turned = f"translate({start[0]:.1f} {start[1]:.1f}) rotate({-azimuth_deg:.1f})"
    return f'<path class="arrow" transform="{turned}" d="M0 0H48m-9 -6l9 6l-9 6"/>'


def _svg_dot(css_class: str, at: Floats) -> str:
    return f'<circle class="{css_class}" cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="5"/>'


def _svg_text(words: str, x: float, y: float) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}">{words}</text>'
