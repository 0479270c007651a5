"""The loose pieces of a model: those that touch no other, and could be put down by themselves."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from topple.analysis.shape.mesh_solid import make_solid
from topple.balance.stability import judge_stability
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.geometry.arrays import (
    Floats,
    Ints,
    bounds,
    connected_components,
    drop_unused_vertices,
    sort_with_order,
    sum_by_group,
)
from topple.geometry.mesh import Mesh
from topple.solid.neighbours import nearest_neighbours
from topple.solid.prisms import areas_and_volumes, centre_of_mass, moments
from topple.solid.solid import Solid

MOST_PIECES = 500
_MOST_TRIED = 50  # Of the largest pieces, when looking for one that falls.
_DETAIL = 0.02  # A piece with less than this share of another's volume, and within its box, is an eye or a button.
_SPECK = 1e-6  # Of the largest piece's volume.
_ON_THE_FLOOR = 0.02  # Of the height.
_MOSTLY_DOWN = 0.6  # Of the volume.


def split_pieces(mesh: Mesh) -> dict[str | None, Mesh]:
    """Return the mesh of each loose piece, largest first. A piece that is just one part has that part's name."""
    solid = make_solid(mesh)
    of_vertex = np.zeros(len(solid.vertices), np.int32)
    of_vertex[solid.faces] = _loose_piece_of_each_face(solid)[:, None]
    if (count := int(of_vertex.max()) + 1) == 1:
        return {None: mesh}
    if count > MOST_PIECES:
        raise ToppleError(f"It has {count:,} loose pieces, past the limit of {MOST_PIECES}; check it as one body.")
    # Repair renumbers the faces, so each connected patch of the mesh looks up its piece by where it is.
    patch = connected_components(len(mesh.vertices), mesh.faces[:, :2].ravel(), mesh.faces[:, 1:].ravel())
    places = mesh.vertices[np.unique(patch, return_index=True)[1]] - solid.origin
    piece = of_vertex[nearest_neighbours(solid.vertices, places, 1)[1][:, 0]][patch[mesh.faces[:, 0]]]
    is_negative, counts = mesh.per_face([each.negative for each in mesh.parts]), {p.name: p.count for p in mesh.parts}
    pieces: dict[str | None, Mesh] = {}
    for number in np.unique(piece[~is_negative]):
        checkpoint()
        own = mesh.select((piece == number) | is_negative).compact()
        first, *others = (each for each in own.parts if not each.negative)
        name = first.name if not others and first.count == counts[first.name] else f"Piece {len(pieces) + 1}"
        pieces[name + " (2)" if name in pieces else name] = own
    return pieces


def has_falling_piece(solid: Solid, frame: Floats, lean_limit_deg: float) -> bool:
    """Return whether it is several things side by side on the floor, of which one would tip over by itself.

    It is one thing if most of it floats, as a chair does over its loose castors. Nor is a loose wheel, which lies
    within the outline of a larger piece, a thing of its own.
    """
    if solid.pieces == 1 or not (piece := _loose_piece_of_each_face(solid)).any():
        return False
    heights = solid.vertices @ frame[2]
    highest_foot = heights.min() + _ON_THE_FLOOR * np.ptp(heights)
    largest = islice(_faces_by_piece(solid, piece), _MOST_TRIED)
    down = [drop_unused_vertices(solid.vertices, faces) for faces in largest if heights[faces].min() <= highest_foot]
    matrices = [moments(*each) for each in down]
    is_all_seen = piece.max() < _MOST_TRIED
    if is_all_seen and sum(each[0, 0] for each in matrices) < _MOSTLY_DOWN * solid.volume:
        return False
    boxes, things = list[tuple[Floats, Floats]](), list[Floats]()
    for (vertices, _), matrix in zip(down, matrices, strict=True):
        low, high = (each[:2] for each in bounds(vertices @ frame.T))
        middle = (low + high) / 2
        if matrix[0, 0] > 0 and not any(((start < middle) & (middle < end)).all() for start, end in boxes):
            boxes.append((low, high))
            things.append(vertices - centre_of_mass(matrix))
    return len(things) > 1 and any(judge_stability(each, frame, 0, lean_limit_deg).verdict == "tips" for each in things)


def _faces_by_piece(solid: Solid, piece: Ints) -> Iterator[Ints]:
    ordered, order = sort_with_order(piece)
    yield from np.split(solid.faces[order], np.flatnonzero(np.diff(ordered)) + 1)


def _loose_piece_of_each_face(solid: Solid) -> Ints:
    """Return the solid's pieces, numbered from 0, with each detail and speck counted to the piece that it adorns."""
    piece, count = solid.piece[solid.shell], solid.pieces
    volumes = np.abs(sum_by_group(piece, areas_and_volumes(solid.vertices, solid.faces)[1], count))
    of_vertex = np.zeros(len(solid.vertices), np.int32)
    of_vertex[solid.faces] = piece[:, None]
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    np.minimum.at(low, of_vertex, solid.vertices)
    np.maximum.at(high, of_vertex, solid.vertices)
    host = np.where(volumes < _SPECK * volumes.max(), 0, np.arange(count))
    for larger in reversed(range(min(count, _MOST_TRIED))):
        is_within = ((low > low[larger]) & (high < high[larger])).all(axis=1)
        host[is_within & (volumes < _DETAIL * volumes[larger])] = larger
    numbers: Ints = np.unique(host[host], return_inverse=True)[1]
    return numbers[piece]
