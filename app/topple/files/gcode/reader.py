"""Reads G-code as the objects that it prints."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from topple.common.errors import ToppleError
from topple.files.gcode.beads import Beads, find_beads
from topple.files.gcode.layers import weigh_beads
from topple.files.gcode.modes import Modes, Role
from topple.files.gcode.picture import draw_beads
from topple.files.gcode.profile import Profile, read_profile
from topple.files.text import as_utf8
from topple.geometry.arrays import Ints, drop_unused_vertices, run_starts
from topple.geometry.mesh import Mesh, Part, concatenate
from topple.geometry.print_objects import PrintObject, PrintSetup

MAX_PARTS = 1000
_UNLABELLED = (
    "This G-code does not label its supports, so any supports, brim, raft or purge lines count as part of the model; "
    "slice it without them, or with PrusaSlicer, Bambu Studio, OrcaSlicer or Cura."
)
_CUT_OFF = "The G-code lacks its slicer's closing lines, so the top of the print may be missing; export it again."
_UNKNOWN_OFFSETS = (
    "This G-code uses several extruders and does not say how far apart their nozzles are, so what each prints may be "
    "misplaced; check the model that it was sliced from, or slice it for one extruder."
)


def read_gcode(data: bytes) -> Mesh:
    """Return what text G-code prints, without its supports and other waste."""
    return read_named_gcode(data, {})


def read_named_gcode(data: bytes, names: Mapping[str, str]) -> Mesh:
    """Return the same, with `names` in place of the objects' labels."""
    if data.startswith(b"GCDE"):
        raise ToppleError(
            "It is binary G-code; in PrusaSlicer choose File > Convert > Convert binary G-code to ASCII, "
            "and open the .gcode file."
        )
    data = as_utf8(data)
    profile = read_profile(data)
    modes = Modes(profile.is_volumetric)
    beads = find_beads(data, modes, profile)
    if not len(beads):
        raise ToppleError("It has no extrusions that belong to a model; slice the model for a filament printer.")
    is_labelled = bool(beads.roles.max() > Role.DISCARDED)
    beads = beads.where(beads.roles >= min(beads.roles.max(), Role.SPARSE_INFILL))
    labels = [names.get(name, name) or "Print" for name in modes.names]
    is_doubted = {
        _UNLABELLED: not is_labelled,
        _CUT_OFF: not profile.has_an_ending and (profile.promises_an_ending or modes.missing_layers > 0),
        _UNKNOWN_OFFSETS: profile.nozzle_offsets_mm is None and beads.tools.min() < beads.tools.max(),
    }
    doubts = [doubt for doubt, holds in is_doubted.items() if holds]
    mesh = concatenate(list(_objects(beads, labels, modes.labels_are_meshes, profile)))
    return replace(mesh, notes=(*doubts, *profile.notes), confidence="uncertain" if doubts else "exact")


def _objects(beads: Beads, labels: list[str], by_island: bool, profile: Profile) -> Iterator[Mesh]:
    """Yield the mesh of each label, in which each island is a part; or, if `by_island`, the mesh of each island."""
    for _, own in [(0, beads)] if by_island else _grouped(beads, beads.labels):
        picture = draw_beads(own, profile.layer_mm, len(own) / len(beads))
        islands = []
        for number, island in _grouped(own, picture.island_of_bead):
            vertices, faces = drop_unused_vertices(picture.vertices, picture.faces[picture.island_of_face == number])
            name = labels[np.bincount(island.labels).argmax()]
            part = Part(name, len(faces), deposit=weigh_beads(island, profile))
            thing = PrintObject(name, 0, _setup(island, profile))
            islands.append(Mesh(vertices, faces, (part,), "mm", up_declared=True, objects=(thing,)))
        if by_island:
            yield from islands
        else:
            thing, joined = replace(islands[0].objects[0], setup=_setup(own, profile)), concatenate(islands)
            yield replace(joined, parts=tuple(each.parts[0] for each in islands), objects=(thing,))


def _grouped(beads: Beads, keys: Ints) -> Iterator[tuple[int, Beads]]:
    """Yield each key, in rising order, with its beads."""
    if len(distinct := np.unique(keys[run_starts(keys)])) > MAX_PARTS:
        raise ToppleError(
            f"It prints {len(distinct):,} things, past the limit of {MAX_PARTS:,}; slice fewer at a time."
        )
    for key in distinct.tolist():
        yield key, beads.where(keys == key)


def _setup(beads: Beads, profile: Profile) -> PrintSetup:
    """Return the material, if there is just one, and the mean density."""
    volumes = np.bincount(beads.tools, beads.volumes, len(profile.densities))
    materials = {profile.materials[tool] for tool in np.flatnonzero(volumes)}
    density = round(float(volumes @ profile.densities / volumes.sum()), 4)
    return PrintSetup(source="the G-code", material=materials.pop() if len(materials) == 1 else None, density=density)
