"""Choosing pockets for ballast: the lightest one that will do or, failing that, the few that help most."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from topple.common.progress import checkpoint
from topple.fixes.ballast import HEADROOM_MM, Ballast, Filling, Pocket, Shaft
from topple.fixes.editable import EditableSolid
from topple.fixes.method import Method, Trial
from topple.fixes.options import FixOptions
from topple.fixes.search import HOPELESS_DEG, aim_deg, attempts, first_reaching, tip_angle_estimator
from topple.fixes.stock import CLEARANCE_MM, STOCK
from topple.fixes.target import target_deg
from topple.geometry.arrays import Bools, Floats, lengths, ragged_indices, subsample
from topple.solid.core import inside_spans, surface_discs
from topple.solid.neighbours import nearest_neighbours
from topple.solid.overlap import TOUCHING
from topple.solid.rays import Spans, cast

_PLACES, _MOST_POCKETS, _MOST_COMPARED = 1500, 4, 250
_DIAMETER_STEPS, _HEIGHT_STEPS = 14, 5
_LAYER_MM = 0.2  # Ceilings are on multiples of this, so that with the usual layers none is half open.
_NARROWEST_MM = 3.0  # For shot or a bar.
_BAR_DIAMETERS_MM = (3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 30, 40, 50, 60, 80, 100, 120, 150, 200)
_EXTRA_DEG = (0, 0.4, 1, 2, 4)  # Tried in turn, if the check finds an estimate too hopeful.
_LEAST_GAIN_DEG = 0.1  # For which another pocket is worth it.


class _Room(NamedTuple):
    """Places inside a solid, points all over its surface, and the wall to keep from those."""

    places: Floats  # (n, 3)
    surface: Floats  # (m, 3)
    wall: float


def find_ballast(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the ballast of the form that is asked for. Without one, shot, and a bar only if shot is too light.

    A product gets bars as counterweights.
    """
    if editable.is_product and not options.ballast_form:
        return first_reaching(_trials(editable, options.ballast, "bar", is_counterweight=True))
    forms = [options.ballast_form] if options.ballast_form else ["shot", "bar"]
    return first_reaching(trial for form in forms for trial in _trials(editable, options.ballast, form))


def _trials(editable: EditableSolid, material: str, form: str, is_counterweight: bool = False) -> Iterator[Trial]:
    if not editable.carvable:
        return iter(())
    fillings = [Filling("steel", form, key) for key, item in STOCK.items() if item.kind == form]
    fillings = fillings or [Filling(material, form)]
    room = editable.kept(("room", editable.settings.printing), partial(_room, editable))
    planners = [_Planner(editable, each, room) for each in fillings if len(room.places)]

    def plans() -> Iterator[Ballast]:
        for extra in _EXTRA_DEG:
            aim = aim_deg(editable.check) + extra
            if not (found := [plan for each in planners if (plan := each.plan(aim))]):
                return
            ballast, angle = min(
                found, key=lambda p: (max(aim - p[1], 0), len(p[0].pockets), sum(map(p[0].grams_in, p[0].pockets)))
            )
            yield replace(ballast, shafts=(), is_counterweight=True) if is_counterweight else ballast
            if angle < target_deg(editable.check) - HOPELESS_DEG:
                return

    return attempts(plans(), editable)


class _Planner:
    """Estimates, for one filling, every pocket that fits."""

    def __init__(self, editable: EditableSolid, filling: Filling, room: _Room) -> None:
        settings, self._body = editable.settings, editable.check.body
        self._filling, self._wall, self._estimate = filling, room.wall, tip_angle_estimator(editable.check)
        self._underside = editable.kept("underside", partial(_upright_spans, editable)) if settings.is_resin else None
        diameters = _diameters(filling, float(np.ptp(room.places, axis=0)[:2].min()) + room.wall)
        halves = editable.kept(("halves", room.wall, *diameters), partial(_half_heights, room, diameters))
        self._pockets = list(self._pockets_in(room.places, diameters, halves))
        displaced = settings.base_density * (settings.printing.infill_share if settings.printing else 1) / 1000
        self._grams = np.array([filling.grams_in(each) - displaced * each.volume for each in self._pockets])
        self._table = np.reshape(self._pockets, (-1, 5))

    def plan(self, aim: float) -> tuple[Ballast, float] | None:
        """Return the ballast and its estimated angle, or None if there is no room for any that adds mass."""
        grams, moment = self._body.grams, self._body.grams * self._body.centre
        free, chosen, best = np.flatnonzero(self._grams > 0), list[Pocket](), -math.inf
        while len(chosen) < _MOST_POCKETS and len(free) and best < aim:
            added = self._grams[free, None]
            angles = self._estimate((moment + added * self._table[free, :3]) / (grams + added), grams + added[:, 0])
            order = np.lexsort((added[:, 0], (aim - angles).clip(0)))[:_MOST_COMPARED]
            index = next(
                (each for each in order if not self._underside or self._shaft(self._pockets[free[each]])), None
            )
            if index is None or angles[index] < min(best + _LEAST_GAIN_DEG, aim):
                break
            pocket, best = self._pockets[free[index]], float(angles[index])
            chosen.append(pocket)
            grams, moment = grams + added[index], moment + added[index] * pocket.middle
            free = free[self._is_clear_of(pocket, self._table[free])]
        if not chosen:
            return None
        material, form, item = self._filling
        return Ballast(material, tuple(chosen), form, item, tuple(filter(None, map(self._shaft, chosen)))), best

    def _pockets_in(self, places: Floats, diameters: list[float], halves: Floats) -> Iterator[Pocket]:
        """Yield, for each place, pockets of a few diameters and heights, up to the largest that fit there."""
        step = STOCK[self._filling.item].height if self._filling.item else 1.0
        for (x, y, z), own in zip(places.tolist(), halves, strict=True):
            counts = np.floor((2 * own - HEADROOM_MM - _LAYER_MM) / step)
            if not len(fitting := np.flatnonzero(counts >= 1)):
                continue
            roomiest = int(np.argmax(counts.clip(0) * np.square(diameters)))
            sizes = {
                (roomiest, math.ceil(counts[roomiest] * share / _HEIGHT_STEPS)) for share in range(1, _HEIGHT_STEPS + 1)
            }
            for index, count in sizes | {(int(fitting[-1]), int(counts[fitting[-1]]))}:
                height = count * step + HEADROOM_MM
                top = math.floor((z + height / 2) / _LAYER_MM + 0.5) * _LAYER_MM
                yield Pocket(x, y, top - height / 2, diameters[index], height)

    def _is_clear_of(self, pocket: Pocket, table: Floats) -> Bools:
        """Return which pockets leave a wall between themselves and one other. Shafts need all the room below."""
        beside = lengths(table[:, :2] - pocket[:2]) >= (table[:, 3] + pocket.diameter) / 2 + self._wall
        over = np.abs(table[:, 2] - pocket.z) >= (table[:, 4] + pocket.height) / 2 + self._wall
        return beside if self._underside else beside | over

    def _shaft(self, pocket: Pocket) -> Shaft | None:
        """Return the shaft for a resin print, or None if it is not one or the shaft would break out at the side."""
        if (spans := self._underside) is None:
            return None
        is_near = lengths(spans.starts[:, :2] - pocket[:2]) < pocket.diameter / 2 + self._wall / 2
        exits = spans.starts[is_near & (spans.starts[:, 2] < pocket.z) & (spans.ends[:, 2] > pocket.z), 2]
        if not len(exits) or np.ptp(exits) > 1.2 * pocket.diameter:
            return None
        return Shaft(float(exits.min()) - spans.section**0.5)


