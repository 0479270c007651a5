"""Triangles as a file or a caller gives them, before any repair."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats, Ints
from topple.geometry.carried_doubts import CarriedDoubt
from topple.geometry.changes import Change
from topple.geometry.deposits import Deposit
from topple.geometry.inserts import Insert
from topple.geometry.print_objects import PrintObject
from topple.geometry.rig import Clip

Confidence = Literal["exact", "repaired", "uncertain"]
Apart = Literal["", "printed", "bought"]  # How a part is made, if not in one piece with the rest.
MAX_TRIANGLES = 30_000_000
_LARGEST_COORDINATE = 1e30  # Inertia takes the fifth power, which must stay finite.


@dataclass(frozen=True)
class Part:
    """A named object in a file: the next `count` faces of its mesh."""

    name: str
    count: int
    negative: bool = False  # Cut from the other parts of its group, as a slicer does.
    group: int = 0
    deposit: Deposit | None = None  # What G-code lays down for it.
    apart: Apart = ""
    assemblies: tuple[str, ...] = ()  # The names of the groups that it is in, from the outermost.


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices (n, 3) and faces (m, 3), with what the file says of its units and up axis."""

    vertices: Floats
    faces: Ints
    parts: tuple[Part, ...] = ()
    units: str | None = None
    up: str = "z"
    up_declared: bool = False
    notes: tuple[str, ...] = ()  # Warnings about how the triangles came to be.
    confidence: Confidence = "exact"  # No result from it can be trusted further than this.
    inserts: tuple[Insert, ...] = ()
    doubts: tuple[CarriedDoubt, ...] = ()
    changes: tuple[Change, ...] = ()  # What fixes have done inside it.
    bed_z: float | None = None  # The height of a slicer project's bed, below which nothing is printed.
    objects: tuple[PrintObject, ...] = ()  # Of a slicer project. Without any, the mesh is one body.
    clips: tuple[Clip, ...] = ()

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
        check_coordinates(self.vertices)
        object.__setattr__(self, "parts", _with_unique_names(self.parts or (Part("Model", len(self.faces)),)))

    @property
    def part_names(self) -> list[str]:
        return [part.name for part in self.parts]

    @property
    def is_gcode(self) -> bool:
        """Whether it is a picture of what G-code prints, whose mass is in its parts' deposits."""
        return any(part.deposit for part in self.parts)

    def parts_named(self, name: str) -> list[str]:
        """Return the part with exactly this name, or else the parts of the sub-assembly that has it."""
        return [name] if name in self.part_names else [part.name for part in self.parts if name in part.assemblies]

    def only(self, names: Collection[str]) -> "Mesh":
        """Return a mesh of the named parts alone."""
        wanted = set(names)
        kept = [part.name in wanted for part in self.parts]
        if all(kept):
            return self
        parts = tuple(part for part in self.parts if part.name in wanted)
        if all(part.negative for part in parts):
            raise ToppleError("Every part is switched off; leave at least one on.")
        faces, groups = self.faces[np.repeat(kept, [p.count for p in self.parts])], {part.group for part in parts}
        return replace(self, faces=faces, parts=parts, objects=tuple(o for o in self.objects if o.group in groups))


def least_confidence(*grades: Confidence) -> Confidence:
    """Return the grade that promises least."""
    return max(grades, key=get_args(Confidence).index)


def check_triangle_count(count: int) -> None:
    """Refuse more triangles than the limit."""
    if count > MAX_TRIANGLES:
        raise ToppleError(
            f"It has {count:,} triangles, past the limit of {MAX_TRIANGLES:,}; decimate it or export a part."
        )


def check_indices(indices: Ints, vertex_count: int) -> None:
    """Refuse an index that is past either end of the vertices."""
    if indices.size and not 0 <= indices.min() <= indices.max() < vertex_count:
        raise bad_index(int(indices[(indices < 0) | (indices >= vertex_count)][0]), vertex_count)


def bad_index(index: float, vertex_count: int, where: str = "A face") -> ToppleError:
    """Return the error for an index that names no vertex."""
    return ToppleError(
        f"{where} uses vertex index {index:.12g}, but there are only {vertex_count:,} vertices; export the model again."
    )


def check_coordinates(vertices: Floats) -> None:
    """Refuse a coordinate that is not finite, or so large that the inertia would not be."""
    limit = _LARGEST_COORDINATE
    if vertices.size and not -limit < float(vertices.min()) <= float(vertices.max()) < limit:
        bad = np.flatnonzero(~(np.abs(vertices) < limit).all(axis=1))[0]
        raise ToppleError(
            f"Vertex {bad + 1:,} has a coordinate that is NaN, infinite or absurdly large; "
            "export the model again with finite numbers."
        )


def _with_unique_names(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """Return the parts that have faces, with repeated names numbered: Leg, Leg 2."""
    named: dict[str, Part] = {}
    copies: dict[str, int] = {}
    for part in parts:
        name = stem = " ".join(part.name.split())[:200] or "Part"
        while name in named:
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem} {copies[stem]}"
        if part.count:
            named[name] = replace(part, name=name)
    return tuple(named.values())
