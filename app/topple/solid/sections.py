"""Level cross-sections of a closed surface, as polygons, and the integrals over a stack of them.

The faces are cut with numpy, in blocks, as manifold3d would hold Python's lock while it took in a large mesh.
"""

from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, ragged_indices, subsample
from topple.solid.rays import Spans, _sections

_GOLDEN, _PLASTIC = 0.6180339887, 0.7548776662  # Their multiples spread evenly between 0 and 1.
_ROW_TURN = 0.4636  # Radians: rows of rods are skew to the edges that designs have.
_COUNTED_FACES = 50_021
_SHORT_LOOP = 200  # Points. A loop with fewer is not worth straightening.


class Cuts(NamedTuple):
    """The segments in which level planes cut faces. The solid is to the left of each."""

    plane: Ints  # (n,)
    starts: Floats  # (n, 2)
    ends: Floats  # (n, 2)


class Outlines(NamedTuple):
    """The edges of the polygons in a stack of slabs, which lie between successive `levels`."""

    slab: Ints  # (n,)
    starts: Floats  # (n, 2)
    ends: Floats  # (n, 2)
    levels: Floats


def count_cuts(vertices: Floats, faces: Ints, heights: Floats) -> int:
    """Return how many segments `cut_faces` would give. For a large mesh, it is estimated from a sample of the faces."""
    sample = subsample(faces, _COUNTED_FACES)
    a, b, c = np.searchsorted(heights, vertices[sample.T, 2])
    return int((np.abs(a - b) + np.abs(b - c) + np.abs(c - a)).sum()) * len(faces) // (2 * len(sample) or 1)


def cut_faces(vertices: Floats, faces: Ints, heights: Floats) -> Cuts:
    """Return the cuts of the faces by planes at `heights`, which must be in order."""
    x, y, z = vertices.T
    blocks = _sections(x, z, y, faces, np.searchsorted(heights, z).astype(np.int32), heights)
    _, plane, xs, ys = (np.concatenate(each, axis=-1) for each in zip(*blocks, strict=True))
    return Cuts(plane, np.column_stack([xs[1], ys[1]]), np.column_stack([xs[0], ys[0]]))


def cross_sections(cuts: Cuts, planes: int, tolerance: float) -> list[CrossSection]:
    """Return what the cuts wind around in each plane, without detail that is finer than `tolerance`."""
    order, sections = np.argsort(cuts.plane, kind="stable"), []
    for chosen in np.split(order, np.searchsorted(cuts.plane[order], np.arange(1, planes))):
        checkpoint()
        loops = [
            _straightened(_thinned(loop, tolerance), tolerance)
            for loop in _loops(cuts.starts[chosen], cuts.ends[chosen])
        ]
        sections.append(CrossSection(loops).simplify(tolerance) if loops else CrossSection())
    return sections


def outlines_of(sections: list[list[Floats]], levels: Floats) -> Outlines:
    """Return the edges of the polygons that each slab has."""
    rings = [(slab, ring) for slab, section in enumerate(sections) for ring in section]
    counts = np.array([len(ring) for _, ring in rings], int)
    points = np.vstack([np.zeros((0, 2)), *(ring for _, ring in rings)])
    ring, place = ragged_indices(counts)
    following = np.arange(len(points)) - place + (place + 1) % counts[ring]
    return Outlines(np.array([slab for slab, _ in rings], int)[ring], points, points[following], levels)


def slab_moments(outlines: Outlines) -> Floats:
    """Return the moment matrix (4, 4) of the slabs, as a sum of signed prisms from the z axis to each edge."""
    slab, a, b, levels = outlines
    thickness, middle = np.diff(levels)[slab], (levels[slab] + levels[slab + 1]) / 2
    volumes = (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2 * thickness
    total = np.zeros((4, 4))
    for side in (a / 2, b / 2, (a + b) / 2):  # The middles of a triangle's sides integrate a quadratic exactly.
        points = np.column_stack([np.ones(len(side)), side, middle])
        total += (points.T * volumes / 3) @ points
    total[3, 3] += volumes @ thickness**2 / 12
    return total


def slab_rods(outlines: Outlines, volume: float, count: int) -> Spans:
    """Return about `count` short, level rods that sample the slabs evenly, and add up to their `volume`."""
    slab, starts, ends, levels = outlines
    across, along = np.array([[np.cos(_ROW_TURN), np.sin(_ROW_TURN)], [-np.sin(_ROW_TURN), np.cos(_ROW_TURN)]])
    thickness = np.diff(levels)
    wall_area = np.abs((ends - starts) @ across) @ thickness[slab]
    section = max((volume / count / 2) ** (2 / 3), wall_area / count)
    first, last = (each @ across * thickness[slab] / section + slab * _GOLDEN % 1 for each in (starts, ends))
    edge, row = ragged_indices(np.abs(np.ceil(last) - np.ceil(first)).astype(int))
    row = row + np.ceil(np.minimum(first, last))[edge]
    points = starts[edge] + (ends - starts)[edge] * ((row - first[edge]) / (last - first)[edge])[:, None]
    heights = levels[slab[edge]] + thickness[slab[edge]] * ((row * _PLASTIC + slab[edge] * _GOLDEN**2) % 1)
    points = np.column_stack([points, heights])[np.lexsort((points @ along, row, slab[edge]))]
    tails, runs = points[0::2], points[1::2] - points[0::2]
    reach = np.linalg.norm(runs, axis=1)
    pieces = np.ceil(reach / (reach.sum() or 1) * count).astype(int)
    rod, place = ragged_indices(pieces)
    steps = runs[rod] / pieces[rod, None]
    tails = tails[rod] + steps * place[:, None]
    return Spans(tails, tails + steps, volume / float(reach.sum() or 1))


def _loops(starts: Floats, ends: Floats) -> list[Floats]:
    """Return the segments joined into loops. Each ends exactly where another starts, so sorting pairs them."""
    successors = np.empty(len(starts), int)
    successors[np.lexsort(ends.T)] = np.lexsort(starts.T)
    following, loops = successors.tolist(), []
    for first in range(len(following)):
        loop, at = [], first
        while following[at] >= 0:
            loop.append(at)
            following[at], at = -1, following[at]
        if len(loop) > 2:
            loops.append(starts[loop])
    return loops


def _thinned(loop: Floats, tolerance: float) -> Floats:
    """Return a loop with one point from each run that lies in the same square of side `tolerance`."""
    squares = np.floor(loop / tolerance)
    kept = np.append(True, (squares[1:] != squares[:-1]).any(axis=1))
    return loop[kept] if kept.sum() > 2 else loop


def _straightened(loop: Floats, tolerance: float) -> Floats:
    """Return a long loop without the points that are almost in line with their neighbours, dropped every other one."""
    while len(loop) > _SHORT_LOOP:
        points = loop[:, 0] + 1j * loop[:, 1]
        before, between, after = points[:-2:2], points[1:-1:2], points[2::2]
        chord = after - before
        place = (between - before) * chord.conj()  # Along and across the chord, times its length.
        is_needless = (
            (np.abs(place.imag) < tolerance / 8 * np.abs(chord)) & (place.real > 0) & (place.real < np.abs(chord) ** 2)
        )
        if is_needless.mean() < 0.5:
            break
        loop = np.delete(loop, 1 + 2 * np.flatnonzero(is_needless), axis=0)
    return loop
