"""The outcome of a check, as plain values."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from topple.balance.stability import SAME_ANGLE_DEG
from topple.common.choices import MILLIMETRES

Vector = list[float]


@dataclass(frozen=True, kw_only=True)
class Result:
    """The fields are the keys of `topple check --json`. Lengths are in `units`, along the file's axes."""

    file: str | None
    units: str
    up: str
    parts: list[str]
    verdict: Literal["stands", "precarious", "tips"]
    too_close_to_call: bool
    settle_angle_deg: float
    tip_angle_deg: float | None
    min_angle_deg: float
    fall_direction: Vector
    falls_towards: str
    margin: float
    volume: float
    area: float
    size: Vector
    mass_g: float
    center_of_mass: Vector
    solid_center_of_mass: Vector
    inertia: list[Vector]
    inertia_kg_m2: list[Vector]
    principal_moments_kg_m2: Vector
    principal_axes: list[Vector]
    support_polygon: list[Vector]
    push_height_mm: float
    push_force_n: float
    slides_first: bool
    topple_energy_j: float
    confidence: Literal["exact", "repaired", "uncertain"]
    warnings: list[str]
    # Fields that were added after 1.0.0 have defaults, so that a program that makes a Result keeps working.
    lift_angle_deg: float | None = None
    lean_limit_deg: float = 10.0
    strict: bool = False
    leans: bool = False
    leans_towards: str | None = None
    caught_by: str | None = None
    caught_at_height: float | None = None
    rocks_before_falling: bool = False
    object: str | None = None
    objects: list["Result"] = field(default_factory=list)
    suggestions: list[dict[str, Any]] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    wall_mm: float | None = None
    infill_percent: float | None = None
    settings_from: str | None = None
    animations: list[str] = field(default_factory=list)
    animation: str | None = None
    time_s: float | None = None
    part_figures: list[dict[str, Any]] = field(default_factory=list)
    tests: list[dict[str, Any]] = field(default_factory=list)
    center_height: float = 0.0  # Above the floor.
    joints: dict[str, float] = field(default_factory=dict)
    lift_force_n: float = 0.0
    has_doors: bool = False
    mass_range_g: list[float | None] | None = None
    solved_mass_g: float | None = None
    case: str | None = None
    cases: list["Result"] = field(default_factory=list)

    @property
    def stands(self) -> bool:
        return self.verdict == "stands"

    @property
    def lifts_early(self) -> bool:
        """Whether it has doors, and stands only by lifting a foot and rocking onto something, such as a drawer."""
        lift_deg = self.lift_angle_deg if self.lift_force_n else 0
        return self.has_doors and self.stands and (lift_deg or 0) < self.min_angle_deg - SAME_ANGLE_DEG

    @property
    def is_steady(self) -> bool:
        """Whether it stands with no reservation: it does not lean or lift early, and is not too close to call."""
        return self.stands and not (self.leans or self.lifts_early or self.too_close_to_call)

    @property
    def passes(self) -> bool:
        """Whether `topple check` succeeds: it stands or, if `strict`, is steady, and fails no test or load case."""
        fails = any(not test["passed"] for each in (self, *self.objects) for test in each.tests)
        return (
            (self.is_steady if self.strict else self.stands) and not fails and all(each.passes for each in self.cases)
        )

    @property
    def height_mm(self) -> float:
        """How tall it is along its up axis, before any turn."""
        return self.size["xyz".index(self.up[-1])] * MILLIMETRES[self.units]

    def to_dict(self) -> dict[str, Any]:
        """Return the object that `topple check --json` prints."""
        return vars(self) | {key: [each.to_dict() for each in getattr(self, key)] for key in ("objects", "cases")}

    def to_urdf(self) -> str:
        """Return a URDF `<inertial>` block, in kilograms and metres."""
        centre = " ".join(f"{value * MILLIMETRES[self.units] / 1000:.9g}" for value in self.center_of_mass)
        terms = " ".join(
            f'i{"xyz"[i]}{"xyz"[j]}="{self.inertia_kg_m2[i][j]:.9g}"' for i in range(3) for j in range(i, 3)
        )
        return (
            f'<inertial>\n  <origin xyz="{centre}" rpy="0 0 0"/>\n'
            f'  <mass value="{self.mass_g / 1000:.9g}"/>\n'
            f"  <inertia {terms}/>\n</inertial>"
        )


def least_stable(results: Iterable[Result]) -> Result:
    """Return the result with the worst verdict and, among those, the least tip angle."""
    return min(results, key=lambda r: (r.verdict != "tips", r.stands, r.is_steady, r.tip_angle_deg or r.margin))


@dataclass(frozen=True)
class Outcome:
    """What came of checking one model of a batch: a result or an error. `pictures` is HTML for the report."""

    file: str
    result: Result | None = None
    error: str = ""
    pictures: str = ""
    assumptions: tuple[str, ...] = ()
    thumbnails: tuple[bytes, ...] = ()  # A PNG for each of `rows`, if they were asked for.
    hashes: tuple[tuple[str, str], ...] = ()  # For the report: the name and the SHA-256 of each file that was read.
    by_direction: tuple[tuple[str, float, float], ...] = ()  # And each side's lift angle and tip angle.
    workings: str = ""  # HTML: the sums of moments.
    cases: tuple["Outcome", ...] = ()  # For the report: one for each load case.
    joint_rows: tuple[tuple[str, ...], ...] = ()  # For the report: the cells that describe each joint.
    title: str = ""  # Of the report, as the study gives it.
    author: str = ""
    standing_height_mm: float | None = None  # Of a single object, as it has been turned.

    @property
    def rows(self) -> list[Result | None]:
        """What a table lists: a result for each object, or None alone for a file that could not be checked."""
        return [*self.result.objects] if self.result and self.result.objects else [self.result]

    @property
    def rows_of_all_cases(self) -> list[Result | None]:
        """The same, but for each load case in turn."""
        cases = self.result.cases if self.result else []
        return [replace(each, case=case.case) for case in cases for each in case.objects or [case]] or self.rows
