"""Changing a study's settings, the same way for a control in the window and for an option."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from topple.analysis.settings.declared import PART_LISTS, PART_PAIRS, Settings
from topple.analysis.settings.part_names import check_joint_parts, chosen_parts, matching_parts, with_exact_names
from topple.analysis.shape.linkage import scaled_joints
from topple.analysis.shape.objects import check_object_name
from topple.analysis.shape.picking import nearest_part
from topple.analysis.shape.posing import clip_of
from topple.analysis.shape.sizing import find_sizing, standing_height_mm
from topple.common.choices import MILLIMETRES
from topple.common.declarations import Stage
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import euler_angles, euler_matrix
from topple.studies.requests import moved_request
from topple.studies.source import Source
from topple.studies.study import Study
from topple.studies.taking_back import take_back_last

_SIZING = frozenset({"up", "units", "height_mm", "scale"})
_BUILD = frozenset({"wall_mm", "infill_percent", "top_mm", "bottom_mm", "solid_area_mm2", "ignore_project"})
_PART_MATERIALS = frozenset({"part_materials", "part_masses"})
# The figure's size and pose, which a fix builds into its mesh.
PLACING = _SIZING | {"turn_deg"} | {name for name, each in Settings.declarations().items() if each.stage == Stage.POSE}
# A change to one of these is a change to the figure, so its fixes are worked out again.
OF_THE_FIGURE = PLACING | _BUILD | {"material", "density", "min_angle_deg", "tests", "without_supports"}


def edit_study(study: Study, source: Source, changes: Mapping[str, Any], patterns_may_miss: bool = False) -> Study:
    """Return the study with some settings changed. After a new size, pose, material or target, its fixes wait.

    Those settings are the figure's. The others are about the model as the fixes have left it, which they leave alone.
    """
    if not (study.waiting or any(step.request for step in study.steps)):
        return _edit_settings(study, source, changes, patterns_may_miss)
    own = {name: value for name, value in changes.items() if name in OF_THE_FIGURE}
    edited = _edit_settings(study, source, {name: changes[name] for name in changes.keys() - own}, patterns_may_miss)
    has_new_materials = any(getattr(edited.settings, name) != getattr(study.settings, name) for name in _PART_MATERIALS)
    if not (own or has_new_materials):
        return edited
    before = with_steps_waiting(edited, source, len(study.figure.steps))
    is_made_solid = own.get("wall_mm", 0) is None and own.get("infill_percent", 0) is None
    if is_made_solid and not before.steps and any(each.setup for each in source.mesh.objects):
        own = {"material": study.settings.material, "density": study.settings.density, **own, "ignore_project": True}
    after = _edit_settings(before, source, own)
    if "min_angle_deg" in own:
        aimed = (replace(each, target_deg=after.settings.min_angle_deg) for each in after.waiting)
        after = replace(after, waiting=tuple(aimed))
    return after if has_new_materials or after != before else edited


def as_it_stands(study: Study, source: Source, changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the changes, with a height that they give, or that a new way up must keep, taken as the figure stands."""
    before = study.figure.settings
    if not changes.keys() & {"height_mm", "up"}:
        return changes
    after = before.changed({name: value for name, value in changes.items() if name in PLACING})
    if not after.height_mm or not (any(before.turn_deg) or any(after.turn_deg)):
        return changes
    model = source.model_of(study.figure)
    wanted = after.height_mm if "height_mm" in changes else standing_height_mm(model, before)
    return {**changes, "height_mm": after.height_mm * wanted / standing_height_mm(model, after)}


def with_height_as_turned(study: Study, source: Source) -> Study:
    """Return the study so sized that the height which it gives is that of the model as it stands."""
    if study.steps or not (study.settings.height_mm and any(study.settings.turn_deg)):
        return study
    return edit_study(study, source, as_it_stands(study, source, {"height_mm": study.settings.height_mm}))


