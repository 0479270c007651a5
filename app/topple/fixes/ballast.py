"""Ballast: something heavy in closed, upright, round pockets, put in while the print is paused."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from manifold3d import Manifold

from topple.analysis.materials import MaterialName
from topple.common.choices import DENSITIES
from topple.common.declarations import Kind, as_list, declare
from topple.common.errors import ToppleError
from topple.common.number_format import format_number
from topple.common.progress import checkpoint
from topple.fixes.editable import EditableSolid
from topple.fixes.method import COORDINATE, Fix, Method, Trial, length
from topple.fixes.options import FixOptions
from topple.fixes.polyhedron import Polyhedron
from topple.fixes.search import SPARE_DEG, find_size, first_good, tip_angle_estimator
from topple.geometry.arrays import Floats, lengths, ragged_indices, subsample
from topple.geometry.inserts import Insert
from topple.solid.booleans import union
from topple.solid.core import inside_spans, surface_discs

_ASPECTS = np.array([0.25, 0.5, 1.0, 2.0])  # Heights, in diameters.
_FILLINGS = np.geomspace(0.004, 1, 12)  # Shares of the volume of the largest pocket that fits.
_PLACES, _MOST_POCKETS, _SIDES = 2000, 4, 64


class Pocket(NamedTuple):
    """An upright cylinder with its middle at x, y and z."""

    x: float
    y: float
    z: float
    diameter: float
    height: float

    @property
    def middle(self) -> tuple[float, float, float]:
        return self.x, self.y, self.z

    @property
    def volume(self) -> float:
        return math.pi / 4 * self.diameter**2 * self.height

    def resized(self, factor: float) -> "Pocket":
        """Return it `factor` times as wide and as tall, about the same middle."""
        return self._replace(diameter=self.diameter * factor, height=self.height * factor)


class _Pockets(Kind):
    """One pocket or more, each saved as [x, y, z, diameter, height]."""

    def check(self, value: Any) -> tuple[Pocket, ...]:
        kinds = [COORDINATE] * 3 + [length("A pocket's diameter"), length("A pocket's height")]
        rows = [as_list(row) for row in as_list(value)]
        if not rows or any(len(row) != len(kinds) for row in rows):
            raise ToppleError("Ballast needs pockets, each of five numbers.")
        return tuple(Pocket(*(kind.check(number) for kind, number in zip(kinds, row, strict=True))) for row in rows)


@dataclass(frozen=True)
class Ballast(Fix):
    material: str = declare("material", MaterialName())
    pockets: tuple[Pocket, ...] = declare("pockets", _Pockets())

    def grams_in(self, pocket: Pocket) -> float:
        return pocket.volume * DENSITIES[self.material] / 1000

    def apply(self, editable: EditableSolid) -> EditableSolid:
        inserts = [
            Insert(self.grams_in(each), np.array(each.middle), np.array([each.x, each.y, each.z + each.height / 2]))
            for each in self.pockets
        ]
        cut = Polyhedron.from_manifold(self.inner_region(editable))
        return replace(editable.map_solids(lambda solid: solid - cut), inserts=(*editable.inserts, *inserts))

    def inner_region(self, fixed: EditableSolid) -> Manifold:
        return union(
            Manifold.cylinder(each.height, each.diameter / 2, -1, _SIDES, True).translate(each.middle)
            for each in self.pockets
        )

    @property
    def size_mm(self) -> float:
        return max(each.diameter for each in self.pockets)

    def describe(self, growth: float = 1.0) -> str:
        lowest_first = sorted(self.pockets, key=lambda each: each.z + each.height / 2)
        return " ".join(
            f"{format_number(self.grams_in(each), 3)} g of {self.material} in a pocket "
            f"{format_number(each.diameter, 3)} mm across and {format_number(each.height, 3)} mm tall."
            for each in (pocket.resized(growth) for pocket in lowest_first)
        )


class _Candidate(NamedTuple):
    """The largest pocket that fits in some place, and the estimated factor by which to shrink it."""

    largest: Pocket
    factor: float


def find_ballast(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return one pocket if that will do. Else the most useful one is filled, and the search goes on."""
    best: Trial | None = None
    pockets: tuple[Pocket, ...] = ()
    filled = editable
    while len(pockets) < _MOST_POCKETS and (candidates := _promising_pockets(filled, options.ballast)):
        trial = first_good(
            find_size(partial(_with_pocket, options.ballast, pockets, largest), editable, factor / 3, factor, 1)
            for largest, factor in candidates
        )
        assert trial
        assert isinstance(trial.fix, Ballast)
        if trial.reaches:
            return trial
        best = trial if best is None or trial.angle > best.angle else best
        pockets, filled = trial.fix.pockets, trial.editable
    return best


