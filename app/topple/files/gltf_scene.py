"""Converts the default scene of a glTF document into nodes and shapes, with skins and morph weights applied."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topple.files.gltf_data import Document, Json
from topple.files.omissions import UNPLACED, left_out
from topple.files.refusals import check_depth, check_instances, damaged, unsupported
from topple.files.scene import Node, Shape, fan_faces, flatten, memoize_nodes, skin_points, strip_faces
from topple.geometry.arrays import Floats, Ints, drop_unused_vertices
from topple.geometry.mesh import Mesh, check_indices
from topple.geometry.transforms import affine_matrix, quaternion_matrices

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
# A required extension with one of these in its name is understood, or has no bearing on the shape.
_ACCEPTED_EXTENSIONS = (
    "material",
    "texture",
    "light",
    "technique",
    "draco",
    "quantization",
    "meshopt",
    "instancing",
    "animation",
    "visibility",
    "audio",
    "VRM",
    "image",
)


class GltfScene:
    """The node hierarchy of a glTF document, with caches for the arrays and shapes that nodes share."""

    attribute_names: tuple[str, ...] = ("POSITION", "JOINTS", "WEIGHTS")  # How those that are read begin.

    def __init__(self, document: Document) -> None:
        self._document, self._item = document, document.item
        nodes: list[Json] = document.json.get("nodes", [])
        if not isinstance(nodes, list) or isinstance(document.json.get("meshes"), dict):
            raise unsupported("glTF version 1", "export it as glTF 2")
        self._parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", ())}
        self._array, self._shapes, self._world_matrix = (
            cache(document.array),
            cache(self._make_shapes),
            cache(self._compute_world_matrix),
        )

    def mesh(self) -> Mesh:
        """Return the default scene as one mesh, or all the meshes if the file has no nodes."""
        return flatten(self.roots, units="m", up="y", up_declared=True, notes=self._omissions(self._root_numbers))

    @cached_property
    def _root_numbers(self) -> list[int]:
        top = self._document.json
        for name in top.get("extensionsRequired", ()):
            if not any(word in name for word in _ACCEPTED_EXTENSIONS):
                raise unsupported(f"the extension {name[:60]}")
        if top.get("scenes"):
            return list(self._item("scenes", top.get("scene", 0)).get("nodes", []))
        return [index for index in range(len(top.get("nodes", ()))) if index not in self._parents]

    @cached_property
    def roots(self) -> list[Node]:
        nodes, top = list(map(memoize_nodes(self._build_node), self._root_numbers)), self._document.json
        if top.get("nodes"):
            return nodes
        return [Node(shapes=self._shapes(index, None, None)) for index in range(len(top.get("meshes", ())))]

    def _omissions(self, roots: list[int]) -> tuple[str, ...]:
        """Return the notes on what the file holds and the scene under `roots` does not give as triangles."""
        nodes, meshes = (self._document.json.get(kind, []) for kind in ("nodes", "meshes"))
        placing = {index: node["mesh"] for index, node in enumerate(nodes) if "mesh" in node}
        shown, reached = (self._descendants(roots, only_shown) & placing.keys() for only_shown in (True, False))
        in_scene = self._descendants(roots, False, with_coarser=True) & placing.keys()
        used = {placing[index] for index in shown} if nodes else range(len(meshes))
        lines = sum(not _is_surface(primitive) for index in used for primitive in meshes[index]["primitives"])
        unused = len(set(range(len(meshes))) - set(placing.values())) if nodes else 0
        return (
            *left_out("Hidden objects", len(reached - shown)),
            *left_out(UNPLACED, len(placing) - len(in_scene) + unused),
            *left_out("Sets of lines or points", lines),
        )

    def _descendants(self, roots: list[int], only_shown: bool, with_coarser: bool = False) -> set[int]:
        """Return the nodes under `roots`. `with_coarser` adds those that stand in for them at a distance."""
        found, waiting = set[int](), list(roots)
        while waiting:
            node = self._item("nodes", index := waiting.pop())
            if index not in found and (_is_visible(node) or not only_shown):
                found.add(index)
                waiting += node.get("children", ())
                if with_coarser:
                    waiting += node.get("extensions", {}).get("MSFT_lod", {}).get("ids", ())
        return found

    def _build_node(self, index: int, get: Callable[[int], Node]) -> Node:
        """Convert the glTF node at `index` to a Node. `get` does the same for a child."""
        node = self._item("nodes", index)
        extensions = node.get("extensions", {})
        if not _is_visible(node):
            return Node()
        children, name = [get(child) for child in node.get("children", ())], node.get("name")
        if "mesh" in node:
            name = name or self._item("meshes", node["mesh"]).get("name")
            instancing = extensions.get("EXT_mesh_gpu_instancing")
            matrices = self._instance_matrices(instancing["attributes"]) if instancing else [np.eye(4)]
            children[:0] = [Node("", matrix, self._shapes_of(index, matrix)) for matrix in matrices]
        return Node(str(name or ""), _local_matrix(node), children=children)

    def _shapes_of(self, index: int, instance: Floats) -> list[Shape]:
        """Return the shapes of a node that has a mesh, for one of its instances."""
        node = self._item("nodes", index)
        weights = tuple(node["weights"]) if "weights" in node else None
        return self._shapes(node["mesh"], weights, index if "skin" in node else None)

    def _instance_matrices(self, attributes: Json) -> list[Floats]:
        """Return the 4 x 4 matrix of each instance of EXT_mesh_gpu_instancing."""
        columns = {name.lower(): self._array(index) for name, index in attributes.items() if name[0] != "_"}
        check_instances(count := min(map(len, columns.values())))
        return [_local_matrix({name: rows[row] for name, rows in columns.items()}) for row in range(count)]

    def _compute_world_matrix(self, index: int, depth: int = 0) -> Floats:
        """Return the 4 x 4 matrix from a node's coordinates to the scene's."""
        check_depth(depth)
        own = _local_matrix(self._item("nodes", index))
        return self._world_matrix(self._parents[index], depth + 1) @ own if index in self._parents else own

    def _make_shapes(self, index: int, weights: tuple[float, ...] | None, skinned_node: int | None) -> list[Shape]:
        """Return a shape for each triangle primitive of a mesh, with its morph weights and skin applied."""
        mesh, shapes = self._item("meshes", index), []
        for primitive in surface_primitives(mesh):
            attributes, faces = self._read_primitive(primitive)
            self._document.reserve_bytes(attributes["POSITION"].size * 8 + faces.size * 4)
            points = attributes["POSITION"].astype(float).reshape(len(attributes["POSITION"]), 3)
            for weight, target in zip(weights or mesh.get("weights", ()), primitive.get("targets", ()), strict=False):
                if weight and "POSITION" in target:
                    points += float(weight) * self._array(target["POSITION"])
            if skinned_node is not None and "JOINTS_0" in attributes:
                points = self._apply_skin(points, attributes, skinned_node)
            check_indices(faces, len(points))
            shapes.append(Shape(*drop_unused_vertices(points, faces)))
        return shapes

    def _read_primitive(self, primitive: Json) -> tuple[dict[str, NDArray[Any]], Ints]:
        """Return a primitive's attributes by name, and its triangles (m, 3)."""
        if "KHR_draco_mesh_compression" in primitive.get("extensions", ()):
            attributes, faces = self._document.decode_draco(primitive, self.attribute_names)
            return attributes, faces.astype(np.int64)
        attributes = {
            name: self._array(index)
            for name, index in primitive["attributes"].items()
            if name.startswith(self.attribute_names)
        }
        if not self._item("accessors", primitive["attributes"]["POSITION"]).keys() & {"bufferView", "sparse"}:
            raise unsupported("positions that are stored by an extension")
        if "indices" in primitive:
            order = self._array(primitive["indices"]).ravel().astype(np.int64)
        else:
            order = np.arange(len(attributes["POSITION"]))
        mode = primitive.get("mode", _TRIANGLES)
        if mode == _TRIANGLES:
            return attributes, order[: len(order) // 3 * 3].reshape(-1, 3)
        return attributes, {_STRIP: strip_faces, _FAN: fan_faces}[mode](order)

    def _apply_skin(self, points: Floats, attributes: dict[str, NDArray[Any]], node: int) -> Floats:
        """Return the points posed by a node's skin, in that node's coordinates.

        The joints alone place a skin, so the node's own transform, which flattening will apply, is undone here.
        """
        joints, weights, nodes, binds = self._read_skin(attributes, node)
        matrices = np.array([self._world_matrix(joint) for joint in nodes.tolist()]) @ binds
        return skin_points(points, joints, weights, np.linalg.pinv(self._world_matrix(node)) @ matrices)

    def _read_skin(self, attributes: dict[str, NDArray[Any]], node: int) -> tuple[Ints, Floats, Ints, Floats]:
        """Return each vertex's joints and weights, and each joint's node and inverse bind matrix."""
        skin = self._item("skins", self._item("nodes", node)["skin"])
        nodes = np.array(skin["joints"], int)
        binds = np.tile(np.eye(4), (len(nodes), 1, 1))
        if "inverseBindMatrices" in skin:
            binds = binds @ self._array(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[: len(nodes)].transpose(0, 2, 1)
        sets = [name.removeprefix("JOINTS") for name in attributes if name.startswith("JOINTS")]
        joints, weights = (np.hstack([attributes[kind + n] for n in sets]) for kind in ("JOINTS", "WEIGHTS"))
        return joints.astype(int), weights.astype(float), nodes, binds


def _is_visible(node: Json) -> bool:
    """Return whether a node is shown, if its parent is."""
    return bool(node.get("extensions", {}).get("KHR_node_visibility", {}).get("visible", True))


def surface_primitives(mesh: Json) -> list[Json]:
    """Return the primitives of a mesh that have triangles."""
    return [each for each in mesh["primitives"] if _is_surface(each) and "POSITION" in each["attributes"]]


def _is_surface(primitive: Json) -> bool:
    """Return whether a primitive is made of triangles, and not of lines or points."""
    return bool(primitive.get("mode", _TRIANGLES) >= _TRIANGLES)


def _local_matrix(node: Json) -> Floats:
    """Return a node's own 4 x 4 matrix, from its `matrix` or its translation, rotation and scale."""
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    quaternion = np.array(node.get("rotation", (0, 0, 0, 1)), float)
    if not np.linalg.norm(quaternion):
        raise damaged("a node's rotation is zero")
    rotation = quaternion_matrices(quaternion[None])[0] if "rotation" in node else np.eye(3)
    return affine_matrix(rotation * np.array(node.get("scale", (1, 1, 1)), float), node.get("translation", (0, 0, 0)))
