"""Repair turns welded triangles into closed shells that face the right way. No step changes a clean mesh."""

from typing import NamedTuple

import numpy as np

from topple.common.number_format import format_count
from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints
from topple.solid.caps import cap_holes
from topple.solid.closing import ClosedMesh, close_shells
from topple.solid.cracks import weld_cracks, weld_rounding
from topple.solid.doubts import weld_doubt
from topple.solid.duplicates import find_surplus
from topple.solid.edges import Edges, find_edges
from topple.solid.prisms import areas_and_volumes
from topple.solid.repair_log import RepairLog
from topple.solid.shells import ShellMesh, join_patches, orient_faces, unmatched_sides


class _Draft(NamedTuple):
    """A mesh between two steps of its repair."""

    vertices: Floats
    faces: Ints
    edges: Edges
    is_unsure: Bools  # For each face: the file did not say, or said wrongly, which of its sides is out.


def repair_mesh(vertices: Floats, faces: Ints, size: float, join_at_contacts: bool, log: RepairLog) -> ClosedMesh:
    """Return a welded mesh as closed shells, and add every change and guess to `log`.

    `size` is the diagonal of the mesh's bounding box, which scales the tolerances. With `join_at_contacts`, open
    patches that meet at an edge of more than two faces become one shell. Raises ToppleError if no shell has a volume.
    """
    draft = _Draft(vertices, faces, find_edges(faces), np.zeros(len(faces), bool))
    if len(draft.edges.odd_sides):
        checkpoint("Repairing")
        draft = _weld_cracks(draft, size, log)
        draft = _drop_surplus_faces(draft, log)
    draft, mesh = _orient_into_shells(draft, size, join_at_contacts, log)
    rim, is_unsure = unmatched_sides(mesh.faces, draft.edges, mesh.shell), draft.is_unsure
    odd_degrees = draft.edges.odd_degree
    del draft  # The edges of a large mesh take more memory than its faces.
    caps = cap_holes(mesh.vertices, mesh.faces, rim, mesh.shell, size) if len(rim) else None
    return close_shells(mesh, caps, is_unsure, odd_degrees, log)


def close_watertight(vertices: Floats, faces: Ints, shell: Ints, size: float, log: RepairLog) -> ClosedMesh:
    """Return what `repair_mesh` would, for a mesh whose shells are known to be watertight and consistently oriented."""
    mesh = ShellMesh(vertices, faces, shell, *areas_and_volumes(vertices, faces), size)
    return close_shells(mesh, None, np.zeros(len(faces), bool), np.zeros(0, int), log)


def _weld_cracks(draft: _Draft, size: float, log: RepairLog) -> _Draft:
    """Return the draft with its hairline cracks welded shut."""
    if welded := weld_rounding(draft.vertices, draft.faces, draft.edges, size):
        draft = _Draft(welded.vertices, welded.faces, welded.edges, np.zeros(len(welded.faces), bool))
    welded = weld_cracks(draft.vertices, draft.faces, draft.edges, size)
    if welded is None:
        return draft
    is_merged = np.bincount(welded.leader, minlength=len(welded.leader)) > 1
    beside = welded.faces[is_merged[welded.faces].any(axis=1)]
    log.add_finding(f"Welded hairline cracks at {format_count(is_merged.sum(), 'point')}.", welded.vertices, beside)
    moved = draft.faces[is_merged[welded.leader][draft.faces].any(axis=1)]
    log.doubts.append(weld_doubt(draft.vertices, welded.vertices, moved))
    return _Draft(welded.vertices, welded.faces, welded.edges, np.zeros(len(welded.faces), bool))


def _drop_surplus_faces(draft: _Draft, log: RepairLog) -> _Draft:
    """Return the draft without its duplicate faces, and without the walls between parts that touch."""
    vertices, faces = draft.vertices, draft.faces
    surplus = find_surplus(vertices, faces, draft.edges)
    if count := surplus.two_sided.sum():
        text = f"Kept one side of {format_count(count, 'double-sided face')}."
        log.add_finding(text, vertices, faces[surplus.two_sided])
    if (count := surplus.repeat.sum() - surplus.two_sided.sum()) > 0:
        log.add_finding(f"Removed {format_count(count, 'duplicate face')}.", vertices, faces[surplus.repeat])
    if count := surplus.wall.sum():
        log.add_finding(f"Removed {format_count(count, 'face')} where parts touch.", vertices, faces[surplus.wall])
    kept = ~(surplus.repeat | surplus.wall)
    if kept.all():
        return draft._replace(is_unsure=surplus.two_sided)
    faces = faces[kept]
    return _Draft(vertices, faces, find_edges(faces), surplus.two_sided[kept])


def _orient_into_shells(draft: _Draft, size: float, join_at_contacts: bool, log: RepairLog) -> tuple[_Draft, ShellMesh]:
    """Flip the faces that disagree with their neighbours. Returns the new draft, and its faces grouped in shells."""
    vertices, faces = draft.vertices, draft.faces
    areas, prism_volumes = areas_and_volumes(vertices, faces)
    flips, patch = orient_faces(len(faces), draft.edges, areas)
    if flips.any():
        if (wrong := flips & ~draft.is_unsure).any():
            text = f"Turned {format_count(wrong.sum(), 'face')} that faced the wrong way."
            log.add_finding(text, vertices, faces[wrong])
        faces = np.where(flips[:, None], faces[:, ::-1], faces)
        prism_volumes[flips] *= -1
        draft = _Draft(vertices, faces, find_edges(faces), draft.is_unsure | flips)
    shell = join_patches(vertices, faces, draft.edges, patch, size, join_at_contacts)
    return draft, ShellMesh(vertices, faces, shell, areas, prism_volumes, size)
