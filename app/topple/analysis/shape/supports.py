"""Finds the raft and the supports of a miniature that was saved ready for a resin printer.

Such a model has a flat underside, and above that a level at which there is nothing but many thin pillars. These end
in narrower tips, which meet the figure at different heights. The legs of furniture and of animals do not.
"""

from typing import NamedTuple

import numpy as np

from topple.analysis.shape.outlines import Outlines, find_outlines, outlines_by_level
from topple.analysis.shape.shells import Shells, find_shells
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, bounds, lengths, look_up, subsample, sum_by_group
from topple.geometry.mesh import Mesh
from topple.solid.neighbours import nearest_neighbours
from topple.solid.prisms import area_vectors
from topple.solid.rays import winding_at

# Shares of the height.
_FLAT = 1e-3
_FIRST_LOOK = np.array([0.06, 0.13])
_UNDER_THE_FIGURE = np.geomspace(0.01, 0.3, 20)
# Multiples of the pillars' diameter.
_THICK = 2.2  # What is thicker is no support.
_TIP = 0.85  # A tip is narrower than this, ...
_TIP_LENGTH = 0.3  # ... so far below its top.
_PLUMB = 0.02  # A pillar strays less from one level to the next.
_LEAST_SPREAD = 1.5  # Of the heights of the tips.

_LEAST_PILLARS = 6
_WIDEST_PILLAR = 0.07  # Of the model's longest side.
_LEAST_RAFT = 2  # Times the area of the pillars.
_LEAST_COPIES = 3
_LEVELS, _MOST_PROBES, _MOST_MEASURED, _MOST_LOOSE = 40, 1500, 40, 20_000


class _Pillars(NamedTuple):
    """A height between the raft and the figure, and the usual diameter of the pillars there."""

    level: float
    diameter: float


def find_supports(mesh: Mesh) -> Bools | None:
    """Return which faces are raft or support, or None if it has none. Slicers save them with Z up."""
    if any(part.negative for part in mesh.parts):
        return None
    for up in dict.fromkeys(("z", mesh.up)):
        vertices = mesh.vertices if up == "z" else np.roll(mesh.vertices, 2 - "xyz".index(up[-1]), axis=1)
        if pillars := _find_pillars(vertices, mesh.faces):
            return _tell_apart(find_shells(Mesh(vertices, mesh.faces)), pillars)
    return None


def _find_pillars(vertices: Floats, faces: Ints) -> _Pillars | None:
    """Return the lowest level with only pillars, if there is one. The quickest tests come first."""
    floor, height = vertices[:, 2].min(), np.ptp(vertices[:, 2])
    is_low = vertices[:, 2] < floor + _FLAT * height
    underside = faces[look_up(is_low, faces[:, 0])]
    if not len(underside := underside[is_low[underside].all(axis=1)]):
        return None
    first = find_outlines(vertices, faces, floor + height * _FIRST_LOOK)
    if first is None or len(first.level) < _LEAST_PILLARS:
        return None
    low, high = bounds(vertices)
    widest = _WIDEST_PILLAR * (high - low).max()
    if np.bincount(first.level, first.thickness < widest).max() < _LEAST_PILLARS:
        return None
    raft_area, levels = lengths(area_vectors(vertices[underside])).sum(), floor + height * _UNDER_THE_FIGURE
    found = list[_Pillars]()
    for level, outlines in zip(levels, outlines_by_level(vertices, faces, levels), strict=True):
        thickness, area = (outlines.thickness, outlines.area.sum()) if outlines else (np.zeros(0), 0)
        diameter = float(np.median(thickness)) if len(thickness) >= _LEAST_PILLARS else np.inf
        is_slender = diameter < widest and thickness.max() < _THICK * diameter
        if is_slender and raft_area > _LEAST_RAFT * area:
            found.append(_Pillars(level, diameter))
        elif found:
            break
    # The lowest levels may go through the pillars' wider feet.
    return _Pillars(found[0].level, float(np.median([each.diameter for each in found]))) if found else None


