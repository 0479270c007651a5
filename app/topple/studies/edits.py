"""Changing a study's settings, the same way for a control in the window and for an option."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from topple.analysis.mass.sizing import find_sizing
from topple.analysis.settings.declared import PART_PAIRS, Settings
from topple.analysis.settings.part_names import matching_parts, with_exact_names
from topple.analysis.shape.model import chosen_parts
from topple.analysis.shape.objects import check_object_name
from topple.analysis.shape.picking import nearest_part
from topple.analysis.shape.posing import clip_of
from topple.common.choices import MILLIMETRES
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import euler_angles, euler_matrix
from topple.studies.source import Source
from topple.studies.study import Study

_SIZING = frozenset({"up", "units", "height_mm", "scale"})


def edit_study(study: Study, source: Source, changes: Mapping[str, Any], patterns_may_miss: bool = False) -> Study:
    """Return the study with some settings changed, and with whatever depends on them kept in place on the model.

    Switching parts or poses does not rescale the model, and resizing takes whatever has a position along. A part that
    the changes name for the first time must exist, and patterns are replaced by the parts that they fit.
    """
    edited = replace(study, settings=study.settings.changed(changes))
    if set(edited.settings.named_parts) - set(study.settings.named_parts):
        changes = with_exact_names(source.parts_of(edited), changes, study.settings.named_parts, patterns_may_miss)
        edited = replace(study, settings=study.settings.changed(changes))
    if changes.keys() & {"animation", "time_s"} and (clip := clip_of(source.parts_of(edited), edited.settings)):
        edited = replace(edited, settings=replace(edited.settings, animation=clip.name))
    if _division(edited.settings) != _division(study.settings) and study.settings.named_parts:
        edited = _forget_missing_parts(edited, source)
    if changes.get("object_name") is not None:
        check_object_name(changes["object_name"], source.models_of(edited))
    if study.settings.height_mm and edited.settings.height_mm and "height_mm" not in changes:
        edited = _keep_scale(study, edited, source)
    if edited.settings.moves and edited.settings.height_mm:  # Or lifting a lid would shrink the box.
        unmoved = replace(edited, settings=replace(edited.settings, moves=()))
        edited = replace(edited, settings=replace(edited.settings, height_mm=None, scale=scale_of(unmoved, source)))
    if _SIZING & changes.keys():
        edited = _keep_positions(study, edited, source, changes)
    return edited


def switch_parts(settings: Settings, is_on: Mapping[str, bool]) -> dict[str, Any]:
    """Return the changes that switch parts on and off. A part that is off, and missing for now, stays off."""
    missing = [name for name in settings.without if name not in is_on]
    return {"only": (), "without": [*(name for name, on in is_on.items() if not on), *missing]}


def set_for_parts(settings: Settings, mesh: Mesh, setting: str, name: str, value: object) -> dict[str, Any]:
    """Return the changes that give a part, a sub-assembly or a pattern a setting's value, or for None remove it."""
    replaced = {name} if setting == "part_masses" and mesh.parts_named(name) else {name, *matching_parts(mesh, name)}
    others = {part: each for part, each in dict(getattr(settings, setting)).items() if part not in replaced}
    return {setting: others if value is None else others | {name: value}}


def selectable_parts(study: Study, source: Source) -> tuple[Mesh, tuple[str, ...]]:
    """Return the mesh whose parts can be pointed at, and those that are on. A model of one part offers its shells."""
    settings = study.settings.changed(shells_if_needed(study, source))
    mesh = source.mesh_of(replace(study, settings=settings))
    return mesh, chosen_parts(mesh, settings)


def part_under(study: Study, source: Source, point: Floats) -> str:
    """Return the part or shell at a point in the file's coordinates, or nothing if the model is all one."""
    mesh, on = selectable_parts(study, source)
    return nearest_part(mesh, on, point) if len(mesh.parts) > 1 else ""


def switch_off(study: Study, source: Source, name: str) -> dict[str, Any]:
    """Return the changes that switch off one of the selectable parts, with `shells` turned on if that is needed."""
    mesh, on = selectable_parts(study, source)
    is_on = dict.fromkeys(mesh.part_names, False) | dict.fromkeys(on, True) | {name: False}
    return shells_if_needed(study, source) | switch_parts(study.settings, is_on)


def turn_by(settings: Settings, rotation: Floats) -> dict[str, Any]:
    """Return the changes that turn the model further, by a rotation in the world's axes."""
    return {"turn_deg": euler_angles(rotation @ euler_matrix(settings.turn_deg))}


def _division(settings: Settings) -> tuple[bool, bool]:
    """Return the settings that decide which parts a mesh has."""
    return settings.shells, settings.without_supports


def shells_if_needed(study: Study, source: Source) -> dict[str, Any]:
    """Return the changes that split a model of one part into its shells, which take over that part's material."""
    if study.settings.shells or len((mesh := source.mesh_of(study)).parts) > 1:
        return {}
    changes: dict[str, Any] = {"shells": True, "only": (), "without": ()}
    if made := dict(study.settings.part_materials).get(mesh.parts[0].name):
        shells = source.mesh_of(replace(study, settings=study.settings.changed(changes)))
        changes["part_materials"] = dict.fromkeys(shells.part_names, made)
    return changes


def _forget_missing_parts(study: Study, source: Source) -> Study:
    """Return the study without what it says of parts that its mesh does not have."""
    names, settings = set(source.mesh_of(study).part_names), study.settings
    only, without = ([name for name in each if name in names] for each in (settings.only, settings.without))
    by_part: dict[str, Any] = {
        key: {name: value for name, value in dict(getattr(settings, key)).items() if name in names}
        for key in PART_PAIRS
    }
    return replace(study, settings=replace(settings, only=only, without=without, **by_part))


def _keep_scale(before: Study, after: Study, source: Source) -> Study:
    """A height is that of the parts that are on, as posed. So when those change, put its scale in its place."""
    was, now = (
        (each.only, each.without, each.without_supports, each.animation, each.time_s)
        for each in (before.settings, after.settings)
    )
    if was == now:
        return after
    return replace(after, settings=replace(after.settings, height_mm=None, scale=scale_of(before, source)))


def scale_of(study: Study, source: Source) -> float:
    """Return the scale that gives the size which the study's model has now."""
    model = source.model_of(study)
    return (
        find_sizing(model, study.settings).mm_per_file_unit
        / MILLIMETRES[study.settings.units or model.mesh.units or "mm"]
    )


def _keep_positions(before: Study, after: Study, source: Source, changes: Mapping[str, Any]) -> Study:
    """Positions are in the results' coordinates, so scale those that the changes do not give anew."""
    old = before.settings
    weights = () if "weights" in changes else old.weights
    plane = None if "solid_beyond" in changes else old.solid_beyond
    moves = {} if "moves" in changes else dict(old.moves)
    if not (weights or plane or moves):
        return after
    was, now = (find_sizing(source.model_of(each), each.settings).scale for each in (before, after))
    settings = after.settings
    if weights:
        settings = replace(settings, weights=[(grams, [now / was * x for x in at]) for grams, at in weights])
    if moves:
        settings = replace(settings, moves={name: [now / was * x for x in shift] for name, shift in moves.items()})
    if plane:
        settings = replace(settings, solid_beyond=(*plane[:3], now / was * plane[3]))
    return replace(after, settings=settings)
