"""Fill: full infill on one side of a plane, while the rest of a print stays light."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from topple.analysis.mass.infill import infill_shares, print_core
from topple.analysis.settings.declared import USUAL_WALL_MM, Printing, Settings
from topple.analysis.verdict.sides import side_name
from topple.common.declarations import Number, declare
from topple.common.number_format import format_number
from topple.fixes.editable import EditableSolid
from topple.fixes.export import full_infill_block
from topple.fixes.method import COMPONENT, COORDINATE, LONGEST_MM, Fix, Method, Trial
from topple.fixes.options import FixOptions
from topple.fixes.planes import sweep_planes
from topple.fixes.search import HOPELESS_DEG, aim_deg, attempt, find_size, first_good
from topple.geometry.arrays import Arrays
from topple.geometry.changes import Change

_SLANTS_DEG = (180, 150, 120, 90)
_LEVEL_BONUS = 0.8  # A level plane can be set as a height range in any slicer, so it may cost a little more.


@dataclass(frozen=True)
class Fill(Fix):
    """The infill is full where a point dotted with (x, y, z) passes `offset`. `reach` is how thick that region is."""

    x: float = declare("x", COMPONENT)
    y: float = declare("y", COMPONENT)
    z: float = declare("z", COMPONENT)
    offset: float = declare("offset", COORDINATE)
    reach: float = declare("reach", Number("The reach of a fill", 0, LONGEST_MM, "mm"))
    wall_mm: float = declare("wall_mm", Settings.declarations()["wall_mm"].kind)
    infill_percent: float = declare("infill_percent", Settings.declarations()["infill_percent"].kind)

    def apply(self, editable: EditableSolid) -> EditableSolid:
        plane = (self.x, self.y, self.z, self.offset) if self.reach else None
        printing = replace(editable.settings, wall_mm=self.wall_mm, infill_percent=self.infill_percent)
        filled = editable.with_settings(replace(printing, solid_beyond=plane))
        if plane:
            change = Change(partial(_filled_region, filled), is_added=True, is_inside=True)
            return filled.with_changes(change)
        return filled

    @property
    def summary(self) -> str:
        return f"{format_number(self.reach, 2)} mm solid" if self.reach else f"{self.infill_percent:g}% infill"

    def describe(self, growth: float = 1.0) -> str:
        rest = f"{self.wall_mm:g} mm walls and {self.infill_percent:g}% infill"
        if not self.reach:
            return f"Print it with {rest}."
        reach, side = format_number(self.reach * growth, 3), side_name(math.degrees(math.atan2(self.y, self.x)))
        where = f"in the {reach} mm at the {'lower ' if self.z < -0.1 else ''}{side}"
        return f"100% infill {f'below {reach} mm' if self.z == -1 else where}; elsewhere {rest}."


def _filled_region(filled: EditableSolid) -> Arrays:
    region = filled.whole & full_infill_block(filled)
    return region.vertices, region.faces


def find_fill(editable: EditableSolid, options: FixOptions) -> Trial | None:
    """Return the least full infill that will do. A model that is not a print yet gets the usual walls and infill."""
    printing = replace(editable.settings, wall_mm=editable.settings.wall_mm or USUAL_WALL_MM).printing
    assert printing
    light = attempt(Fill(0, 0, -1, 0, 0, printing.wall_mm, printing.infill_percent), editable)
    trial = _find_plane(editable, printing, light)
    return trial and replace(trial, baseline=light.editable)


def _find_plane(editable: EditableSolid, printing: Printing, light: Trial) -> Trial | None:
    """Estimate many planes, and try the three cheapest. `light` is the print with no full infill."""
    solid = editable.model.solid
    core = print_core(editable.model, solid, light.editable.settings)
    spans, shares = core.spans, infill_shares(editable.model, core, light.editable.settings)
    if light.reaches or (shares == 1).all():
        return light
    points = (spans.starts + spans.ends) / 2 + solid.origin
    grams = spans.volumes * editable.settings.base_density * (1 - shares) / 1000
    aim, planes = aim_deg(light.editable.check), []
    for sweep in sweep_planes(light.editable.check, points, grams, _SLANTS_DEG):
        angles = sweep.angles_deg
        best = int(np.argmax(angles >= aim) if angles.max() >= aim else angles.argmax())
        cost = sweep.grams[best] * (_LEVEL_BONUS if sweep.normal[2] == -1 else 1)
        planes.append((max(aim - angles[best], 0), cost, sweep.normal.tolist(), float(sweep.offsets[best])))

    def fill(normal: list[float], far: float, reach: float) -> Fill:
        x, y, z = normal
        return Fill(x, y, z, far - reach, reach, printing.wall_mm, printing.infill_percent)

    def trials() -> Iterator[Trial]:
        for shortfall, _, normal, offset in sorted(planes)[:3]:
            along = (solid.vertices + solid.origin) @ normal
            far, span = float(along.max()), float(np.ptp(along))
            guess = far - offset
            if shortfall > HOPELESS_DEG:
                yield attempt(fill(normal, far, guess), editable)
                return
            yield find_size(partial(fill, normal, far), editable, guess / 3, guess, min(guess + span / 4, span))

    return first_good(trials())


METHOD = Method(
    key="fill",
    fix_type=Fill,
    find=find_fill,
    needs_3mf=True,
    partners=("flatten",),
)
