"""From triangles to a solid: weld, repair, integrate, and say how far the result can be trusted."""

import math

import numpy as np

from topple.common.errors import ToppleError
from topple.common.number_format import format_count
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, bounds, connected_components, diagonal, drop_unused_vertices
from topple.solid.overlap import Overlap, measure_overlap
from topple.solid.prisms import centre_of_mass, moments
from topple.solid.repair import Repair
from topple.solid.solid import Confidence, Doubt, Finding, Solid
from topple.solid.weld import is_nondegenerate, weld

_SMALLEST = 1e-30  # Inertia takes the fifth power of the size.
_SLIGHT_OVERLAP = 1e-3  # Of the volume. Less is corrected too, but sculpts all have some.
_DOUBTFUL_SHIFT, _DOUBTFUL_VOLUME = 0.01, 0.1  # Of the size, and of the volume.
_MUCH_INVERTED = 0.005  # Of the volume.
_SMALL_PIECE = 0.005  # Of the volume. The rays may miss where so small a piece is joined on.


def solidify(vertices: Floats, faces: Ints) -> Solid:
    checkpoint("Welding")
    vertices, faces = weld(vertices, faces)
    if not (is_proper := is_nondegenerate(faces)).all():
        faces = faces[is_proper]
    if not len(faces) or (size := diagonal(vertices)) < _SMALLEST:
        raise ToppleError("Its triangles have no area, so it has no volume; export the model again.")
    origin = np.mean(bounds(vertices), axis=0)
    vertices -= origin
    # Parts that share the edges of a face are one shell. If some of that is inside out, take them apart.
    found, refusals = [], []
    for join_at_contacts in (True, False):
        try:
            found.append(_weigh(Repair(vertices, faces, size, join_at_contacts), origin))
        except ToppleError as error:
            refusals.append(error)
        if found and found[0][0] < _MUCH_INVERTED:
            break
    if not found:
        raise refusals[0]
    return min(found, key=lambda pair: round(pair[0], 2))[1]


def _weigh(repair: Repair, origin: Floats) -> tuple[float, Solid]:
    """With the share of its volume that is inside out."""
    repair.run()
    checkpoint("Weighing")
    vertices, faces = drop_unused_vertices(repair.vertices, repair.faces)
    size, signed = diagonal(vertices), moments(vertices, faces)
    overlap = measure_overlap(vertices, faces, repair.shell, repair.own_faces, np.abs(repair.volumes).max(), size)
    matrix = signed - overlap.excess
    if not matrix[0, 0] > 1e-4 * np.abs(repair.volumes).max():
        raise ToppleError("Its surfaces cancel each other and leave no volume; repair it in a mesh editor.")
    is_repaired = _tell_of_overlap(repair, overlap, matrix[0, 0]) or bool(repair.findings)
    pieces = _tell_of_pieces(repair, overlap.piece)
    serious = [doubt for doubt in repair.doubts if _matters(doubt, matrix, size)]
    confidence: Confidence = "uncertain" if serious else "repaired" if is_repaired else "exact"
    warnings = [
        Finding(f"{reason}, so the figures are uncertain.") for reason in dict.fromkeys(d.reason for d in serious)
    ]
    return float(overlap.inverted[0, 0] / matrix[0, 0]), Solid(
        origin=origin,
        vertices=vertices,
        faces=faces,
        shell=repair.shell,
        shown=(repair.vertices, repair.shown),
        moments=matrix,
        area=repair.area * (1 - overlap.buried_share),
        confidence=confidence,
        findings=(*warnings, *repair.findings),
        doubts=tuple(repair.doubts),
        pieces=pieces,
        overlaps=bool(overlap.excess.any()),
    )


def _matters(doubt: Doubt, matrix: Floats, size: float) -> bool:
    if abs(doubt.change[0, 0]) > _DOUBTFUL_VOLUME * matrix[0, 0]:
        return True
    return math.dist(centre_of_mass(matrix + doubt.change), centre_of_mass(matrix)) > _DOUBTFUL_SHIFT * size


def _tell_of_overlap(repair: Repair, overlap: Overlap, volume: float) -> bool:
    """True if it is enough to count as a repair."""
    buried, said = repair.faces[overlap.faces], len(repair.findings)
    if (share := overlap.doubled_volume / volume) > _SLIGHT_OVERLAP:
        repair.note(f"Parts overlap by {share:.1%} of the volume, which is counted once.", buried)
    if (share := overlap.inverted[0, 0] / volume) > _SLIGHT_OVERLAP:
        repair.note(f"The surface folds inside out around {share:.1%} of the volume, left empty.", buried)
        repair.doubts.append(Doubt("What is inside out may be meant as solid", overlap.inverted))
    return len(repair.findings) > said


def _tell_of_pieces(repair: Repair, piece: Ints) -> int:
    if not piece.any():
        return 1
    of_face, of_vertex = piece[repair.shell], np.zeros(len(repair.vertices), np.int32)
    of_vertex[repair.faces] = of_face[:, None]
    piece = connected_components(len(piece), np.repeat(of_face, 3), of_vertex[repair.faces].ravel())[piece]
    of_face, volumes = piece[repair.shell], np.bincount(piece, repair.volumes)
    is_large = volumes >= min(_SMALL_PIECE * volumes.sum(), volumes.max())
    low, high = bounds(drop_unused_vertices(repair.vertices, repair.faces[is_large[of_face]])[0])
    is_within = np.minimum(repair.vertices - low, high - repair.vertices).min(axis=1) >= 0
    reaches_in = np.bincount(of_face, is_within[repair.faces].any(axis=1), len(volumes)) > 0
    apart = (volumes > 0) & (is_large | ~reaches_in)
    if (count := int(apart.sum())) > 1:
        apart[volumes.argmax()] = False
        text = f"It is {format_count(count, 'separate piece')}, which are taken as one rigid body."
        repair.note(text, repair.faces[apart[of_face]])
    return max(count, 1)
