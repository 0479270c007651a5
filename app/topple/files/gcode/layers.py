"""Gives beads their height and width, and from those their moments and their outermost points.

The slicer's own comments give both. Where it writes none, the height is the step from the layer below, and the width is
what the volume then leaves. The bed is never taken to be at z = 0, as a raft or a z offset puts it elsewhere.
"""

from dataclasses import dataclass

import numpy as np

from topple.common.blocks import block_slices, map_blocks
from topple.common.progress import checkpoint
from topple.files.gcode.beads import Beads
from topple.files.gcode.modes import Role
from topple.files.gcode.profile import Profile
from topple.geometry.arrays import Floats, Ints, run_starts
from topple.geometry.deposits import Deposit

_THINNEST_MM, _THICKEST_MM = 0.02, 1.0  # A step outside these is not from one layer to the next.
_WIDEST_MM = 2.0
_Z_STEP_MM = 0.001  # To which slicers round heights.
_LOW_LAYERS = 10  # So many above the first show how wide a wall is.
_MOST_SPREAD = 1.5  # A wall is at most so much wider than those, even where a layer is pressed into the one below.
# A layer's outline is probed in so many directions. What lies between two is cut off, which errs towards falling.
_DIRECTIONS, _FIRST_LAYER_DIRECTIONS = 48, 360


@dataclass(frozen=True, eq=False)
class Layers:
    """The layers of some beads, lowest first."""

    of_bead: Ints
    tops_mm: Floats
    heights_mm: Floats
    widths_mm: Floats  # Of the beads whose width is not stated.
    outer: Ints  # The beads that make each layer's outline, layer by layer.
    firsts: Ints  # Where each layer begins among those.


def find_layers(beads: Beads, profile: Profile) -> Layers:
    """Return the layers, each with the size of its outer beads."""
    usual_mm = profile.layer_mm
    tops, of_bead = _levels(beads, usual_mm)
    is_wall = beads.roles == Role.OUTER_WALL
    has_wall = np.bincount(of_bead[is_wall], minlength=len(tops)) > 0
    outer = np.flatnonzero(is_wall | ~has_wall.take(of_bead))
    outer = outer[np.argsort(of_bead[outer], kind="stable")]
    firsts = np.flatnonzero(run_starts(of_bead[outer]))
    lengths = np.add.reduceat(np.hypot(*(beads.ends[:2].take(outer, 1) - beads.starts[:2].take(outer, 1))), firsts)
    areas = np.add.reduceat(beads.volumes.take(outer), firsts) / np.maximum(lengths, 1e-9)
    steps = np.diff(tops, prepend=0)
    heights = np.where((steps >= _THINNEST_MM) & (steps <= max(_THICKEST_MM, 2 * usual_mm)), steps, usual_mm)
    widest = np.full(len(tops), _WIDEST_MM)
    if len(tops) > 1:
        # The first layer has no step. Its wall is taken to be as wide as those above, unless its z says much the same.
        wall = max(float(np.median((areas / heights)[1 : 1 + _LOW_LAYERS])), _THINNEST_MM)
        widest[1:] = min(_WIDEST_MM, _MOST_SPREAD * wall)
        if abs(areas[0] / wall - heights[0]) > heights[0] / 10:
            heights[0] = np.clip(areas[0] / wall, usual_mm / 2, 3 * usual_mm)
    if profile.first_layer_mm and abs(tops[0] - profile.z_offset_mm - profile.first_layer_mm) < 2 * _Z_STEP_MM:
        heights[0] = profile.first_layer_mm  # It is on the bed, where it is often made wider on purpose.
    stated = np.minimum.reduceat(beads.heights_um.take(outer), firsts) / 1000  # The least, as overhangs are thicker.
    heights = np.where(stated > 0, stated, heights)
    return Layers(of_bead, tops, heights, np.minimum(areas / heights, widest), outer, firsts)


