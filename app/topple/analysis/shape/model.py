"""A model: the parts of a mesh that are switched on, as a solid."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from topple.analysis.settings.declared import Settings
from topple.analysis.shape.mesh_solid import make_solid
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
from topple.solid.rays import winding_at
from topple.solid.solid import Solid
from topple.solid.weld import weld

_MOST_KEPT = 8
PartShapes = dict[str, tuple[float, Floats]]  # Each part's volume and centre.


@dataclass(frozen=True, eq=False)
class Model:
    """The solid of the parts that are on, with what is slow to work out from it and outlives a change of settings."""

    file: str | None
    mesh: Mesh  # All its parts, on or off.
    parts: tuple[str, ...]  # Those that are on.
    solid: Solid
    object_name: str | None = None  # If its file has several objects.
    traces: FixTraces = NO_TRACES
    _subsets: Cache[frozenset[str], Solid | None] = field(default_factory=lambda: Cache(_MOST_KEPT**2))
    _cores: Cache[tuple[Solid, float, int | None], Core] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _layers: Cache[Slicing, Layers | None] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _sliced_cores: Cache[tuple[Solid, Layers], Core] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _rods: Cache[tuple[Core, Modifier], Bools] = field(default_factory=lambda: Cache(_MOST_KEPT**2))
    _hull: Cache[None, Ints] = field(default_factory=lambda: Cache(1))
    _part_shapes: Cache[None, PartShapes] = field(default_factory=lambda: Cache(1))

    @property
    def known_hull(self) -> Ints | None:
        """What `hull` gives, if it has been worked out by now."""
        return self._hull.peek(None)

    def hull(self) -> Ints:
        """Return the vertices on the convex hull. One check is quicker without it, and many are quicker with it."""
        return self._hull.get(None, lambda: hull_vertex_indices(self.solid.vertices, is_patient=True))

    def kept_part_shapes(self, make: Callable[[], PartShapes]) -> PartShapes:
        """Return what `make` gives, which is worked out only once."""
        return self._part_shapes.get(None, make)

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
        key = frozenset(names) | {part.name for part in self.mesh.parts if part.negative} & set(self.parts)
        if key >= set(self.parts):
            return self.solid

        def make() -> Solid | None:
            try:
                return make_solid(self.mesh.only(key))
            except ToppleError:
                return None

        return self._subsets.get(key, make)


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


def chosen_parts(mesh: Mesh, settings: Settings) -> tuple[str, ...]:
    """Return the names of the parts that are on. `only` keeps negative parts, which still cut what is left."""
    only, without = set(settings.only), set(settings.without)
    return tuple(
        part.name
        for part in mesh.parts
        if part.name not in without and (not only or part.name in only or part.negative)
    )
