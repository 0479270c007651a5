"""A model: the parts of a mesh that are switched on, as a solid."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from topple.analysis.settings import Settings
from topple.balance.hull import hull_corners, load_in_background
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.files.read import read_mesh
from topple.geometry.arrays import Floats, Ints
from topple.geometry.mesh import Mesh
from topple.solid.build import solidify
from topple.solid.core import Core, find_core
from topple.solid.solid import Finding, Solid
from topple.solid.weld import weld

_MOST_KEPT = 8
_LARGE = 300_000  # Triangles.


@dataclass(frozen=True, eq=False)
class Model:
    file: str | None
    mesh: Mesh  # All its parts.
    parts: tuple[str, ...]  # Those that are on.
    solid: Solid
    # What is slow to work out and outlives a change of settings.
    _subsets: dict[frozenset[str], Solid | None] = field(default_factory=dict)
    _cores: dict[tuple[Solid, float, int | None], Core] = field(default_factory=dict)
    _hulls: list[Ints] = field(default_factory=list)

    @property
    def known_hull(self) -> Ints | None:
        return self._hulls[0] if self._hulls else None

    def hull(self) -> Ints:
        """The vertices of the convex hull. One check is quicker without it, and many are quicker with it."""
        if not self._hulls:
            self._hulls.append(hull_corners(self.solid.vertices))
        return self._hulls[0]

    def core(self, region: Solid, wall: float, axis: int | None) -> Core:
        """Of a print, in the solid or in one of `solid_of`."""
        if (region, wall, axis) not in self._cores:
            _make_room(self._cores)
            self._cores[region, wall, axis] = find_core(self.solid, region, wall, axis)
        return self._cores[region, wall, axis]

    def solid_of(self, names: Collection[str]) -> Solid | None:
        """The union of some parts, if they have a volume by themselves."""
        key = frozenset(names) | {part.name for part in self.mesh.parts if part.negative} & set(self.parts)
        if key >= set(self.parts):
            return self.solid
        if key not in self._subsets:
            _make_room(self._subsets)
            try:
                self._subsets[key] = _solid_of(self.mesh.only(key))
            except ToppleError:
                self._subsets[key] = None
        return self._subsets[key]


def make_model(mesh: Mesh, settings: Settings, file: str | None = None) -> Model:
    parts = chosen_parts(mesh, settings)
    return Model(file, mesh, parts, _solid_of(mesh.only(parts)))


def load_mesh(path: Path) -> Mesh:
    """Loose triangles take six times the memory of welded ones, and the mesh is kept."""
    mesh = read_mesh(path)
    if len(mesh.faces) > _LARGE:
        load_in_background()
    if len(mesh.vertices) <= len(mesh.faces):
        return mesh
    checkpoint("Welding")
    vertices, faces = weld(mesh.vertices, mesh.faces)
    return replace(mesh, vertices=vertices, faces=faces)


def open_model(file: str, settings: Settings) -> Model:
    return make_model(load_mesh(Path(file)), settings, file)


def chosen_parts(mesh: Mesh, settings: Settings) -> tuple[str, ...]:
    mesh.check_part_names([*settings.only, *settings.without, *dict(settings.part_materials)])
    only, without = set(settings.only), set(settings.without)
    return tuple(
        part.name
        for part in mesh.parts
        if part.name not in without and (not only or part.name in only or part.negative)
    )


def _solid_of(mesh: Mesh) -> Solid:
    notes = list(mesh.notes)
    if not any(part.negative for part in mesh.parts):
        solid = solidify(mesh.vertices, mesh.faces)
    else:
        vertices, faces, sources = _with_cuts(mesh)
        notes += ["Negative parts are cut out.", *(f.text for source in sources for f in source.findings)]
        solid = solidify(vertices, faces)
        grades = ["exact", "repaired", "uncertain"]
        solid = replace(solid, confidence=max((s.confidence for s in (solid, *sources)), key=grades.index))
    said = {finding.text for finding in solid.findings}
    return replace(solid, findings=(*solid.findings, *(Finding(n) for n in dict.fromkeys(notes) if n not in said)))


def _with_cuts(mesh: Mesh) -> tuple[Floats, Ints, list[Solid]]:
    """The surface after each group's negative parts are cut from it, and the solids that were cut."""
    from topple.solid.booleans import to_arrays, to_manifold, union

    sizes = [part.count for part in mesh.parts]
    group = np.repeat([part.group for part in mesh.parts], sizes)
    negative = np.repeat([part.negative for part in mesh.parts], sizes)
    solids, results = [], []
    for number in np.unique(group[~negative]):
        solids.append(solidify(mesh.vertices, mesh.faces[(group == number) & ~negative]))
        results.append(to_manifold(solids[-1]))
        if (cutting := (group == number) & negative).any():
            results[-1] -= to_manifold(solidify(mesh.vertices, mesh.faces[cutting]))
    if (whole := union(results)).is_empty():
        raise ToppleError("Its negative parts leave no volume; switch them off.")
    return *to_arrays(whole), solids


def _make_room(kept: dict[Any, Any]) -> None:
    if len(kept) >= _MOST_KEPT:
        del kept[next(iter(kept))]
