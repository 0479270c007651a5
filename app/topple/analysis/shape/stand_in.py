"""A light stand-in for a solid: a few hundred points that outline it, and an even sample of its surface."""

from dataclasses import dataclass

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
_ONE_FACE, _APART = np.cos(np.radians([3, 8]))


def _spiral(count: int) -> Floats:
    """Return unit vectors (count, 3) that are spread evenly over the sphere, on Fibonacci's spiral."""
    z, turn = (2 * np.arange(count) + 1) / count - 1, np.arange(count) * np.pi * (3 - 5**0.5)
    return np.column_stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z])


def _places_in_triangle(count: int) -> Floats:
    """Return barycentric coordinates (count, 3), of which any run is spread evenly over a triangle."""
    one, other = np.sort(np.outer([0.7548776662, 0.5698402910], np.arange(1, count + 1)) % 1, axis=0)
    return np.column_stack([one, other - one, 1 - other])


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
        hull = convex_hull(self.outline)
        a, b, c = self.outline[hull.facets.T]
        areas = lengths(np.cross(b - a, c - a))
        cosines = hull.normals @ hull.normals.T
        # How squarely the facet lies under the centroid: a body cannot rest on one that is off to the side.
        under = np.vecdot(normalize_rows(a + b + c), hull.normals).clip(0)
        breadth = (cosines > _ONE_FACE) @ (areas * under**2) + 1e-3 * areas
        chosen = list[int]()
        while len(chosen) < _MOST_RESTS and breadth.max() > 0:
            chosen.append(int(breadth.argmax()))
            breadth[cosines[chosen[-1]] > _APART] = 0
        return -hull.normals[chosen]


def make_stand_in(solid: Solid) -> StandIn:
    """Return the stand-in for a solid. Of a large one, it reads only a sample."""
    centroid = centre_of_mass(solid.moments)
    faces, repeats = _faces_by_size(solid)
    corners = solid.vertices.take(faces.T, axis=0)
    normals = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    drawn = _draw(lengths(normals) * repeats, _SAMPLES)
    corners = (corners.take(drawn, axis=1) - centroid) / solid.diagonal
    points = (subsample(solid.vertices, _MOST_VERTICES) - centroid) / solid.diagonal
    if len(points) < len(solid.vertices):  # The few corners of a plain base under a fine figure must not be missed.
        points = np.vstack([points, *corners])
    spread = (solid.moments[1:, 1:] / solid.volume - np.outer(centroid, centroid)) / solid.diagonal**2
    # Stretched to a ball, a long or flat shape has its corners spread over all directions.
    sizes, axes = np.linalg.eigh(spread)
    rounded = (axes / np.sqrt(sizes.clip(1e-12)) @ axes.T @ points.T).astype(np.float32)
    outline = points[np.unique((_DIRECTIONS @ rounded).argmax(axis=1))]
    return StandIn(outline, np.einsum("kni,nk->ni", corners, _PLACES), normalize_rows(normals[drawn]), spread)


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
    drawn = _draw(sizes, _MOST_FACES)
    return solid.faces[drawn], 1 / sizes[drawn].astype(float)


def _draw(weights: Floats, count: int) -> Ints:
    """Return `count` indices, each as often as its weight deserves, by systematic sampling."""
    totals = np.cumsum(weights, dtype=float)
    return np.searchsorted(totals, (np.arange(count) + np.random.default_rng(0).random(count)) * (totals[-1] / count))
