"""A body as something to make, which can be cut, joined and checked again."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.mass.weighing import Scales, sheet_moments
from topple.analysis.settings.declared import Settings
from topple.analysis.settings.kinds import Material, Weight, density_of
from topple.analysis.settings.project import modifiers_of
from topple.analysis.shape.model import Model, make_model
from topple.analysis.shape.traces import FixTraces
from topple.analysis.verdict.check import Check, check_model
from topple.analysis.verdict.readings import other_moments
from topple.common.cache import Cache
from topple.common.errors import ToppleError
from topple.fixes.polyhedron import EMPTY, Polyhedron, is_tangle, union
from topple.geometry.arrays import Floats, bounds, concatenate_meshes
from topple.geometry.carried_doubts import CarriedDoubt
from topple.geometry.changes import Change
from topple.geometry.inserts import Insert
from topple.geometry.mesh import Apart, Confidence, Mesh, Part
from topple.geometry.print_objects import Modifier, PrintObject
from topple.geometry.transforms import affine_matrix, transform_points
from topple.solid.prisms import centre_of_mass
from topple.solid.solid import Finding

T = TypeVar("T")
_MOST_KEPT = 12
_BEFORE = "Before the fix: "
_UNJOINED = "Its many overlapping parts are not fused into one surface; slicers fuse them as they slice."


class Portion(NamedTuple):
    """All of a model that is of one material, or else one piece that is made apart, such as a separate base."""

    material: Material | None = None  # None is the model's own.
    piece: str = ""
    apart: Apart = ""

    @property
    def part_name(self) -> str:
        made_of = self.material
        return self.piece or (
            "Model" if made_of is None else made_of if isinstance(made_of, str) else f"Density {made_of}"
        )


MAIN = Portion()


@dataclass(frozen=True, eq=False)
class EditableSolid:
    """A solid for each portion, in millimetres with z up.

    Cutting and joining give a clean mesh whatever went in, so what was said of the original is carried along.
    """

    solids: dict[Portion, Polyhedron]
    settings: Settings  # With positions in its own coordinates.
    file: str | None
    inserts: tuple[Insert, ...]
    confidence: Confidence  # Of the original.
    findings: tuple[Finding, ...]  # The warnings about the original.
    doubts: tuple[CarriedDoubt, ...]  # The other ways in which the original could be read.
    modifiers: tuple[Modifier, ...] = ()  # Those of a slicer project.
    changes: tuple[Change, ...] = ()
    from_results: Floats = field(default_factory=lambda: np.eye(4))  # From the coordinates of the original's results.
    _kept: Cache[Hashable, Any] = field(default_factory=lambda: Cache(_MOST_KEPT), init=False)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return what `make` gives, which is worked out only once for this shape and this key."""
        return cast(T, self._kept.get(key, make))

    @cached_property
    def whole(self) -> Polyhedron:
        """The union of all the portions."""
        return union(self.solids.values())

    @property
    def figure(self) -> "EditableSolid":
        """It without the pieces that are made apart."""
        joined = {portion: solid for portion, solid in self.solids.items() if not portion.apart}
        if len(joined) == len(self.solids):
            return self
        return self.kept(("figure", self.settings), lambda: replace(self, solids=joined))

    @cached_property
    def mesh(self) -> Mesh:
        """A part for each portion, as precise as a file will hold it."""
        solids = {name: solid.printable for name, solid in self.solids.items() if not solid.is_empty}
        if not solids:
            raise ToppleError("The fix leaves nothing of the model; undo it.")
        first, *others = solids.values()
        return Mesh(
            *(concatenate_meshes(solids.values()) if others else first),
            tuple(Part(each.part_name, len(faces), apart=each.apart) for each, (_, faces) in solids.items()),
            units="mm",
            up_declared=True,
            confidence=self.confidence,
            objects=(PrintObject("Model", 0, None, self.modifiers),) if self.modifiers else (),
        )

    @property
    def traces(self) -> FixTraces:
        """What its model has besides the mesh."""
        inside = tuple(change for change in self.changes if change.is_inside)
        return FixTraces(self.inserts, inside, self.doubts, self.findings)

    @cached_property
    def model(self) -> Model:
        """The model of `mesh`. One large solid has just been made closed, so it is not searched for faults again."""
        first, *others = self.solids.values()
        shell = first.rounded.shell if not others and first.is_large else None
        return make_model(self.mesh, self.model_settings, self.file, shell, traces=self.traces)

    @property
    def model_settings(self) -> Settings:
        """The settings for `mesh`, which give each of its parts its material."""
        own = {each.part_name: each.material for each, solid in self.solids.items() if not solid.is_empty}
        return replace(self.settings, part_materials={name: made for name, made in own.items() if made is not None})

    @cached_property
    def check(self) -> Check:
        return check_model(self.model, self.model_settings)

    @property
    def height(self) -> float:
        return max(float(solid.bounds[1][2]) for solid in self.solids.values())

    def readings(self) -> tuple[Floats, Floats]:
        """Return the grams (n, 1) and the centre of mass (n, 3) for each way to read the mesh, the likeliest first."""
        body = self.check.body
        others = (moments for _, moments in other_moments(body, self.check.stability))
        moments = np.array([each[0] for each in (body.moments, *others)])
        return moments[:, :1], body.in_results(moments[:, 1:] / moments[:, :1])

    def separate_parts(self) -> dict[str, Polyhedron]:
        """Return a solid for each material, without what a denser one takes, by the name of its part."""
        parts, denser = {}, list[Polyhedron]()
        for portion in sorted(self.solids, key=lambda each: -density_of(each.material or self.settings.base_density)):
            parts[portion.part_name] = self.solids[portion] - union(denser)
            denser.append(self.solids[portion])
        return {name: solid for name, solid in parts.items() if not solid.is_empty}

    def with_settings(self, settings: Settings) -> "EditableSolid":
        """Return the same shape under other settings. Its model is shared, and need not be made again."""
        other = replace(self, settings=settings)
        vars(other).update(mesh=self.mesh, model=self.model, _kept=self._kept)
        return other

    def with_changes(self, *changes: Change) -> "EditableSolid":
        """Return the same shape, with more to tint. What is slow to work out from it is shared."""
        other = replace(self, changes=(*self.changes, *changes))
        if "model" in vars(self):
            vars(other).update(mesh=self.mesh, model=replace(self.model, traces=other.traces), _kept=self._kept)
        return other

    def map_solids(self, change: Callable[[Polyhedron], Polyhedron]) -> "EditableSolid":
        """Return it with the same change, such as a cut, made to the solid of each portion."""
        return replace(self, solids={portion: change(solid) for portion, solid in self.solids.items()})

    def with_added(self, solid: Polyhedron, portion: Portion = MAIN) -> "EditableSolid":
        """Return it with a solid joined to one portion."""
        return replace(
            self,
            solids={**self.solids, portion: self.solids.get(portion, EMPTY) + solid},
            changes=(*self.changes, Change.of(solid.vertices, solid.faces, is_added=True)),
        )

    def with_cavity(self, cavity: Polyhedron, inserts: Iterable[Insert] = ()) -> "EditableSolid":
        """Return it with a space cut out of its inside, and with whatever is put in there."""
        inserts = tuple(inserts)
        change = Change.of(cavity.vertices, cavity.faces, is_added=bool(inserts), is_inside=True)
        cut = self.map_solids(lambda solid: solid.without_cavity(cavity))
        return replace(cut, inserts=(*self.inserts, *inserts), changes=(*self.changes, change))

    def lifted(self, height: float) -> "EditableSolid":
        """Return it moved straight up."""
        return self.transformed(affine_matrix(np.eye(3), np.array([0, 0, height])))

    def transformed(self, matrix: Floats) -> "EditableSolid":
        """Return it moved by a rigid 4 x 4 matrix, with all that has a place on it, such as its weights."""
        return replace(
            self.map_solids(lambda solid: solid.transformed(matrix)),
            settings=_transform_positions(self.settings, matrix),
            inserts=tuple(insert.transformed(matrix) for insert in self.inserts),
            doubts=tuple(doubt.transformed(matrix) for doubt in self.doubts),
            modifiers=tuple(modifier.transformed(matrix) for modifier in self.modifiers),
            changes=tuple(change.transformed(matrix) for change in self.changes),
            from_results=matrix @ self.from_results,
        )


