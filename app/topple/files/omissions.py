"""Words the notes on geometry that a reader leaves out."""

import numpy as np

from topple.geometry.arrays import Ints

LINES = "Lines and points"
UNPLACED = "Objects that the file does not place"


def left_out(what: str, count: int) -> tuple[str, ...]:
    """Return the note that `count` of something, named in the plural, are left out, or no note if there are none."""
    return (f"{what} are left out; the file has {count:,}.",) if count else ()


def count_stray_lines(corners: Ints, sizes: Ints, faces: Ints, vertex_count: int) -> int:
    """Return how many lines and points have a vertex that no face has. The others only trace the surface.

    `corners` has their vertex indices one after another, and `sizes` says how many belong to each.
    """
    if not len(corners):
        return 0
    on_surface = np.zeros(vertex_count + 1, bool)  # The last stands for any vertex that does not exist.
    on_surface[faces] = True
    is_stray = ~on_surface[corners.clip(-1, vertex_count)]
    return len(np.unique(np.repeat(np.arange(len(sizes)), sizes)[is_stray]))


def count_stray_polygons(corners: Ints, sizes: Ints, faces: Ints, vertex_count: int) -> int:
    """Return `count_stray_lines` for those polygons that have too few corners to be faces."""
    if not (is_line := sizes < 3).any():
        return 0
    return count_stray_lines(corners[np.repeat(is_line, sizes)], sizes[is_line], faces, vertex_count)
