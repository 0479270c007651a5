"""A light stand-in for a solid: a few hundred points that outline it, and an even sample of its surface."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from topple.balance.hull import convex_hull
from topple.geometry.arrays import Floats, Ints, lengths, subsample
from topple.geometry.transforms import normalize_rows
from topple.solid.prisms import centre_of_mass
from topple.solid.solid import Solid

_SAMPLES = 800
_MOST_FACES, _MOST_VERTICES = 20_000, 4000  # Of a larger mesh, only so many are looked at.
_SLANT = np.array([0.48, 0.6, 0.64])  # Along no axis or diagonal, so that hardly any face is square to it.
_MOST_RESTS = 12
_ONE_FACE, _APART = np.cos(np.radians([3, 8])).tolist()


def _spiral(count: int) -> Floats:
    """Return unit vectors (count, 3) that are spread evenly over the sphere, on Fibonacci's spiral."""
    z, turn = (2 * np.arange(count) + 1) / count - 1, np.arange(count) * np.pi * (3 - 5**0.5)
    return np.column_stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z])


def _places_in_triangle(count: int) -> Floats:
    """Return the shares (2, count, 1) of two sides that lead to points of which any run covers a triangle evenly."""
    one, other = np.sort(np.outer([0.7548776662, 0.5698402910], np.arange(1, count + 1)) % 1, axis=0)
    return np.array([other - one, 1 - other])[..., None]


@cache
def _jitter() -> Floats:
    """Return one number in each step of 1. They are drawn late, as numpy's random module is slow to import."""
    return np.arange(_MOST_FACES) + np.random.default_rng(0).random(_MOST_FACES)


_DIRECTIONS = np.vstack([_spiral(150), np.eye(3), -np.eye(3)]).astype(np.float32)
_PLACES = _places_in_triangle(_SAMPLES)


@dataclass(frozen=True, eq=False)
class StandIn:
    """Points have the file's axes and the centroid at 0, in units of the solid's diagonal."""

    outline: Floats  # (n, 3), corners of the convex hull.
    surface: Floats  # (m, 3), each standing for the same area.
    normals: Floats  # (m, 3), outward.
    spread: Floats  # (3, 3), the covariance of the volume.

    def resting_ups(self) -> Floats:
        """Return up (k, 3) for each of the hull's broadest faces, as seen from the centroid, the broadest first."""
        if len(self.outline) < 4:  # A needle, or a sheet.
            return np.zeros((0, 3))
        hull = convex_hull(self.outline)
        a, b, c = self.outline[hull.facets.T]
        areas = lengths(_cross(b - a, c - a))
        normals = hull.normals.astype(np.float32)
        cosines = normals @ normals.T.copy()
        # How squarely the facet lies under the centroid: a body cannot rest on one that is off to the side.
        under = np.vecdot(normalize_rows(a + b + c), hull.normals).clip(0)
        breadth = (cosines > _ONE_FACE) @ (areas * under**2).astype(np.float32) + 1e-3 * areas
        chosen = list[int]()
        while len(chosen) < _MOST_RESTS and breadth[best := int(breadth.argmax())] > 0:
            chosen.append(best)
            breadth[cosines[best] > _APART] = 0
        return -hull.normals[chosen]


def make_stand_in(solid: Solid) -> StandIn:
    """Return the stand-in for a solid. Of a large one, it reads only a sample."""
    centroid = centre_of_mass(solid.moments)
    faces, repeats = _faces_by_size(solid)
    first, second, third = solid.vertices.take(faces.T, axis=0)
    one, other = second - first, third - first
    normals = _cross(one, other)
    areas = lengths(normals)
    drawn = _draw(areas * repeats, _jitter()[:_SAMPLES])
    first, one, other, normals = (each.take(drawn, axis=0) for each in (first, one, other, normals))
    first -= centroid
    points = subsample(solid.vertices, _MOST_VERTICES) - centroid
    if len(points) < len(solid.vertices):  # The few corners of a plain base under a fine figure must not be missed.
        points = np.vstack([points, first, first + one, first + other])
    spread = spread_of(solid)
    # Stretched to a ball, a long or flat shape has its corners spread over all directions.
    sizes, axes = np.linalg.eigh(spread)
    rounded = (axes / np.sqrt(sizes.clip(1e-12)) @ axes.T @ points.T).astype(np.float32)
    outline = points[np.unique((_DIRECTIONS @ rounded).argmax(axis=1))]
    surface = first + one * _PLACES[0] + other * _PLACES[1]
    return StandIn(outline / solid.diagonal, surface / solid.diagonal, normals / areas[drawn, None], spread)


def spread_of(solid: Solid) -> Floats:
    """Return the covariance (3, 3) of a solid's volume, in units of its diagonal."""
    centroid = centre_of_mass(solid.moments)
    spread: Floats = (solid.moments[1:, 1:] / solid.volume - np.outer(centroid, centroid)) / solid.diagonal**2
    return spread


def _cross(one: Floats, other: Floats) -> Floats:
    """Return the cross products of rows (n, 3), without the overhead of numpy's, which tells on so few."""
    (a, b, c), (x, y, z) = one.T, other.T
    return np.column_stack([b * z - c * y, c * x - a * z, a * y - b * x])


def _faces_by_size(solid: Solid) -> tuple[Ints, Floats]:
    """Return the faces, or of very many a sample that favours the large, with how many faces each stands for."""
    if len(solid.faces) <= _MOST_FACES:
        return solid.faces, np.ones(len(solid.faces))
    along = (solid.vertices @ (_SLANT / solid.diagonal)).astype(np.float32)
    first, second, third = solid.faces.T
    middle = along[second]
    sizes = np.abs(along[first] - middle)
    sizes += np.abs(along[third] - middle)
    sizes += sizes.mean()
    drawn = _draw(sizes, _jitter())
    return solid.faces[drawn], 1 / sizes[drawn].astype(float)


def _draw(weights: Floats, places: Floats) -> Ints:
    """Return an index for each place, and each as often as its weight deserves, by stratified sampling."""
    totals = np.cumsum(weights, dtype=float)
    drawn: Ints = np.searchsorted(totals, places * (totals[-1] / len(places)))
    return drawn
