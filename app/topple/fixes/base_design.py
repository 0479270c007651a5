"""Choosing a base that looks intended: centred, in proportion, under the whole of every sole, and in round numbers."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from topple.common.errors import ToppleError
from topple.common.number_format import format_number
from topple.fixes.base import FOOTPRINT_MM, GLUE_MM, Base, Corner
from topple.fixes.base_shapes import area_of, circle, clearances, enclosing_centre, outline_maker, oval_along
from topple.fixes.editable import EditableSolid
from topple.fixes.figures import is_bust, is_for_tabletop, long_axis
from topple.fixes.flatten import leaned
from topple.fixes.method import Method, Trial
from topple.fixes.options import FixOptions
from topple.fixes.search import SPARE_DEG, attempts, first_reaching
from topple.fixes.soles import find_soles, lean_onto_underside
from topple.fixes.stock import FOR_RECESS
from topple.fixes.target import target_deg, target_rise_deg
from topple.geometry.arrays import Floats

STANDARD_SIZES_MM = (25, 32, 40, 50, 60)
_STANDARD_OVALS_MM: dict[float, float] = {60: 35, 75: 42, 90: 52, 105: 70, 120: 92, 170: 105}  # Length: width.
_OVAL_WIDTHS = (0.42, 0.7)  # Of the length, under a long figure.
_RIM = 0.015  # Of the figure's size: room between the soles and the bevel.
_WIDE_STANCE = (1.8, 0.5)  # Feet this many times as wide as deep, and this share of the height apart, get an oval.
_WALL_MM = 1.0  # Over and around a recess.
_EXTRA_DEG = (SPARE_DEG, 1, 2.5, 5, 10, 20)  # Tried in turn, if the check finds an estimate too hopeful.
_MOST_STACKED, _MOST_STEPS = 3, 400


class _Style(NamedTuple):
    """The proportions of the base for one kind of figure."""

    name: str
    size: float  # At least this share of the figure's size: a smaller base looks like a stub.
    thickness: float  # Of the height.
    bevel: float  # Of the thickness.
    deepest: float = 1.0  # Of the height: how far the figure may sink in, to make a sound joint ...
    joint_width: float = 0.045  # ... with a section as large as a square of this share of its size.


_USUAL = _Style("base", 0.42, 0.03, 0.4)
_UNDER_LONG = _Style("base", 0.6, 0.03, 0.4, deepest=0.04)
_PLINTH = _Style("plinth", 0.42, 0.11, 0.2, deepest=0.1, joint_width=0.2)
_PLATE = _Style("plate", 0, 0.012, 0.25, deepest=0.01)


def find_base(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the base that the options ask for. What they leave open is chosen to reach the target."""
    return _Designer(editable, options, options.base_recess, 1).best()


