"""The triangles of a polyhedron are recovered from which of its points are joined by edges.

Every face is three mutually adjacent points, but not every such triple is a face: the waist of a bipyramid is
none. But each edge has exactly two faces, and taking a face's points away leaves the rest joined.
"""

from collections import defaultdict
from itertools import combinations

import numpy as np

from topple.common.errors import ToppleError
from topple.geometry.arrays import Bools, Floats, Ints, connected_components
from topple.solid.edges import find_edges
from topple.solid.prisms import areas_and_volumes
from topple.solid.shells import orient_faces

Triple = tuple[int, ...]


def recover_faces(points: Floats, adjacent: Bools) -> Ints:
    """Return the outward faces (m, 3) of points (n, 3), given which pairs are joined by an edge.

    `adjacent` is a symmetric matrix (n, n) with an empty diagonal. Raises ToppleError unless the edges decide one
    closed surface.
    """
    one, other = np.nonzero(np.triu(adjacent))
    at_edge = {
        (a, b): {tuple(sorted((a, b, c))) for c in np.flatnonzero(adjacent[a] & adjacent[b]).tolist()}
        for a, b in zip(one.tolist(), other.tolist(), strict=True)
    }
    if not at_edge:
        raise ToppleError("No two points are adjacent; mark the edges in the matrix with ones.")
    is_face: dict[Triple, bool] = {}
    _deduce(at_edge, is_face)
    pieces = connected_components(len(points), one, other).max()
    for triple in set().union(*at_edge.values()) - is_face.keys():
        clear = ~(np.isin(one, triple) | np.isin(other, triple))
        if connected_components(len(points), one[clear], other[clear]).max() > pieces + 3:
            is_face[triple] = False
    _deduce(at_edge, is_face)
    for (a, b), triples in at_edge.items():
        if not triples <= is_face.keys():
            raise ToppleError(
                f"The faces are ambiguous: the edge from point {a} to point {b} could belong to more than "
                "two triangles. Give the faces themselves."
            )
    return _orient_outward(points, np.array(sorted(triple for triple, known in is_face.items() if known)))


def _deduce(at_edge: dict[tuple[int, int], set[Triple]], is_face: dict[Triple, bool]) -> None:
    """Add to `is_face` all that follows from each edge having exactly two faces. Raises ToppleError if one cannot."""
    waiting = list(at_edge)
    while waiting:
        a, b = waiting.pop()
        by_state = defaultdict(list)
        for triple in at_edge[a, b]:
            by_state[is_face.get(triple)].append(triple)
        sure, possible = len(by_state[True]), len(by_state[True]) + len(by_state[None])
        if not sure <= 2 <= possible:
            raise ToppleError(
                f"The edge from point {a} to point {b} is not in exactly two triangles, so the faces are "
                "open or ambiguous. Add a diagonal to each face of more than three sides, or give the faces."
            )
        if 2 in (sure, possible):
            for triple in by_state[None]:
                is_face[triple] = possible == 2
                waiting += combinations(triple, 2)


def _orient_outward(points: Floats, faces: Ints) -> Ints:
    """Return the faces, flipped in place so that every shell faces outward."""
    flips, shell = orient_faces(len(faces), find_edges(faces), np.ones(len(faces)))
    faces[flips] = faces[flips, ::-1]
    if find_edges(faces).clash.any():
        raise ToppleError("The triangles make a surface with only one side, which encloses nothing.")
    inverted = (np.bincount(shell, areas_and_volumes(points - points.mean(axis=0), faces)[1]) < 0)[shell]
    faces[inverted] = faces[inverted, ::-1]
    return faces
