"""The lowest faces of a closed mesh are taken out, edited by themselves, and stitched back.

A cone from their rim up to one apex closes them. It may pass through itself, but it lies wholly above the edit, so
below that height the patch winds around every point just as the whole mesh does.
"""

from dataclasses import dataclass

import numpy as np

from topple.geometry.arrays import Arrays, Bools, Floats, Ints, bounds, drop_unused_vertices, look_up

_CLEARANCE = 1e-4  # Of the size: keeps the rim clear of the edit.
_MOST_SHARE = 0.5  # Of the faces: a larger patch saves too little.


@dataclass(frozen=True, eq=False)
class Patch:
    """Some of the faces of a mesh."""

    vertices: Floats  # Of the whole mesh.
    faces: Ints
    is_taken: Bools  # For each face.
    rim: Ints  # (n, 2): the sides of the faces taken whose other face is not.
    apex: Floats

    @property
    def closed(self) -> Arrays:
        """The faces taken, closed by the cone."""
        cone = np.column_stack([self.rim[:, ::-1], np.full(len(self.rim), len(self.vertices), np.int32)])
        return drop_unused_vertices(np.vstack([self.vertices, self.apex]), np.vstack([self.faces[self.is_taken], cone]))

    def stitch(self, vertices: Floats, faces: Ints) -> Arrays | None:
        """Return the whole mesh with an edited `closed` in the patch's place, or None if the edit changed the rim."""
        numbers = np.arange(len(vertices), dtype=np.int32) + len(self.vertices)
        in_cone = (vertices[:, 2] == self.apex[2])[faces].any(axis=1)
        on_rim = {tuple(self.vertices[index]): index for index in self.rim[:, 0]}
        for index in np.unique(faces[in_cone]):
            numbers[index] = on_rim.get(tuple(vertices[index]), numbers[index])
        kept = numbers[faces[~in_cone]]
        if not np.array_equal(_open_sides(kept), self.rim):
            return None
        rest = self.faces.compress(~self.is_taken, axis=0)
        return drop_unused_vertices(np.vstack([self.vertices, vertices]), np.vstack([rest, kept]))


def cut_patch(vertices: Floats, faces: Ints, height: float) -> Patch | None:
    """Return the faces that reach down to a height, or None if there are none, or too many to be worth it."""
    low, high = bounds(vertices)
    size = (high - low).max()
    a, b, c = look_up(vertices[:, 2] <= height + _CLEARANCE * size, faces).T
    is_taken = a | b | c
    if not 0 < is_taken.mean() <= _MOST_SHARE:
        return None
    apex = np.append((low + high)[:2] / 2, high[2] + size)
    return Patch(vertices, faces, is_taken, _open_sides(faces[is_taken]), apex)


def _open_sides(faces: Ints) -> Ints:
    """Return the sides (n, 2) that no face runs along the other way, sorted."""
    starts, ends = faces.astype(np.int64).ravel(), np.roll(faces, -1, axis=1).astype(np.int64).ravel()
    keys, back = np.sort(starts << 32 | ends), np.sort(ends << 32 | starts)
    keys = keys[np.append(back, -1)[np.searchsorted(back, keys)] != keys]
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32)
