"""Solving for a mass: the least and the most that a weight may have at its place.

As the mass grows, the centre of mass moves along a straight line towards the weight. On firm feet, each test is passed
in a convex region, so the masses that will do are one interval. A ladder of masses finds one that will, or else a
search around the best rung does, and bisection finds the ends. Each end is a mass that was checked, and did.
Where something catches the body there may be more intervals; this is the lightest.
"""

from collections.abc import Callable, Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from functools import cache
from typing import NamedTuple

from topple.analysis.settings.kinds import FARTHEST
from topple.analysis.verdict.result import Result
from topple.common.progress import checkpoint

_RUNGS = range(-7, 17)  # Powers of two, times the body's own mass. What holds at the last is taken to have no limit.
LIMIT_DIGITS = 5  # A weight is reported to as many, so that a limit is never rounded to the wrong side.
_DIGITS_SHOWN = 4
_MOST_STEPS = 40


class MassRange(NamedTuple):
    least: float
    most: float | None  # None if there is no limit.

    @property
    def limit(self) -> float:
        """The least counterweight if one is needed, or else the greatest payload; 0 if any mass will do."""
        return self.least or self.most or 0.0

    def rounded_inwards(self) -> "MassRange":
        """Return it to the digits with which masses are shown, the least up and the most down, unless too narrow."""
        least = float(Context(_DIGITS_SHOWN, ROUND_CEILING).create_decimal(str(self.least)))
        most = self.most and float(Context(_DIGITS_SHOWN, ROUND_FLOOR).create_decimal(str(self.most)))
        return MassRange(least, most) if most is None or least <= most else self


class Limits(NamedTuple):
    """The masses that pass the tests, and those that meet the minimum angle. Either is None if there are none."""

    tests: MassRange | None
    angle: MassRange | None

    @property
    def overall(self) -> MassRange | None:
        """The masses that do both."""
        if not (self.tests and self.angle):
            return None
        least = max(self.tests.least, self.angle.least)
        most = min((each for each in (self.tests.most, self.angle.most) if each is not None), default=None)
        return MassRange(least, most) if most is None or least <= most else None


def will_do(result: Result) -> bool:
    """Return whether a result passes its tests or, if it has none, meets the minimum angle without leaning."""
    return all(each["passed"] for each in result.tests) if result.tests else result.passes and not result.leans


def least_near(results: Iterable[Result]) -> Result:
    """Return the result that is farthest from one that will do."""
    return min(results, key=lambda each: (will_do(each), _nearness(each)))


def greatest_tried(unloaded: Result) -> float:
    """Return the mass in grams beyond which no limit is sought."""
    return _rounded(min(unloaded.mass_g * 2.0 ** _RUNGS[-1], FARTHEST))


def find_mass_range(result_with: Callable[[float], Result]) -> MassRange | None:
    """Return the masses in grams for which `result_with` gives a result that will do; None if there are none."""

    @cache
    def tried(grams: float) -> Result:
        checkpoint("Finding the limit")
        return result_with(grams)

    ladder = [0.0, *(_rounded(min(tried(0.0).mass_g * 2.0**power, FARTHEST)) for power in _RUNGS)]
    good = next((grams for grams in ladder if will_do(tried(grams))), None)
    if good is None and (good := _between_rungs(ladder, tried)) is None:
        return None
    too_light = max((grams for grams in ladder if grams < good), default=None)
    too_heavy = next((grams for grams in ladder if grams > good and not will_do(tried(grams))), None)
    least = 0.0 if too_light is None else _last_good(good, too_light, tried)
    if too_heavy is None:
        return MassRange(least, None)
    return MassRange(least, _last_good(max(good, ladder[ladder.index(too_heavy) - 1]), too_heavy, tried))


def _last_good(good: float, bad: float, tried: Callable[[float], Result]) -> float:
    for _ in range(_MOST_STEPS):
        if (middle := _rounded((good + bad) / 2)) in (good, bad):
            break
        good, bad = (middle, bad) if will_do(tried(middle)) else (good, middle)
    return good


def _between_rungs(ladder: list[float], tried: Callable[[float], Result]) -> float | None:
    """Return a mass that will do from a range so narrow that the ladder has stepped over it, if there is one."""
    index = max(range(len(ladder)), key=lambda each: _nearness(tried(ladder[each])))
    low, best, high = ladder[max(index - 1, 0)], ladder[index], ladder[min(index + 1, len(ladder) - 1)]
    for _ in range(_MOST_STEPS // 2):
        left, right = _rounded((low + best) / 2), _rounded((best + high) / 2)
        if found := [grams for grams in (left, right) if will_do(tried(grams))]:
            return found[0]
        brackets = (low, left, best), (left, best, right), (best, right, high)
        low, best, high = max(brackets, key=lambda each: _nearness(tried(each[1])))
    return None


def _nearness(result: Result) -> tuple[float, float]:
    """Return a key that grows as a result comes nearer to one that will do."""
    shares = [each["achieved"] / each["required"] for each in result.tests]
    over = result.margin if result.tip_angle_deg is None else 0.0
    return min(shares, default=0.0 if result.leans else result.tip_angle_deg or 0.0), over


def _rounded(grams: float) -> float:
    return float(f"{grams:.{LIMIT_DIGITS}g}")
