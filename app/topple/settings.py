"""Everything that the user can say about a model, checked once."""

import math
from dataclasses import dataclass
from numbers import Real

from topple.choices import UP_AXES
from topple.errors import ToppleError


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None means: as the file says."""

    up: str | None = None
    min_angle_deg: float = 5.0
    lean_limit_deg: float = 10.0

    def __post_init__(self) -> None:
        if self.up is not None and self.up not in UP_AXES:
            raise ToppleError(f"The up axis must be one of {', '.join(UP_AXES)}, not {self.up!r}.")
        check_range("The minimum angle", self.min_angle_deg, 0, 89, "degrees")
        check_range("The lean limit", self.lean_limit_deg, 0, 45, "degrees")


def check_range(name: str, value: object, low: float, high: float, unit: str) -> None:
    if not isinstance(value, Real) or not math.isfinite(value) or not low <= float(value) <= high:
        raise ToppleError(f"{name} must be a number from {low:g} to {high:g} {unit}, not {value}.")
