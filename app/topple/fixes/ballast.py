"""Ballast: something heavy in upright, round pockets. ballast_search.py chooses them.

A filament print is paused to put it in. A resin print cannot be, so there a shaft opens each pocket from below, and a
plug closes it.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from topple.analysis.settings.kinds import MaterialName
from topple.common.choices import DENSITIES
from topple.common.declarations import Flag, OneOf, Rows, declare
from topple.common.number_format import format_mass, format_number
from topple.fixes.editable import EditableSolid
from topple.fixes.method import COORDINATE, Fix, length
from topple.fixes.options import BALLAST_FORMS
from topple.fixes.polyhedron import Polyhedron, upright_cylinder
from topple.fixes.stock import CLEARANCE_MM, STOCK
from topple.geometry.inserts import Insert
from topple.geometry.mesh import Part
from topple.solid.booleans import union

HEADROOM_MM = 0.6  # Over the ballast, so that the nozzle clears it with any usual layer height.
_SHOT_PACKING = 0.58  # Poured spheres fill about 0.6 of a jar, and a little less of a narrow one.
_POURED = ("sand", "plaster", "concrete")  # Their densities are already those in bulk.
_PLUG = Part("Plug", 0, apart="printed")
_PLUG_GAP_MM, _RIB_MM = 0.12, 0.6  # A plug is loose all round, but for three ribs that hold it while the glue sets.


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
    def bottom(self) -> float:
        return self.z - self.height / 2

    @property
    def top(self) -> float:
        return self.z + self.height / 2

    @property
    def volume(self) -> float:
        return math.pi / 4 * self.diameter**2 * self.height

    def resized(self, factor: float) -> "Pocket":
        """Return it `factor` times as wide and as tall, about the same middle."""
        return self._replace(diameter=self.diameter * factor, height=self.height * factor)


class Shaft(NamedTuple):
    bottom: float  # It goes down from its pocket to this height, which is clear of the model.


class Filling(NamedTuple):
    """What goes into pockets. The form "solid" fills them to the brim."""

    material: str
    form: str
    item: str | None = None  # From the stock, for nuts, coins and balls.

    def count_in(self, pocket: Pocket) -> int:
        assert self.item
        return int((pocket.height - HEADROOM_MM) / STOCK[self.item].height + 1e-6)

    def grams_in(self, pocket: Pocket) -> float:
        if self.item:
            return self.count_in(pocket) * STOCK[self.item].grams
        held = pocket if self.form == "solid" else self._held(pocket)
        packing = _SHOT_PACKING if self.form == "shot" and self.material not in _POURED else 1
        return held.volume * DENSITIES[self.material] / 1000 * packing

    def describe(self, pocket: Pocket, growth: float) -> str:
        """Return what to put in a pocket. Once that has been resized, nuts, coins and balls no longer fit it."""
        grams, held = f"{format_number(self.grams_in(pocket) * growth**3, 3)} g", self._held(pocket).resized(growth)
        if self.item:
            things = STOCK[self.item].counted(self.count_in(pocket))
            return f"{things} ({grams})" if math.isclose(growth, 1) else f"{grams} of metal"
        if self.form == "bar":
            size = f"{format_number(held.diameter, 3)} mm across and {format_number(held.height, 3)} mm long"
            return f"a {self.material} bar {size} ({grams})"
        is_shot = self.form == "shot" and self.material not in _POURED
        return f"{grams} of {f'fine {self.material} shot, set with glue,' if is_shot else self.material}"

    def _held(self, pocket: Pocket) -> Pocket:
        diameter = pocket.diameter - (CLEARANCE_MM if self.form == "bar" else 0)
        return pocket._replace(diameter=max(diameter, 0), height=max(pocket.height - HEADROOM_MM, 0))


_POCKETS = Rows("Pockets", Pocket, (*[COORDINATE] * 3, length("A pocket's diameter"), length("A pocket's height")), 1)


@dataclass(frozen=True)
class Ballast(Fix):
    material: str = declare("material", MaterialName())
    pockets: tuple[Pocket, ...] = declare("pockets", _POCKETS)
    form: str = declare("form", OneOf("The form of ballast", ("solid", *BALLAST_FORMS)), "solid")
    item: str | None = declare("item", OneOf("The ballast", STOCK), None)
    shafts: tuple[Shaft, ...] = declare("shafts", Rows("Shafts", Shaft, (COORDINATE,)), ())  # For each pocket, or none.
    is_counterweight: bool = declare("counterweight", Flag(), False)  # It is built into a product, with no pause.

    @property
    def grams(self) -> float:
        return sum(map(self.grams_in, self.pockets))

    @property
    def filling(self) -> Filling:
        return Filling(self.material, self.form, self.item)

    def grams_in(self, pocket: Pocket) -> float:
        return self.filling.grams_in(pocket)

    def apply(self, editable: EditableSolid) -> EditableSolid:
        settled = np.array([0, 0, 0 if self.form == "solid" else HEADROOM_MM / 2])
        inserts = [
            Insert(
                self.grams_in(each),
                each.middle - settled,
                None if self.shafts or self.is_counterweight else np.array([each.x, each.y, each.top]),
            )
            for each in self.pockets
        ]
        pockets = union(upright_cylinder(each.x, each.y, each.bottom, each.top, each.diameter) for each in self.pockets)
        filled = editable.with_cavity(Polyhedron.from_manifold(pockets), inserts)
        if not self.shafts:
            return filled
        pairs = [
            (pocket, min(shaft.bottom, pocket.bottom - 0.1))
            for pocket, shaft in zip(self.pockets, self.shafts, strict=False)
        ]
        shafts = union(upright_cylinder(each.x, each.y, bottom, each.z, each.diameter) for each, bottom in pairs)
        plugs = editable.figure.whole & Polyhedron.from_manifold(union(_plug(*pair) for pair in pairs))
        return filled.cut(Polyhedron.from_manifold(shafts)).with_added(plugs, _PLUG)

    @property
    def summary(self) -> str:
        if self.item:
            return STOCK[self.item].counted(sum(map(self.filling.count_in, self.pockets)))
        if self.is_counterweight:
            return f"a counterweight of {format_mass(float(f'{self.grams:.3g}'))}"
        what = self.material if self.form == "solid" or self.material in _POURED else self.form
        return f"{format_number(self.grams, 2)} g of {what}"

    def describe(self, growth: float = 1.0) -> str:
        said = []
        for pocket in sorted(self.pockets, key=lambda each: each.top):
            what, size = self.filling.describe(pocket, growth), pocket.resized(growth)
            across, tall = format_number(size.diameter, 3), format_number(size.height, 3)
            if self.is_counterweight:
                x, y, z = (f"{round(each * growth) + 0:d}" for each in pocket.middle)
                said.append(f"Build in a counterweight: {what}, with its middle at {x}, {y}, {z} mm.")
            else:
                said.append(f"{what[0].upper()}{what[1:]} in a pocket {across} mm across and {tall} mm tall.")
        return " ".join(
            said + (["Put it in from below once the print is cured, and glue the plug in."] if self.shafts else [])
        )


def _plug(pocket: Pocket, bottom: float) -> Manifold:
    x, y, _, diameter, _ = pocket
    turns, reach = np.radians([30, 150, 270]), (diameter - _RIB_MM) / 2 + 0.01
    ribs = [
        upright_cylinder(x + reach * np.cos(each), y + reach * np.sin(each), bottom, pocket.bottom, _RIB_MM)
        for each in turns
    ]
    return union([upright_cylinder(x, y, bottom, pocket.bottom, diameter - 2 * _PLUG_GAP_MM), *ribs])