def _with_pocket(material: str, earlier: tuple[Pocket, ...], largest: Pocket, factor: float) -> Ballast:
    return Ballast(material, (*earlier, largest.resized(factor)))


def _promising_pockets(editable: EditableSolid, material: str) -> list[_Candidate]:
    """Return the pocket that should reach the target with the least ballast, and the one that should help most."""
    settings = editable.settings
    displaced = settings.base_density * (settings.printing.infill_share if settings.printing else 1)
    pockets = _largest_pockets(editable)
    if not pockets or DENSITIES[material] <= displaced:
        return []
    angles = _estimate_angles(editable, pockets, DENSITIES[material] - displaced)
    fillings, shortfalls = _least_fillings(angles, settings.min_angle_deg + SPARE_DEG)
    lightest = np.lexsort((fillings * [each.volume for each in pockets], shortfalls))[0]
    most_useful = angles.max(axis=1).argmax()
    return [_Candidate(pockets[i], float(fillings[i]) ** (1 / 3)) for i in dict.fromkeys([lightest, most_useful])]


def _estimate_angles(editable: EditableSolid, pockets: list[Pocket], added_density: float) -> Floats:
    """Return the tip angle (pockets, fillings) for each pocket at each of `_FILLINGS`."""
    body = editable.check.body
    grams = np.outer([each.volume for each in pockets], _FILLINGS)[..., None] * added_density / 1000
    middles = np.array([each.middle for each in pockets])[:, None]
    centres = (body.grams * body.centre + grams * middles) / (body.grams + grams)
    return tip_angle_estimator(editable.check)(centres.reshape(-1, 3)).reshape(len(pockets), -1)


def _least_fillings(angles: Floats, aim_deg: float) -> tuple[Floats, Floats]:
    """Return each pocket's least filling that reaches the aim, or else its best, and by how much that falls short."""
    reaches, rows = angles >= aim_deg, np.arange(len(angles))
    column = np.where(reaches.any(axis=1), reaches.argmax(axis=1), angles.argmax(axis=1))
    reached, before = angles[rows, column], angles[rows, (column - 1).clip(0)]
    excess = ((reached - aim_deg) / (reached - before).clip(1e-9)).clip(0, 1)  # Of the step from the last column.
    return np.interp(column - excess, np.arange(len(_FILLINGS)), _FILLINGS), (aim_deg - reached).clip(0)


def _largest_pockets(editable: EditableSolid) -> list[Pocket]:
    """Return, for places all through the solid, the roomiest pocket there that leaves a wall all round."""
    solid, printing = editable.model.solid, editable.settings.printing
    surface, _, spacing = surface_discs(solid, 8000)
    wall = max(printing.wall_mm if printing else 0, min(1, 0.015 * solid.diagonal)) + spacing / 2
    x, y, z = surface.T.astype(np.float32)
    pockets = []
    for px, py, pz in _places_inside(editable).tolist():
        checkpoint()
        aside, above = np.sqrt((x - px) ** 2 + (y - py) ** 2) - wall, np.abs(z - pz) - wall
        radii = np.array([np.maximum(aside, above / aspect).min() for aspect in _ASPECTS.tolist()], float)
        roomiest = (radii.clip(0) ** 3 * _ASPECTS).argmax()
        if (diameter := 2 * float(radii[roomiest])) > wall:
            px, py, pz = (solid.origin + np.array([px, py, pz])).tolist()
            pockets.append(Pocket(px, py, pz, diameter, diameter * float(_ASPECTS[roomiest])))
    return pockets


def _places_inside(editable: EditableSolid) -> Floats:
    """Return up to `_PLACES` points spread evenly through the solid, in its coordinates."""
    rods = inside_spans(editable.model.solid, 3000)
    counts = np.ceil(lengths(rods.ends - rods.starts) / rods.section**0.5).astype(int)
    rod, place = ragged_indices(counts)
    inside = rods.starts[rod] + (rods.ends - rods.starts)[rod] * ((place + 0.5) / counts[rod])[:, None]
    return subsample(np.random.default_rng(0).permutation(inside), _PLACES)


METHOD = Method(
    key="ballast",
    fix_type=Ballast,
    find=find_ballast,
    if_impossible="There is no room for a pocket, or the ballast is no heavier than what it would replace.",
)
