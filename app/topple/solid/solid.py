"""A closed solid, with its measurements and what had to be done to get it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from topple.geometry.arrays import Floats, Ints, bounds

Confidence = Literal["exact", "repaired", "uncertain"]


@dataclass(frozen=True, eq=False)
class Finding:
    """A plain sentence about the mesh, and the triangles (n, 3, 3) that it is about."""

    text: str
    triangles: Floats = field(default_factory=lambda: np.zeros((0, 3, 3)))


@dataclass(frozen=True, eq=False)
class Doubt:
    """Another reasonable reading of the mesh, as what it would add to the moments."""

    reason: str
    change: Floats


@dataclass(frozen=True, eq=False)
class Solid:
    """Lengths are in the file's unit, and taken from `origin`, the middle of the model."""

    origin: Floats
    vertices: Floats
    faces: Ints  # Closed. The solid is what they wind around at least once.
    shell: Ints  # Of each face.
    shown: tuple[Floats, Ints]  # To draw: with the holes open, and with the sheets that do not count.
    moments: Floats
    area: float
    confidence: Confidence
    findings: tuple[Finding, ...]
    doubts: tuple[Doubt, ...]
    pieces: int
    overlaps: bool

    @property
    def volume(self) -> float:
        return float(self.moments[0, 0])

    @cached_property
    def size(self) -> Floats:
        low, high = bounds(self.vertices)
        return high - low

    @property
    def diagonal(self) -> float:
        return math.hypot(*self.size)

    def moments_about(self, origin: Floats) -> Floats:
        shift = np.eye(4)
        shift[1:, 0] = self.origin - origin
        return shift @ self.moments @ shift.T
