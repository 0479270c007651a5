"""Where a repair has to guess, a doubt holds what another reasonable guess would add to the moments.

`mesh` is the mesh before its holes were capped, and `capped` has its kept shells, closed and the right way out.
"""

import math

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.arrays import Bools, Floats, Ints, sum_by_group
from topple.solid.caps import Caps
from topple.solid.prisms import area_vectors, centre_of_mass, moments, point_moments
from topple.solid.shells import ShellMesh

_SKIN = 0.005  # Of the size: how thick a sheet might be made.
WIDE_OPEN = 0.4  # A shell whose caps have this share of its own area may be meant as a skin.
_BULGE = 0.03  # Of a hole's width: how far the missing surface might be from a flat cap, on average.
_SERIOUS_SHIFT, _SERIOUS_VOLUME = 0.01, 0.1  # Of the size, and of the volume.
_BLOCK = 1 << 16


def is_serious(doubt: AlternativeMoments, matrix: Floats, size: float) -> bool:
    """Return whether a doubt changes the volume, or moves the centre of mass, enough to make the figures uncertain."""
    if abs(doubt.change[0, 0]) > _SERIOUS_VOLUME * matrix[0, 0]:
        return True
    return math.dist(centre_of_mass(matrix + doubt.change), centre_of_mass(matrix)) > _SERIOUS_SHIFT * size


def weld_doubt(before: Floats, after: Floats, faces: Ints) -> AlternativeMoments:
    """Return the doubt that the faces were right where they lay, before a weld moved the vertices to `after`."""
    change = np.zeros((4, 4))
    for start in range(0, len(faces), _BLOCK):
        checkpoint()
        old, new = before[faces[start : start + _BLOCK]], after[faces[start : start + _BLOCK]]
        swept = np.einsum("ni,nki->n", area_vectors(old), old - new) / 3
        change += point_moments(old.mean(axis=1), swept)
    return AlternativeMoments("The cracks are wide for walls so thin", change)


def sheet_doubts(mesh: ShellMesh, is_sheet: Bools) -> list[AlternativeMoments]:
    """Return the doubt, if any, that the shells dropped as sheets would be made as thin skins."""
    if not is_sheet.any():
        return []
    return [AlternativeMoments("The sheets would weigh something if they were made", _skins(mesh, is_sheet))]


def cavity_doubts(capped: ShellMesh, is_ambiguous: Bools) -> list[AlternativeMoments]:
    """Return the doubt, if any, that the ambiguous shells of `capped` neither add their volumes nor remove them."""
    if not is_ambiguous.any():
        return []
    return [AlternativeMoments("A part inside another may be a cavity, or buried", -_enclosed(capped, is_ambiguous))]


def wide_open_doubts(mesh: ShellMesh, open_areas: Floats, capped: ShellMesh, kept: Bools) -> list[AlternativeMoments]:
    """Return the doubt, if any, that shells with much open area are thin skins. `capped` has the `kept` shells."""
    is_wide_open = open_areas > WIDE_OPEN * sum_by_group(mesh.shell, mesh.areas)
    if not is_wide_open.any():
        return []
    change = _skins(mesh, is_wide_open) - _enclosed(capped, is_wide_open[kept])
    return [AlternativeMoments("Parts that are wide open may be meant as thin skins", change)]


def hole_doubts(caps: Caps, exposed_areas: Floats) -> list[AlternativeMoments]:
    """Return two doubts: that the missing surfaces bulged out of their caps, and that they were dented in."""
    widths = caps.areas**0.5
    bulges = point_moments(caps.apexes, exposed_areas * (np.minimum(caps.warp, widths) + _BULGE * widths))
    return [AlternativeMoments("The holes could be closed in other ways", sign * bulges) for sign in (1, -1)]


def _skins(mesh: ShellMesh, chosen: Bools) -> Floats:
    """Return the moments (4, 4) of the chosen shells' surfaces, made as thin skins."""
    among = chosen[mesh.shell]
    return point_moments(mesh.vertices[mesh.faces[among]].mean(axis=1), mesh.areas[among] * _SKIN * mesh.size)


def _enclosed(capped: ShellMesh, chosen: Bools) -> Floats:
    """Return the exact moments (4, 4) inside the chosen shells. Any error would be large beside what remains."""
    return moments(capped.vertices, capped.faces[chosen[capped.shell]])