def make_editable(body: Body) -> EditableSolid:
    """Return the body as it is put down, centred on the origin and standing on z = 0."""
    model, settings = body.model, _with_densities(body)
    linear = body.frame * body.millimetres
    low, high = bounds(body.in_results(body.solid.vertices) @ linear.T)
    from_results = affine_matrix(linear, -np.append((low + high)[:2] / 2, low[2]))
    from_file = from_results @ np.diag([body.scale] * 3 + [1])
    from_solid = from_file @ affine_matrix(np.eye(3), body.solid.origin)
    own, names = dict(settings.part_materials), dict[Portion, list[str]]()
    for part in model.mesh.parts:
        if part.name in model.parts and not part.negative:
            portion = Portion(own.get(part.name), part.name if part.apart else "", part.apart)
            names.setdefault(portion, []).append(part.name)
    regions = {portion: model.solid_of(parts) for portion, parts in names.items()}
    findings = [
        each if each.is_carried else Finding(_BEFORE + each.text, kind=each.kind, is_carried=True)
        for each in body.solid.findings
        if each.kind != "unjoined"
    ]
    if any(each and is_tangle(each) for each in regions.values()):
        findings.append(Finding(_UNJOINED, kind="unjoined"))
    return EditableSolid(
        {portion: Polyhedron.from_solid(each).transformed(from_file) for portion, each in regions.items() if each},
        _transform_positions(settings.after_fix(), from_results),
        model.file,
        tuple(insert.transformed(from_results) for insert in body.inserts),
        body.solid.confidence,
        tuple({each.text: each for each in findings}.values()),
        tuple(CarriedDoubt(doubt.reason, doubt.change).transformed(from_solid) for doubt in body.solid.doubts),
        tuple(modifier.transformed(from_file) for modifier in modifiers_of(model.mesh, settings)),
        tuple(change.transformed(from_file) for change in model.traces.changes),
        from_results,
    )


