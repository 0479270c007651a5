"""The outcome of a check, as plain values."""

from dataclasses import dataclass
from typing import Any, Literal

Vector = list[float]


@dataclass(frozen=True, kw_only=True)
class Result:
    """The fields are the keys of `topple check --json`. Lengths are in `units`, along the file's axes."""

    file: str | None
    units: str
    up: str
    verdict: Literal["stands", "precarious", "tips"]
    settle_angle_deg: float
    tip_angle_deg: float | None
    min_angle_deg: float
    fall_direction: Vector
    falls_towards: str
    margin: float
    volume: float
    area: float
    size: Vector
    center_of_mass: Vector
    inertia: list[Vector]
    support_polygon: list[Vector]
    confidence: Literal["exact", "repaired", "uncertain"]
    warnings: list[str]

    @property
    def stands(self) -> bool:
        return self.verdict == "stands"

    def to_dict(self) -> dict[str, Any]:
        """The object that `topple check --json` prints."""
        return dict(vars(self))
