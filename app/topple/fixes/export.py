"""Handing back a file to print, and saying what it cannot hold."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from manifold3d import Manifold

from topple.analysis.check import WOULD
from topple.analysis.settings import Settings
from topple.common.choices import EXPORT_FORMATS
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.saving import save
from topple.files.write import check_format, encode_model
from topple.fixes.editable import EditableSolid
from topple.fixes.polyhedron import EMPTY, Polyhedron

ONLY_3MF = "Only a 3MF file can say where the infill is full; give a name that ends in .3mf."


def export_formats(settings: Settings) -> dict[str, str]:
    """Return the suffixes, with their names, of the formats that can hold a model with these settings."""
    return {".3mf": EXPORT_FORMATS[".3mf"]} if settings.fill_plane else EXPORT_FORMATS


def export(editable: EditableSolid, path: Path, inputs: Iterable[Path]) -> list[str]:
    """Write a closed solid for each material, or in STL one for all. Returns warnings about the written file."""
    checkpoint("Writing")
    suffix, printing = check_format(path), editable.settings.printing
    if suffix not in export_formats(editable.settings):
        raise ToppleError(ONLY_3MF)
    parts = {"Model": editable.whole} if suffix == ".stl" else editable.separate_parts()
    warnings = [_fusing_warning(editable)] if suffix == ".stl" and len(editable.solids) > 1 else []
    modifier = full_infill_block(editable)
    content = encode_model(
        suffix,
        {name: solid.printable for name, solid in parts.items()},
        None if modifier.is_empty else modifier.printable,
        printing and (printing.wall_mm, printing.infill_share),
    )
    save(path, content, inputs)
    return warnings


def full_infill_block(editable: EditableSolid) -> Polyhedron:
    """Return the slicer's modifier: the part of a box around the model that is to have full infill."""
    if (plane := editable.settings.fill_plane) is None:
        return EMPTY
    low, high = editable.whole.bounds
    pad = 0.01 * (high - low) * [1, 1, 0]
    box = Manifold.cube(high - low + 2 * pad).translate(low - pad)
    return Polyhedron.from_manifold(box.trim_by_plane(plane.normal, plane.offset))


def _fusing_warning(editable: EditableSolid) -> str:
    verdict = replace(editable, solids={None: editable.whole}).check.result.verdict
    return (
        f"STL holds one material, so the parts are fused, and made so it would {WOULD[verdict]}. 3MF keeps them apart."
    )


def options_for_checking(editable: EditableSolid, suffix: str) -> list[str]:
    """Return what the written file cannot hold, as options of `topple check`."""

    def listed(numbers: Iterable[float]) -> str:
        return ",".join(f"{round(value, 9) + 0:.6g}" for value in numbers)

    def in_file(x: float, y: float, z: float) -> tuple[float, ...]:
        return (x / 1000, z / 1000, -y / 1000) if suffix == ".glb" else (x, y, z)

    body = editable.check.body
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
