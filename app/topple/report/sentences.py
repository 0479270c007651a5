"""A result in words, the same in the window, the terminal and the report."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from topple.analysis.verdict.result import Result
from topple.common.choices import MILLIMETRES
from topple.common.number_format import (
    format_count,
    format_first,
    format_length,
    format_mass,
    format_number,
    format_si,
    format_volume,
)

TIPPING = "Tilt, push and tests"  # The heading over all that says how far it is from tipping.
COLUMNS = ("Verdict", "Tip angle", "Settle angle", "Mass", "Confidence")


class Judged(Protocol):
    """What a result and a frame have in common."""

    @property
    def verdict(self) -> str: ...

    @property
    def leans(self) -> bool: ...

    @property
    def lifts_early(self) -> bool: ...

    @property
    def too_close_to_call(self) -> bool: ...


class _Status(NamedTuple):
    headline: str
    tone: str
    counted_as: str


_STATUSES = {
    "passed": _Status("Passed", "stands", "passed"),
    "passed in doubt": _Status("Passed, but too close to call", "precarious", "passed but too close to call"),
    "passed as plastic": _Status("Passed, if it is solid plastic", "precarious", "passed with an assumed mass"),
    "failed": _Status("Failed", "tips", "failed"),
    "stands": _Status("Stands", "stands", "standing"),
    "leans": _Status("Leans", "precarious", "leaning"),
    "lifts": _Status("A foot lifts", "precarious", "lifting a foot"),
    "close": _Status("Too close to call", "precarious", "too close to call"),
    "precarious": _Status("Precarious", "precarious", "precarious"),
    "tips": _Status("Tips over", "tips", "tipping over"),
}
_STILL_UP_DEG = 30  # A model that rests at less than this has passed the lean limit, but is not lying down.
_BROAD = 0.15  # Of the longest side.
_MOST_PARTS = 12


def status(result: Judged) -> str:
    """Return what a result is shown and counted as.

    With tests it is passed or failed, as the command's exit code is. Without, it is the verdict, unless that is a
    close call, or the model stands only by leaning or by lifting a foot.
    """
    if isinstance(result, Result) and result.tests:
        passed = "passed as plastic" if "mass" in result.assumed else "passed"
        return "failed" if not result.passes else "passed in doubt" if result.too_close_to_call else passed
    if result.too_close_to_call:
        return "close"
    return "leans" if result.verdict == "stands" and result.leans else "lifts" if result.lifts_early else result.verdict


def tone(result: Judged) -> str:
    """Return the verdict whose colour and icon a result gets. A close call and a lean are warnings."""
    return _STATUSES[status(result)].tone


def headline(result: Judged, brief: bool = False) -> str:
    """Return the status in a word or a few."""
    shown = status(result)
    briefly = {"close": "Too close", "passed in doubt": "Too close", "passed as plastic": "Mass unknown"}
    return briefly[shown] if brief and shown in briefly else _STATUSES[shown].headline


def format_point(coordinates: Iterable[float], size: float) -> str:
    """Return coordinates rounded to a ten-thousandth of the model's size, which hides rounding noise."""
    decimals = 4 - round(math.log10(size))
    return ", ".join(np.format_float_positional(round(value, decimals) + 0.0, trim="-") for value in coordinates)


def explanation(result: Result) -> str:
    """Return what the verdict means for this model, in a sentence or two."""
    if result.tip_angle_deg is None:
        return _fall_in_words(result)
    tilt = f"{result.tip_angle_deg:.1f}° towards the {result.falls_towards}"
    if result.stands:
        holds = f"It tips at a tilt of {tilt}."
    else:
        holds = f"A tilt of only {tilt} topples it; it must take {result.min_angle_deg:g}°."
    if result.leans:
        height = _length(result.caught_at_height or 0, result.units, 2)
        catcher = f"its part {result.caught_by}" if result.caught_by else f"a point {height} above its base"
        tipped = f"It tips by {result.settle_angle_deg:.1f}° towards the {result.leans_towards}"
        return f"{tipped}, until {catcher} reaches the floor and catches it. {holds}"
    if (result.has_doors or result.tests) and result.push_force_n and not result.lift_force_n:
        return f"It has lifted a foot, and tipped by {result.settle_angle_deg:.1f}° onto something else. {holds}"
    if result.lifts_early:
        lifts = f"A foot lifts at {_angle(result.lift_angle_deg)}, and it must take {result.min_angle_deg:g}°"
        return f"{lifts}; only rocking onto something else keeps it up. {holds}"
    if result.settle_angle_deg >= 0.5:
        return f"It rocks by {result.settle_angle_deg:.1f}° and settles. {holds}"
    return holds


