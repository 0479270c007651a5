"""A model: the parts of a mesh that are switched on, as a solid."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from topple.analysis.mesh_solid import make_solid
from topple.analysis.settings import Settings
from topple.balance.hull import hull_vertex_indices
from topple.common.cache import Cache
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.read import read_mesh
from topple.geometry.arrays import Ints
from topple.geometry.mesh import Mesh
from topple.solid.core import Core, find_core
from topple.solid.solid import Solid
from topple.solid.weld import weld

_MOST_KEPT = 8


@dataclass(frozen=True, eq=False)
class Model:
    """The solid of the parts that are on, with what is slow to work out from it and outlives a change of settings."""

    file: str | None
    mesh: Mesh  # All its parts, on or off.
    parts: tuple[str, ...]  # Those that are on.
    solid: Solid
    object_name: str | None = None  # If its file has several objects.
    _subsets: Cache[frozenset[str], Solid | None] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _cores: Cache[tuple[Solid, float, int | None], Core] = field(default_factory=lambda: Cache(_MOST_KEPT))
    _hull: Cache[None, Ints] = field(default_factory=lambda: Cache(1))

    @property
    def known_hull(self) -> Ints | None:
        """What `hull` gives, if it has been worked out by now."""
        return self._hull.peek(None)

    def hull(self) -> Ints:
        """Return the vertices on the convex hull. One check is quicker without it, and many are quicker with it."""
        return self._hull.get(None, lambda: hull_vertex_indices(self.solid.vertices))

    def core(self, region: Solid, wall: float, axis: int | None) -> Core:
        """Return the light core of a print, as far as it lies in `region`: the solid, or one from `solid_of`."""
        return self._cores.get((region, wall, axis), lambda: find_core(self.solid, region, wall, axis))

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
    mesh: Mesh, settings: Settings, file: str | None = None, shell: Ints | None = None, object_name: str | None = None
) -> Model:
    """Repair and weigh the parts that the settings leave on. `shell` is as for `solidify`."""
    parts = chosen_parts(mesh, settings)
    return Model(file, mesh, parts, make_solid(mesh.only(parts), shell), object_name)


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
