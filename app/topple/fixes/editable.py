"""A body as something to make, which can be cut, joined and checked again."""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from topple.analysis.mass.body import Body
from topple.analysis.mass.part_weights import carried_weights
from topple.analysis.mass.weighing import sheet_moments
from topple.analysis.settings.declared import GivenWeight, Settings
from topple.analysis.settings.kinds import Material
from topple.analysis.settings.part_names import by_part
from topple.analysis.settings.project import modifiers_of
from topple.analysis.shape.model import Model, make_model
from topple.analysis.shape.traces import FixTraces, Original
from topple.analysis.verdict.check import Check, check_model
from topple.analysis.verdict.readings import other_moments
from topple.common.cache import Cache
from topple.common.errors import ToppleError
from topple.fixes.parts import known_mass_name, part_solids
from topple.fixes.polyhedron import EMPTY, Polyhedron, box_below, is_tangle, union
from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.arrays import Floats, bounds, concatenate_meshes
from topple.geometry.changes import Change
from topple.geometry.inserts import Insert
from topple.geometry.mesh import Confidence, Mesh, Part
from topple.geometry.print_objects import Modifier, PrintObject
from topple.geometry.transforms import affine_matrix, transform_points
from topple.solid.build import solidify
from topple.solid.prisms import centre_of_mass
from topple.solid.solid import Finding, Solid

T = TypeVar("T")
_MOST_KEPT = 12
_GRAZE = 1e-6  # Of a part's volume: a cut that takes less only touches it.
_LARGEST_PRINT_MM = 500
_BEFORE = "Before the fix: "
_UNJOINED = "Its many overlapping parts are not fused into one surface; slicers fuse them as they slice."


class KnownMassError(ToppleError):
    """A fix would cut into a part whose mass is known."""


