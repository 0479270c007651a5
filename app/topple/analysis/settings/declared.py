"""Everything that the user can say about a model. Each setting is declared here, and nowhere else."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, cast

from topple.analysis.settings.joint_kinds import JOINT_VALUE, GivenJoint, Hinge, OneJoint, Slide
from topple.analysis.settings.kinds import (
    DENSITY,
    FARTHEST,
    KNOWN_GRAMS,
    POSITION,
    ByPart,
    Material,
    MaterialName,
    NameOrDensity,
    OneWeight,
    PartWeight,
    Weight,
    Weights,
)
from topple.analysis.settings.tip_tests import TipTests
from topple.common.choices import DENSITIES, FILAMENTS, MILLIMETRES, SLICERS, UP_AXES
from topple.common.declarations import (
    Declaration,
    Declared,
    Flag,
    Lifetime,
    Names,
    Number,
    Numbers,
    OneOf,
    Stage,
    Text,
    declare,
)
from topple.common.errors import ToppleError

# The settings that name parts: in a list, and paired with values.
PART_LISTS, PART_PAIRS = ("only", "without"), ("part_materials", "part_masses", "moves")
GivenWeight = tuple[float | str, Collection[float]]
USUAL_MATERIAL = "PLA"
USUAL_WALL_MM, USUAL_INFILL_PERCENT = 0.9, 15.0  # What slicers start with.
USUAL_SOLID_AREA_MM2 = 70.0  # PrusaSlicer's.

_shape = partial(declare, group="the model", lifetime=Lifetime.UNTIL_FIX)
_making = partial(declare, group="what it is made of", lifetime=Lifetime.NEXT_MODEL)
_demand = partial(declare, group="what it must stand", lifetime=Lifetime.NEXT_MODEL)


class Printing(NamedTuple):
    """How a print is built: a solid skin around a lighter core."""

    wall_mm: float
    infill_percent: float
    top_mm: float  # How thick the solid layers are under a top surface.
    bottom_mm: float  # And above a bottom one.
    solid_area_mm2: float  # Smaller patches of infill are printed solid.

    @property
    def infill_share(self) -> float:
        return self.infill_percent / 100


class Plane(NamedTuple):
    """The boundary of the half-space in which a point dotted with `normal` exceeds `offset`."""

    normal: tuple[float, ...]
    offset: float


@dataclass(frozen=True, kw_only=True)
class Settings(Declared):
    """The fields are the Python keywords, and their types are what those accept. Lists are kept as tuples.

    None means: as the file says, or not wanted. docs/command-line.md describes each.
    """

    up: str | None = _shape(
        "up",
        OneOf("The up axis", UP_AXES),
        None,
        "--up x|y|z",
        "the up axis; write a negative one as --up=-y",
        replaces=("turn_deg",),
    )
    units: str | None = _shape(
        "units",
        OneOf("The units", MILLIMETRES),
        None,
        f"--units {'|'.join(MILLIMETRES)}",
        "what the file's numbers mean",
        replaces=("height_mm", "scale"),
    )
    height_mm: float | None = _shape(
        "height_mm",
        Number("The height", 0.001, 1e9, "mm"),
        None,
        "--height MM",
        "scale it to this height",
        replaces=("scale",),
    )
    scale: float | None = _shape(
        "scale",
        Number("The scale", 1e-30, 1e30),
        None,
        "--scale FACTOR",
        "multiply its size by this, unless a height is given",
        replaces=("height_mm",),
    )
    turn_deg: Sequence[float] = _shape(
        "turn_deg", Numbers("A turn", 3, 3600), (0.0, 0.0, 0.0), "--turn X,Y,Z", "turn it by these degrees first"
    )
    animation: str | int | None = _shape(
        "animation",
        Text(),
        None,
        "--animation NAME|NUMBER",
        "a pose from this clip; they count from 1",
        replaces=("time_s",),
        stage=Stage.POSE,
    )
    time_s: float | None = _shape(
        "time_s", Number("The time", -1e9, 1e9, "s"), None, "--time SECONDS", "in the clip (0)", stage=Stage.POSE
    )
    only: Sequence[str] = _shape(
        "only",
        Names(),
        (),
        "--only PART",
        "check this part alone; any PART may be a pattern",
        replaces=("without",),
        stage=Stage.PARTS,
    )
    without: Sequence[str] = _shape("without", Names(), (), "--without PART", "leave this part out", stage=Stage.PARTS)
    moves: Mapping[str, Collection[float]] | Sequence[tuple[str, Collection[float]]] = _shape(
        "moves",
        ByPart(POSITION, "moves as {part: (x, y, z)}"),
        (),
        "--move PART=X,Y,Z",
        "shift a part",
        stage=Stage.MOVES,
    )
    hinges: Mapping[str, GivenJoint] | Sequence[tuple[str, GivenJoint]] = _shape(
        "hinges",
        ByPart(OneJoint(is_hinge=True), "hinges as {part: (point, axis, (from, to))}"),
        (),
        "--hinge PART=X,Y,Z@AX,AY,AZ@FROM,TO",
        "a joint that swings: a point, an axis and limits in degrees",
        stage=Stage.MOVES,
    )
    slides: Mapping[str, GivenJoint] | Sequence[tuple[str, GivenJoint]] = _shape(
        "slides",
        ByPart(OneJoint(is_hinge=False), "slides as {part: (direction, (from, to))}"),
        (),
        "--slide PART=AX,AY,AZ@FROM,TO",
        "a joint that slides: a direction and limits",
        stage=Stage.MOVES,
    )
    joints: Mapping[str, float] | Sequence[tuple[str, float]] = _shape(
        "joints",
        ByPart(JOINT_VALUE, "joints as {name: value}"),
        (),
        "--joint NAME=VALUE",
        "set a joint; angles are degrees",
        stage=Stage.MOVES,
    )
    worst: bool = _shape(
        "worst", Flag(), False, "--worst", "search the other joints for where it fares worst", stage=Stage.MOVES
    )
    shells: bool = _shape(
        "shells", Flag(), False, "--shells", "each connected shell is a part, from 'Shell 1' down", stage=Stage.SHELLS
    )
    without_supports: bool = _shape(
        "without_supports",
        Flag(),
        False,
        "--without-supports",
        "leave out a resin print's raft and supports",
        stage=Stage.CLEANING,
    )
    without_inner_skin: bool = _shape(
        "without_inner_skin",
        Flag(),
        False,
        "--without-inner-skin",
        "leave out a skin just behind the surface, or a toon outline",
        stage=Stage.CLEANING,
    )
    without_floor: bool = _shape(
        "without_floor",
        Flag(),
        False,
        "--without-floor",
        "leave out a floor that was generated or scanned with it",
        stage=Stage.CLEANING,
    )
    without_crumbs: bool = _shape(
        "without_crumbs",
        Flag(),
        False,
        "--without-crumbs",
        "leave out tiny pieces that float clear of it",
        stage=Stage.CLEANING,
    )
    together: bool = _shape(
        "together",
        Flag(),
        False,
        "--together",
        "all that is given is one rigid body",
        replaces=("separate", "object_name"),
        stage=Stage.OBJECTS,
    )
    separate: bool = _shape(
        "separate",
        Flag(),
        False,
        "--separate",
        "pieces that do not touch are each an object",
        replaces=("together", "object_name"),
        stage=Stage.OBJECTS,
    )
    object_name: str | None = _shape(
        "object", Text(), None, "--object NAME", "answer for this object (the least stable)"
    )

    material: str | None = _making(
        "material",
        MaterialName(),
        None,
        "--material NAME",
        f"one of {', '.join(DENSITIES)} ({USUAL_MATERIAL})",
        replaces=("density",),
    )
    density: float | None = _making("density", DENSITY, None, "--density G_PER_CM3", "in place of a material")
    part_materials: Mapping[str, Material] | Sequence[tuple[str, Material]] = _making(
        "part_materials",
        ByPart(NameOrDensity(), "part materials as {part: material}"),
        (),
        "--part-material PART=MATERIAL",
        "a name or a density for one part",
        lifetime=Lifetime.UNTIL_FIX,
    )
    mass_g: float | str | None = _making(
        "mass_g",
        KNOWN_GRAMS,
        None,
        "--mass MASS",
        "the known mass without weights, as 250 or 27.2kg",
        lifetime=Lifetime.UNTIL_FIX,
    )
    part_masses: Mapping[str, float | str] | Sequence[tuple[str, float | str]] = _making(
        "part_masses",
        ByPart(KNOWN_GRAMS, "part masses as {part: grams}"),
        (),
        "--part-mass PART=MASS",
        "the known mass of a part, or of a sub-assembly",
        lifetime=Lifetime.UNTIL_FIX,
    )
    wall_mm: float | None = _making(
        "wall_mm",
        Number("The wall", 0.001, 1e6, "mm"),
        None,
        "--wall MM",
        f"printed, with this solid skin ({USUAL_WALL_MM})",
    )
    infill_percent: float | None = _making(
        "infill_percent",
        Number("The infill", 0, 100, "%"),
        None,
        "--infill PERCENT",
        f"printed, with this infill; 0 is hollow ({USUAL_INFILL_PERCENT:g})",
    )
    top_mm: float | None = _making(
        "top_mm", Number("The top", 0, 1e6, "mm"), None, "--top MM", "a print's solid top layers (as thick as the wall)"
    )
    bottom_mm: float | None = _making(
        "bottom_mm",
        Number("The bottom", 0, 1e6, "mm"),
        None,
        "--bottom MM",
        "its solid bottom layers (as thick as the wall)",
    )
    solid_area_mm2: float | None = _making(
        "solid_area_mm2",
        Number("The solid area", 0, 1e9, "mm²"),
        None,
        "--solid-area MM2",
        f"smaller patches of infill are printed solid ({USUAL_SOLID_AREA_MM2:g})",
    )
    ignore_project: bool = _making(
        "ignore_project",
        Flag(),
        False,
        "--ignore-project",
        "leave out a slicer project's filament, walls, infill and modifiers",
        lifetime=Lifetime.THIS_MODEL,
    )
    solid_beyond: Sequence[float] | None = _making(
        "solid_beyond",
        Numbers("The plane of full infill", 4, FARTHEST),
        None,
        "--solid-beyond X,Y,Z,D",
        "full infill where a point dotted with X,Y,Z passes D",
        lifetime=Lifetime.THIS_MODEL,
    )
    slicer: str = _making(
        "slicer", OneOf("The slicer", SLICERS), "prusa", f"--slicer {'|'.join(SLICERS)}", "whose 3MF to write"
    )
    weights: Sequence[GivenWeight] = _making(
        "weights", Weights(), (), "--weight MASS@X,Y,Z", "a point mass; ? finds its limit", lifetime=Lifetime.THIS_MODEL
    )
    part_weights: Mapping[str, GivenWeight] | Sequence[tuple[str, GivenWeight]] = _making(
        "part_weights",
        ByPart(OneWeight(), "part weights as (part, (grams, (x, y, z)))"),
        (),
        "--part-weight PART=MASS@X,Y,Z",
        "one that goes with a part; its place is before any move",
        lifetime=Lifetime.THIS_MODEL,
    )

    min_angle_deg: float = _demand(
        "min_angle_deg", Number("The minimum angle", 0, 89, "degrees"), 5.0, "--min-angle DEG", "the tilt to survive"
    )
    lean_limit_deg: float = _demand(
        "lean_limit_deg", Number("The lean limit", 0, 45, "degrees"), 10.0, "--lean-limit DEG", "how far it may rock"
    )
    strict: bool = _demand("strict", Flag(), False, "--strict", "also fail if it leans, or is too close to call")
    tests: Sequence[str] = _demand(
        "tests",
        TipTests(),
        (),
        "--test TEST",
        "no foot may lift: tilt=10, push=250N, or push=13%@800:front (mm up, towards)",
        lifetime=Lifetime.THIS_MODEL,
    )
    push_height_mm: float | None = _demand(
        "push_height_mm",
        Number("The push height", 0.001, 1e9, "mm"),
        None,
        "--push-height MM",
        "where a push acts (the top)",
        lifetime=Lifetime.THIS_MODEL,
    )
    friction: float = _demand(
        "friction", Number("The friction", 0, 10), 0.5, "--friction MU", "to tell whether it slides before it topples"
    )

    @property
    def base_density(self) -> float:
        """The density, in g/cm³, of the parts that have no material of their own."""
        return self.density or DENSITIES[self.material or USUAL_MATERIAL]

    @property
    def printing(self) -> Printing | None:
        """The skin and the infill, with the usual value for one that is not given; None if the model is solid."""
        if self.wall_mm is None and self.infill_percent is None:
            return None
        infill = USUAL_INFILL_PERCENT if self.infill_percent is None else self.infill_percent
        wall = self.wall_mm or USUAL_WALL_MM
        top, bottom = (wall if each is None else each for each in (self.top_mm, self.bottom_mm))
        area = USUAL_SOLID_AREA_MM2 if self.solid_area_mm2 is None else self.solid_area_mm2
        return Printing(wall, infill, top, bottom, area)

    @property
    def is_filament(self) -> bool:
        """Whether it is of a plastic that is printed with infill, even if it is taken as solid for now."""
        return self.material in FILAMENTS or not (self.material or self.density)

    @property
    def is_resin(self) -> bool:
        """Whether it is cured from a liquid, which has no infill, cannot be paused, and must drain."""
        return self.material == "resin"

    @property
    def fill_plane(self) -> Plane | None:
        """The plane beyond which a print's infill is full, in the results' coordinates; None if there is none."""
        if self.solid_beyond is None or self.printing is None:
            return None
        return Plane(tuple(self.solid_beyond[:3]), self.solid_beyond[3])

    @property
    def sets_size(self) -> bool:
        """Whether the user has said how large the model is, in any way."""
        return bool(self.units or self.height_mm or self.scale)

    @property
    def weights_on_parts(self) -> list[PartWeight]:
        """`part_weights` in the form in which they are kept. A part may have several."""
        return [PartWeight(*each) for each in cast(Sequence[tuple[str, Weight]], self.part_weights)]

    @property
    def given_joints(self) -> dict[str, Hinge | Slide]:
        """The hinges and the slides by their names, in the form in which they are kept."""
        hinges, slides = (cast(dict[str, Hinge | Slide], dict(each)) for each in (self.hinges, self.slides))
        if both := hinges.keys() & slides.keys():
            raise ToppleError(
                f"{min(both)!r} has both a hinge and a slide; a joint is named for its part, so keep one."
            )
        return hinges | slides

    @property
    def named_parts(self) -> list[str]:
        """Every part that a setting names, once each."""
        listed = (name for key in PART_LISTS for name in getattr(self, key))
        paired = (name for key in PART_PAIRS for name in dict(getattr(self, key)))
        return list(dict.fromkeys([*listed, *paired, *(each.part for each in self.weights_on_parts)]))

    @cached_property
    def given(self) -> Mapping[str, Any]:
        """The values that are not the defaults, by their names."""
        declared = self.declarations().items()
        return {name: value for name, each in declared if (value := getattr(self, name)) != each.default}

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """Return these settings with some changed, and with those that the changes replace back at their defaults."""
        declared = self.declarations()
        dropped = {other: declared[other].default for name in changes for other in declared[name].replaces}
        return replace(self, **{**dropped, **changes})

    def shaping(self, last: Stage, first: Stage = Stage.POSE) -> "Settings":
        """Return only the settings that change the shape, at the stages from the first to the last."""
        return self._only(lambda each: first <= (each.stage or 0) <= last)

    def unmoved(self) -> "Settings":
        """Return these settings with no move and no joint."""
        return self._only(lambda each: each.stage is not Stage.MOVES)

    @property
    def last_stage(self) -> Stage | None:
        """The last stage at which these settings change the shape, if there is one."""
        return max(filter(None, (self.declarations()[name].stage for name in self.given)), default=None)

    def after_fix(self) -> "Settings":
        """Return the settings that are left once a fix has built size, pose and parts into the mesh."""
        return self._only(lambda each: each.lifetime is not Lifetime.UNTIL_FIX)

    def for_next_model(self) -> "Settings":
        """Return the settings that carry over to another model."""
        return self._only(lambda each: each.lifetime is Lifetime.NEXT_MODEL)

    def _only(self, is_kept: Callable[[Declaration], bool]) -> "Settings":
        """Return these settings with all but some at their defaults. A check asks often, so few new ones are made."""
        kept = {name: value for name, value in self.given.items() if is_kept(self.declarations()[name])}
        return self if len(kept) == len(self.given) else Settings(**kept) if kept else _DEFAULTS


_DEFAULTS = Settings()