def _fall_in_words(result: Result) -> str:
    way, settled = f"towards the {result.falls_towards}", result.settle_angle_deg
    if settled < 1e-6:
        return "Its centre of mass is at or below the floor; check where the weights are."
    if result.lean_limit_deg < settled < _STILL_UP_DEG:
        return f"It tips {way} and comes to rest leaning by {settled:.1f}°; the limit is {result.lean_limit_deg:g}°."
    if result.rocks_before_falling and not _has_broad_feet(result):
        return f"It rocks off its lowest point and falls {way}. Its feet are too uneven or too round to stop it."
    if result.margin >= -1e-6 * max(result.size):
        return f"It falls {way}. Its feet are too small or too uneven to hold it."
    past = _length(-result.margin, result.units, 3)
    return f"It falls {way}. Its centre of mass is {past} past the part that touches the floor."


def _has_broad_feet(result: Result) -> bool:
    """Return whether the support polygon is wide every way, so that rolling over its toes is not why it falls."""
    corners = np.array(result.support_polygon)
    area = np.linalg.norm(np.cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0)) / 2
    return bool(area > (_BROAD * max(result.size)) ** 2)


def key_figures(result: Result) -> list[tuple[str, str]]:
    """Return the names and values of the figures that stand right under the verdict."""
    factor, unit = unit_to_show(result.size, result.units)

    def place(point: Sequence[float]) -> str:
        return f"{format_point((factor * each for each in point), factor * max(result.size))} {unit}"

    figures = [
        ("Settle angle", _angle(result.settle_angle_deg)),
        ("Mass", format_mass(result.mass_g)),
        ("Volume", format_volume(result.volume * MILLIMETRES[result.units] ** 3)),
        ("Centre of mass", place(result.center_of_mass)),
    ]
    if result.tests:
        figures.append(("Its height", f"{_length(result.center_height, result.units, 4)} above the floor"))
    if result.solid_center_of_mass != result.center_of_mass:
        figures.append(("If it were solid", place(result.solid_center_of_mass)))
    return figures


def model_figures(result: Result) -> list[tuple[str, str]]:
    """Return the names and values that say what was checked."""
    size, up = (" (assumed)" if name in result.assumed else "" for name in ("units", "up"))
    figures = [("Size", size_in_words(result.size, result.units) + size), ("Up", result.up.upper() + up)]
    if result.animations:
        figures.append(
            ("Pose", f"{result.animation} at {format_number(result.time_s or 0, 3)} s" if result.animation else "rest")
        )
    if result.infill_percent is not None:
        figures.append(("Printed with", f"{result.wall_mm:g} mm walls, {result.infill_percent:g}% infill"))
    if result.settings_from:
        figures.append(("Settings from", result.settings_from))
    if len(result.parts) > 1:
        figures.append(("Parts", format_first(result.parts, _MOST_PARTS)))
    return [*figures, ("Confidence", result.confidence)]