@dataclass(frozen=True, eq=False)
class EditableSolid:
    """A solid for each part, in millimetres with z up.

    Cutting and joining give a clean mesh whatever went in, so what was said of the original is carried along.
    """

    solids: dict[Part, Polyhedron]
    settings: Settings  # With positions in its own coordinates.
    file: str | None
    inserts: tuple[Insert, ...]
    confidence: Confidence  # Of the original.
    findings: tuple[Finding, ...]  # The warnings about the original.
    doubts: tuple[AlternativeMoments, ...]  # The other ways in which the original could be read.
    modifiers: tuple[Modifier, ...] = ()  # Those of a slicer project.
    changes: tuple[Change, ...] = ()
    from_results: Floats = field(default_factory=lambda: np.eye(4))  # From the coordinates of the original's results.
    original: Original | None = None
    is_product: bool = False  # Whether it is built rather than printed: it is large, or its whole mass is known.
    has_doors: bool = False  # Its loose pieces are doors and drawers, which are meant to move.
    _kept: Cache[Hashable, Any] = field(default_factory=lambda: Cache(_MOST_KEPT), init=False)

    def kept(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return what `make` gives, which is worked out only once for this shape and this key."""
        return cast(T, self._kept.get(key, make))

    @cached_property
    def whole(self) -> Polyhedron:
        """The union of all the parts."""
        return union(self.solids.values())

    @property
    def figure(self) -> "EditableSolid":
        """It without the pieces that are made apart."""
        joined = {part: solid for part, solid in self.solids.items() if not part.apart}
        if len(joined) == len(self.solids):
            return self
        return self.kept(("figure", self.settings), lambda: replace(self, solids=joined))

    @cached_property
    def uncuttable(self) -> dict[Part, Polyhedron]:
        """The parts of known mass. They are real things, such as a battery, so no fix may take anything from them."""
        return {part: solid for part, solid in self.solids.items() if known_mass_name(part, self.settings)}

    @cached_property
    def carvable(self) -> Solid | None:
        """All of the figure in which a hollow, a pocket or a socket may be made; None if there is none."""
        if not self.uncuttable:
            return self.figure.model.solid
        free = union(solid for part, solid in self.figure.solids.items() if part not in self.uncuttable)
        free -= union(self.uncuttable.values())
        return None if free.is_empty else solidify(*free.printable)

    @cached_property
    def mesh(self) -> Mesh:
        """Its parts, as precise as a file will hold them."""
        solids = {name: solid.printable for name, solid in self.solids.items() if not solid.is_empty}
        if not solids:
            raise ToppleError("The fix leaves nothing of the model; undo it.")
        first, *others = solids.values()
        return Mesh(
            *(concatenate_meshes(solids.values()) if others else first),
            tuple(replace(each, count=len(faces)) for each, (_, faces) in solids.items()),
            units="mm",
            up_declared=True,
            confidence=self.confidence,
            objects=(PrintObject("Model", 0, None, self.modifiers),) if self.modifiers else (),
        )

    @property
    def traces(self) -> FixTraces:
        """What its model has besides the mesh."""
        inside = tuple(change for change in self.changes if change.is_inside)
        return FixTraces(self.inserts, inside, self.doubts, self.findings, self.original)

    @cached_property
    def model(self) -> Model:
        """The model of `mesh`. One large solid has just been made closed, so it is not searched for faults again."""
        first, *others = self.solids.values()
        shell = first.rounded.shell if not others and first.is_large else None
        return make_model(self.mesh, self.model_settings, self.file, shell, traces=self.traces)

    @property
    def model_settings(self) -> Settings:
        """The settings for `mesh`. They name no part that has been cut away or left out; its weights stay in place."""
        names = {name for part in self.mesh.parts for name in (part.name, *part.assemblies)}
        materials, masses = (
            {name: value for name, value in dict(each).items() if name in names}
            for each in (self.settings.part_materials, self.settings.part_masses)
        )
        carried = self.settings.weights_on_parts
        return replace(
            self.settings,
            part_materials=materials,
            part_masses=masses,
            weights=[*self.settings.weights, *(each.weight for each in carried if each.part not in names)],
            part_weights=[each for each in carried if each.part in names],
        )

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

    def box_below(self, height: float) -> Polyhedron:
        """Return a box that holds all of it that is below a height, and whose top is at that height."""
        corners = np.vstack([solid.bounds for solid in self.solids.values() if not solid.is_empty])
        return box_below(bounds(corners), height)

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

    def cut(self, shape: Polyhedron, is_cavity: bool = False) -> "EditableSolid":
        """Return it less a shape. Raises KnownMassError if that would take anything from a part of known mass."""
        for part, solid in self.uncuttable.items():
            if (solid & shape).volume > _GRAZE * solid.volume:
                raise KnownMassError(f"The fix would cut into {part.name}, whose mass is known; choose another fix.")
        solids = {
            part: solid.without_cavity(shape) if is_cavity else solid - shape
            for part, solid in self.solids.items()
            if part not in self.uncuttable
        }
        return replace(self, solids=self.solids | solids)

    def with_joined(self, solid: Polyhedron, name: str) -> "EditableSolid":
        """Return it with more of its own material, joined to the lowest part of that, or else as a part `name`."""
        materials = dict(self.settings.part_materials)
        plain = [each for each in self.solids if not (each.apart or each.name in materials or each in self.uncuttable)]
        return self.with_added(
            solid, min(plain, key=lambda each: self.solids[each].bounds[0][2], default=Part(name, 0)), is_new=not plain
        )

    def with_added(
        self, solid: Polyhedron, part: Part, material: Material | None = None, is_new: bool = False
    ) -> "EditableSolid":
        """Return it with a solid joined to a part. A new part gets a number if its name is taken."""
        if is_new or part not in self.solids or part in self.uncuttable:
            taken = {name for each in self.solids for name in (each.name, *each.assemblies)}
            names = (part.name, *(f"{part.name} {number}" for number in range(2, len(taken) + 2)))
            part = replace(part, name=next(name for name in names if name not in taken))
        materials = dict(self.settings.part_materials) | ({part.name: material} if material else {})
        return replace(
            self,
            solids={**self.solids, part: self.solids.get(part, EMPTY) + solid},
            settings=replace(self.settings, part_materials=materials),
            changes=(*self.changes, Change.of(solid.vertices, solid.faces, is_added=True)),
        )

    def with_cavity(self, cavity: Polyhedron, inserts: Iterable[Insert] = ()) -> "EditableSolid":
        """Return it with a space cut out of its inside, and with whatever is put in there."""
        inserts, cut = tuple(inserts), self.cut(cavity, is_cavity=True)
        change = Change.of(cavity.vertices, cavity.faces, is_added=bool(inserts), is_inside=True)
        return replace(
            cut, inserts=(*self.inserts, *inserts), changes=(*self.changes, replace(change, is_hollow=not inserts))
        )

    def lifted(self, height: float) -> "EditableSolid":
        """Return it moved straight up."""
        return self.transformed(affine_matrix(np.eye(3), np.array([0, 0, height])))

    def transformed(self, matrix: Floats) -> "EditableSolid":
        """Return it moved by a rigid 4 x 4 matrix, with all that has a place on it, such as its weights."""
        return replace(
            self,
            solids={part: solid.transformed(matrix) for part, solid in self.solids.items()},
            settings=_transform_positions(self.settings, matrix),
            inserts=tuple(insert.transformed(matrix) for insert in self.inserts),
            doubts=tuple(doubt.transformed(matrix) for doubt in self.doubts),
            modifiers=tuple(modifier.transformed(matrix) for modifier in self.modifiers),
            changes=tuple(change.transformed(matrix) for change in self.changes),
            from_results=matrix @ self.from_results,
            original=self.original and self.original.transformed(matrix),
        )

    def warped(self, move: Callable[[Floats], Floats]) -> "EditableSolid":
        """Return it with its points (n, 3) moved by a smooth map. Ballast and modifiers go with their middles."""

        def near(point: Floats) -> Floats:
            step = 1e-4 * self.height
            there, *beside = move(point + np.vstack([np.zeros(3), step * np.eye(3)]))
            linear = (np.array(beside) - there).T / step
            return affine_matrix(linear, there - linear @ point)

        def warp(change: Change) -> Change:
            outlets = move(change.outlets) if len(change.outlets) else change.outlets
            return replace(
                change,
                make=lambda: (move((shape := change.shape())[0]), shape[1]),
                placement=np.eye(4),
                outlets=outlets,
            )

        def moved(weight: GivenWeight) -> GivenWeight:
            return weight[0], move(np.array([weight[1]]))[0]

        overall, settings = near(self.check.body.centre), self.settings
        coloured = self.original and self.original.mesh.transformed(self.original.placement)
        return replace(
            self,
            solids={part: replace(solid, vertices=move(solid.vertices)) for part, solid in self.solids.items()},
            settings=replace(
                _transform_positions(settings, overall),
                weights=[*map(moved, settings.weights)],
                part_weights=[(part, moved(weight)) for part, weight in settings.weights_on_parts],
            ),
            inserts=tuple(each.transformed(near(each.centre)) for each in self.inserts),
            doubts=tuple(each.transformed(overall) for each in self.doubts),
            modifiers=tuple(each.transformed(near(each.vertices.mean(axis=0))) for each in self.modifiers),
            changes=tuple(map(warp, self.changes)),
            original=Original(replace(coloured, vertices=move(coloured.vertices)), np.eye(4)) if coloured else None,
        )


def make_editable(body: Body, old_names: Collection[str] | None = None) -> EditableSolid:
    """Return the body as it is put down, centred on the origin and standing on z = 0.

    `old_names` is for making a fix of release 1.0 or 1.1 again, and is as for `part_solids`.
    """
    model, solids, settings = body.model, part_solids(body, old_names), _settings_after_fix(body)
    if old_names is not None:  # Those fixes cut any part, and joined what they added to "Model".
        others = {part.name: settings.base_density for part in solids if part.name != "Model"}
        settings = replace(settings, part_materials=others, part_masses=())
    linear = body.frame * body.millimetres
    low, high = bounds(body.in_results(body.solid.vertices) @ linear.T)
    from_results = affine_matrix(linear, -np.append((low + high)[:2] / 2, low[2]))
    from_file = from_results @ np.diag([body.scale] * 3 + [1])
    from_solid = from_file @ affine_matrix(np.eye(3), body.solid.origin)
    findings = [
        each if each.is_carried else Finding(_BEFORE + each.text, kind=each.kind, is_carried=True)
        for each in body.solid.findings
        if each.kind not in ("unjoined", "pieces")  # The fixed mesh says those for itself.
    ]
    if is_tangle(model.solid):
        findings.append(Finding(_UNJOINED, kind="unjoined"))
    is_print = body.settings.printing or body.settings.is_resin
    earlier = model.traces.original
    coloured = earlier.moved_like(model.mesh) if earlier else model.mesh.only(model.printed_parts)
    return EditableSolid(
        {part: solid.transformed(from_file) for part, solid in solids.items()},
        _transform_positions(settings, from_results),
        model.file,
        tuple(insert.transformed(from_results) for insert in body.inserts),
        body.solid.confidence,
        tuple({each.text: each for each in findings}.values()),
        tuple(doubt.transformed(from_solid) for doubt in body.solid.doubts),
        tuple(modifier.transformed(from_file) for modifier in modifiers_of(model.mesh, settings)),
        tuple(change.transformed(from_file) for change in model.traces.changes),
        from_results,
        Original(coloured, from_file) if coloured.looks else None,
        is_product=bool((high - low).max() > _LARGEST_PRINT_MM or (body.settings.mass_g and not is_print)),
        has_doors=body.model.has_doors,
    )


def _settings_after_fix(body: Body) -> Settings:
    """Return the settings under which the body weighs the same once its size, pose and parts are built into a mesh.

    A known mass of the whole tells how dense its material is, so that what a fix adds or cuts changes that mass. A
    sheet has no solid, so its known mass becomes a weight.
    """
    model, given = body.model, body.settings
    settings = replace(given.after_fix(), part_materials=by_part(model.mesh, given.part_materials))
    settings = replace(settings, part_weights=carried_weights(model, given, body.scale))
    settings = body.scales.whole_mass_as_density(settings)
    masses, weights = {name: float(grams) for name, grams in dict(given.part_masses).items()}, list(given.weights)
    for names, grams in dict.fromkeys(body.scales.known.values()):
        if not model.solid_of(names):
            weights.append((grams, body.in_results(centre_of_mass(sheet_moments(model, names)))))
            masses = {key: each - grams * (names[0] in model.mesh.parts_named(key)) for key, each in masses.items()}
    return replace(settings, weights=weights, part_masses={key: each for key, each in masses.items() if each > 1e-9})


def _transform_positions(settings: Settings, matrix: Floats) -> Settings:
    """Return the settings with their weights and their plane of full infill moved by a 4 x 4 matrix."""

    def moved(weight: GivenWeight) -> GivenWeight:
        return weight[0], transform_points(matrix, np.array(weight[1]))

    carried = [(part, moved(weight)) for part, weight in settings.weights_on_parts]
    settings = replace(settings, weights=[*map(moved, settings.weights)], part_weights=carried)
    if settings.solid_beyond is None:
        return settings
    *normal, offset = settings.solid_beyond
    plane = np.array([*normal, -offset]) @ np.linalg.inv(matrix)
    plane /= np.linalg.norm(plane[:3]) or 1
    return replace(settings, solid_beyond=(*plane[:3], -plane[3]))
