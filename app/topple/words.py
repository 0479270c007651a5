"""A result in words, the same in the window, the terminal and the report."""

import math
from collections.abc import Iterable

from topple.counting import number
from topple.result import Result

HEADLINES = {"stands": "Stands", "precarious": "Precarious", "tips": "Tips over"}


def point(coordinates: Iterable[float], size: float) -> str:
    """Coordinates rounded to a ten-thousandth of the model's size, which hides rounding noise."""
    decimals = 3 - math.floor(math.log10(size))
    return ", ".join(number(round(value, decimals), 12).replace(",", "") for value in coordinates)


def explanation(result: Result) -> str:
    """What the verdict means for this model, in a sentence or two."""
    way = f"towards the {result.falls_towards}"
    if result.tip_angle_deg is None:
        if result.margin >= -1e-6 * max(result.size):
            return f"It falls {way}. Its feet are too small or too uneven to hold it."
        return (
            f"It falls {way}. Its centre of mass is {number(-result.margin, 3)} {result.units} past its feet."
        )
    rocks = (
        f"It rocks by {result.settle_angle_deg:.1f}° and settles. " if result.settle_angle_deg >= 0.5 else ""
    )
    if result.stands:
        return f"{rocks}It takes a tilt of {result.tip_angle_deg:.1f}° {way} to topple it."
    return (
        f"{rocks}A tilt of only {result.tip_angle_deg:.1f}° {way} topples it; "
        f"the minimum is {result.min_angle_deg:g}°."
    )


def key_figures(result: Result) -> list[tuple[str, str]]:
    unit = result.units
    return [
        ("Tip angle", "none" if result.tip_angle_deg is None else f"{result.tip_angle_deg:.1f}°"),
        ("Settle angle", f"{result.settle_angle_deg:.1f}°"),
        ("Volume", f"{number(result.volume)} {unit}³"),
        ("Centre of mass", f"{point(result.center_of_mass, max(result.size))} {unit}"),
    ]


def model_figures(result: Result) -> list[tuple[str, str]]:
    return [
        ("Size", f"{' × '.join(map(number, result.size))} {result.units}"),
        ("Up", result.up.upper()),
        ("Confidence", result.confidence),
    ]


def margin_in_words(result: Result) -> str:
    if abs(result.margin) < 1e-6 * max(result.size):
        return "The centre of mass is right over the edge of the feet."
    side = "inside" if result.margin > 0 else "outside"
    return (
        f"The centre of mass is {number(abs(result.margin), 3)} {result.units} {side} the edge of the feet."
    )


def percent(share: float) -> str:
    return "<0.1%" if share < 0.0005 else f"{share:.1%}"