def find_weighted_base(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the base with the fewest washers that will do, or None if not even one fits."""
    size = options.base_size_mm or _Designer(editable, options, None, 1).least_size
    washers = [
        key for key, item in FOR_RECESS.items() if item.kind == "washer" and item.diameter + 4 * _WALL_MM <= size
    ]
    if not (recess := options.base_recess or next(reversed(washers), None)):
        return None
    room = (options.base_thickness_mm or math.inf) - GLUE_MM - _WALL_MM - FOOTPRINT_MM * options.separate_base
    counts = [count for count in range(1, _MOST_STACKED + 1) if count * FOR_RECESS[recess].height <= room]
    return first_reaching(filter(None, (_Designer(editable, options, recess, count).best() for count in counts)))


class _Designer:
    def __init__(self, editable: EditableSolid, options: FixOptions, recess: str | None, count: int) -> None:
        self._original, self._options = editable, options
        lean = lean_onto_underside(editable)
        if any(lean):
            editable = editable.kept(("levelled", editable.settings), partial(leaned, editable, lean))
        self._editable = editable
        self._axis = editable.kept("long axis", partial(long_axis, editable))
        style = _style_for(editable, self._axis is not None)
        soles = editable.kept(("soles", style), partial(find_soles, editable, style.deepest, style.joint_width))
        height, longest = editable.height, float(editable.model.solid.size.max())
        bulk = height if style is _USUAL else longest  # A tail or a wing needs no base under it.
        roof = _WALL_MM + FOOTPRINT_MM * options.separate_base
        thinnest = FOR_RECESS[recess].height * count + GLUE_MM + roof if recess else 0
        under_soles = 0 if options.separate_base else soles.sink + min(0.01, style.thickness / 2) * height
        usual = max(style.thickness * height, min(2.5, 0.08 * height), under_soles)
        thickness = options.base_thickness_mm or _rounded_up(max(usual, thinnest), 0.5)
        narrowest = FOR_RECESS[recess].diameter + 4 * _WALL_MM if recess else 0
        if thickness < thinnest - 1e-9 or (options.base_size_mm or math.inf) < narrowest:
            least = f"{format_number(narrowest, 3)} mm across and {format_number(thinnest, 2)} mm thick"
            raise ToppleError(f"That recess needs a base at least {least}; make it larger, or choose a smaller thing.")
        sink = soles.sink if options.separate_base else min(soles.sink, 0.85 * thickness)
        if options.separate_base or recess:  # These cut the feet, which they must not do to a part of known mass.
            clear = 0 if options.separate_base else thickness - thinnest + _WALL_MM / 2
            sink = min([sink, *(max(float(each.bounds[0][2]), 0) + clear for each in editable.uncuttable.values())])
        self._is_tabletop = style is not _PLINTH and is_for_tabletop(self._original)
        self._draft = Base(
            0,
            0,
            1,
            thickness,
            sink,
            options.base_shape or self._usual_shape(style, soles.hull, longest),
            bevel=min(style.bevel * thickness if options.base_bevel_mm is None else options.base_bevel_mm, thickness),
            recess=recess,
            recess_count=count,
            drains=soles.drains,
            is_separate=options.separate_base,
            lean_x_deg=lean[0],
            lean_y_deg=lean[1],
            style=style.name,
        )
        self._is_long_oval = self._draft.shape == "oval" and self._axis is not None
        self._soles, self._rim = soles.hull, _RIM * bulk + self._draft.bevel
        self._grams, self._centres = editable.readings()
        self._feet = (soles.hull.min(axis=0) + soles.hull.max(axis=0)) / 2
        self.least_size = max(style.size * bulk, narrowest, float(np.ptp(soles.hull, axis=0).max()) + 2 * self._rim)

    def _usual_shape(self, style: _Style, soles: Floats, longest: float) -> str:
        """Return "round", unless that would be a great disc under a long figure or one long, narrow sole."""
        if self._options.base_size_mm or self._options.standard_base:
            return "round"
        if style is _UNDER_LONG:
            return "oval"
        narrow, long = np.sort(np.ptp(soles, axis=0))
        if style is _PLATE or long > max(2.2 * narrow, 0.75 * longest):
            return "outline"
        is_wide = long > max(_WIDE_STANCE[0] * narrow, _WIDE_STANCE[1] * self._editable.height)
        return "oval" if is_wide and style is _USUAL and not self._is_tabletop else "round"

    def _middle(self) -> Floats:
        """Return the point halfway from the feet to the centre of mass, unless that would take a larger base."""
        halfway: Floats = (self._feet + self._centres[0, :2]) / 2
        if self._is_long_oval or self._draft.shape == "outline":
            return halfway
        places = halfway + np.linspace(0, 1, 21)[:, None] * (enclosing_centre(self._soles) - halfway)
        sizes = 2 * (np.linalg.norm(self._soles - places[:, None], axis=2).max(axis=1) + self._rim)
        middle: Floats = places[np.argmax(sizes <= max(self.least_size, 1.01 * sizes.min()))]
        return middle

    def best(self) -> Trial | None:
        """Return the first design that meets the target, or else the steadiest."""
        return first_reaching(attempts(self._designs(), self._original))

    def _designs(self) -> Iterator[Base]:
        options, target, plumb = self._options, target_deg(self._editable.check), self._centres[0, :2]
        middle = self._middle() - np.array(options.base_offset_mm or (0, 0))
        if not (size := options.base_size_mm):
            yield from (self._smallest(middle, min(target + extra, 89)) for extra in _EXTRA_DEG)
        elif options.base_offset_mm is not None:
            yield self._design(middle, size, target)
        else:  # On a given size, the soles come first, then the target, and then the middle.
            shares = sorted(np.linspace(0, 1, 21), key=lambda share: abs(share - 0.5))
            designs = [self._design(self._feet + (plumb - self._feet) * share, size, target) for share in shares]
            room = np.array([min(self._room(each), each.bevel) for each in designs])
            carrying = [each for each, own in zip(designs, room, strict=True) if own >= room.max() - 1e-3 * size]
            yield next((each for each in carrying if self._angle(each) >= target + SPARE_DEG), carrying[0])
            yield max(carrying, key=self._angle)

    def _smallest(self, middle: Floats, aim_deg: float) -> Base:
        """Return the smallest design of a round size that has room for the soles, and is estimated to reach the aim."""
        size = self.least_size
        for _ in range(_MOST_STEPS):
            base = self._design(middle, size := self._round_size(size), aim_deg)
            if self._room(base) >= self._rim and self._angle(base) >= aim_deg:
                break
            size *= 1.015
        return base

    def _round_size(self, size: float) -> float:
        is_free = self._is_tabletop and not self._options.standard_base
        if is_free and self._is_long_oval and size <= max(_STANDARD_OVALS_MM):
            return next(each for each in _STANDARD_OVALS_MM if each >= size)
        if self._options.standard_base or (is_free and self._draft.shape in ("round", "square", "hex")):
            return next(each for each in (*STANDARD_SIZES_MM, 10 * math.ceil(size / 10)) if each >= size)
        return _rounded_up(size, 1 if size < 40 else 2 if size < 60 else 5)

    def _design(self, middle: Floats, size: float, aim_deg: float) -> Base:
        x, y = middle.tolist()
        base = replace(self._draft, x=x, y=y, diameter=size)
        if base.shape == "round":
            return base
        centre = self._centres[0]
        margin = max(min(centre[2] * math.tan(math.radians(aim_deg)), size / 2) - self._rim, 0)
        held = np.vstack([self._soles, centre[:2] + circle(2 * margin, 16)]) - middle
        if base.shape == "outline":  # It goes where the feet are, so the offset must move it.
            held -= self._options.base_offset_mm or (0, 0)
        outline = self._long_oval(held, size) if self._is_long_oval else outline_maker(base.shape, held)(size)
        return replace(base, corners=tuple(Corner(*each) for each in outline.tolist()))

    def _long_oval(self, held: Floats, size: float) -> Floats:
        """Return an oval along the figure, as narrow as looks right around some points (n, 2)."""
        assert self._axis is not None
        needed = 2.6 * (float(np.abs(held @ [-self._axis[1], self._axis[0]]).max()) + self._rim)
        width = _rounded_up(float(np.clip(needed / size, *_OVAL_WIDTHS)) * size, 1)
        return oval_along(self._axis, size, _STANDARD_OVALS_MM.get(size, width) if self._is_tabletop else width)

    def _room(self, base: Base) -> float:
        """Return the least distance from a sole to the base's edge."""
        return float(clearances(base.outline, self._soles - [base.x, base.y]).min())

    def _angle(self, base: Base) -> float:
        """Return an estimate of the least tip angle over all readings, less what the base adds to the target."""
        settings, outline = self._editable.settings, base.outline
        density = settings.base_density / 1000
        if printing := settings.printing:
            skin = min((printing.top_mm + printing.bottom_mm) / base.thickness, 1)
            density *= skin + (1 - skin) * printing.infill_share
        added = area_of(outline) * base.thickness * density + base.recess_grams
        moments = self._grams * (self._centres - [base.x, base.y, -base.lift]) + [0, 0, added * base.thickness / 2]
        centres = moments / (self._grams + added)
        angles = np.degrees(np.arctan2(clearances(outline, centres[:, :2]), centres[:, 2]))
        rise = target_rise_deg(self._editable.check, self._grams[:, 0] + added, centres[:, 2], base.lift)
        return float((angles - rise).min())


def _style_for(editable: EditableSolid, is_long: bool) -> _Style:
    if editable.is_product:
        return _PLATE
    if is_long:
        return _UNDER_LONG
    return _PLINTH if editable.kept("bust", partial(is_bust, editable)) else _USUAL


def _rounded_up(length: float, step: float) -> float:
    """Return the next multiple of the step, or of a tenth or a hundredth of it for a length that is tiny."""
    while step > length / 3:
        step /= 10
    return round(math.ceil(length / step - 1e-9) * step, 12)


METHOD = Method(
    key="base",
    fix_type=Base,
    find=find_base,
    is_asked_for=lambda options: options.of_methods("base") != FixOptions(),
    partners=("ballast", "flatten"),
)
