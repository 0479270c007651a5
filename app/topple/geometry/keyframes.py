"""Values that change with time, by step, linear and cubic interpolation as glTF defines them.

All the tracks of one kind are evaluated together, as a character has hundreds.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from topple.geometry.arrays import Floats
from topple.geometry.transforms import normalize_rows

Interpolation = Literal["STEP", "LINEAR", "CUBICSPLINE"]
_EARLY_S = 1e-6  # Files keep times in single precision, so a key may come this long after the moment that it means.


class Track(NamedTuple):
    """The keys of one row of a table, such as one node's translation."""

    row: int
    times: Floats  # (keys,), in order.
    values: Floats  # (keys, columns). If cubic, (keys, 3, columns): the tangent in, the value and the tangent out.
    interpolation: Interpolation = "LINEAR"


class Tracks:
    """A table (rows, columns) of which some rows are animated. Rows that `are_rotations` hold quaternions."""

    def __init__(self, rest: Floats, tracks: Sequence[Track], are_rotations: bool = False) -> None:
        self._rest, self._are_rotations = rest, are_rotations
        self._rows = np.array([each.row for each in tracks], int)
        counts = np.array([len(each.times) for each in tracks], int)
        self._first, self._last = np.cumsum(counts) - counts, np.cumsum(counts) - 1
        self._times = np.concatenate([np.zeros(0), *(each.times for each in tracks)])
        cubic = [each.values if each.values.ndim == 3 else each.values[:, None] * [[0], [1], [0]] for each in tracks]
        self._keys = np.concatenate([np.zeros((0, 3, rest.shape[1])), *cubic])
        self._is_step, self._is_cubic = (
            np.array([each.interpolation == kind for each in tracks], bool) for kind in ("STEP", "CUBICSPLINE")
        )

    def at(self, time_s: float) -> Floats:
        """Return the table at a time. Before a track's first key and after its last, that key holds."""
        table = self._rest.copy()
        if not len(self._rows):
            return table
        passed = np.add.reduceat(self._times <= time_s + _EARLY_S * (1 + time_s), self._first, dtype=int)
        before = self._first + (passed - 1).clip(0)
        after = np.minimum(before + 1, self._last)
        span = (self._times[after] - self._times[before])[:, None]
        share = ((time_s - self._times[before, None]) / np.where(span > 0, span, np.inf)).clip(0, 1)
        share[self._is_step] = 0
        (_, start, leaving), (arriving, end, _) = (self._keys[each].transpose(1, 0, 2) for each in (before, after))
        values = _slerp(start, end, share) if self._are_rotations else start + (end - start) * share
        if self._is_cubic.any():
            rest = 1 - share
            spline = rest**2 * ((1 + 2 * share) * start + share * span * leaving)
            spline += share**2 * ((1 + 2 * rest) * end - rest * span * arriving)
            values[self._is_cubic] = spline[self._is_cubic]
        table[self._rows] = values
        return table


def _slerp(start: Floats, end: Floats, share: Floats) -> Floats:
    """Return the rotations (n, 4) a share (n, 1) of the shorter way between two others."""
    start, end = normalize_rows(start), normalize_rows(end)
    cosine = (start * end).sum(axis=1, keepdims=True)
    angle = np.arccos(np.abs(cosine).clip(max=1)).clip(1e-6)
    turned: Floats = start * np.sin((1 - share) * angle) + np.where(cosine < 0, -end, end) * np.sin(share * angle)
    return normalize_rows(turned)
