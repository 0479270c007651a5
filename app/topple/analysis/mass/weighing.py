"""The mass of any parts of a model: from known masses, from materials, from how it is printed, or from its file.

A part with a known mass has all of it, and whatever else overlaps that part weighs nothing there. Where other parts
overlap, the denser one counts. A robot's link weighs as its file says, unless it is given a mass or a material.
"""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from topple.analysis.mass.infill import air_moments
from topple.analysis.mass.links import link_moments
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import density_of
from topple.analysis.settings.part_names import by_part
from topple.analysis.shape.model import Model
from topple.analysis.shape.sizing import Sizing
from topple.common.errors import ToppleError
from topple.common.number_format import format_mass
from topple.geometry.arrays import Floats, lengths
from topple.geometry.mesh import Mesh
from topple.solid.prisms import area_vectors, point_moments, shifted_moments

_SAME_MASS = 0.005  # Known masses that should add up may differ by this share.


class KnownMass(NamedTuple):
    """Grams that are spread evenly over some parts."""

    parts: tuple[str, ...]
    grams: float


class Scales:
    """Weighs the parts of one model. Each matrix (4, 4) is in grams and in the solid's coordinates, without weights.

    The settings of G-code are the user's alone; those of any other model include its slicer project's.
    """

    def __init__(self, model: Model, settings: Settings, sizing: Sizing) -> None:
        self._model, self._settings, self._sizing = model, settings, sizing
        self._grams_per_unit = (sizing.mm_per_file_unit / 10) ** 3
        self._materials = by_part(model.mesh, settings.part_materials)
        self.known = {
            part: each for each in known_masses(model.mesh, model.printed_parts, settings) for part in each.parts
        }
        self.links = link_moments(model, {*self.known, *self._materials}, settings, sizing)
        self._known_volumes: dict[KnownMass, float] = {}
        if model.mesh.is_gcode:
            _check_gcode_settings(settings)
        known, others = self._of_known(model.printed_parts), self._by_density(model.printed_parts)
        # What the densities are multiplied by, to give the whole its known mass.
        self.density_factor = _density_factor(settings, known[0, 0, 0], others[0, 0, 0])
        # Of the whole: as it is made, and were it not printed with a light core.
        self.moments, self.solid_moments = known + self.density_factor * others
        if not self.moments[0, 0] > 1e-9 * self.solid_moments[0, 0]:
            raise ToppleError("The wall is too thin to weigh anything at this size; check the wall and the units.")

    def moments_of(self, parts: Collection[str], is_quick: bool = False) -> Floats:
        """Return the moments of some parts, as they weigh in the whole. What other parts overlap is not taken off.

        With `is_quick`, one part of a large model is estimated, and not repaired and sliced by itself.
        """
        made: Floats = self.both_moments_of(parts, is_quick)[0]
        return made

    def both_moments_of(self, parts: Collection[str], is_quick: bool = False) -> Floats:
        """Return the same (2, 4, 4): as the parts are made, and were they not printed with a light core."""
        return self._of_known(parts, is_quick) + self.density_factor * self._by_density(parts, is_quick)

    def is_by_density(self, part: str) -> bool:
        """Return whether a part is weighed from its shape and its material."""
        return part not in self.known and part not in self.links

    def density_of(self, part: str) -> float:
        """Return the density of a part's material, in g/cm³, before any known mass has its say."""
        return density_of(self._materials.get(part, self._settings.base_density))

    def whole_mass_as_density(self, settings: Settings) -> Settings:
        """Return some settings without a mass of the whole, but with the densities that it has come to here."""
        if self.links:  # No density stands for a link's inertial.
            return settings
        if self.density_factor in (0, 1):
            return replace(settings, mass_g=None)
        materials = {name: density_of(made) * self.density_factor for name, made in self._materials.items()}
        density = self._settings.base_density * self.density_factor
        return replace(settings, mass_g=None, density=density, part_materials=materials)

    def _of_known(self, parts: Collection[str], is_quick: bool = False) -> Floats:
        """Return the moments (2, 4, 4), as made and as if solid, of those of the parts whose mass is known."""
        sharing, total = dict[KnownMass, list[str]](), np.zeros((2, 4, 4))
        for part in parts:
            if part in self.known:
                sharing.setdefault(self.known[part], []).append(part)
        for known, own in sharing.items():
            unit = self._at_density_1(own, is_quick)
            if known not in self._known_volumes:  # The whole comes first, and so has all the parts of each.
                self._known_volumes[known] = unit[0, 0, 0]
            if self._known_volumes[known] <= 0:  # A sheet, such as a lampshade, has its mass spread over its area.
                total += known.grams * sheet_moments(self._model, own) / self._area_of(known.parts)
            elif unit[0, 0, 0] > 0:
                volume = unit[0, 0, 0] if len(own) == len(known.parts) else self._known_volumes[known]
                total += known.grams * (unit / volume)
        return total

    def _by_density(self, parts: Collection[str], is_quick: bool = False) -> Floats:
        """Return the same for the other parts, outside those of known mass."""
        if self._model.mesh.is_gcode:
            return np.array([self._deposited(parts)] * 2)
        taken = [part for part in parts if part in self.known]
        densities = {part: self.density_of(part) for part in parts if self.is_by_density(part)}
        total, levels = np.zeros((2, 4, 4)), sorted(set(densities.values()))
        total += sum(self.links[part] for part in parts if part in self.links)
        of_taken = self._at_density_1(taken) if levels else 0
        for below, level in zip([0.0, *levels], levels, strict=False):
            at_least = [part for part, density in densities.items() if density >= level]
            total += (level - below) * (self._at_density_1([*at_least, *taken], is_quick) - of_taken)
        return total

    def _at_density_1(self, parts: Collection[str], is_quick: bool = False) -> Floats:
        full = self._model.moments_of(parts, is_quick)
        air = air_moments(self._model, parts, self._settings, self._sizing, is_quick) if full[0, 0] > 0 else 0
        return np.array([full - air, full]) * self._grams_per_unit

    def _area_of(self, parts: Collection[str]) -> float:
        return sum(self._model.part_shapes[part].area for part in parts)

    def _deposited(self, parts: Collection[str]) -> Floats:
        """Return the moments of what G-code prints for some parts. The user's densities beat the file's."""
        settings, total = self._settings, np.zeros((4, 4))
        is_set_for_all = settings.material or settings.density or settings.ignore_project
        for name in parts:
            deposit = self._model.mesh.part(name).deposit
            assert deposit
            is_set = is_set_for_all or name in self._materials
            total += deposit.moments * self.density_of(name) / 1000 if is_set else deposit.gram_moments
        return shifted_moments(total, -self._model.solid.origin) * self._sizing.mm_per_file_unit**3


