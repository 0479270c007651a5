"""Faces may be there more than once, the same way round or back to back; this finds those that can go.

A repeat is not always a fault: two parts that touch or overlap may each need their own copy to be closed. So
repeats are judged a connected patch at a time, by what dropping them does to the balance of their edges. A
back-to-back patch with no rim is a double-sided shell, unless it is buried: then it is a cavity and what fills it.
"""

from typing import NamedTuple

import numpy as np

from topple.geometry.arrays import Bools, Floats, Ints, connected_components, run_starts, subsample
from topple.solid.edges import Edges, find_edges, side_vertices
from topple.solid.rays import winding_at

_MOST_PROBED_FACES = 1000  # Beyond the one that every patch gets.
_NEAR_CORNERS = 0.01 + 0.97 * np.eye(3)  # The weights of the probes on a face. A shell sticks out corner first.


class Surplus(NamedTuple):
    """Three masks over the faces of a mesh, which say what to do with those that are there more than once."""

    repeat: Bools  # A needless copy of another face, to be dropped.
    wall: Bools  # One of a back-to-back pair between parts that touch, to be dropped.
    two_sided: Bools  # The side of a double-sided face that is kept.


def find_surplus(vertices: Floats, faces: Ints, edges: Edges) -> Surplus:
    """Return which faces are needless repeats, walls between touching parts, and kept sides of two-sided faces."""
    repeat, wall, two_sided = np.zeros((3, len(faces)), bool)
    crowded = edges.odd_sides[edges.odd_degree > 2]
    suspects = np.unique(crowded // 3)
    corners = np.sort(faces[suspects], axis=1)
    order = np.lexsort(corners.T)
    suspects, corners = suspects[order], corners[order]
    is_first = run_starts(corners[:, 0]) | run_starts(corners[:, 1]) | run_starts(corners[:, 2])
    if is_first.all():
        return Surplus(repeat, wall, two_sided)
    group = np.cumsum(is_first) - 1
    a, b, c = faces[suspects].T
    sign = np.where((a < b).astype(int) + (b < c) + (c < a) == 2, 1, -1)
    copies, net = np.bincount(group), np.bincount(group, sign)
    # Of each group keep the first that faces the way of the majority.
    fits = np.flatnonzero(sign * net[group] >= 0)
    leaders = suspects[fits[run_starts(group[fits])]]
    is_spare = ~np.isin(suspects, leaders)

    same_way = (copies > 1) & (net != 0)
    if same_way.any():
        dropped = np.zeros(len(net), bool)
        dropped[same_way] = _are_needless(faces, edges, leaders[same_way], np.abs(net[same_way]) - 1)
        repeat[suspects] = dropped[group] & is_spare
    if (paired := net == 0).any():
        singles = np.ones(len(faces), bool)
        singles[suspects[paired[group]]] = False
        walls = np.zeros(len(net), bool)
        walls[paired] = _are_walls(vertices, faces, edges, leaders[paired], singles)
        wall[suspects] = walls[group]
        repeat[suspects] |= (paired & ~walls)[group] & is_spare
        two_sided[leaders[paired & ~walls]] = True
    return Surplus(repeat, wall, two_sided)


def _are_needless(faces: Ints, edges: Edges, leaders: Ints, extra: Floats) -> Bools:
    """Return for each leader whether its patch's edges are no less balanced without the `extra` copies.

    A leader is the one face that stands for a group of copies.
    """
    patch, edge, direction = _patches(faces, edges, leaders)
    before = _edge_imbalance(faces, edges, np.ones(len(faces)))
    after = before - np.bincount(edge.ravel() % len(before), (direction * extra[:, None]).ravel(), len(before))
    harm = np.bincount(patch, (np.abs(after) - np.abs(before))[edge].sum(axis=1))
    needless: Bools = (harm <= 0)[patch]
    return needless


def _are_walls(vertices: Floats, faces: Ints, edges: Edges, leaders: Ints, singles: Bools) -> Bools:
    """Return for each leader whether its patch lies between two parts.

    It does if it has a rim and the one-sided faces that it meets close without it, or if it has none and they enclose
    it.
    """
    patch, edge, _ = _patches(faces, edges, leaders)
    met = np.bincount(edges.odd_edge, singles[edges.odd_sides // 3], edges.odd_edge[-1] + 2)
    unbalanced = _edge_imbalance(faces, edges, singles.astype(float)) != 0
    rim = np.bincount(edge[edge >= 0], minlength=len(met)) == 1
    rim[-1] = True

    def anywhere(at_edge: Bools) -> Bools:
        return np.bincount(patch, at_edge[edge].sum(axis=1)) > 0

    walls: Bools = (anywhere(met > 0) & anywhere(rim) & ~anywhere(unbalanced))[patch]
    is_closed = (~anywhere(rim) & ~anywhere(unbalanced))[patch]
    if is_closed.any() and singles.any():
        walls[is_closed] = _are_buried(vertices, faces[singles], faces[leaders[is_closed]], patch[is_closed])
    return walls


def _are_buried(vertices: Floats, around: Ints, faces: Ints, patch: Ints) -> Bools:
    """Return for each of `faces` whether the faces `around` enclose all the points that are probed on its patch."""
    probed = np.union1d(np.unique(patch, return_index=True)[1], subsample(np.arange(len(faces)), _MOST_PROBED_FACES))
    is_outside = winding_at(vertices, around, (_NEAR_CORNERS @ vertices[faces[probed]]).reshape(-1, 3)) == 0
    return ~np.isin(patch, np.repeat(patch[probed], 3)[is_outside])


def _edge_imbalance(faces: Ints, edges: Edges, weights: Floats) -> Floats:
    """Return for each odd edge the weight of its sides one way less those the other way, then a 0 for the rest."""
    tails, heads = side_vertices(faces, edges.odd_sides)
    flows = np.sign(heads - tails) * weights[edges.odd_sides // 3]
    return np.bincount(edges.odd_edge, flows, edges.odd_edge[-1] + 2).astype(float)


def _patches(faces: Ints, edges: Edges, leaders: Ints) -> tuple[Ints, Ints, Ints]:
    """Return each leader's patch (n,), and for its sides the odd edge or -1 (n, 3) and the direction (n, 3)."""
    number = np.full(faces.size, -1, np.int32)
    number[edges.odd_sides] = edges.odd_edge
    edge, own = number.reshape(-1, 3)[leaders], faces[leaders]
    meeting = find_edges(own)
    same_edge = meeting.odd_edge[1:] == meeting.odd_edge[:-1]
    one = np.concatenate([meeting.one, meeting.odd_sides[1:][same_edge]])
    other = np.concatenate([meeting.other, meeting.odd_sides[:-1][same_edge]])
    direction = np.sign(np.roll(own, -1, axis=1) - own) * (edge >= 0)
    return connected_components(len(leaders), one // 3, other // 3), edge, direction
