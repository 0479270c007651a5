"""Finds a second skin, which makes a solid model a shell with a wall too thin to make.

An inner skin lies just behind the surface, and may be joined to it through a pinhole. A toon outline is an inside-out
copy just in front of it. Either way the skin is the surface that faces inward.
"""

from typing import NamedTuple

import numpy as np

from topple.analysis.shape.shells import Shells, find_shells
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, connected_components, lengths, sum_by_group
from topple.geometry.mesh import Mesh
from topple.solid.edges import find_edges, side_vertices
from topple.solid.prisms import area_vectors
from topple.solid.rays import SKEW, cast
from topple.solid.solid import Solid

THICKEST_WALL = 0.02  # Of the longest side.
_LEAST_HOLLOW = 0.6  # Of the volume within the outer surface.
_LEAST_SKIN = 0.1  # Of the whole area.
_WIDEST_PINHOLE = 0.2  # The length of its rim, over the longest side. A bottle's neck has more.
_MOUTH = 0.05  # Of the rays that meet it.
_MOST_HOSTS, _FIRST_HITS, _HITS = 200, 3000, 80_000


class Skin(NamedTuple):
    """Which faces are the second skin, and the mean thickness of the wall in the file's unit."""

    is_skin: Bools
    wall: float
    is_outline: bool = False


def find_skin(mesh: Mesh) -> Skin | None:
    """Return the inner skin or the outline of a mesh, or None if it has neither."""
    shells = find_shells(Mesh(mesh.vertices, mesh.faces))
    longest = float((shells.high.max(axis=0) - shells.low.min(axis=0)).max())
    return _loose_skin(shells, THICKEST_WALL * longest) or _joined_skin(shells, longest)


def may_have_skin(solid: Solid, thickest: float) -> bool:
    """Return whether a solid is worth the search: it is about that thin, and not one open vessel."""
    wall = 2 * solid.volume / solid.area
    return wall < 3 * thickest and bool(solid.shell.any() or not _has_mouth(solid.vertices, solid.faces, wall))


def _has_mouth(vertices: Floats, faces: Ints, wall: float) -> bool:
    """Return whether many rays cross only one wall, which those through a closed skin cannot."""
    gaps = cast(vertices, faces, _FIRST_HITS).gaps
    is_last = np.isinf(gaps)
    is_one_wall = np.roll(is_last, 1) & np.roll(is_last, -1) & (gaps < 4 * wall)
    return bool(is_one_wall.sum() > _MOUTH * is_last.sum())


def _loose_skin(shells: Shells, thickest: float) -> Skin | None:
    """Return the inward-facing shells that all but fill another, or that another all but fills."""
    volumes, areas, low, high = shells.volumes, shells.areas, shells.low, shells.high
    is_free, is_skin, between = np.ones(len(areas), bool), np.zeros(len(areas), bool), 0.0
    for host in np.argsort(-np.abs(volumes))[:_MOST_HOSTS]:
        insets = np.hstack([low - low[host], high[host] - high])
        is_within = (volumes * volumes[host] < 0) & (insets.min(axis=1) > -thickest / 20)
        if not (is_free[host] and len(inner := np.flatnonzero(is_free & is_within))):
            continue
        twin = inner[[insets[inner].max(axis=1).argmin()]]
        for chosen in (inner, twin) if volumes[host] > 0 else (twin,):
            hollow = float(abs(volumes[chosen].sum()))
            left = abs(volumes[host]) - hollow
            if hollow > _LEAST_HOLLOW * abs(volumes[host]) and 0 < left < thickest * areas[chosen].sum():
                is_skin[chosen if volumes[host] > 0 else host] = True
                is_free[chosen], between = False, between + left
                break
    if (area := areas[is_skin].sum()) <= _LEAST_SKIN * areas.sum():
        return None
    return Skin(is_skin[shells.of_face], float(between / area), bool(volumes[np.abs(volumes).argmax()] < 0))


def _joined_skin(shells: Shells, longest: float) -> Skin | None:
    """Return the inside of the largest shell, if that is a thin wall with no more than pinholes in it."""
    main = int(shells.areas.argmax())
    wall, rows = 2 * abs(shells.volumes[main]) / max(shells.areas[main], 1e-300), np.flatnonzero(shells.of_face == main)
    vertices, faces = shells.vertices, shells.faces[rows]
    if not 0 < wall < THICKEST_WALL * longest:
        return None
    if _has_mouth(vertices, faces, wall):
        return None
    edges = find_edges(faces)
    if len(edges.odd_sides) > 0.01 * len(faces):
        return None
    votes = np.sum([_votes(vertices, faces, np.roll(SKEW, turn, axis=0), wall) for turn in range(3)], axis=0)
    one, other, areas = edges.one // 3, edges.other // 3, lengths(area_vectors(vertices[faces]))
    is_inner = _spread(np.sign(votes), one, other) < 0
    for _ in range(2):  # Islands of each side in turn go to the other.
        is_same = is_inner[one] == is_inner[other]
        patch = connected_components(len(faces), one[is_same], other[is_same])
        is_inner = ~(is_inner & (sum_by_group(patch, areas) > _LEAST_SKIN / 2 * areas.sum())[patch])
    tails, heads = side_vertices(faces, edges.one[is_inner[one] != is_inner[other]])
    rim = lengths(vertices[tails] - vertices[heads]).sum()
    if not (0.25 < areas[is_inner].sum() / areas.sum() < 0.55 and rim < _WIDEST_PINHOLE * longest):
        return None
    is_skin = np.zeros(len(shells.faces), bool)
    is_skin[rows[is_inner]] = True
    return Skin(is_skin, float(wall))


def _votes(vertices: Floats, faces: Ints, frame: Floats, wall: float) -> Floats:
    """Return for each face how often a ray meets it first or last, less how often just behind such a face."""
    checkpoint("Looking for an inner skin")
    hits = cast(vertices, faces, _HITS, frame)
    is_last, is_close = np.isinf(hits.gaps), hits.gaps < 8 * wall
    is_first = np.roll(is_last, 1)
    is_outer = is_first | is_last
    is_behind = ~is_outer & (np.roll(is_first & is_close, 1) | (np.roll(is_last, -1) & is_close))
    return sum_by_group(hits.faces, is_outer.astype(float) - is_behind, len(faces))


def _spread(sides: Floats, one: Ints, other: Ints) -> Floats:
    """Return the faces' sides, with each 0 replaced by the nearest that is not, over links from `one` to `other`."""
    tails, heads = np.concatenate([one, other]), np.concatenate([other, one])
    while True:
        checkpoint()
        is_open = sides[heads] == 0
        tails, heads = tails[is_open], heads[is_open]
        if not (is_known := sides[tails] != 0).any():
            return sides
        sides[heads[is_known]] = sides[tails[is_known]]
