"""Reads COLLADA files. Only the shapes are read, so a broken material or a missing image does no harm."""

import math
from collections.abc import Callable
from functools import cache, reduce
from xml.etree.ElementTree import Element

import numpy as np

from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.files.collada_frames import Frame, declared_up
from topple.files.markup import parse_xml
from topple.files.omissions import UNPLACED, left_out
from topple.files.refusals import check_bytes, check_depth, damaged, unsupported
from topple.files.scene import Node, Shape, fan_faces, flatten, memoize_nodes, skin_points, strip_faces
from topple.files.text import parse_numbers
from topple.geometry.arrays import Floats, Ints, ragged_indices
from topple.geometry.mesh import Mesh, check_coordinates, check_indices
from topple.geometry.transforms import affine_matrix, horizontal_axes, rotation_matrix, transform_points
from topple.geometry.triangulation import triangulate

SURFACE_TAGS = ("triangles", "polylist", "polygons", "tristrips", "trifans")
_CURVE_PATHS = ("spline", "mesh/lines", "mesh/linestrips")
_ANIMATED = "It has animation clips, but only its rest pose is judged; export it as glTF or FBX to choose a pose."


def read_collada(data: bytes) -> Mesh:
    """Return the scene of a COLLADA file as one mesh, with its morphs and skins posed."""
    root = parse_xml(data)
    if root.get("version", "").startswith(("1.0", "1.1", "1.2", "1.3")):
        raise ToppleError("It is COLLADA from before version 1.4; export it again as a newer COLLADA, or as GLB.")
    return ColladaScene(root).mesh()


