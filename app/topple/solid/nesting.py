"""Nesting decides which shells are inside out. One that faces inward inside another is a cavity, and stays."""

import numpy as np

from topple.geometry.arrays import Bools, Floats, ragged_indices, sort_with_order
from topple.solid.rays import crossings
from topple.solid.shells import ShellMesh

_MOST_PROBES, _PROBES_PER_SHELL = 8000, 48
_MOST_WIDE_OPEN = 32  # Hair and foliage have thousands of cards, which are neither containers nor cavities.


def find_inverted(mesh: ShellMesh, volumes: Floats, unsure: Bools, is_wide_open: Bools) -> tuple[Bools, Bools]:
    """Return two masks over the closed shells: those to turn round, and those that may or may not be cavities.

    `volumes` are signed, and `unsure` marks the shells whose faces disagreed much on which side is out. Of the shells
    that are wide open, only the largest may be nested; the rest must face outward.
    """
    may_nest = ~is_wide_open
    may_nest[np.argsort(-np.abs(volumes) * is_wide_open)[:_MOST_WIDE_OPEN]] = True
    turned, is_ambiguous = volumes < 0, np.zeros(len(volumes), bool)
    nested = mesh if may_nest.all() else mesh.only(may_nest)
    turned[may_nest], is_ambiguous[may_nest] = _judge_by_nesting(nested, volumes[may_nest], unsure[may_nest])
    return turned, is_ambiguous


def _judge_by_nesting(mesh: ShellMesh, volumes: Floats, unsure: Bools) -> tuple[Bools, Bools]:
    """Return the masks of `find_inverted`, for shells that may all lie inside one another.

    An outermost shell must face outward. If it was wholly inside out, so was everything in it. A shell is inside
    another if all the points probed on its surface are inside larger shells.
    """
    inverted = volumes < 0
    if len(volumes) == 1 or (not unsure.any() and (inverted.all() or not inverted.any())):
        return inverted, np.zeros(len(volumes), bool)
    vertices, faces, shell, areas, count = mesh.vertices, mesh.faces, mesh.shell, mesh.areas, len(volumes)
    each = int(np.clip(_MOST_PROBES // count, 2, _PROBES_PER_SHELL))
    _, order = sort_with_order(shell)
    totals = np.bincount(shell, areas, count)
    owner, place = ragged_indices(np.full(count, each))
    targets = np.cumsum(totals)[owner] - totals[owner] * (place + 0.5) / each
    chosen = order[np.searchsorted(np.cumsum(areas[order]), targets).clip(max=len(order) - 1)]
    weights = np.random.default_rng(0).dirichlet([1, 1, 1], len(chosen))
    probe, face, sign = crossings(vertices, faces, np.einsum("nk,nki->ni", weights, vertices[faces[chosen]]))
    larger = np.abs(volumes[shell[face]]) > np.abs(volumes[owner[probe]])
    pairs, pair = np.unique(probe[larger] * count + shell[face[larger]], return_inverse=True)
    probe, container = np.divmod(pairs[np.bincount(pair, sign[larger]) != 0], count)
    is_inner = np.bincount(owner[np.unique(probe)], minlength=count) == each
    by_size = np.argsort(np.abs(volumes[container]))
    root = np.arange(count)
    root[owner[probe[by_size]]] = container[by_size]  # The largest comes last, and stays.
    root = np.where(is_inner, root, np.arange(count))
    while not np.array_equal(root[root], root):
        root = root[root]
    return np.where(is_inner, inverted[root], inverted), is_inner & (unsure | unsure[root])
