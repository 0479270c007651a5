"""The soles of a figure: how deep they must sink into a base, where they are, and which holes open in them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection

from topple.balance.polygons import convex_hull_2d
from topple.fixes.editable import EditableSolid
from topple.fixes.flatten import Lean, settled_lean
from topple.fixes.polyhedron import Polyhedron
from topple.geometry.arrays import Floats, drop_unused_vertices, look_up
from topple.solid.prisms import area_vectors
from topple.solid.sections import cross_sections, cut_faces

# Shares of the height.
_SINKS = np.geomspace(0.004, 0.2, 17)
_SOLE, _FOOT = 0.03, 0.07  # What begins below the first is a foot, up to the second.
_GRIP = 0.006  # How deep the highest sole goes in.
_FLAT = 0.015
_RAGGED = 1.1  # Of a level: how high the faces that cross it may reach, and still stand in for a cut there.
_BROAD = 0.2  # Of the box around the model, seen from above.
_LEAST_TILT_DEG, _MOST_TILT_DEG = 0.5, 30
_DRAIN_MM = (0.8, 8.0)  # A narrower hole is a flaw, and a wider one gets a drain of this diameter.


class Drain(NamedTuple):
    """An upright hole through a base."""

    x: float
    y: float
    diameter: float


@dataclass(frozen=True, eq=False)
class Soles:
    sink: float
    hull: Floats  # (n, 2): the corners of the convex hull of them all, seen from above.
    drains: tuple[Drain, ...]


def lean_onto_underside(editable: EditableSolid) -> Lean:
    """Return the lean that lays a tilted model on its own broad, flat underside, or none if it does not fall on one."""
    stability, solid = editable.check.stability, editable.model.solid
    up = stability.end_frame[2]
    if not _LEAST_TILT_DEG < math.degrees(math.acos(min(up[2], 1))) < _MOST_TILT_DEG:
        return 0.0, 0.0
    heights = solid.vertices @ up
    is_low = heights < heights.min() + _FLAT * editable.height
    flat = -(area_vectors(solid.vertices[solid.faces[is_low[solid.faces].all(axis=1)]]) @ up).sum()
    return settled_lean(editable) if flat > _BROAD * solid.size[0] * solid.size[1] else (0.0, 0.0)


def find_soles(editable: EditableSolid, deepest: float, joint_width: float) -> Soles:
    """Return the soles of a figure. Each of them, and enough of them for a sound joint, is below `sink`.

    The joint is sought only as deep as a share `deepest` of the height. Its width is a share of the figure's size.
    """
    whole, height = editable.whole, editable.height
    sinks = _SINKS[deepest >= _SINKS] * height
    areas = whole.section_areas(sinks)
    wanted = min((joint_width * editable.model.solid.diagonal) ** 2, 0.6 * areas.max())
    sink = float(sinks[np.argmax(areas >= wanted)])
    low = _below(editable, level := max(sink, _FOOT * height))
    shell, _, volumes = Polyhedron(low.vertices - [0, 0, level], low.faces).shells()  # Its top then adds no volume.
    bottoms = np.full(len(volumes), np.inf)
    np.minimum.at(bottoms, shell, low.vertices[low.faces, 2].min(axis=1))
    is_foot = bottoms <= max(sink, _SOLE * height)
    highest = bottoms[is_foot & (volumes >= 0.02 * volumes[is_foot].max())].max()
    if highest > sink - _GRIP * height / 2:
        sink = float(highest + _GRIP * height)
    points = low.vertices[np.unique(low.faces[is_foot[shell]]), :2]
    return Soles(sink, points[convex_hull_2d(points)], _drains(whole, sink))


def _below(editable: EditableSolid, level: float) -> Polyhedron:
    """Return what is below a level. A fine mesh is parted along its own edges and left open, which spares a boolean."""
    whole = editable.whole
    if whole.is_large:
        a, b, c = look_up(whole.vertices[:, 2] <= level, whole.faces).T
        vertices, faces = drop_unused_vertices(whole.vertices, whole.faces.compress(a | b | c, axis=0))
        if vertices[:, 2].max() < _RAGGED * level:
            return Polyhedron(vertices, faces)
    return whole & editable.box_below(level)


def _drains(figure: Polyhedron, sink: float) -> tuple[Drain, ...]:
    """Return a drain for each opening that a base, whose top is at `sink`, would seal."""
    bottom, top = cross_sections(cut_faces(figure.vertices, figure.faces, np.array([0.02, 1.01]) * sink), 2, sink / 100)
    drains = []
    for ring in top.to_polygons():
        if not (opening := CrossSection([ring[::-1]]) - top - bottom).area() > 0:
            continue
        diameter = min(2 * math.sqrt(opening.area() / math.pi), _DRAIN_MM[1])
        while diameter > _DRAIN_MM[0] and (middle := opening.offset(-0.4 * diameter)).is_empty():
            diameter *= 0.8
        if diameter > _DRAIN_MM[0]:
            x, y = max(middle.to_polygons(), key=len).mean(axis=0).tolist()
            if (figure.heights_over(x, y) > sink).any():  # Else it is open to the sky, as in a ring.
                drains.append(Drain(x, y, diameter))
    return tuple(drains)
