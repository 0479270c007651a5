"""The shells of a mesh, which are the sets of triangles that hang together, and a mesh that has them as its parts."""

from dataclasses import dataclass, replace

import numpy as np

from topple.common.progress import checkpoint
from topple.geometry.arrays import Floats, Ints, connected_components, lengths, sum_by_group
from topple.geometry.mesh import Mesh, Part
from topple.solid.prisms import area_vectors
from topple.solid.rays import crossings
from topple.solid.weld import weld

MOST_SHELLS = 200  # Of one part. The smaller ones after these make one part together.
_MOST_CAVITIES = 2000
_BLOCK = 1 << 16
_SAME_SIZE = 1e-4  # Copies of a shell differ by less than this share, from the rounding of their coordinates.


@dataclass(frozen=True, eq=False)
class Shells:
    """A welded mesh, and the measurements of each of its shells. A shell lies in one part."""

    vertices: Floats
    faces: Ints  # In the mesh's order.
    of_face: Ints
    part: Ints
    low: Floats  # (shells, 3)
    high: Floats
    areas: Floats
    volumes: Floats  # Signed, and taken from the middle of the shell's box, so that an open one has roughly its own.


def find_shells(mesh: Mesh) -> Shells:
    """Return the shells of a mesh. Triangles of one part that share a corner are in the same shell."""
    checkpoint("Finding the shells")
    vertices, faces = weld(mesh.vertices, mesh.faces)
    part = mesh.part_of_face().astype(int)
    if len(mesh.parts) > 1:
        keys, corners = np.unique((part[:, None] * len(vertices) + faces).ravel(), return_inverse=True)
        vertices, faces = vertices[keys % len(vertices)], corners.reshape(-1, 3)
    of_vertex = connected_components(len(vertices), faces[:, :2].ravel(), faces[:, 1:].ravel())
    of_face, count = of_vertex[faces[:, 0]], int(of_vertex.max()) + 1
    low, high, part_of_shell = np.full((3, count), np.inf), np.full((3, count), -np.inf), np.empty(count, int)
    for axis in range(3):
        np.minimum.at(low[axis], of_vertex, vertices[:, axis])
        np.maximum.at(high[axis], of_vertex, vertices[:, axis])
    part_of_shell[of_face] = part
    centred, areas, volumes = vertices - (low + high).T[of_vertex] / 2, np.empty(len(faces)), np.empty(len(faces))
    for start in range(0, len(faces), _BLOCK):
        block = slice(start, start + _BLOCK)
        vectors = area_vectors(triangles := centred[faces[block]])
        areas[block], volumes[block] = lengths(vectors), np.einsum("ij,ij->i", vectors, triangles[:, 0]) / 3
    totals = (sum_by_group(of_face, each, count) for each in (areas, volumes))
    return Shells(vertices, faces, of_face, part_of_shell, low.T, high.T, *totals)


def split_shells(mesh: Mesh) -> Mesh:
    """Return the mesh with each shell as a part, from "Shell 1" for the largest. A cavity stays with its shell.

    Of several parts, one that is a single shell or negative keeps its name, and the others give "Leg: Shell 1".
    """
    shells = find_shells(mesh)
    host = cavity_hosts(shells)
    outer = np.flatnonzero(host == np.arange(len(host)))
    sizes = np.round(np.log(np.abs(shells.volumes[outer]) + 1e-300) / _SAME_SIZE)
    outer = outer[np.lexsort((*shells.low[outer].T[::-1], -sizes, shells.part[outer]))]
    owner = shells.part[outer]
    rank = np.arange(len(outer)) - np.searchsorted(owner, owner)
    rank[np.array([each.negative for each in mesh.parts])[owner]] = 0
    key = np.empty(len(host), int)
    key[outer] = owner * (MOST_SHELLS + 1) + rank.clip(max=MOST_SHELLS)
    of_face = key[host][shells.of_face]
    keys, counts = np.unique(of_face, return_counts=True)
    owners, ranks = np.divmod(keys, MOST_SHELLS + 1)
    is_split, parts = np.bincount(owners) > 1, list[Part]()
    for number, place, count in zip(owners.tolist(), ranks.tolist(), counts.tolist(), strict=True):
        whole, name = mesh.parts[number], f"Shell {place + 1}" if place < MOST_SHELLS else "Other shells"
        if len(mesh.parts) > 1:
            name = f"{whole.name}: {name}" if is_split[number] else whole.name
        parts.append(replace(whole, name=name, count=count, shell_of=whole.name))
    return mesh.rearranged(np.argsort(of_face, kind="stable"), parts)


def cavity_hosts(shells: Shells) -> Ints:
    """Return for each shell the smallest one of which it is a cavity, or else itself.

    A cavity faces the other way than the largest shell does, and lies within a shell of its own part that does not.
    """
    count, host = len(shells.volumes), np.arange(len(shells.volumes))
    volumes = shells.volumes * np.sign(shells.volumes[np.abs(shells.volumes).argmax()])
    hollows = np.argsort(volumes)[: min(_MOST_CAVITIES, int((volumes < 0).sum()))]
    if not len(hollows):
        return host
    corner = np.empty(count, int)
    corner[shells.of_face] = shells.faces[:, 0]
    probe, face, sign = crossings(shells.vertices, shells.faces, shells.vertices[corner[hollows]])
    pairs, pair = np.unique(hollows[probe] * count + shells.of_face[face], return_inverse=True)
    inner, outer = np.divmod(pairs[np.bincount(pair, sign, len(pairs)) != 0], count)
    is_within = ((shells.low[inner] >= shells.low[outer]) & (shells.high[inner] <= shells.high[outer])).all(axis=1)
    kept = np.flatnonzero(is_within & (volumes[outer] > -volumes[inner]) & (shells.part[inner] == shells.part[outer]))
    kept = kept[np.argsort(-volumes[outer[kept]])]
    host[inner[kept]] = outer[kept]  # The smallest comes last, and stays.
    return host
