"""The marks of a check, painted over the 3D view so that they show through the model."""

from collections.abc import Collection
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from topple.analysis.mass.body import Body
from topple.analysis.verdict.check import Check
from topple.common.number_format import format_mass
from topple.geometry.arrays import Floats, subsample
from topple.geometry.transforms import azimuth_vector, transform_points
from topple.report.sentences import tone
from topple.solid.prisms import centre_of_mass
from topple.ui.theme import font, theme, tint
from topple.ui.viewport.viewport import Project
from topple.ui.widgets.drawing import Colour, arrow_head, draw_dot, draw_text, fill_rounded_rect, pen

MARKERS = {"centre": "Centre of mass", "footprint": "Support polygon", "weights": "Weights", "labels": "Labels"}
Way = tuple[float, str]  # An azimuth to mark in place of the way that it falls, and the verdict whose colour it has.
_ALONG = 0.92  # The cosine within which an axis is named for a side.
_TRAIL = "#e0a100"
_DRAIN = "#f28a2e"
_MOST_CONTACTS = 60
_LABEL_HEIGHT, _LABEL_GAP, _SYMBOL_RADIUS = 20, 15, 10
_LABEL_ROWS = (0, -1, 1, -2, 2, -3, 3)  # Tried in turn: level with the symbol, and then above and below.


class Marks:
    """One frame's painter, with the markers that are switched off. Labels are painted last, where there is room."""

    def __init__(self, painter: QPainter, project: Project, hidden: Collection[str] = ()) -> None:
        self.painter, self.project, self.hidden = painter, project, hidden
        self._labels: list[tuple[QPointF, str, bool]] = []

    def label(self, at: QPointF, text: str, on_left: bool = False) -> None:
        """Name the symbol at a pixel. Later labels get the better places."""
        self._labels.append((at, text, on_left))

    def paint_labels(self, view: QRectF) -> list[QRectF]:
        """Paint each label clear of the symbols, the other labels and the view's edges, and return their boxes."""
        painter, radius, boxes = self.painter, _SYMBOL_RADIUS, list[QRectF]()
        symbols = [QRectF(at.x() - radius, at.y() - radius, 2 * radius, 2 * radius) for at, _, _ in self._labels]
        painter.setFont(font(12))
        for at, text, prefers_left in reversed([] if "labels" in self.hidden else self._labels):
            width = painter.fontMetrics().horizontalAdvance(text) + 12
            for line, on_left in product(_LABEL_ROWS, (prefers_left, not prefers_left)):
                x = at.x() - _LABEL_GAP - width if on_left else at.x() + _LABEL_GAP
                box = QRectF(x, at.y() + line * (_LABEL_HEIGHT + 2) - _LABEL_HEIGHT / 2, width, _LABEL_HEIGHT)
                if view.contains(box) and not any(box.intersects(other) for other in (*symbols, *boxes)):
                    if line:
                        painter.setPen(pen(theme().muted))
                        painter.drawLine(at, QPointF(box.right() if on_left else box.left(), box.center().y()))
                    fill_rounded_rect(painter, box, 5, tint(theme().panel, 0.85))
                    draw_text(painter, box, text, theme().text)
                    boxes.append(box)
                    break
        return boxes


def on_floor(points: Floats) -> Floats:
    return np.column_stack([points, np.zeros(len(points))])


def paint_footprint(
    marks: Marks, check: Check, length: float, with_polygon: bool = True, way: Way | None = None
) -> None:
    """Paint the support polygon, the contacts, the edge that it would go over, and which way."""
    if "footprint" in marks.hidden:
        return
    painter, project = marks.painter, marks.project
    colours, stability = theme(), check.stability
    azimuth_deg, kind = way or (stability.azimuth_deg, tone(check.result))
    footprint, verdict_colour = stability.footprint, getattr(colours, kind)
    if with_polygon:
        polygon = QPolygonF(project(on_floor(footprint.polygon)))
        contacts = QPolygonF(project(on_floor(subsample(footprint.contacts, _MOST_CONTACTS))))
        # First a halo, so that they show on a model of their own colour.
        origin, x, y = project(on_floor(np.array([[0, 0], [length, 0], [0, length]]) / 100))
        is_from_below = (x - origin).x() * (y - origin).y() > (x - origin).y() * (y - origin).x()
        fill = 0.0 if is_from_below else 0.22
        for ink, wash, halo in ((tint(colours.panel, 0.7), 0.0, 2.2), (tint(colours.accent, 1), fill, 0.0)):
            painter.setPen(pen(ink, 1.8 + halo))
            painter.setBrush(tint(colours.accent, wash) if wash else Qt.BrushStyle.NoBrush)
            painter.drawPolygon(polygon)
            painter.setPen(pen(ink, 4 + halo))
            painter.drawPoints(contacts)
    edge = on_floor(footprint.edge_towards(azimuth_deg))
    one_end, other_end = project(edge)
    _line(painter, one_end, other_end, verdict_colour, 4)
    start = np.zeros(3) if stability.feet is None else edge.mean(axis=0)
    tail, tip = project(start + np.outer([0.03, 0.17], azimuth_vector(azimuth_deg)) * length)
    _line(painter, tail, tip, verdict_colour, 2.5)
    arrow_head(painter, tail, tip, 12, verdict_colour)


