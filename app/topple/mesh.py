"""Triangles as a file or a caller gives them, before any repair."""

from dataclasses import dataclass

import numpy as np

from topple.arrays import Floats, Ints
from topple.errors import ToppleError

MAX_TRIANGLES = 30_000_000
_LARGEST_COORDINATE = 1e30  # Inertia takes the fifth power, which must stay finite.


@dataclass(frozen=True)
class Part:
    """A named object in a file: the next `count` faces of its mesh."""

    name: str
    count: int
    negative: bool = False  # Cut from the other parts of its group, as a slicer does.
    group: int = 0


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices (n, 3) and faces (m, 3), with what the file says of its units and up axis."""

    vertices: Floats
    faces: Ints
    parts: tuple[Part, ...] = ()
    units: str | None = None
    up: str = "z"
    up_declared: bool = False
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.faces):
            if len(self.vertices):
                raise ToppleError(
                    "It is a point cloud, with no faces; make a surface from it first, "
                    "for example with MeshLab's Poisson reconstruction."
                )
            raise ToppleError("It holds no triangles; export the model again as a mesh.")
        check_triangle_count(len(self.faces))
        check_indices(self.faces, len(self.vertices))
        if (
            not -_LARGEST_COORDINATE
            < float(self.vertices.min())
            <= float(self.vertices.max())
            < _LARGEST_COORDINATE
        ):
            bad = np.flatnonzero(~(np.abs(self.vertices) < _LARGEST_COORDINATE).all(axis=1))[0]
            raise ToppleError(
                f"Vertex {bad + 1:,} has a coordinate that is NaN, infinite or absurdly large; "
                "export the model again with finite numbers."
            )
        if not self.parts:
            object.__setattr__(self, "parts", (Part("Model", len(self.faces)),))

    def part_of_faces(self) -> Ints:
        return np.repeat(np.arange(len(self.parts), dtype=np.int32), [part.count for part in self.parts])


def check_triangle_count(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise ToppleError(
            f"It has {count:,} triangles, past the limit of {MAX_TRIANGLES:,}; decimate it or export a part."
        )


def check_indices(indices: Ints, vertex_count: int) -> None:
    if indices.size and not 0 <= indices.min() <= indices.max() < vertex_count:
        bad = indices[(indices < 0) | (indices >= vertex_count)][0]
        raise ToppleError(
            f"A face uses vertex index {bad}, but there are only {vertex_count:,} vertices; "
            "export the model again."
        )
