"""A closed mesh that can be cut and joined. It is kept as arrays, and manifold3d sees as little of it as will do.

Handing manifold3d a large mesh takes seconds and several times its memory, holds Python's lock, and cannot be
interrupted. So an edit near the floor is made on the lowest faces alone, and other slow work is done in a child
process, which Cancel and Ctrl+C stop at once.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from manifold3d import Manifold, OpType

from topple.common.errors import ToppleError
from topple.common.processes import Crashed, call_in_process
from topple.common.progress import checkpoint
from topple.fixes.patch import cut_patch
from topple.geometry.arrays import (
    Arrays,
    Floats,
    Ints,
    bounds,
    concatenate_meshes,
    connected_components,
    drop_unused_vertices,
    look_up,
    run_starts,
    subsample,
    sum_by_group,
)
from topple.geometry.transforms import transform_points
from topple.solid.booleans import from_arrays, to_arrays, to_manifold
from topple.solid.closing import NO_THICKNESS
from topple.solid.edges import find_edges
from topple.solid.prisms import areas_and_volumes
from topple.solid.rays import winding_at
from topple.solid.solid import Solid
from topple.solid.weld import duplicate_vertices

LARGE = 100_000  # Triangles. With fewer, a boolean takes about as long as starting a process.
_LARGE_PATCH = 200_000  # A fix edits several patches in turn, and one of this size takes under half a second.
MANY_SHELLS = 50  # Joining more can be slow, however few their triangles.
MOST_TANGLED_SHELLS = 500  # The time to join shells that pass through themselves grows far faster than their number.
_PROBES, _SIDES = 600, 64
_SLIVER = 1e-7  # Of the volume: a shell that is only left over from a cut.


@dataclass(frozen=True, eq=False)
class Polyhedron:
    """Closed, outward-facing shells, with two faces at every edge. It may be empty."""

    vertices: Floats
    faces: Ints
    known_shell: Ints | None = None  # The shell of each face, where that need not be worked out.

    @classmethod
    def from_manifold(cls, manifold: Manifold) -> "Polyhedron":
        return cls(*to_arrays(manifold))

    @classmethod
    def from_solid(cls, solid: Solid) -> "Polyhedron":
        """Return the union of a solid's shells, less its cavities, in the file's coordinates.

        The shells of a tangle are left overlapping. The solid is still what they wind around at least once.
        """
        if is_tangle(solid):
            keys = solid.shell.astype(np.int64)[:, None] * len(solid.vertices) + solid.faces
            used, faces = np.unique(keys, return_inverse=True)  # Each shell gets vertices of its own.
            vertices = solid.vertices[used % len(solid.vertices)] + solid.origin
            return _evaluate(partial(from_arrays, vertices, faces.reshape(-1, 3)), is_slow=len(keys) > LARGE)
        is_large = len(solid.faces) > LARGE
        if is_large and not solid.shell.any() and (solid.was_watertight or not len(find_edges(solid.faces).odd_sides)):
            return cls(solid.vertices + solid.origin, solid.faces, solid.shell)
        return _evaluate(partial(to_manifold, solid), is_slow=is_large or solid.shell.max() >= MANY_SHELLS)

    def to_manifold(self) -> Manifold:
        return Manifold() if self.is_empty else from_arrays(self.vertices, self.faces)

    @property
    def is_empty(self) -> bool:
        return not len(self.faces)

    @property
    def is_large(self) -> bool:
        return len(self.faces) > LARGE

    @cached_property
    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and the highest corner of the bounding box."""
        return (np.full(3, np.inf), np.full(3, -np.inf)) if self.is_empty else bounds(self.vertices)

    @property
    def volume(self) -> float:
        return 0.0 if self.is_empty else float(areas_and_volumes(self.vertices, self.faces)[1].sum())

    def transformed(self, matrix: Floats) -> "Polyhedron":
        """Return it moved by a 4 x 4 matrix that does not mirror."""
        return Polyhedron(transform_points(matrix, self.vertices), self.faces, self.known_shell)

    def __add__(self, other: "Polyhedron") -> "Polyhedron":
        return self._boolean(other, "Add")

    def __sub__(self, other: "Polyhedron") -> "Polyhedron":
        return self._boolean(other, "Subtract")

    def __and__(self, other: "Polyhedron") -> "Polyhedron":
        return self._boolean(other, "Intersect")

    def _boolean(self, other: "Polyhedron", operation: str) -> "Polyhedron":
        is_clear = (
            operation != "Add" and ((self.bounds[0] > other.bounds[1]) | (self.bounds[1] < other.bounds[0])).any()
        )
        if self.is_empty or other.is_empty or is_clear:
            return EMPTY if operation == "Intersect" else other if self.is_empty and operation == "Add" else self
        if self.is_large and (patch := cut_patch(self.vertices, self.faces, other.bounds[1][2])):
            edited = _combine([Polyhedron(*patch.closed), other], operation, _LARGE_PATCH)
            if operation == "Intersect":
                return edited
            if stitched := patch.stitch(edited.vertices, edited.faces):
                return Polyhedron(*stitched)
        return _combine([self, other], operation)

    def without_cavity(self, cavity: "Polyhedron") -> "Polyhedron":
        """Return it less a shape. If it is large and the shape lies within it, that needs no boolean."""
        if self.is_large and not cavity.is_empty:
            probes = subsample(cavity.vertices, _PROBES)
            if (winding_at(self.vertices, self.faces, probes) == 1).all():
                return Polyhedron(
                    *concatenate_meshes([(self.vertices, self.faces), (cavity.vertices, cavity.faces[:, ::-1])])
                )
        return self - cavity

    def heights_over(self, x: float, y: float) -> Floats:
        """Return the heights at which an upright line crosses the surface, from the lowest."""
        nudge = 1e-7 * (self.bounds[1] - self.bounds[0]).max()  # So that it runs along no edge of a design.
        vertices = self.vertices - [x + nudge, y + 0.618 * nudge, 0]
        a, b, c = look_up(vertices[:, 0] > 0, self.faces).T
        corners = vertices[self.faces[(a != b) | (b != c)]]
        one, other = np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)
        shares = one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
        hit = (shares > 0).all(axis=1) | (shares < 0).all(axis=1)
        return np.sort((shares[hit] * corners[hit, :, 2]).sum(axis=1) / shares[hit].sum(axis=1))

    def section_areas(self, heights: Floats) -> Floats:
        """Return the area of the level section at each height, by the shoelace formula over the faces that cross."""
        a, b, c = look_up(np.sort(heights).searchsorted(self.vertices[:, 2]).astype(np.int16), self.faces).T
        faces = self.faces.compress((a != b) | (b != c), axis=0)
        a, b, c = self.vertices[:, 2][faces.T]
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        areas = []
        for height in heights:
            starts = self.vertices[faces[(low <= height) & (high > height)]] - [0, 0, height]
            ends = np.roll(starts, -1, axis=1)
            crossings = []
            for side in (starts[..., 2] > 0) & (ends[..., 2] <= 0), (starts[..., 2] <= 0) & (ends[..., 2] > 0):
                p, q = starts[side], ends[side]
                crossings.append((p * q[:, 2:] - q * p[:, 2:]) / (q[:, 2:] - p[:, 2:]))
            down, up = crossings
            areas.append((down[:, 0] @ up[:, 1] - down[:, 1] @ up[:, 0]) / 2)
        return np.array(areas)

    @cached_property
    def shell(self) -> Ints:
        """The shell of each face. Shells share no vertex, so it is enough to link the corners of each face."""
        if self.known_shell is not None:
            return self.known_shell
        a, b, c = self.faces.T
        shell = look_up(connected_components(len(self.vertices), np.append(a, a), np.append(b, c)), a)
        return _number_in_order(shell) if shell.any() else shell

    def shells(self) -> tuple[Ints, Floats, Floats]:
        """Return the shell of each face, and each shell's area and signed volume."""
        areas, volumes = areas_and_volumes(self.vertices, self.faces)
        return self.shell, sum_by_group(self.shell, areas), sum_by_group(self.shell, volumes)

    @property
    def printable(self) -> Arrays:
        """The vertices and faces of `rounded`."""
        return self.rounded.vertices, self.rounded.faces

    @cached_property
    def rounded(self) -> "Polyhedron":
        """The same shape, made to stay closed when saved as loose triangles in single precision, as in STL.

        Vertices that would round to the same position are nudged apart, and slivers left by cuts are dropped.
        """
        vertices = self.vertices.astype(np.float32)
        nudges, step = np.random.default_rng(0), float(np.spacing(np.abs(vertices).max()))
        while len(repeats := duplicate_vertices(vertices)):
            vertices[repeats, :2] += nudges.normal(size=(len(repeats), 2)) * step
            step *= 1.2
        rounded = Polyhedron(vertices.astype(float), self.faces, self.shell)
        if not self.shell.any():
            return rounded
        shell, areas, volumes = rounded.shells()
        is_real = np.abs(volumes) > np.maximum(_SLIVER * volumes.sum(), 2 * NO_THICKNESS * areas**1.5)
        if is_real.all() or not is_real.any():
            return rounded
        kept = is_real[shell]
        numbers = np.cumsum(is_real, dtype=np.int32) - 1
        return Polyhedron(*drop_unused_vertices(rounded.vertices, self.faces[kept]), numbers[shell[kept]])


