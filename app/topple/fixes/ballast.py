"""Ballast: something heavy in closed, upright, round pockets, put in while the print is paused."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from topple.analysis.settings import Weight, material_name
from topple.common.choices import DENSITIES
from topple.common.number_format import format_number
from topple.common.progress import checkpoint
from topple.fixes.editable import EditableSolid
from topple.fixes.search import SPARE_DEG, Trial, estimator, find_size, first_good
from topple.geometry.arrays import Floats, lengths, ragged_indices, subsample
from topple.solid.booleans import union
from topple.solid.core import inside_spans, surface_discs

_SHAPES = np.array([0.25, 0.5, 1.0, 2.0])  # Heights, in diameters.
_FILLINGS = np.geomspace(0.004, 1, 12)  # Shares of the largest pocket that fits.
_PLACES, _MOST_POCKETS, _SIDES = 2000, 4, 64


class Pocket(NamedTuple):
    """x, y and z are its middle."""

    x: float
    y: float
    z: float
    diameter: float
    height: float


@dataclass(frozen=True)
class Ballast:
    material: str
    pockets: tuple[Pocket, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "pockets", tuple(Pocket(*pocket) for pocket in self.pockets))

    @property
    def weights(self) -> list[Weight]:
        density = DENSITIES[material_name(self.material)] / 1000
        return [Weight(math.pi / 4 * each.diameter**2 * each.height * density, each[:3]) for each in self.pockets]

    def cut(self) -> Manifold:
        return union(
            Manifold.cylinder(each.height, each.diameter / 2, -1, _SIDES, True).translate(each[:3])
            for each in self.pockets
        )

    def apply(self, editable: EditableSolid) -> EditableSolid:
        settings = replace(editable.settings, weights=(*editable.settings.weights, *self.weights))
        return replace(editable.changed(lambda solid: solid - self.cut()), settings=settings)

    @property
    def size_mm(self) -> float:
        return max(each.diameter for each in self.pockets)

    def in_words(self) -> str:
        filled = sorted(zip(self.pockets, self.weights, strict=True), key=lambda pair: pair[0].z + pair[0].height / 2)
        return " ".join(
            f"{format_number(weight.grams, 3)} g of {self.material} in a pocket "
            f"{format_number(each.diameter, 3)} mm across "
            f"and {format_number(each.height, 3)} mm tall; "
            f"pause the print at {format_number(each.z + each.height / 2, 3)} mm."
            for each, weight in filled
        )


def find_ballast(editable: EditableSolid, material: str) -> Trial | None:
    """One pocket if that will do. Else the most useful one is filled, and the search goes on."""
    best: Trial | None = None
    pockets: tuple[Pocket, ...] = ()
    filled = editable
    while len(pockets) < _MOST_POCKETS and (options := _best_pockets(filled, material)):

        def ballast(largest: Pocket, share: float, earlier: tuple[Pocket, ...] = pockets) -> Ballast:
            sized = largest._replace(diameter=largest.diameter * share, height=largest.height * share)
            return Ballast(material, (*earlier, sized))

        trial = first_good(find_size(partial(ballast, each), editable, share / 3, share, 1) for each, share in options)
        assert trial
        assert isinstance(trial.fix, Ballast)
        if trial.reaches:
            return trial
        best = trial if best is None or trial.angle > best.angle else best
        pockets, filled = trial.fix.pockets, trial.editable
    return best


def _best_pockets(editable: EditableSolid, material: str) -> list[tuple[Pocket, float]]:
    """The lightest that should do, and the most useful; each at its largest, and the share to use."""
    body, settings = editable.check.body, editable.settings
    places, shapes, radii = _pockets(editable)
    displaced = settings.base_density * (settings.printed[1] if settings.printed else 1)
    if not len(places) or DENSITIES[material] <= displaced:
        return []
    volumes = 2 * np.pi * (radii**3 * shapes)[:, None] * _FILLINGS
    gains = volumes[..., None] * (DENSITIES[material] - displaced) / 1000
    centres = (body.grams * body.centre + gains * places[:, None]) / (body.grams + gains)
    angles = estimator(editable.check)(centres.reshape(-1, 3)).reshape(volumes.shape)
    aim, rows = settings.min_angle_deg + SPARE_DEG, np.arange(len(places))
    enough = np.where((angles >= aim).any(axis=1), (angles >= aim).argmax(axis=1), angles.argmax(axis=1))
    after, before = angles[rows, enough], angles[rows, (enough - 1).clip(0)]
    between = enough - ((after - aim) / (after - before).clip(1e-9)).clip(0, 1)
    filling = np.interp(between, np.arange(len(_FILLINGS)), _FILLINGS)
    lightest = np.lexsort((filling * volumes[:, -1], (aim - after).clip(0)))[0]
    options = []
    for index in dict.fromkeys([lightest, angles.max(axis=1).argmax()]):
        (x, y, z), diameter = places[index].tolist(), 2 * float(radii[index])
        options.append((Pocket(x, y, z, diameter, diameter * float(shapes[index])), float(filling[index]) ** (1 / 3)))
    return options


def _pockets(editable: EditableSolid) -> tuple[Floats, Floats, Floats]:
    """The middles, shapes and greatest radii of pockets that leave a wall all round."""
    solid, printed = editable.model.solid, editable.settings.printed
    surface, _, spacing = surface_discs(solid, 8000)
    wall = max(printed[0] if printed else 0, min(1, 0.015 * solid.diagonal)) + spacing / 2
    rods = inside_spans(solid, 3000)
    spans = lengths(rods.ends - rods.starts)
    counts = np.ceil(spans / rods.section**0.5).astype(int)
    rod, place = ragged_indices(counts)
    inside = rods.starts[rod] + (rods.ends - rods.starts)[rod] * ((place + 0.5) / counts[rod])[:, None]
    places = subsample(np.random.default_rng(0).permutation(inside), _PLACES)
    x, y, z = surface.T.astype(np.float32)
    radii = np.empty((len(places), len(_SHAPES)))
    for index, (px, py, pz) in enumerate(places.tolist()):
        checkpoint()
        aside, above = np.sqrt((x - px) ** 2 + (y - py) ** 2) - wall, np.abs(z - pz) - wall
        radii[index] = [np.maximum(aside, above / shape).min() for shape in _SHAPES.tolist()]
    roomiest = (radii.clip(0) ** 3 * _SHAPES).argmax(axis=1)
    radii = radii[np.arange(len(places)), roomiest]
    fits = radii > wall / 2
    return places[fits] + solid.origin, _SHAPES[roomiest][fits], radii[fits]