def _diameters(filling: Filling, widest: float) -> list[float]:
    """Return the diameters of pockets to try, from the narrowest."""
    if filling.item:
        return [round(STOCK[filling.item].diameter + CLEARANCE_MM, 2)]
    if filling.form == "bar":
        return [each + CLEARANCE_MM for each in _BAR_DIAMETERS_MM if each <= max(widest, _NARROWEST_MM)]
    steps = np.geomspace(max(_NARROWEST_MM, widest / 12), max(widest, _NARROWEST_MM), _DIAMETER_STEPS)
    return sorted({round(2 * each) / 2 for each in steps.tolist()})


def _room(editable: EditableSolid) -> _Room:
    """Return up to `_PLACES` points spread evenly through what may be carved, with points all over its surface."""
    solid, printing = editable.carvable, editable.settings.printing
    assert solid
    surface, _, spacing = surface_discs(solid, 8000)
    wall = max(printing.wall_mm if printing else 0, min(1, 0.015 * solid.diagonal)) + spacing / 2
    rods = inside_spans(solid, 3000)
    counts = np.ceil(lengths(rods.ends - rods.starts) / rods.section**0.5).astype(int)
    rod, place = ragged_indices(counts)
    inside = rods.starts[rod] + (rods.ends - rods.starts)[rod] * ((place + 0.5) / counts[rod])[:, None]
    inside = inside[nearest_neighbours(surface, inside, 1, wall + HEADROOM_MM)[0][:, 0] > wall + HEADROOM_MM]
    places = subsample(np.random.default_rng(0).permutation(inside), _PLACES)
    return _Room(places + solid.origin, surface + solid.origin, wall)


def _half_heights(room: _Room, diameters: list[float]) -> Floats:
    """Return how far up and down a pocket may go (places, diameters) and leave a wall all round."""
    x, y, z = room.surface[np.argsort(room.surface[:, 2])].T.astype(np.float32, order="C")
    level_with = np.searchsorted(z, room.places[:, 2, None] + [-room.wall, room.wall])
    reaches = (np.array(diameters) / 2 + room.wall) ** 2
    halves = np.zeros((len(room.places), len(diameters)))
    for index, (px, py, pz) in enumerate(room.places.tolist()):
        checkpoint()
        aside = (x - px) ** 2 + (y - py) ** 2
        # The surface that is level with a place rules out the wider pockets, so less of it needs to be searched.
        fitting = reaches[reaches <= aside[slice(*level_with[index])].min(initial=np.inf)]
        near = np.flatnonzero(aside < float(fitting.max(initial=0)))
        aside, above = aside[near], np.abs(z[near] - pz)
        for column, reach in enumerate(fitting.tolist()):
            if (half := above[aside < reach].min(initial=np.inf) - room.wall) <= 0 or half == np.inf:
                break
            halves[index, column] = half
    return halves


def _upright_spans(editable: EditableSolid) -> Spans:
    solid = editable.carvable
    assert solid
    spans = cast(solid.vertices, solid.faces, 40_000, np.eye(3)).inside(TOUCHING * solid.diagonal)
    return Spans(spans.starts + solid.origin, spans.ends + solid.origin, spans.section)


METHOD = Method(
    key="ballast",
    fix_type=Ballast,
    find=find_ballast,
    if_impossible="There is no room for a pocket, or the ballast is no heavier than what it would replace.",
    partners=("flatten",),
)
