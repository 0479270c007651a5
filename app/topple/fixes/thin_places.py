"""Where a model is too thin to print, and the height at which it would not be.

Thickness is measured along three grids of rays. Every edge, claw and sliver ends in something thinner than a printer
can make, and loses nothing that anyone would miss. So a thin place counts only where it is far from all that is sound.
"""

import math
from typing import NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.common.choices import LONGEST_PRINT_MM
from topple.common.number_format import format_number
from topple.geometry.arrays import Floats, Ints, lengths
from topple.geometry.transforms import normalize_rows
from topple.solid.neighbours import nearest_neighbours
from topple.solid.overlap import TOUCHING
from topple.solid.prisms import area_vectors
from topple.solid.rays import SKEW, cast
from topple.solid.solid import Finding, Solid

_FINEST_FILAMENT_MM, _FINEST_RESIN_MM = 0.8, 0.3  # With filament that is two lines.
_RAYS = 30_000
_SQUARELY = 0.5  # A cosine. One of three perpendicular rays meets any face more squarely than this.
_MISSED = 0.03  # Of the longest side: a tip that prints shorter by less than this is not missed.
_SURE = 0.75  # Of that: the height to advise is found more strictly, as a fix shifts the samples.
_FEWEST = 6  # Fewer samples than this are no part, but a speck.
_GROWTHS = 1.1 ** np.arange(1, 33)  # Up to about twenty times the size.


class _Samples(NamedTuple):
    points: Floats  # (n, 3), on the surface.
    faces: Ints
    thickness: Floats


def thin_findings(body: Body, figure: Body | None = None) -> list[Finding]:
    """Return a finding with the triangles that would be lost at this size and by this process, if any would.

    The height that it advises is that of `figure`, the body before its fixes.
    """
    settings = body.settings
    if body.model.mesh.is_gcode or not (settings.is_resin or settings.is_filament):
        return []
    finest, process = (_FINEST_RESIN_MM, "resin") if settings.is_resin else (_FINEST_FILAMENT_MM, "filament")
    depth = 0.99 * finest / (body.scale * body.millimetres)
    triangles, growth = body.model.kept(("thin", depth), lambda: _thin_faces(body.solid, depth))
    if not len(triangles):
        return []
    remedy, figure = "Thicken them in a modelling program; a larger print would not do.", figure or body
    height_mm = float(np.ptp(figure.solid.vertices @ figure.frame[2])) * figure.scale * figure.millimetres
    if growth and (needed := growth * height_mm) <= LONGEST_PRINT_MM:
        step = 1 if needed < 30 else 5
        remedy = f"Make it at least {format_number(step * math.ceil(needed / step), 6)} mm tall."
    text = f"Parts of it are too thin for {process} (under {finest:g} mm), and would be lost or snap. {remedy}"
    return [Finding(text, triangles, "thin")]


def _thin_faces(solid: Solid, depth: float) -> tuple[Floats, float | None]:
    """Return the triangles (n, 3, 3) that would be lost, and how many times as large it must be to lose none."""
    samples, reach = _measure(solid), _MISSED * float(solid.size.max())
    if not len(lost := _lost(samples, depth, reach)):
        return np.zeros((0, 3, 3)), None
    enough = (
        float(each)
        for near in (_SURE * reach, reach)
        for each in _GROWTHS
        if not len(_lost(samples, depth / each, near))
    )
    growth = next(enough, None)
    thin = np.flatnonzero(samples.thickness < depth)
    beside = np.isfinite(nearest_neighbours(samples.points[lost], samples.points[thin], 1, reach)[0][:, 0])
    votes = np.full(len(samples.faces), -1.0)
    votes[thin[beside]] = 1
    is_shown = np.bincount(samples.faces, votes, len(solid.faces)) > 0
    is_shown[samples.faces[lost]] = True
    return solid.vertices[solid.faces[is_shown]], growth


def _lost(samples: _Samples, depth: float, reach: float) -> Ints:
    """Return the samples that are thinner than a depth, and out of reach of any that is not."""
    is_thin = samples.thickness < depth
    lost = np.flatnonzero(is_thin)
    # One that shares a small cell with a thick sample is within reach. That often spares loading the k-d tree.
    for shift in (0, 0.5) if len(lost) >= _FEWEST else ():
        cells = np.floor(samples.points / (reach / math.sqrt(3)) + shift) @ [1, 1 << 12, 1 << 24]
        lost = lost[~np.isin(cells[lost], cells[~is_thin])]
    if _FEWEST <= len(lost) < len(is_thin):
        lost = lost[np.isinf(nearest_neighbours(samples.points[~is_thin], samples.points[lost], 1, reach)[0][:, 0])]
    return lost if len(lost) >= _FEWEST else lost[:0]


def _measure(solid: Solid) -> _Samples:
    """Return the thickness at each place where a ray meets the surface squarely."""
    found = []
    for shift in range(3):
        hits = cast(solid.vertices, solid.faces, _RAYS, np.roll(SKEW, shift, axis=0))
        ends = hits.boundary(TOUCHING * solid.diagonal)
        points, faces = hits.points[ends], hits.faces[ends]
        across = np.abs(normalize_rows(area_vectors(solid.vertices[solid.faces[faces]])) @ hits.frame[2])
        # By the more slanting face, or a ray that enters by a blade's edge would find the blade thick.
        thickness = np.repeat(lengths(points[1::2] - points[::2]) * np.minimum(across[::2], across[1::2]), 2)
        found.append([each[across > _SQUARELY] for each in (points, faces, thickness)])
    return _Samples(*map(np.concatenate, zip(*found, strict=True)))
