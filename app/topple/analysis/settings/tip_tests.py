"""Tip tests, as settings take them: "tilt=10", "push=250N" or "push=10lbf@80cm:front"."""

from typing import Any, NamedTuple

from topple.common.declarations import Kind, Number, as_list
from topple.common.errors import ToppleError
from topple.common.number_format import split_quantity

REQUIRED = {
    "deg": Number("A test's tilt", 0.001, 89, "degrees"),
    "N": Number("A test's push", 1e-9, 1e12, "N"),
    "%": Number("A test's push", 0.001, 1e6, "%"),
}
HEIGHT = Number("A test's height", 0.001, 1e9, "mm")
SIDES = {"front": 270.0, "back": 90.0, "left": 180.0, "right": 0.0}  # Their azimuths, in degrees.
PRESETS = {
    "Tilt by 5°": "tilt=5",
    "Tilt by 10°, as on a shelf or for an appliance": "tilt=10",
    "Tilt by 15°, as on a desk": "tilt=15",
    "Push with 13% of its weight": "push=13%",
    "Push with 100 N": "push=100N",
}


class TipTest(NamedTuple):
    required: float
    unit: str  # "deg" for a tilt. For a push "N", or "%" of the weight.
    height_mm: float | None = None  # Of a push; None is the top.
    side: str | None = None  # Towards which it is pushed or tilted; None is the worst.

    def __str__(self) -> str:
        side = f":{self.side}" if self.side else ""
        if self.unit == "deg":
            return f"tilt={self.required:.12g}{side}"
        height = f"@{self.height_mm:.12g}" if self.height_mm else ""
        return f"push={self.required:.12g}{self.unit}{height}{side}"


def parse_test(text: str) -> TipTest:
    """Return the test that a text stands for, or say how to write one."""
    kind, _, rest = text.partition("=")
    rest, colon, side = rest.partition(":")
    if colon and (side := side.strip().lower()) not in SIDES:
        raise ToppleError(f"A test's side comes last, and is one of {', '.join(SIDES)}, not {side[:60]!r}.")
    amount, at, height = rest.partition("@")
    kind, (number, written) = kind.strip().lower(), split_quantity(amount)
    if number is None or not ((kind == "tilt" and not at) or (kind == "push" and written)):
        raise ToppleError(f"Write a test as tilt=10, push=250N, push=13% or push=250N@800, not {text[:60]!r}.")
    unit = "deg" if kind == "tilt" else "%" if written == "%" else "N"
    return TipTest(REQUIRED[unit].check(amount), unit, HEIGHT.check(height) if at else None, side or None)


class TipTests(Kind):
    """A list of tests, each kept as its text. One alone is a list of one."""

    repeatable = True

    def check(self, value: Any) -> tuple[str, ...]:
        return tuple(str(parse_test(str(each))) for each in ([value] if isinstance(value, str) else as_list(value)))