EMPTY = Polyhedron(np.zeros((0, 3)), np.zeros((0, 3), np.int32))


def upright_cylinder(x: float, y: float, bottom: float, top: float, diameter: float) -> Manifold:
    return Manifold.cylinder(top - bottom, diameter / 2, -1, _SIDES).translate((x, y, bottom))


def box_below(corners: tuple[Floats, Floats], height: float) -> Polyhedron:
    """Return a box that holds all of a bounding box that is below a height, and whose top is at that height."""
    low, high = corners
    pad = 0.01 * (high - low).max()
    depth = max(height - low[2], 0) + pad
    box = Manifold.cube((*(high - low + 2 * pad)[:2], depth)).translate((*(low - pad)[:2], -depth))
    return Polyhedron.from_manifold(box).transformed(np.eye(4) + np.outer([0, 0, height, 0], [0, 0, 0, 1]))


def is_tangle(solid: Solid) -> bool:
    """Return whether a solid has too many doubtful, overlapping shells to join, as hair and foliage do."""
    return solid.overlaps and solid.confidence == "uncertain" and int(solid.shell.max()) >= MOST_TANGLED_SHELLS


def union(polyhedra: Iterable[Polyhedron]) -> Polyhedron:
    """Return the boolean union."""
    operands = [each for each in polyhedra if not each.is_empty] or [EMPTY]
    return _combine(operands, "Add") if len(operands) > 1 else operands[0]


