"""The core of a filament print is found as a slicer finds it, one layer at a time.

A layer's cross-section is inset by the wall. If what is left is a small patch, it is printed solid. So is the skin:
what the sections above and below do not cover, grown a little into the infill. The rest is the core.

Only some layers are cut, each standing for a slab. Slabs end at flat faces and at the ends of their skins, so a flat
skin is exact however thin it is. The work is done in a frame where z is up and the model's diagonal is `_SIZE`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, JoinType

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, subsample
from topple.geometry.print_objects import Modifier
from topple.geometry.transforms import up_frame
from topple.solid.core import Core
from topple.solid.rays import Spans
from topple.solid.sections import count_cuts, cross_sections, cut_faces, outlines_of, slab_moments, slab_rods
from topple.solid.solid import Solid

_SIZE = 100.0
_TOLERANCE = 0.02  # Finer detail is dropped from a section, unless the wall is as fine.
_SLABS = (96, 48, 24)  # The first that keeps within the number of cuts below is used.
_MOST_CUTS = 600_000
_LONGEST_OUTLINE = 60 * _SIZE  # A section with more than this is a tangle, whose crossings would take too long.
_MOST_FLATS, _LEAST_FLAT_SHARE = 12, 0.01  # The share is of all that faces up or down.
_RODS = 30_000

# These are fitted to PrusaSlicer's G-code; see docs/measurements.md.
_NARROW_GROWTH_MM, _WIDE_GROWTH_MM = 1.4, 3.5  # How far a skin reaches into the infill beside it.
_WIDE_SKIN_MM = 2.0  # A skin that is this wide is under a surface so shallow that the perimeters do not close it.
_ANCHOR_MM = 0.17  # The wall that infill adds where its lines run along the perimeters.


class Slicing(NamedTuple):
    """What decides the shape of a print's core. Lengths are in the file's unit."""

    up: str
    wall: float
    top: float
    bottom: float
    solid_area: float
    millimetre: float
    has_infill: bool
    other_walls: tuple[tuple[Modifier, float], ...] = ()


@dataclass(frozen=True, eq=False)
class Layers:
    """A solid and its core, as polygons for every slab. manifold3d would complain if its own outlived Python."""

    frame: Floats  # (3, 3), from the solid's coordinates to those of the sections.
    levels: Floats  # The slabs lie between these heights.
    sections: list[list[Floats]]
    cores: list[list[Floats]]


def slice_solid(solid: Solid, slicing: Slicing) -> Layers | None:
    """Return the layers of a print, or None if the mesh is too intricate to slice in a few seconds."""
    checkpoint("Slicing")
    scale = _SIZE / solid.diagonal
    frame = up_frame(slicing.up) * scale
    vertices, top, bottom = solid.vertices @ frame.T, slicing.top * scale, slicing.bottom * scale
    for count in _SLABS:
        levels = _slab_levels(vertices, solid.faces, count, top, bottom)
        middles = (levels[1:] + levels[:-1]) / 2
        heights, plane = np.unique([middles, middles + top, middles - bottom], return_inverse=True)
        if count_cuts(vertices, solid.faces, heights) <= _MOST_CUTS:
            break
    else:
        return None
    cuts = cut_faces(vertices, solid.faces, heights)
    if np.bincount(cuts.plane, np.hypot(*(cuts.ends - cuts.starts).T), 1).max() > _LONGEST_OUTLINE:
        return None
    sections = cross_sections(cuts, len(heights), min(_TOLERANCE, slicing.wall * scale / 20))
    zones = [
        (_cut((modifier.vertices - solid.origin) @ frame.T, modifier.faces, middles), wall)
        for modifier, wall in slicing.other_walls
    ]
    own, cores = [], []
    for slab, (here, above, below) in enumerate(plane.reshape(3, -1).T):
        checkpoint()
        inner = _inside_walls(
            sections[here], slicing.wall * scale, [(each[slab], wall * scale) for each, wall in zones]
        )
        own.append(sections[here].to_polygons())
        cores.append(_sparse_infill(inner, sections[above], sections[below], slicing, scale).to_polygons())
    return Layers(frame, levels, own, cores)


def layered_core(layers: Layers, whole: Solid, region: Solid) -> Core:
    """Return the part of the core of `whole` that lies in `region`, in the coordinates of `whole`."""
    sections, cores, levels = layers.sections, layers.cores, layers.levels
    if region is not whole:
        vertices = (region.vertices + region.origin - whole.origin) @ layers.frame.T
        own = _cut(vertices, region.faces, (levels[1:] + levels[:-1]) / 2)
        sections = [section.to_polygons() for section in own]
        cores = [(CrossSection(core) ^ section).to_polygons() for core, section in zip(cores, own, strict=True)]
    back, unit = np.eye(4), whole.diagonal / _SIZE
    back[1:, 1:] = np.linalg.inv(layers.frame)
    outlines = outlines_of(cores, levels)
    found, sampled = slab_moments(outlines), slab_moments(outlines_of(sections, levels))
    if not min(found[0, 0], sampled[0, 0]) > 0:
        return Core(Spans(np.zeros((0, 3)), np.zeros((0, 3)), 0.0), np.zeros((4, 4)))
    # The slabs' error on the whole region is known, and the core has its share of it.
    share = found[0, 0] / sampled[0, 0]
    moments = back @ (found - sampled * share) @ back.T * unit**3 + region.moments_about(whole.origin) * share
    rods = slab_rods(outlines, found[0, 0], _RODS)
    section = rods.section * unit**2 * moments[0, 0] / (found[0, 0] * unit**3)
    return Core(Spans(rods.starts @ back[1:, 1:].T, rods.ends @ back[1:, 1:].T, section), moments)


def _cut(vertices: Floats, faces: Ints, heights: Floats) -> list[CrossSection]:
    return cross_sections(cut_faces(vertices, faces, heights), len(heights), _TOLERANCE)


def _slab_levels(vertices: Floats, faces: Ints, count: int, top: float, bottom: float) -> Floats:
    """Return the heights that bound `count` even slabs, and those of the largest flat faces and their skins."""
    low, high = vertices[:, 2].min(), vertices[:, 2].max()
    x, y, z = vertices.T.take(subsample(faces, 200_003).T, axis=1)  # Each is (3, faces).
    upward = ((x[1] - x[0]) * (y[2] - y[0]) - (y[1] - y[0]) * (x[2] - x[0])) / 2
    step = (high - low) / count / 20
    is_flat = np.ptp(z, axis=0) < step
    levels = [np.linspace(low, high, count + 1), np.array([low + bottom, high - top])]
    for sign, skin in ((1, -top), (-1, bottom)):
        chosen = is_flat & (upward * sign > 0)
        at, area = z[0, chosen], np.abs(upward[chosen])
        bins = np.rint((at - low) / step).astype(int)
        areas, sums = np.bincount(bins, area), np.bincount(bins, area * at)
        largest = np.argsort(-areas)[:_MOST_FLATS]
        largest = largest[areas[largest] > _LEAST_FLAT_SHARE * np.abs(upward).sum()]
        levels += [sums[largest] / areas[largest] + shift for shift in (0, skin)]
    return np.unique(np.concatenate(levels).clip(low, high).round(9))


def _inside_walls(section: CrossSection, wall: float, zones: list[tuple[CrossSection, float]]) -> CrossSection:
    """Return what the perimeters leave of a layer. A zone with another wall gets perimeters all round it."""
    pieces = {wall: section}
    for zone, other in zones:
        pieces = {each: piece - zone for each, piece in pieces.items()}
        pieces[other] = pieces.get(other, CrossSection()) + (section ^ zone)
    return sum((_offset(piece, -each) for each, piece in pieces.items()), CrossSection())


def _sparse_infill(
    inner: CrossSection, above: CrossSection, below: CrossSection, slicing: Slicing, scale: float
) -> CrossSection:
    """Return the part of a layer's inside that is neither a small patch, nor skin, nor an anchor."""
    large = [patch for patch in inner.decompose() if patch.area() > slicing.solid_area * scale**2]
    if not large:
        return CrossSection()
    inner = sum(large[1:], large[0])
    skin = inner - (above ^ below)
    mm = slicing.millimetre * scale
    wide = _offset(_offset(skin, -_WIDE_SKIN_MM / 2 * mm), (_WIDE_SKIN_MM / 2 + _WIDE_GROWTH_MM) * mm)
    core = inner - _offset(skin, _NARROW_GROWTH_MM * mm) - wide
    return _offset(core, -_ANCHOR_MM * mm) if slicing.has_infill else core


def _offset(section: CrossSection, distance: float) -> CrossSection:
    """Return a section grown by a distance, or shrunk by a negative one."""
    if not distance or section.is_empty():
        return section
    return section.offset(max(-_SIZE, min(distance, _SIZE)), JoinType.Miter)
