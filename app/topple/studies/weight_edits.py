"""The window's one list of weights: those that stay in place, and then those that go with a part."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_weights import carrier_of, moved_with
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import OneWeight, Weight
from topple.analysis.shape.picking import nearest_part
from topple.geometry.mesh import Mesh

_LEAST_FIRST_GRAMS = 10.0


class ListedWeight(NamedTuple):
    part: str | None  # None if it stays in place.
    weight: Weight  # Before its part is moved.


def listed_weights(settings: Settings) -> list[ListedWeight]:
    """Return all the user's weights."""
    free = (ListedWeight(None, OneWeight().check(each)) for each in settings.weights)
    return [*free, *(ListedWeight(*each) for each in settings.weights_on_parts)]


def set_weights(weights: Sequence[ListedWeight]) -> dict[str, Any]:
    """Return the changes that make these the weights."""
    return {
        "weights": [weight for part, weight in weights if part is None],
        "part_weights": [(part, weight) for part, weight in weights if part is not None],
    }


def put_on_surface(body: Body, weight: Weight) -> ListedWeight:
    """Return a weight at a point of the body as it is now, so that it goes with the part that is there."""
    mesh = body.model.mesh
    part = nearest_part(mesh, body.model.printed_parts, np.divide(weight.position, body.scale))
    return ListedWeight(part, moved_with(mesh, part, weight, body.scale, is_back=True))


def handed_to(mesh: Mesh, scale: float, listed: ListedWeight, part: str | None) -> ListedWeight:
    """Return a weight that is where it was, but from now on goes with another part, or with none."""
    weight = listed.weight
    if listed.part is not None and (carrier := carrier_of(mesh, listed.part, weight.position, scale)):
        weight = moved_with(mesh, carrier, weight, scale)
    return ListedWeight(part, weight if part is None else moved_with(mesh, part, weight, scale, is_back=True))


def first_grams(body: Body) -> float:
    """Return the mass that a first weight starts with: a power of ten, up to about a tenth of the model's own."""
    return max(_LEAST_FIRST_GRAMS, 10.0 ** math.floor(math.log10(body.own_grams / 9.9)))
