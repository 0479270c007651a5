"""Defines the scene graph that several formats share, and flattens it into one mesh."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from topple.common.progress import checkpoint
from topple.files.refusals import check_bytes, check_depth, check_instances
from topple.geometry.appearance import Appearance
from topple.geometry.arrays import Floats, Ints
from topple.geometry.mesh import Mesh, Part, check_indices, check_triangle_count
from topple.geometry.rig import Binding
from topple.geometry.transforms import transform_points

K = TypeVar("K", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Shape:
    """Triangles in a node's coordinates. A negative shape is subtracted from the others."""

    vertices: Floats
    faces: Ints
    name: str = ""
    negative: bool = False
    material: str = ""  # Shapes that differ in it are never one part.
    binding: Binding | None = None  # How its vertices move, if it is read to be posed.
    appearance: Appearance | None = None  # If it is read to be drawn.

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
    outer_names: tuple[str, ...] = ()  # Of the nodes around it that have been merged into it.


class _Subtree(NamedTuple):
    """A node without the descendants that add nothing, and its size once every shared node in it is expanded."""

    node: Node
    triangles: int
    vertices: int
    instances: int  # Of nodes that have shapes.


class _Instance(NamedTuple):
    """One occurrence of a node, with the world matrix, names and sign that it inherits."""

    node: Node
    matrix: Floats
    names: tuple[str, ...]  # From the root's to its own, without the empty ones.
    negative: bool


def memoize_nodes(build: Callable[[K, Callable[[K], Node]], Node]) -> Callable[[K], Node]:
    """Return a function from a key to its node, which builds each node once and refuses cycles and deep nesting.

    `build(key, get)` makes one node, and calls `get` for each of its children.
    """
    built: dict[K, Node] = {}
    heights: dict[K, int] = {}  # In levels, from a node down to its deepest descendant.
    tallest_child = [0]  # For the scene, and for each node that is being built.

    def get(key: K) -> Node:
        if key not in built:
            checkpoint()
            check_depth(len(tallest_child))
            tallest_child.append(0)
            built[key] = build(key, get)
            heights[key] = tallest_child.pop() + 1
            check_depth(heights[key])
        tallest_child[-1] = max(tallest_child[-1], heights[key])
        return built[key]

    return get


def flatten(roots: Sequence[Node], **mesh_fields: Any) -> Mesh:
    """Return one mesh of all the shapes under `roots`, in world coordinates.

    Negative shapes are marked to be cut from the other shapes under the same root. `mesh_fields` go to `Mesh`.
    """
    known: dict[Node, _Subtree] = {}
    _, triangles, points, instances = _prune(Node(children=roots), known)
    check_triangle_count(triangles)
    check_bytes(points * 24)
    check_instances(instances)
    vertices, faces = np.empty((points, 3)), np.empty((triangles, 3), np.int32)
    parts: list[Part] = []
    points = triangles = 0
    for group, root in enumerate(roots):
        for node, matrix, names, negative in _walk_instances(known[root].node, np.eye(4), (), False):
            mirrored = np.linalg.det(matrix[:3, :3]) < 0
            for index, shape in enumerate(node.shapes):
                checkpoint()
                vertices[points : points + len(shape.vertices)] = transform_points(matrix, shape.vertices)
                count = len(shape.faces)
                faces[triangles : triangles + count] = shape.faces[:, :: -1 if mirrored else 1] + points
                points, triangles = points + len(shape.vertices), triangles + count
                name = shape.name or (names[-1] if names else "")
                part = Part(name, 0, negative or shape.negative, group, assemblies=names if shape.name else names[:-1])
                is_alike = index and node.shapes[index - 1].material == shape.material
                if is_alike and (parts[-1].name, parts[-1].negative) == (part.name, part.negative):
                    count += parts.pop().count
                parts.append(replace(part, count=count))
    return Mesh(vertices, faces, tuple(parts), **mesh_fields)


def joined_binding(roots: Sequence[Node]) -> Binding:
    """Return the bindings of the shapes under `roots`, in the order in which `flatten` takes their vertices."""
    instances = _walk_instances(_prune(Node(children=roots), {}).node, np.eye(4), (), False)
    return Binding.joined([shape.binding for each in instances for shape in each.node.shapes if shape.binding])


def joined_appearance(roots: Sequence[Node]) -> Appearance:
    """Return the appearance of the shapes under `roots`, with faces and corners in the order that `flatten` gives."""
    pieces, known = [], dict[Node, _Subtree]()
    for root in roots:
        for node, matrix, _, _ in _walk_instances(_prune(root, known).node, np.eye(4), (), False):
            own = [shape.appearance or Appearance.plain(len(shape.faces)) for shape in node.shapes]
            pieces += [each.flipped() for each in own] if np.linalg.det(matrix[:3, :3]) < 0 else own
    return Appearance.joined(pieces)


def count_triangles(node: Node) -> int:
    """Return how many triangles a node and its descendants place."""
    return _prune(node, {}).triangles


def _prune(node: Node, known: dict[Node, _Subtree]) -> _Subtree:
    """Return a node's subtree without empty branches, and with each chain of single children made one node.

    What is left has at most two nodes for each placed object. `known` saves visiting a shared node twice.
    """
    if node not in known:
        checkpoint()
        below = []
        for child in node.children:
            if (subtree := _prune(child, known)).instances:
                below.append(subtree)
        if len(below) == 1 and not node.shapes:
            only = below[0].node
            name, negative = only.name or node.name, only.negative or node.negative
            outer = (node.name, *only.outer_names) if node.name and only.name else only.outer_names
            pruned = replace(only, name=name, matrix=node.matrix @ only.matrix, negative=negative, outer_names=outer)
        else:
            pruned = replace(node, children=[each.node for each in below])
        known[node] = _Subtree(
            pruned,
            triangles=sum(len(shape.faces) for shape in node.shapes) + sum(each.triangles for each in below),
            vertices=sum(len(shape.vertices) for shape in node.shapes) + sum(each.vertices for each in below),
            instances=bool(node.shapes) + sum(each.instances for each in below),
        )
    return known[node]


def _walk_instances(node: Node, parent_matrix: Floats, names: tuple[str, ...], negative: bool) -> Iterator[_Instance]:
    """Yield a node and each of its descendants, depth first, once for each time that it is placed."""
    matrix, negative = parent_matrix @ node.matrix, negative or node.negative
    names += (*node.outer_names, node.name) if node.name else ()
    yield _Instance(node, matrix, names, negative)
    for child in node.children:
        yield from _walk_instances(child, matrix, names, negative)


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
