"""A solid is a closed mesh with its measurements, and a record of what had to be done to get it."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from topple.geometry.alternative_moments import AlternativeMoments
from topple.geometry.arrays import Floats, Ints, bounds
from topple.geometry.mesh import Confidence
from topple.solid.prisms import shifted_moments

FindingKind = Literal["warning", "repair", "overlap", "pieces", "pose", "unjoined", "extra", "thin"]
ROUTINE = ("repair", "overlap")  # These can be folded away; one that matters also has a warning of its own.


@dataclass(frozen=True, eq=False)
class Finding:
    """A plain sentence about the mesh, and the triangles (n, 3, 3) that it is about."""

    text: str
    triangles: Floats = field(default_factory=lambda: np.zeros((0, 3, 3)))
    kind: FindingKind = "warning"
    is_carried: bool = False  # It is about the mesh as it was before a fix.


class DisplayTriangles(NamedTuple):
    """The model as it is drawn: with its holes open, and with the sheets that do not count as mass."""

    vertices: Floats
    faces: Ints


@dataclass(frozen=True, eq=False)
class Solid:
    """A repaired mesh and its integrals. Lengths are in the file's unit, and taken from `origin`."""

    origin: Floats  # The middle of the model, in the file's coordinates.
    vertices: Floats
    faces: Ints  # Closed. The solid is what they wind around at least once.
    shell: Ints  # The shell of each face.
    piece: Ints  # The piece of each shell, from 0 for the largest. A cavity belongs to the piece around it.
    shown: DisplayTriangles
    moments: Floats  # (4, 4) at a density of 1; see prisms.py.
    area: float
    confidence: Confidence
    findings: tuple[Finding, ...]
    doubts: tuple[AlternativeMoments, ...]
    overlaps: bool  # Whether the moments were corrected for overlaps or folds.
    was_watertight: bool  # Whether each edge had two faces, and no hole needed a cap.

    @property
    def volume(self) -> float:
        """Return the volume in the file's unit cubed, with overlaps counted once."""
        return float(self.moments[0, 0])

    @property
    def pieces(self) -> int:
        """Return the number of pieces that do not touch each other."""
        return int(self.piece.max()) + 1

    @cached_property
    def size(self) -> Floats:
        """Return the lengths (3,) of the sides of the bounding box."""
        low, high = bounds(self.vertices)
        return high - low

    @property
    def diagonal(self) -> float:
        """Return the length of the bounding box's diagonal."""
        return math.hypot(*self.size)

    def moments_about(self, origin: Floats) -> Floats:
        """Return the moment matrix (4, 4) about another origin, which is given in the file's coordinates."""
        return shifted_moments(self.moments, self.origin - origin)
