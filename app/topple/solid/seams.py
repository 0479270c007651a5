"""A seam is where two rims run back along each other without sharing their vertices, as at T-junctions."""

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, lengths
from topple.solid.neighbours import nearest_neighbours

ROUNDING = 1e-7  # Of the size: positions this close are equal in single precision, as 0 and sin(pi) are.
MUCH_NARROWER = 8  # Beside a seam that is so many times narrower, a gap is the thickness of a wall.
_WIDEST = 0.015  # Of the size: rims that run back along each other this closely are one seam.
_OPPOSITE = -0.95  # The cosine of the angle between two segments that run back along each other.
_NEIGHBOURS = 8
_CLEARANCE = 4  # The last neighbour is so many widths away, or the two only meet by chance, as cards do in hair.
_BLOCK = 1 << 16


def find_seams(tails: Floats, heads: Floats, size: float) -> tuple[Ints, Ints]:
    """Return two arrays of indices that pair the segments of seams, unless both lie in far narrower ones."""
    one, other, widths = measure_seams(tails, heads, size)
    narrowest = np.full(len(tails), np.inf)
    for segment in (one, other):
        np.minimum.at(narrowest, segment, widths)
    kept = widths <= MUCH_NARROWER * np.maximum(narrowest[one], narrowest[other])
    return one[kept], other[kept]


def measure_seams(tails: Floats, heads: Floats, size: float) -> tuple[Ints, Ints, Floats]:
    """Return two arrays of indices that pair the segments which run back along each other, and each pair's width."""
    if not len(tails):
        return np.zeros(0, int), np.zeros(0, int), np.zeros(0)
    middles, spans = (tails + heads) / 2, lengths(heads - tails).clip(1e-300)
    along = (heads - tails) / spans[:, None]
    distances, nearest = nearest_neighbours(middles, middles, _NEIGHBOURS)
    widest = np.minimum(spans / 4, distances[:, -1] / _CLEARANCE).clip(max=_WIDEST * size)
    found = []
    for start in range(0, len(tails), _BLOCK):
        checkpoint()
        block = slice(start, start + _BLOCK)
        one, column = np.nonzero(np.einsum("ij,ikj->ik", along[block], along[nearest[block]]) < _OPPOSITE)
        one, other = one + start, nearest[block][one, column]
        offsets = middles[other] - middles[one]
        ahead = np.einsum("ij,ij->i", offsets, along[one])
        aside = lengths(offsets - ahead[:, None] * along[one])
        near = (np.abs(ahead) <= spans[one] / 2) & (aside <= widest[one])
        found.append((one[near], other[near], aside[near]))
    one, other, widths = map(np.concatenate, zip(*found, strict=True))
    return one, other, widths.clip(ROUNDING * size)
