"""Dividing what is said of a whole file among its objects, so that nothing is counted twice."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from topple.analysis.mass.body import make_body
from topple.analysis.mass.part_weights import carrier_of, moved_with
from topple.analysis.mass.weighing import check_whole_mass, known_masses, sheet_moments
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import PartWeight
from topple.analysis.shape.model import Models
from topple.analysis.shape.objects import nearest_object
from topple.analysis.shape.sizing import find_sizing
from topple.geometry.mesh import Mesh

ByObject = dict[str | None, Settings]


def settings_for_each(mesh: Mesh, models: Models, settings: Settings) -> ByObject:
    """Return the settings for each object of a mesh.

    A weight goes to the object that has its part, or else to the nearest. A known mass is shared out.
    """
    if len(models) == 1:
        return dict.fromkeys(models, settings)
    scales = {name: find_sizing(model, settings).scale for name, model in models.items()}
    owners = [
        nearest_object(models, {name: np.divide(list(at), scales[name]) for name in models})
        for _, at in settings.weights
    ]
    masses, carried = _shared_part_masses(mesh, models, settings), _shared_part_weights(mesh, models, settings, scales)
    each = {
        name: replace(
            settings,
            weights=[weight for weight, owner in zip(settings.weights, owners, strict=True) if owner == name],
            part_weights=carried[name],
            part_masses=masses[name],
            mass_g=None,
        )
        for name in models
    }
    return _with_shares_of_whole(models, each, float(settings.mass_g)) if settings.mass_g else each


def _shared_part_weights(
    mesh: Mesh, models: Models, settings: Settings, scales: Mapping[str | None, float]
) -> Mapping[str | None, list[PartWeight]]:
    """Return the weights on each object's parts. Of a part that is in several objects, the nearest piece has them."""
    shared: dict[str | None, list[PartWeight]] = {name: [] for name in models}
    for name, weight in settings.weights_on_parts:
        scale = next((scales[key] for key, model in models.items() if model.mesh.parts_named(name)), 1.0)
        part = carrier_of(mesh, name, weight.position, scale)
        if part and (holders := {key: model for key, model in models.items() if part in model.parts}):
            places = {key: np.divide(moved_with(mesh, part, weight, scales[key])[1], scales[key]) for key in holders}
            shared[nearest_object(holders, places)].append(PartWeight(part, weight))
    return shared


def _shared_part_masses(mesh: Mesh, models: Models, settings: Settings) -> Mapping[str | None, dict[str, float]]:
    """Return each object's known masses. One that spans several objects is divided as it would be spread."""
    masses: dict[str | None, dict[str, float]] = {name: {} for name in models}
    if not settings.part_masses:
        return masses
    holders = dict[str, list[str | None]]()
    for name, model in models.items():
        for part in model.printed_parts:
            holders.setdefault(part, []).append(name)
    even = replace(settings, part_masses=(), part_materials=(), mass_g=None, material=None, density=1)
    scales = {name: make_body(model, even).scales for name, model in models.items()}
    for parts, grams in known_masses(mesh, holders, settings):
        places = [(name, part) for part in parts for name in holders[part]]
        amounts = [scales[name].moments_of([part])[0, 0] for name, part in places]
        if not any(amounts):
            amounts = [sheet_moments(models[name], [part])[0, 0] for name, part in places]
        for (name, part), amount in zip(places, amounts, strict=True):
            masses[name] |= {part: grams * amount / sum(amounts)} if amount > 0 else {}
    return masses


def _with_shares_of_whole(models: Models, each: ByObject, grams: float) -> ByObject:
    """Return the settings with a known mass for each object, so that they add up to `grams`."""
    known = {name: sum(map(float, dict(own.part_masses).values())) for name, own in each.items()}
    others = {
        name: max(make_body(models[name], own).scales.moments[0, 0] - known[name], 0) for name, own in each.items()
    }
    if (left := grams - sum(known.values())) <= 0 or sum(others.values()) <= 1e-9 * grams:
        check_whole_mass(grams, sum(known.values()))
        return each
    return {
        name: replace(own, mass_g=known[name] + left * others[name] / sum(others.values()))
        for name, own in each.items()
    }
