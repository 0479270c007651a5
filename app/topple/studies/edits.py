"""Changing a study's settings, the same way for a control in the window and for an option."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from topple.analysis.objects import check_object_name
from topple.analysis.settings import Settings
from topple.analysis.sizing import find_sizing
from topple.common.choices import MILLIMETRES
from topple.geometry.arrays import Floats
from topple.geometry.transforms import euler_angles, euler_matrix
from topple.studies.source import Source
from topple.studies.study import Study

_SIZING = frozenset({"up", "units", "height_mm", "scale"})


def edit_study(study: Study, source: Source, changes: Mapping[str, Any]) -> Study:
    """Return the study with some settings changed, and with whatever depends on them kept in place on the model.

    Switching parts does not rescale the rest, and resizing takes the weights and the plane of full infill along.
    A part that the changes name for the first time must exist.
    """
    edited = replace(study, settings=study.settings.changed(changes))
    if new_names := set(edited.settings.named_parts) - set(study.settings.named_parts):
        source.mesh_of(study).check_part_names(new_names)
    if changes.get("object_name") is not None:
        check_object_name(changes["object_name"], source.models_of(edited))
    if study.settings.height_mm and edited.settings.height_mm and "height_mm" not in changes:
        edited = _keep_scale(study, edited, source)
    if _SIZING & changes.keys():
        edited = _keep_positions(study, edited, source, changes)
    return edited


def switch_parts(settings: Settings, is_on: Mapping[str, bool]) -> dict[str, Any]:
    """Return the changes that switch parts on and off. A part that is off, and missing for now, stays off."""
    missing = [name for name in settings.without if name not in is_on]
    return {"only": (), "without": [*(name for name, on in is_on.items() if not on), *missing]}


def turn_by(settings: Settings, rotation: Floats) -> dict[str, Any]:
    """Return the changes that turn the model further, by a rotation in the world's axes."""
    return {"turn_deg": euler_angles(rotation @ euler_matrix(settings.turn_deg))}


def _keep_scale(before: Study, after: Study, source: Source) -> Study:
    """A height is that of the parts that are on. So when those change, put the scale that it gave in its place."""
    if (before.settings.only, before.settings.without) == (after.settings.only, after.settings.without):
        return after
    model = source.model_of(before)
    file_unit = MILLIMETRES[before.settings.units or model.mesh.units or "mm"]
    scale = find_sizing(model, before.settings).mm_per_file_unit / file_unit
    return replace(after, settings=replace(after.settings, height_mm=None, scale=scale))


def _keep_positions(before: Study, after: Study, source: Source, changes: Mapping[str, Any]) -> Study:
    """Positions are in the results' coordinates, so scale those that the changes do not give anew."""
    old = before.settings
    weights = () if "weights" in changes else old.weights
    plane = None if "solid_beyond" in changes else old.solid_beyond
    if not (weights or plane):
        return after
    was, now = (find_sizing(source.model_of(each), each.settings).scale for each in (before, after))
    settings = after.settings
    if weights:
        settings = replace(settings, weights=[(grams, [now / was * x for x in at]) for grams, at in weights])
    if plane:
        settings = replace(settings, solid_beyond=(*plane[:3], now / was * plane[3]))
    return replace(after, settings=settings)
