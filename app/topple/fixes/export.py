"""Handing back a file to print, and saying what it cannot hold."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from manifold3d import Manifold

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import Weight, density_of
from topple.analysis.settings.part_names import collision_proxies
from topple.analysis.verdict.check import WOULD
from topple.common.choices import EXPORT_FORMATS, SLICERS
from topple.common.errors import ToppleError
from topple.common.progress import checkpoint
from topple.common.saving import save, save_as_new
from topple.files.write import check_format, encode_model
from topple.files.write_3mf import PrintJob
from topple.fixes.editable import EditableSolid
from topple.fixes.export_colours import export_appearances
from topple.fixes.loose import Pieces, printed_pieces
from topple.fixes.parts import known_mass_name
from topple.fixes.polyhedron import EMPTY, Polyhedron, union
from topple.geometry.mesh import Part
from topple.geometry.print_objects import Modifier
from topple.geometry.transforms import affine_matrix
from topple.solid.prisms import centre_of_mass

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
    """Write a closed solid for each part, or in STL one for all. A piece that is printed apart goes beside it.

    If any file cannot be written, none is.
    """
    checkpoint("Writing")
    suffix, inputs = check_format(path), list(inputs)
    if suffix not in export_formats(editable.settings):
        raise ToppleError(ONLY_3MF)
    figure = _on_bed(editable.figure)
    job = _print_job(figure, editable.check.body.pauses_mm)
    parts = {name: each.printable for name, each in _written_parts(figure, suffix).items()}
    appearances, remarks = export_appearances(figure.original if suffix == ".glb" else None, parts)
    content = encode_model(suffix, parts, job, appearances)
    warnings = [_fusing_warning(figure)] if suffix == ".stl" and _is_mixed(figure) else []
    notes = [*_slicer_notes(job, suffix), *remarks]
    warnings += _pieces_warnings(printed_pieces(editable).count)
    notes += _touching_notes(printed_pieces(editable))
    warnings += _solid_warnings(figure.settings, suffix)
    with ExitStack() as undo:  # The pieces come first: they replace nothing, so they can be taken back.
        for part, solid in editable.solids.items():
            if part.apart == "printed" and not solid.is_empty:
                piece = solid.transformed(affine_matrix(np.eye(3), np.array([0, 0, -solid.bounds[0][2]])))
                own = encode_model(suffix, {part.name: piece.printable}, replace(job, modifiers=(), pauses_mm=()))
                beside = save_as_new(path.with_stem(f"{path.stem}-{part.name.lower()}"), own)
                undo.callback(beside.unlink)
                notes.append(f"The {part.name.lower()} is in {beside.name}.")
            elif part.apart:
                notes.append(f"The {part.name.lower()} is not in the file, and it stands only with that.")
        save(path, content, inputs)
        undo.pop_all()
    return Exported(notes, warnings)


def _pieces_warnings(count: int) -> list[str]:
    said = f"It is written in {count:,} pieces, and {count - 1:,} will fall off; add the fix “join” to make it one."
    return [said] if count > 1 else []


def _touching_notes(pieces: Pieces) -> list[str]:
    said = (
        f"A slicer may count {pieces.count + pieces.touching:,} shells in it. Those that lie face to face print as "
        "one piece, so do not split it into objects."
    )
    return [said] if pieces.touching else []


def _solid_warnings(settings: Settings, suffix: str) -> list[str]:
    """Return a warning if the model is weighed as a hollow shell, and its file cannot tell a slicer so."""
    printing = settings.printing
    if not printing or printing.infill_percent or (suffix == ".3mf" and not settings.is_resin):
        return []
    return [
        f"It is set to hollow, but the file is solid. Hollow it in the slicer with {printing.wall_mm:g} mm walls, "
        "or here with Hollow it on the Fix page (--method hollow --hollow-all)."
    ]


def _on_bed(figure: EditableSolid) -> EditableSolid:
    lowest = min(solid.bounds[0][2] for solid in figure.solids.values())
    return figure.lifted(-lowest) if lowest > _ON_BED_MM else figure


def _is_mixed(figure: EditableSolid) -> bool:
    """Return whether its parts differ in what they are made of, so that fusing them moves the centre of mass."""
    settings, materials = figure.settings, dict(figure.settings.part_materials)
    return len({(known_mass_name(each, settings), materials.get(each.name)) for each in figure.mesh.parts}) > 1


def _written_parts(figure: EditableSolid, suffix: str) -> dict[str, Polyhedron]:
    """Return the solids that a file holds, by name. Each is without what a denser part or one of known mass takes.

    No file keeps sub-assemblies, so one that has a known mass becomes a part.
    """
    if suffix == ".stl":
        return {"Model": figure.whole}
    settings, materials, names = figure.settings, dict(figure.settings.part_materials), dict[str, list[Polyhedron]]()
    for part, solid in figure.uncuttable.items():
        names.setdefault(known_mass_name(part, settings) or part.name, []).append(solid)
    parts = {name: union(solids) for name, solids in names.items()}
    levels: dict[float, dict[str, Polyhedron]] = {}
    for part, solid in figure.solids.items():
        if part not in figure.uncuttable:
            levels.setdefault(density_of(materials.get(part.name, settings.base_density)), {})[part.name] = solid
    for density in sorted(levels, reverse=True):
        taken = union(parts.values())
        parts |= {name: solid - taken for name, solid in levels[density].items()}
    return {name: solid for name, solid in parts.items() if not solid.is_empty}


def _print_job(editable: EditableSolid, pauses_mm: list[float]) -> PrintJob:
    settings, block = editable.settings, full_infill_block(editable)
    if settings.is_resin or not settings.printing:
        return PrintJob(settings.slicer, pauses_mm=tuple(pauses_mm))
    modifiers = editable.modifiers + (() if block.is_empty else (Modifier(*block.printable, 100),))
    wall, infill, top = settings.printing.wall_mm, settings.printing.infill_percent, settings.printing.top_mm
    return PrintJob(settings.slicer, wall, infill, modifiers, tuple(pauses_mm), top if top > wall else None)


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
    elif heights and job.slicer != "prusa":
        notes.append(
            f"{slicer} will not pause by itself, so add a pause at {heights} mm: "
            "slice, right-click the layer slider's handle at that height, and choose Add Pause."
        )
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


def _fused(figure: EditableSolid) -> EditableSolid:
    """Return it as one part, all of the model's own material."""
    return replace(
        figure,
        solids={Part("Model", 0): figure.whole},
        settings=replace(figure.settings, part_materials=(), part_masses=()),
    )


