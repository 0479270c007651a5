"""A base under the feet: its shape and its dimensions. base_design.py chooses them."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from topple.balance.polygons import convex_hull_2d
from topple.common.declarations import Flag, Number, OneOf, Rows, declare
from topple.common.number_format import format_count, format_mass, format_number
from topple.fixes.base_shapes import circle, clearances, inset
from topple.fixes.editable import EditableSolid
from topple.fixes.flatten import LEAN, leaned, trim_below_floor
from topple.fixes.method import COORDINATE, LONGEST_MM, Fix, length
from topple.fixes.options import BASE_SHAPES
from topple.fixes.polyhedron import Polyhedron, upright_cylinder
from topple.fixes.soles import Drain
from topple.fixes.stock import CLEARANCE_MM, FOR_RECESS
from topple.geometry.arrays import Floats, lengths
from topple.geometry.changes import Change
from topple.geometry.inserts import Insert
from topple.geometry.mesh import Part

GLUE_MM = 0.2  # Room over what is in the recess, and around the feet in their prints.
FOOTPRINT_MM = 0.5  # How deep the feet of a separate figure go into its base.
_TOUCH_MM = 0.002  # By this they overlap, so as to be weighed as one piece.
_SHAPE_NAMES = {"round": "A round", "oval": "An oval", "square": "A square", "hex": "A hexagonal"}
_STYLE_NAMES = {"base": "base", "plinth": "plinth", "plate": "base plate"}
_SEPARATE = Part("Base", 0, apart="printed")


class Corner(NamedTuple):
    x: float
    y: float


@dataclass(frozen=True)
class Base(Fix):
    """`x` and `y` are its middle, and `diameter` its size across, whatever the shape."""

    x: float = declare("x", COORDINATE)
    y: float = declare("y", COORDINATE)
    diameter: float = declare("diameter", length("A base's diameter"))
    thickness: float = declare("thickness", length("A base's thickness"))
    sink: float = declare("sink", Number("The depth of the feet in a base", 0, LONGEST_MM, "mm"))
    shape: str = declare("shape", OneOf("A base's shape", BASE_SHAPES), "round")
    corners: tuple[Corner, ...] = declare("corners", Rows("A base's corners", Corner, (COORDINATE,) * 2), ())
    bevel: float = declare("bevel", Number("A bevel", 0, LONGEST_MM, "mm"), 0.0)
    recess: str | None = declare("recess", OneOf("A recess", FOR_RECESS), None)
    recess_count: float = declare("recess_count", Number("The number of things in a recess", 1, 100), 1.0)
    drains: tuple[Drain, ...] = declare(
        "drains", Rows("Drains", Drain, (COORDINATE, COORDINATE, length("A drain"))), ()
    )
    is_separate: bool = declare("separate", Flag(), False)
    lean_x_deg: float = declare("lean_x_deg", LEAN, 0.0)  # The figure is first leaned onto its own flat underside.
    lean_y_deg: float = declare("lean_y_deg", LEAN, 0.0)
    style: str = declare("style", OneOf("A base's style", _STYLE_NAMES), "base")  # It changes only what it is called.

    @property
    def outline(self) -> Floats:
        """Its lower edge (n, 2), about its middle."""
        return np.array(self.corners) if len(self.corners) > 2 else circle(self.diameter)

    @property
    def lift(self) -> float:
        """How far the figure goes up."""
        return self.thickness - self.sink - (self._footprint_depth if self.is_separate else 0)

    @property
    def recess_grams(self) -> float:
        return FOR_RECESS[self.recess].grams * self.recess_count if self.recess else 0.0

    @property
    def _footprint_depth(self) -> float:
        return min(FOOTPRINT_MM, self.thickness / 4)

    def apply(self, editable: EditableSolid) -> EditableSolid:
        plate = self._plate()
        if self.lean_x_deg or self.lean_y_deg:
            editable = leaned(editable, (self.lean_x_deg, self.lean_y_deg))
        if self.is_separate:
            figure = trim_below_floor(editable.lifted(-self.sink)).lifted(self.lift + self.sink)
            based = figure.with_added(plate - self._footprints(figure), _SEPARATE)
        else:
            based = editable.lifted(self.lift).with_joined(plate, "Base")
        if not self.recess:
            return based
        item = FOR_RECESS[self.recess]
        stack = item.height * self.recess_count
        hole = Polyhedron.from_manifold(
            upright_cylinder(self.x, self.y, -1, stack + GLUE_MM, item.diameter + CLEARANCE_MM)
        )
        held = Polyhedron.from_manifold(upright_cylinder(self.x, self.y, 0, stack, item.diameter))
        insert = Insert(self.recess_grams, np.array([self.x, self.y, stack / 2]), None)
        cut = replace(based.cut(hole), inserts=(*based.inserts, insert))
        return cut.with_changes(Change.of(held.vertices, held.faces, is_added=True, is_inside=True))

    def _plate(self) -> Polyhedron:
        outline, bevel = self.outline, min(self.bevel, self.thickness)
        rings = (
            (outline, 0),
            (outline, self.thickness - bevel),
            (inset(outline, bevel) if bevel else outline, self.thickness),
        )
        points = np.vstack([np.column_stack([ring, np.full(len(ring), z)]) for ring, z in rings])
        plate = Manifold.hull_points(points + np.array([self.x, self.y, 0]))
        for x, y, diameter in self.drains:
            plate -= upright_cylinder(x, y, -1, self.thickness + 1, diameter)
        return Polyhedron.from_manifold(plate)

    def _footprints(self, figure: EditableSolid) -> Polyhedron:
        """Return the shallow hollows that show where the feet are to be glued."""
        soles = (figure.whole & figure.box_below(self.thickness)).to_manifold().project().offset(GLUE_MM / 2)
        floor = self.thickness - self._footprint_depth + _TOUCH_MM
        return Polyhedron.from_manifold(soles.extrude(self.thickness).translate((0, 0, floor)))

    @property
    def summary(self) -> str:
        return f"{format_number(self.diameter, 3)} mm {self.shape} {_STYLE_NAMES[self.style]}"

    def describe(self, growth: float = 1.0) -> str:
        across, thick = format_number(self.diameter * growth, 3), format_number(self.thickness * growth, 2)
        if self.shape == "oval":
            across += f" by {format_number(2 * float(lengths(self.outline).min()) * growth, 3)}"
        noun = _STYLE_NAMES[self.style]
        name = f"{_SHAPE_NAMES[self.shape]} {noun}" if self.shape in _SHAPE_NAMES else f"A {noun} that follows the feet"
        said = [f"{name}, {across} mm across and {thick} mm thick."]
        if lean := np.hypot(self.lean_x_deg, self.lean_y_deg):
            said.append(f"The figure is turned by {lean:.1f}°, to sit flat on it.")
        if self.recess:
            things = FOR_RECESS[self.recess].counted(round(self.recess_count))
            held = f"{things} ({format_mass(round(self.recess_grams, 1))})"
            is_resized = abs(growth - 1) > 1e-6
            said.append(
                f"Its recess no longer fits {held}." if is_resized else f"Glue {held} into the recess underneath."
            )
        said += [f"It lets {format_count(len(self.drains), 'drain hole')} through."] if self.drains else []
        said += ["It is printed apart, with footprints to glue the figure into."] if self.is_separate else []
        return " ".join(said)

    def remarks(self, fixed: EditableSolid) -> list[str]:
        said, middle, figure = [], np.array([self.x, self.y]), fixed.whole.vertices
        sunk = figure[figure[:, 2] <= self.thickness, :2] - middle
        if clearances(self.outline, sunk[convex_hull_2d(sunk)]).min() < -0.001 * self.diameter:
            said.append("A foot sticks out past the base; make the base larger.")
        reach = FOR_RECESS[self.recess].diameter / 2 if self.recess else -np.inf
        if any(np.hypot(x - self.x, y - self.y) < reach + diameter / 2 for x, y, diameter in self.drains):
            said.append("The recess covers a drain hole; drain and cure the print before you glue anything in.")
        return said
