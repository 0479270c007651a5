"""Convex hulls in space are found by Qhull."""

import threading
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

import numpy as np

from topple.geometry.arrays import Floats, Ints


class HullEdges(NamedTuple):
    """The edges of a convex hull, each listed once."""

    points: Ints  # (m, 2), the indices of its ends.
    facets: Ints  # (m, 2), the facets on either side.


@dataclass(frozen=True, eq=False)
class Hull:
    """A convex hull, as triangular facets."""

    facets: Ints  # (n, 3), indices of points.
    neighbours: Ints  # (n, 3), the facet opposite each corner.
    normals: Floats  # (n, 3), outward.

    def edges(self) -> HullEdges:
        """Return the two points and the two facets of each edge."""
        facet, corner = np.nonzero(self.neighbours > np.arange(len(self.facets))[:, None])
        points = self.facets[facet[:, None], (corner[:, None] + np.array([1, 2])) % 3]
        return HullEdges(points, np.column_stack([facet, self.neighbours[facet, corner]]))


def convex_hull(points: Floats) -> Hull:
    """Return the convex hull of points (n, 3), which should lie about the origin."""
    from scipy.spatial import ConvexHull, QhullError

    scaled = points / np.abs(points).max()
    try:
        hull = ConvexHull(scaled, qhull_options="Qt Q12")
    except QhullError:  # Too nearly flat for it: let it shake the points a little.
        hull = ConvexHull(scaled, qhull_options="QJ")
    return Hull(hull.simplices, hull.neighbors, hull.equations[:, :3])


def hull_vertex_indices(points: Floats) -> Ints:
    """Return the sorted indices of those of the points (n, 3) that are vertices of their convex hull."""
    return np.unique(convex_hull(points).facets)


def preload_scipy() -> None:
    """Start importing SciPy in a thread. It takes a quarter of a second, which can pass while a mesh is welded."""
    threading.Thread(target=import_module, args=["scipy.spatial"]).start()
