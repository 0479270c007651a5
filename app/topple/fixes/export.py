"""Handing back a file to print, and saying what it cannot hold."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from topple.analysis.settings.declared import Settings
from topple.analysis.verdict.check import WOULD
from topple.common.choices import EXPORT_FORMATS, SLICERS
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.saving import save, save_as_new
from topple.files.write import check_format, encode_model
from topple.files.write_3mf import PrintJob
from topple.fixes.editable import MAIN, EditableSolid
from topple.fixes.polyhedron import EMPTY, Polyhedron
from topple.geometry.print_objects import Modifier
from topple.geometry.transforms import affine_matrix

ONLY_3MF = "Only a 3MF file can say where the infill is full; give a name that ends in .3mf."
_ON_BED_MM = 1e-4


class Exported(NamedTuple):
    """What there is to say about a written file."""

    notes: list[str]
    warnings: list[str]


def export_formats(settings: Settings) -> dict[str, str]:
    """Return the suffixes, with their names, of the formats that can hold a model with these settings."""
    return {".3mf": EXPORT_FORMATS[".3mf"]} if settings.fill_plane else EXPORT_FORMATS


def export(editable: EditableSolid, path: Path, inputs: Iterable[Path]) -> Exported:
    """Write a closed solid for each material, or in STL one for all. A piece that is printed apart goes beside it."""
    checkpoint("Writing")
    suffix, inputs = check_format(path), list(inputs)
    if suffix not in export_formats(editable.settings):
        raise ToppleError(ONLY_3MF)
    figure = editable.figure
    if (lowest := min(solid.bounds[0][2] for solid in figure.solids.values())) > _ON_BED_MM:
        figure = figure.lifted(-lowest)
    parts = {"Model": figure.whole} if suffix == ".stl" else figure.separate_parts()
    job = _print_job(figure, editable.check.body.pauses_mm)
    save(path, encode_model(suffix, {name: solid.printable for name, solid in parts.items()}, job), inputs)
    warnings = [_fusing_warning(figure)] if suffix == ".stl" and len(figure.solids) > 1 else []
    notes = _slicer_notes(job, suffix)
    for portion, solid in editable.solids.items():
        if portion.apart == "printed" and not solid.is_empty:
            piece = solid.transformed(affine_matrix(np.eye(3), np.array([0, 0, -solid.bounds[0][2]])))
            content = encode_model(suffix, {portion.piece: piece.printable}, replace(job, modifiers=(), pauses_mm=()))
            beside = save_as_new(path.with_stem(f"{path.stem}-{portion.piece.lower()}"), content)
            notes.append(f"The {portion.piece.lower()} is in {beside.name}.")
        elif portion.apart:
            notes.append(f"The {portion.piece.lower()} is not in the file, and it stands only with that.")
    return Exported(notes, warnings)


def _print_job(editable: EditableSolid, pauses_mm: list[float]) -> PrintJob:
    settings, block = editable.settings, full_infill_block(editable)
    if settings.is_resin or not settings.printing:
        return PrintJob(settings.slicer, pauses_mm=tuple(pauses_mm))
    modifiers = editable.modifiers + (() if block.is_empty else (Modifier(*block.printable, 100),))
    return PrintJob(
        settings.slicer, settings.printing.wall_mm, settings.printing.infill_percent, modifiers, tuple(pauses_mm)
    )


def _slicer_notes(job: PrintJob, suffix: str) -> list[str]:
    """Return which slicer a file is for, and what must still be done there."""
    slicer, heights = SLICERS[job.slicer], " and ".join(f"{each:g}" for each in job.pauses_mm)
    if suffix != ".3mf":
        notes = [f"Only 3MF holds a pause, so add one at {heights} mm in the slicer."] if heights else []
        return notes + (["Only 3MF holds the project's modifiers."] if job.modifiers else [])
    notes = [
        f"It is for {slicer}" + ("; another slicer would print its modifier as a block." if job.modifiers else ".")
    ]
    if heights and job.slicer == "cura":
        notes.append(f"Cura keeps no pause in a model: add Pause at height, at {heights} mm, under Post Processing.")
    elif heights:
        notes.append(
            f"Open it as a project, and see that the layer slider shows a pause at {heights} mm; if not, add one."
        )
    return notes


def full_infill_block(editable: EditableSolid) -> Polyhedron:
    """Return the slicer's modifier: the part of a box around the model that is to have full infill."""
    if (plane := editable.settings.fill_plane) is None:
        return EMPTY
    low, high = editable.whole.bounds
    pad = 0.01 * (high - low) * [1, 1, 0]
    box = Manifold.cube(high - low + 2 * pad).translate(low - pad)
    return Polyhedron.from_manifold(box.trim_by_plane(plane.normal, plane.offset))


def _fusing_warning(editable: EditableSolid) -> str:
    verdict = replace(editable, solids={MAIN: editable.whole}).check.result.verdict
    return (
        f"STL holds one material, so the parts are fused, and made so it would {WOULD[verdict]}. 3MF keeps them apart."
    )


def options_for_checking(editable: EditableSolid, suffix: str) -> list[str]:
    """Return what the written file cannot hold, as options of `topple check`."""

    def listed(numbers: Iterable[float]) -> str:
        return ",".join(f"{round(value, 9) + 0:.6g}" for value in numbers)

    def in_file(x: float, y: float, z: float) -> tuple[float, ...]:
        return (x / 1000, z / 1000, -y / 1000) if suffix == ".glb" else (x, y, z)

    body = editable.figure.check.body
    settings = body.settings
    options = [f"--weight={grams:.6g}@{listed(in_file(*position))}" for grams, position in body.weights]
    if suffix != ".stl":
        options += [f"--part-material={part}={made}" for part, made in dict(settings.part_materials).items()]
    if printing := settings.printing:
        options += [f"--wall={printing.wall_mm:g}", f"--infill={printing.infill_percent:g}"]
        options += [f"--solid-beyond={listed(settings.solid_beyond)}"] if settings.solid_beyond else []
    if options and settings.base_density != Settings().base_density:
        options.append(f"--density={settings.base_density:g}")
    return options