def paint_centre(marks: Marks, placement: Floats, down: Floats) -> None:
    """Paint the centre of mass, and its plumb line along `down`."""
    if "centre" in marks.hidden:
        return
    painter, project = marks.painter, marks.project
    colours, centre = theme(), transform_points(placement, np.zeros(3))
    top, foot = project(np.array([centre, centre - down * centre[2] / down[2]]))
    painter.setPen(pen(tint(colours.panel, 0.7), 4))
    painter.drawLine(top, foot)
    painter.setPen(pen(colours.text, 1.6, dashed=True))
    painter.drawLine(top, foot)
    draw_dot(painter, foot, 4, colours.text, colours.panel)
    paint_centre_symbol(painter, top)
    marks.label(top, "centre of mass")


def paint_push(marks: Marks, start: Floats, end: Floats, text: str, kind: str) -> None:
    """Paint a push as an arrow, with its label at the tail."""
    (tail, tip), colour = marks.project(np.array([start, end])), getattr(theme(), kind)
    _line(marks.painter, tail, tip, colour, 4)
    arrow_head(marks.painter, tail, tip, 16, colour)
    marks.label(tail, text, on_left=tail.x() < tip.x())


def paint_trail(marks: Marks, points: Floats) -> None:
    """Paint where the centre of mass has been, fading towards the first of the points."""
    if "centre" not in marks.hidden and len(points) > 1:
        pixels = marks.project(points)
        for share in (0, 1 / 3, 2 / 3):  # The newest third is painted three times over.
            marks.painter.setPen(pen(tint(_TRAIL, 0.3 + share / 2), 3))
            marks.painter.drawPolyline(QPolygonF(pixels[int(share * (len(pixels) - 1)) :]))


def paint_masses(marks: Marks, body: Body, placement: Floats) -> None:
    """Paint the weights, and where the centre of mass of a print would be if it were solid."""
    painter, project, colours = marks.painter, marks.project, theme()
    for grams, position in () if "weights" in marks.hidden else body.weights:
        (at,) = project(transform_points(placement, np.array([position]) - body.centre))
        fill_rounded_rect(painter, QRectF(at.x() - 7, at.y() - 7, 14, 14), 4, colours.panel)
        fill_rounded_rect(painter, QRectF(at.x() - 5, at.y() - 5, 10, 10), 2, colours.text)
        marks.label(at, format_mass(grams), on_left=True)
    if body.settings.printing and "centre" not in marks.hidden:
        (at,) = project(transform_points(placement @ body.from_solid, centre_of_mass(body.solid_moments)[None]))
        draw_dot(painter, at, 5.5, colours.panel, colours.text)
        marks.label(at, "if solid", on_left=True)


def paint_drains(marks: Marks, body: Body, placement: Floats) -> None:
    """Ring and name each drain hole, also where the model hides it."""
    for outlet in (outlet for change in body.model.traces.changes for outlet in change.outlets):
        (at,) = marks.project(transform_points(placement @ body.from_solid, outlet[None] - body.solid.origin))
        marks.painter.setBrush(Qt.BrushStyle.NoBrush)
        for ink, width in ((theme().panel, 4.5), (_DRAIN, 2.5)):
            marks.painter.setPen(pen(ink, width))
            marks.painter.drawEllipse(at, 9, 9)
        marks.label(at, "drain hole", on_left=True)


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


def paint_axes(painter: QPainter, view: Floats, frame: Floats, height: int) -> None:
    """Paint the file's axes in the lower left corner, and say which is what the verdict calls front or back."""
    origin = QPointF(54, height - 50)
    painter.setFont(font(11, bold=True))
    for letter, backwards, (x, y, _) in zip("XYZ", frame[1].tolist(), (view[:3, :3] @ frame).T.tolist(), strict=True):
        painter.setPen(pen(theme().muted, 1.5))
        painter.drawLine(origin, origin + QPointF(x, -y) * 24)
        if abs(x) + abs(y) > 0.2:
            box = QRectF(-8, -8, 16, 16).translated(origin + QPointF(x, -y) * 34)
            draw_text(painter, box, letter, theme().muted)
            if abs(backwards) > _ALONG:
                side = "back" if backwards > 0 else "front"
                draw_text(painter, box.translated(0, -12 if y > 0 else 12), side, theme().muted)


def _line(painter: QPainter, start: QPointF, end: QPointF, colour: Colour, width: float) -> None:
    for ink, thickness in ((tint(theme().panel, 0.7), width + 2.5), (colour, width)):
        painter.setPen(pen(ink, thickness))
        painter.drawLine(start, end)
