"""Reads FBX files with ufbx, in a child process."""

import numpy as np

from topple.common.choices import MILLIMETRES, UP_AXES
from topple.files.child_process import read_in_child_process
from topple.files.refusals import MAX_DEPTH
from topple.files.scene import Node, Shape, flatten
from topple.geometry.mesh import Mesh, check_triangle_count
from topple.geometry.triangulation import triangulate

_FBX_AXES = ("x", "-x", "y", "-y", "z", "-z")
_keep_alive: list[object] = []  # ufbx 0.0.5 crashes when its objects are freed, so they never are.


def read_fbx(data: bytes) -> Mesh:
    """Return the visible meshes of an FBX file, with skins posed, in the file's units and up axis."""
    return read_in_child_process(_parse_with_ufbx, data, format_name="FBX", library="ufbx")


def _parse_with_ufbx(data: bytes) -> Mesh:
    """Load the scene and return its visible meshes as one. This runs in the child process."""
    import ufbx

    limits = {"ignore_animation": True, "ignore_embedded": True, "node_depth_limit": MAX_DEPTH}
    scene = ufbx.load_memory(data, evaluate_skinning=True, **limits)
    _keep_alive.extend([scene, settings := scene.settings, nodes := list(scene.nodes)])
    size = settings.unit_meters * 1000
    units = next((name for name, mm in MILLIMETRES.items() if abs(mm / size - 1) < 1e-6), None)
    shown = [(node, node.mesh) for node in nodes if node.visible and node.mesh]
    _keep_alive.append(shown)
    check_triangle_count(sum(mesh.num_triangles for _, mesh in shown))
    placed = []
    for node, mesh in shown:
        _keep_alive.append(posed := mesh.skinned_position)
        _keep_alive.append(lists := (posed.values, posed.indices, mesh.faces))
        points, corners, polygons = (np.array(list(each)) for each in lists)
        matrix = np.eye(4)
        if mesh.skinned_is_local:
            matrix[:3] = np.array(node.geometry_to_world).T
        matrix[:3] *= 1 if units else size
        if len(polygons):
            placed.append(Node(node.name, matrix, [Shape(points, triangulate(points, corners, polygons[:, 1]))]))
    up = dict(enumerate(_FBX_AXES)).get(int(settings.axes.up))
    return flatten(placed, units=units or "mm", up=up or "y", up_declared=up in UP_AXES)