def known_masses(mesh: Mesh, parts: Collection[str], settings: Settings) -> list[KnownMass]:
    """Return each known mass of some parts that are on. A part's own mass is taken out of its sub-assembly's."""
    on, masses, owners = set(parts), dict(settings.part_masses), dict[str, KnownMass]()
    groups = {name: [each for each in mesh.parts_named(name) if each in on] for name in masses}
    for name in sorted(groups, key=lambda name: len(groups[name])):
        members = set(groups[name])
        inner = {owners[part] for part in members if part in owners and members.issuperset(owners[part].parts)}
        known = KnownMass(
            tuple(part for part in groups[name] if part not in owners),
            float(masses[name]) - sum(each.grams for each in inner),
        )
        if known.parts and known.grams <= 0:
            raise ToppleError(f"The parts of {name} already weigh as much as all of it should; check the known masses.")
        if inner and not known.parts and abs(known.grams) > _SAME_MASS * float(masses[name]):
            raise ToppleError(f"The known masses of the parts of {name} do not add up to its own; change one of them.")
        owners |= dict.fromkeys(known.parts, known)
    return list(dict.fromkeys(owners.values()))


def sheet_moments(model: Model, parts: Collection[str]) -> Floats:
    """Return the moments (4, 4) of some parts' surface, at a mass of 1 for each unit of area."""
    triangles = model.mesh.vertices[np.vstack([model.mesh.faces_of(part) for part in parts])] - model.solid.origin
    areas = lengths(area_vectors(triangles))
    if not areas.sum() > 0:
        raise ToppleError(f"The part {next(iter(parts))} has neither volume nor area; add its mass as a weight.")
    middles = (triangles + np.roll(triangles, 1, axis=1)) / 2  # The middles of the sides integrate a quadratic exactly.
    return point_moments(middles.reshape(-1, 3), np.repeat(areas / 3, 3))


def _density_factor(settings: Settings, known_grams: float, other_grams: float) -> float:
    if settings.mass_g is None:
        return 1.0
    left = float(settings.mass_g) - known_grams
    if other_grams > 1e-9 * known_grams and left > 0:
        return left / other_grams
    check_whole_mass(float(settings.mass_g), known_grams)
    return 0.0


def check_whole_mass(grams: float, known_grams: float) -> None:
    """Refuse a mass of the whole that differs from its parts' known masses, where no other part can make that up."""
    if abs(grams - known_grams) > _SAME_MASS * known_grams:
        raise ToppleError(
            f"The parts' known masses add up to {format_mass(known_grams)}, but the whole is to weigh "
            f"{format_mass(grams)}; change one of them."
        )


def _check_gcode_settings(settings: Settings) -> None:
    if settings.printing:
        raise ToppleError("G-code already has its walls and infill; leave those settings out, or slice it again.")
    if settings.part_masses:
        raise ToppleError("G-code already says what each part weighs; give a material, or the mass of the whole.")
