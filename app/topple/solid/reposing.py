"""A mesh that has been repaired in one pose becomes a solid in another, without a new search for faults.

Its triangles connect as before, so long as the vertices that were welded still lie together and no shell collapses.
"""

from dataclasses import replace

import numpy as np

from topple.geometry.arrays import Floats, Ints, bounds, lengths, sum_by_group, sum_rows_by_group
from topple.solid.neighbours import nearest_neighbours
from topple.solid.overlap import quick_excess
from topple.solid.prisms import areas_and_volumes, moments
from topple.solid.solid import DisplayTriangles, Solid

_APART = 2e-3  # Of the size: twice the widest crack that is welded.
_COLLAPSED = 1e-3  # Of a shell's volume. Games hide a part by scaling it to nothing.


class Reposer:
    """The solid of the vertices (n, 3) that `faces` use, and how its own vertices follow those."""

    def __init__(self, solid: Solid, vertices: Floats, faces: Ints) -> None:
        self.solid, self._vertices = solid, vertices
        shown = solid.shown.vertices
        self._sources = np.unique(faces)
        _, nearest = nearest_neighbours(shown, np.vstack([vertices[self._sources] - solid.origin, solid.vertices]), 1)
        self._targets, self._kept = np.split(nearest[:, 0], [len(self._sources)])
        self._leaders = np.zeros(len(shown), int)
        self._leaders[self._targets] = self._sources
        # The apex of a cap is no vertex of the mesh, and stays in the middle of its rim.
        is_apex = np.bincount(self._targets, minlength=len(shown)) == 0
        corners = self._kept[solid.faces]
        self._caps = corners[is_apex[corners].any(axis=1)]
        self._caps = np.take_along_axis(self._caps, np.argsort(is_apex[self._caps], axis=1), axis=1)
        self._volumes = sum_by_group(solid.shell, areas_and_volumes(solid.vertices, solid.faces)[1])

    def is_for(self, vertices: Floats) -> bool:
        """Return whether these are the very vertices that were repaired."""
        return bool(np.abs(vertices - self._vertices).max() <= 1e-7 * self.solid.diagonal)

    def solid_at(self, vertices: Floats) -> Solid | None:
        """Return the solid with the mesh's vertices elsewhere, or None if that needs a repair of its own."""
        solid, size = self.solid, self.solid.diagonal
        if self.is_for(vertices):
            return solid
        shown = vertices[self._leaders]
        if np.abs(vertices[self._sources] - shown[self._targets]).max() > _APART * size:
            return None
        if len(self._caps):
            starts, ends, apexes = shown[self._caps[:, 0]], shown[self._caps[:, 1]], self._caps[:, 2]
            spans = lengths(ends - starts).clip(1e-300)
            middles = sum_rows_by_group(apexes, (starts + ends) / 2 * spans[:, None])
            shown[apexes] = middles[apexes] / sum_by_group(apexes, spans)[apexes, None]
        low, high = bounds(shown[self._kept])
        shown -= (low + high) / 2
        own = shown[self._kept]
        if (sum_by_group(solid.shell, areas_and_volumes(own, solid.faces)[1]) / self._volumes).min() < _COLLAPSED:
            return None
        excess = quick_excess(own, solid.faces, size)
        return replace(
            solid,
            origin=(low + high) / 2,
            vertices=own,
            shown=DisplayTriangles(shown, solid.shown.faces),
            moments=moments(own, solid.faces) - excess,
            overlaps=bool(excess.any()),
            findings=(),
        )
