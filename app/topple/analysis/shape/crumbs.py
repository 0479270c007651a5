"""Finds crumbs: tiny pieces that float clear of a model. An eye or a button lies on its surface, or very near it."""

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, diagonal, lengths, look_up
from topple.geometry.mesh import Mesh
from topple.solid.neighbours import nearest_neighbours
from topple.solid.prisms import area_vectors
from topple.solid.solid import Solid

_LARGEST, _SPECK = 0.04, 0.012  # Of the diagonal of the rest.
_GAP, _SPECK_GAP = 1.0, 0.15  # Of the crumb's own diagonal: how far from the rest it must be.
_MOST_AREA = 0.02  # Of the whole. With more, the model is made of small pieces.
_MOST_FACES, _DETAILED = 0.1, 500  # A piece with that share of all faces, and so many, was modelled on purpose.
_MOST_MEASURED = 200  # Any more are taken to be like most of those.
_SAME_PLACE = 1e-4  # Of the diagonal. A repair may have moved a vertex so far.


def crumb_vertices(solid: Solid) -> Bools:
    """Return which vertices of a solid are those of its crumbs."""
    none = np.zeros(len(solid.vertices), bool)
    if solid.pieces == 1:
        return none
    of_face, of_vertex = solid.piece[solid.shell], np.zeros(len(solid.vertices), int)
    of_vertex[solid.faces] = of_face[:, None]
    lesser = np.flatnonzero(of_vertex)
    low, high = np.full((3, solid.pieces), np.inf), np.full((3, solid.pieces), -np.inf)
    for axis in range(3):
        np.minimum.at(low[axis], of_vertex[lesser], solid.vertices[lesser, axis])
        np.maximum.at(high[axis], of_vertex[lesser], solid.vertices[lesser, axis])
    sizes = lengths((high - low).T)  # The largest piece's is infinite.
    is_plain = np.bincount(of_face, minlength=solid.pieces) < max(_MOST_FACES * len(of_face), _DETAILED)
    if not (is_small := is_plain & (sizes < _LARGEST * solid.diagonal)).any():
        return none
    whole = diagonal(solid.vertices[~is_small[of_vertex]])
    is_small &= sizes < _LARGEST * whole
    small, is_of_small = np.flatnonzero(is_small), is_small[of_face]
    if (
        not len(small)
        or lengths(area_vectors(solid.vertices[solid.faces[is_of_small]])).sum() > _MOST_AREA * solid.area
    ):
        return none
    measured = small[:_MOST_MEASURED]
    gaps = sizes[measured] * np.where(sizes[measured] < _SPECK * whole, _SPECK_GAP, _GAP)
    is_clear = _are_clear(solid.vertices, solid.faces[~is_of_small], low.T[measured], high.T[measured], gaps)
    is_small[small] = is_clear.mean() > 0.5
    is_small[measured] = is_clear
    is_crumb: Bools = is_small[of_vertex]
    return is_crumb


def find_crumbs(mesh: Mesh, solid: Solid) -> Bools | None:
    """Return which faces of a mesh are the crumbs of its solid, or None if it has none."""
    if not len(points := solid.vertices[crumb_vertices(solid)] + solid.origin):
        return None
    within = _SAME_PLACE * solid.diagonal
    is_at_crumb = nearest_neighbours(points, mesh.vertices, 1, within)[0][:, 0] < within
    is_crumb = np.asarray(look_up(is_at_crumb, mesh.faces).all(axis=1))
    return is_crumb if is_crumb.any() and not is_crumb.all() else None


def _are_clear(vertices: Floats, faces: Ints, lows: Floats, highs: Floats, gaps: Floats) -> Bools:
    """Return for each box whether every face is surely more than its gap away, by the face's own box or plane."""
    a, b, c = look_up(np.ascontiguousarray(vertices[:, 0]), faces).T
    least, most, is_clear = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c), []
    for low, high, gap in zip(lows, highs, gaps, strict=True):
        checkpoint()
        near = vertices[faces[(least < high[0] + gap) & (most > low[0] - gap)]]
        near = near[((near.min(axis=1) < high + gap) & (near.max(axis=1) > low - gap)).all(axis=1)]
        normals = area_vectors(near)
        apart = np.abs(((near[:, 0] - (low + high) / 2) * normals).sum(axis=1)) - np.abs(normals) @ (high - low) / 2
        is_clear.append(bool((apart >= gap * lengths(normals)).all()))
    return np.array(is_clear)