class ColladaScene:
    """A parsed COLLADA document, indexed so that its references can be followed.

    Shapes and matrices are converted to the frame of the whole document as they are read.
    """

    def __init__(self, root: Element) -> None:
        self._root = root
        self._ids = {(each.tag, each.attrib["id"]): each for each in root.iter() if "id" in each.attrib}
        self._parents = {child: parent for parent in root.iter() for child in parent}
        self._frame = Frame().within(root)
        self._geometry = cache(self._read_geometry)
        self._curves: set[Element] = set()
        self._unplaced = {each for each in root.iter("geometry") if each.find("mesh") is not None}

    def roots(self) -> list[Node]:
        """Return the top nodes of the default scene."""
        chosen = self._root.find("scene/instance_visual_scene")
        scene = self._root.find(".//visual_scene") if chosen is None else self._resolve(chosen, "visual_scene")
        if scene is None:
            return [Node(shapes=[self._geometry(each, self._frame)]) for each in self._root.iter("geometry")]
        get = memoize_nodes(self._build_node)
        return [get((each, self._frame)) for each in scene.findall("node")]

    def mesh(self) -> Mesh:
        """Return the default scene as one mesh. Units that Topple has no name for are scaled to millimetres."""
        nodes, size = self.roots(), self._frame.unit_mm
        units = next((name for name, mm in MILLIMETRES.items() if math.isclose(mm, size, rel_tol=1e-6)), None)
        return flatten(
            [Node("", np.diag([1 if units else size] * 3 + [1.0]), children=nodes)],
            units=units or "mm",
            up=self._frame.up,
            up_declared=declared_up(self._root) is not None,
            notes=(
                *left_out("Splines and sets of lines", len(self._curves)),
                *left_out(UNPLACED, len(self._unplaced)),
                *([] if self._root.find(".//animation//channel") is None else [_ANIMATED]),
            ),
        )

    def _frame_of(self, element: Element, inherited: Frame) -> Frame:
        """Return an element's frame: what it and the elements around it declare, or else that of what uses it."""
        around = []
        while element is not self._root:
            around.append(element)
            element = self._parents[element]
        return reduce(Frame.within, reversed(around), inherited)

    def _resolve(self, element: Element, *tags: str) -> Element:
        """Return the element, with one of `tags`, that an element's `url` or `source` attribute points to."""
        address = element.get("url") or element.attrib["source"]
        for tag in tags:
            if (found := self._ids.get((tag, address.removeprefix("#")))) is not None:
                return found
        raise damaged(f"it refers to {address[:80]!r}, which is not in the file")

    def _build_node(self, use: tuple[Element, Frame], get: Callable[[tuple[Element, Frame]], Node]) -> Node:
        """Convert a `<node>` element, with the frame that it inherits, to a Node. `get` does the same for a child."""
        node, frame = use[0], self._frame_of(*use)
        inner = node.findall("node") + [self._resolve(reference, "node") for reference in node.findall("instance_node")]
        shapes = [self._geometry(self._resolve(each, "geometry"), frame) for each in node.findall("instance_geometry")]
        shapes += [
            self._controller_shape(self._resolve(each, "controller"), each, frame)
            for each in node.findall("instance_controller")
        ]
        matrix = frame.transform_in(self._frame, _local_matrix(node))
        return Node(node.get("name") or node.get("id", ""), matrix, shapes, [get((each, frame)) for each in inner])

    def _read_geometry(self, geometry: Element, inherited: Frame) -> Shape:
        """Return the triangles of a `<geometry>` element, and count its curves. A spline gives an empty shape."""
        self._unplaced.discard(geometry)
        self._curves.update(each for path in _CURVE_PATHS for each in geometry.findall(path))
        if (mesh := geometry.find("mesh")) is None:
            if geometry.find("spline") is None:
                raise unsupported("geometry that is not a mesh")
            return Shape(np.zeros((0, 3)), np.zeros((0, 3), int))
        vertices = self._read_source(_find_input(mesh.findall("vertices")[0], "POSITION"))[:, :3]
        check_coordinates(vertices)
        vertices = transform_points(self._frame_of(geometry, inherited).matrix_to(self._frame), vertices)
        faces = [
            triangulate_surface(surface, [vertex_indices(each, surface) for each in surface.findall("p")], vertices)
            for surface in mesh
            if surface.tag in SURFACE_TAGS
        ]
        faces += [
            triangulate_with_holes(
                [vertex_indices(each, surface) for each in holed.findall("p") + holed.findall("h")], vertices
            )
            for surface in mesh.findall("polygons")
            for holed in surface.findall("ph")
        ]
        return Shape(vertices, np.concatenate([np.zeros((0, 3), int), *faces]))

    def _read_source(self, reference: Element) -> Floats:
        """Return the values (count, stride) of the `<source>` that an `<input>` refers to."""
        source = self._resolve(reference, "source")
        access = source.findall("technique_common/accessor")[0]
        start, count, stride = (
            int(access.get(name, default)) for name, default in (("offset", 0), ("count", 0), ("stride", 1))
        )
        return parse_floats(source.find("float_array"))[start : start + count * stride].reshape(count, stride)

    def _read_names(self, reference: Element) -> list[str]:
        """Return the names in the `<source>` that an `<input>` refers to."""
        source = self._resolve(reference, "source")
        return (source.findtext("Name_array") or source.findtext("IDREF_array") or "").split()

    def _controller_shape(self, target: Element, reference: Element, inherited: Frame, depth: int = 0) -> Shape:
        """Return the shape of a controller, or of the geometry under it. `reference` is the element that uses it."""
        check_depth(depth)
        if target.tag == "geometry":
            return self._geometry(target, inherited)
        frame = self._frame_of(target, inherited)
        control = (target.findall("skin") or target.findall("morph"))[0]
        shape = self._controller_shape(self._resolve(control, "geometry", "controller"), reference, frame, depth + 1)
        if control.tag == "morph":
            return Shape(self._morph_points(control, shape.vertices, frame), shape.faces)
        points = shape.vertices
        if (bind := control.find("bind_shape_matrix")) is not None:
            points = transform_points(frame.transform_in(self._frame, parse_floats(bind).reshape(4, 4)), points)
        to_node = np.linalg.pinv(self._world_matrix(self._parents[reference]))
        matrices = to_node @ self._joint_matrices(control, reference, frame)
        influences = self._influences(control.findall("vertex_weights")[0])
        return Shape(skin_points(points, *influences, matrices), shape.faces)

    def _morph_points(self, morph: Element, base: Floats, frame: Frame) -> Floats:
        """Return base + sum(weight * target) for a RELATIVE morph. A NORMALIZED one takes each weight off the base."""
        if (table := morph.find("targets[input]")) is None:
            return base
        names = self._read_names(_find_input(table, "MORPH_TARGET"))
        weights = self._read_source(_find_input(table, "MORPH_WEIGHT")).ravel()
        self._unplaced -= {self._ids.get(("geometry", name)) for name in names}
        points: Floats = base * (1 if morph.get("method") == "RELATIVE" else 1 - weights.sum())
        for name, weight in zip(names, weights, strict=False):
            if weight:
                target = self._geometry(self._ids["geometry", name], frame).vertices
                if target.shape != base.shape:
                    raise damaged("a morph target has more or fewer vertices than its mesh")
                points += weight * target
        return points

    def _joint_matrices(self, skin: Element, reference: Element, frame: Frame) -> Floats:
        """Return each joint's skinning matrix, followed by the identity, which the joint index -1 selects."""
        joints = skin.findall("joints")[0]
        names = self._read_names(_find_input(joints, "JOINT"))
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
        binds = frame.transform_in(self._frame, binds)
        return np.array(
            [*(self._world_matrix(known[n]) @ bind for n, bind in zip(names, binds, strict=True)), np.eye(4)]
        )

    def _influences(self, table: Element) -> tuple[Ints, Floats]:
        """Return each vertex's joint indices and weights, both (n, k) and padded with zeros."""
        counts = parse_floats(table.find("vcount")).astype(int)
        pairs = parse_floats(table.find("v")).astype(int).reshape(counts.sum(), index_stride(table))
        check_bytes(16 * len(counts) * int(counts.max()))
        joints, weights = np.zeros((len(counts), counts.max()), int), np.zeros((len(counts), counts.max()))
        joints[ragged_indices(counts)] = pairs[:, int(_find_input(table, "JOINT").attrib["offset"])]
        amounts = _find_input(table, "WEIGHT")
        weights[ragged_indices(counts)] = self._read_source(amounts)[pairs[:, int(amounts.attrib["offset"])], 0]
        return joints, weights

    def _world_matrix(self, node: Element, depth: int = 0) -> Floats:
        """Return the 4 x 4 matrix from a node's coordinates to the scene's."""
        check_depth(depth)
        own, parent = (
            self._frame_of(node, self._frame).transform_in(self._frame, _local_matrix(node)),
            self._parents[node],
        )
        return self._world_matrix(parent, depth + 1) @ own if parent.tag == "node" else own


