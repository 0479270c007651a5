"""Whether a fixed model has room to spare: how it stands if it is printed otherwise, and where it is too thin."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.verdict.result import Result
from topple.common.number_format import format_number
from topple.fixes.editable import EditableSolid
from topple.fixes.loose import printed_pieces
from topple.fixes.thin_places import thin_findings
from topple.geometry.arrays import Floats, subsample
from topple.solid.sections import count_cuts, cross_sections, cut_faces

LOW_INFILL_PERCENT = 10.0
_THINNEST_FILAMENT_MM, _THINNEST_RESIN_MM = 2.0, 1.2  # Of something that carries the figure.
_MOST_SHOWN = 30_000
_LEVELS, _MOST_CUTS = 40, 300_000


class OtherBuild(NamedTuple):
    infill_percent: float | None  # None if it is solid.
    result: Result


def other_builds(editable: EditableSolid) -> list[OtherBuild]:
    """Return how a filament print stands solid and with low infill, unless that is how it is made already."""
    settings = editable.settings
    if not settings.is_filament:
        return []
    usual = replace(settings, min_angle_deg=min(settings.min_angle_deg, Settings().min_angle_deg))
    infill = settings.printing.infill_percent if settings.printing else 100
    builds = [replace(usual, wall_mm=None, infill_percent=None, ignore_project=True)] if infill < 100 else []
    builds += [replace(usual, infill_percent=LOW_INFILL_PERCENT)] if infill > LOW_INFILL_PERCENT else []
    return [OtherBuild(each.infill_percent, editable.with_settings(each).check.result) for each in builds]


def thinness_remarks(editable: EditableSolid) -> list[str]:
    """Return a warning if, at some level below the centre of mass, nothing is thick enough to print."""
    solid, centre = editable.model.solid, float(editable.check.body.centre[2])
    vertices = solid.vertices + solid.origin
    thinnest = _THINNEST_RESIN_MM if editable.settings.is_resin else _THINNEST_FILAMENT_MM
    added = [change.shape()[0][:, 2].max() for change in editable.changes if change.is_added and not change.is_inside]
    joins = [top + 1e-3 * editable.height for top in added if top < centre]
    heights = np.unique([*np.linspace(0.02 * editable.height, max(centre, 0.03 * editable.height), _LEVELS), *joins])
    if count_cuts(vertices, solid.faces, heights) > _MOST_CUTS:
        return []
    for height, section in zip(
        heights, cross_sections(cut_faces(vertices, solid.faces, heights), len(heights), thinnest / 40), strict=True
    ):
        # A thin wall is sound if there is a lot of it.
        if section.area() < 4 * thinnest**2 and section.offset(-0.48 * thinnest).is_empty():
            where = "The join" if height in joins else f"At {format_number(height, 2)} mm up, what carries it"
            return [f"{where} is under {thinnest:g} mm thick, and may snap or fail to print; enlarge it or add a prop."]
    return []


def weak_triangles(editable: EditableSolid) -> Floats:
    """Return the triangles (n, 3, 3) of the pieces that would fall off, and of all that is too thin to print."""
    pieces, body = printed_pieces(editable), editable.check.body
    loose = pieces.vertices[subsample(pieces.faces[pieces.piece > 0], _MOST_SHOWN)]
    return np.concatenate([loose, *(each.triangles + body.solid.origin for each in thin_findings(body))])
