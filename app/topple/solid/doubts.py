"""Where a repair has to guess, a doubt holds what another reasonable guess would add to the moments.

Masks and volumes here have a row for each shell of the mesh, which is the mesh before its holes were capped.
"""

import math

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.arrays import Bools, Floats, Ints, sum_by_group, sum_rows_by_group
from topple.solid.caps import Caps
from topple.solid.prisms import area_vectors, centre_of_mass, point_moments
from topple.solid.shells import ShellMesh

_SKIN = 0.005  # Of the size: how thick a sheet might be made.
WIDE_OPEN = 0.4  # A shell whose caps have this share of its own area may be meant as a skin.
_BULGE = 0.03  # Of a hole's width: how far the missing surface might be from a flat cap, on average.
_SERIOUS_SHIFT, _SERIOUS_VOLUME = 0.01, 0.1  # Of the size, and of the volume.
_BLOCK = 1 << 16


def is_serious(doubt: AlternativeMoments, moments: Floats, size: float) -> bool:
    """Return whether a doubt changes the volume, or moves the centre of mass, enough to make the figures uncertain."""
    if abs(doubt.change[0, 0]) > _SERIOUS_VOLUME * moments[0, 0]:
        return True
    return math.dist(centre_of_mass(moments + doubt.change), centre_of_mass(moments)) > _SERIOUS_SHIFT * size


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
    reason = "The sheets would weigh something if they were made"
    return _replace_by_skins(reason, mesh, is_sheet, np.zeros(len(is_sheet)), _SKIN)


def cavity_doubts(mesh: ShellMesh, is_ambiguous: Bools, volumes: Floats) -> list[AlternativeMoments]:
    """Return the doubt, if any, that the ambiguous inner shells neither add their signed volumes nor remove them."""
    return _replace_by_skins("A part inside another may be a cavity, or buried", mesh, is_ambiguous, volumes, 0)


def wide_open_doubts(mesh: ShellMesh, open_areas: Floats, volumes: Floats) -> list[AlternativeMoments]:
    """Return the doubt, if any, that the shells with much open area are thin skins and not solids."""
    is_wide_open = open_areas > WIDE_OPEN * sum_by_group(mesh.shell, mesh.areas)
    return _replace_by_skins("Parts that are wide open may be meant as thin skins", mesh, is_wide_open, volumes, _SKIN)


def hole_doubts(caps: Caps, exposed_areas: Floats) -> list[AlternativeMoments]:
    """Return two doubts: that the missing surfaces bulged out of their caps, and that they were dented in."""
    widths = caps.areas**0.5
    bulges = point_moments(caps.apexes, exposed_areas * (np.minimum(caps.warp, widths) + _BULGE * widths))
    return [AlternativeMoments("The holes could be closed in other ways", sign * bulges) for sign in (1, -1)]


def _replace_by_skins(
    reason: str, mesh: ShellMesh, chosen: Bools, volumes: Floats, thickness: float
) -> list[AlternativeMoments]:
    """Return a doubt that swaps the chosen shells' volumes for skins, or none if no shell is chosen.

    `thickness` is a share of the mesh's size. Each volume is taken to sit at the centroid of its shell's surface.
    """
    if not chosen.any():
        return []
    among = chosen[mesh.shell]
    shell, areas, centres = mesh.shell[among], mesh.areas[among], mesh.vertices[mesh.faces[among]].mean(axis=1)
    shell_areas = sum_by_group(shell, areas, len(chosen)).clip(1e-300)
    centroids = sum_rows_by_group(shell, centres * areas[:, None], len(chosen)) / shell_areas[:, None]
    skins = point_moments(centres, areas * thickness * mesh.size)
    return [AlternativeMoments(reason, skins - point_moments(centroids, volumes * chosen))]
