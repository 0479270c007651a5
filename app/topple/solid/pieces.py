"""Shells that touch, cross or lie in one another's material are one piece."""

import numpy as np

from topple.geometry.arrays import Floats, Ints, connected_components, sum_by_group
from topple.solid.contacts import join_touching
from topple.solid.overlap import JOINED
from topple.solid.rays import crossings

_MOST_PAIRS = 1 << 16  # Of a piece and another that it might be buried in.


def find_pieces(vertices: Floats, faces: Ints, shell: Ints, volumes: Floats, known: Ints, size: float) -> Ints:
    """Return the piece of each closed shell, numbered from 0 in order of falling volume.

    `volumes` are those of the shells, negative for cavities. Shells with the same number in `known` are known to be
    joined. A cavity belongs to the piece around it.
    """
    piece = known
    if piece.any():
        of_face, of_vertex = piece[shell], np.zeros(len(vertices), np.int32)
        of_vertex[faces] = of_face[:, None]
        piece = connected_components(int(piece.max()) + 1, np.repeat(of_face, 3), of_vertex[faces].ravel())[piece]
    if piece.any():
        piece = join_touching(vertices, faces, piece[shell], JOINED * size)[piece]
    if piece.any():
        piece = _join_buried(vertices, faces, piece[shell], sum_by_group(piece, volumes))[piece]
    return np.argsort(np.argsort(-sum_by_group(piece, volumes), kind="stable"))[piece]


def _join_buried(vertices: Floats, faces: Ints, piece: Ints, volumes: Floats) -> Ints:
    """Return a number from 0 for each piece, which it shares with the piece in whose material it lies, if any.

    `piece` is the piece of each face. No surfaces cross, so one vertex tells where a whole piece is.
    """
    count = len(volumes)
    corner = np.empty(count, int)
    corner[piece] = faces[:, 0]
    # Among very many pieces, all are looked for in the largest few only.
    hosts = np.argsort(-volumes)[: max(1, _MOST_PAIRS // count)]
    is_host = np.isin(piece, hosts)
    inner, face, sign = crossings(vertices, faces[is_host], vertices[corner])
    outer = piece[is_host][face]
    pairs, pair = np.unique(inner * count + outer, return_inverse=True)
    inner, outer = np.divmod(pairs[sum_by_group(pair, sign.astype(float)) > 0], count)
    return connected_components(count, inner, outer)
