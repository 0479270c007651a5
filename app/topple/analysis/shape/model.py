"""A model: the parts of a mesh that are switched on, as a solid."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.part_names import chosen_parts
from topple.analysis.shape.linkage import Linkage
from topple.analysis.shape.mesh_solid import is_cut, make_solid
from topple.analysis.shape.part_shapes import PartShape, measure_parts
from topple.analysis.shape.traces import NO_TRACES, FixTraces
from topple.balance.hull import hull_vertex_indices
from topple.common.cache import Cache
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.read import read_mesh
from topple.geometry.arrays import Bools, Floats, Ints
from topple.geometry.mesh import Mesh
from topple.geometry.print_objects import Modifier
from topple.solid.core import Core, find_core
from topple.solid.layers import Layers, Slicing, layered_core, slice_solid
from topple.solid.prisms import shifted_moments
from topple.solid.rays import winding_at
from topple.solid.solid import Solid
from topple.solid.weld import weld

T = TypeVar("T")
_MOST_KEPT = 8
_MOST_REPAIRED, _MOST_TRIANGLES = 100, 200_000  # Past these, a list of the parts does not repair each by itself.


@dataclass(frozen=True, eq=False)
class Model:
    """The solid of the parts that are on, with what is slow to work out from it and outlives a change of settings."""

    file: str | None
    mesh: Mesh  # All its parts, on or off.
    parts: tuple[str, ...]  # Those that are on.
    solid: Solid
    object_name: str | None = None  # If its file has several objects.
    traces: FixTraces = NO_TRACES
    unmoved_size: Floats | None = None  # What a height refers to, if parts are moved.
    linkage: Linkage = field(default_factory=Linkage)
    joint_values: Mapping[str, float] = field(default_factory=dict)  # Of every joint, in the pose that it is in.
    _subsets: Cache[frozenset[str], Solid | None] = field(default_factory=lambda: Cache(_MOST_KEPT**2))
    _cores: Cache[tuple[Solid, float, int | None], Core] = field(default_factory=lambda: Cache(_MOST_KEPT**2))
    _layers: Cache[Slicing, Layers | None] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _sliced_cores: Cache[tuple[Solid, Layers], Core] = field(default_factory=lambda: Cache(_MOST_KEPT**2))
    _rods: Cache[tuple[Core, Modifier], Bools] = field(default_factory=lambda: Cache(_MOST_KEPT**2))
    _hull: Cache[None, Ints] = field(default_factory=lambda: Cache(1))
    _others: Cache[Hashable, Any] = field(default_factory=lambda: Cache(_MOST_KEPT))

    @property
    def has_doors(self) -> bool:
        """Whether it has joints and is no robot. A door that catches it is no foot, but a robot's caster is."""
        return bool(self.linkage.joints) and not self.mesh.is_robot

    @property
    def known_hull(self) -> Ints | None:
        """What `hull` gives, if it has been worked out by now."""
        return self._hull.peek(None)

    def hull(self) -> Ints:
        """Return the vertices on the convex hull. One check is quicker without it, and many are quicker with it."""
        return self._hull.get(None, lambda: hull_vertex_indices(self.solid.vertices, is_patient=True))

    def with_hull(self, vertices: Ints) -> "Model":
        """Return the same model, told of some vertices among which are all those of its hull."""
        model = replace(self, _hull=Cache(1))
        model._hull.put(None, vertices)
        return model

    @cached_property
    def printed_parts(self) -> tuple[str, ...]:
        """The parts that are on and not negative."""
        return tuple(name for name in self.parts if not self.mesh.part(name).negative)

    @property
    def is_large(self) -> bool:
        """Whether repairing each part by itself would take longer than a check should."""
        return len(self.parts) > _MOST_REPAIRED or len(self.mesh.faces) > _MOST_TRIANGLES

    @cached_property
    def part_shapes(self) -> dict[str, PartShape]:
        """The shape of each printed part as the mesh has it, in the solid's coordinates."""
        vertices = self.mesh.vertices - self.solid.origin
        shapes = measure_parts(vertices, [self.mesh.faces_of(name) for name in self.printed_parts])
        return dict(zip(self.printed_parts, shapes, strict=True))

    def moments_of(self, names: Collection[str], is_quick: bool = False) -> Floats:
        """Return the moments (4, 4) of the union of some printed parts, at a density of 1.

        With `is_quick`, a part of a large model is not repaired: its holes are spanned, and nothing is cut from it.
        """
        if len(names) in (0, len(self.printed_parts)):
            return self.solid.moments * bool(names)
        if deposits := [deposit.moments for name in names if (deposit := self.mesh.part(name).deposit)]:
            return shifted_moments(np.sum(deposits, axis=0), -self.solid.origin)
        shapes = [self.part_shapes[name] for name in names]
        is_plain = self._has_plain_parts and len(shapes) == 1 and shapes[0].is_closed
        if is_plain or self._parts_add_up or (is_quick and self.is_large):
            total: Floats = np.sum([each.moments for each in shapes], axis=0)
            return total
        region = self.solid_of(names)
        return region.moments_about(self.solid.origin) if region else np.zeros((4, 4))

    @cached_property
    def _has_plain_parts(self) -> bool:
        """Whether no part has more than one shell, as far as can be told, and nothing is cut from any."""
        return int(self.solid.shell.max()) < len(self.parts) and not is_cut(self.mesh)

    @cached_property
    def _parts_add_up(self) -> bool:
        """Whether the parts are closed and do not overlap, so that the volume of any is the sum of theirs."""
        shapes = self.part_shapes.values()
        total = sum(each.moments[0, 0] for each in shapes)
        return all(each.is_closed for each in shapes) and bool(abs(total / self.solid.volume - 1) < 1e-7)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return what `make` gives, which is worked out only once for this model and this key."""
        return cast(T, self._others.get(key, make))

    def core(self, region: Solid, wall: float, axis: int | None) -> Core:
        """Return all that is deeper than `wall`, as far as it lies in `region`: the solid, or one from `solid_of`."""
        return self._cores.get((region, wall, axis), lambda: find_core(self.solid, region, wall, axis))

    def sliced_core(self, region: Solid, slicing: Slicing) -> Core | None:
        """Return what a slicer leaves for infill in `region`, or None if the mesh is too intricate to slice."""
        layers = self._layers.get(slicing, lambda: slice_solid(self.solid, slicing))
        if layers is None:
            return None
        return self._sliced_cores.get((region, layers), lambda: layered_core(layers, self.solid, region))

    def rods_inside(self, core: Core, modifier: Modifier) -> Bools:
        """Return which of a core's rods have their middles inside a modifier."""

        def find() -> Bools:
            middles = (core.spans.starts + core.spans.ends) / 2
            return winding_at(modifier.vertices - self.solid.origin, modifier.faces, middles).astype(bool)

        return self._rods.get((core, modifier), find)

    def solid_of(self, names: Collection[str]) -> Solid | None:
        """Return the union of some parts, or None if they have no volume by themselves."""
        key = self._negative_parts.union(names)
        if len(key) >= len(self.parts) and key.issuperset(self.parts):
            return self.solid

        def make() -> Solid | None:
            try:
                return make_solid(self._mesh_of(key))
            except ToppleError:
                return None

        return self._subsets.get(key, make)

    @cached_property
    def _negative_parts(self) -> frozenset[str]:
        return frozenset(self.parts).difference(self.printed_parts)

    def _mesh_of(self, names: Collection[str]) -> Mesh:
        """Return a mesh of some parts. That of a single part costs by its own size, as thousands may be asked for."""
        if len(names) != 1 or self._negative_parts:
            return self.mesh.only(names)
        (name,) = names
        return self.mesh.part_alone(name)


Models = dict[str | None, Model]  # By the object's name, which is None for a file that is one body.


def make_model(
    mesh: Mesh,
    settings: Settings,
    file: str | None = None,
    shell: Ints | None = None,
    object_name: str | None = None,
    traces: FixTraces = NO_TRACES,
) -> Model:
    """Return the model of the parts that the settings leave on, repaired. `shell` is as for `solidify`."""
    parts = chosen_parts(mesh, settings)
    return Model(file, mesh, parts, traces.added_to(make_solid(mesh.only(parts), shell)), object_name, traces)


def load_mesh(path: Path) -> Mesh:
    """Read a file and weld it, as the mesh is kept and loose triangles take six times the memory."""
    mesh = read_mesh(path)
    if len(mesh.vertices) <= len(mesh.faces):
        return mesh
    checkpoint("Welding")
    vertices, faces = weld(mesh.vertices, mesh.faces)
    return replace(mesh, vertices=vertices, faces=faces)
