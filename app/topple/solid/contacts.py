"""This finds which groups of faces touch or cross, however small the place where they do.

The faces are the leaves of a binary tree of bounding boxes, which is searched against itself. A branch is left as soon
as its two groups are known to be joined. Two triangles touch unless some axis separates them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Bools, Floats, Ints, connected_components, lengths, sum_rows_by_group

_BLOCK = 1 << 13
_GRID_BITS = 10
# The search ends after so many pairs of boxes. Only a thicket of long, slanting faces needs more.
_LEAST_WORK, _WORK_PER_FACE = 4_000_000, 30
_TRIANGLE_WORK = 10  # A pair of triangles costs as much as so many pairs of boxes.
_MIXED = -1


class _Level(NamedTuple):
    """One level of the tree. The children of node i are the nodes 2 i and 2 i + 1 of the level below."""

    low: Floats  # (3, n)
    high: Floats  # (3, n)
    group: Ints  # The group of all the node's faces, or `_MIXED`.


def join_touching(vertices: Floats, faces: Ints, group: Ints, gap: float) -> Ints:
    """Return a number from 0 for each group, which it shares with the groups that come within about `gap` of it.

    `group` numbers the group of each face from 0.
    """
    levels, order = _build_tree(vertices, faces, group, gap)
    joined: Ints = np.arange(group.max() + 1)
    work_left = _LEAST_WORK + _WORK_PER_FACE * len(faces)
    waiting: list[tuple[int, Ints]] = [(len(levels) - 1, np.zeros((2, 1), np.int32))]
    while waiting and work_left > 0 and joined.any():
        checkpoint()
        depth, pairs = waiting.pop()
        work_left -= pairs.shape[1]
        pairs = _may_touch(levels[depth], pairs, joined)
        if depth:
            children = np.hstack([2 * pairs + np.array([[a], [b]], np.int32) for a in (0, 1) for b in (0, 1)])
            children = children.compress(children[0] <= children[1], axis=1)
            waiting += [(depth - 1, children[:, at : at + _BLOCK]) for at in range(0, children.shape[1], _BLOCK)]
        else:
            work_left -= _TRIANGLE_WORK * pairs.shape[1]
            one, other = order[pairs]
            touch = _triangles_touch(vertices[faces[one]], vertices[faces[other]], gap)
            if touch.any():
                joined = connected_components(int(joined.max()) + 1, *joined[group[order[pairs[:, touch]]]])[joined]
    return joined


def _build_tree(vertices: Floats, faces: Ints, group: Ints, gap: float) -> tuple[list[_Level], Ints]:
    """Return the levels of the tree from the leaves up, and the face at each leaf. A group's faces stay together."""
    low, high = np.empty((2, 3, len(faces)), np.float32)
    for axis, column in enumerate(vertices.T.astype(np.float32)):
        checkpoint()
        a, b, c = column.take(faces.T)
        low[axis], high[axis] = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c) + gap
    middles = (low + high).T / 2
    place = np.argsort(np.argsort(_morton_codes(sum_rows_by_group(group, middles) / np.bincount(group)[:, None])))
    keys = place[group] << 3 * _GRID_BITS | _morton_codes(middles)
    checkpoint()
    order = np.argsort(keys)
    levels = [_Level(low.take(order, axis=1), high.take(order, axis=1), group[order])]
    while len(levels[-1].group) > 1:
        checkpoint()
        if len(levels[-1].group) % 2:  # The last node gets an empty box as its sibling.
            low, high, own = levels[-1]
            empty = np.full((3, 1), np.inf, np.float32)
            levels[-1] = _Level(np.hstack([low, empty]), np.hstack([high, -empty]), np.append(own, own[-1]))
        low, high, own = levels[-1]
        shared = np.where(own[::2] == own[1::2], own[::2], _MIXED)
        levels.append(_Level(np.minimum(low[:, ::2], low[:, 1::2]), np.maximum(high[:, ::2], high[:, 1::2]), shared))
    return levels, order


def _morton_codes(points: Floats) -> Ints:
    """Return the place of each point (n, 3) along a Z-order curve, on which neighbours mostly stay close."""
    steps = np.arange(1 << _GRID_BITS)
    spread = np.sum([(steps >> bit & 1) << 3 * bit for bit in range(_GRID_BITS)], axis=0)
    extent = max(float(np.ptp(column)) for column in points.T) or 1
    codes = np.zeros(len(points), np.int64)
    for axis, column in enumerate(points.T):
        checkpoint()
        codes |= spread.take(((column - column.min()) / extent * steps[-1]).astype(np.int32)) << axis
    return codes


def _may_touch(level: _Level, pairs: Ints, joined: Ints) -> Ints:
    """Return those pairs of nodes (2, n) whose boxes meet, and whose faces are not all joined already."""
    groups = level.group.take(pairs)
    one, other = joined.take(groups)
    kept = (one != other) | (groups == _MIXED).any(axis=0)
    for low, high in zip(level.low, level.high, strict=True):
        kept &= (low.take(pairs) <= high.take(pairs[::-1])).all(axis=0)
    return pairs.compress(kept, axis=1)


def _triangles_touch(one: Floats, other: Floats, gap: float) -> Bools:
    """Return for which pairs of triangles, each (n, 3, 3), no axis shows more than `gap` between the two."""
    touch = np.ones(len(one), bool)
    for axes in _separating_axes(one, other, touch):
        a, b = (np.einsum("nki,ni->kn", triangles[touch], axes, order="C") for triangles in (one, other))
        touch[touch] = np.maximum(a.min(axis=0) - b.max(axis=0), b.min(axis=0) - a.max(axis=0)) <= gap * lengths(axes)
        if not touch.any():
            break
    return touch


def _separating_axes(one: Floats, other: Floats, undecided: Bools) -> Iterator[Floats]:
    """Yield each axis that could separate two triangles, for the pairs that are `undecided` at that moment."""
    sides = [[corners[:, k] - corners[:, k - 1] for k in range(3)] for corners in (one, other)]
    normals = [np.cross(own[0], own[1]) for own in sides]
    for normal in normals:
        yield normal[undecided]
    across = [(a, b) for a in sides[0] for b in sides[1]]
    in_plane = [(normal, side) for normal, own in zip(normals, sides, strict=True) for side in own]
    for a, b in across + in_plane:
        yield np.cross(a[undecided], b[undecided])