def _levels(beads: Beads, usual_mm: float) -> tuple[Floats, Ints]:
    """Return the top of each layer, and each bead's layer.

    Beads that climb, in a spiral vase or a scarf seam, count in whole layers from the level layer below them. A slow
    climb is rounded into steps, so a run of beads at one height is level only if its first bead is.
    """
    runs = np.flatnonzero(run_starts(beads.ends[2]))
    tops = beads.ends[2, runs].astype(float).round(3)
    if (climbs := beads.ends[2, runs] != beads.starts[2, runs]).any():
        level = np.append(np.unique(tops[~climbs]), np.inf)
        above, stated = np.searchsorted(level, tops), beads.heights_um[runs] / 1000
        below, height = np.append(beads.starts[2].min(), level)[above], np.where(stated > 0, stated, usual_mm)
        counted = below + np.ceil((tops - below - _Z_STEP_MM / 2) / height) * height
        tops = np.where(climbs, np.minimum(counted, level[above]).round(3), tops)
    levels, of_run = np.unique(tops, return_inverse=True)
    return levels, np.repeat(of_run.astype(np.int32), np.diff(runs, append=len(beads)))


def weigh_beads(beads: Beads, profile: Profile) -> Deposit:
    """Return the deposit of some beads, each taken as a rod through its middle."""
    layers = find_layers(beads, profile)

    def sums(block: slice) -> Floats:
        own = beads.at(block)
        middles, spans = np.ones((4, len(own))), np.zeros((4, len(own)))
        spans[1:] = own.ends - own.starts
        middles[1:] = own.starts + spans[1:] / 2
        middles[3] -= np.where(own.heights_um, own.heights_um / 1e3, layers.heights_mm.take(layers.of_bead[block])) / 2
        weights = own.volumes, own.volumes * profile.densities.take(own.tools) / 1000
        return np.array([(middles * each) @ middles.T + (spans * each) @ spans.T / 12 for each in weights])

    moments, gram_moments = np.sum(map_blocks(sums, len(beads), 1 << 14), axis=0)
    return Deposit(moments, gram_moments, _outer_points(beads, layers))


def _outer_points(beads: Beads, layers: Layers) -> Floats:
    """Return points (n, 3) around the convex outline of each layer, at its bottom and at its top."""
    bottoms, points = layers.tops_mm - layers.heights_mm, list[Floats]()
    bottoms[1:] = np.maximum(bottoms[1:], layers.tops_mm[:-1])
    base, others = (
        np.exp(2j * np.pi * np.arange(n) / n).view(float).reshape(-1, 2) for n in (_FIRST_LAYER_DIRECTIONS, _DIRECTIONS)
    )
    for outer, width, bottom in zip(np.split(layers.outer, layers.firsts[1:]), layers.widths_mm, bottoms, strict=True):
        checkpoint()
        ways, ends = others if points else base, np.empty((4, 2, len(outer)), "f4")
        ends[:3, 0], ends[:3, 1] = beads.starts.take(outer, 1), beads.ends.take(outer, 1)
        ends[3] = beads.widths_um.take(outer) / 1000
        rim = ends.reshape(4, -1)
        if rim.shape[1] > 1 << 14:
            rim = np.hstack([_farthest(rim[:, block], ways) for block in block_slices(rim.shape[1], 1 << 14)])
        top, stated = np.hsplit(_farthest(rim, ways).T.astype(float), [3])
        top[:, :2] += ways * np.where(stated > 0, stated, width) / 2
        points += [top, top * [1, 1, 0] + [0, 0, bottom]]
    return np.vstack(points).round(4)


def _farthest(points: Floats, directions: Floats) -> Floats:
    """Return which of the points (k, n) lies farthest along each of the level directions (m, 2), as (k, m)."""
    farthest: Floats = points.take((directions.astype("f4") @ points[:2]).argmax(axis=1), 1)
    return farthest
