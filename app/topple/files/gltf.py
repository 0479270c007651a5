"""glTF and GLB: the default scene as a viewer shows it before any animation, in metres with y up."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from topple.files.gltf_data import Document, Json
from topple.files.refusals import MAX_INSTANCES, check_depth, damaged, unsupported
from topple.files.scene import Node, Shape, built_once, fan_faces, flatten, skinned, strip_faces
from topple.geometry.arrays import Floats, Ints, drop_unused_vertices
from topple.geometry.mesh import Mesh, check_indices
from topple.geometry.transforms import affine_matrix

_TRIANGLES, _STRIP, _FAN = 4, 5, 6
# A required extension with one of these in its name is understood, or has no bearing on the shape.
_HARMLESS = (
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
    "image",
)


def read_gltf(data: bytes, folder: Path | None = None) -> Mesh:
    return _Scene(Document(data, folder)).mesh()


class _Scene:
    def __init__(self, document: Document) -> None:
        self._document, self._item = document, document.item
        nodes: list[Json] = document.json.get("nodes", [])
        if not isinstance(nodes, list):
            raise unsupported("glTF version 1", "export it as glTF 2")
        self._parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", ())}
        self._array, self._shapes, self._world = (
            cache(document.array),
            cache(self._make_shapes),
            cache(self._place),
        )

    def mesh(self) -> Mesh:
        top = self._document.json
        for name in top.get("extensionsRequired", ()):
            if not any(word in name for word in _HARMLESS):
                raise unsupported(f"the extension {name[:60]}")
        if top.get("scenes"):
            roots = self._item("scenes", top.get("scene", 0)).get("nodes", [])
        else:
            roots = [index for index in range(len(top.get("nodes", ()))) if index not in self._parents]
        nodes = list(map(built_once(self._node), roots))
        if not top.get("nodes"):
            nodes = [Node(shapes=self._shapes(index, None, None)) for index in range(len(top.get("meshes", ())))]
        return flatten(nodes, units="m", up="y", up_declared=True)

    def _node(self, index: int, get: Callable[[int], Node]) -> Node:
        node = self._item("nodes", index)
        extensions = node.get("extensions", {})
        if not extensions.get("KHR_node_visibility", {}).get("visible", True):
            return Node()
        children, name = [get(child) for child in node.get("children", ())], node.get("name")
        if "mesh" in node:
            name = name or self._item("meshes", node["mesh"]).get("name")
            weights = tuple(node["weights"]) if "weights" in node else None
            shapes = self._shapes(node["mesh"], weights, index if "skin" in node else None)
            instancing = extensions.get("EXT_mesh_gpu_instancing")
            places = self._instances(instancing["attributes"]) if instancing else [np.eye(4)]
            children[:0] = [Node("", place, shapes) for place in places]
        return Node(str(name or ""), _matrix(node), children=children)

    def _instances(self, attributes: Json) -> list[Floats]:
        columns = {name.lower(): self._array(index) for name, index in attributes.items() if name[0] != "_"}
        count = min(*map(len, columns.values()), MAX_INSTANCES + 1)
        return [_matrix({name: rows[row] for name, rows in columns.items()}) for row in range(count)]

    def _place(self, index: int, depth: int = 0) -> Floats:
        check_depth(depth)
        own = _matrix(self._item("nodes", index))
        return self._world(self._parents[index], depth + 1) @ own if index in self._parents else own

    def _make_shapes(self, index: int, weights: tuple[float, ...] | None, skinned_node: int | None) -> list[Shape]:
        mesh, shapes = self._item("meshes", index), []
        for primitive in mesh["primitives"]:
            if primitive.get("mode", _TRIANGLES) < _TRIANGLES or "POSITION" not in primitive["attributes"]:
                continue
            attributes, faces = self._geometry(primitive)
            self._document.allow(attributes["POSITION"].size * 8 + faces.size * 4)
            points = attributes["POSITION"].astype(float).reshape(len(attributes["POSITION"]), 3)
            for weight, target in zip(weights or mesh.get("weights", ()), primitive.get("targets", ()), strict=False):
                if weight and "POSITION" in target:
                    points += weight * self._array(target["POSITION"])
            if skinned_node is not None and "JOINTS_0" in attributes:
                points = self._posed(points, attributes, skinned_node)
            check_indices(faces, len(points))
            shapes.append(Shape(*drop_unused_vertices(points, faces)))
        return shapes

    def _geometry(self, primitive: Json) -> tuple[dict[str, NDArray[Any]], Ints]:
        if "KHR_draco_mesh_compression" in primitive.get("extensions", ()):
            attributes, faces = self._document.draco(primitive)
            return attributes, faces.astype(np.int64)
        attributes = {
            name: self._array(index)
            for name, index in primitive["attributes"].items()
            if name.startswith(("POSITION", "JOINTS", "WEIGHTS"))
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

    def _posed(self, points: Floats, attributes: dict[str, NDArray[Any]], node: int) -> Floats:
        """The joints alone place a skin, so the node's own place, which flattening will add, is taken off."""
        skin = self._item("skins", self._item("nodes", node)["skin"])
        matrices = np.linalg.pinv(self._world(node)) @ np.array([self._world(joint) for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            binds = self._array(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[: len(matrices)]
            matrices = matrices @ binds.transpose(0, 2, 1)
        sets = [name.removeprefix("JOINTS") for name in attributes if name.startswith("JOINTS")]
        joints, weights = (np.hstack([attributes[kind + n] for n in sets]) for kind in ("JOINTS", "WEIGHTS"))
        return skinned(points, joints.astype(int), weights.astype(float), matrices)


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    quaternion = np.array(node.get("rotation", (0, 0, 0, 1)), float)
    if not (length := np.linalg.norm(quaternion)):
        raise damaged("a node's rotation is zero")
    x, y, z, w = quaternion / length
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    turn = np.eye(3) + 2 * w * cross + 2 * cross @ cross
    return affine_matrix(turn * np.array(node.get("scale", (1, 1, 1)), float), node.get("translation", (0, 0, 0)))