def tipping_figures(result: Result) -> list[tuple[str, str]]:
    """Return the tilt, the push and the knock that topple it; none if it tips.

    What lifts a foot, by which tests are judged, stands beside each where it is less.
    """
    if result.tip_angle_deg is None:
        return []
    tilt, tilt_to_lift = _angle(result.tip_angle_deg), _angle(result.lift_angle_deg)
    push, push_to_lift = format_si(result.push_force_n, "N"), format_si(result.lift_force_n, "N")
    if result.push_force_n and not result.lift_force_n:
        tilt, push = f"{tilt}; a foot has lifted already", f"{push} topples it"
    else:
        tilt += "" if tilt == tilt_to_lift else f"; a foot lifts at {tilt_to_lift}"
        push += " topples it" + ("" if push == push_to_lift else f"; a foot lifts at {push_to_lift}")
    return [
        ("Tip angle", tilt),
        (f"Push at {format_length(result.push_height_mm)}", push),
        ("When pushed", "it slides first" if result.slides_first else "it tips before it slides"),
        ("A knock", f"{format_si(result.topple_energy_j, 'J')} topples it"),
    ]


def inertia_in_words(result: Result) -> str:
    """Return everything about the mass, as text to copy."""

    def rows(vectors: Iterable[Iterable[float]]) -> list[str]:
        return ["  " + " ".join(f"{value:13.6g}" for value in vector) for vector in vectors]

    return "\n".join(
        [
            f"Mass (g): {result.mass_g:.6g}",
            f"Centre of mass ({result.units}):",
            *rows([result.center_of_mass]),
            "Inertia about the centre of mass (kg m²):",
            *rows(result.inertia_kg_m2),
            "Principal moments (kg m²):",
            *rows([result.principal_moments_kg_m2]),
            "Principal axes, one a row:",
            *rows(result.principal_axes),
        ]
    )


def _length(value: float, units: str, digits: int) -> str:
    """Return a length in its unit, but a small one in metres as millimetres."""
    return format_length(value * 1000, digits) if units == "m" else f"{format_number(value, digits)} {units}"


def size_in_words(size: Iterable[float], units: str) -> str:
    """Return the sides of a box. One that is under a metre is not given in metres."""
    size = list(size)
    factor, units = unit_to_show(size, units)
    return f"{' × '.join(format_number(factor * side) for side in size)} {units}"


def unit_to_show(size: Sequence[float], units: str) -> tuple[float, str]:
    """Return the factor to the unit in which a model of this size is described, and that unit."""
    return (1000, "mm") if units == "m" and max(size) < 1 else (1, units)


def table_cells(result: Result | None) -> tuple[str, ...]:
    """Return a row under `COLUMNS`. None is a file that could not be checked."""
    if result is None:
        return "Error", "", "", "", ""
    angles = _angle(result.tip_angle_deg), _angle(result.settle_angle_deg)
    return headline(result, brief=True), *angles, format_mass(result.mass_g), result.confidence


def tally(results: Sequence[Result | None]) -> str:
    """Return a sentence that counts the verdicts of a batch. None is a file that could not be checked."""
    return f"{format_count(len(results), 'file')}: {count_statuses(results) or 'nothing checked'}."


def count_statuses(results: Iterable[Judged | None]) -> str:
    """Return how many there are of each status: "3 standing, 1 tipping over"."""
    counts = Counter(status(result) if result else "" for result in results)
    kinds = {name: each.counted_as for name, each in _STATUSES.items()} | {"": "not checked"}
    return ", ".join(f"{counts[kind]:,} {words}" for kind, words in kinds.items() if counts[kind])


def _angle(degrees: float | None) -> str:
    return "none" if degrees is None else f"{degrees:.1f}°"


def margin_in_words(result: Result) -> str:
    """Return a sentence that says where the plumb line falls."""
    pose = "As it is put down, the" if result.verdict == "tips" else "Leaning, its" if result.leans else "The"
    if abs(result.margin) < 1e-6 * max(result.size):
        return f"{pose} centre of mass is right over the edge of the support polygon."
    side = "inside" if result.margin > 0 else "outside"
    said = f"{pose} centre of mass is {_length(abs(result.margin), result.units, 3)} {side} the support polygon."
    rocks_on = (result.tip_angle_deg or 0) - (result.lift_angle_deg or 0) > 1
    return said + " Tilted, it rocks onto other points before it falls." * rocks_on


def format_percent(share: float) -> str:
    return "<0.1%" if share < 0.0005 else f"{share:.1%}"
