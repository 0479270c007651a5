"""Triangles as a file or a caller gives them, before any repair."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, Protocol, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from topple.common.errors import ToppleError
from topple.geometry.appearance import Appearance, Looks
from topple.geometry.arrays import Bools, Floats, Ints, concatenate_meshes, drop_unused_vertices
from topple.geometry.deposits import Deposit
from topple.geometry.inertials import Inertial
from topple.geometry.joints import Joint, transformed_joints
from topple.geometry.names import with_unique_names
from topple.geometry.print_objects import PrintObject
from topple.geometry.transforms import transform_points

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
    shell_of: str = ""  # The part that it was split from. What is set for that part holds for it too.
    material: str | float | None = None  # A slicer project's filament, where that is not its object's.
    bed_z: float | None = None  # The height of a slicer's bed, below which nothing of it is printed.
    inertial: Inertial | None = None  # What a robot's file says that it weighs, as it is before it is moved.
    is_shapeless: bool = False  # It is only a mass. Its one face is a point, and no part of the solid.


class Posable(Protocol):
    """A clip that has been read: a mesh, and where its vertices are at any time."""

    @property
    def mesh(self) -> "Mesh": ...

    def vertices_at(self, time_s: float) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Clip:
    """An animation in a file. Its keys are read only when `load` is called, which may refuse them."""

    name: str
    duration_s: float
    load: Callable[[], Posable] = field(repr=False)


@dataclass(frozen=True, eq=False)
class Mesh:
    """Vertices (n, 3) and faces (m, 3), with all else that the file says. Its operations carry every field along."""

    vertices: Floats
    faces: Ints
    parts: tuple[Part, ...] = ()
    units: str | None = None
    up: str = "z"
    up_declared: bool = False
    notes: tuple[str, ...] = ()  # Warnings about how the triangles came to be.
    confidence: Confidence = "exact"  # No result from it can be trusted further than this.
    objects: tuple[PrintObject, ...] = ()  # Of a slicer project.
    is_one_body: bool = False  # Its objects are glued together, as those of a kit are.
    clips: tuple[Clip, ...] = ()
    placements: Mapping[str, Floats] = field(default_factory=dict)  # The 4 x 4 matrix of each part that is moved.
    looks: Looks | None = None  # Of its faces, row by row.
    joints: tuple[Joint, ...] = ()  # The file's own, as they are before any part is moved.
    is_robot: bool = False  # Its parts are links.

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
        parts = [part for part in self.parts or (Part("Model", len(self.faces)),) if part.count]
        object.__setattr__(self, "parts", with_unique_names(parts, lambda _: "Part"))

    @property
    def part_names(self) -> list[str]:
        return [part.name for part in self.parts]

    @cached_property
    def is_gcode(self) -> bool:
        """Whether it is a picture of what G-code prints, whose mass is in its parts' deposits."""
        return any(part.deposit for part in self.parts)

    @property
    def has_several_objects(self) -> bool:
        """Whether it is a plate of things that each stand by themselves."""
        return len(self.objects) > 1 and not self.is_one_body

    def appearance(self) -> Appearance:
        """Return the colours and textures of its faces. The first call reads them, which is slow but never fails."""
        return self.looks.appearance if self.looks else Appearance.plain(len(self.faces))

    def parts_named(self, name: str) -> list[str]:
        """Return the part with this name, else the shells that it was split into, else that sub-assembly's parts."""
        return self._parts_by_name.get(name, [])

    def part(self, name: str) -> Part:
        """Return the part with exactly this name."""
        return self._parts[name]

    def placement_of(self, name: str) -> Floats:
        """Return the 4 x 4 matrix that has taken a part from its place in the file to where it is now."""
        return self.placements.get(name, np.eye(4))

    def part_ranges(self) -> Iterable[tuple[Part, slice]]:
        """Return each part with the rows of its faces."""
        return zip(self.parts, self._ranges.values(), strict=True)

    def faces_of(self, name: str) -> Ints:
        """Return the faces of one part."""
        return self.faces[self._ranges[name]]

    def per_face(self, of_parts: ArrayLike) -> NDArray[Any]:
        """Return, given a value for each part, the value for each face."""
        return np.repeat(of_parts, [part.count for part in self.parts], axis=0)

    def part_of_face(self) -> Ints:
        """Return the index of each face's part."""
        return self.per_face(np.arange(len(self.parts), dtype=np.int32))

    def is_of_parts(self, names: Collection[str]) -> Bools:
        """Return which faces belong to the named parts."""
        wanted = set(names)
        return self.per_face([part.name in wanted for part in self.parts])

    def only(self, names: Collection[str]) -> "Mesh":
        """Return a mesh of the named parts alone."""
        wanted = set(names)
        if all(part.name in wanted for part in self.parts):
            return self
        if all(part.negative for part in self.parts if part.name in wanted):
            raise ToppleError("Every part is switched off; leave at least one on.")
        return self.select(self.is_of_parts(wanted))

    def select(self, is_kept: Bools) -> "Mesh":
        """Return a mesh of some faces, without the parts and the objects that have none left."""
        counts = np.add.reduceat(is_kept, [each.start for each in self._ranges.values()], dtype=int).tolist()
        pairs = zip(self.parts, counts, strict=True)
        return self.rearranged(is_kept, [part if n == part.count else replace(part, count=n) for part, n in pairs if n])

    def rearranged(self, rows: Ints | Bools, parts: Sequence[Part]) -> "Mesh":
        """Return a mesh of these rows of its faces, in that order, which `parts` divide anew."""
        groups = {part.group for part in parts if not part.negative}
        objects = tuple(each for each in self.objects if each.group in groups)
        looks = self.looks and self.looks.select(rows)
        return replace(self, faces=self.faces[rows], parts=tuple(parts), objects=objects, looks=looks)

    def part_alone(self, name: str) -> "Mesh":
        """Return a mesh of one part and its own vertices, at a cost that goes by the part's size."""
        used, corners = np.unique(faces := self.faces_of(name), return_inverse=True)
        faces, looks = corners.reshape(-1, 3).astype(faces.dtype), self.looks and self.looks.select(self._ranges[name])
        return replace(self, vertices=self.vertices[used], faces=faces, parts=(self.part(name),), looks=looks)

    def compact(self) -> "Mesh":
        """Return it without the vertices that no face uses."""
        vertices, faces = drop_unused_vertices(self.vertices, self.faces)
        return replace(self, vertices=vertices, faces=faces)

    def transformed(self, matrix: Floats) -> "Mesh":
        """Return it moved by a 4 x 4 matrix that does not mirror, with its modifiers, its joints and its bed."""
        objects = (replace(o, modifiers=tuple(m.transformed(matrix) for m in o.modifiers)) for o in self.objects)
        parts = tuple(self._with_inertial_moved(_moved_part(part, matrix), matrix) for part in self.parts)
        vertices, joints = transform_points(matrix, self.vertices), transformed_joints(self.joints, matrix)
        return replace(self, vertices=vertices, parts=parts, objects=tuple(objects), joints=joints)

    def with_parts_moved(self, matrices: dict[str, Floats]) -> "Mesh":
        """Return it with some parts moved by 4 x 4 matrices. Each gets its own vertices, as parts may share some."""
        vertices, faces, count = [self.vertices], self.faces.copy(), len(self.vertices)
        for name, matrix in matrices.items():
            used, numbers = np.unique(self.faces_of(name), return_inverse=True)
            faces[self._ranges[name]] = numbers.reshape(-1, 3) + count
            vertices.append(transform_points(matrix, self.vertices[used]))
            count += len(used)
        parts = tuple(_moved_part(each, matrices[each.name]) if each.name in matrices else each for each in self.parts)
        placements = {**self.placements, **{name: each @ self.placement_of(name) for name, each in matrices.items()}}
        return replace(self, vertices=np.vstack(vertices), faces=faces, parts=parts, placements=placements)

    def _with_inertial_moved(self, part: Part, matrix: Floats) -> Part:
        if not part.inertial:
            return part
        placement = self.placement_of(part.name)
        return replace(part, inertial=part.inertial.transformed(np.linalg.solve(placement, matrix @ placement)))

    @cached_property
    def _parts(self) -> dict[str, Part]:
        return {part.name: part for part in self.parts}

    @cached_property
    def _ranges(self) -> dict[str, slice]:
        ends = accumulate(part.count for part in self.parts)
        return {part.name: slice(end - part.count, end) for part, end in zip(self.parts, ends, strict=True)}

    @cached_property
    def _parts_by_name(self) -> dict[str, list[str]]:
        assemblies, wholes = dict[str, list[str]](), dict[str, list[str]]()
        for part in self.parts:
            for name in dict.fromkeys(part.assemblies):
                assemblies.setdefault(name, []).append(part.name)
            if part.shell_of:
                wholes.setdefault(part.shell_of, []).append(part.name)
        return assemblies | wholes | {part.name: [part.name] for part in self.parts}


