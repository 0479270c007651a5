"""The outlines of bases, as convex polygons (n, 2) that run anticlockwise about the base's middle."""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np
from manifold3d import CrossSection, JoinType

from topple.balance.polygons import convex_hull_2d, outward_normals
from topple.geometry.arrays import Floats, lengths

SIDES = 128
_ROUNDING = 1e-9
_CORNER = 0.04  # Of the size: the radius of a square's and a hexagon's corners.
_OVAL_WIDTHS = (0.6, 0.8)  # Of the length, as in the usual ovals for miniatures.
_LEAST_ROUNDING = 0.12  # Of the size: the radius of an outline's corners.


def circle(diameter: float, sides: int = SIDES) -> Floats:
    angles = np.arange(sides) * 2 * math.pi / sides
    return np.column_stack([diameter / 2 * np.cos(angles), diameter / 2 * np.sin(angles)])


def outline_maker(shape: str, held: Floats) -> Callable[[float], Floats]:
    """Return a function from a size to an outline, for a base that must reach around some points (n, 2)."""
    if shape == "outline":
        return lambda size: _around(held, size)
    unit = circle(1)
    if shape == "oval":
        reach = np.abs(held).max(axis=0)
        width = float(np.clip(reach.min() / reach.max(), *_OVAL_WIDTHS))
        unit *= [1, width] if reach[0] >= reach[1] else [width, 1]
    elif shape == "square":
        unit = _rounded(np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (0.5 - _CORNER), _CORNER)
    elif shape == "hex":
        unit = _rounded(circle((1 - 2 * _CORNER) / math.cos(math.pi / 6), 6), _CORNER)
    return lambda size: unit * size


def oval_along(axis: Floats, length: float, width: float) -> Floats:
    """Return an ellipse whose length lies along a direction (2)."""
    oval: Floats = circle(1) * np.array([length, width]) @ np.array([axis, [-axis[1], axis[0]]])
    return oval


def clearances(outline: Floats, points: Floats) -> Floats:
    """Return how far inside an outline each point (n, 2) is; negative outside."""
    outward = outward_normals(outline)
    least: Floats = ((outline * outward).sum(axis=1) - points @ outward.T).min(axis=1)
    return least


def enclosing_centre(points: Floats) -> Floats:
    """Return the centre of the smallest circle around some points (n, 2).

    The farthest point joins the two or three that hold the circle so far, until none is outside (Elzinga and Hearn).
    SciPy's solvers take longer to load than a base takes to design.
    """
    centre: Floats = points[0]
    held, radius = points[:1], 0.0
    while (reaches := lengths(points - centre)).max() > radius * (1 + _ROUNDING):
        few = np.vstack([held, points[reaches.argmax()]])
        groups = [few[[*chosen, -1]] for count in (1, 2) for chosen in combinations(range(len(held)), count)]
        held = min(groups, key=lambda each: lengths(few - _circumcentre(each)).max())
        centre = _circumcentre(held)
        if (wider := float(lengths(few - centre).max())) <= radius:
            break
        radius = wider
    return centre


def _circumcentre(corners: Floats) -> Floats:
    """Return the nearest point that is equally far from two or three points."""
    sides = corners[1:] - corners[0]
    centre: Floats = corners[0] + np.linalg.lstsq(2 * sides, (sides**2).sum(axis=1))[0]
    return centre


def area_of(outline: Floats) -> float:
    return float(CrossSection([outline]).area())


def inset(outline: Floats, distance: float) -> Floats:
    """Return the outline moved inwards, or its middle alone if nothing is left."""
    rings = CrossSection([outline]).offset(-distance, JoinType.Miter).to_polygons()
    return np.asarray(rings[0]) if rings else outline.mean(axis=0)[None]


def _around(points: Floats, size: float) -> Floats:
    """Return the hull of the points, grown evenly until it is `size` long."""
    length = float(np.ptp(points, axis=0).max())
    radius = max((size - length) / 2, _LEAST_ROUNDING * size)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return _rounded(middle + (points - middle) * (size - 2 * radius) / (length or 1), radius)


def _rounded(corners: Floats, radius: float) -> Floats:
    points = (corners[:, None] + circle(2 * radius, 48)).reshape(-1, 2)
    return points[convex_hull_2d(points, 1e-3 * radius)]
