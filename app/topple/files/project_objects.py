"""Gives each object of a slicer project its print setup and its modifiers."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, product
from typing import NamedTuple

import numpy as np

from topple.common.progress import checkpoint
from topple.files.refusals import check_instances
from topple.files.scene import Node, count_triangles, flatten
from topple.files.slicer_profiles import Overrides, Profile, density_in
from topple.geometry.arrays import Floats, bounds, drop_unused_vertices
from topple.geometry.mesh import Mesh, Part, check_triangle_count
from topple.geometry.names import with_unique_names
from topple.geometry.print_objects import Modifier, PrintObject, PrintSetup

_BOX_CORNERS = np.array(list(product((0, 1), repeat=3)))
_BOX_SIDES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
_BOX_FACES = _BOX_SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3).astype(np.int32)
_RANGE_MARGIN = 0.01  # Of the object's size: how far the box of a height range reaches past its sides.


class Volume(NamedTuple):
    """A part, a negative part or a modifier, in its object's coordinates."""

    node: Node
    overrides: Overrides


class HeightRange(NamedTuple):
    """Settings for the layers between two heights above an object's bottom."""

    low: float
    high: float
    overrides: Overrides


@dataclass(frozen=True, eq=False)
class BuildItem:
    """An object as it is placed on a plate."""

    name: str
    matrix: Floats
    overrides: Overrides
    parts: Sequence[Volume]  # In the order of their faces, and with the negative ones.
    modifiers: Sequence[Volume]
    ranges: Sequence[HeightRange]


def with_print_objects(mesh: Mesh, items: Sequence[BuildItem], profile: Profile, *, modifiers_reach_all: bool) -> Mesh:
    """Return the mesh, which has a group of parts for each item, with an object for each that prints something.

    With `modifiers_reach_all`, as in Cura, a modifier changes whatever it overlaps, and not only its own item.
    """
    check_instances(sum(len(item.modifiers) + len(item.ranges) for item in items))
    check_triangle_count(sum(count_triangles(each.node) for item in items for each in item.modifiers))
    placed = [list(_place_modifiers(item)) for item in items]
    shared = [each for own in placed for each in own] if modifiers_reach_all else None
    objects, all_parts = list[PrintObject](), list[Part]()
    for group, grouped in groupby(mesh.part_ranges(), lambda each: each[0].group):
        checkpoint()
        (parts, rows), item = zip(*grouped, strict=True), items[group]
        builder = _ObjectBuilder(mesh, slice(rows[0].start, rows[-1].stop), item, profile)
        all_parts += [
            replace(part, material=builder.filament_at(own.start)) for part, own in zip(parts, rows, strict=True)
        ]
        if printed := [part for part in parts if not part.negative]:
            name = item.name or (printed[0].name if len(printed) == 1 else f"Object {len(objects) + 1}")
            objects.append(PrintObject(name, group, builder.setup, builder.modifiers(shared or placed[group])))
    return replace(mesh, parts=tuple(all_parts), objects=with_unique_names(objects, lambda _: "Object"))


def _place_modifiers(item: BuildItem) -> Iterator[tuple[Mesh, Overrides]]:
    for node, overrides in item.modifiers:
        if count_triangles(node):
            yield flatten([Node(matrix=item.matrix, children=[node])]), overrides


class _ObjectBuilder:
    """Works out what the layers of settings mean for one item, whose faces are these `rows` of the mesh's."""

    def __init__(self, mesh: Mesh, rows: slice, item: BuildItem, profile: Profile) -> None:
        self._mesh, self._faces, self._item, self._profile = mesh, mesh.faces[rows], item, profile
        self._first_row = rows.start
        ends = list(accumulate(count_triangles(each.node) for each in item.parts))
        self._parts = [
            (slice(start, end), volume.overrides)
            for start, end, volume in zip([0, *ends], ends, item.parts, strict=False)
            if end > start and not volume.node.negative
        ]
        first = self._parts[0][1] if self._parts else {}
        # What all the parts have in common is the object's.
        self._common = {
            key: value for key, value in first.items() if all(own.get(key) == value for _, own in self._parts)
        }
        self._base = profile.setup(item.overrides, self._common)

    @property
    def setup(self) -> PrintSetup | None:
        """The object's setup; None if nothing is said."""
        return None if self._base == PrintSetup(source=self._base.source) else self._base

    def filament_at(self, row: int) -> float | None:
        """Return the density of the filament at a row of the mesh's faces, unless it is the object's own."""
        place = bisect_right(self._parts, row - self._first_row, key=lambda each: each[0].start) - 1
        if place < 0 or row - self._first_row >= self._parts[place][0].stop:
            return None
        density = density_in(self._profile.setup(self._item.overrides, self._parts[place][1]))
        return density if density != density_in(self._base) else None

    def modifiers(self, placed: Sequence[tuple[Mesh, Overrides]]) -> tuple[Modifier, ...]:
        """Return the regions with their own infill or wall, in the order in which the slicer applies them."""
        parts = []
        for faces, overrides in self._parts:
            own = {key: value for key, value in overrides.items() if key not in self._common}
            if change := self._change(own, is_part=True):
                parts.append(Modifier(*drop_unused_vertices(self._mesh.vertices, self._faces[faces]), *change))
        if not placed and not self._item.ranges:
            return tuple(parts)
        low, high = bounds(drop_unused_vertices(self._mesh.vertices, self._faces)[0])
        ranges, volumes = list(self._ranges(low, high)), []
        for shape, overrides in placed:
            own_low, own_high = bounds(shape.vertices)
            if (own_low < high).all() and (own_high > low).all() and (change := self._change(overrides)):
                volumes.append(Modifier(shape.vertices, shape.faces, *change))
        return (*parts, *ranges, *volumes) if self._profile.ranges_beat_parts else (*ranges, *parts, *volumes)

    def _ranges(self, low: Floats, high: Floats) -> Iterator[Modifier]:
        """Yield a box around the object for each height range. Where two overlap, the lower one counts."""
        bed_z = self._mesh.parts[0].bed_z
        floor = low[2] if bed_z is None else max(low[2], bed_z)
        margin, reached = _RANGE_MARGIN * (high - low), 0.0
        beaten = () if self._profile.ranges_beat_parts else self._common
        for start, end, overrides in sorted(self._item.ranges, key=lambda each: each[:2]):
            start, reached = max(start, reached), max(end, reached)
            own = {key: value for key, value in overrides.items() if key not in beaten and key != "layer_height"}
            if start < min(end, high[2] - floor) and (change := self._change(own)):
                box = np.array([low - margin, high + margin])
                box[:, 2] = floor + start, min(floor + end, box[1, 2])
                yield Modifier(np.where(_BOX_CORNERS, box[1], box[0]), _BOX_FACES, *change)

    def _change(self, overrides: Overrides, *, is_part: bool = False) -> tuple[float | None, float | None] | None:
        """Return the infill and the wall that some overrides set, or None if they set neither."""
        profile, base = self._profile, self._base
        setup = profile.setup(self._item.overrides, self._common, overrides)
        if (setup.top_mm, setup.bottom_mm) != (base.top_mm, base.bottom_mm):
            profile.note("A part or a modifier has its own top or bottom layers, but is weighed with its object's.")
        if not is_part and density_in(setup) != density_in(base):
            profile.note("A modifier changes the filament, but is weighed as its object's.")
        infill = setup.infill_percent if any(key in overrides for key in profile.infill_keys) else None
        wall = setup.wall_mm if any(key in overrides for key in profile.wall_keys) else None
        return None if infill is None and wall is None else (infill, wall)
