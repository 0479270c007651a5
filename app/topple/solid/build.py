"""Triangles become a solid here: they are welded, repaired and integrated, and the result is rated for confidence."""

from typing import NamedTuple

import numpy as np

from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.common.progress import checkpoint
from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.arrays import Floats, Ints, bounds, diagonal, drop_unused_vertices
from topple.geometry.mesh import Confidence
from topple.solid.closing import ClosedMesh
from topple.solid.doubts import is_serious
from topple.solid.overlap import Overlap, measure_overlap
from topple.solid.pieces import find_pieces
from topple.solid.prisms import moments
from topple.solid.repair import close_watertight, repair_mesh
from topple.solid.repair_log import RepairLog
from topple.solid.solid import DisplayTriangles, Finding, Solid
from topple.solid.weld import is_nondegenerate, weld

_SMALLEST = 1e-30  # Inertia takes the fifth power of the size.
_CANCELLED = 1e-4  # Of the largest shell's volume: with less left, the surfaces cancel each other.
_SLIGHT_OVERLAP = 1e-3  # Of the volume. Less is corrected too, but sculpts all have some.
_MUCH_INVERTED = 0.005  # Of the volume.


class _Attempt(NamedTuple):
    """The solid that one way of repairing a mesh gives, and the share of its volume that is inside out."""

    solid: Solid
    inverted_share: float
    has_contacts: bool


def solidify(vertices: Floats, faces: Ints, shell: Ints | None = None) -> Solid:
    """Return the solid that vertices (n, 3) and faces (m, 3) enclose, repairing them as needed.

    A caller that knows them to be welded, watertight and consistently oriented may give the `shell` of each face,
    which saves the search for faults. Raises ToppleError if they enclose no volume.
    """
    checkpoint("Welding")
    if shell is None:
        vertices, faces = weld(vertices, faces)
        if not (kept := is_nondegenerate(faces)).all():
            faces = faces[kept]
    low, high = bounds(vertices) if len(faces) else np.zeros((2, 3))
    if (size := float(np.linalg.norm(high - low))) < _SMALLEST:
        raise ToppleError("Its triangles have no area, so it has no volume; export the model again.")
    origin = (low + high) / 2
    if shell is not None:
        log = RepairLog()
        closed = close_watertight(vertices - origin, faces.astype(np.int32, copy=False), shell, size, log)
        return _integrate(closed, origin, log).solid
    vertices -= origin
    # Parts that share the edges of a face are one shell. If some of that is inside out, take them apart.
    attempts, refusals = [], []
    for join_at_contacts in (True, False):
        log = RepairLog()
        try:
            attempts.append(_integrate(repair_mesh(vertices, faces, size, join_at_contacts, log), origin, log))
        except ToppleError as error:
            refusals.append(error)
        if attempts and (attempts[0].inverted_share < _MUCH_INVERTED or not attempts[0].has_contacts):
            break
    if not attempts:
        raise refusals[0]
    return min(attempts, key=lambda attempt: round(attempt.inverted_share, 2)).solid


def _integrate(mesh: ClosedMesh, origin: Floats, log: RepairLog) -> _Attempt:
    """Integrate a repaired mesh, counting overlaps once. Returns the solid, and the share that is inside out."""
    checkpoint("Weighing")
    vertices, faces = drop_unused_vertices(mesh.vertices, mesh.faces)
    size, signed, largest = diagonal(vertices), moments(vertices, faces), np.abs(mesh.volumes).max()
    overlap = measure_overlap(vertices, faces, mesh.shell, mesh.own_face_count, mesh.volumes, size)
    matrix = signed - overlap.excess
    volume = matrix[0, 0]
    if not volume > _CANCELLED * largest:
        raise ToppleError("Its surfaces cancel each other and leave no volume; repair it in a mesh editor.")
    _log_overlap(mesh, overlap, volume, log)
    is_repaired = bool(log.findings)  # Asked before the pieces are counted, as being in pieces is no fault.
    piece = find_pieces(vertices, faces, mesh.shell, mesh.volumes, overlap.piece, size)
    _log_pieces(mesh, piece, log)
    reasons = dict.fromkeys(doubt.reason for doubt in log.doubts if is_serious(doubt, matrix, size))
    confidence: Confidence = "uncertain" if reasons else "repaired" if is_repaired else "exact"
    warnings = [Finding(f"{reason}, so the figures are uncertain.") for reason in reasons]
    solid = Solid(
        origin=origin,
        vertices=vertices,
        faces=faces,
        shell=mesh.shell,
        piece=piece,
        shown=DisplayTriangles(mesh.vertices, mesh.display_faces),
        moments=matrix,
        area=mesh.area * (1 - overlap.buried_share),
        confidence=confidence,
        findings=(*warnings, *log.findings),
        doubts=tuple(log.doubts),
        overlaps=bool(overlap.excess.any()),
        was_watertight=mesh.was_watertight,
    )
    return _Attempt(solid, float(overlap.inverted[0, 0] / volume), mesh.has_contacts)


def _log_overlap(mesh: ClosedMesh, overlap: Overlap, volume: float, log: RepairLog) -> None:
    """Record the volume that is enclosed twice and the volume that is inside out, unless they are slight."""
    buried = mesh.faces[overlap.buried_faces]
    if (share := overlap.doubled_volume / volume) > _SLIGHT_OVERLAP:
        text = f"Parts overlap by {share:.1%} of the volume, which is counted once."
        log.add_finding(text, mesh.vertices, buried, "overlap")
    if (share := overlap.inverted[0, 0] / volume) > _SLIGHT_OVERLAP:
        text = f"The surface folds inside out around {share:.1%} of the volume, left empty."
        log.add_finding(text, mesh.vertices, buried)
        log.doubts.append(AlternativeMoments("What is inside out may be meant as solid", overlap.inverted))


def _log_pieces(mesh: ClosedMesh, piece: Ints, log: RepairLog) -> None:
    """Record a finding if the shells, whose pieces are numbered in `piece`, make more than one."""
    if piece.any():
        text = f"It is {format_count(piece.max() + 1, 'separate piece')}, which are taken as one rigid body."
        log.add_finding(text, mesh.vertices, mesh.faces[piece[mesh.shell] > 0], "pieces")
