"""A check's pictures as inline SVG: the model from two sides, its footprint, and the tilt that it survives."""

import base64
import math
from html import escape

import numpy as np

from topple.analysis.check import Check
from topple.balance.tilt import AZIMUTHS_DEG
from topple.geometry.arrays import Floats, Ints, bounds
from topple.geometry.transforms import transform_points
from topple.report.render import camera, render
from topple.report.sentences import margin_in_words
from topple.solid.surface import decimate

_PIXELS = 260
_MOST_TRIANGLES = 150_000


def pictures_of(check: Check) -> str:
    stability = check.stability
    vertices, faces = decimate(*check.body.solid.shown, _MOST_TRIANGLES)
    placed = transform_points(stability.placement() @ check.body.from_solid, vertices)
    figures = [
        (_view(check, placed @ view.T, faces, view), caption)
        for view, caption in (
            (camera(-32, 19), "The centre of mass, its plumb line and the support polygon."),
            (camera(stability.azimuth_deg - 90, 4), "From the side; it goes over to the right."),
        )
    ]
    figures.append((_footprint(check), f"From above. {margin_in_words(check.result)}"))
    if stability.feet:
        figures.append(
            (
                _polar(check, stability.feet.tip_angles_deg(AZIMUTHS_DEG)),
                "The tilt that it survives in each direction. The dashed ring is the minimum.",
            )
        )
    return "".join(
        f'<figure><svg viewBox="0 0 {_PIXELS} {_PIXELS}" role="img" aria-label="{escape(caption)}">{drawing}</svg>'
        f"<figcaption>{escape(caption)}</figcaption></figure>"
        for drawing, caption in figures
    )


def _view(check: Check, seen: Floats, faces: Ints, view: Floats) -> str:
    picture, corner, pixel = render(seen, faces, _PIXELS)

    def project(points: Floats) -> Floats:
        pixels: Floats = (points @ view[:2].T - corner) * [1, -1] / pixel
        return pixels

    polygon = check.stability.footprint.polygon
    centre, foot = project(np.array([[0, 0, check.stability.extent.centre_height], [0, 0, 0]]))
    return (
        f'<image width="100%" height="100%" href="data:image/png;base64,{base64.b64encode(picture).decode()}"/>'
        + _shape("support", project(np.column_stack([polygon, np.zeros(len(polygon))])))
        + _shape("dashed", np.array([centre, foot]))
        + _dot("centre", centre)
    )


def _footprint(check: Check) -> str:
    footprint, reach = check.stability.footprint, max(check.result.size) / 40
    low, high = bounds(np.vstack([footprint.polygon, [[-reach, -reach], [reach, reach]]]))

    def project(points: Floats) -> Floats:
        pixels: Floats = ((points - (low + high) / 2) / (high - low).max() * [0.8, -0.8] + 0.5) * _PIXELS
        return pixels

    return (
        _shape("support", project(footprint.polygon))
        + _shape("weak", project(footprint.edge_towards(check.stability.azimuth_deg)))
        + _shape("dashed", project(np.array([[0, 0], footprint.nearest])))
        + _dot("centre", project(np.zeros(2)))
        + _text("front", _PIXELS / 2, _PIXELS - 6)
    )


def _polar(check: Check, angles: Floats) -> str:
    result, middle = check.result, _PIXELS / 2
    outer = 10 * math.ceil(max(float(angles.max()), result.min_angle_deg, 1) / 10)

    def project(azimuths_deg: Floats, degrees: Floats | float) -> Floats:
        turns = np.radians(azimuths_deg)
        pixels: Floats = middle + (np.array([np.cos(turns), -np.sin(turns)]) * degrees / outer * 105).T
        return pixels

    rings = [_shape("ring", project(AZIMUTHS_DEG[::3], outer * share)) for share in (0.5, 1)]
    labels = [_text(f"{outer * share:g}°", middle, middle - 105 * share - 3) for share in (0.5, 1)]
    return (
        "".join([*rings, _shape("support", project(AZIMUTHS_DEG, angles)), *labels])
        + _shape("dashed", project(AZIMUTHS_DEG[::3], result.min_angle_deg))
        + _dot("weakest", project(np.array(check.stability.azimuth_deg), result.tip_angle_deg or 0))
        + _text("front", middle, _PIXELS - 6)
    )


def _shape(kind: str, points: Floats) -> str:
    tag = "polygon" if len(points) > 2 else "polyline"
    return f'<{tag} class="{kind}" points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points.tolist())}"/>'


def _dot(kind: str, at: Floats) -> str:
    return f'<circle class="{kind}" cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="5"/>'


def _text(words: str, x: float, y: float) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}">{words}</text>'