def _fusing_warning(figure: EditableSolid) -> str:
    would = WOULD[_fused(figure).check.result.verdict]
    return f"STL holds one material, so the parts are fused, and made so it would {would}. 3MF keeps them apart."


def options_for_checking(editable: EditableSolid, suffix: str) -> list[str]:
    """Return the options with which `topple check` gives the figure's result for its written file."""
    settings, options = _settings_as_written(editable, suffix), []
    for name, declared in settings.declarations().items():
        if (value := getattr(settings, name)) != declared.default:
            flag, values = declared.option.partition(" ")[0], value if declared.kind.repeatable else [value]
            options += [flag if each is True else f"{flag}={_option_text(each)}" for each in values]
    return options


def settings_for_checking(editable: EditableSolid, suffix: str) -> dict[str, Any]:
    """Return those options by their Python keywords, with the file's way up and units, so that neither is guessed."""
    settings = _settings_as_written(editable, suffix)
    given = {name: getattr(settings, name) for name in settings.declarations()}
    own = {name: given[name] for name, declared in settings.declarations().items() if given[name] != declared.default}
    return own | ({"up": "y", "units": "m"} if suffix == ".glb" else {"up": "z", "units": "mm"})


def _settings_as_written(editable: EditableSolid, suffix: str) -> Settings:
    settings = _settings_for_file(_on_bed(editable.figure), suffix)
    if suffix != ".glb":  # That is in metres, with y up.
        return settings
    return replace(settings, weights=[(g, (x / 1000, z / 1000, -y / 1000)) for g, (x, y, z) in settings.weights])


def _option_text(value: Any) -> str:
    """Return a setting's value, or one item of a repeatable one, as the command line takes it."""
    if isinstance(value, tuple):
        return ("@" if isinstance(value, Weight) else "=" if isinstance(value[0], str) else ",").join(
            map(_option_text, value)
        )
    return value if isinstance(value, str) else f"{round(value, 12) + 0:.9g}"


def _settings_for_file(figure: EditableSolid, suffix: str) -> Settings:
    """Return the settings under which the written file has the figure's mass and centre of mass."""
    body, parts = figure.check.body, _written_parts(figure, suffix)
    printing = body.settings.printing._asdict() if body.settings.printing else {}
    settings = replace(body.settings, weights=body.weights, part_weights=(), **printing)
    keeps_modifiers = not figure.modifiers or (suffix == ".3mf" and not settings.is_resin)
    if len(parts) > 1 and keeps_modifiers:
        owners = {each.name: known_mass_name(each, settings) or each.name for each in figure.mesh.parts}
        masses = {owners[names[0]]: grams for names, grams in body.scales.known.values()}
        materials = {name: made for name, made in dict(settings.part_materials).items() if name in parts}
        only = list(parts) if collision_proxies(figure.mesh) else []
        return replace(settings, part_materials=materials, part_masses=masses, only=only)
    is_plain = not (settings.part_materials or settings.part_masses)
    settings = replace(settings, part_materials=(), part_masses=())
    if is_plain and keeps_modifiers:
        return settings
    if keeps_modifiers and not _is_mixed(figure):
        return replace(settings, mass_g=body.own_grams)
    # The file cannot say where it is heavy, so a weight makes up the difference.
    plain = replace(_fused(figure), modifiers=figure.modifiers if keeps_modifiers else ()).check.body
    grams = min(plain.own_grams, 0.9 * body.own_grams)
    own, even = (each.in_results(centre_of_mass(each.scales.moments)) for each in (body, plain))
    rest = body.own_grams - grams, (body.own_grams * own - grams * even) / (body.own_grams - grams)
    return replace(settings, mass_g=grams, weights=[*body.weights, rest])
