"""Weights that go with a part. Their places are given before any move, and `Mesh.placement_of` takes them along."""

from collections.abc import Collection

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import PartWeight, Weight
from topple.analysis.shape.model import Model
from topple.analysis.shape.picking import nearest_part
from topple.geometry.mesh import Mesh
from topple.geometry.transforms import transform_points


def carrier_of(mesh: Mesh, name: str, position: Collection[float], scale: float) -> str | None:
    """Return the part that carries a weight, or None if the mesh lacks it.

    Where `name` stands for several shells or for a sub-assembly, it is the one that was nearest before any move.
    """
    parts = mesh.parts_named(name)
    if len(parts) < 2:
        return parts[0] if parts else None
    back = {part: np.linalg.inv(mesh.placements[part]) for part in parts if part in mesh.placements}
    solid = [part for part in parts if not mesh.part(part).negative] or parts
    return nearest_part(mesh.with_parts_moved(back) if back else mesh, solid, np.divide([*position], scale))


def moved_with(mesh: Mesh, part: str, weight: Weight, scale: float, is_back: bool = False) -> Weight:
    """Return a weight where its part has taken it or, with `is_back`, where it was before the part was moved."""
    if part not in mesh.placements:
        return weight
    matrix = np.linalg.inv(mesh.placement_of(part)) if is_back else mesh.placement_of(part)
    return Weight(weight.grams, tuple((transform_points(matrix, np.divide(weight.position, scale)) * scale).tolist()))


def carried_weights(model: Model, settings: Settings, scale: float) -> list[PartWeight]:
    """Return the weights of the parts that are on, each with its carrier and at the place where it is now."""
    return [
        PartWeight(part, moved_with(model.mesh, part, weight, scale))
        for name, weight in settings.weights_on_parts
        if (part := carrier_of(model.mesh, name, weight.position, scale)) and part in model.parts
    ]