def concatenate(meshes: Sequence[Mesh]) -> Mesh:
    """Return one mesh with the parts, objects and notes of all, and the first one's units and up axis.

    It has no clips or joints, as those pose a whole mesh.
    """
    check_triangle_count(sum(len(each.faces) for each in meshes))
    parts, objects, first = list[Part](), list[PrintObject](), 0
    for mesh in meshes:
        parts += [replace(part, group=first + part.group) for part in mesh.parts]
        objects += [replace(each, group=first + each.group) for each in mesh.objects]
        first += max(part.group for part in mesh.parts) + 1
    vertices, faces = concatenate_meshes([(each.vertices, each.faces) for each in meshes])
    return replace(
        meshes[0],
        vertices=vertices,
        faces=faces,
        parts=tuple(parts),
        notes=tuple(dict.fromkeys(note for each in meshes for note in each.notes)),
        confidence=least_confidence(*(each.confidence for each in meshes)),
        objects=with_unique_names(objects, lambda _: "Object"),
        clips=(),
        joints=(),
        is_robot=any(each.is_robot for each in meshes),
        looks=Looks.joined([(each.looks, len(each.faces)) for each in meshes]),
    )


def _moved_part(part: Part, matrix: Floats) -> Part:
    """Return the part with its bed moved along. One that is tilted, as a lid is, has left its bed behind."""
    if part.bed_z is None:
        return part
    is_level = np.abs(matrix[2, :2]).max() <= 1e-9 * matrix[2, 2]
    return replace(part, bed_z=float(matrix[2, 2] * part.bed_z + matrix[2, 3]) if is_level else None)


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
