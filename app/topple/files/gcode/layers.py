"""Gives beads their height and width, and from those their moments and their outermost points.

Not every slicer states the two, so they are measured: the height is the step from the layer below, and the width is
what the volume then leaves.
"""

from dataclasses import dataclass

import numpy as np

from topple.common.blocks import block_slices, map_blocks
from topple.common.progress import checkpoint
from topple.files.gcode.beads import Beads
from topple.files.gcode.modes import Role
from topple.geometry.arrays import Floats, Ints, run_starts
from topple.geometry.deposits import Deposit

_THINNEST_MM, _THICKEST_MM = 0.02, 1.0  # A step outside these is not from one layer to the next.
_WIDEST_MM = 2.0
# A layer's outline is probed in so many directions. What lies between two is cut off, which errs towards falling.
_DIRECTIONS, _FIRST_LAYER_DIRECTIONS = 48, 360


@dataclass(frozen=True, eq=False)
class Layers:
    """The layers of some beads, lowest first."""

    of_bead: Ints
    heights_mm: Floats


def find_layers(beads: Beads, usual_mm: float) -> Layers:
    """Return the layers. A bead that climbs, as in a spiral vase, has the usual height."""
    tops = beads.ends[2]
    if (climbs := tops != beads.starts[2]).any():
        tops = np.where(climbs, np.ceil(tops / usual_mm) * usual_mm, tops)
    runs = np.flatnonzero(run_starts(tops) | run_starts(climbs))
    levels, of_run = np.unique(tops[runs].astype(float).round(4), return_inverse=True)
    flat, heights = np.unique(of_run[~climbs[runs]]), np.full(len(levels), usual_mm)
    steps = np.diff(levels[flat], prepend=0)
    heights[flat] = np.where((steps >= _THINNEST_MM) & (steps <= max(_THICKEST_MM, 2 * usual_mm)), steps, usual_mm)
    return Layers(np.repeat(of_run.astype(np.int32), np.diff(runs, append=len(tops))), heights)


def weigh_beads(beads: Beads, usual_layer_mm: float, densities: Floats) -> Deposit:
    """Return the deposit of some beads, each taken as a rod through its middle. `densities` are by tool, in g/cm³."""
    layers = find_layers(beads, usual_layer_mm)

    def sums(block: slice) -> Floats:
        own = beads.at(block)
        middles, spans = np.ones((4, len(own))), np.zeros((4, len(own)))
        spans[1:] = own.ends - own.starts
        middles[1:] = own.starts + spans[1:] / 2
        middles[3] -= layers.heights_mm.take(layers.of_bead[block]) / 2
        weights = own.volumes, own.volumes * densities.take(own.tools) / 1000
        return np.array([(middles * each) @ middles.T + (spans * each) @ spans.T / 12 for each in weights])

    moments, gram_moments = np.sum(map_blocks(sums, len(beads), 1 << 14), axis=0)
    return Deposit(moments, gram_moments, _outer_points(beads, layers))


def _outer_points(beads: Beads, layers: Layers) -> Floats:
    """Return points (n, 3) around the convex outline of each layer, at its bottom and at its top."""
    is_wall = beads.roles == Role.OUTER_WALL
    has_wall = np.bincount(layers.of_bead[is_wall], minlength=len(layers.heights_mm)) > 0
    outer = np.flatnonzero(is_wall | ~has_wall.take(layers.of_bead))
    outer = outer[np.argsort(layers.of_bead[outer], kind="stable")]
    walls, points = beads.at(outer), list[Floats]()
    firsts = np.flatnonzero(run_starts(layers.of_bead[outer]))
    lengths = np.add.reduceat(np.hypot(*(walls.ends[:2] - walls.starts[:2])), firsts)
    areas = np.add.reduceat(walls.volumes, firsts) / np.maximum(lengths, 1e-9)
    widths = np.minimum(areas / layers.heights_mm, _WIDEST_MM)
    base, others = (
        np.exp(2j * np.pi * np.arange(n) / n).view(float).reshape(-1, 2) for n in (_FIRST_LAYER_DIRECTIONS, _DIRECTIONS)
    )
    for first, last, width, height in zip(firsts, [*firsts[1:], len(outer)], widths, layers.heights_mm, strict=True):
        checkpoint()
        ways, ends = others if points else base, np.hstack([walls.starts[:, first:last], walls.ends[:, first:last]])
        if ends.shape[1] > 1 << 14:
            ends = np.hstack([_farthest(ends[:, block], ways) for block in block_slices(ends.shape[1], 1 << 14)])
        top = _farthest(ends, ways).T.astype(float)
        top[:, :2] += ways * width / 2
        points += [top, top - [0, 0, height]]
    return np.vstack(points).round(4)


def _farthest(points: Floats, directions: Floats) -> Floats:
    """Return which of the points (3, n) lies farthest along each of the level directions (m, 2), as (3, m)."""
    farthest: Floats = points.take((directions.astype("f4") @ points[:2]).argmax(axis=1), 1)
    return farthest
