"""The marks of a check, painted over the 3D view so that they show through the model."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from topple.analysis.body import Body
from topple.analysis.check import Check
from topple.common.number_format import format_mass
from topple.geometry.arrays import Floats, subsample
from topple.geometry.transforms import azimuth_vector, transform_points
from topple.report.sentences import tone
from topple.solid.prisms import centre_of_mass
from topple.ui.theme import font, theme, tint
from topple.ui.viewport.viewport import Project
from topple.ui.widgets.drawing import Colour, arrow_head, draw_dot, draw_text, fill_rounded_rect, pen

_MOST_CONTACTS = 60


def on_floor(points: Floats) -> Floats:
    return np.column_stack([points, np.zeros(len(points))])


def paint_footprint(painter: QPainter, project: Project, check: Check, length: float) -> None:
    """The support polygon, the contacts, the edge that it would go over, and which way."""
    colours, stability = theme(), check.stability
    footprint, verdict_colour = stability.footprint, getattr(colours, tone(check.result))
    painter.setPen(pen(colours.accent, 1.8))
    painter.setBrush(tint(colours.accent, 0.22))
    painter.drawPolygon(QPolygonF(project(on_floor(footprint.polygon))))
    for contact in project(on_floor(subsample(footprint.contacts, _MOST_CONTACTS))):
        draw_dot(painter, contact, 2, colours.accent)
    edge = on_floor(footprint.edge_towards(stability.azimuth_deg))
    one_end, other_end = project(edge)
    _line(painter, one_end, other_end, verdict_colour, 4)
    start = np.zeros(3) if stability.feet is None else edge.mean(axis=0)
    tail, tip = project(start + np.outer([0.03, 0.17], azimuth_vector(stability.azimuth_deg)) * length)
    _line(painter, tail, tip, verdict_colour, 2.5)
    arrow_head(painter, tail, tip, 12, verdict_colour)


def paint_centre(painter: QPainter, project: Project, placement: Floats, down: Floats) -> None:
    """The centre of mass, and its plumb line along `down`."""
    colours, centre = theme(), transform_points(placement, np.zeros(3))
    top, foot = project(np.array([centre, centre - down * centre[2] / down[2]]))
    painter.setPen(pen(tint(colours.panel, 0.7), 4))
    painter.drawLine(top, foot)
    painter.setPen(pen(colours.text, 1.6, dashed=True))
    painter.drawLine(top, foot)
    draw_dot(painter, foot, 4, colours.text, colours.panel)
    paint_centre_symbol(painter, top)
    tag(painter, top, "centre of mass")


def paint_masses(painter: QPainter, project: Project, body: Body, placement: Floats) -> None:
    """The weights, and where the centre of mass of a print would be if it were solid."""
    colours = theme()
    for grams, position in body.weights:
        (at,) = project(transform_points(placement, np.array([position]) - body.centre))
        fill_rounded_rect(painter, QRectF(at.x() - 7, at.y() - 7, 14, 14), 4, colours.panel)
        fill_rounded_rect(painter, QRectF(at.x() - 5, at.y() - 5, 10, 10), 2, colours.text)
        tag(painter, at, format_mass(grams), on_left=True)
    if body.settings.printing:
        (at,) = project(transform_points(placement @ body.from_solid, centre_of_mass(body.solid_moments)[None]))
        draw_dot(painter, at, 5.5, colours.panel, colours.text)
        tag(painter, at, "if solid", on_left=True)


def paint_prompt(painter: QPainter, text: str, width: int) -> None:
    painter.setFont(font(13))
    half = painter.fontMetrics().horizontalAdvance(text) / 2 + 14
    box = QRectF(width / 2 - half, 10, 2 * half, 28)
    fill_rounded_rect(painter, box, 14, theme().accent)
    draw_text(painter, box, text, theme().on_accent)


def paint_centre_symbol(painter: QPainter, at: QPointF) -> None:
    draw_dot(painter, at, 10, "#ffffff")
    draw_dot(painter, at, 8, "#ffd23f", "#1b2029")
    painter.setBrush(QColor("#1b2029"))
    painter.setPen(Qt.PenStyle.NoPen)
    for start in (0, 180):
        painter.drawPie(QRectF(at.x() - 8, at.y() - 8, 16, 16), start * 16, 90 * 16)


def tag(painter: QPainter, at: QPointF, text: str, on_left: bool = False) -> None:
    painter.setFont(font(12))
    width = painter.fontMetrics().horizontalAdvance(text) + 12
    box = QRectF(at.x() - 15 - width if on_left else at.x() + 15, at.y() - 10, width, 20)
    fill_rounded_rect(painter, box, 5, tint(theme().panel, 0.85))
    draw_text(painter, box, text, theme().text)


def paint_axes(painter: QPainter, view: Floats, frame: Floats, height: int) -> None:
    """The file's axes, in the lower left corner."""
    origin = QPointF(46, height - 46)
    painter.setFont(font(11, bold=True))
    for name, (x, y, _) in zip("XYZ", (view[:3, :3] @ frame).T.tolist(), strict=True):
        painter.setPen(pen(theme().muted, 1.5))
        painter.drawLine(origin, origin + QPointF(x, -y) * 24)
        if abs(x) + abs(y) > 0.2:
            draw_text(painter, QRectF(-8, -8, 16, 16).translated(origin + QPointF(x, -y) * 34), name, theme().muted)


def _line(painter: QPainter, start: QPointF, end: QPointF, colour: Colour, width: float) -> None:
    for ink, thickness in ((tint(theme().panel, 0.7), width + 2.5), (colour, width)):
        painter.setPen(pen(ink, thickness))
        painter.drawLine(start, end)