def _with_densities(body: Body) -> Settings:
    """Return the body's settings with densities in place of known masses, as a fix changes what is weighed."""
    settings, factor, known = body.settings, body.scales.density_factor, []
    for names, grams in dict.fromkeys(body.scales.known.values()):
        even = replace(settings, part_masses=(), part_materials=(), mass_g=None, material=None, density=1)
        if unit := Scales(body.model, even, body.sizing).moments_of(names)[0, 0]:
            known += [(name, grams / unit) for name in names]
    materials = dict(settings.part_materials)
    if factor not in (0, 1):
        materials = {name: density_of(made) * factor for name, made in materials.items()}
        settings = replace(settings, density=settings.base_density * factor)
    volumeless = [
        (names, grams) for names, grams in dict.fromkeys(body.scales.known.values()) if names[0] not in dict(known)
    ]
    weights = [
        (grams, body.in_results(centre_of_mass(sheet_moments(body.model, names)))) for names, grams in volumeless
    ]
    return replace(settings, part_materials=materials | dict(known), weights=(*settings.weights, *weights))


def _transform_positions(settings: Settings, matrix: Floats) -> Settings:
    """Return the settings with their weights and their plane of full infill moved by a 4 x 4 matrix."""
    weights = tuple(Weight(grams, tuple(transform_points(matrix, np.array(at)))) for grams, at in settings.weights)
    if settings.solid_beyond is None:
        return replace(settings, weights=weights)
    *normal, offset = settings.solid_beyond
    plane = np.array([*normal, -offset]) @ np.linalg.inv(matrix)
    plane /= np.linalg.norm(plane[:3]) or 1
    return replace(settings, weights=weights, solid_beyond=(*plane[:3], -plane[3]))
