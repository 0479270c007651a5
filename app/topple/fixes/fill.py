"""Fill: full infill on one side of a plane, while the rest of a print stays light."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from manifold3d import Manifold

from topple.analysis.check import side_name
from topple.analysis.settings import USUAL_WALL_MM, Printing, Settings
from topple.analysis.weighing import infill_shares, print_core
from topple.common.declarations import Number, declare
from topple.common.number_format import format_number
from topple.fixes.editable import EditableSolid
from topple.fixes.export import full_infill_block
from topple.fixes.method import COORDINATE, LONGEST_MM, Fix, Method, Trial
from topple.fixes.options import FixOptions
from topple.fixes.search import SPARE_DEG, attempt, find_size, first_good, tip_angle_estimator
from topple.geometry.transforms import azimuth_vector

_SLANTS_DEG = (30, 60, 90)
_LEVEL_BONUS = 0.8  # A level plane can be set as a height range in any slicer, so it may cost a little more.
_STOPS = 48
_COMPONENT = Number("A component of the direction of a fill", -1, 1)


@dataclass(frozen=True)
class Fill(Fix):
    """The infill is full where a point dotted with (x, y, z) passes `offset`. `reach` is how thick that region is."""

    x: float = declare("x", _COMPONENT)
    y: float = declare("y", _COMPONENT)
    z: float = declare("z", _COMPONENT)
    offset: float = declare("offset", COORDINATE)
    reach: float = declare("reach", Number("The reach of a fill", 0, LONGEST_MM, "mm"))
    wall_mm: float = declare("wall_mm", Settings.declarations()["wall_mm"].kind)
    infill_percent: float = declare("infill_percent", Settings.declarations()["infill_percent"].kind)

    def apply(self, editable: EditableSolid) -> EditableSolid:
        plane = (self.x, self.y, self.z, self.offset) if self.reach else None
        printing = replace(editable.settings, wall_mm=self.wall_mm, infill_percent=self.infill_percent)
        return editable.with_settings(replace(printing, solid_beyond=plane))

    @property
    def size_mm(self) -> float:
        return self.reach

    def describe(self, growth: float = 1.0) -> str:
        rest = f"{self.wall_mm:g} mm walls and {self.infill_percent:g}% infill"
        if not self.reach:
            return f"Print it with {rest}."
        reach, side = format_number(self.reach * growth, 3), side_name(math.degrees(math.atan2(self.y, self.x)))
        where = f"in the {reach} mm at the {'lower ' if self.z < -0.1 else ''}{side}"
        return f"100% infill {f'below {reach} mm' if self.z == -1 else where}; elsewhere {rest}."

    def inner_region(self, fixed: EditableSolid) -> Manifold | None:
        return fixed.settings.fill_plane and (fixed.whole & full_infill_block(fixed)).to_manifold()


def find_fill(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the least full infill that will do. A model that is not a print yet gets the usual walls and infill."""
    printing = replace(editable.settings, wall_mm=editable.settings.wall_mm or USUAL_WALL_MM).printing
    assert printing
    light = attempt(Fill(0, 0, -1, 0, 0, printing.wall_mm, printing.infill_percent), editable)
    trial = _find_plane(editable, printing, light)
    return trial and replace(trial, baseline=light.editable)


def _find_plane(editable: EditableSolid, printing: Printing, light: Trial) -> Trial | None:
    """Estimate many planes, and try the three cheapest. `light` is the print with no full infill."""
    body, solid = light.editable.check.body, editable.model.solid
    core = print_core(editable.model, solid, light.editable.settings)
    spans, shares = core.spans, infill_shares(editable.model, core, light.editable.settings)
    if light.reaches or (shares == 1).all():
        return light
    points = (spans.starts + spans.ends) / 2 + solid.origin
    grams = spans.volumes * editable.settings.base_density * (1 - shares) / 1000
    estimate, aim = tip_angle_estimator(light.editable.check), editable.settings.min_angle_deg + SPARE_DEG
    check = light.editable.check
    if check.result.tip_angle_deg and check.least_tip_angle_deg:  # Aim past the error of the estimate, too.
        aim += check.result.tip_angle_deg - check.least_tip_angle_deg
    normals = [np.array([0, 0, -1.0])] + [
        azimuth_vector(azimuth) * math.sin(math.radians(slant)) - np.array([0, 0, math.cos(math.radians(slant))])
        for slant in _SLANTS_DEG
        for azimuth in range(0, 360, 15)
    ]
    planes = []
    for index, normal in enumerate(normals):
        along = points @ normal
        stop = np.floor((along.max() - along) / (np.ptp(along) or 1) * (_STOPS - 1e-9)).astype(int)
        added = np.cumsum(np.bincount(stop, grams, _STOPS))[:, None]
        moments = np.cumsum([np.bincount(stop, grams * column, _STOPS) for column in points.T], axis=1).T
        angles = estimate((body.grams * body.centre + moments) / (body.grams + added))
        best = int(np.argmax(angles >= aim) if angles.max() >= aim else angles.argmax())
        cost = added[best, 0] * (1 if index else _LEVEL_BONUS)
        planes.append((max(aim - angles[best], 0), cost, index, along.max() - np.ptp(along) * (best + 1) / _STOPS))

    def fill(index: int, far: float, reach: float) -> Fill:
        x, y, z = normals[index].tolist()
        return Fill(x, y, z, far - reach, reach, printing.wall_mm, printing.infill_percent)

    def trials() -> Iterator[Trial]:
        for _, _, index, offset in sorted(planes)[:3]:
            along = (solid.vertices + solid.origin) @ normals[index]
            far, span = float(along.max()), float(np.ptp(along))
            guess = far - float(offset)
            yield find_size(partial(fill, index, far), editable, guess / 3, guess, min(guess + span / 4, span))

    return first_good(trials())


METHOD = Method(key="fill", fix_type=Fill, find=find_fill, needs_3mf=True)