def with_steps_waiting(study: Study, source: Source, index: int) -> Study:
    """Return the study with its steps from `index` on as requests that are still to be worked out."""
    while len(study.steps) > index:
        study, changes = take_back_last(study, source)
        study = _edit_settings(study, source, changes)
    return study


def without_step(study: Study, source: Source, index: int) -> Study:
    """Return the study without one of its fixes. Those after it wait to be worked out again."""
    study = with_steps_waiting(study, source, index)
    place = index - len(study.steps)
    waiting = (*study.waiting[:place], *study.waiting[place + 1 :])
    return replace(study, waiting=waiting, afterwards=study.afterwards if waiting else Settings())


def _edit_settings(study: Study, source: Source, changes: Mapping[str, Any], patterns_may_miss: bool = False) -> Study:
    """Return the study with some settings changed, and with whatever depends on them kept in place on the model.

    Switching parts or poses neither rescales the model nor changes what the other parts weigh, and resizing
    takes whatever has a position along. A part that
    the changes name for the first time must exist, and patterns are replaced by the parts that they fit.
    """
    edited = replace(study, settings=study.settings.changed(changes))
    if set(edited.settings.named_parts) - set(study.settings.named_parts):
        changes = with_exact_names(source.parts_of(edited), changes, study.settings.named_parts, patterns_may_miss)
        edited = replace(study, settings=study.settings.changed(changes))
    for name in edited.settings.given_joints.keys() - study.settings.given_joints.keys():
        check_joint_parts(source.parts_of(edited), name)
    if "joints" not in changes and (gone := study.settings.given_joints.keys() - edited.settings.given_joints.keys()):
        kept = {name: value for name, value in dict(edited.settings.joints).items() if name not in gone}
        edited = replace(edited, settings=replace(edited.settings, joints=kept))
    if changes.keys() & {"animation", "time_s"} and (clip := clip_of(source.parts_of(edited), edited.settings)):
        edited = replace(edited, settings=replace(edited.settings, animation=clip.name))
    if study.settings.named_parts and _stages_changed(study, edited) & {Stage.SHELLS, Stage.CLEANING}:
        edited = _keep_for_new_parts(study, edited, source)
    if changes.get("object_name") is not None:
        check_object_name(changes["object_name"], source.models_of(edited))
    has_same_height = study.settings.height_mm and edited.settings.height_mm and "height_mm" not in changes
    if has_same_height and _stages_changed(study, edited) - {Stage.SHELLS, Stage.MOVES}:
        # A height is that of each object, with the parts that are on, as posed.
        # So when those change, its scale takes its place.
        edited = replace(edited, settings=replace(edited.settings, height_mm=None, scale=scale_of(study, source)))
    if Stage.PARTS in _stages_changed(study, edited):
        edited = _keep_parts_masses(study, edited, source)
    if _SIZING & changes.keys():
        edited = _keep_positions(study, edited, source, changes)
    return edited


def switch_parts(settings: Settings, mesh: Mesh, is_on: Mapping[str, bool]) -> dict[str, Any]:
    """Return the changes that switch parts on and off. A part that is off, and missing for now, stays off."""
    missing = [name for name in settings.without if not mesh.parts_named(name)]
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


def switch_off(study: Study, source: Source, *names: str) -> dict[str, Any]:
    """Return the changes that switch off some of the selectable parts, with `shells` turned on if that is needed."""
    mesh, on = selectable_parts(study, source)
    is_on = dict.fromkeys(mesh.part_names, False) | dict.fromkeys(on, True) | dict.fromkeys(names, False)
    return shells_if_needed(study, source) | switch_parts(study.settings, mesh, is_on)


def turn_by(settings: Settings, rotation: Floats) -> dict[str, Any]:
    """Return the changes that turn the model further, by a rotation in the world's axes."""
    return {"turn_deg": euler_angles(rotation @ euler_matrix(settings.turn_deg))}