def triangulate_surface(surface: Element, rings: list[Ints], vertices: Floats) -> Ints:
    """Return the triangles (m, 3) of a list of triangles, strips, fans, or polygons without holes."""
    corners = np.concatenate([np.zeros(0, int), *rings])
    check_indices(corners, len(vertices))
    if not rings or surface.tag == "triangles":
        return corners.reshape(-1, 3)
    if surface.tag in ("tristrips", "trifans"):
        return np.concatenate([(fan_faces if surface.tag == "trifans" else strip_faces)(ring) for ring in rings])
    counts = (
        parse_floats(surface.find("vcount")).astype(int)
        if surface.tag == "polylist"
        else np.array(list(map(len, rings)))
    )
    if counts.sum() != len(corners) or not ((counts >= 0) & (counts <= len(corners))).all():
        raise damaged("the sizes of its polygons do not add up")
    return triangulate(vertices, corners, counts)


def triangulate_with_holes(rings: list[Ints], vertices: Floats) -> Ints:
    """Return the triangles (m, 3) of the polygon `rings[0]` less the other rings, whichever way those wind."""
    from manifold3d import triangulate as clip_ears

    check_indices(np.concatenate(rings), len(vertices))
    outline, *holes = rings
    origin = vertices[outline[0]]

    def area_vector(ring: Ints) -> Floats:
        points = vertices[ring] - origin
        total: Floats = np.cross(points, np.roll(points, -1, axis=0)).sum(axis=0) / 2
        return total

    normal = area_vector(outline)
    if not (area := np.linalg.norm(normal)):
        return fan_faces(outline)
    rings = [outline, *(hole[::-1] if area_vector(hole) @ normal > 0 else hole for hole in holes if len(hole) > 2)]
    axes = horizontal_axes(-normal / area)
    faces = clip_ears([(vertices[ring] - origin) @ axes.T for ring in rings], allow_convex=False)
    return np.concatenate(rings)[np.asarray(faces, np.int64)]


def vertex_indices(indices: Element, surface: Element) -> Ints:
    """Return the vertex indices in one of a surface's index lists."""
    offset = int(_find_input(surface, "VERTEX").get("offset", 0))
    return parse_floats(indices).astype(np.int64)[offset :: index_stride(surface)]


def _local_matrix(node: Element) -> Floats:
    """Return the product of a node's own transform elements as a 4 x 4 matrix."""
    matrix = np.eye(4)
    for step in node:
        if step.tag == "matrix":
            matrix = matrix @ parse_floats(step).reshape(4, 4)
        elif step.tag == "translate":
            matrix = matrix @ affine_matrix(np.eye(3), parse_floats(step))
        elif step.tag == "scale":
            matrix = matrix @ np.diag([*parse_floats(step), 1])
        elif step.tag == "rotate" and (length := np.linalg.norm((turn := parse_floats(step))[:3])):
            matrix = matrix @ affine_matrix(rotation_matrix(turn[:3] / length, math.radians(turn[3])), np.zeros(3))
        elif step.tag == "skew" or (step.tag == "lookat" and node.find("instance_geometry") is not None):
            raise unsupported(f"a {step.tag} transform", "apply the transforms and export it again")
    return matrix


def _find_input(parent: Element, semantic: str) -> Element:
    return parent.findall(f"input[@semantic='{semantic}']")[0]


def index_stride(parent: Element) -> int:
    """Return how many indices each corner takes up in an element's index list."""
    return 1 + max(int(each.get("offset", 0)) for each in parent.findall("input"))


def parse_floats(element: Element | None) -> Floats:
    """Return the numbers in an element's text. Raises ToppleError if it is missing or holds anything else."""
    if element is None or (values := parse_numbers((element.text or "").encode())) is None:
        raise damaged("a list of numbers is missing, or has something else in it")
    return values.astype(float, copy=False)
