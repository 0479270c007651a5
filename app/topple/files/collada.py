"""Reads COLLADA files. Only the shapes are read, so a broken material or a missing image does no harm."""

import math
from collections.abc import Callable
from functools import cache
from xml.etree.ElementTree import Element

import numpy as np

from topple.common.choices import MILLIMETRES
from topple.files.markup import parse_xml
from topple.files.refusals import check_bytes, check_depth, damaged, unsupported
from topple.files.scene import Node, Shape, fan_faces, flatten, memoize_nodes, skin_points, strip_faces
from topple.files.text import parse_numbers
from topple.geometry.arrays import Floats, Ints, ragged_indices
from topple.geometry.mesh import Mesh, check_coordinates, check_indices
from topple.geometry.transforms import affine_matrix, rotation_matrix, transform_points
from topple.geometry.triangulation import triangulate

_SURFACE_TAGS = ("triangles", "polylist", "polygons", "tristrips", "trifans")


def read_collada(data: bytes) -> Mesh:
    """Return the scene of a COLLADA file as one mesh, with its skins posed."""
    return _ColladaScene(parse_xml(data)).mesh()


class _ColladaScene:
    """A parsed COLLADA document, indexed so that its references can be followed."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._ids = {(each.tag, each.attrib["id"]): each for each in root.iter() if "id" in each.attrib}
        self._parents = {child: node for node in root.iter("node") for child in node.findall("node")}
        self._geometry = cache(self._read_geometry)

    def mesh(self) -> Mesh:
        """Return the default scene as one mesh. Units that Topple has no name for are scaled to millimetres."""
        chosen = self._root.find("scene/instance_visual_scene")
        scene = self._root.find(".//visual_scene") if chosen is None else self._resolve(chosen, "visual_scene")
        if scene is None:
            nodes = [Node(shapes=[self._geometry(each)]) for each in self._root.iter("geometry")]
        else:
            nodes = list(map(memoize_nodes(self._build_node), scene.findall("node")))
        unit = self._root.find("asset/unit")
        size = 1000 * float("1" if unit is None else unit.get("meter", "1").replace(",", "."))
        if not 0 < size < math.inf:
            raise damaged("its unit has no length")
        units = next((name for name, mm in MILLIMETRES.items() if math.isclose(mm, size, rel_tol=1e-6)), None)
        scale = np.diag([1 if units else size] * 3 + [1.0])
        up = self._root.findtext("asset/up_axis", "").strip().lower()[:1]
        up_declared = up in ("x", "y", "z")
        return flatten(
            [Node("", scale, children=nodes)],
            units=units or "mm",
            up=up if up_declared else "y",
            up_declared=up_declared,
        )

    def _resolve(self, element: Element, *tags: str) -> Element:
        """Return the element, with one of `tags`, that an element's `url` or `source` attribute points to."""
        address = element.get("url") or element.attrib["source"]
        for tag in tags:
            if (found := self._ids.get((tag, address.removeprefix("#")))) is not None:
                return found
        raise damaged(f"it refers to {address[:80]!r}, which is not in the file")

    def _build_node(self, node: Element, get: Callable[[Element], Node]) -> Node:
        """Convert a `<node>` element to a Node. `get` does the same for a child."""
        inner = node.findall("node") + [self._resolve(reference, "node") for reference in node.findall("instance_node")]
        shapes = [
            self._geometry(self._resolve(reference, "geometry")) for reference in node.findall("instance_geometry")
        ]
        shapes += [self._controller_shape(reference, node) for reference in node.findall("instance_controller")]
        return Node(node.get("name") or node.get("id", ""), _local_matrix(node), shapes, [get(each) for each in inner])

    def _read_geometry(self, geometry: Element) -> Shape:
        """Return the triangles of a `<geometry>` element. A spline gives an empty shape."""
        if (mesh := geometry.find("mesh")) is None:
            if geometry.find("spline") is None:
                raise unsupported("geometry that is not a mesh")
            return Shape(np.zeros((0, 3)), np.zeros((0, 3), int))
        vertices = self._read_source(_find_input(mesh.findall("vertices")[0], "POSITION"))[:, :3]
        check_coordinates(vertices)
        faces = [_triangulate_surface(each, vertices) for each in mesh if each.tag in _SURFACE_TAGS]
        return Shape(vertices, np.concatenate([np.zeros((0, 3), int), *faces]))

    def _read_source(self, reference: Element) -> Floats:
        """Return the values (count, stride) of the `<source>` that an `<input>` refers to."""
        source = self._resolve(reference, "source")
        access = source.findall("technique_common/accessor")[0]
        start, count, stride = (
            int(access.get(name, default)) for name, default in (("offset", 0), ("count", 0), ("stride", 1))
        )
        return _parse_floats(source.find("float_array"))[start : start + count * stride].reshape(count, stride)

    def _controller_shape(self, reference: Element, node: Element) -> Shape:
        """Return the shape of an `<instance_controller>`: a morph's base mesh, or a skin posed by its joints."""
        target, skin = self._resolve(reference, "controller"), None
        for depth in range(10**6):
            check_depth(depth)
            if target.tag == "geometry":
                break
            inner = (target.findall("skin") or target.findall("morph"))[0]
            target, skin = (
                self._resolve(inner, "geometry", "controller"),
                inner if inner.tag == "skin" else skin,
            )
        shape = self._geometry(target)
        if skin is None:
            return shape
        bind = skin.find("bind_shape_matrix")
        points = shape.vertices if bind is None else transform_points(_parse_floats(bind).reshape(4, 4), shape.vertices)
        matrices = np.linalg.pinv(self._world_matrix(node)) @ self._joint_matrices(skin, reference)
        return Shape(skin_points(points, *self._influences(skin.findall("vertex_weights")[0]), matrices), shape.faces)

    def _joint_matrices(self, skin: Element, reference: Element) -> Floats:
        """Return each joint's skinning matrix, followed by the identity, which the joint index -1 selects."""
        joints = skin.findall("joints")[0]
        source = self._resolve(_find_input(joints, "JOINT"), "source")
        names = (source.findtext("Name_array") or source.findtext("IDREF_array") or "").split()
        skeleton_roots = [
            self._ids.get(("node", (each.text or "").strip()[1:]), self._root) for each in reference.findall("skeleton")
        ]
        known = {
            each.get(key): each
            for top in [self._root, *skeleton_roots]
            for key in ("id", "sid")
            for each in top.iter("node")
        }
        binds = self._read_source(_find_input(joints, "INV_BIND_MATRIX")).reshape(-1, 4, 4)
        return np.array(
            [*(self._world_matrix(known[n]) @ bind for n, bind in zip(names, binds, strict=True)), np.eye(4)]
        )

    def _influences(self, table: Element) -> tuple[Ints, Floats]:
        """Return each vertex's joint indices and weights, both (n, k) and padded with zeros."""
        counts = _parse_floats(table.find("vcount")).astype(int)
        pairs = _parse_floats(table.find("v")).astype(int).reshape(counts.sum(), _stride(table))
        check_bytes(16 * len(counts) * int(counts.max()))
        joints, weights = np.zeros((len(counts), counts.max()), int), np.zeros((len(counts), counts.max()))
        joints[ragged_indices(counts)] = pairs[:, int(_find_input(table, "JOINT").attrib["offset"])]
        amounts = _find_input(table, "WEIGHT")
        weights[ragged_indices(counts)] = self._read_source(amounts)[pairs[:, int(amounts.attrib["offset"])], 0]
        return joints, weights

    def _world_matrix(self, node: Element, depth: int = 0) -> Floats:
        """Return the 4 x 4 matrix from a node's coordinates to the scene's."""
        check_depth(depth)
        return (
            self._world_matrix(self._parents[node], depth + 1) @ _local_matrix(node)
            if node in self._parents
            else _local_matrix(node)
        )


