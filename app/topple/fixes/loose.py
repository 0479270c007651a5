"""The pieces in which a figure would come off the printer.

The check takes whatever touches as one body. A print is stricter: pieces hold together only where they overlap or meet
face to face, and not at a point or along an edge.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topple.fixes.editable import EditableSolid
from topple.fixes.polyhedron import is_tangle
from topple.geometry.arrays import Floats, Ints, connected_components, diagonal, lengths, sum_by_group
from topple.solid.overlap import JOINED
from topple.solid.prisms import area_vectors, areas_and_volumes
from topple.solid.rays import crossings

_PROBES, _FEWEST_SAMPLES = 4000, 100  # In all, and on each piece.
_MOST_PROBED = 2000  # With more shells than this, the check's pieces are taken as they are.
_CONTACT = 0.005  # Of the smaller shell's area: what must lie against another for the two to print as one.


@dataclass(frozen=True, eq=False)
class Pieces:
    """A closed surface, with the piece of each face. They are numbered from 0 in order of falling volume."""

    vertices: Floats
    faces: Ints
    piece: Ints
    touching: int = 0  # How many shells only lie against another, and print as one with it.

    @property
    def count(self) -> int:
        return int(self.piece.max()) + 1

    @cached_property
    def volumes(self) -> Floats:
        return sum_by_group(self.piece, areas_and_volumes(self.vertices, self.faces)[1])

    def normals(self, faces: Ints) -> Floats:
        """Return the outward unit normals (n, 3) of the faces with these indices."""
        vectors = area_vectors(self.vertices[self.faces[faces]])
        normals: Floats = vectors / lengths(vectors).clip(1e-300)[:, None]
        return normals

    def samples(self, count: int) -> tuple[Floats, Ints]:
        """Return over `count` points (n, 3), spread evenly over each piece, however small, and the face of each."""
        areas, order = areas_and_volumes(self.vertices, self.faces)[0], np.argsort(self.piece, kind="stable")
        totals, random = sum_by_group(self.piece, areas), np.random.default_rng(0)
        counts = (count * totals / totals.sum()).astype(int) + _FEWEST_SAMPLES
        running = np.cumsum((areas * (counts / totals.clip(1e-300))[self.piece])[order])
        faces = order[np.searchsorted(running, np.arange(0.5, running[-1]))]
        shares = random.dirichlet(np.ones(3), len(faces))
        return np.einsum("nc,ncx->nx", shares, self.vertices[self.faces[faces]]), faces


def printed_pieces(editable: EditableSolid) -> Pieces:
    """Return the pieces of the figure, without a base, plug or rod that is made apart."""
    figure = editable.figure
    return figure.kept("pieces", lambda: _find_pieces(figure))


def is_in_pieces(editable: EditableSolid) -> bool:
    """Return whether some of the figure would fall off."""
    return printed_pieces(editable).count > 1


def _find_pieces(figure: EditableSolid) -> Pieces:
    solid = figure.model.solid
    if is_tangle(solid) or solid.shell.max() >= _MOST_PROBED:
        return Pieces(solid.vertices + solid.origin, solid.faces, solid.piece[solid.shell])
    whole = figure.whole.rounded
    shells = Pieces(whole.vertices, whole.faces, whole.shell)
    if (shells.volumes > 0).sum() < 2:  # Any others are cavities.
        return Pieces(whole.vertices, whole.faces, np.zeros(len(whole.faces), np.int32))
    piece = connected_components(shells.count, *_bonds(shells))
    rank = np.argsort(np.argsort(-sum_by_group(piece, shells.volumes), kind="stable"))
    touching = int((shells.volumes > 0).sum()) - len(rank)
    return Pieces(shells.vertices, shells.faces, rank[piece][shells.piece], max(touching, 0))


def _bonds(shells: Pieces) -> tuple[Ints, Ints]:
    """Return the pairs of shells that print as one: those that lie face to face, and each cavity with its host."""
    points, faces = shells.samples(_PROBES)
    own, volumes, count = shells.piece[faces], shells.volumes, shells.count
    step = np.sign(volumes[own])[:, None] * JOINED * diagonal(shells.vertices)
    probe, face, sign = crossings(shells.vertices, shells.faces, points + step * shells.normals(faces))
    keys, key = np.unique(probe.astype(np.int64) * count + shells.piece[face], return_inverse=True)
    probe_in, around = np.divmod(keys[sum_by_group(key, sign.astype(float)) > 0], count)
    # A probe that is in material belongs to the smallest shell around it.
    order = np.argsort(volumes[around], kind="stable")
    order = order[sum_by_group(probe, sign.astype(float), len(points))[probe_in[order]] > 0]
    inside, first = np.unique(probe_in[order], return_index=True)
    pairs, hits = np.unique(own[inside].astype(np.int64) * count + around[order][first], return_counts=True)
    one, other = np.divmod(pairs, count)
    is_bond = hits >= np.maximum(3, _CONTACT * np.bincount(own, minlength=count)[one])
    return one[is_bond], other[is_bond]
