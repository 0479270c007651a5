"""Defines the scene graph that several formats share, and flattens it into one mesh."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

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
    """Triangles in a node's coordinates. A negative shape is subtracted from the others."""

    vertices: Floats
    faces: Ints
    name: str = ""
    negative: bool = False

    def __post_init__(self) -> None:
        check_indices(self.faces, len(self.vertices))


@dataclass(frozen=True, eq=False)
class Node:
    """A scene graph node, which may be the child of many. Its shapes with the same name make one part."""

    name: str = ""
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    shapes: Sequence[Shape] = ()
    children: Sequence["Node"] = ()
    negative: bool = False


class _Counts(NamedTuple):
    """The size of a subtree once every shared node in it is expanded."""

    triangles: int
    vertices: int
    instances: int
    levels: int


class _Instance(NamedTuple):
    """One occurrence of a node, with the world matrix, name and sign that it inherits."""

    node: Node
    matrix: Floats
    name: str
    negative: bool


def memoize_nodes(build: Callable[[K, Callable[[K], Node]], Node]) -> Callable[[K], Node]:
    """Return a function from a key to its node, which builds each node once and refuses cycles.

    `build(key, get)` makes one node, and calls `get` for each of its children.
    """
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


def flatten(roots: Sequence[Node], **mesh_fields: Any) -> Mesh:
    """Return one mesh of all the shapes under `roots`, in world coordinates.

    Negative shapes are marked to be cut from the other shapes under the same root. `mesh_fields` go to `Mesh`.
    """
    triangles, points, instances, _ = _count_subtree(Node(children=roots), {}, 0)
    check_triangle_count(triangles)
    check_bytes(points * 24)
    if instances > MAX_INSTANCES:
        raise ToppleError(f"It places {instances:,} objects, past the limit of {MAX_INSTANCES:,}; join them first.")
    vertices, faces = np.empty((points, 3)), np.empty((triangles, 3), np.int32)
    parts: list[Part] = []
    points = triangles = 0
    for group, root in enumerate(roots):
        for node, matrix, name, negative in _walk_instances(root, np.eye(4), "", False):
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
    return Mesh(vertices, faces, tuple(parts), **mesh_fields)


def _count_subtree(node: Node, known: dict[Node, _Counts], depth: int) -> _Counts:
    """Return the counts for a node and all below it. `known` saves visiting a shared node twice."""
    check_depth(depth)
    if node not in known:
        below = [_count_subtree(child, known, depth + 1) for child in node.children]
        known[node] = _Counts(
            triangles=sum(len(shape.faces) for shape in node.shapes) + sum(each.triangles for each in below),
            vertices=sum(len(shape.vertices) for shape in node.shapes) + sum(each.vertices for each in below),
            instances=1 + sum(each.instances for each in below),
            levels=1 + max((each.levels for each in below), default=0),
        )
        check_depth(known[node].levels)
    return known[node]


def _walk_instances(node: Node, parent_matrix: Floats, name: str, negative: bool) -> Iterator[_Instance]:
    """Yield a node and each of its descendants, depth first, once for each time that it is placed."""
    matrix, name, negative = parent_matrix @ node.matrix, node.name or name, negative or node.negative
    yield _Instance(node, matrix, name, negative)
    for child in node.children:
        yield from _walk_instances(child, matrix, name, negative)


def strip_faces(strips: Ints) -> Ints:
    """Return the triangles (m, 3) of triangle strips that are separated by -1, all wound the same way."""
    place = np.arange(len(strips))
    odd = (place - np.maximum.accumulate(np.where(strips < 0, place + 1, 0)))[:-2] % 2 == 1
    faces = np.column_stack([strips[:-2], strips[1:-1], strips[2:]])
    faces[odd] = faces[odd, ::-1]
    return faces.compress((faces >= 0).all(axis=1), axis=0)


def fan_faces(fan: Ints) -> Ints:
    """Return the triangles (m, 3) of a triangle fan."""
    return np.column_stack([np.repeat(fan[:1], len(fan[2:])), fan[1:-1], fan[2:]])


def skin_points(points: Floats, joints: Ints, weights: Floats, matrices: Floats) -> Floats:
    """Return points (n, 3) posed by linear blend skinning.

    `joints` and `weights` are (n, k), and `joints` index the 4 x 4 `matrices`. A point with no weight stays put.
    """
    totals = weights.sum(axis=1, keepdims=True)
    shares = weights / np.where(totals > 0, totals, 1)
    posed: Floats = points * (totals <= 0)
    for joint, share in zip(joints.T, shares.T, strict=True):
        own = matrices[np.where(share > 0, joint, 0)]
        posed = posed + share[:, None] * (np.einsum("nij,nj->ni", own[:, :3, :3], points) + own[:, :3, 3])
    return posed