def _triangulate_surface(surface: Element, vertices: Floats) -> Ints:
    """Return the triangles (m, 3) of a list of triangles, polygons, strips or fans."""
    offset, stride = int(_find_input(surface, "VERTEX").get("offset", 0)), _stride(surface)
    lists = surface.findall("p")
    if surface.tag == "polygons":  # A hole runs against its polygon, so their triangles cancel.
        lists += surface.findall("ph/p") + surface.findall("ph/h")
    rings = [_parse_floats(each).astype(np.int64)[offset::stride] for each in lists]
    corners = np.concatenate([np.zeros(0, int), *rings])
    check_indices(corners, len(vertices))
    if not rings or surface.tag == "triangles":
        return corners.reshape(-1, 3)
    if surface.tag in ("tristrips", "trifans"):
        return np.concatenate([(fan_faces if surface.tag == "trifans" else strip_faces)(ring) for ring in rings])
    counts = (
        _parse_floats(surface.find("vcount")).astype(int)
        if surface.tag == "polylist"
        else np.array(list(map(len, rings)))
    )
    if counts.sum() != len(corners) or not ((counts >= 0) & (counts <= len(corners))).all():
        raise damaged("the sizes of its polygons do not add up")
    return triangulate(vertices, corners, counts)


def _local_matrix(node: Element) -> Floats:
    """Return the product of a node's own transform elements as a 4 x 4 matrix."""
    matrix = np.eye(4)
    for step in node:
        if step.tag == "matrix":
            matrix = matrix @ _parse_floats(step).reshape(4, 4)
        elif step.tag == "translate":
            matrix = matrix @ affine_matrix(np.eye(3), _parse_floats(step))
        elif step.tag == "scale":
            matrix = matrix @ np.diag([*_parse_floats(step), 1])
        elif step.tag == "rotate" and (length := np.linalg.norm((turn := _parse_floats(step))[:3])):
            matrix = matrix @ affine_matrix(rotation_matrix(turn[:3] / length, math.radians(turn[3])), np.zeros(3))
        elif step.tag == "skew" or (step.tag == "lookat" and node.find("instance_geometry") is not None):
            raise unsupported(f"a {step.tag} transform", "apply the transforms and export it again")
    return matrix


def _find_input(parent: Element, semantic: str) -> Element:
    return parent.findall(f"input[@semantic='{semantic}']")[0]


def _stride(parent: Element) -> int:
    """Return how many indices each corner takes up in an element's index list."""
    return 1 + max(int(each.get("offset", 0)) for each in parent.findall("input"))


def _parse_floats(element: Element | None) -> Floats:
    """Return the numbers in an element's text. Raises ToppleError if it is missing or holds anything else."""
    if element is None or (values := parse_numbers((element.text or "").encode())) is None:
        raise damaged("a list of numbers is missing, or has something else in it")
    return values.astype(float, copy=False)
