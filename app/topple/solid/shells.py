"""Faces are oriented consistently, and grouped into shells that each enclose something."""

from dataclasses import dataclass, replace

import numpy as np

from topple.geometry.arrays import Bools, Floats, Ints, connected_components, run_starts, sort_with_order
from topple.solid.edges import Edges, edge_keys, side_vertices
from topple.solid.seams import find_seams


@dataclass(frozen=True, eq=False)
class ShellMesh:
    """A mesh whose faces agree with their neighbours and are grouped into shells, which may still be open."""

    vertices: Floats  # (n, 3)
    faces: Ints  # (m, 3)
    shell: Ints  # The shell of each face, numbered from 0.
    areas: Floats  # The area of each face.
    prism_volumes: Floats  # The signed volume under each face. Over a closed shell they add up to its volume.
    size: float  # The diagonal of the model's bounding box, which scales the tolerances.

    def only(self, chosen: Bools) -> "ShellMesh":
        """Return the mesh with only the chosen shells, numbered afresh from 0. The vertices all stay."""
        kept = chosen[self.shell]
        shell = (np.cumsum(chosen, dtype=np.int32) - 1)[self.shell[kept]]
        return ShellMesh(self.vertices, self.faces[kept], shell, self.areas[kept], self.prism_volumes[kept], self.size)

    def flipped(self, chosen: Bools) -> "ShellMesh":
        """Return the mesh with the chosen shells facing the other way."""
        flips = chosen[self.shell]
        faces = np.where(flips[:, None], self.faces[:, ::-1], self.faces)
        return replace(self, faces=faces, prism_volumes=np.where(flips, -self.prism_volumes, self.prism_volumes))


def orient_faces(count: int, edges: Edges, areas: Floats) -> tuple[Bools, Ints]:
    """Return which of `count` faces to flip so that neighbours agree, and the patch of each face.

    A patch is a set of faces connected by edges of exactly two faces. In each, the orientation with more area wins.
    """
    one, other, clash = edges.one // 3, edges.other // 3, edges.clash
    if not clash.any():
        return np.zeros(count, bool), connected_components(count, one, other)
    agreed = connected_components(count, one[~clash], other[~clash])
    # Each agreed region has two nodes, as it is and flipped. A clash links one's first to the other's second.
    a, b = 2 * agreed[one[clash]], 2 * agreed[other[clash]]
    side = connected_components(2 * int(agreed.max()) + 2, np.append(a, a + 1), np.append(b + 1, b)).reshape(-1, 2)
    votes = np.bincount(side[:, 0], np.bincount(agreed, areas), side.max() + 1)
    kept, flipped = votes[side.T]
    flips = (flipped > kept) | ((flipped == kept) & (side[:, 1] < side[:, 0]))
    return flips[agreed], np.unique(side.min(axis=1), return_inverse=True)[1].astype(np.int32)[agreed]


def join_patches(vertices: Floats, faces: Ints, edges: Edges, patch: Ints, size: float, at_contacts: bool) -> Ints:
    """Return the shell of each face. A closed patch is a shell; open ones join at seams.

    With `at_contacts`, they also join at edges where several parts touch.
    """
    sides = unmatched_sides(faces, edges, patch)
    if not len(sides):
        return patch
    tails, heads = side_vertices(faces, sides)
    keys, order = sort_with_order(edge_keys(tails, heads))
    edge = np.cumsum(run_starts(keys)) - 1
    balanced = np.bincount(edge, np.sign(heads - tails)[order]) == 0
    follows = np.flatnonzero(~run_starts(keys) & balanced[edge] & at_contacts)
    loose = order[~balanced[edge]]
    one, other = loose[np.array(find_seams(vertices[tails[loose]], vertices[heads[loose]], size))]
    owner = patch[sides // 3]
    links = owner[np.append(one, order[follows])], owner[np.append(other, order[follows - 1])]
    return connected_components(int(patch.max()) + 1, *links)[patch]


def unmatched_sides(faces: Ints, edges: Edges, group: Ints) -> Ints:
    """Return the rims of groups of faces: the sides along which no other side of the same group runs back."""
    sides = np.concatenate([edges.odd_sides, edges.one[edges.clash], edges.other[edges.clash]])
    tails, heads = side_vertices(faces, sides)
    keys, owner, forward = edge_keys(tails, heads), group[sides // 3], tails < heads
    order = np.lexsort((forward, keys, owner))
    starts = run_starts(keys[order]) | run_starts(owner[order])
    run = np.cumsum(starts) - 1
    net = np.bincount(run, np.where(forward[order], 1, -1))[run]
    # In each run the backward sides come first, so the surplus is at one end.
    place = np.arange(len(run)) - np.flatnonzero(starts)[run]
    surplus = np.where(net < 0, place < -net, place >= np.bincount(run)[run] - net)
    rim: Ints = sides[order[surplus]]
    return rim