def shells_if_needed(study: Study, source: Source) -> dict[str, Any]:
    """Return the changes that split a model of one part into its shells."""
    return {} if study.settings.shells or len(source.mesh_of(study).parts) > 1 else {"shells": True}


def _stages_changed(before: Study, after: Study) -> set[Stage]:
    """Return the stages at which two studies shape their mesh differently."""
    declared = ((name, each.stage) for name, each in Settings.declarations().items())
    return {
        stage for name, stage in declared if stage and getattr(before.settings, name) != getattr(after.settings, name)
    }


def _keep_for_new_parts(before: Study, after: Study, source: Source) -> Study:
    """Return the study for other parts. A part takes over what all its shells had, and one that is gone is not off."""
    old, new, changes = source.parts_of(before), source.parts_of(after), dict[str, Any]()
    joined = {p.shell_of: old.parts_named(p.shell_of) for p in old.parts if p.shell_of and not new.parts_named(p.name)}
    for key in (*PART_LISTS, *PART_PAIRS):
        given = getattr(after.settings, key)
        values = dict.fromkeys(given, True) if key in PART_LISTS else dict(given)
        for whole, shells in joined.items():
            if all(each in values for each in shells):
                own = [values[each] for each in shells]
                if key == "part_masses" or len(set(own)) == 1:
                    values = {name: each for name, each in values.items() if name not in shells}
                    values[whole] = sum(own) if key == "part_masses" else own[0]
        changes[key] = {name: each for name, each in values.items() if key in PART_PAIRS or new.parts_named(name)}
    wholes = {shell: whole for whole, shells in joined.items() for shell in shells}
    changes["part_weights"] = [(wholes.get(name, name), weight) for name, weight in after.settings.weights_on_parts]
    return replace(after, settings=replace(after.settings, **changes))


def _keep_parts_masses(before: Study, after: Study, source: Source) -> Study:
    """Return the study with no mass that several parts share, or one that is switched off would leave its to others."""
    old, new = before.settings, after.settings
    is_shared = any(len(source.parts_of(before).parts_named(name)) > 1 for name in dict(old.part_masses))
    if not (old.mass_g or is_shared) or (old.mass_g, old.part_masses) != (new.mass_g, new.part_masses):
        return after
    scales = source.body_of(before).scales
    new = scales.whole_mass_as_density(new) if old.mass_g else new
    if is_shared and len(source.models_of(before)) == 1:
        own = {part: grams for part in scales.known if (grams := scales.moments_of([part])[0, 0]) > 0}
        single = {
            name: grams for name, grams in dict(old.part_masses).items() if name in source.parts_of(before).part_names
        }
        new = replace(new, part_masses=own | single)
    return replace(after, settings=new)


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
    carried = [] if "part_weights" in changes else after.settings.weights_on_parts
    plane = None if "solid_beyond" in changes else old.solid_beyond
    moves = {} if "moves" in changes else dict(old.moves)
    if not (weights or carried or plane or moves or old.given_joints or old.joints or after.waiting):
        return after
    unmoved = (replace(each, settings=each.settings.unmoved()) for each in (before, after))
    was, now = (find_sizing(source.model_of(each), each.settings).scale for each in unmoved)
    resized_joints = scaled_joints(source.mesh, after.settings, now / was)
    settings = replace(after.settings, **{key: each for key, each in resized_joints.items() if key not in changes})
    if weights:
        settings = replace(settings, weights=[(grams, [now / was * x for x in at]) for grams, at in weights])
    if carried:
        resized = [(part, (grams, [now / was * x for x in at])) for part, (grams, at) in carried]
        settings = replace(settings, part_weights=resized)
    if moves:
        settings = replace(settings, moves={name: [now / was * x for x in shift] for name, shift in moves.items()})
    if plane:
        settings = replace(settings, solid_beyond=(*plane[:3], now / was * plane[3]))
    waiting = tuple(moved_request(each, np.diag([now / was] * 3 + [1])) for each in after.waiting)
    return replace(after, settings=settings, waiting=waiting)
