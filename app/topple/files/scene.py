"""A hierarchy of placed shapes, as several formats have, and its flattening into one mesh."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.refusals import MAX_INSTANCES, check_bytes, check_depth
from topple.geometry.arrays import Floats, Ints
from topple.geometry.mesh import Mesh, Part, check_indices, check_triangle_count
from topple.geometry.transforms import transform_points

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Shape:
    vertices: Floats
    faces: Ints
    name: str = ""
    negative: bool = False

    def __post_init__(self) -> None:
        check_indices(self.faces, len(self.vertices))


@dataclass(frozen=True, eq=False)
class Node:
    """May be the child of many nodes. Its shapes with one name make one part."""

    name: str = ""
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    shapes: Sequence[Shape] = ()
    children: Sequence["Node"] = ()
    negative: bool = False


def built_once(build: Callable[[K, Callable[[K], Node]], Node]) -> Callable[[K], Node]:
    """Turn a builder of nodes, which is handed the means to get children, into one that is safe to call."""
    built: dict[K, Node] = {}
    path: list[K] = []

    def get(key: K) -> Node:
        if key not in built:
            checkpoint()
            path.append(key)
            check_depth(len(path))
            built[key] = build(key, get)
            path.pop()
        return built[key]

    return get


def flatten(roots: Sequence[Node], **facts: Any) -> Mesh:
    """Negative shapes are cut from the other shapes under the same root. `facts` go to the mesh."""
    triangles, points, instances, _ = _totals(Node(children=roots), {}, 0)
    check_triangle_count(triangles)
    check_bytes(points * 24)
    if instances > MAX_INSTANCES:
        raise ToppleError(f"It places {instances:,} objects, past the limit of {MAX_INSTANCES:,}; join them first.")
    vertices, faces = np.empty((points, 3)), np.empty((triangles, 3), np.int32)
    parts: list[Part] = []
    points = triangles = 0
    for group, root in enumerate(roots):
        for node, matrix, name, negative in _placed(root, np.eye(4), "", False):
            mirrored = np.linalg.det(matrix[:3, :3]) < 0
            for index, shape in enumerate(node.shapes):
                checkpoint()
                vertices[points : points + len(shape.vertices)] = transform_points(matrix, shape.vertices)
                count = len(shape.faces)
                faces[triangles : triangles + count] = shape.faces[:, :: -1 if mirrored else 1] + points
                points, triangles = points + len(shape.vertices), triangles + count
                part = Part(shape.name or name, 0, negative or shape.negative, group)
                if index and (parts[-1].name, parts[-1].negative) == (part.name, part.negative):
                    count += parts.pop().count
                parts.append(Part(part.name, count, part.negative, group))
    return Mesh(vertices, faces, tuple(parts), **facts)


def _totals(node: Node, known: dict[Node, tuple[int, ...]], depth: int) -> tuple[int, ...]:
    """Triangles, vertices, instances and levels under a node, without visiting a shared node twice."""
    check_depth(depth)
    if node not in known:
        own = [(len(shape.faces), len(shape.vertices), 0, 0) for shape in node.shapes]
        below = [_totals(child, known, depth + 1) for child in node.children]
        *counts, levels = zip((0, 0, 1, 0), *own, *below, strict=True)
        known[node] = (*map(sum, counts), max(levels) + 1)
        check_depth(known[node][3])
    return known[node]


def _placed(node: Node, above: Floats, name: str, negative: bool) -> Iterator[tuple[Node, Floats, str, bool]]:
    matrix, name, negative = above @ node.matrix, node.name or name, negative or node.negative
    yield node, matrix, name, negative
    for child in node.children:
        yield from _placed(child, matrix, name, negative)


def strip_faces(strips: Ints) -> Ints:
    """The triangles of strips, which are parted by -1. Every second one is turned round."""
    place = np.arange(len(strips))
    odd = (place - np.maximum.accumulate(np.where(strips < 0, place + 1, 0)))[:-2] % 2 == 1
    faces = np.column_stack([strips[:-2], strips[1:-1], strips[2:]])
    faces[odd] = faces[odd, ::-1]
    return faces.compress((faces >= 0).all(axis=1), axis=0)


def fan_faces(fan: Ints) -> Ints:
    return np.column_stack([np.repeat(fan[:1], len(fan[2:])), fan[1:-1], fan[2:]])


def skinned(points: Floats, joints: Ints, weights: Floats, matrices: Floats) -> Floats:
    """Points (n, 3) blended between their joints' matrices; joints and weights are (n, k)."""
    totals = weights.sum(axis=1, keepdims=True)
    shares = weights / np.where(totals > 0, totals, 1)
    posed: Floats = points * (totals <= 0)
    for joint, share in zip(joints.T, shares.T, strict=True):
        own = matrices[np.where(share > 0, joint, 0)]
        posed = posed + share[:, None] * (np.einsum("nij,nj->ni", own[:, :3, :3], points) + own[:, :3, 3])
    return posed