def _number_in_order(labels: Ints) -> Ints:
    """Return the labels numbered afresh from 0, in the order in which they first come."""
    used, first = np.unique(labels[run_starts(labels)], return_index=True)
    numbers = np.empty(used[-1] + 1, np.int32)
    numbers[used[first.argsort()]] = np.arange(len(used))
    return look_up(numbers, labels)


def _combine(operands: list[Polyhedron], operation: str, slow_count: int = 0) -> Polyhedron:
    """Return the result of a boolean operation, which is slow past `slow_count` triangles, or else past `LARGE`."""
    meshes = [(each.vertices, each.faces) for each in operands]
    is_slow = sum(len(faces) for _, faces in meshes) > (slow_count or LARGE)
    return _evaluate(partial(_batch_boolean, meshes, operation), is_slow=is_slow)


def _batch_boolean(meshes: list[Arrays], operation: str) -> Manifold:
    return Manifold.batch_boolean([from_arrays(*mesh) for mesh in meshes], getattr(OpType, operation))


def _evaluate(make: Callable[[], Manifold], *, is_slow: bool) -> Polyhedron:
    """Return what `make` gives. If it is slow it runs in a child process, so it must be picklable."""
    checkpoint()
    outcome = call_in_process(partial(_polyhedron_of, make)) if is_slow else _polyhedron_of(make)
    if isinstance(outcome, Crashed):
        raise ToppleError("It could not be cut or joined, perhaps for lack of memory; simplify it in a mesh editor.")
    return outcome


def _polyhedron_of(make: Callable[[], Manifold]) -> Polyhedron:
    return Polyhedron.from_manifold(make())
