"""The solid and the mass of what G-code prints. Both come from its extrusions, so nothing is repaired or estimated."""

import numpy as np

from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import density_of
from topple.common.errors import ToppleError
from topple.geometry.arrays import Floats
from topple.geometry.mesh import Mesh
from topple.solid.prisms import shifted_moments


def deposited_moments(mesh: Mesh, parts: tuple[str, ...], origin: Floats, given: Settings) -> Floats:
    """Return the moments (4, 4) of some parts in grams, as printed. The user's densities beat the file's."""
    if given.printing:
        raise ToppleError("G-code already has its walls and infill; leave those settings out, or slice it again.")
    if given.part_masses:
        raise ToppleError("G-code already says what each part weighs; give a material, or the mass of the whole.")
    for_all = given.base_density if given.material or given.density or given.ignore_project else None
    materials, total = dict(given.part_materials), np.zeros((4, 4))
    for part in mesh.parts:
        if part.deposit and part.name in parts:
            material = materials.get(part.name, for_all)
            total += part.deposit.moments * density_of(material) / 1000 if material else part.deposit.gram_moments
    return shifted_moments(total, -origin)
