"""Convex hulls in space, by Qhull."""

import threading
from dataclasses import dataclass
from importlib import import_module

import numpy as np

from topple.geometry.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Hull:
    facets: Ints  # (n, 3), indices of points.
    neighbours: Ints  # (n, 3), the facet opposite each corner.
    normals: Floats  # (n, 3), outward.

    def edges(self) -> tuple[Ints, Ints]:
        """For each edge (m, 2), its points and its facets."""
        facet, corner = np.nonzero(self.neighbours > np.arange(len(self.facets))[:, None])
        points = self.facets[facet[:, None], (corner[:, None] + np.array([1, 2])) % 3]
        return points, np.column_stack([facet, self.neighbours[facet, corner]])


def convex_hull(points: Floats) -> Hull:
    from scipy.spatial import ConvexHull, QhullError

    scaled = points / np.abs(points).max()
    try:
        hull = ConvexHull(scaled, qhull_options="Qt Q12")
    except QhullError:  # Too nearly flat for it: let it shake the points a little.
        hull = ConvexHull(scaled, qhull_options="QJ")
    return Hull(hull.simplices, hull.neighbors, hull.equations[:, :3])


def hull_corners(points: Floats) -> Ints:
    return np.unique(convex_hull(points).facets)


def load_in_background() -> None:
    """SciPy takes a quarter of a second to load, which the other core can spend while a large mesh is welded."""
    threading.Thread(target=import_module, args=["scipy.spatial"]).start()