def _tell_apart(shells: Shells, pillars: _Pillars) -> Bools | None:
    """Return which faces are raft or support, or None if the pillars do not hold a figure as supports do."""
    checkpoint("Finding the supports")
    vertices, faces = shells.vertices, shells.faces
    outlines = find_outlines(vertices, faces, np.linspace(pillars.level, shells.high[:, 2].max(), _LEVELS + 2)[1:-1])
    if outlines is None or not (is_thick := outlines.thickness[outlines.outline] > _THICK * pillars.diameter).any():
        return None
    thick_length = sum_by_group(outlines.face[is_thick], outlines.length[is_thick], len(faces))
    thick_of_shell, is_grounded = sum_by_group(shells.of_face, thick_length), shells.low[:, 2] < pillars.level
    is_loose = _loose_supports(shells, is_grounded, thick_of_shell == 0, pillars.diameter)
    is_support = (is_grounded | is_loose)[shells.of_face]
    if thick_of_shell[is_grounded].sum() > thick_of_shell[~is_grounded].sum():
        from topple.analysis.shape.support_cut import cut_at_tips

        fused = np.flatnonzero(is_grounded[shells.of_face])
        is_raft = vertices[faces[fused], 2].min(axis=1) < pillars.level
        hold = (thick_length / 2 - _pillar_length(outlines, len(faces), pillars.diameter))[fused]
        is_support[fused], heights, diameters = cut_at_tips(vertices, faces[fused], is_raft, hold, pillars.diameter / 2)
    else:
        heights, diameters = _tips_in_figure(vertices, faces[is_support], faces[~is_support], pillars.diameter)
    if len(heights) < _LEAST_PILLARS or is_support.all():
        return None
    are_tips = np.median(diameters) < _TIP * pillars.diameter
    return is_support if are_tips and np.ptp(heights) > _LEAST_SPREAD * pillars.diameter else None


def _pillar_length(outlines: Outlines, face_count: int, diameter: float) -> Floats:
    """Return how much of each face's outlines belongs to pillars: thin, and plumb above another such outline."""
    thin = np.flatnonzero(outlines.thickness < _THICK * diameter)
    is_pillar = np.zeros(len(outlines.level), bool)
    if len(thin):
        places = np.column_stack([outlines.centre[thin], outlines.level[thin] * diameter])
        below = places - [0, 0, diameter]
        is_pillar[thin] = nearest_neighbours(places, below, 1)[0][:, 0] < _PLUMB * diameter
    return sum_by_group(outlines.face, outlines.length * is_pillar[outlines.outline], face_count)


def _loose_supports(shells: Shells, is_grounded: Bools, is_thin: Bools, diameter: float) -> Bools:
    """Return which of the shells above the raft are tips, joints and braces.

    They are thin, their boxes lead down to the raft, and a program has made several with the same number of faces.
    That spares a sword that is a shell of its own, and a row of teeth of which a support happens to touch one.
    """
    kind = np.bincount(shells.of_face)
    is_candidate = ~is_grounded & is_thin & (np.bincount(kind)[kind] >= _LEAST_COPIES)
    waiting, reached = np.flatnonzero(is_candidate)[:_MOST_LOOSE], np.flatnonzero(is_grounded)[:_MOST_LOOSE]
    low, high = shells.low - diameter / 20, shells.high + diameter / 20
    is_linked = np.zeros(len(kind), bool)
    while len(waiting) and len(reached):
        for block in np.array_split(reached, len(reached) // 256 + 1):
            checkpoint()
            meet = np.ones((len(waiting), len(block)), bool)
            for lows, highs in zip(low.T, high.T, strict=True):
                meet &= (lows[waiting, None] <= highs[block]) & (highs[waiting, None] >= lows[block])
            is_linked[waiting[meet.any(axis=1)]] = True
        waiting, reached = waiting[~is_linked[waiting]], waiting[is_linked[waiting]]
    is_support_kind: Bools = 2 * np.bincount(kind, is_linked) > np.bincount(kind, is_candidate)
    return is_linked & is_support_kind[kind]


def _tips_in_figure(vertices: Floats, supports: Ints, figure: Ints, diameter: float) -> tuple[Floats, Floats]:
    """Return the heights and the diameters of some of the supports' summits that lie within the figure."""
    heights = vertices[supports, 2]
    is_summit = np.zeros(len(vertices), bool)
    is_summit[supports] = True
    is_summit[supports[heights < heights.max(axis=1, keepdims=True)]] = False
    summits = subsample(vertices[is_summit], _MOST_PROBES)
    summits = summits[winding_at(vertices, figure, summits) != 0]
    summits = subsample(summits[np.unique(summits[:, 2], return_index=True)[1]], _MOST_MEASURED)
    if not (outlines := find_outlines(vertices, supports, summits[:, 2] - _TIP_LENGTH * diameter)):
        return np.zeros(0), np.zeros(0)
    order = np.lexsort((lengths(outlines.centre - summits[outlines.level, :2]), outlines.level))
    nearest = order[np.unique(outlines.level[order], return_index=True)[1]]
    return summits[outlines.level[nearest], 2], outlines.thickness[nearest]
