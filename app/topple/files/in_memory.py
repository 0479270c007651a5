"""Models that a Python caller hands over: arrays, named parts, and trimesh's meshes and scenes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from topple.common.choices import MILLIMETRES
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, Ints, concatenate_meshes
from topple.geometry.mesh import Mesh, Part, check_indices
from topple.geometry.transforms import transform_points

_REMEDY = (
    "Give a path, vertices of shape (n, 3) with whole-number faces of shape (m, 3), "
    "a dict of such pairs by name, or a trimesh Trimesh or Scene."
)
_TRIMESH_UNITS = {
    "microns": "um",
    "millimeters": "mm",
    "centimeters": "cm",
    "meters": "m",
    "inches": "in",
    "feet": "ft",
}


def mesh_from(model: Any) -> Mesh:
    """Return any of those as a mesh with z up. Only trimesh's objects can say what their units are."""
    units = getattr(model, "units", None)
    units = units if units in MILLIMETRES else _TRIMESH_UNITS.get(str(units))
    if hasattr(model, "graph") and hasattr(model, "geometry"):
        parts = _scene_parts(model)
    elif isinstance(model, Mapping):
        parts = [(str(name), _arrays(part)) for name, part in model.items()]
    else:
        return Mesh(*_arrays(model), units=units)
    if not parts:
        raise ToppleError(f"It has no part with triangles. {_REMEDY}")
    for _, (vertices, faces) in parts:  # Once they are joined, a wrong index would point into another part.
        check_indices(faces, len(vertices))
    named = tuple(Part(name, len(faces)) for name, (_, faces) in parts)
    return Mesh(*concatenate_meshes([arrays for _, arrays in parts]), named, units)


def _scene_parts(scene: Any) -> list[tuple[str, tuple[Floats, Ints]]]:
    """Return the name and the placed arrays of each node that has triangles."""
    parts = []
    for node in scene.graph.nodes_geometry:
        matrix, name = scene.graph[node]
        if hasattr(geometry := scene.geometry[name], "faces"):
            vertices, faces = _arrays(geometry)
            is_mirrored = np.linalg.det(matrix[:3, :3]) < 0
            parts.append((str(node), (transform_points(matrix, vertices), faces[:, ::-1] if is_mirrored else faces)))
    return parts


def _arrays(model: Any) -> tuple[Floats, Ints]:
    try:
        points, triangles = (model.vertices, model.faces) if hasattr(model, "faces") else model
        vertices, faces = np.ascontiguousarray(points, float), np.asarray(triangles)
    except (TypeError, ValueError) as error:
        raise ToppleError(_REMEDY) from error
    if vertices.shape[1:] != (3,) or (faces.size and (faces.shape[1:] != (3,) or faces.dtype.kind not in "iu")):
        raise ToppleError(_REMEDY)
    return vertices, faces.astype(np.int64).reshape(-1, 3)
