"""Converts a scene that ufbx has loaded into nodes and shapes. This runs in the child process."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from topple.common.choices import MILLIMETRES, UP_AXES
from topple.files.omissions import left_out
from topple.files.refusals import MAX_DEPTH, all_hidden, unsupported
from topple.files.scene import Node, Shape
from topple.geometry.appearance import Appearance
from topple.geometry.arrays import Floats
from topple.geometry.mesh import check_triangle_count
from topple.geometry.rig import Binding
from topple.geometry.triangulation import triangulate

T = TypeVar("T")
_FBX_AXES = ("x", "-x", "y", "-y", "z", "-z")
_STEPS_PER_SPAN = 16  # A circle has four spans or more, and with 64 sides it keeps 99.8% of its area.
_STEPS_PER_SURFACE = 256  # Each way. Past this the spans are short, and take fewer steps each.
LOAD_OPTIONS = {"ignore_embedded": True, "node_depth_limit": MAX_DEPTH}
Binder = Callable[[Any, Any, Shape], Binding]  # Takes a node, its mesh or else None, and their shape.
Painter = Callable[[Any, Any], Appearance]  # Takes a node and its mesh.
_never_freed: list[object] = []


def keep_alive(value: T) -> T:
    """Return the value, which is then never freed, because ufbx 0.0.5 crashes when its objects are."""
    _never_freed.append(value)
    return value


def as_list(items: Any) -> list[Any]:
    """Return the items of a ufbx list."""
    return keep_alive(list(keep_alive(items)))


def scene_nodes(
    scene: Any, binder: Binder | None = None, painter: Painter | None = None
) -> tuple[list[Node], dict[str, Any]]:
    """Return a node for each visible surface, and the other fields of their mesh."""
    settings, hidden = keep_alive(scene.settings), _hidden_nodes(scene)
    units, scale = unit_and_scale(scene)

    def instances(*kinds: Any) -> list[tuple[Any, Any]]:
        return [(node, each) for kind in kinds for each in as_list(kind) for node in as_list(each.instances)]

    meshes, nurbs = instances(scene.meshes), instances(scene.nurbs_surfaces)
    unread = instances(scene.nurbs_trim_surfaces, scene.procedural_geometries)
    hidden_count = len({node.typed_id for node, _ in meshes + nurbs + unread} & hidden)
    meshes, nurbs, unread = (
        [pair for pair in pairs if pair[0].typed_id not in hidden] for pairs in (meshes, nurbs, unread)
    )
    faceless = sum(not mesh.num_triangles for _, mesh in meshes)
    check_triangle_count(sum(mesh.num_triangles for _, mesh in meshes))
    placed = [(node, mesh, _mesh_shape(mesh)) for node, mesh in meshes if mesh.num_triangles]
    placed += [(node, None, _nurbs_shape(surface)) for node, surface in nurbs]
    if not placed and unread:
        raise unsupported("trimmed NURBS or procedural surfaces", "convert them to polygons and export it again")
    if not placed and hidden_count:
        raise all_hidden()
    nodes = []
    for node, mesh, shape in sorted(placed, key=lambda each: each[0].typed_id):
        matrix = as_matrix(node.geometry_to_world) if mesh is None or mesh.skinned_is_local else np.eye(4)
        matrix[:3] *= scale
        bound = replace(shape, binding=binder(node, mesh, shape)) if binder else shape
        if painter and mesh is not None:
            bound = replace(bound, appearance=painter(node, mesh))
        nodes.append(Node(node.name, matrix, [bound], outer_names=_outer_names(node)))
    notes = (
        *left_out("Trimmed NURBS and procedural surfaces", len(unread)),
        *(["Its NURBS surfaces are cut into triangles, without any skin or blend shape."] if nurbs else []),
        *left_out("Hidden objects", hidden_count),
        *left_out("Curves", len(instances(scene.nurbs_curves, scene.line_curves))),
        *left_out("Meshes with no faces", faceless),
    )
    up = dict(enumerate(_FBX_AXES)).get(int(settings.axes.up))
    confidence = "uncertain" if unread else "exact"
    return nodes, {
        "units": units,
        "up": up or "y",
        "up_declared": up in UP_AXES,
        "notes": notes,
        "confidence": confidence,
    }


def unit_and_scale(scene: Any) -> tuple[str, float]:
    """Return the scene's unit and 1 or, if Topple has no name for it, "mm" and the factor that gives millimetres."""
    size = keep_alive(scene.settings).unit_meters * 1000
    return next(((name, 1) for name, mm in MILLIMETRES.items() if abs(mm / size - 1) < 1e-6), ("mm", size))


def as_matrix(columns: Any) -> Floats:
    """Return a ufbx matrix as a 4 x 4 array."""
    return np.vstack([np.array(columns).T, [0, 0, 0, 1]])


def _outer_names(node: Any) -> tuple[str, ...]:
    names = list[str]()
    while (node := keep_alive(node.parent)) is not None:
        names[:0] = [node.name] if node.name else []
    return tuple(names)


def _hidden_nodes(scene: Any) -> set[int]:
    """Return the ids of the nodes that are hidden: themselves, by their layer, or by a parent that they follow."""
    layers = [layer for layer in as_list(scene.display_layers) if not layer.visible]
    hidden = {node.typed_id for layer in layers for node in as_list(layer.nodes)}
    for node in sorted(as_list(scene.nodes), key=lambda each: each.node_depth):
        follows = keep_alive(node.parent) is not None and keep_alive(node.props).find_int("Visibility Inheritance", 1)
        if not node.visible or (follows and node.parent.typed_id in hidden):
            hidden.add(node.typed_id)
    return hidden


def _mesh_shape(mesh: Any) -> Shape:
    """Return the triangles of a ufbx mesh, posed by its skin."""
    posed = keep_alive(mesh.skinned_position)
    points, corners, polygons = (np.array(list(keep_alive(each))) for each in (posed.values, posed.indices, mesh.faces))
    return Shape(points, triangulate(points, corners, polygons[:, 1]))


def _nurbs_shape(surface: Any) -> Shape:
    """Return the triangles of a NURBS surface, sampled on a grid. ufbx's own tessellator has no Python binding."""
    bases = keep_alive((surface.basis_u, surface.basis_v))
    if not all(basis.valid for basis in bases):
        raise unsupported("a NURBS surface with faulty knots", "convert it to polygons and export it again")
    us, vs = map(_sample_parameters, bases)
    check_triangle_count(2 * (len(us) - 1) * (len(vs) - 1))
    points = np.array([surface.evaluate(u, v).position for u in us.tolist() for v in vs.tolist()])
    grid = np.arange(len(points)).reshape(len(us), len(vs))
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1).reshape(-1, 4)
    faces = quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return Shape(points, faces[:, ::-1] if surface.flip_normals else faces)


def _sample_parameters(basis: Any) -> Floats:
    """Return the parameters at which to sample one direction of a surface. They include every knot."""
    knots = np.array(as_list(basis.spans))
    spans = len(knots) - 1
    steps = min(_STEPS_PER_SPAN, max(2, _STEPS_PER_SURFACE // spans))
    samples: Floats = np.interp(np.arange(spans * steps + 1) / steps, np.arange(len(knots)), knots)
    return samples
