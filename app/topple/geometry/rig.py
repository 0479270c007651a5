"""A rig poses the vertices of a mesh: morph targets first, and then linear blend skinning by a tree of nodes.

A part that simply follows one node is a skin with one bone.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topple.geometry.arrays import Floats, Ints
from topple.geometry.keyframes import Tracks
from topple.geometry.mesh import Clip, Mesh
from topple.geometry.names import with_unique_names
from topple.geometry.transforms import quaternion_matrices


class Morph(NamedTuple):
    """Offsets that are added to some vertices, times one of the morph weights."""

    weight_row: int
    vertices: Ints
    offsets: Floats


@dataclass(frozen=True, eq=False)
class Binding:
    """How vertices follow the nodes. A bone is a node, and the matrix from the vertices' coordinates to that node's."""

    points: Floats  # (n, 3)
    bones: Ints  # (n, k): the bones that move each point.
    weights: Floats  # (n, k). Each row adds up to 1.
    bone_nodes: Ints
    bone_matrices: Floats  # (bones, 4, 4)
    morphs: tuple[Morph, ...] = ()

    @classmethod
    def joined(cls, bindings: Sequence["Binding"]) -> "Binding":
        """Return the binding of all their points, one after another."""
        width = max(each.bones.shape[1] for each in bindings)
        first_bones = np.cumsum([0, *(len(each.bone_nodes) for each in bindings)])
        first_points = np.cumsum([0, *(len(each.points) for each in bindings)])

        def widened(rows: NDArray[Any]) -> NDArray[Any]:
            return np.pad(rows, ((0, 0), (0, width - rows.shape[1])))

        return cls(
            np.vstack([each.points for each in bindings]),
            np.vstack([widened(each.bones + first) for each, first in zip(bindings, first_bones, strict=False)]),
            np.vstack([widened(each.weights) for each in bindings]),
            np.concatenate([each.bone_nodes for each in bindings]),
            np.concatenate([each.bone_matrices for each in bindings]),
            tuple(
                morph._replace(vertices=morph.vertices + first)
                for each, first in zip(bindings, first_points, strict=False)
                for morph in each.morphs
            ),
        )

    def posed(self, world_matrices: Floats, morph_weights: Floats) -> Floats:
        """Return the points (n, 3), given the matrix (nodes, 4, 4) of each node and the morph weights."""
        points = np.column_stack([self.points, np.ones(len(self.points))])
        for row, vertices, offsets in self.morphs:
            if morph_weights[row]:
                points[vertices, :3] += morph_weights[row] * offsets
        bones = (world_matrices[self.bone_nodes] @ self.bone_matrices)[:, :3].reshape(-1, 12)
        blended = (self.weights[:, None] @ bones.take(self.bones, axis=0)).reshape(-1, 3, 4)
        posed: Floats = np.einsum("nij,nj->ni", blended, points)
        return posed


def bind(
    points: Floats, holder: tuple[int, Floats], skin: tuple[Ints, Floats, Ints, Floats] | None, morphs: Sequence[Morph]
) -> Binding:
    """Return a binding. `skin` is its bones, weights, nodes and matrices. A point with no weight follows `holder`."""
    nothing = np.zeros((len(points), 1), int), np.zeros((len(points), 1)), np.zeros(0, int), np.zeros((0, 4, 4))
    bones, weights, nodes, matrices = skin or nothing
    totals = weights.sum(axis=1, keepdims=True)
    bones, weights = np.where(weights > 0, bones, 0), weights / np.where(totals > 0, totals, 1)
    is_loose = totals[:, 0] <= 0
    bones[is_loose, 0], weights[is_loose, 0] = len(nodes), 1
    return Binding(
        points, bones, weights, np.append(nodes, holder[0]), np.vstack([matrices, [holder[1]]]), tuple(morphs)
    )


@dataclass(frozen=True, eq=False)
class Motion:
    """One clip, ready to pose its mesh, whose vertices are the binding's points."""

    mesh: Mesh
    binding: Binding
    parents: Ints  # Of each node; -1 for a root.
    translations: Tracks
    rotations: Tracks
    scales: Tracks
    morph_weights: Tracks

    def vertices_at(self, time_s: float) -> Floats:
        """Return the mesh's vertices (n, 3) at a time."""
        matrices = np.tile(np.eye(4), (len(self.parents) + 1, 1, 1))  # The last is the scene, at index -1.
        matrices[:-1, :3, :3] = quaternion_matrices(self.rotations.at(time_s)) * self.scales.at(time_s)[:, None]
        matrices[:-1, :3, 3] = self.translations.at(time_s)
        above = np.append(self.parents, -1)
        for _ in range(len(above).bit_length()):  # Each round doubles the length of the chains that are multiplied.
            if (above < 0).all():
                break
            matrices, above = matrices[above] @ matrices, above[above]
        return self.binding.posed(matrices, self.morph_weights.at(time_s)[:, 0])


def named_clips(clips: Iterable[Clip]) -> tuple[Clip, ...]:
    """Return the clips, each with a name of its own: "Clip 2" if it has none, and "Walk 2" for a second "Walk"."""
    return with_unique_names(clips, lambda place: f"Clip {place}")
