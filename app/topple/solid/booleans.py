"""Solids are converted to and from manifold3d's type, which does the boolean operations."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from manifold3d import Error, Manifold, Mesh64, OpType

from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, drop_unused_vertices, sort_with_order
from topple.solid.prisms import areas_and_volumes
from topple.solid.solid import Solid


def to_manifold(solid: Solid) -> Manifold:
    """Return the solid as a Manifold in the file's coordinates.

    From the largest shell down, each is added, or cut out if it is a cavity.
    """
    volumes = np.bincount(solid.shell, areas_and_volumes(solid.vertices, solid.faces)[1])
    shell, order = sort_with_order(solid.shell)
    faces = np.split(solid.faces[order], np.searchsorted(shell, np.arange(1, len(volumes))))
    whole = Manifold()
    for is_cavity, run in groupby(np.argsort(-np.abs(volumes)).tolist(), lambda index: volumes[index] < 0):
        checkpoint()
        shells = [_extract_submesh(solid.vertices, faces[i][:, :: -1 if is_cavity else 1]) for i in run]
        joined = union(from_arrays(vertices + solid.origin, own) for vertices, own in shells)
        whole = whole - joined if is_cavity else whole + joined
    return whole


def from_arrays(vertices: Floats, faces: Ints) -> Manifold:
    """Return the Manifold of a closed, outward-facing mesh. Raises ToppleError if manifold3d rejects it."""
    mesh = Mesh64(np.ascontiguousarray(vertices, float), np.ascontiguousarray(faces, np.uint64))
    if (made := Manifold(mesh)).status() != Error.NoError:
        raise ToppleError("Its surface is too tangled to cut or join; repair it in a mesh editor first.")
    return made


def to_arrays(manifold: Manifold) -> tuple[Floats, Ints]:
    """Return a Manifold's vertices (n, 3) and faces (m, 3)."""
    mesh = manifold.to_mesh64()
    return np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts).astype(np.int32)


def union(manifolds: Iterable[Manifold]) -> Manifold:
    """Return the boolean union of the manifolds."""
    return Manifold.batch_boolean(list(manifolds), OpType.Add)


def _extract_submesh(vertices: Floats, faces: Ints) -> tuple[Floats, Ints]:
    """Return only the vertices that the faces use, and the faces renumbered to match."""
    if faces.size * 20 > len(vertices):
        return drop_unused_vertices(vertices, faces)
    used, numbers = np.unique(faces, return_inverse=True)  # Costs by the shell, not by the model.
    return vertices[used], numbers.reshape(-1, 3)
